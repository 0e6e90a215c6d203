"""From a question to the calls that answer it, or to the reason why none is made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date

from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.linking.link import link
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning import declining
from truthdeck.core.chat.planning.choosing import choose
from truthdeck.core.chat.planning.declining import Declined
from truthdeck.core.chat.planning.lookups import Lookup, likely_lookups, named_lookups
from truthdeck.core.chat.planning.readings import Readings, calendar_of, read
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, Describe
from truthdeck.core.models.model import Model
from truthdeck.core.tables.query import Query

Run = Callable[[Arguments, Sequence[str]], Result]
"""Runs a call, and adds the planner's notes to its result."""

_ASKS_FOR_A_FIGURE = (
    "period",
    "shift",
    "count",
    "how_much",
    "operation",
    "often",
    "every",
    "per_unit",
)


@dataclass(frozen=True, kw_only=True)
class Planner:
    sources: Sources
    model: Model | None
    today: date
    run: Run
    narrow: bool = True

    def answer(self, question: str, earlier: Arguments | None) -> Declined | None:
        """Runs the calls, or says why not."""
        words = link(question)
        tables = self.sources.tables().tables
        if _commands(words):
            return declining.refused("change", tables)
        found = self._read(question, earlier if isinstance(earlier, Query) else None)
        top = found[0] if found else None
        if top and top.complete and (top.ties or top.follows or top.says(*_ASKS_FOR_A_FIGURE)):
            return self._query(question, found)
        if lookups := named_lookups(question, words, self.sources):
            return self._look_up(question, lookups)
        if any(term.has("describe") for term in words) and not (
            top and top.says("period", "names")
        ):
            named = top.glossary.table.name if top and top.ties and len(tables) > 1 else None
            self.run(Describe(table=named), ())
            return None
        about_data = bool(top and top.ties and top.says("period", "shift"))
        if not about_data and (lookups := likely_lookups(question, words, self.sources)):
            return self._look_up(question, lookups)
        if why := _refusal(top.unread if top else words):
            return declining.refused(why, tables)
        if top is None or _off_topic(top):
            return declining.refused("other", tables)
        return declining.unread(question, top)

    def _read(self, question: str, earlier: Query | None) -> list[Readings]:
        """The question on each table, the best fit first."""
        tables = self.sources.tables()
        found = [
            read(question, table, calendar_of(table, self.today, tables.week_start), earlier)
            for table in tables.tables
        ]
        return sorted(found, key=_fit, reverse=True)

    def _query(self, question: str, found: list[Readings]) -> Declined | None:
        rivals = [each for each in found if _fit(each) == _fit(found[0])]
        if len(rivals) > 1:
            doubt = "more than one table could answer this"
            return declining.unsure(doubt, (each.best[0].queries[0] for each in rivals))
        readings = found[0].best
        if doubt := readings[0].doubt:
            likeliest = (each for each in readings if each.weight >= readings[0].weight * 0.4)
            return declining.unsure(doubt, (each.queries[0] for each in likeliest))
        readings = tuple(each for each in readings if not each.doubt)
        options = [reading.queries[0] for reading in readings]
        chosen = readings[choose(self.model, question, options, [r.weight for r in readings])]
        for query in chosen.queries:
            self.run(query, chosen.notes)
        return None

    def _look_up(self, question: str, lookups: list[Lookup]) -> None:
        options = [lookup.arguments for lookup in lookups]
        self.run(options[choose(self.model, question, options, [o.weight for o in lookups])], ())


def _fit(readings: Readings) -> tuple[object, ...]:
    unread = sum(len(term.text.split()) for term in readings.unread)
    lookup = readings.glossary.table.lookup
    return readings.complete, -unread, readings.follows, readings.ties, not lookup


def _commands(words: Sequence[Term]) -> bool:
    """Whether the question opens with a verb that asks for a change."""
    for at, term in enumerate(words):
        if term.senses.get("refuse") == "change":
            return not any(after.has("in", "of") for after in words[at + 1 : at + 2])
        if not term.has("polite", "comma", "subject"):
            break
    return False


def _refusal(unread: Sequence[Term]) -> str | None:
    kinds = (term.senses.get("refuse") for term in unread)
    return next((kind for kind in kinds if kind not in (None, "change")), None)


def _off_topic(readings: Readings) -> bool:
    """Whether so little is linked that asking back would not help."""
    unknown = [term for term in readings.unread if not term.senses]
    if readings.says("period", "shift") or readings.follows and readings.says("also"):
        return (
            not readings.ties
            and not readings.says(*_ASKS_FOR_A_FIGURE[2:], "also")
            and len(unknown) > 1
        )
    return not readings.ties or (len(unknown) > 1 and not readings.says("subject", "groups"))
