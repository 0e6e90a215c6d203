"""The gate: no model becomes the active one until it has been measured."""

from pathlib import Path

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.evaluation import records, results
from truthdeck.core.evaluation.active import (
    Choice,
    GateResult,
    Promotions,
    choose,
    promotions_file,
    read_promotions,
)
from truthdeck.core.evaluation.checks import Check, Decision, planning_checks, wording_check
from truthdeck.core.evaluation.report import Report
from truthdeck.core.evaluation.run import Trial, evaluate
from truthdeck.core.evaluation.suite import Suite
from truthdeck.core.files.writing import update, write_atomic
from truthdeck.core.models import catalogue
from truthdeck.core.models.load import missing, pinned
from truthdeck.core.models.model import ModelError, OnProgress, unreported


def gate_result(report: Report, min_accuracy: float) -> GateResult:
    if report.left_out or not report.conditions.narrowing:
        raise TruthdeckError("the gate needs a whole run, with narrowing")
    return GateResult(
        model=report.model,
        model_sha256=report.conditions.model_sha256,
        golden=report.golden,
        golden_sha256=report.conditions.golden_sha256,
        prompts_sha256=report.conditions.prompts_sha256,
        measured=report.measured.date(),
        accuracy=report.ordinary.accuracy,
        min_accuracy=min_accuracy,
        planning=all(check.passed for check in planning_checks(report, min_accuracy)),
        wording=wording_check(report).passed,
    )


def save_gate_result(report: Report, min_accuracy: float, file: Path) -> None:
    write_atomic(file, records.encode(gate_result(report, min_accuracy)))


def measured(trial: Trial, suite: Suite, on_progress: OnProgress = unreported) -> Report:
    """The stored run if nothing that it depends on has changed, or else a new one."""
    if cause := missing(trial.spec):
        raise ModelError(cause)
    # A server may have other weights under the same name.
    known = not catalogue.is_server(trial.spec) and results.stored(
        trial.spec, trial.conditions(suite)
    )
    if known:
        return known
    report = evaluate(trial, suite, on_progress)
    results.store(report)
    return report


def promote(
    spec: str,
    suite: Suite,
    min_accuracy: float,
    *,
    planning_only: bool = False,
    on_progress: OnProgress = unreported,
) -> Decision:
    """Measure a model against the active one, and make it active if it passes every check."""
    before = read_promotions()
    active = choose()
    trial = Trial(pinned(spec), model_words=not planning_only)
    report = measured(trial, suite, on_progress)
    checks = planning_checks(report, min_accuracy)
    if all(check.passed for check in checks):
        checks += (_against(active, report, suite, on_progress),)
    decision = Decision(report, checks, wording_check(report), active.name)
    if decision.promoted:
        _change_promotions(before, (*before, gate_result(report, min_accuracy)))
    return decision


def _against(active: Choice, report: Report, suite: Suite, on_progress: OnProgress) -> Check:
    score = f"{report.overall.right} of {report.overall.questions} right over both tiers"
    if active.spec == report.model:
        if active.gated and active.wording_gated == wording_check(report).passed:
            return Check("score", False, f"{active.name} is the active model already")
        return Check("score", True, f"{score}; it is the active model, measured afresh")
    # An active model that cannot run gives the user what no model gives.
    rival = catalogue.NO_MODEL if missing(active.spec) else active.spec
    trial = Trial(rival, model_words=False)
    worded = not catalogue.is_server(rival) and results.stored(
        rival, Trial(rival).conditions(suite)
    )
    try:
        theirs = (worded or measured(trial, suite, on_progress)).overall.right
    except ModelError as error:
        raise ModelError(
            f"the active model must be measured too, but {error}. "
            "`truthdeck model rollback` returns to the one before it"
        ) from error
    name = active.name if rival == active.spec else f"no model, as {active.name} cannot run"
    tie = "; a tie keeps the active model" * (theirs == report.overall.right)
    return Check(
        "score", report.overall.right > theirs, f"{score}, against {theirs} for {name}{tie}"
    )


def rollback() -> str:
    """Undo the last promotion, and say which model is active again."""
    before = read_promotions()
    if not before:
        raise TruthdeckError(
            f"no promotion to undo; the active model is the default, {catalogue.DEFAULT}"
        )
    _change_promotions(before, before[:-1])
    undone, active = catalogue.short_name(before[-1].model), choose()
    return f"undid the promotion of {undone}; the active model is {active.name} ({active.standing})"


def _change_promotions(seen: tuple[GateResult, ...], wanted: tuple[GateResult, ...]) -> None:
    file = promotions_file()

    def rewrite(content: bytes) -> bytes:
        now = records.decode(Promotions, content, file) if content else Promotions()
        if now.promotions != seen:
            raise TruthdeckError("another truthdeck changed the active model meanwhile; try again")
        return records.encode(now.model_copy(update={"promotions": wanted}))

    update(file, rewrite)
