"""Models, reports and the gate's decisions, laid out for any width."""

from collections.abc import Iterable

from textual.content import Content

from truthdeck.core.evaluation.checks import Check, Decision, run_checks
from truthdeck.core.evaluation.overview import Listing
from truthdeck.core.evaluation.report import Outcome, Report, Tally
from truthdeck.core.models.model import Progress
from truthdeck.core.settings import ModelSettings
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    HEADING,
    MUTED,
    WARN,
    fitted,
    hanging,
    line,
    lines,
    spread,
    text,
)

_LABEL_WIDTH = 9
_ROOM_FOR_WAITS = 64


def row(listing: Listing, in_use: bool, width: int) -> Content:
    choice = listing.choice
    name = text(("● " if in_use else "  ", ACCENT), line(choice.name, "bold" if in_use else ""))
    if choice.active:
        name += text((" ★", ACCENT))
    if not listing.fits:
        state = ("! too large", WARN)
    elif not listing.here:
        state = ("not downloaded", MUTED)
    elif choice.gated:
        state = ("✓ gated", GOOD)
    else:
        state = ("ungated" * choice.has_model, MUTED)
    size = text((f"{listing.size:>7}  ", MUTED))
    return spread(name, size + fitted(text(state), len("not downloaded")), width)


def detail(listing: Listing, in_use: bool, width: int) -> Content:
    roles = ["● in use in this chat"] * in_use + ["★ the active model"] * listing.choice.active
    facts = {
        "About": listing.about,
        "Role": ", ".join(roles),
        "State": listing.state,
        "Memory": listing.room,
        "Last run": listing.last_run,
    }
    return lines(
        *(
            hanging(fitted(text((label, MUTED)), _LABEL_WIDTH), line(fact), width)
            for label, fact in facts.items()
            if fact
        )
    )


def progress_bar(progress: Progress, width: int) -> Content:
    filled = width * progress.done // progress.total if progress.total else 0
    bar = text(("━" * filled, ACCENT), ("─" * (width - filled), MUTED))
    return lines(spread(line(f"{progress.label}…"), text((progress.amount, MUTED)), width), bar)


def report_text(report: Report, bar: ModelSettings, width: int) -> Content:
    return _with_details(report, _checks(run_checks(report, bar), width), width)


def decision_text(decision: Decision, width: int) -> Content:
    verdict = line(decision.summary, f"bold {GOOD if decision.promoted else WARN}")
    return _with_details(decision.report, lines(verdict, _checks(decision.checks, width)), width)


def _with_details(report: Report, head: Content, width: int) -> Content:
    rows = [head, text(), _table(report, width), line(str(report.scope), MUTED)]
    rows += [line(f"▲ {problem}", WARN) for problem in report.problems]
    for outcome in report.outcomes:
        if outcome.failed:
            rows += [text(), _failure(outcome, width)]
    return lines(*rows)


def _checks(checks: Iterable[Check], width: int) -> Content:
    return lines(
        *(
            hanging(
                text(("✓ ", GOOD) if check.passed else ("✗ ", BAD)),
                line(f"{check.name}: {check.detail}"),
                width,
            )
            for check in checks
        )
    )


def _table(report: Report, width: int) -> Content:
    roomy = width >= _ROOM_FOR_WAITS
    headings = ["  right", "declined", "wrong", "fabricated" if roomy else "fabr.", " median"]
    headings = headings if roomy else headings[:-1]

    def laid_out(name: str, cells: Iterable[object], style: str) -> Content:
        right = " ".join(f"{c:>{len(h)}}" for c, h in zip(cells, headings, strict=False))
        return spread(line(name, style), text((right, style)), min(width, _ROOM_FOR_WAITS))

    totals = {f"{name} tier": counts for name, counts in report.tiers.items()}
    return lines(
        laid_out("", headings, HEADING),
        *(laid_out(name, _cells(counts), "") for name, counts in report.categories.items()),
        *(laid_out(name, _cells(counts), "bold") for name, counts in totals.items()),
        laid_out("all", _cells(report.overall), "bold"),
    )


def _cells(counts: Tally) -> tuple[object, ...]:
    right, wait = f"{counts.right}/{counts.questions}", f"{counts.median_seconds:.2f}s"
    return right, counts.declined, counts.wrong, counts.fabricated, wait


def _failure(outcome: Outcome, width: int) -> Content:
    heading = (f"✗ {outcome.heading} ", BAD) if outcome.grave else (f"! {outcome.heading} ", WARN)
    return lines(
        text(heading, line(outcome.title, "bold")),
        *(hanging(text("  "), line(part), width) for part in outcome.details()),
    )
