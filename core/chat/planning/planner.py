"""From a question to the calls that answer it, or to the reason why none is made."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from truthdeck.core.chat.answer import FOLLOWS
from truthdeck.core.chat.linking.link import link
from truthdeck.core.chat.linking.terms import Term, has
from truthdeck.core.chat.planning import declining, wide
from truthdeck.core.chat.planning.choosing import choose
from truthdeck.core.chat.planning.declining import Declined
from truthdeck.core.chat.planning.lookups import Lookup, likely_lookups, named_lookups, unmet
from truthdeck.core.chat.planning.ranking import NESTED
from truthdeck.core.chat.planning.readings import Readings, calendar_of, read
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, Describe
from truthdeck.core.chat.tools.data import query
from truthdeck.core.models.model import Model
from truthdeck.core.tables.query.plan import Query

_ASKING = ("count", "how_much", "often", "which", "who")


@dataclass(frozen=True)
class Planned:
    calls: tuple[Arguments, ...]
    notes: tuple[str, ...] = ()
    """What was assumed in reading the question."""


@dataclass(frozen=True, kw_only=True)
class Planner:
    sources: Sources
    model: Model | None
    today: date
    narrow: bool = True

    def plan(self, question: str, earlier: Query | None) -> Planned | Declined:
        """`earlier` is the query on which a follow-up builds."""
        words = link(question)
        tables = self.sources.tables().tables
        found = self.read(question, earlier)
        top = found[0] if found else None
        if _is_command(words) and not (top and _opens_with_a_name(top)):
            return declining.refused("change", tables)
        if top and top.complete and top.is_about_data and self.narrow:
            return self._narrowed(question, found)
        if lookups := named_lookups(question, words, self.sources, top):
            return unmet(words, lookups[0], self.sources) or self._looked_up(question, lookups)
        if has(words, "describe") and not (top and top.says("period", "names", "groups")):
            named = top and top.ties and len(tables) > 1
            return Planned((Describe(table=top.glossary.table.name if top and named else None),))
        lookups = likely_lookups(question, words, self.sources, top)
        if sure := [lookup for lookup in lookups if lookup.sure]:
            return self._looked_up(question, sure)
        plan = self._otherwise(question, words, found, earlier)
        return plan if isinstance(plan, Planned) else plan.offering(o.arguments for o in lookups)

    def _otherwise(
        self, question: str, words: list[Term], found: list[Readings], earlier: Query | None
    ) -> Planned | Declined:
        if (why := _refusal(found[0].unread if found else words)) or not found:
            return declining.refused(why or "other", self.sources.tables().tables)
        return self._in_parts(question, words, earlier) or self._widened(question, found)

    def read(self, question: str, earlier: Query | None) -> list[Readings]:
        """The question on each table, the best fit first."""
        tables = self.sources.tables()
        found = [
            read(question, table, calendar_of(table, self.today, tables.week_start), earlier)
            for table in tables.tables
        ]
        return sorted(found, key=lambda readings: readings.fit, reverse=True)

    def _narrowed(self, question: str, found: list[Readings]) -> Planned | Declined:
        """Every word is accounted for. The model settles what the words leave open."""
        top, best = found[0], found[0].best
        rivals = [each.best[0].queries[0] for each in found if each.fit == top.fit]
        if len(rivals) > 1:
            return declining.unsure("more than one table could answer this", rivals)
        if best[0].doubt == NESTED and self.model and self.model.traits.capable:
            return self._widened(question, found)
        if best[0].doubt:
            return declining.unsure(best[0].doubt, (each.queries[0] for each in top.likely))
        readings = [each for each in best if not each.doubt]
        options = [reading.queries[0] for reading in readings]
        chosen = readings[choose(self.model, question, options, [r.weight for r in readings])]
        return Planned(chosen.queries, chosen.notes)

    def _looked_up(self, question: str, lookups: list[Lookup]) -> Planned:
        options = [lookup.arguments for lookup in lookups]
        weights = [lookup.weight for lookup in lookups]
        return Planned((options[choose(self.model, question, options, weights)],))

    def _in_parts(self, question: str, words: list[Term], earlier: Query | None) -> Planned | None:
        """Two questions joined by `and`, if each is understood by itself."""
        joints = ((a, b) for a, b in pairwise(words) if a.has("and") and b.has(*_ASKING))
        joint, opening = next(joints, (None, None))
        if not joint or not opening or not self.narrow:
            return None
        rest = question[opening.start :]
        first, alone = self.plan(question[: joint.start], earlier), self.read(rest, None)[0]
        if not isinstance(first, Planned) or not isinstance(own := first.calls[-1], Query):
            return None
        if alone.says("it") or (own.period and alone.says("names") and not alone.says("period")):
            return None  # It leans on the first part in a way that only the user can settle.
        if alone.says("period", "names"):
            second = self.plan(rest, None)
        else:  # `... and how many orders` keeps the first part's period and names.
            kept = Query(table=own.table, operation="count", period=own.period, filters=own.filters)
            second = self.plan(f"and {rest}", kept)
            if isinstance(second, Planned) and FOLLOWS not in second.notes:
                return None
        if not isinstance(second, Planned):
            return None
        notes = (note for note in (*first.notes, *second.notes) if note != FOLLOWS or earlier)
        return Planned((*first.calls, *second.calls), tuple(notes))

    def _widened(self, question: str, found: list[Readings]) -> Planned | Declined:
        """Some words are unread. Only a capable model's reading of them runs unasked."""
        top, tables, guess = found[0], self.sources.tables(), None
        if self.model and (not self.narrow or _worth_planning(top, self.model)):
            made = wide.plan(self.model, question, found, lambda q: query(q, tables, self.today))
            if made.queries and made.verdict == "done":
                asked = next(r for r in found if r.glossary.table.name == made.queries[-1].table)
                sound = wide.is_faithful(made, asked)
                if not self.narrow or (sound and self.model.traits.capable):
                    return Planned(made.queries, made.notes)
                guess = made.queries[-1] if sound else None
        if top.off_topic:
            return declining.refused("other", tables.tables, guess)
        return declining.unread(question, top, guess)


def _worth_planning(readings: Readings, model: Model) -> bool:
    """A name that the data lacks is never left to a model, which would pick one that it has."""
    unknown = [term for term in readings.unread if not term.senses]
    named = [term for term in unknown if term.start and term.text[0] != term.text[0].lower()]
    if readings.foreign:
        return True
    return not named and (model.traits.capable or (len(unknown) > 1 and not readings.off_topic))


def _is_command(words: Sequence[Term]) -> bool:
    """Whether the question opens with a verb that asks for a change."""
    for at, term in enumerate(words):
        if term.senses.get("refuse") == "change":
            return not has(words[at + 1 : at + 2], "in", "of")
        if not term.has("polite", "comma", "subject"):
            break
    return False


def _opens_with_a_name(readings: Readings) -> bool:
    """`Mark Little` and `Mark's hours` ask for nothing to be marked."""
    first, *rest = readings.terms
    if not first.has("names"):
        return False
    owns = any(term.text == "s" or term.has("versus", "measure") for term in rest[:1])
    return owns or " " in first.text


def _refusal(unread: Sequence[Term]) -> str | None:
    kinds = (term.senses.get("refuse") for term in unread)
    return next((kind for kind in kinds if kind not in (None, "change")), None)
