"""The gate: a model is measured before it becomes the active one."""

from dataclasses import replace

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.evaluation import gate_checks, json_files, results, shipped
from truthdeck.core.evaluation.active import (
    FALLBACK,
    Choice,
    GateResult,
    Promotions,
    choose,
    promotions_file,
    read_promotions,
)
from truthdeck.core.evaluation.gate_checks import Check, Decision
from truthdeck.core.evaluation.report import Report
from truthdeck.core.evaluation.run import Trial, evaluate
from truthdeck.core.evaluation.suite import Suite, shipped_suite, sliced
from truthdeck.core.files.atomic_write import update, write_atomic
from truthdeck.core.models import catalogue
from truthdeck.core.models.load import missing, pinned
from truthdeck.core.models.model import ModelError, OnProgress, unreported
from truthdeck.core.settings import ModelSettings

_DEFAULT_WORDS_EVERY = 4


def promote(
    spec: str,
    suite: Suite,
    settings: ModelSettings,
    *,
    planning_only: bool = False,
    on_progress: OnProgress = unreported,
) -> Decision:
    """Measure a model against the active one, and make it active if it passes."""
    before, active = read_promotions(), choose()
    report = _measure(Trial(pinned(spec), model_words=not planning_only), suite, on_progress)
    sql = _measure_sql(report, suite, on_progress)
    decision = _decide(report, sql, settings, active.name)
    if decision.promoted:
        score = _compare(decision, active, suite, on_progress)
        decision = replace(decision, planning=(*decision.planning, score))
    if decision.promoted:
        _write_promotions(before, (*before, _gate_result(decision, settings)))
    return decision


def gate_default(on_progress: OnProgress = unreported, *, fresh: bool = False) -> Decision:
    """Measure the default model against `tiny` and no model, and ship the result, pass or miss."""
    suite, settings = shipped_suite("test"), ModelSettings()
    tiny = _measure(Trial(FALLBACK, model_words=False), suite, on_progress, fresh)
    rivals = {FALLBACK: tiny.overall.right}
    trial = Trial(catalogue.DEFAULT, words_every=_DEFAULT_WORDS_EVERY)
    report = _measure(trial, suite, on_progress, fresh)
    rivals[catalogue.NO_MODEL] = report.overall.right_without_model or 0
    decision = _decide(report, gate_checks.sql_check(report.outcomes), settings, FALLBACK)
    score = gate_checks.score_check(decision.report, rivals)
    decision = replace(decision, planning=(*decision.planning, score))
    write_atomic(shipped.DEFAULT_GATE, json_files.encode(_gate_result(decision, settings)))
    return decision


def rollback() -> str:
    """Undo the last promotion, and say which model is active again."""
    before = read_promotions()
    if not before:
        raise TruthdeckError(f"no promotion to undo; the active model is {choose().name}")
    _write_promotions(before, before[:-1])
    undone, active = catalogue.short_name(before[-1].model), choose()
    return f"undid the promotion of {undone}; the active model is {active.name} ({active.standing})"


def _measure(trial: Trial, suite: Suite, on_progress: OnProgress, fresh: bool = False) -> Report:
    if cause := missing(trial.spec):
        raise ModelError(cause)
    if not fresh and (report := _stored(trial, suite)):
        return report
    report = evaluate(trial, suite, on_progress)
    results.store(report)
    return report


def _stored(trial: Trial, suite: Suite) -> Report | None:
    if catalogue.is_server(trial.spec):  # It may serve other weights under the same name.
        return None
    report = results.stored(trial.spec, trial.conditions(suite))
    return report if report and not report.overall.errors else None


def _measure_sql(report: Report, suite: Suite, on_progress: OnProgress) -> Check:
    """If the model's SQL drafts are good but too few to judge by, have it draft more."""
    check = gate_checks.sql_check(report.outcomes)
    if check.passed or report.overall.sql_accuracy < gate_checks.MIN_SQL_ACCURACY:
        return check
    trial = Trial(report.model, narrowing=False, model_words=False)
    more = _measure(trial, sliced(suite, limit=2 * gate_checks.MIN_SQL_DRAFTS), on_progress)
    drafted = {outcome.id for outcome in report.outcomes if outcome.sql}
    return gate_checks.sql_check(
        [*report.outcomes, *(o for o in more.outcomes if o.id not in drafted)]
    )


def _decide(report: Report, sql: Check, settings: ModelSettings, incumbent: str) -> Decision:
    if sql.passed:
        report = report.with_sql_as_answers()
    planning = gate_checks.planning_checks(report, settings)
    return Decision(report, planning, gate_checks.wording_check(report), sql, incumbent)


def _compare(decision: Decision, active: Choice, suite: Suite, on_progress: OnProgress) -> Check:
    report = decision.report
    if active.spec == report.model:
        allowed = (decision.wording.passed, decision.sql.passed)
        if active.gated and (active.wording_gated, active.trust_sql) == allowed:
            return Check("score", False, f"{active.name} is the active model already")
        return Check("score", True, "it is the active model, measured again")
    if missing(active.spec):
        baseline = _measure(Trial(catalogue.NO_MODEL), suite, on_progress)
        name = f"no model, as {active.name} cannot run"
        return gate_checks.score_check(report, {name: baseline.overall.right})
    try:
        # Wording does not change the score, so a new run leaves it out.
        rival = _stored(Trial(active.spec), suite)
        rival = rival or _measure(Trial(active.spec, model_words=False), suite, on_progress)
    except ModelError as error:
        raise ModelError(
            f"the active model must be measured too, but {error}. "
            "`truthdeck model rollback` returns to the one before it"
        ) from error
    rival = rival.with_sql_as_answers() if active.trust_sql else rival
    return gate_checks.score_check(report, {active.name: rival.overall.right})


def _gate_result(decision: Decision, settings: ModelSettings) -> GateResult:
    report = decision.report
    return GateResult(
        model=report.model,
        model_sha256=report.conditions.model_sha256,
        golden=report.golden,
        golden_sha256=report.conditions.golden_sha256,
        prompts_sha256=report.conditions.prompts_sha256,
        measured=report.measured.date(),
        accuracy=report.ordinary.accuracy,
        min_accuracy=settings.min_accuracy,
        planning=decision.promoted,
        wording=decision.wording.passed,
        trust_sql=decision.sql.passed,
    )


def _write_promotions(seen: tuple[GateResult, ...], wanted: tuple[GateResult, ...]) -> None:
    file = promotions_file()

    def rewrite(content: bytes) -> bytes:
        now = json_files.decode(Promotions, content, file) if content else Promotions()
        if now.promotions != seen:
            raise TruthdeckError("another truthdeck changed the active model meanwhile; try again")
        return json_files.encode(now.model_copy(update={"promotions": wanted}))

    update(file, rewrite)
