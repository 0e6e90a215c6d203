"""The state of planning: the parts found so far, and which terms they used."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.periods import Calendar
from truthdeck.core.chat.linking.senses import Columns, Currency, Field, Hint, Measure, Rank
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.terms import NOTHING, Kind, Term, has, senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.tables.query.parts import Condition, Expression, Filter, columns_of
from truthdeck.core.tables.query.plan import Figure, Query
from truthdeck.core.tables.schema import Column

_Option = TypeVar("_Option")


@dataclass(frozen=True)
class Doubt:
    """Something that only the user can settle. Reading again with a pick gives each option."""

    why: str
    options: int = 1


@dataclass
class Placed:
    """A condition on rows, and the words that state it."""

    term: Term
    condition: Condition

    @property
    def columns(self) -> set[str]:
        return columns_of(self.condition)


@dataclass
class Ranking:
    """A superlative or a request to sort."""

    term: Term
    rank: Rank
    key: Expression | None = None
    """A column or a formula ranks rows or groups. A total ranks groups."""
    limit: int | None = None
    sorts: bool = False
    by_label: bool = False
    directed: bool = True
    """False where the question asks for an order but gives no direction."""


@dataclass(kw_only=True)
class Draft:
    """Each step of planning takes terms, and adds parts."""

    glossary: Glossary
    calendar: Calendar
    terms: Sequence[Term]
    query: Query
    """Not yet valid. For a follow-up, it starts as the earlier query."""
    earlier: Query | None = None
    pick: int = 0
    """Which option to take at the first doubt."""
    taken: set[Term] = field(default_factory=set)
    rejected: set[Term] = field(default_factory=set)
    """Terms that stay unread, whatever took them."""
    placed: list[Placed] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    """Names of columns and grains."""
    subjects: list[str] = field(default_factory=list)
    """Grains that are asked for, as in `which month`."""
    asked: list[tuple[Term, Column]] = field(default_factory=list)
    """Columns that are named with nothing to be done to them."""
    ranking: Ranking | None = None
    extremes: list[Term] = field(default_factory=list)
    """Superlatives that ask for the value itself: `the highest price`."""
    quotient: tuple[Condition, Condition] | None = None
    """The rows of one figure, and those of the figure that it is divided by."""
    variants: list[Mapping[str, Any]] = field(default_factory=lambda: [{}])
    """One call for each, where a single query cannot hold all that was asked."""
    doubt: Doubt | None = None
    notes: list[str] = field(default_factory=list)

    def find(self, *kinds: Kind) -> Iterator[Term]:
        """The terms of these kinds that are not taken by the time they are reached."""
        return (term for term in self.terms if term.has(*kinds) and term not in self.taken)

    def first(self, *kinds: Kind) -> Term | None:
        return next(self.find(*kinds), None)

    def says(self, *kinds: Kind) -> bool:
        """Whether the question has such a term, taken or not."""
        return has(self.terms, *kinds)

    def take(self, *terms: Term | None) -> None:
        self.taken.update(filter(None, terms))

    def take_all(self, *kinds: Kind) -> None:
        self.take(*self.find(*kinds))

    def reject(self, *kinds: Kind) -> None:
        self.rejected.update(term for term in self.terms if term.only(*kinds) and term.senses)

    def is_free(self, term: Term, *kinds: Kind) -> bool:
        return term.has(*kinds) and term not in self.taken

    def before(self, term: Term, *skip: Kind) -> Term:
        """The nearest earlier term, past `GLUE` and terms that are only of the `skip` kinds."""
        return _nearest((t for t in reversed(self.terms) if t.end <= term.start), skip)

    def after(self, term: Term, *skip: Kind) -> Term:
        return _nearest((t for t in self.terms if t.start >= term.end > 0), skip)

    def next_to(self, term: Term) -> Term:
        """The very next term, even if that is `of` or `the`."""
        return next((each for each in self.terms if each.start >= term.end), NOTHING)

    def follows(self, term: Term, *kinds: Kind) -> bool:
        """Whether such a word leads up to the term, as `of` does in `of all the old books`."""
        start = self.before(term, Cue.ALL | Cue.DISTINCT, Named)
        return has([start, *self.between(start, term)], *kinds)

    def between(self, first: Term, last: Term) -> list[Term]:
        return [term for term in self.terms if first.end <= term.start < last.start]

    def set(self, **arguments: Any) -> None:
        self.query = self.query.model_copy(update=arguments)

    def vary(self, variants: Iterable[Mapping[str, Any]]) -> None:
        self.variants = [{**old, **new} for new in variants for old in self.variants]

    def choose(self, options: Sequence[_Option], why: str) -> _Option:
        """The only option, or else the picked one, with a doubt."""
        if len(options) == 1 or self.doubt:
            return options[0]
        self.doubt = Doubt(why, len(options))
        return options[self.pick]

    def column_of(self, term: Term, kind: type[Field] = Field) -> Column:
        """The one column that a term names, given the rest of the question."""
        found = term[kind]
        columns = list(found.columns)
        if len(columns) > 1:
            columns = [c for c in columns if len(c.values) != 1] or columns
            columns = self.narrowed(term, columns)
        if columns[0].unit_column:  # `Salary in dollars`, where a column has converted it.
            columns = [c for t in self.terms if t.has(Currency) for c in self.pointed(t)] or columns
        sides = (self.glossary.table.money_out, self.glossary.table.money_in)
        if columns[0] in self.glossary.about("money"):
            said = [*self.hinted(), *(each.column for each in senses_of(self.terms, Measure))]
            columns = [side for side in said if side in sides][:1] or columns
        # `Hours` may fit Duration and Rounded duration, of which the first is the usual one.
        word = term.text.lower().removesuffix("s")
        columns = [c for c in columns if word in self.glossary.words_of(c)] or columns
        if columns[0].numeric and sum(word in c.name.lower() for c in columns) < 2:
            return columns[0]
        if len(whole := [c for c in columns if self.glossary.importance(c) < 0]) == 1:
            return whole[0]
        names = " or ".join(column.name for column in columns[:4])
        return self.choose(columns, f"“{term.text}” could be {names}")

    def narrowed(self, term: Term, columns: Sequence[Column]) -> list[Column]:
        """Those that the nearest words point to, as `pickup` does for `zone`."""
        others = sorted(self.terms, key=lambda other: abs(other.start - term.start))
        for other in others:
            if other is not term and other.has(Field, Hint, Cue.ROWS):
                pointed = self.pointed(other)
                if 0 < len(kept := [c for c in columns if c in pointed]) < len(columns):
                    return kept
        return list(columns)

    def pointed(self, term: Term) -> Columns:
        named = (s.columns for s in term.senses if isinstance(s, Field | Hint))
        return (*(c for each in named for c in each), *self.glossary.holding(term.text))

    def hinted(self) -> list[Column]:
        """The columns that verbs point to, apart from any that the question asks to see."""
        shown = [term for term, column in self.asked if self.before(term).has(Cue.WHICH)]
        hints = (term[Hint] for term in self.terms if term.has(Hint) and term not in shown)
        named = [column for hint in hints for column in hint.columns]
        return sorted(named, key=named.count, reverse=True)

    def is_pinned(self, column: Column) -> bool:
        """Whether the rows all have one value of the column."""
        conditions = [*self.query.filters, *(each.condition for each in self.placed)]
        equal = (each for each in conditions if isinstance(each, Filter) and each.op in ("is", "="))
        return any(each.column == column.name and len(each.values) == 1 for each in equal)

    @property
    def is_question_of_fact(self) -> bool:
        """Whether it opens as `did we`, `is there` do, and so asks for a yes or a no."""
        opening = next((t for t in self.terms if not t.has(Cue.POLITE | Cue.COMMA)), NOTHING)
        open_ended = self.says(Cue.WHICH | Cue.WHO | Cue.WHEN | Cue.COUNT | Cue.HOW_MUCH)
        return opening.has(Cue.VERB) and opening.text.isascii() and not open_ended


def _nearest(terms: Iterable[Term], skip: Sequence[Kind]) -> Term:
    for term in terms:
        meaningful = term.has(Field, Named, Cue.COMMA | Cue.STOP)
        skipped = term.has(*skip) and not (meaningful and not _asked_to_skip(term, skip))
        if not skipped and not (term.has(Cue.GLUE) and not meaningful):
            return term
    return NOTHING


def _asked_to_skip(term: Term, skip: Sequence[Kind]) -> bool:
    """A column, a name or a comma is passed only on purpose, not for also being filler."""
    return term.has(*(kind for kind in skip if kind is not SOFT))
