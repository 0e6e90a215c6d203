"""From a question to the calls that answer it, or to the reason why none is made."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from truthdeck.core.chat.linking.link import link
from truthdeck.core.chat.linking.terms import Term, has
from truthdeck.core.chat.planning import declining, wide
from truthdeck.core.chat.planning.choosing import choose
from truthdeck.core.chat.planning.declining import Declined
from truthdeck.core.chat.planning.lookups import Lookup, likely_lookups, named_lookups
from truthdeck.core.chat.planning.readings import Readings, calendar_of, read
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools import data
from truthdeck.core.chat.tools.arguments import Arguments, Describe
from truthdeck.core.models.model import Model
from truthdeck.core.tables.query import Query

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
        if _is_command(words):
            return declining.refused("change", tables)
        found = self.read(question, earlier)
        top = found[0] if found else None
        if top and top.complete and top.is_about_data and self.narrow:
            return self._narrowed(question, found)
        if lookups := named_lookups(question, words, self.sources):
            return self._looked_up(question, lookups)
        if has(words, "describe") and not (top and top.says("period", "names", "groups")):
            named = top and top.ties and len(tables) > 1
            return Planned((Describe(table=top.glossary.table.name if top and named else None),))
        lookups = likely_lookups(question, words, self.sources, top)
        if sure := [lookup for lookup in lookups if lookup.sure]:
            return self._looked_up(question, sure)
        plan: Planned | Declined
        if (why := _refusal(top.unread if top else words)) or not found:
            plan = declining.refused(why or "other", tables)
        else:
            plan = self._in_parts(question, words, earlier) or self._widened(question, found)
        return (
            plan if isinstance(plan, Planned) else plan.offering(each.arguments for each in lookups)
        )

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
        rivals = [each.best[0].queries[0] for each in found if each.fit == found[0].fit]
        if len(rivals) > 1:
            return declining.unsure("more than one table could answer this", rivals)
        best = found[0].best
        if best[0].doubt:
            unsure = declining.unsure(
                best[0].doubt, (each.queries[0] for each in best if each.likely(best[0]))
            )
            # A ranking within a ranking is two queries, which a capable model can chain.
            chains = found[0].says("most", "largest") and not found[0].says("names")
            if chains and self.model and self.model.traits.capable:
                chained = self._widened(question, found)
                return chained if isinstance(chained, Planned) else unsure
            return unsure
        readings = [each for each in best if not each.doubt]
        options = [reading.queries[0] for reading in readings]
        chosen = readings[choose(self.model, question, options, [r.weight for r in readings])]
        return Planned(chosen.queries, chosen.notes)

    def _looked_up(self, question: str, lookups: list[Lookup]) -> Planned:
        options = [lookup.arguments for lookup in lookups]
        weights = [lookup.weight for lookup in lookups]
        return Planned((options[choose(self.model, question, options, weights)],))

    def _in_parts(
        self, question: str, words: Sequence[Term], earlier: Query | None
    ) -> Planned | None:
        """Two questions joined by `and`, if each is understood by itself."""
        for joint, opening in zip(words, words[1:], strict=False):
            if not (joint.has("and") and opening.has(*_ASKING)) or not self.narrow:
                continue
            first = self.plan(question[: joint.start], earlier)
            if isinstance(first, Planned) and isinstance(own := first.calls[-1], Query):
                rest = question[opening.start :]
                alone = self.read(rest, None)[0]
                # `... and how many orders` keeps the first part's period and names.
                shared = alone.glossary.table.name == own.table and not alone.says(
                    "period", "names"
                )
                if not shared and own.period and not alone.says("period"):
                    return None
                kept = Query(
                    table=own.table, operation="count", period=own.period, filters=own.filters
                )
                second = self.plan(f"and {rest}", kept) if shared else self.plan(rest, None)
                if isinstance(second, Planned) and not has(link(rest), "it"):
                    return Planned((*first.calls, *second.calls), first.notes)
        return None

    def _widened(self, question: str, found: list[Readings]) -> Planned | Declined:
        """Some words are unread. Only a capable model's reading of them runs unasked."""
        top, tables = found[0], self.sources.tables()
        made = wide.Plan()
        if self.model and (not self.narrow or _worth_planning(top, self.model)):
            made = wide.plan(
                self.model, question, found, lambda q: data.query(q, tables, self.today)
            )
            planned = made.queries and made.verdict == "done"
            own = next(
                (f for f in found if planned and f.glossary.table.name == made.queries[-1].table),
                top,
            )
            sound = planned and not wide.dropped(made, top if own.unread != top.unread else own)
            if (sound and self.model.traits.capable) or (planned and not self.narrow):
                return Planned(made.queries, made.notes)
            made = made if sound or not planned else wide.Plan()
        guess = made.queries[-1] if made.queries and made.verdict == "done" else None
        if top.off_topic and not (guess and top.foreign):
            return declining.refused("other", tables.tables)
        return declining.unread(question, top, guess)


def _worth_planning(readings: Readings, model: Model) -> bool:
    """A name that the data lacks is never left to a model, which would pick one that it has."""
    unknown = [term for term in readings.unread if not term.senses]
    if not readings.foreign and any(re.match(r"""[A-Z"'“]""", t.text) and t.start for t in unknown):
        return False
    return readings.foreign or model.traits.capable or (len(unknown) > 1 and not readings.off_topic)


def _is_command(words: Sequence[Term]) -> bool:
    """Whether the question opens with a verb that asks for a change."""
    for at, term in enumerate(words):
        if term.senses.get("refuse") == "change":
            return not has(words[at + 1 : at + 2], "in", "of")
        if not term.has("polite", "comma", "subject"):
            break
    return False


def _refusal(unread: Sequence[Term]) -> str | None:
    kinds = (term.senses.get("refuse") for term in unread)
    return next((kind for kind in kinds if kind not in (None, "change")), None)
