"""One user's questions in turn: each is planned, run, and then worded."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from truthdeck.core import limits
from truthdeck.core.chat.answer import UNGATED, WITHOUT_MODEL, Answer, Call, Result
from truthdeck.core.chat.linking.words import normalised
from truthdeck.core.chat.planning.declining import Declined
from truthdeck.core.chat.planning.planner import Planned, Planner
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, arguments_of
from truthdeck.core.chat.tools.run import Unanswerable, run_tool
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.models.model import Model, ModelError
from truthdeck.core.tables.query.plan import Query

OnResult = Callable[[Result], None]


class Conversation:
    """Remembers the last call, on which a follow-up builds. For one thread at a time."""

    def __init__(
        self,
        sources: Sources,
        model: Model | None,
        today: date | None = None,
        *,
        gated: bool = False,
        model_words: bool = True,
        narrow: bool = True,
    ) -> None:
        """`narrow=False` gives the model the whole schema, to measure what linking adds."""
        self.sources = sources
        self.model = model
        self.gated = gated
        self.model_words = model_words
        self._today = today
        self._narrow = narrow
        self._last: Query | None = None
        self._pending: Query | None = None

    @property
    def today(self) -> date:
        return self._today or date.today()

    def ask(self, question: str, on_result: OnResult | None = None) -> Answer:
        """`on_result` is told of each call as soon as it has run. Raises TruthdeckError."""
        if len(question) > limits.QUESTION_CHARACTERS:
            raise TruthdeckError(f"the question is over {limits.QUESTION_CHARACTERS:,} characters")
        if not question.strip():
            raise TruthdeckError("the question is empty")
        planner = Planner(
            sources=self.sources, model=self.model, today=self.today, narrow=self._narrow
        )
        plain = normalised(question)
        plan = planner.plan(plain, self._earlier(plain, planner))
        labels = () if self.model and self.gated else (UNGATED if self.model else WITHOUT_MODEL,)
        if isinstance(plan, Planned):
            try:
                results = [self._run(arguments, plan.notes, on_result) for arguments in plan.calls]
            except Unanswerable as error:
                plan = Declined("clarify", f"This cannot be worked out as asked: {error}.")
            else:
                return self._worded(replace(self._answer(question, results), labels=labels))
        self._last, self._pending = None, plan.pending
        return replace(
            self._answer(question, ()),
            status=plan.status,
            answer=plan.message,
            choices=plan.choices,
            labels=labels,
            problems=self.sources.tables().problems,
        )

    def run(self, call: Call, on_result: OnResult | None = None) -> Answer:
        """A call as the user gave it. No model takes part. Raises TruthdeckError."""
        result = self._run(arguments_of(call), (), on_result)
        return self._answer(result.understood, [result])

    def forget(self) -> None:
        self._last = self._pending = None

    def _earlier(self, question: str, planner: Planner) -> Query | None:
        """A name that is typed after `clarify` completes the question that was asked back."""
        if self._pending and any(r.says("names") for r in planner.read(question, None)[:1]):
            return self._pending
        return self._last

    def _run(self, arguments: Arguments, notes: Sequence[str], told: OnResult | None) -> Result:
        result = run_tool(arguments, self.sources, self.today)
        result = replace(result, notes=(*notes, *result.notes))
        self._last, self._pending = arguments if isinstance(arguments, Query) else None, None
        if told:
            told(result)
        return result

    def _answer(self, question: str, results: Sequence[Result]) -> Answer:
        return Answer(
            question=question,
            status="answered",
            answer=" ".join(result.sentence for result in results),
            calls=tuple(results),
            model=self.model.name if self.model else None,
            problems=tuple(dict.fromkeys(each for result in results for each in result.problems)),
        )

    def _worded(self, answer: Answer) -> Answer:
        """With the model's sentence in place of the tool's, if it passes the check."""
        if not (self.model and self.model_words):
            return answer
        from truthdeck.core.chat.wording.draft import word

        asked = {result.call.arguments.get("table") for result in answer.calls}
        tables = [table for table in self.sources.tables().tables if table.name in asked]
        known = [value for table in tables for column in table.labels for value in column.values]
        try:
            wording = word(self.model, answer.calls, known)
        except ModelError as error:  # The figures stand, whatever became of the model.
            return replace(answer, withheld=str(error))
        answer = replace(answer, draft=wording.draft, withheld=wording.withheld)
        if wording.draft and not wording.withheld:
            return replace(answer, answer=wording.draft, worded_by="model")
        return answer
