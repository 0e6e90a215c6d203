"""A run's report and the gate's decision, as text."""

from collections.abc import Iterable

from truthdeck.cli.output import say, styled
from truthdeck.core.evaluation.checks import Check, Decision, run_checks
from truthdeck.core.evaluation.report import Report, Tally

_HEADINGS = ("asked", "right", "", "declined", "wrong", "fabricated", "median", "p95")
_WIDTHS = (5, 6, 5, 9, 6, 11, 7, 7)


def say_report(report: Report, min_accuracy: float) -> None:
    """The failures come first, so that the totals are what stays on the screen."""
    for outcome in report.outcomes:
        if outcome.failed:
            colour = "red" if outcome.grave else "yellow"
            say(styled(outcome.heading, colour, bold=True), f" {outcome.title}")
            for line in outcome.details():
                say(f"    {line}")
    _say_table(report)
    _say_checks(run_checks(report, min_accuracy))
    if not report.passed:
        say(styled("The run failed: a shown answer was fabricated, or a question broke.", "red"))


def say_decision(decision: Decision) -> None:
    _say_table(decision.report)
    _say_checks(decision.checks)
    say(styled(decision.summary, bold=True))


def _say_checks(checks: Iterable[Check]) -> None:
    for check in checks:
        say(styled(str(check), "green" if check.passed else "red"))


def _say_table(report: Report) -> None:
    tiers = {f"{name} tier": counts for name, counts in report.tiers.items()}
    width = max(map(len, [*report.categories, *tiers]))
    say()
    say(styled(f"{report.name} on {report.golden}", bold=True))
    say(styled(_row("", width, _HEADINGS), dim=True))
    for name, counts in report.categories.items():
        say(_row(name, width, _cells(counts)))
    for name, counts in (*tiers.items(), ("all", report.overall)):
        say(styled(_row(name, width, _cells(counts)), bold=True))
    say(styled("declined: asked back or refused · wrong: wrong but confident", dim=True))
    say()


def _cells(counts: Tally) -> tuple[object, ...]:
    waits = (f"{seconds:.2f}s" for seconds in (counts.median_seconds, counts.p95_seconds))
    right = (counts.right, f"{counts.accuracy:.0%}")
    return (counts.questions, *right, counts.declined, counts.wrong, counts.fabricated, *waits)


def _row(name: str, width: int, cells: Iterable[object]) -> str:
    return f"{name:{width}} " + "".join(f"{c:>{w}}" for c, w in zip(cells, _WIDTHS, strict=True))
