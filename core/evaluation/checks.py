"""What the gate asks of a run, and what it decided."""

from dataclasses import dataclass

from truthdeck.core.evaluation.report import Report
from truthdeck.core.models.catalogue import NO_MODEL
from truthdeck.core.text import counted


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str

    def __str__(self) -> str:
        return f"{'✓' if self.passed else '✗'} {self.name}: {self.detail}"


@dataclass(frozen=True)
class Decision:
    report: Report
    planning: tuple[Check, ...]
    """A promotion needs all of these."""
    wording: Check
    incumbent: str

    @property
    def promoted(self) -> bool:
        return all(check.passed for check in self.planning)

    @property
    def checks(self) -> tuple[Check, ...]:
        return (*self.planning, self.wording)

    @property
    def summary(self) -> str:
        name = self.report.name
        if not self.promoted:
            return f"{name} is not promoted; the active model is still {self.incumbent}"
        if self.report.model == NO_MODEL:
            return "the chat now runs without a model"
        if self.wording.passed:
            return f"{name} is now the active model, for planning and wording"
        return f"{name} is now the active model for planning; the tool words its answers"

    def to_json(self) -> dict[str, object]:
        return {
            "model": self.report.model,
            "promoted": self.promoted,
            "wording": self.promoted and self.wording.passed,
            "checks": [vars(check) for check in self.checks],
            "report": self.report.to_json(),
        }


def planning_checks(report: Report, min_accuracy: float) -> tuple[Check, ...]:
    ordinary, overall = report.ordinary, report.overall
    accuracy = (
        f"{ordinary.right} of {ordinary.questions} right outside the hard tier "
        f"({ordinary.accuracy:.1%}); {min_accuracy * 100:g}% is required"
    )
    shown = counted(overall.questions, "shown answer")
    checks = (
        Check("accuracy", ordinary.accuracy >= min_accuracy, accuracy),
        Check(
            "fabrication", not overall.fabricated, f"in {overall.fabricated or 'none'} of {shown}"
        ),
    )
    broken = Check("errors", False, f"{counted(overall.errors, 'question')} could not be asked")
    return (*checks, broken) if overall.errors else checks


def wording_check(report: Report) -> Check:
    overall = report.overall
    if not overall.drafts:
        return Check("wording", False, "the model wrote no draft, so it was not measured")
    bad, drafts = overall.drafts_fabricated, counted(overall.drafts, "draft")
    return Check("wording", not bad, f"fabrication in {bad or 'none'} of {drafts}")


def run_checks(report: Report, min_accuracy: float) -> tuple[Check, ...]:
    """How a run alone stands with the gate. Wording is left out where none was tried."""
    planning = planning_checks(report, min_accuracy)
    return (*planning, wording_check(report)) if report.overall.drafts else planning
