"""From a question to the calls that answer it, or to the reason why none is made."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from truthdeck.core.chat.answer import Route
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import (
    Computed,
    Field,
    Label,
    Measure,
    Operation,
    Rank,
    Refusal,
    Unit,
)
from truthdeck.core.chat.linking.terms import Term, has, is_exact, senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.word_senses import link
from truthdeck.core.chat.planning import declining
from truthdeck.core.chat.planning.declining import Declined
from truthdeck.core.chat.planning.project_lookups import likely_lookups, named_lookups, unmet
from truthdeck.core.chat.planning.read_question import Reading, calendar_of, read
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, Describe, Sql
from truthdeck.core.models.model import Model
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.schema import Table

_TYPED_SQL = re.compile(r"\s*(select\b.*\bfrom\b|with\b.*\bas\s*\(.*\bselect\b)", re.I | re.S)


@dataclass(frozen=True)
class Planned:
    calls: tuple[Arguments, ...]
    notes: tuple[str, ...] = ()
    """What was assumed in reading the question."""
    route: Route = "code"
    links: tuple[Link, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Planner:
    sources: Sources
    model: Model | None
    today: date
    links: tuple[Link, ...] = ()
    """The user's own, which the model is not asked about."""
    narrow: bool = True
    trust_sql: bool = False
    translated: bool = False

    def plan(self, question: str, earlier: Query | None) -> Planned | Declined:
        """`earlier` is the query on which a follow-up builds."""
        words = link(question)
        tables = self.sources.tables().tables
        found = self.read(question, earlier)
        top = found[0] if found else None
        if _is_command(words) and not (top and _opens_with_a_name(top)):
            return declining.refused("change", tables)
        if _asks_for_description(words, top):
            named = top and top.ties and len(tables) > 1
            return Planned((Describe(table=top.table.name if top and named else None),))
        if top and top.complete and top.is_about_data and self.narrow:
            if top.guesses and (checked := self._with_model(question, found, earlier)):
                return checked
            return self.settled(question, found, earlier)
        if lookups := named_lookups(question, words, self.sources, top):
            return unmet(words, lookups[0], self.sources) or Planned((lookups[0].arguments,))
        lookups = likely_lookups(question, words, self.sources, top)
        if sure := [lookup for lookup in lookups if lookup.sure]:
            return Planned((max(sure, key=lambda lookup: lookup.weight).arguments,))
        plan = self._otherwise(question, words, found, earlier)
        return plan if isinstance(plan, Planned) else plan.offering(o.arguments for o in lookups)

    def typed_sql(self, question: str) -> Sql | None:
        """A SELECT that the user typed. `Select the cheapest from each shop` is a question."""
        if not _TYPED_SQL.match(question):
            return None
        from truthdeck.core.tables.sql.parse import is_sql

        is_marked = question.lstrip().startswith(("SELECT", "WITH"))
        return (
            Sql(select=question) if is_marked or is_sql(question, self.sources.tables()) else None
        )

    def read(
        self, question: str, earlier: Query | None, links: Sequence[Link] = ()
    ) -> list[Reading]:
        """The question on each table, the best fit first."""
        tables = self.sources.tables().tables
        found = [self.read_on(table, question, earlier, links) for table in tables]
        titles = {term.end for reading in found for term in reading.terms if term.has(Cue.TITLE)}
        found = [_without_guesses(reading, titles) for reading in found]
        return sorted(found, key=lambda reading: reading.fit, reverse=True)

    def read_on(
        self,
        table: Table,
        question: str,
        earlier: Query | None,
        links: Sequence[Link],
        pick: int = 0,
    ) -> Reading:
        calendar = calendar_of(table, self.today, self.sources.tables().week_start)
        return read(question, table, calendar, earlier, (*links, *self.links), pick)

    def settled(
        self, question: str, found: list[Reading], earlier: Query | None
    ) -> Planned | Declined:
        """Every word is accounted for. What the words leave open is asked back."""
        top = found[0]
        rivals = [each.queries[0] for each in found if each.fit == top.fit]
        if len(rivals) > 1:
            return declining.unsure("more than one table could answer this", rivals)
        if top.doubt:
            picks = range(min(top.doubt.options, declining.CHOICES))
            each = (self.read_on(top.table, question, earlier, top.links, pick) for pick in picks)
            return declining.unsure(top.doubt.why, (r.queries[0] for r in each if r.complete))
        return Planned(top.queries, top.notes, links=top.links)

    def _otherwise(
        self, question: str, words: list[Term], found: list[Reading], earlier: Query | None
    ) -> Planned | Declined:
        tables = self.sources.tables().tables
        if (why := _refusal(found[0].unread if found else words)) or not found:
            return declining.refused(why or "other", tables)
        from truthdeck.core.chat.planning.several_calls import several_calls

        if self.narrow and (calls := several_calls(self, question, found[0], earlier)):
            return calls
        return self._with_model(question, found, earlier) or decline(question, found[0], tables)

    def _with_model(
        self, question: str, found: list[Reading], earlier: Query | None
    ) -> Planned | Declined | None:
        if not (self.model and self.model.traits.capable):
            return None
        from truthdeck.core.chat.assist.finish_question import with_model

        return with_model(self, self.model, question, found, earlier)


def _without_guesses(reading: Reading, titles: set[int]) -> Reading:
    """Where a table is called Accounts, `accounts` is no general word for another's rows."""
    guesses = [
        term
        for term in reading.terms
        if term.end in titles and term.has(Cue.ROWS) and not (term.has(Cue.TITLE) or is_exact(term))
    ]
    return replace(reading, unread=(*reading.unread, *guesses))


def decline(question: str, reading: Reading, tables: Sequence[Table]) -> Declined:
    """A question is refused as off topic only if nothing in it could be about a table."""
    if reading.is_about_data or reading.says(Rank, Cue.LIST):
        return declining.unread(question, reading)
    return declining.refused("other", tables)


def _asks_for_description(words: Sequence[Term], top: Reading | None) -> bool:
    """`What columns are there`, but not `which columns of the temple are the tallest`."""
    if not has(words, Cue.DESCRIBE):
        return False
    if top is None:
        return not has(words, Cue.TRUTHS | Cue.COMMITMENTS)
    others = [t for t in top.terms if not t.has(Cue.DESCRIBE | Cue.TITLE)]
    return all(t.senses for t in others) and not has(
        others, Label, Measure, Named, Span, Rank, Operation, Unit
    )


def _is_command(words: Sequence[Term]) -> bool:
    """Whether the question opens with a verb that asks for a change."""
    for at, term in enumerate(words):
        if term.has(Refusal("change")):
            return not has(words[at + 1 : at + 2], Cue.IN | Cue.OF)
        if not term.has(Cue.POLITE | Cue.COMMA | Cue.SUBJECT):
            break
    return False


def _opens_with_a_name(reading: Reading) -> bool:
    """`Mark Little`, `Mark's hours` and `pay by department` ask for no change."""
    first, *rest = reading.terms
    if first.has(Computed, Cue.TITLE) or (first.has(Label, Measure) and " " in first.text):
        return first.has(Computed) or " " in first.text or has(rest[:1], Cue.ROWS, Field)
    if first.has(Label, Measure) and reading.complete:
        return not has(rest[:1], Cue.GLUE | Cue.ALL)
    owns = any(term.text == "s" or term.has(Cue.VERSUS, Measure) for term in rest[:1])
    return first.has(Named) and (owns or " " in first.text)


def _refusal(unread: Sequence[Term]) -> str | None:
    return next((kind for kind in senses_of(unread, Refusal) if kind != "change"), None)
