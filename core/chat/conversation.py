"""One user's questions in turn: each is planned, run, and then worded."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

from truthdeck.core import limits
from truthdeck.core.chat.answer import UNGATED, WITHOUT_MODEL, Answer, Call, Choice, Result
from truthdeck.core.chat.linking.words import normalised
from truthdeck.core.chat.planning.planner import Planner
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, arguments_of
from truthdeck.core.chat.tools.run import run_tool
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.models.model import Model, ModelError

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
        self._last: Arguments | None = None

    @property
    def today(self) -> date:
        return self._today or date.today()

    def ask(self, question: str, on_result: OnResult | None = None) -> Answer:
        """`on_result` is told of each call as soon as it has run. Raises TruthdeckError."""
        if len(question) > limits.QUESTION_CHARACTERS:
            raise TruthdeckError(f"the question is over {limits.QUESTION_CHARACTERS:,} characters")
        if not question.strip():
            raise TruthdeckError("the question is empty")
        results: list[Result] = []

        def run(arguments: Arguments, notes: Sequence[str]) -> Result:
            results.append(self._run(arguments, notes, on_result))
            return results[-1]

        planner = Planner(
            sources=self.sources, model=self.model, today=self.today, run=run, narrow=self._narrow
        )
        declined = planner.answer(normalised(question), self._last)
        labels = () if self.model and self.gated else (UNGATED if self.model else WITHOUT_MODEL,)
        answer = replace(self._answer(question, results), labels=labels)
        if declined:
            return replace(
                answer,
                status=declined.status,
                answer=declined.message,
                choices=declined.choices,
                problems=self.sources.tables().problems,
            )
        return self._worded(answer)

    def run(self, call: Call, on_result: OnResult | None = None) -> Answer:
        """A call as the user gave it. No model takes part. Raises TruthdeckError."""
        result = self._run(arguments_of(call), (), on_result)
        return self._answer(result.understood, [result])

    def pick(self, choice: Choice, on_result: OnResult | None = None) -> Answer:
        if choice.call:
            return self.run(choice.call, on_result)
        return self.ask(choice.label, on_result)

    def forget(self) -> None:
        self._last = None

    def _run(self, arguments: Arguments, notes: Sequence[str], told: OnResult | None) -> Result:
        result = run_tool(arguments, self.sources, self.today)
        result = replace(result, notes=(*notes, *result.notes))
        self._last = arguments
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
