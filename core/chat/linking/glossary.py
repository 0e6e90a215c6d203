"""The words by which one table's columns, rows and values can be called."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from truthdeck.core.chat.linking.labels import Label, Labels
from truthdeck.core.chat.linking.vocabulary import Language, Phrase, Phrases, language, read_lexicon
from truthdeck.core.chat.linking.words import keys, unspaced
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.query.plan import Filter, Query
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.text import fold

Columns = tuple[Column, ...]

_NUMBERING = frozenset({"id", "no", "nr", "number", "key"})
_HEADER_NOISE = _NUMBERING | {"name", "code", "date", "at", "on", "of", "in", "the", "by", "total"}
_SECONDARY = frozenset({"net", "subtotal", "rounded", "estimate", "estimated", "planned", "cost"})
"""A header with one of these words is not the first that a general word such as `hours` means."""
_NO_NAMES = (("first",), ("last",))
"""What is left of `First Name` and `Last Name` does not stand for them."""
_SELLING = ("product", "customer", "quantity", "duration")
_LEDGER_SHARE = 0.25
"""With this share of negative amounts, the sign tells spending from income. Fewer are refunds."""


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


@lru_cache(maxsize=16)
def glossary_of(table: Table) -> "Glossary":
    return Glossary(table)


class Glossary:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = tuple(c for c in table.columns if c.role not in ("empty", "duplicate"))
        self.labels = Labels(table.labels)
        self.names: dict[Phrase, list[Column]] = defaultdict(list)
        self.name_parts: dict[Phrase, list[Column]] = defaultdict(list)
        self._headers = set(map(_header_words, self.columns))
        for column in self.columns:
            self._learn(column)

    @cached_property
    def ids(self) -> Labels:
        return Labels(column for column in self.columns if column.role == "id")

    @cached_property
    def prose(self) -> Labels:
        return Labels(column for column in self.columns if column.role == "text")

    def _learn(self, column: Column) -> None:
        words = _header_words(column)
        core = tuple(word for word in words if word not in _HEADER_NOISE)
        names = {keys(column.name), words, *map(keys, column.synonyms)}
        if column.numeric and column.type != "duration" and not currency_of(column):
            names |= {keys(column.unit)} - {()}
        taken = column.dated or core in self._headers or core in _NO_NAMES
        for name in names if taken else names | {core}:
            self.names[name].append(column)
        if not unspaced(column.name):
            for word in set(core):
                self.name_parts[(word,)].append(column)

    def senses(self, phrase: Phrase, speech: Language) -> dict[str, Any]:
        """What the phrase may mean here, values apart. `named` marks a header's own words."""
        forms = [phrase, *((*phrase[:-1], form) for form in speech.forms(phrase[-1]))]
        said, hinted, of_rows = _concepts_of(phrase, forms, bool(speech.senses(phrase)))
        header = next((self.names[form] for form in forms if form in self.names), [])
        senses = _by_kind(header or [c for concept in said for c in self.about(concept)])
        listed = (c for c in self._title_concepts if concepts()[c]["of"] == "rows")
        titled = self._in_title(forms) or any(concept in said for concept in listed)
        if ids := [column for column in header if identifies_rows(column)]:
            repeats = 0 < len(ids[0].values) < ids[0].filled
            senses.pop("dimension", None)
            senses |= {"rows": True} | ({"record": ids[0]} if repeats else {})
        elif (any(map(self.about, of_rows)) and not (header and "dimension" in senses)) or (
            titled and not senses and not self._is_label(forms)
        ):
            senses["rows"] = True
        if hints := [c for concept in hinted for c in self.about(concept, loosely=True)]:
            senses["hint"] = unique(hints)
        if "created" in said and self.table.date and "dated" not in senses:
            senses["filler"] = True
        flows = {concepts()[each].get("flow") for each in (*said, *hinted, *of_rows)} - {None}
        marks = {
            "named": phrase in self.names,
            "title": titled or not self._title_concepts.isdisjoint(said),
            "flow": flows.pop() if len(flows) == 1 else None,
        }
        return senses | {mark: value for mark, value in marks.items() if value} if senses else {}

    def part_of_name(self, key: str, speech: Language) -> dict[str, Any]:
        forms = ((form,) for form in (key, *speech.forms(key)))
        return _by_kind(next((self.name_parts[f] for f in forms if f in self.name_parts), []))

    def about(self, concept: str, *, loosely: bool = False) -> Columns:
        """The columns that have a concept, or that stand in for it."""
        if own := self._by_concept.get(concept):
            return own
        if concept == "money":
            named = (c for kind in ("revenue", "cost") for c in self._by_concept.get(kind, ()))
            return tuple(named) or self._unnamed
        if concept not in ("revenue", "cost"):
            return ()
        amounts = self._by_concept.get("money") or self._unnamed
        if concept == "revenue":
            return amounts if self.sells or self.two_way else ()
        # What a customer spends is the seller's revenue, but the seller's costs are not.
        if self.sells and not self.two_way:
            return self.about("revenue") if loosely else ()
        return amounts

    def first(self, *wanted: str) -> Columns:
        return next(filter(None, map(self.about, wanted)), ())

    def priced_in(self, currency: str) -> Columns:
        """The amounts of money that are not known to be in another currency."""
        money = (*self.about("money"), *self.about("cost"), *self.about("price"))
        return tuple(c for c in unique(money) if currency_of(c) in (None, currency))

    @cached_property
    def main(self) -> Column | None:
        """What a question that names no measure is about. None where the rows are what counts."""
        if self.about("wait") or self.about("priority"):
            return None
        found = self.first("duration", "money", "quantity") or self.table.measures
        return found[0] if found else None

    @cached_property
    def _by_concept(self) -> dict[str, Columns]:
        """A header that is wholly a concept's name comes before one that only holds it."""
        found: dict[str, Columns] = {}
        for names in (self.names, self.name_parts):
            tier: dict[str, list[Column]] = defaultdict(list)
            for name, columns in names.items():
                for concept in _header_concepts(name):
                    tier[concept] += (c for c in columns if _can_have(c, concept))
            found = {concept: unique(held) for concept, held in tier.items() if held} | found
        timed = (c for c in self.table.measures if c.type == "duration")
        found["duration"] = unique((*timed, *found.get("duration", ())))
        return {
            concept: tuple(sorted(held, key=lambda c: not _SECONDARY.isdisjoint(_header_words(c))))
            for concept, held in found.items()
        }

    @cached_property
    def _unnamed(self) -> Columns:
        """Measures that only their unit shows to be money."""
        return tuple(c for c in self.table.measures if c.unit_column or currency_of(c))

    @cached_property
    def _title_concepts(self) -> set[str]:
        return {c for word in keys(self.table.name) for c in _header_concepts((word,))}

    @cached_property
    def sells(self) -> bool:
        """Whether the amounts are what the owner takes in, and not what they pay."""
        if self._title_concepts & {"revenue", "cost"}:
            return "revenue" in self._title_concepts
        return any(self._by_concept.get(concept) for concept in ("revenue", *_SELLING))

    @cached_property
    def two_way(self) -> bool:
        amounts = self._by_concept.get("money") or self._unnamed
        return bool(self.direction("in") and self.direction("out")) or any(
            map(self.signed, amounts)
        )

    def side(self, flow: str) -> Column | None:
        """The column for one direction, where a statement has one for each and a row uses one."""
        inward, outward = (self._by_concept.get(concept) for concept in ("revenue", "cost"))
        if not inward or not outward:
            return None
        both = [Filter(column=each[0].name, op=">", values=(0,)) for each in (inward, outward)]
        return None if self.count(both) else (inward if flow == "in" else outward)[0]

    def direction(self, flow: str) -> Label | None:
        """The label that marks rows as income or as spending."""
        found = (label for word in same_labels()[flow] for label in self.labels.whole(word))
        return next(found, None)

    def signed(self, column: Column) -> bool:
        """Whether a negative amount is money going out."""
        if not isinstance(column.min, int | float) or column.min >= 0 or column.doubt:
            return False
        negative = Filter(column=column.name, op="<", values=(0,))
        return self.count((negative,)) >= _LEDGER_SHARE * column.filled

    def adds_up(self, column: Column) -> bool:
        """Whether a total is what people want of it, which is not so of waiting times."""
        return column.role == "measure" and column not in (
            *self.about("wait"),
            *self.about("rating"),
        )

    def different(self, options: Sequence[Filter]) -> Sequence[Filter]:
        """One option for all, where a client and a project of one name hold the same rows."""
        if len(options) > 1 and len({option.column for option in options}) == len(options):
            shared = self.count(options)
            if all(self.count((option,)) == shared for option in options):
                return options[:1]
        return options

    def values_kept(self, wanted: Filter) -> list[str]:
        values, given = self.table.column(wanted.column).values, list(map(str, wanted.values))
        if wanted.op == "contains":
            return [value for value in values if any(fold(part) in fold(value) for part in given)]
        return given if wanted.op == "is" else [value for value in values if value not in given]

    def count(self, filters: Sequence[Filter]) -> int:
        query = Query(table=self.table.name, operation="count", filters=tuple(filters))
        return Tables((self.table,)).run(query).scope.hits

    def _is_label(self, forms: Sequence[Phrase]) -> bool:
        return any(self.labels.whole(" ".join(form)) for form in forms)

    def _in_title(self, forms: Sequence[Phrase]) -> bool:
        called = {(word,) for word in keys(self.table.name) if word.isalpha() and len(word) > 2}
        return not called.isdisjoint(forms)


def _concepts_of(phrase: Phrase, forms: Sequence[Phrase], known: bool) -> list[list[str]]:
    """Those that a phrase names, hints at, and names the rows of.

    Other forms count only for a word that is not `known` as it stands: `last` is not `lasted`.
    """
    singular = phrase if known else (*phrase[:-1], phrase[-1].removesuffix("s"))
    verbs = forms if phrase[-1].endswith(("ing", "ed")) and not known else [phrase]
    names = concept_words("names")
    return [
        [*(names.get(phrase) or names.get(singular)), *concept_words("asked").get(phrase)],
        next(filter(None, map(concept_words("hints").get, verbs)), []),
        concept_words("rows").get(phrase),
    ]


def unique(columns: Iterable[Column]) -> Columns:
    return tuple({column.name: column for column in columns}.values())


def currency_of(column: Column) -> str | None:
    """The currency that a column's unit or header names."""
    known = language("en").phrases
    found = (dict(known.get((word,))) for word in (fold(column.unit), *_header_words(column)))
    return next((senses["currency"] for senses in found if "currency" in senses), None)


def per_hour_of(column: Column) -> int:
    """60 for a duration whose header speaks of minutes."""
    said = (language("en").senses((word,)).get("clock") for word in keys(column.name))
    return next(filter(None, said), 1) if column.type == "duration" else 1


def yes_of(column: Column) -> str | None:
    """For a column of yes and no, the value that says yes."""
    yes, no = same_labels()["yes"], same_labels()["no"]
    if len(column.values) <= 2 and all(fold(value) in (*yes, *no) for value in column.values):
        return next((value for value in column.values if fold(value) in yes), None)
    return None


def identifies_rows(column: Column) -> bool:
    """`Order ID` names rows, or records of several rows. `Customer ID` names a label."""
    words = _header_words(column)
    if column.role == "id" and len(column.values) in (0, column.filled):
        return True
    numbered = not _NUMBERING.isdisjoint(words) and column.role in ("id", "label")
    return numbered and any(concept_words("rows").get((word,)) for word in words)


def _header_concepts(name: Phrase) -> list[str]:
    return (
        [c for part in ("names", "headers") for c in concept_words(part).get(name)] if name else []
    )


def _header_words(column: Column) -> Phrase:
    bare = re.sub(r"\(.*?\)|\[.*?\]", " ", column.name)
    return tuple(word for word in keys(re.sub("(?<=[a-z])(?=[A-Z])", " ", bare)) if word.isalnum())


def _can_have(column: Column, concept: str) -> bool:
    kind = concepts()[concept]["of"]
    if kind == "rows" or (kind == "label" and concept != "billable" and yes_of(column)):
        return False
    if kind != "number":
        return column.dated if kind == "date" else column.role in ("label", "text")
    adds_up = concept not in ("price", "balance", "rating", "wait")
    timed = column.type == "duration" and concept not in ("duration", "wait")
    return column.numeric and not timed and column.role in ("measure", "rate" * (not adds_up))


def _by_kind(columns: Sequence[Column]) -> dict[str, Any]:
    kinds: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        if column.role in ("measure", "rate"):
            kinds["measure"].append(column)
        elif column.role != "time" or column.dated:
            kinds["dated" if column.dated else "dimension"].append(column)
    return {kind: unique(held) for kind, held in kinds.items()}
