"""Print a run's failures, its figures and the gate's checks."""

from collections.abc import Iterable

from truthdeck.cli.output import say, styled
from truthdeck.core.evaluation.gate_checks import Check, run_checks
from truthdeck.core.evaluation.report import Report, Tally
from truthdeck.core.settings import ModelSettings

_HEADINGS = ("asked", "right", "", "none", "declined", "wrong", "fabr.", "median", "p95")
_WIDTHS = (5, 6, 5, 5, 9, 6, 6, 7, 7)
_LEGEND = (
    "none: right with no model · declined: asked back or refused\n"
    "wrong: wrong but confident · fabr.: fabricated"
)


def say_report(report: Report, settings: ModelSettings) -> None:
    """The failures come first, so that the totals stay on the screen."""
    for outcome in report.outcomes:
        if outcome.failed:
            colour = "red" if outcome.grave else "yellow"
            say(styled(outcome.heading, colour, bold=True), f" {outcome.title}")
            for line in outcome.details():
                say(f"    {line}")
    say_figures(report, run_checks(report, settings))
    if not report.passed:
        say(styled("The run failed: a shown answer was fabricated, or a question broke.", "red"))


def say_figures(report: Report, checks: Iterable[Check]) -> None:
    totals = {f"{name} route": counts for name, counts in report.routes.items()}
    if len(report.tiers) > 1:
        totals |= {f"{name} tier": counts for name, counts in report.tiers.items()}
    totals["all"] = report.overall
    width = max(map(len, [*report.categories, *totals]))
    say()
    say(styled(f"{report.name} on {report.golden}", bold=True))
    say(styled(_row("", width, _HEADINGS), dim=True))
    for name, counts in report.categories.items():
        say(_row(name, width, _cells(counts)))
    for name, counts in totals.items():
        say(styled(_row(name, width, _cells(counts)), bold=True))
    for line in _LEGEND.splitlines():
        say(styled(line, dim=True))
    say()
    for check in checks:
        say(styled(str(check), "green" if check.passed else "red"))


def _cells(counts: Tally) -> tuple[object, ...]:
    without_model = "–" if counts.right_without_model is None else counts.right_without_model
    right = (counts.right, f"{counts.accuracy:.0%}", without_model)
    waits = (f"{seconds:.2f}s" for seconds in (counts.median_seconds, counts.p95_seconds))
    return (counts.questions, *right, counts.declined, counts.wrong, counts.fabricated, *waits)


def _row(name: str, width: int, cells: Iterable[object]) -> str:
    return f"{name:{width}} " + "".join(f"{c:>{w}}" for c, w in zip(cells, _WIDTHS, strict=True))
