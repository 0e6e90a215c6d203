"""Read a question on one table: the queries that it means, and the words that it leaves unread."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import get_args

from pydantic import ValidationError

from truthdeck.core.chat.answer import FOLLOWS
from truthdeck.core.chat.linking.columns import is_unique
from truthdeck.core.chat.linking.comparisons import Test, read_clauses
from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.date_phrases import Shift, read_periods
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.periods import Calendar, Span
from truthdeck.core.chat.linking.senses import (
    DAY,
    NOT_ABOUT_TABLES,
    Clock,
    Computed,
    Currency,
    Every,
    Field,
    Hint,
    Label,
    Measure,
    More,
    Operation,
    PartOfDay,
    Physical,
    Quoted,
    Rank,
    Sorted,
    Trend,
    Unit,
)
from truthdeck.core.chat.linking.side_remarks import read_asides
from truthdeck.core.chat.linking.table_glossary import Glossary, glossary_of
from truthdeck.core.chat.linking.terms import Term, has
from truthdeck.core.chat.linking.value_names import Code, Named
from truthdeck.core.chat.linking.word_senses import link
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.chat.planning.asked import settle_asked
from truthdeck.core.chat.planning.figures import settle_figures
from truthdeck.core.chat.planning.form_checks import check_form
from truthdeck.core.chat.planning.grouping import settle_groups
from truthdeck.core.chat.planning.logic import combine
from truthdeck.core.chat.planning.query_draft import Doubt, Draft
from truthdeck.core.chat.planning.query_shape import lay_out
from truthdeck.core.chat.planning.ranking import settle_ranking
from truthdeck.core.chat.planning.row_conditions import settle_conditions
from truthdeck.core.chat.planning.streak_questions import find_day_runs
from truthdeck.core.chat.planning.thresholds import find_thresholds, settle_thresholds
from truthdeck.core.chat.planning.timing import asks_change, settle_periods
from truthdeck.core.settings import Weekday
from truthdeck.core.tables.query.parts import columns_in, columns_of
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.schema import Table

_HARMLESS = (
    SOFT | Cue.ROWS | Cue.KIND | Cue.ALL | Cue.ANY | Cue.AND | Cue.BUT | Cue.ONLY | Cue.DASH,
    Cue.STOP | Cue.ALSO | Cue.FOLLOWS | Cue.THAT | Cue.WHICH | Cue.WHO | Cue.SHOW | Cue.LIST,
    Cue.HOW_MUCH | Cue.PORTION | Cue.TOGETHER | Cue.SINGLE | Cue.ALL_TIME | Cue.SO_FAR,
    Cue.BY | Cue.EACH | Cue.SPLIT | Cue.COUNTER | Cue.BETWEEN | Cue.DISTINCT,
    Cue.WHERE | Cue.WHEN | Cue.STEPWISE | Cue.START | Cue.END,
    Hint,
)
"""A term with one of these may be left over when a query is complete."""
_GOOD = ("revenue", "money", "profit", "quantity", "rating", "traffic", "pay", "duration")
_TARGETS = (Measure, Computed, Hint, Cue.ROWS | Cue.COUNT | Cue.HOW_MUCH | Cue.OFTEN | Cue.WHO)
_PARTS = ((Named,), (Span, Shift), (Label, Unit, Every), (Operation,), (Rank, Sorted))
"""A question with two of these stands by itself, even if it names nothing to measure."""
_FIGURES = (Cue.COUNT | Cue.HOW_MUCH | Cue.TOGETHER | Cue.OFTEN | Cue.SHARE, Operation, Every)


@dataclass(frozen=True, kw_only=True)
class Reading:
    glossary: Glossary
    terms: tuple[Term, ...]
    queries: tuple[Query, ...]
    """Empty where the words ask for a combination that no query can hold."""
    unread: tuple[Term, ...]
    doubt: Doubt | None
    notes: tuple[str, ...]
    follows: bool
    links: tuple[Link, ...]

    def says(self, *kinds: object) -> bool:
        return has(self.terms, *kinds)

    @property
    def table(self) -> Table:
        return self.glossary.table

    @property
    def complete(self) -> bool:
        return bool(self.queries) and not self.unread

    @property
    def unknown(self) -> tuple[Term, ...]:
        """The unread terms that mean nothing in this table."""
        return tuple(term for term in self.unread if is_unknown(term))

    @property
    def guesses(self) -> tuple[Term, ...]:
        """The terms that code has linked by their spelling alone."""
        return tuple(
            term
            for term in self.terms
            if _is_guess(term, self.glossary) or self._is_judgement(term)
        )

    def _is_judgement(self, term: Term) -> bool:
        """The worst sales are the lowest, but the worst delay is the highest."""
        if term.text.lower() not in ("best", "worst") or term.notes or not self.queries:
            return False
        good = {c.name for concept in _GOOD for c in self.glossary.about(concept)}
        return isinstance(self.queries[0].column, str) and self.queries[0].column not in good

    def is_condition(self, term: Term) -> bool:
        """Whether a word stands where it would narrow the rows: `from home`, `remote hours`."""
        before = [t for t in self.terms if t.end <= term.start and not t.has(Cue.GLUE)][-1:]
        after = [t for t in self.terms if t.start >= term.end][:1]
        narrows = has(before, Cue.IN | Cue.COPULA) and not has(before, Cue.BY | Cue.EACH)
        return narrows or has(after, Cue.ROWS, Measure)

    @property
    def ties(self) -> float:
        """How much of the question is this table's own vocabulary."""
        return sum(_tie(term, self.table) for term in self.terms)

    @property
    def fit(self) -> tuple[float, ...]:
        """Of several tables, the one with the greatest fit is meant."""
        unread = sum(2 if not term.text.islower() else 1 for term in self.unread)
        return self.complete, self.follows, self.ties - 2 * unread, not self.table.lookup

    @property
    def is_about_data(self) -> bool:
        ranks_time = self.says(Unit) and self.says(Rank, Cue.PER | Cue.BY)
        return bool(self.ties) or self.follows or ranks_time or self.says(Span, Shift, *_FIGURES)


def is_unknown(term: Term) -> bool:
    adjective = term.get(Rank) or term.get(More)
    unlinked = adjective and adjective.concepts and not adjective.columns
    return bool(unlinked) or term.only(*NOT_ABOUT_TABLES, Quoted, Code, Cue.KIND | Cue.THING)


def _is_guess(term: Term, glossary: Glossary) -> bool:
    """`Companies` is a part of the value Trading Companies, and yet may mean the rows."""
    if (named := term.get(Named)) and named.loose and " " not in term.text and not term.has(Quoted):
        in_names = any(glossary.holds_names(glossary.table.column(n)) for n in named.columns)
        return named.in_part and (term.text.islower() or in_names)
    return any(isinstance(sense, Field) and sense.guessed for sense in term.senses)


def _tie(term: Term, table: Table) -> float:
    if named := term.get(Named):
        joined = all(table.column(name).origin for name in named.columns)
        return (1 if named.in_prose else 1.5 if named.loose else 2) - (0.25 if joined else 0)
    field = term.get(Field)
    own, table_words = 0.0, glossary_of(table).title
    if field:
        own = 0.5 if not set(table_words).isdisjoint(keys(term.text)) else 0
        own += (1.25 + (0.5 + term.text.count(" ") if field.exact else 0)) - (
            1 if field.column.origin else 0
        )
    elif term.has(Cue.ROWS, Computed) and not term.has(Cue.FILLER):
        own = 1
    elif term.has(Hint, Test):
        own = 0.5
    if term.has(Cue.TITLE):  # `Pilots` is the table Pilot sooner than Pilot Record.
        own_rows = 0.25 if field and is_unique(field.column) else 0
        return max(own, 2 + own_rows + len(term.text) / max(len(table.name), len(term.text)))
    return own


def calendar_of(table: Table, today: date, week_start: Weekday) -> Calendar:
    covered = table.date_range
    has_years = bool(table.date or glossary_of(table).years)
    first_day = get_args(Weekday).index(week_start)
    return Calendar(today, first_day, covered[1] if covered else None, has_years)


def read(
    question: str,
    table: Table,
    calendar: Calendar,
    earlier: Query | None = None,
    links: Iterable[Link] = (),
    pick: int = 0,
) -> Reading:
    """`earlier` is the query before, on which a question that is only a fragment builds."""
    glossary = glossary_of(table)
    own = [each for each in links if each.table == table.name]
    terms = read_periods(question, link(question, glossary, own), calendar)
    terms = read_asides(question, read_clauses(question, terms, glossary))
    inherited = _inherited(earlier, table) if earlier and _follows(terms) else None
    draft = Draft(
        glossary=glossary,
        calendar=calendar,
        terms=terms,
        query=inherited or Query(table=table.name, operation="count"),
        earlier=inherited,
        pick=pick,
    )
    leans = has(terms[:1], Cue.FOLLOWS) or has(terms, Cue.THAT)
    if leans and not inherited and not has(terms, *_TARGETS):
        draft.doubt = Doubt("there is no earlier question to follow on from")
    if terms:
        _plan(draft)
    notes = [*([FOLLOWS] if inherited else []), *(note for term in terms for note in term.notes)]
    return Reading(
        glossary=glossary,
        terms=tuple(terms),
        queries=_queries(draft),
        unread=tuple(
            t
            for t in terms
            if t in draft.rejected or not (t in draft.taken or _is_harmless(draft, t))
        ),
        doubt=draft.doubt,
        notes=tuple(
            dict.fromkeys((*notes, *draft.notes, *_first_person(draft), *_over_years(draft)))
        ),
        follows=bool(inherited and earlier and earlier.table == table.name),
        links=tuple(each for each in own if str(each) in notes),
    )


def _plan(draft: Draft) -> None:
    settle_periods(draft)
    find_day_runs(draft)
    thresholds = find_thresholds(draft)
    if not draft.query.days:
        settle_ranking(draft)
    settle_conditions(draft)
    settle_groups(draft)
    settle_figures(draft)
    settle_asked(draft)
    having = settle_thresholds(draft, thresholds)
    combine(draft)
    if draft.query.days:
        draft.set(group_by=(*draft.groups, *(c.name for _, c in draft.asked if not c.numeric)))
        draft.set(within=tuple(draft.groups))
    else:
        lay_out(draft, having)
        check_form(draft)


def _is_harmless(draft: Draft, term: Term) -> bool:
    if term.has(Clock, Currency, Physical) and not term.has(Field):
        return draft.query.operation != "count" or bool(draft.query.figures)
    if term.has(Cue.MENTIONS) and not term.has(Cue.FILLER):
        return draft.after(term, Cue.MENTIONS) in draft.taken or draft.before(term).has(Cue.COMMA)
    if term.has(Cue.KIND | Cue.THING) and not term.has(Cue.LIST | Cue.SPLIT):
        return (
            not draft.before(term).has(Cue.BY | Cue.EACH | Cue.PER)
            or draft.after(term) in draft.taken
        )
    if term.has(DAY) and term.plural and draft.before(term).has(Named):  # `On foggy days`.
        return not has([draft.before(term, Named)], Cue.COUNT | Cue.WHICH, Rank)
    if term.has(Cue.SAME):
        return draft.earlier is not None
    if term.has(Trend):
        return not asks_change(draft)
    if term.has(PartOfDay):  # `Morning!`
        return term is draft.terms[0] and draft.after(term).has(Cue.STOP | Cue.COMMA)
    if term.has(Cue.WHOLE):  # `Full days` are not all days.
        return not draft.after(term).has(Unit, Cue.ROWS) or not draft.after(term).plural
    if term.has(Hint) and term.only(Hint, Field, *NOT_ABOUT_TABLES):
        return not (_is_passive(draft, term) or _needs_its_column(draft, term))
    return term.has(*_HARMLESS) and not (term.has(Named, Test) and term not in draft.taken)


def _needs_its_column(draft: Draft, term: Term) -> bool:
    """Whether the query lacks the word's column, though dropping the word would change it."""
    lead, columns = draft.before(term), term[Hint].columns
    is_noun = (term.notes and term.has(Field)) or draft.next_to(term).has(Cue.OF)
    is_state = lead.has(Cue.IN) and draft.before(lead).has(Cue.COPULA)  # `Are out of work`.
    # `How many people left`, where the only column that fits says where they came from.
    of_labels = not any(column.numeric or column.dated for column in columns)
    is_outcome = lead.has(Cue.ROWS) and of_labels and not term.has(Field, Cue.FILLER)
    is_unused = draft.query.columns.isdisjoint(column.name for column in columns)
    return bool(is_noun or is_state or is_outcome) and is_unused


def _is_passive(draft: Draft, term: Term) -> bool:
    """In `how many units were paid`, the verb is a condition, since it is not about units."""
    figures = draft.query.wanted if draft.query.operation != "list" else ()
    measured = {name for figure in figures for name in columns_in(figure)}
    is_about = not measured or any(column.name in measured for column in term[Hint].columns)
    return not is_about and draft.before(term).has(Cue.COPULA) and not draft.after(term).has(Cue.IN)


def _inherited(earlier: Query, table: Table) -> Query | None:
    """`And revenue?` may move to another table, to which only the dates carry over."""
    if earlier.table == table.name:
        return earlier.model_copy(update={"whether": None})
    if not (earlier.period and table.date):
        return None
    return Query(
        table=table.name, operation="count", period=earlier.period, against=earlier.against
    )


def _follows(terms: Sequence[Term]) -> bool:
    """`And in March?` and `only the billable ones` cannot stand alone; `hours in March` can."""
    leaning = Cue.FOLLOWS | Cue.ALSO
    opening = [t for t in terms if t.has(leaning) or not t.has(Cue.FILLER | Cue.COMMA)][:1]
    if has(opening, Cue.FOLLOWS):
        return True
    if has(terms, Cue.THAT) and not any(t.has(Cue.TITLE) and not t.has(Measure) for t in terms):
        return True
    if has(terms, *_TARGETS) or (has(terms, Cue.WHICH | Cue.LIST | Cue.SHOW) and has(terms, Field)):
        return False
    return has(opening, leaning) or sum(has(terms, *kinds) for kinds in _PARTS) < 2


def _first_person(draft: Draft) -> list[str]:
    """`My hours` in a team's table are everyone's, since nothing says who is asking."""
    people = [column.name for column in draft.glossary.about("person") if len(column.values) > 1]
    used = {*draft.query.group_by, *columns_of(*draft.query.filters)}
    mine = any(term.text.lower() in ("i", "my") for term in draft.terms)
    if mine and people and used.isdisjoint(people):
        return [f"this covers every {people[0]}; name one to narrow it"]
    return []


def _over_years(draft: Draft) -> list[str]:
    """A table with a row for each country and year may hold levels, which do not add up."""
    used = {*draft.query.group_by, *columns_of(*draft.query.filters)}
    years = [c for c in draft.glossary.years[:1] if len(c.values) > 1 and c.name not in used]
    adds = draft.query.operation == "sum" and not (draft.query.versus or draft.glossary.table.date)
    return [f"this adds up every {years[0].name}; name one to narrow it"] if years and adds else []


def _queries(draft: Draft) -> tuple[Query, ...]:
    try:
        every = (Query.model_validate({**dict(draft.query), **each}) for each in draft.variants)
        return tuple(dict.fromkeys(every))
    except ValidationError:
        return ()
