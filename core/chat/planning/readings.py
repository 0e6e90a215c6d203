"""Every query that a question can mean on one table, each with the words that it leaves unread."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, get_args

from pydantic import ValidationError

from truthdeck.core.chat.answer import FOLLOWS
from truthdeck.core.chat.linking.asides import read_asides
from truthdeck.core.chat.linking.clauses import read_clauses
from truthdeck.core.chat.linking.dates import read_periods
from truthdeck.core.chat.linking.glossary import Glossary, glossary_of
from truthdeck.core.chat.linking.link import link
from truthdeck.core.chat.linking.periods import Calendar
from truthdeck.core.chat.linking.terms import Term, has, senses_of
from truthdeck.core.chat.planning import (
    conditions,
    flow,
    grouping,
    measures,
    operations,
    ranking,
    timing,
)
from truthdeck.core.chat.planning.draft import RANKS, UNLIKELY, Draft
from truthdeck.core.settings import Weekday
from truthdeck.core.tables.query.plan import Filter, Query
from truthdeck.core.tables.schema import Table

_STEPS: tuple[Callable[[Draft], Iterable[Draft]], ...] = (
    timing.settle_periods,
    timing.settle_date_column,
    conditions.settle_names,
    grouping.settle_groups,
    grouping.settle_dimensions,
    grouping.settle_grain,
    grouping.settle_pronouns,
    measures.settle_column,
    operations.settle_operation,
    flow.settle_flow,
    ranking.settle_tests,
    ranking.settle_ranking,
    ranking.settle_layout,
    conditions.note_first_person,
)
_BEAM = 16
_TIES = {"groups": 2, "dimension": 1.5, "measure": 1.5, "rows": 1, "hint": 0.5, "test": 0.5}
"""How strongly each kind of term ties a question to one table and not to another."""
_FIGURES = ("count", "how_much", "operation", "together", "often", "every", "per_unit", "habit")
_TARGETS = ("measure", "rows", "count", "how_much", "often", "hint", "who", "list")
_PARTS = (
    ("names",),
    ("period", "shift"),
    ("groups", "per_unit", "dimension", "unit"),
    ("operation",),
    RANKS,
)
"""A question with two of these stands by itself, even if it names nothing to measure."""


@dataclass(frozen=True)
class Reading:
    queries: tuple[Query, ...]
    weight: float
    unread: tuple[Term, ...]
    doubt: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Readings:
    glossary: Glossary
    calendar: Calendar
    terms: tuple[Term, ...]
    best: tuple[Reading, ...]
    """Those that leave the fewest words unread, the likeliest first."""
    follows: bool

    def says(self, *kinds: str) -> bool:
        return has(self.terms, *kinds)

    @property
    def unread(self) -> tuple[Term, ...]:
        return self.best[0].unread if self.best else tuple(t for t in self.terms if not t.senses)

    @property
    def likely(self) -> list[Reading]:
        return [each for each in self.best if each.weight > UNLIKELY * self.best[0].weight]

    @property
    def complete(self) -> bool:
        return bool(self.best) and not self.unread

    @property
    def filters(self) -> list[Filter]:
        """All that the question's names could stand for."""
        names = (term.senses["names"] for term in self.terms if term.has("names"))
        return [option for listed in names for named in listed.each for option in named.options]

    @property
    def ties(self) -> float:
        """How much of the question is this table's own vocabulary."""
        return sum(map(_tie, self.terms))

    @property
    def fit(self) -> tuple[float, ...]:
        """Of several tables, the one with the greatest fit is meant."""
        unread = sum(len(term.text.split()) for term in self.unread)
        return self.complete, -unread, self.follows, self.ties, not self.glossary.table.lookup

    @property
    def is_about_data(self) -> bool:
        ranks_time = self.says("unit") and self.says(*RANKS)
        return (
            bool(self.ties) or self.follows or ranks_time or self.says("period", "shift", *_FIGURES)
        )

    @property
    def foreign(self) -> bool:
        """Whether not even the small words are known, as in a language with no lexicon."""
        unknown = sum(len(term.text) for term in self.terms if not term.senses)
        grammar = self.says("verb", "which", "how_much", "count", "subject", "who", "polite")
        text = " ".join(term.text for term in self.terms)
        return (
            not grammar and unknown * 2 > len(text) and (text.count(" ") > 1 or not text.isascii())
        )

    @property
    def off_topic(self) -> bool:
        """Whether so little is linked that asking back would not help."""
        unknown = sum(not term.senses for term in self.terms)
        if self.follows and self.says("also"):
            return False
        if self.says("period", "shift", "groups"):
            return not self.ties and not self.says(*_FIGURES) and unknown > 0
        own = self.says("subject", "mine") and self.says(*_FIGURES)
        return not own and (not self.ties or (unknown > 1 and not self.says("subject", "mine")))

    def is_condition(self, term: Term) -> bool:
        """Whether a word stands where it would narrow the rows: `from home`, `remote hours`."""
        before = [t for t in self.terms if t.end <= term.start and not t.has("glue")][-1:]
        after = [t for t in self.terms if t.start >= term.end][:1]
        return has(before, "in", "except", "not", "verb") or has(
            after, "rows", "measure", "dimension"
        )


def _tie(term: Term) -> float:
    if term.has("names"):
        return min(
            1 if named.in_prose else 2 - named.loose / 2 for named in term.senses["names"].each
        )
    if term.has("filler", "thing") and not term.has("measure"):
        return 0
    own = max((weight for kind, weight in _TIES.items() if term.has(kind)), default=0)
    return own + term.has("title") + term.has("named") / 4


def calendar_of(table: Table, today: date, week_start: Weekday) -> Calendar:
    covered = table.date_range
    return Calendar(today, get_args(Weekday).index(week_start), covered[1] if covered else None)


def read(question: str, table: Table, calendar: Calendar, earlier: Query | None = None) -> Readings:
    """`earlier` is the query before, on which a question that is only a fragment builds."""
    glossary = glossary_of(table)
    terms = read_periods(question, link(question, glossary), calendar)
    terms = read_asides(question, read_clauses(question, terms, glossary))
    inherited = _inherited(earlier, table) if earlier and _follows(terms) else {}
    start = Draft(
        glossary=glossary,
        calendar=calendar,
        terms=tuple(terms),
        left=tuple(terms),
        arguments={"filters": (), "group_by": (), **inherited, "table": table.name},
        earlier=inherited,
        notes=(FOLLOWS,) * bool(inherited) + tuple(note for term in terms for note in term.notes),
    )
    leans = has(terms[:1], "also") or has(terms, "that")
    if leans and not inherited and not has(terms, *_TARGETS):
        start = start.doubting("there is no earlier question to follow on from")
    drafts = [start]
    for step in _STEPS:
        drafts = [new for draft in drafts for new in step(draft)][:_BEAM]
    follows = inherited.get("table") == table.name
    return Readings(glossary, calendar, tuple(terms), _best(drafts), follows)


def _inherited(earlier: Query, table: Table) -> dict[str, Any]:
    """`And revenue?` may move to another table, to which only the dates carry over."""
    if earlier.table == table.name:
        return dict(earlier)
    dates = {"period": earlier.period, "against": earlier.against, "filters": ()}
    return dates if earlier.period and table.date else {}


def _follows(terms: Sequence[Term]) -> bool:
    """`And in March?` and `only the billable ones` cannot stand alone; `hours in March` can."""
    opening = [t for t in terms if t.has("also") or not t.has("filler", "aside", "comma")][:1]
    if has(terms, "that") or "always" in senses_of(opening, "also"):
        return True
    if has(terms, *_TARGETS):
        return False
    return has(opening, "also") or sum(has(terms, *kinds) for kinds in _PARTS) < 2


def _best(drafts: Iterable[Draft]) -> tuple[Reading, ...]:
    readings: dict[tuple[Query, ...], Reading] = {}
    for draft in sorted(drafts, key=lambda draft: (len(draft.unread), -draft.weight)):
        if queries := _queries(draft):
            reading = Reading(queries, draft.weight, draft.unread, draft.doubt, draft.notes)
            readings.setdefault(queries, reading)
    fewest = min((len(reading.unread) for reading in readings.values()), default=0)
    return tuple(reading for reading in readings.values() if len(reading.unread) == fewest)


def _queries(draft: Draft) -> tuple[Query, ...]:
    """Nothing, where the words ask for a combination that a query cannot hold."""
    every = ({**draft.arguments, **variant} for variant in draft.variants)
    given = [
        {k: v for k, v in each.items() if k in Query.model_fields and v is not None}
        for each in every
    ]
    try:
        return tuple(dict.fromkeys(map(Query.model_validate, given)))
    except ValidationError:
        return ()
