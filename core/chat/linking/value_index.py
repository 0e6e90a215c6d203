"""Finding a table's own values in a question: whole, in part, or mistyped."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from truthdeck.core.chat.linking.words import is_slip, unspaced
from truthdeck.core.tables.schema import Column
from truthdeck.core.text import fold

Value = tuple[str, str]
"""A column's name, and one of its values."""

_PUNCTUATION = re.compile(r"[^\w\n ]+|_+")
_SPACES = re.compile("  +")
_SUGGESTED = 5
_ALIKE = 70


def spaced(text: str) -> str:
    """Text as it is compared: its folded words, with a space between."""
    return _SPACES.sub(" ", _PUNCTUATION.sub(" ", fold(text)))


def _differs_by_a_word(typed: str, label: str) -> bool:
    """`North West` is two letters from North East, and no slip for it."""
    words, known = spaced(typed).split(), label.split()
    pairs = zip(words, known, strict=True) if len(words) == len(known) > 1 else ()
    return any(OSA.distance(word, own) > 1 and len(own) < 7 for word, own in pairs)


class Labels:
    """The values of some columns. They are prepared as one text, which is quick for many."""

    def __init__(self, columns: Iterable[Column]) -> None:
        self._columns: list[str] = []
        self._values: list[str] = []
        spellings: list[str] = []
        for column in columns:
            other = [(value, s) for value, said in column.value_synonyms.items() for s in said]
            self._values += (*column.values, *(value for value, _ in other))
            spellings += (*column.values, *(synonym for _, synonym in other))
            self._columns += [column.name] * (len(spellings) - len(self._columns))
        lines = "\0".join(spellings).replace("\n", " ").replace("\0", " \n ")
        self._text = spaced(f" {lines} ")
        self._keys = self._text.replace(" ", "").split("\n")
        self._known = frozenset(self._keys)

    def whole(self, phrase: str) -> list[Value]:
        """The labels spelled like the phrase, but for case, accents, spaces and punctuation."""
        words = spaced(phrase).split()
        key = "".join(words)
        if not key or key not in self._known:
            return []
        found = self._with_key(key)
        # `C` is not `C++`, and `a t` is not `AT`.
        exact = [label for label in found if fold(label[1]) == fold(phrase)]
        worded = [label for label in found if spaced(label[1]).split() == words]
        return exact or worded or (found if len(key) > 5 or len(words) == 1 else [])

    def holding(self, phrase: str) -> list[Value]:
        """The labels in which the phrase stands as whole words."""
        words = spaced(phrase).strip()
        wanted = words if unspaced(words) else f" {words} "
        possible = unspaced(words) or self._all_words.issuperset(words.split())
        if len(words) < 2 or not possible or wanted not in self._text:
            return []
        return self._at(at for at, line in enumerate(self._lines) if wanted in line)

    def mistyped(self, phrase: str) -> list[Value]:
        key = spaced(phrase).replace(" ", "")
        near = process.extract(key, self._keys, scorer=OSA.distance, score_cutoff=2, limit=20)
        slips = (at for known, _, at in near if is_slip(key, known, name=True))
        return self._at(at for at in slips if not _differs_by_a_word(phrase, self._lines[at]))

    def mistyped_words(self, key: str) -> list[str]:
        """The words within labels that `key` may be a slip for."""
        near = process.extract(key, self._words, scorer=OSA.distance, score_cutoff=2, limit=20)
        return [word for word, _, _ in near if is_slip(key, word, name=True)]

    def alike(self, phrase: str) -> list[Value]:
        """Labels to offer when the phrase is none of them."""
        near = process.extract(
            spaced(phrase), self._lines, scorer=fuzz.WRatio, score_cutoff=_ALIKE, limit=_SUGGESTED
        )
        # A short code is a part of too many words: PA is not offered for `patron`.
        return self._at(at for line, _, at in near if 2 * len(line.strip()) > min(len(phrase), 7))

    @cached_property
    def _lines(self) -> Sequence[str]:
        return self._text.split("\n") if self._values else []

    @cached_property
    def _words(self) -> Sequence[str]:
        return sorted(filter(str.isalpha, self._all_words))

    @cached_property
    def _all_words(self) -> frozenset[str]:
        return frozenset(self._text.split())

    def _with_key(self, key: str) -> list[Value]:
        return self._at(at for at, known in enumerate(self._keys) if known == key)

    def _at(self, positions: Iterable[int]) -> list[Value]:
        return list(dict.fromkeys((self._columns[at], self._values[at]) for at in positions))
