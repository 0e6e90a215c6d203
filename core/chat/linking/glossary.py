"""What the words of a question can mean in one table: its columns, its values and its rows."""

import calendar
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from truthdeck.core.chat.linking.headers import NUMBERING, Fit, Header, Word, header_words
from truthdeck.core.chat.linking.labels import Labels
from truthdeck.core.chat.linking.senses import (
    Clock,
    Columns,
    Computed,
    Cue,
    Currency,
    Dated,
    Field,
    Hint,
    Label,
    Measure,
    Physical,
    Record,
)
from truthdeck.core.chat.linking.vocabulary import Language, Phrase, Phrases, language, read_lexicon
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.query.parts import Condition, Filter, Formula
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.text import fold

_SECONDARY = frozenset({"net", "subtotal", "rounded", "estimate", "estimated", "planned", "cost"})
"""A header with one of these words is not the first that a general word such as `hours` means."""
_SELLING = ("product", "customer", "quantity", "duration")
_NOT_ADDED = ("wait", "rating", "price", "balance", "age", "pay")
_YEARS = range(1400, 2100)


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


@cache
def same_labels() -> dict[str, list[str]]:
    return {name: fold(words).split(", ") for name, words in read_lexicon("values").items()}


@lru_cache(maxsize=32)
def glossary_of(table: Table) -> "Glossary":
    return Glossary(table)


class Glossary:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = tuple(c for c in table.columns if c.role != "duplicate")
        self.labels = Labels(table.labels)
        self.title = tuple(word for word in header_words(table.name) if word.isalpha())
        named = (phrase for phrase in concept_words("names").whole if len(phrase) == 1)
        known = {word for (word,) in named if len(word) > 2}
        self.headers = [Header(column, self.title, known) for column in self.columns]
        self._words = {header.column.name: header.words for header in self.headers}

    @cached_property
    def ids(self) -> Labels:
        return Labels(column for column in self.columns if column.role == "id")

    @cached_property
    def prose(self) -> Labels:
        return Labels(column for column in self.columns if column.role == "text")

    def senses(self, phrase: Phrase, speech: Language) -> list[object]:
        """What the phrase may mean here, apart from values."""
        words = [
            Word(key, {key, *speech.forms(key)}, bool(speech.senses((key,)))) for key in phrase
        ]
        said, hinted, of_rows = _concepts_of(phrase, speech)
        said += (each.kind for each in speech.senses(phrase) if isinstance(each, Physical))
        fits = [(header.fit(words, _unit_words()), header) for header in self.headers]
        best = max((fit for fit, _ in fits), default=Fit.NONE)
        named = sorted((h for fit, h in fits if fit == best and fit), key=lambda h: h.preference)
        if best >= Fit.NEAR:
            named = [header for header in named if header.preference == named[0].preference]
        columns = [header.column for header in named]
        alike = unique(column for concept in said for column in self.about(concept))
        only_id = best is Fit.NEAR and columns[0].in_digits and alike and alike[0].type == "text"
        if (best < Fit.NEAR and alike) or only_id:
            columns = [c for c in alike if c in columns and not only_id] or list(alike)
        elif not columns and self.name_column and "name" in words[-1].forms and len(words) == 1:
            columns = [self.name_column]
        related: list[Column] = []
        titled = self._is_title(words) or not self._row_concepts.isdisjoint(said)
        if not (columns or titled or words[0].known) and len(words) == 1:
            columns = related = [h.column for h in self.headers if h.has_stem_of(phrase[0])]
        senses: list[object] = [*fields(columns, exact=best >= Fit.NEAR)]
        if (
            titled and best < Fit.SHORT and not (alike and alike[0].numeric)
        ):  # `Transactions` is not `transaction_amount`.
            senses = [sense for sense in senses if not isinstance(sense, Measure)]
        elif best <= Fit.NEAR and self._are_rows(alike, said) and "name" not in words[-1].forms:
            senses = [*fields([self.name_column or alike[0]], exact=False), Cue.ROWS]
        ids = (
            c
            for c in columns
            if best == Fit.NEAR or (c.name == self.table.item_of and keys(c.name) != phrase)
        )
        record = (
            next(filter(self.identifies_rows, ids), None)
            if NUMBERING.isdisjoint(words[-1].forms)
            else None
        )
        if (
            titled
            or record
            or (any(map(self.about, of_rows)) and not (best > Fit.NEAR and columns))
        ):
            senses += [Cue.ROWS, Cue.TITLE] if titled else [Cue.ROWS]
            if record and 0 < len(record.values) < record.filled:
                senses.append(Record(record))
        pointed = [c for concept in (*hinted, *of_rows) for c in self.about(concept, loosely=True)]
        if (pointed or related) and (hinted or related or self.table.money_out):
            senses.append(Hint(unique([*related, *pointed])))
        if not columns and (formula := next(filter(None, map(self.computed, said)), None)):
            senses.append(Computed(formula))
        if "created" in said and self.table.date and not senses:
            senses.append(Cue.FILLER)
        return senses

    def _are_rows(self, columns: Columns, said: Sequence[str]) -> bool:
        """`People` are the rows of a table that has each person once."""
        own = [column for column in columns if not column.origin and column.type == "text"]
        return not {"person", "customer", "product"}.isdisjoint(said) and any(map(is_unique, own))

    def holding(self, text: str) -> Columns:
        """The columns whose header has any word of the text."""
        said = {form for key in keys(text) for form in (key, *language("en").forms(key))}
        return tuple(
            header.column
            for header in self.headers
            if not said.isdisjoint(header.words) or any(map(header.has_stem_of, keys(text)))
        )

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

    def first(self, *wanted: str) -> Columns:
        return next(filter(None, map(self.about, wanted)), ())

    def priced_in(self, currency: str) -> Columns:
        """The amounts of money that are not known to be in another currency."""
        money = (*self.about("money"), *self.about("cost"), *self.about("price"), *self._priced)
        return tuple(c for c in unique(money) if self.unit_of(c, Currency) in (None, currency))

    def unit_of(self, column: Column, kind: type[Any]) -> Any:
        """The currency, or the unit of time, weight or length, that a header names."""
        said = (fold(column.unit), *reversed(self._words.get(column.name, ())), *keys(column.name))
        said = said[1:] if kind is Clock else said
        senses = (sense for word in said for sense in language("en").senses((word,)))
        return next((sense for sense in senses if isinstance(sense, kind)), None)

    @cached_property
    def main(self) -> Column | None:
        """What a question that names no measure is about. None where the rows are what counts."""
        if self.about("wait") or self.about("priority") or not self.table.date:
            return None
        order = ("duration", "money", "quantity")
        found = self.first(*order[0 if self.logs_time else 1 :]) or self.table.measures
        return next(filter(self.adds_up, found), None)

    @property
    def has_one_amount(self) -> bool:
        """False for a statement with one column for money out and another for money in."""
        return not (self._by_concept.get("cost") and self._by_concept.get("revenue"))

    @property
    def logs_time(self) -> bool:
        """Whether durations are what the table is for, and not one figure among many."""
        return bool(self.about("duration")) and len(self.table.measures) <= 3

    @cached_property
    def name_column(self) -> Column | None:
        """The column that tells one row from another, if there is one."""
        own = [h for h in self.headers if h.column.type == "text" and not h.column.origin]
        named = [h.column for h in own if {"name", "title"} & set(h.words)]
        titled = [h.column for h in own if all(map(h.is_title, h.words))]
        varied = (h.column for h in own if h.column.role != "id" and is_unique(h.column))
        return next(iter((*named, *titled, *varied)), None)

    @cached_property
    def years(self) -> Columns:
        """Columns that hold a year and no more of a date, those that say so first."""
        named = (column for column in self.columns if column.date_part == "year")
        return unique([*named, *filter(_holds_years, self.columns)])

    @cached_property
    def months(self) -> dict[int, Filter]:
        """For a table with a column of months, the filter for each month's number."""
        return _calendar_filters(self.columns, "month", list(calendar.month_name)[1:])

    @cached_property
    def weekdays(self) -> dict[int, Filter]:
        return _calendar_filters(self.columns, "weekday", list(calendar.day_name))

    @cached_property
    def times(self) -> Columns:
        timed = [column for column in self.columns if column.type in ("datetime", "time")]
        return tuple(sorted(timed, key=lambda column: column.role != "date"))

    @cached_property
    def sells(self) -> bool:
        """Whether the amounts are what the owner takes in, and not what they pay."""
        if self._title_concepts & {"revenue", "cost"}:
            return "revenue" in self._title_concepts
        return any(self._by_concept.get(concept) for concept in ("revenue", *_SELLING))

    def adds_up(self, column: Column) -> bool:
        """Whether a total is what people want of it, which is not so of waiting times."""
        averaged = (each for concept in _NOT_ADDED for each in self.about(concept))
        return column.role == "measure" and column not in averaged

    def identifies_rows(self, column: Column) -> bool:
        """`Order ID` names rows, or records of several rows. `Customer ID` names a label."""
        words = self._words.get(column.name, ())
        is_key = column.role == "id" and is_unique(column) and not NUMBERING.isdisjoint(words)
        if column.name == self.table.item_of or is_key:
            return not column.origin
        numbered = not NUMBERING.isdisjoint(words) and column.role in ("id", "label")
        return numbered and any(concept_words("rows").get((word,)) for word in words)

    def count(self, filters: Sequence[Condition]) -> int:
        query = Query(table=self.table.name, operation="count", filters=tuple(filters))
        return Tables((self.table,)).run(query).scope.hits

    def _is_title(self, words: Sequence[Word]) -> bool:
        start = "".join(word.key for word in words[:-1])
        whole = any(start + form == "".join(self.title) for form in words[-1].forms)
        title = {word for word in self.title if len(word) > 2} - {"has", "and", "the", "for"}
        nouns = (w for w in words if w.key in title or not w.key.endswith(("ing", "ed")))
        return whole or sum(not title.isdisjoint(word.forms) for word in nouns) == len(words)

    @cached_property
    def _by_concept(self) -> dict[str, Columns]:
        """A header that is wholly a concept's name comes before one that only holds it."""
        whole: dict[str, list[Column]] = defaultdict(list)
        partly: dict[str, list[Column]] = defaultdict(list)
        for header in self.headers:
            core = tuple(word for word in header.words if word not in ("name", *_unit_words()))
            for found, names in ((whole, [header.words, core]), (partly, zip(header.words))):
                for concept in {each for name in names for each in _header_concepts(name)}:
                    found[concept] += [header.column] if _can_have(header.column, concept) else []
        del partly["category"][:]  # `Customer type` is not what `category` means.
        whole["duration"][:0] = (c for c in self.table.measures if c.type == "duration")
        return {
            concept: unique(
                sorted(held, key=lambda c: not _SECONDARY.isdisjoint(self._words[c.name]))
            )
            for concept in {*whole, *partly}
            if (held := whole[concept] or partly[concept])
        }

    @cached_property
    def _priced(self) -> Columns:
        """Measures that only their unit shows to be money."""
        return tuple(c for c in self.table.measures if c.unit_column or self.unit_of(c, Currency))

    @cached_property
    def _title_concepts(self) -> set[str]:
        return {concept for word in self.title for concept in _header_concepts((word,))}

    @cached_property
    def _row_concepts(self) -> set[str]:
        """Those that the table's name, such as `orders` or `employees`, gives to its rows."""
        return {c for c in self._title_concepts if concepts()[c]["of"] == "rows"}


def fields(columns: Sequence[Column], *, exact: bool) -> list[Field]:
    """The columns as senses, one for each kind of column."""
    kinds: dict[type[Field], list[Column]] = defaultdict(list)
    for column in columns:
        is_figure = column.numeric and column.role in ("measure", "rate", "duplicate")
        timed = column.type in ("date", "datetime", "time")
        kinds[Dated if timed else Measure if is_figure else Label].append(column)
    return [kind(unique(held), exact) for kind, held in kinds.items()]


def unique(columns: Iterable[Column]) -> Columns:
    return tuple({column.name: column for column in columns}.values())


def is_unique(column: Column) -> bool:
    """Whether nearly every row has a value of its own, as with names and ids."""
    return len(column.values) >= 0.8 * column.filled > 0 or (
        column.role == "id" and not column.values
    )


def yes_of(column: Column) -> Filter | None:
    """For a column of yes and no, or of 1 and 0, the condition that says yes."""
    if column.numeric and not column.values:
        is_flag = (column.min, column.max) == (0, 1) and float(column.sum or 0).is_integer()
        return Filter(column=column.name, op="=", values=(1,)) if is_flag else None
    yes, no = same_labels()["yes"], same_labels()["no"]
    if len(column.values) <= 2 and all(fold(value) in (*yes, *no) for value in column.values):
        found = next((value for value in column.values if fold(value) in yes), None)
        return Filter(column=column.name, values=(found,)) if found else None
    return None


@cache
def _unit_words() -> frozenset[str]:
    known = language("en").phrases.whole.items()
    units = (
        phrase for phrase, senses in known for s in senses if isinstance(s, Physical | Currency)
    )
    return frozenset(word for phrase in units for word in phrase)


def _concepts_of(phrase: Phrase, speech: Language) -> list[list[str]]:
    """Those that a phrase names, hints at, and names the rows of.

    Other forms count only for a word that the lexicon lacks: `last` is not `lasted`.
    """
    known, (*start, last) = bool(speech.senses(phrase)), phrase
    singular = phrase if known else (*start, last.removesuffix("s"))
    verbs = [phrase]
    if last.endswith(("ing", "ed")) and not known:
        verbs += ((*start, form) for form in speech.forms(last))
    names = concept_words("names")
    return [
        [*(names.get(phrase) or names.get(singular)), *concept_words("asked").get(phrase)],
        next(filter(None, map(concept_words("hints").get, verbs)), []),
        concept_words("rows").get(phrase),
    ]


def _header_concepts(name: Phrase) -> list[str]:
    parts = ("names", "headers") if name else ()
    return [concept for part in parts for concept in concept_words(part).get(name)]


def _can_have(column: Column, concept: str) -> bool:
    kind = concepts()[concept]["of"]
    if kind == "rows" or (kind == "label" and concept != "billable" and yes_of(column)):
        return False
    if kind != "number":
        return column.dated if kind == "date" else column.role in ("label", "text")
    timed = column.type == "duration" and concept not in ("duration", "wait")
    roles = ("measure", "rate") if concept in (*_NOT_ADDED, "weight", "length") else ("measure",)
    return column.numeric and not timed and column.role in roles


def _holds_years(column: Column) -> bool:
    """`Founded` and `built` do, though their headers do not say so."""
    is_plain = column.numeric and not column.unit and float(column.sum or 0).is_integer()
    return is_plain and column.min in _YEARS and column.max in _YEARS


def _calendar_filters(columns: Columns, part: str, names: list[str]) -> dict[int, Filter]:
    """The filter for each month or weekday, which a column holds by name or by number."""
    column = next((column for column in columns if column.date_part == part), None)
    if column is None:
        return {}

    def spelled(number: int, name: str) -> str:
        same = (v for v in column.values if name.lower().startswith(v.lower().rstrip(".")))
        numbered = (v for v in column.values if v.isdecimal() and int(v) == number)
        return next(same, None) or next(numbered, name)

    return {
        number: Filter(
            column=column.name, values=(number if column.numeric else spelled(number, name),)
        )
        for number, name in enumerate(names, 1)
    }
