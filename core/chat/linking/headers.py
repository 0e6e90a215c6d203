"""Match the words of a question to column headers, which may be joined or abbreviated."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import IntEnum

from rapidfuzz.distance import Prefix

from truthdeck.core.chat.linking.vocabulary import Phrase
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.tables.header_words import full_words
from truthdeck.core.tables.schema import Column

NUMBERING = frozenset({"id", "no", "nr", "num", "number", "key"})
JOINING = frozenset(
    {"of", "the", "in", "at", "on", "by", "s", "a", "for", "their", "is", "has", "per"}
)
_NAMING = ("name", "title", "desc", "description", "code")
_OPTIONAL = NUMBERING | {*_NAMING, "total", "count", "amount", "value"}
_PLACES = ("city", "state", "country", "region")
_OF_DATES = frozenset({"date", "time", "day", "dt", "timestamp"})
_ENDING = re.compile("(d|e|ed|ee|er|or|ing|ion|al|ment|led|ated|ation)?s?")
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")


class Fit(IntEnum):
    NONE = 0
    PART = 1
    """The phrase is some of the header's words."""
    NEAR = 2
    """It lacks only words such as `name`, a unit or the table's own name."""
    SHORT = 3
    """It spells out an abbreviated header."""
    FULL = 4


@dataclass(frozen=True)
class Word:
    """A word of the question."""

    key: str
    forms: Collection[str]
    known: bool
    """Whether the lexicon or a header has it, so that it is no abbreviation."""


def header_words(name: str) -> Phrase:
    """`unitCst (EUR)` has the words `unit` and `cst`."""
    bare = _BRACKETS.sub(" ", name).strip() or name
    return tuple(word for word in keys(_CAMEL.sub(" ", bare)) if word.isalnum())


class Header:
    def __init__(self, column: Column, title: Phrase, known: Collection[str]) -> None:
        """`known` words are split off a joined header, as are those of the table's `title`."""
        self.column = column
        self._title = (*title, *(header_words(column.origin.table) if column.origin else ()))
        self._known = known
        parts = {*self._title, *(word.removesuffix("s") for word in self._title), *known}
        self.words = tuple(
            p for word in header_words(column.name) for p in self._split(word, parts)
        )
        self._core = [word for word in self.words if word not in JOINING] or list(self.words)
        self._spellings = {"".join(self.words), *("".join(keys(each)) for each in column.synonyms)}
        self._spellings.add("".join(filter(str.isalnum, keys(column.name))))

    def fit(self, phrase: Sequence[Word], spare: Collection[str]) -> Fit:
        """`spare` words, such as units, need not be said."""
        if [word.key for word in phrase[:2]] == ["number", "of"] and not self.column.numeric:
            return Fit.NONE  # `Number of cards` counts them, whatever their card_number.
        start = "".join(word.key for word in phrase[:-1])
        if any(start + form in self._spellings for form in phrase[-1].forms):
            return Fit.FULL
        if len(phrase) > 2 and "".join(word.key[0] for word in phrase) in self._spellings:
            return Fit.SHORT
        cut = (start + phrase[-1].key[:length] for length in range(3, len(phrase[-1].key)))
        if start and not self._spellings.isdisjoint(cut):  # `GDP per capita` for gdpPercap.
            return Fit.SHORT
        said = [word for word in phrase if word.key not in JOINING]
        if (
            not said
            or any(word.key == "by" and "by" not in self.words for word in phrase)
            or phrase[0] is not said[0]
            or phrase[-1] is not said[-1]
            or said[0].key == "no"
        ):
            return Fit.NONE
        left, short, initials = list(self._core), 0, 0
        for word in said:
            own = next((each for each in left if each in word.forms), None)
            short += own is None
            own = own or next((w for w in left if self._stands_for(w, word, len(said))), None)
            if own is None:
                return Fit.NONE
            left.remove(own)
            initials += len(own) == 1 < len(word.key)
        if initials == len(said) and left:
            return Fit.NONE
        if not left:
            return Fit.SHORT if short else Fit.FULL
        optional = _OPTIONAL - set(_NAMING) if self.column.numeric else _OPTIONAL - {"count"}
        if said[-1].key.endswith("ed") and not (
            self.column.numeric or (said[-1].key in self.words and not self.column.dated)
        ):
            # `Shipped` is the Shipped Date, and not the Ship Name.
            optional = _OF_DATES if self.column.dated else frozenset()
        if all(word in optional or word in spare or self.is_title(word) for word in left):
            return Fit.NEAR
        return Fit.PART

    def has_stem_of(self, key: str) -> bool:
        return any(same_stem(key, word) for word in self.words)

    def is_title(self, word: str) -> bool:
        return any(
            each.startswith(word.removesuffix("s")) or abbreviates(word, each)
            for each in self._title
        )

    @property
    def preference(self) -> tuple[bool, int]:
        """`Customer` means the table's own column, and its name before its code or id."""
        place = (_NAMING.index(word) for word in self.words if word in _NAMING)
        is_id = not NUMBERING.isdisjoint(self.words)
        joined_in = bool(self.column.origin) and self.words[-1:] != ("name",)
        return joined_in, len(_NAMING) if is_id else next(place, 0)

    def _stands_for(self, own: str, word: Word, said: int) -> bool:
        if word.key.endswith(("est", "ier")) or (
            word.known and said == 1 and own != word.key[: len(own)]
        ):  # `Windiest` says more than `wind`.
            return False
        if len(own) == 1:
            return said > 1 and own.isalpha() and word.key.startswith(own) and len(word.key) > 3
        if own in NUMBERING - {"id", "key"} or own == "count":
            return word.key == "number" and said > 1
        cut = (
            said > 1 and len(own) > 2 and word.key.startswith(own) and len(word.key) > len(own) + 1
        )
        if own not in self._known and (cut or abbreviates(own, word.key.removesuffix("s"))):
            return True
        typed = word.key.removesuffix("s")
        is_short = abbreviates(typed, own) and (len(typed) < 5 or not own.startswith(typed))
        return is_short and not word.known and word.key not in self._known

    def _split(self, word: str, parts: Collection[str]) -> list[str]:
        """`clubname` is `club` and `name`."""
        if word in self._known or not word.isascii():
            return [word]
        for at in range(len(word) - 2, 0, -1):
            head, tail = word[:at], word[at:]
            both = at > 2 and head in parts and (tail in parts or tail in JOINING or tail == "id")
            ending = tail in ("name", "type") or (tail == "date" and self.column.dated)
            ending = ending or (tail in _PLACES and at > 2 and self.column.type == "text")
            of_title = at > 3 and len(tail) > 3 and self.is_title(head) and head in parts
            if both or ending or of_title or (tail == "id" and self.is_title(head)):
                return [head, tail]
        parts = full_words(word).split()
        return parts if len(parts) > 1 else [word]


def same_stem(first: str, second: str) -> bool:
    """`Directed` and `director`, `survival` and `survived`."""
    shared = Prefix.similarity(first, second)
    ends = (first[shared:], second[shared:])
    return shared >= 5 and all(map(_ENDING.fullmatch, ends))


def abbreviates(short: str, word: str) -> bool:
    """`qty` for quantity, `dept` for department, `temp` for temperature."""
    shared = Prefix.similarity(short, word)
    rest = short[shared:]
    if len(short) < 3 or not shared or not short.isalpha() or len(word) <= len(short):
        return False
    if not rest:
        return len(word) >= max(len(short) + 3, 7)
    letters = iter(word[shared:])
    return not set(rest) & set("aeiou") and all(letter in letters for letter in rest)
