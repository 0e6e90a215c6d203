"""The checks that a run must pass at the gate, and the decision that they lead to."""

from collections.abc import Sequence
from dataclasses import dataclass

from truthdeck.core.evaluation.report import Outcome, Report, tally
from truthdeck.core.models.catalogue import NO_MODEL
from truthdeck.core.settings import ModelSettings
from truthdeck.core.text import counted

MIN_SQL_ACCURACY = 0.95
MIN_SQL_DRAFTS = 40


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
    """A promotion needs all of these. The next two decide what else the model may do."""
    wording: Check
    sql: Check
    incumbent: str

    @property
    def promoted(self) -> bool:
        return all(check.passed for check in self.planning)

    @property
    def checks(self) -> tuple[Check, ...]:
        return (*self.planning, self.wording, self.sql)

    @property
    def summary(self) -> str:
        name = self.report.name
        if not self.promoted:
            return f"{name} is not promoted; the active model is still {self.incumbent}"
        if self.report.model == NO_MODEL:
            return "the chat now runs without a model"
        sql = ". It may answer with its own SQL" if self.sql.passed else ""
        if self.wording.passed:
            return f"{name} is now the active model, for planning and wording{sql}"
        return f"{name} is now the active model for planning; the tool words its answers{sql}"

    def to_json(self) -> dict[str, object]:
        return {
            "model": self.report.model,
            "promoted": self.promoted,
            "wording": self.promoted and self.wording.passed,
            "trust_sql": self.promoted and self.sql.passed,
            "checks": [vars(check) for check in self.checks],
            "report": self.report.to_json(),
        }


def planning_checks(report: Report, settings: ModelSettings) -> tuple[Check, ...]:
    ordinary, overall = report.ordinary, report.overall
    tier = " outside the hard tier" if ordinary.questions < overall.questions else ""
    wrong = ordinary.wrong / max(ordinary.questions, 1)
    checks = (
        Check(
            "accuracy",
            ordinary.accuracy >= settings.min_accuracy,
            f"{ordinary.right} of {ordinary.questions} right{tier} ({ordinary.accuracy:.1%}); "
            f"{settings.min_accuracy * 100:g}% is required",
        ),
        Check(
            "wrong",
            wrong <= settings.max_wrong,
            f"{ordinary.wrong} of {ordinary.questions} wrong but confident{tier} ({wrong:.1%}); "
            f"{settings.max_wrong * 100:g}% is allowed",
        ),
        Check(
            "fabrication",
            not overall.fabricated,
            f"in {overall.fabricated or 'none'} of {counted(overall.questions, 'shown answer')}",
        ),
    )
    broken = Check("errors", False, f"{counted(overall.errors, 'question')} could not be asked")
    return (*checks, broken) if overall.errors else checks


def wording_check(report: Report) -> Check:
    overall = report.overall
    if not overall.drafts:
        return Check("wording", False, "the model wrote no sentence, so it was not measured")
    bad, drafts = overall.drafts_fabricated, counted(overall.drafts, "sentence")
    return Check("wording", not bad, f"fabrication in {bad or 'none'} of the model's {drafts}")


def sql_check(outcomes: Sequence[Outcome]) -> Check:
    counts = tally(outcomes)
    return Check(
        "sql",
        counts.sql_drafts >= MIN_SQL_DRAFTS and counts.sql_accuracy >= MIN_SQL_ACCURACY,
        f"{counts.sql_right} of {counted(counts.sql_drafts, 'SQL draft')} right; to answer with "
        f"them, a model needs {MIN_SQL_ACCURACY:.0%} of at least {MIN_SQL_DRAFTS}",
    )


def score_check(report: Report, rivals: dict[str, int]) -> Check:
    """`rivals` has the number of right answers of each model that must be beaten."""
    right, best = report.overall.right, max(rivals.values())
    theirs = " and ".join(f"{count} for {name}" for name, count in rivals.items())
    tie = "; a tie keeps the active model" if right == best else ""
    detail = f"{right} of {report.overall.questions} right, against {theirs}{tie}"
    return Check("score", right > best, detail)


def run_checks(report: Report, settings: ModelSettings) -> list[Check]:
    """The checks that need no other model's run. What was not tried is left out."""
    checks = list(planning_checks(report, settings))
    if report.overall.drafts:
        checks.append(wording_check(report))
    if report.overall.sql_drafts:
        checks.append(sql_check(report.outcomes))
    return checks
