"""Telling which Windows code page a file is in, by whether its accented words look like words.

General detectors judge a text's language. A table is mostly digits with a few names, and they
read its `Dvořák` as `Dvoøák`.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import islice

_WESTERN = ("äöüßé", "àâçéèêëîïôùûœ", "áéíñóúü", "áàâãçéêíóôõú", "åäöæøé", "àèéìòù", "áðéíóúýþæö")
_CENTRAL = ("áäčďéěíľňóôřšťúůýž", "ąćęłńóśźż", "áéíóöőúüű", "ăâîşţ", "čćđšž")
_SIGNS = "€£¥§°©®±×«»„“”‘’–—…•·№µ²\xa0"

# A byte below 0x40 is never part of a longer character in any of these code pages.
_WORD = re.compile(rb"[\x40-\xff]+")
_CONSONANT = "[b-df-hj-np-tv-xz]"
_MISPLACED = re.compile(f"{_CONSONANT}[čřďňć]{_CONSONANT}|è[aeiou]|^kè$|ì.|ñ(?![aeiouáéíó])")
"""Where a letter lands when it is misread: `Crčme`, `Mìna`, `120 Kè`."""
_WORDS_JUDGED = 500


def likely_code_pages(raw: bytes) -> list[str]:
    """Every code page that we know, the likeliest first."""
    lines = islice((line for line in raw.splitlines() if not line.isascii()), 20 * _WORDS_JUDGED)
    words = dict.fromkeys(w for line in lines for w in _WORD.findall(line) if not w.isascii())
    sample = list(words)[:_WORDS_JUDGED]

    def score(code_page: str) -> int:
        texts = (word.decode(code_page, "replace").strip(_SIGNS) for word in sample)
        return sum(any(fits(text) for fits in _LANGUAGES[code_page]) for text in texts)

    return sorted(_LANGUAGES, key=score, reverse=True)


def _latin(alphabet: str) -> Callable[[str], bool]:
    def looks_right(word: str) -> bool:
        accented = [letter for letter in word.lower() if not letter.isascii() and letter != "’"]
        return (
            set(accented) <= set(alphabet)
            and (len(accented) < len(word) or len(word) < 2)
            and not _MISPLACED.search(word.lower())
        )

    return looks_right


def _cyrillic(word: str) -> bool:
    in_one_case = word.isupper() or word[1:] == word[1:].lower()
    return in_one_case and all("а" <= letter <= "я" or letter in "ёіїє" for letter in word.lower())


def _everyday(code_page: str, first_bytes: range, also: str) -> Callable[[str], bool]:
    """These code pages put the characters in everyday use in one block."""

    def is_common(letter: str) -> bool:
        first = letter.encode(code_page, "replace")[0]
        return first in first_bytes or unicodedata.name(letter, "").startswith(also)

    return lambda word: all(is_common(letter) for letter in word if not letter.isascii())


# Where two fit equally well, the earlier one wins.
_LANGUAGES: dict[str, list[Callable[[str], bool]]] = {
    "cp1252": [_latin(alphabet) for alphabet in (*_WESTERN, "äöõüšž")],
    "cp1250": [_latin(alphabet) for alphabet in _CENTRAL],
    "cp1251": [_cyrillic],
    "gb18030": [_everyday("gb18030", range(0xB0, 0xD8), "FULLWIDTH")],
    "cp932": [_everyday("cp932", range(0x81, 0x99), "HALFWIDTH")],
}
