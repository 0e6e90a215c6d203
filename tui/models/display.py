"""Draw models, progress, reports and the gate's decisions for any width."""

from collections.abc import Iterable

from textual.content import Content

from truthdeck.core.evaluation.gate_checks import Check, Decision, run_checks
from truthdeck.core.evaluation.overview import Listing
from truthdeck.core.evaluation.report import Outcome, Report, Tally
from truthdeck.core.models.model import Progress
from truthdeck.core.models.pull import Pull
from truthdeck.core.settings import ModelSettings
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    HEADING,
    MUTED,
    WARN,
    fitted,
    flowed,
    hanging,
    line,
    lines,
    spread,
    text,
)

_LEGEND = "none: right with no model · fabr.: fabricated"
_LABEL_WIDTH = 9
_ROOM_FOR_WAITS = 70
_BAR_CELLS = 20


def row(listing: Listing, in_use: bool, width: int) -> Content:
    choice = listing.choice
    name = text(("● " if in_use else "  ", ACCENT), line(choice.name, "bold" if in_use else ""))
    if choice.active:
        name += text((" ★ active", ACCENT))
    if not listing.fits:
        state = ("! too large", WARN)
    elif not listing.here:
        state = ("not downloaded", MUTED)
    elif choice.gated:
        state = ("✓ gated", GOOD)
    else:
        state = ("ungated" if choice.has_model else "", MUTED)
    size = text((f"{listing.size:>7}  ", MUTED))
    return spread(name, size + fitted(text(state), len("not downloaded")), width)


def detail(listing: Listing, in_use: bool, width: int) -> Content:
    facts = {
        "About": listing.about,
        "State": f"● in use in this chat; {listing.state}" if in_use else listing.state,
        "Memory": listing.room,
        "Last run": listing.last_run,
        "By route": _by_route(listing.latest) if listing.latest else "",
    }
    return lines(
        *(
            hanging(fitted(text((label, MUTED)), _LABEL_WIDTH), line(fact), width)
            for label, fact in facts.items()
            if fact
        )
    )


def _by_route(report: Report) -> str:
    routes = report.routes.items()
    return ", ".join(f"{name} {counts.right} of {counts.questions}" for name, counts in routes)


def download_question(plan: Pull) -> Content:
    warning = None if plan.fits else text(("! It may not run on this machine.", WARN))
    return lines(line(str(plan)), warning)


def progress_line(progress: Progress, key: Content, width: int) -> Content:
    """What is being done, how far it is, and the key that stops it."""
    label = line(f"◌ {progress}" if progress.total else f"◌ {progress}…", MUTED)
    cells = min(width - label.cell_length - key.cell_length - 4, _BAR_CELLS)
    if progress.total and cells > 0:
        filled = cells * progress.done // progress.total
        label += text("  ", ("━" * filled, ACCENT), ("─" * (cells - filled), MUTED))
    return flowed((label, key), width)


def report_text(report: Report, bar: ModelSettings, width: int) -> Content:
    return _with_details(report, _checks(run_checks(report, bar), width), width)


def decision_text(decision: Decision, width: int) -> Content:
    verdict = line(decision.summary, f"bold {GOOD if decision.promoted else WARN}")
    return _with_details(decision.report, lines(verdict, _checks(decision.checks, width)), width)


def _with_details(report: Report, head: Content, width: int) -> Content:
    rows = [head, text(), _table(report, width), text((_LEGEND, MUTED))]
    rows.append(line(" · ".join(report.scope.parts()), MUTED))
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
    headings = ["  right", "none", "declined", "wrong", "fabr.", *([" median"] if roomy else [])]

    def laid_out(name: str, cells: Iterable[object], style: str) -> Content:
        right = " ".join(f"{c:>{len(h)}}" for c, h in zip(cells, headings, strict=False))
        return spread(line(name, style), text((right, style)), min(width, _ROOM_FOR_WAITS))

    totals = {f"{name} route": counts for name, counts in report.routes.items()}
    totals |= {f"{name} tier": counts for name, counts in report.tiers.items()}
    return lines(
        laid_out("", headings, HEADING),
        *(laid_out(name, _cells(counts), "") for name, counts in report.categories.items()),
        *(laid_out(name, _cells(counts), "bold") for name, counts in totals.items()),
        laid_out("all", _cells(report.overall), "bold"),
    )


def _cells(counts: Tally) -> tuple[object, ...]:
    right, wait = f"{counts.right}/{counts.questions}", f"{counts.median_seconds:.2f}s"
    without_model = "–" if counts.right_without_model is None else counts.right_without_model
    return right, without_model, counts.declined, counts.wrong, counts.fabricated, wait


def _failure(outcome: Outcome, width: int) -> Content:
    heading = (f"✗ {outcome.heading} ", BAD) if outcome.grave else (f"! {outcome.heading} ", WARN)
    return lines(
        text(heading, line(outcome.title, "bold")),
        *(hanging(text("  "), line(part), width) for part in outcome.details()),
    )
