"""One question, with its answer so far."""

from dataclasses import dataclass

from truthdeck.core.chat.answer import Answer, Call, Choice, Result
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.models.model import Progress
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.schema import Ambiguity, Table


@dataclass(frozen=True, kw_only=True)
class Turn:
    question: str
    """Empty for a call that no question led to."""
    via: str = ""
    """What the user did to get this turn, if they did not ask it: a choice, an edit."""
    earlier: tuple[str, ...] = ()
    """The questions before it, on which it may build."""
    previous_call: Call | None = None
    answer: Answer | None = None
    doing: Progress | None = None
    """None once the work has ended."""
    error: str = ""
    stopped: bool = False
    tables: Tables | None = None
    """The data as it was when the call ran."""
    outdated: bool = False

    @property
    def results(self) -> tuple[Result, ...]:
        return self.answer.calls if self.answer else ()

    @property
    def result(self) -> Result | None:
        return self.results[-1] if self.results else None

    @property
    def links(self) -> tuple[Link, ...]:
        return self.answer.links if self.answer else ()

    @property
    def synonyms(self) -> list[Link]:
        """The links that can be saved in the settings."""
        return [link for link in self.links if link.kind in ("column", "value")]

    @property
    def draft(self) -> Choice | None:
        """The SQL that the model drafted and offers."""
        choices = self.answer.choices if self.answer else ()
        return next((c for c in choices if c.call and c.call.tool == "sql"), None)

    @property
    def call(self) -> Call | None:
        """The call to edit or to run: the one that ran, or the draft."""
        source = self.result or self.draft
        return source.call if source else None

    @property
    def open_question(self) -> tuple[Table, Ambiguity] | None:
        """A question about a table that blocked this answer, or could change its figures."""
        if not (self.answer and self.tables) or self.outdated:
            return None
        assumed = [
            (result.call.arguments.get("table"), ambiguity)
            for result in self.results
            for ambiguity in result.ambiguities
        ]
        for table in self.tables.tables:
            for column in table.stored:
                blocked = column.doubt and column.doubt in self.answer.answer
                if column.ambiguity and (blocked or (table.name, column.ambiguity) in assumed):
                    return table, column.ambiguity
        return None

    @property
    def questions(self) -> tuple[str, ...]:
        """What must be asked, in order, to come to this turn again."""
        follows = self.via or (self.answer and self.answer.follows)
        return (*(self.earlier if follows else ()), self.question)

    def followed_by(self, via: str) -> "Turn":
        """A new turn for the same question."""
        return Turn(
            question=self.question,
            via=via,
            earlier=self.questions[:-1],
            previous_call=self.previous_call,
        )

    def is_behind(self, now: Tables) -> bool:
        """Whether a table that it used has since been read again or closed."""
        named = {result.call.arguments.get("table") for result in self.results}
        any_table = any(result.call.tool == "sql" for result in self.results)
        used = [t for t in (self.tables or now).tables if any_table or t.name in named]
        return any(all(table.database is not t.database for t in now.tables) for table in used)
