"""The gate: no model becomes the active one until it has been measured."""

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.evaluation import json_files, results, shipped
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
from truthdeck.core.evaluation.suite import Suite, shipped_suite
from truthdeck.core.files.atomic_write import update, write_atomic
from truthdeck.core.models import catalogue
from truthdeck.core.models.load import missing, pinned
from truthdeck.core.models.model import ModelError, OnProgress, unreported


def _gate_result(report: Report, min_accuracy: float) -> GateResult:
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


def gate_default(min_accuracy: float, on_progress: OnProgress = unreported) -> Report:
    """Measure the default model afresh, and write how it did into the package, pass or miss."""
    report = evaluate(Trial(catalogue.DEFAULT), shipped_suite("test"), on_progress)
    results.store(report)
    write_atomic(shipped.DEFAULT_GATE, json_files.encode(_gate_result(report, min_accuracy)))
    return report


def _measured(trial: Trial, suite: Suite, on_progress: OnProgress) -> Report:
    if cause := missing(trial.spec):
        raise ModelError(cause)
    if known := _still_valid(trial, suite):
        return known
    report = evaluate(trial, suite, on_progress)
    results.store(report)
    return report


def _still_valid(trial: Trial, suite: Suite) -> Report | None:
    """The stored run, if it was whole and nothing that it depends on has changed."""
    if catalogue.is_server(trial.spec):  # It may have other weights under the same name.
        return None
    report = results.stored(trial.spec, trial.conditions(suite))
    return report if report and not report.overall.errors else None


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
    report = _measured(trial, suite, on_progress)
    checks = planning_checks(report, min_accuracy)
    if all(check.passed for check in checks):
        checks += (_against(active, report, suite, on_progress),)
    decision = Decision(report, checks, wording_check(report), active.name)
    if decision.promoted:
        _change_promotions(before, (*before, _gate_result(report, min_accuracy)))
    return decision


def _against(active: Choice, report: Report, suite: Suite, on_progress: OnProgress) -> Check:
    score = f"{report.overall.right} of {report.overall.questions} right over both tiers"
    if active.spec == report.model:
        if active.gated and active.wording_gated == wording_check(report).passed:
            return Check("score", False, f"{active.name} is the active model already")
        return Check("score", True, f"{score}; it is the active model, measured afresh")
    # An active model that cannot run gives the user what no model gives.
    rival = catalogue.NO_MODEL if missing(active.spec) else active.spec
    try:
        # Wording has no part in the score, so it is not run for the comparison's sake.
        stored = _still_valid(Trial(rival), suite)
        run = stored or _measured(Trial(rival, model_words=False), suite, on_progress)
    except ModelError as error:
        raise ModelError(
            f"the active model must be measured too, but {error}. "
            "`truthdeck model rollback` returns to the one before it"
        ) from error
    theirs = run.overall.right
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
        now = json_files.decode(Promotions, content, file) if content else Promotions()
        if now.promotions != seen:
            raise TruthdeckError("another truthdeck changed the active model meanwhile; try again")
        return json_files.encode(now.model_copy(update={"promotions": wanted}))

    update(file, rewrite)
