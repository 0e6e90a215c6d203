"""What each column is about, such as money or a person, judged by its header's words."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from truthdeck.core.chat.linking.columns import is_unique, unique, yes_of
from truthdeck.core.chat.linking.headers import NUMBERING, Header, header_words
from truthdeck.core.chat.linking.senses import Clock, Columns, Currency, Physical
from truthdeck.core.chat.linking.vocabulary import Phrase, Phrases, language, read_lexicon
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.query.parts import Condition, Filter, Formula
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.text import fold

_PLANNED = frozenset({"estimate", "estimated", "planned", "budget", "target", "variance"})
_SECONDARY = _PLANNED | {"net", "subtotal", "rounded", "cost"}
"""A header with one of these words is not the first that a general word such as `hours` means."""
_PRIMARY = frozenset({"total", "global", "overall", "actual"})
_NAME_PARTS = frozenset({"first", "last", "given", "family", "full", "sur", "f", "l"})
_VAGUE = frozenset({"total", "sum", "net", "value"})
_FEW_CLASSES = 4
_SELLING = ("product", "customer", "quantity", "duration")
_NOT_ADDED = ("wait", "rating", "price", "balance", "age", "pay")


@cache
def concepts() -> dict[str, Any]:
    return read_lexicon("concepts")


@cache
def concept_words(part: str) -> Phrases[str]:
    """One part, such as the `names` or the `hints`, of every concept."""
    phrases: Phrases[str] = Phrases()
    for concept, entry in concepts().items():
        phrases.add(entry.get(part, ""), concept)
    return phrases


class Concepts:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = tuple(c for c in table.columns if c.role != "duplicate")
        self.title = tuple(word for word in header_words(table.name) if word.isalpha())
        named = (phrase for phrase in concept_words("names").whole if len(phrase) == 1)
        known = {word for (word,) in named if len(word) > 2}
        self.headers = [Header(column, self.title, known) for column in self.columns]
        self._words = {header.column.name: header.words for header in self.headers}

    def words_of(self, column: Column) -> Phrase:
        return self._words.get(column.name, ())

    def about(self, concept: str, *, loosely: bool = False) -> Columns:
        """The columns that have a concept, or that stand in for it."""
        side = {"cost": self.table.money_out, "revenue": self.table.money_in}.get(concept)
        if own := (side,) if side else self._by_concept.get(concept):
            return own
        if concept == "money":
            named = (c for kind in ("revenue", "cost") for c in self._by_concept.get(kind, ()))
            return tuple(named) or self._priced
        if concept not in ("revenue", "cost"):
            return ()
        amounts = self._by_concept.get("money") or self._priced
        if concept == "revenue":
            return amounts if self.sells or loosely else ()
        # What a customer spends is the seller's revenue, but the seller's costs are not.
        if self.sells:
            return self.about("revenue") if loosely else ()
        return amounts

    def importance(self, column: Column) -> int:
        """-1 for the column that a general word means first, such as Total Cost; 1 for the last."""
        words = set(self.words_of(column))
        return -1 if words & _PRIMARY else int(bool(words & _SECONDARY))

    def count(self, filters: Sequence[Condition]) -> int:
        query = Query(table=self.table.name, operation="count", filters=tuple(filters))
        return Tables((self.table,)).run(query).scope.hits

    def first(self, *wanted: str) -> Columns:
        return next(filter(None, map(self.about, wanted)), ())

    def computed(self, concept: str) -> Formula | None:
        """A figure that the table lacks but implies: revenue, profit or the margin."""
        price, quantity = self.about("price"), self.about("quantity")
        sold = None
        if len(price) == len(quantity) == 1:
            sold = Formula(left=quantity[0].name, op="*", right=price[0].name)
        revenue = next((column.name for column in self.about("revenue")), sold)
        costs = [column.name for column in self.about("cost") if not column.negative]
        made = None
        if revenue and len(costs) == 1 and revenue != costs[0]:
            made = Formula(left=revenue, op="-", right=costs[0])
        profit = next((column.name for column in self.about("profit")), made)
        margin = Formula(left=profit, op="%", right=revenue) if profit and revenue else None
        return {"revenue": sold, "money": sold, "profit": made, "margin": margin}.get(concept)

    def priced_in(self, currency: str) -> Columns:
        """The amounts of money that are not known to be in another currency."""
        money = (*self.about("money"), *self.about("cost"), *self.about("price"), *self._priced)
        return tuple(c for c in unique(money) if self.unit_of(c, Currency) in (None, currency))

    def unit_of(self, column: Column, kind: type[Any]) -> Any:
        """The currency, or the unit of time, weight or length, that a header names."""
        said = (fold(column.unit), *reversed(self.words_of(column)), *keys(column.name))
        said = said[1:] if kind is Clock else said
        senses = (sense for word in said for sense in language("en").senses((word,)))
        return next((sense for sense in senses if isinstance(sense, kind)), None)

    def adds_up(self, column: Column) -> bool:
        """Whether a total is what people want of it, which is not so of waiting times."""
        averaged = (each for concept in _NOT_ADDED for each in self.about(concept))
        return column.role == "measure" and column not in averaged

    @cached_property
    def main(self) -> Column | None:
        """What a question that names no measure is about. None where the rows are what counts."""
        lists_events = self.table.date or (
            self.about("money") and self.first("product", "quantity")
        )
        if self.about("wait") or self.about("priority") or not lists_events:
            return None
        order = ("duration", "money", "quantity")
        few = self.table.measures if len(self.table.measures) <= 3 else ()
        found = self.first(*order[0 if self.logs_time else 1 :]) or few
        return next((c for c in found if self.adds_up(c) and not self._is_mostly_zero(c)), None)

    @cached_property
    def level(self) -> Column | None:
        """The one figure of a table that follows it over time, such as a price or a weight."""
        figures = [column for column in self.columns if column.numeric and not column.date_part]
        is_series = self.table.date and len(figures) == 1 and len(self.columns) <= 3
        return figures[0] if is_series and figures[0].role == "rate" else None

    def _is_mostly_zero(self, column: Column) -> bool:
        if column.doubt or column.min != 0:
            return False
        return self.count([Filter(column=column.name, op="=", values=(0,))]) * 2 > self.table.rows

    @property
    def has_one_amount(self) -> bool:
        """False for a statement with one column for money out and another for money in."""
        return not (self._by_concept.get("cost") and self._by_concept.get("revenue"))

    @property
    def logs_time(self) -> bool:
        """Whether durations are what the table is for, and not one figure among many."""
        return bool(self.about("duration")) and len(self.table.measures) <= 3

    @cached_property
    def sells(self) -> bool:
        """Whether the amounts are what the owner takes in, and not what they pay."""
        if self.title_concepts & {"revenue", "cost"}:
            return "revenue" in self.title_concepts
        return any(self._by_concept.get(concept) for concept in ("revenue", *_SELLING))

    @cached_property
    def _by_concept(self) -> dict[str, Columns]:
        """A header that is wholly a concept's name comes before one that only holds it."""
        whole: dict[str, list[Column]] = defaultdict(list)
        partly: dict[str, list[Column]] = defaultdict(list)
        for header in self.headers:
            core = tuple(word for word in header.words if word not in ("name", *unit_words()))
            for found, names in ((whole, [header.words, core]), (partly, _telling_words(header))):
                for concept in {each for name in names for each in _header_concepts(name)}:
                    found[concept] += [header.column] if _can_have(header.column, concept) else []
        if not (whole["sex"] or whole["age"] or "person" in self.title_concepts):
            # Each of them once, under no more than Name: these may as well be ships or firms.
            for found in (whole, partly):
                found["person"] = [
                    c
                    for c in found["person"]
                    if not (self.words_of(c) == ("name",) and is_unique(c))
                ]
        elif whole["sex"] and whole["age"]:  # Each row is a person, so a few values are classes.
            for found in (whole, partly):
                found["person"] = [c for c in found["person"] if not _holds_classes(c)]
        del partly["category"][:]  # `Customer type` is not what `category` means.
        whole["duration"][:0] = (c for c in self.table.measures if c.type == "duration")
        return {
            concept: unique(sorted(held, key=self.importance))
            for concept in {*whole, *partly}
            if (held := whole[concept] or partly[concept])
        }

    @cached_property
    def _priced(self) -> Columns:
        """Measures that only their unit shows to be money."""
        return tuple(c for c in self.table.measures if c.unit_column or self.unit_of(c, Currency))

    @cached_property
    def title_concepts(self) -> set[str]:
        return {concept for word in self.title for concept in _header_concepts((word,))}

    @cached_property
    def row_concepts(self) -> set[str]:
        """Those that the table's name, such as `orders` or `employees`, gives to its rows."""
        return {c for c in self.title_concepts if concepts()[c]["of"] == "rows"}


def _holds_classes(column: Column) -> bool:
    return len(column.values) <= _FEW_CLASSES and column.filled > 10 * _FEW_CLASSES


def _telling_words(header: Header) -> list[Phrase]:
    """Employee Residence is no person, and Total Clicks no money. Order Total is money."""
    words = [word for word in header.words if word not in ("name", "code", *NUMBERING)]
    if header.words[-1:] == ("name",) and set(words) <= _NAME_PARTS:
        return [("name",)]
    if header.column.type in ("text", "list"):
        return [(word,) for word in words if word == words[-1] or _is_direction(word)]
    counts = not header.column.unit and float(header.column.sum or 0).is_integer()
    if counts and len(words) > 2 and words[-1].endswith("s") and words[-1] not in unit_words():
        return [(words[-1],)]  # Low Wage Jobs counts jobs.
    return [(word,) for word in words if not (word in _VAGUE and counts and word != words[-1])]


def _is_direction(word: str) -> bool:
    return not {"origin", "destination"}.isdisjoint(_header_concepts((word,)))


def _header_concepts(name: Phrase) -> list[str]:
    parts = ("names", "headers") if name else ()
    return [concept for part in parts for concept in concept_words(part).get(name)]


def _can_have(column: Column, concept: str) -> bool:
    kind = concepts()[concept]["of"]
    if kind == "rows" or (kind == "label" and concept != "billable" and yes_of(column)):
        return False
    if concept == "person" and sum(v.count(" ") for v in column.values[:20]) > 45:
        return False  # Its names are titles.
    if kind != "number":
        return column.dated if kind == "date" else column.role in ("label", "text")
    timed = column.type == "duration" and concept not in ("duration", "wait")
    roles = ("measure", "rate") if concept in (*_NOT_ADDED, "weight", "length") else ("measure",)
    return column.numeric and not timed and column.role in roles


@cache
def unit_words() -> frozenset[str]:
    known = language("en").phrases.whole.items()
    units = (
        phrase for phrase, senses in known for s in senses if isinstance(s, Physical | Currency)
    )
    return frozenset(word for phrase in units for word in phrase)
