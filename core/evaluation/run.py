"""Ask a suite's questions through the same pipeline that answers the user."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from typing import Any

from truthdeck.core.board.board_reader import BoardReader
from truthdeck.core.chat.answer import Answer
from truthdeck.core.chat.conversation import Conversation
from truthdeck.core.chat.sources import Sources
from truthdeck.core.errors import FileError, Problem, TruthdeckError
from truthdeck.core.evaluation import shipped
from truthdeck.core.evaluation.active import weights_digest
from truthdeck.core.evaluation.fabrication import fabrications
from truthdeck.core.evaluation.report import Conditions, Outcome, Report
from truthdeck.core.evaluation.scoring import judge
from truthdeck.core.evaluation.sets import Case, Expectation
from truthdeck.core.evaluation.suite import Inputs, Suite
from truthdeck.core.models import catalogue
from truthdeck.core.models.load import open_model
from truthdeck.core.models.model import (
    Cancelled,
    Model,
    ModelError,
    OnProgress,
    Progress,
    UnusableReply,
    unreported,
)
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.truths.registry.cached_reader import RegistryReader

_STORED_ROWS = 20


@dataclass(frozen=True)
class Trial:
    """A model, and how much of the pipeline it is tried with."""

    spec: str
    narrowing: bool = True
    model_words: bool = True
    words_every: int = 1
    """The model words only every nth answer, which saves time."""

    def conditions(self, suite: Suite) -> Conditions:
        return Conditions(
            model_sha256=weights_digest(self.spec),
            golden_sha256=suite.sha256,
            prompts_sha256=shipped.planner_digest(),
            version=version("truthdeck"),
            narrowing=self.narrowing,
            model_words=self.model_words,
            words_every=self.words_every,
        )


def evaluate(trial: Trial, suite: Suite, on_progress: OnProgress = unreported) -> Report:
    """Ask each question of the model, and also with no model, to show what the model adds."""
    name = catalogue.short_name(trial.spec)
    on_progress(Progress(f"Loading {name}"))
    conditions = trial.conditions(suite)
    distinct = {repr(inputs): (inputs, case) for case, inputs in suite.cases}
    sources = {key: _loaded(inputs, case) for key, (inputs, case) in distinct.items()}
    outcomes: list[Outcome] = []
    with _opened(trial.spec) as model:
        if model:
            _ = model.traits  # Loads it now, so that no question's time includes that.
        for number, (case, inputs) in enumerate(suite.cases):
            on_progress(Progress(f"Evaluating {name}", number, len(suite.cases)))
            start = partial(Conversation, sources[repr(inputs)], today=case.today)
            baseline = _outcome(case, start(None)).verdict if model else None
            words = trial.model_words and number % trial.words_every == 0
            outcome = _outcome(case, start(model, model_words=words, narrow=trial.narrowing))
            outcomes.append(outcome.model_copy(update={"without_model": baseline}))
    return Report(
        model=trial.spec,
        golden=suite.name,
        conditions=conditions,
        measured=datetime.now(UTC).replace(microsecond=0),
        left_out=suite.left_out,
        outcomes=tuple(outcomes),
        problems=tuple(dict.fromkeys(p for each in sources.values() for p in _problems(each))),
    )


def _opened(spec: str) -> AbstractContextManager[Model | None]:
    return nullcontext() if spec == catalogue.NO_MODEL else closing(open_model(spec))


def _loaded(inputs: Inputs, case: Case) -> Sources:
    """Read once, so that every question sees the same files."""
    tables = Catalog(inputs.root, inputs.settings).load()
    if tables.problems and not tables.tables:
        raise FileError(case.path, f"its data cannot be read: {tables.problems[0]}")
    return Sources(
        root=inputs.root,
        settings=inputs.settings,
        library=cache(lambda: RegistryReader(inputs.root).read(inputs.registries)),
        board=cache(lambda: BoardReader(inputs.root).read(inputs.stores)),
        tables=lambda: tables,
    )


def _problems(sources: Sources) -> tuple[Problem, ...]:
    return (*sources.tables().problems, *sources.library().problems, *sources.board().problems)


def _outcome(case: Case, conversation: Conversation) -> Outcome:
    asked = case.question
    about: dict[str, Any] = {
        "id": case.id,
        "category": asked.category,
        "hard": asked.tier == "hard",
        "split": case.golden.split,
        "question": " → ".join([*asked.after, asked.question]),
    }
    try:
        answer, to_result, seconds = _timed(conversation, asked.after, asked.question)
        sql = _judge_sql(asked.expect, answer, conversation)
    except Exception as error:  # One broken question must not cost a long run its results.
        if isinstance(error, Cancelled | ModelError) and not isinstance(error, UnusableReply):
            raise
        return Outcome(**about, verdict="error", fault=f"{type(error).__name__}: {error}")
    verdict, fault = judge(asked.expect, answer)
    invented = _fabrication_check(answer, conversation.sources)
    return Outcome(
        **about,
        **sql,
        route=answer.route,
        verdict=verdict,
        fault=fault,
        status=answer.status,
        answer=answer.answer,
        worded_by=answer.worded_by,
        calls=tuple(
            {**result.call.to_json(), "columns": result.columns, "rows": result.rows[:_STORED_ROWS]}
            for result in answer.calls
        ),
        draft=answer.draft,
        fabricated=invented(answer.answer) if answer.status == "answered" else (),
        fabricated_in_draft=invented(answer.draft) if answer.draft else (),
        seconds_to_result=round(to_result, 3),
        seconds=round(seconds, 3),
    )


def _judge_sql(expected: Expectation, answer: Answer, conversation: Conversation) -> dict[str, Any]:
    """Run the SQL that the answer offers, as a user who accepts it would."""
    for choice in answer.choices:
        if choice.call and choice.call.tool == "sql":
            try:
                verdict, _ = judge(expected, conversation.run(choice.call))
            except TruthdeckError:  # It failed, so it misled nobody.
                verdict = "declined"
            return {"sql": choice.call.arguments["select"], "sql_verdict": verdict}
    return {}


def _timed(
    conversation: Conversation, earlier: tuple[str, ...], question: str
) -> tuple[Answer, float, float]:
    """The answer, the seconds to its last result, and the seconds to its sentence."""
    model_words, conversation.model_words = conversation.model_words, False
    for each in earlier:  # These are not scored, so they need no sentence.
        conversation.ask(each)
    conversation.model_words = model_words
    start = time.perf_counter()
    moments: list[float] = []
    answer = conversation.ask(question, lambda _: moments.append(time.perf_counter()))
    end = time.perf_counter()
    return answer, (moments[-1] if moments else end) - start, end - start


def _fabrication_check(answer: Answer, sources: Sources) -> Callable[[str], tuple[str, ...]]:
    tables = sources.tables().tables
    known = [value for table in tables for column in table.labels for value in column.values]
    return lambda text: tuple(fabrications(text, answer.calls, answer.question, known))
