"""One user's questions in turn: each is planned, run, and then worded."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.chat.answer import UNGATED, WITHOUT_MODEL, Answer, Call, Result
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.words import normalised
from truthdeck.core.chat.planning.declining import Declined
from truthdeck.core.chat.planning.planner import Planned, Planner
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, arguments_of
from truthdeck.core.chat.tools.run_tool import Unanswerable, run_tool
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
        trust_sql: bool = False,
    ) -> None:
        """With `narrow=False` the model drafts SQL for every question, to measure its drafts.

        With `trust_sql`, a draft is run as the answer. Otherwise it is offered as a choice.
        """
        self.sources = sources
        self.model = model
        self.gated = gated
        self.model_words = model_words
        self.trust_sql = trust_sql
        self._today = today
        self._narrow = narrow
        self._links: dict[tuple[str, str], Link] = {}
        self._last: Query | None = None
        self._before_last: Query | None = None
        self._pending: Query | None = None

    @property
    def today(self) -> date:
        return self._today or date.today()

    def ask(self, question: str, on_result: OnResult | None = None) -> Answer:
        """`on_result` is told of each call as soon as it has run. Raises TruthdeckError."""
        return self.worded(self.answer(question, on_result))

    def answer(self, question: str, on_result: OnResult | None = None) -> Answer:
        """`ask` with the tool's own sentence. The model starts only if words need linking."""
        if len(question) > limits.QUESTION_CHARACTERS:
            raise TruthdeckError(f"the question is over {limits.QUESTION_CHARACTERS:,} characters")
        if not question.strip():
            raise TruthdeckError("the question is empty")
        planner = Planner(
            sources=self.sources,
            model=self.model,
            today=self.today,
            links=tuple(self._links.values()),
            narrow=self._narrow,
            trust_sql=self.trust_sql,
        )
        if typed := planner.typed_sql(question):
            return replace(self._answer(question, [self._run(typed, (), on_result)]), route="sql")
        plain = normalised(question)
        self._before_last = self._earlier(plain, planner)
        plan = planner.plan(plain, self._before_last)
        labels = () if self.model and self.gated else (UNGATED if self.model else WITHOUT_MODEL,)
        answer = replace(
            self._answer(question, ()), labels=labels, route=plan.route, links=plan.links
        )
        if isinstance(plan, Planned):
            try:
                results = [self._run(arguments, plan.notes, on_result) for arguments in plan.calls]
            except Unanswerable as error:
                plan = self._blocked(str(error))
            else:
                done = self._answer(question, results)
                return replace(answer, answer=done.answer, calls=done.calls, problems=done.problems)
        self._last, self._pending = None, plan.pending
        problems = self.sources.tables().problems
        return replace(
            answer, status=plan.status, answer=plan.message, choices=plan.choices, problems=problems
        )

    def worded(self, answer: Answer) -> Answer:
        """With the model's sentence in place of the tool's, if it passes the check."""
        if not (self.model and self.model_words and answer.calls):
            return answer
        from truthdeck.core.chat.assist.wording import word

        try:
            return word(self.model, answer)
        except ModelError as error:  # The figures stand, whatever became of the model.
            return replace(answer, withheld=str(error))

    def correct(self, link: Link) -> None:
        """Read a phrase as the user says from now on. Ask the question again to apply it."""
        self._links[link.table, link.phrase.lower()] = link
        self._last, self._pending = self._before_last, None

    def keep(self, link: Link) -> Path:
        """Save a link to a column or a value as a synonym, and return the settings file."""
        from truthdeck.core.tables.save_settings import save_data_settings

        if link.kind not in ("column", "hint", "value"):
            raise TruthdeckError("only a word for a column or a value can be kept as a synonym")
        entry = self.sources.tables().table(link.table).entry
        synonyms = {link.value or link.column: [link.phrase]}
        return save_data_settings(self.sources.root, entry, {"synonyms": synonyms})

    def run(self, call: Call, on_result: OnResult | None = None) -> Answer:
        """A call as the user gave it. No model takes part. Raises TruthdeckError."""
        result = self._run(arguments_of(call), (), on_result)
        answer = self._answer(result.understood, [result])
        return replace(answer, route="sql") if call.tool == "sql" else answer

    def forget(self) -> None:
        self._last = self._pending = None

    def _blocked(self, cause: str) -> Declined:
        columns = (column for table in self.sources.tables().tables for column in table.columns)
        asks = any(column.ambiguity and column.doubt == cause for column in columns)
        hint = " `truthdeck data answer` asks you and saves the answer." if asks else ""
        return Declined("clarify", f"This cannot be worked out as asked: {cause}.{hint}")

    def _earlier(self, question: str, planner: Planner) -> Query | None:
        """A name that is typed after `clarify` completes the question that was asked back."""
        if self._pending and any(r.says(Named) for r in planner.read(question, None)[:1]):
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
            answer=" ".join(
                sorted(
                    (r.sentence for r in results), key=lambda s: not s.startswith(("Yes:", "No:"))
                )
            ),
            calls=tuple(results),
            model=self.model.name if self.model else None,
            problems=tuple(dict.fromkeys(each for result in results for each in result.problems)),
        )
