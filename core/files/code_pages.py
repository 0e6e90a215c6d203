"""Telling which Windows code page a file is in, by whether its accented words look like words.

General detectors judge a text's language. A table is mostly digits with a few names, and they
read its `Dvořák` as `Dvoøák`.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import islice

_WESTERN = ("äöüßé", "àâçéèêëîïôùûœ", "áéíñóúü", "áàâãçéêíóôõú", "åäöæøé", "àèéìòù", "äöšž")
_CENTRAL = ("áäčďéěíľňóôřšťúůýž", "ąćęłńóśźż", "áéíóöőúüű", "ăâîşţ", "čćđšž")
_SIGNS = "€£¥§°©®±×«»„“”‘’–—…•·№µ²\xa0"

# A byte below 0x40 is never part of a longer character in any of these code pages.
_WORD = re.compile(rb"[\x40-\xff]+")
_CONSONANT = "[b-df-hj-np-tv-xz]"
_MISPLACED = re.compile(f"{_CONSONANT}[čřďňć]{_CONSONANT}|è[aeiou]|^kè$|ì.|ñ(?![aeiouáéíó])|õ(?!e)")
"""Where a letter lands when it is misread: `Crčme`, `Mìna`, `Gyõr`, `120 Kè`."""
_NOT_ICELANDIC = re.compile(".þ|^[ðÐ]|ý.*ý|ý$")
"""Turkish, misread: `Þiþli`, `Aydýnlý`."""
_JOINERS = "’–—…\xa0"
"""Signs that stand inside a word, as in `Jan–Mar`."""
_GREEK = re.compile("[α-ρσ-ωϊϋ]*(?:[άέήίόύώΐ][α-ρσ-ωϊϋ]*)?ς?")
_WORDS_JUDGED = 500
_BYTES_TO_TELL_KOREAN = 16
"""Korean lies within the block of everyday Chinese, so a few characters could be either."""


def likely_code_pages(raw: bytes) -> list[str]:
    """Every code page that we know, the likeliest first."""
    lines = islice((line for line in raw.splitlines() if not line.isascii()), 20 * _WORDS_JUDGED)
    words = dict.fromkeys(w for line in lines for w in _WORD.findall(line) if not w.isascii())
    sample = list(words)[:_WORDS_JUDGED]

    def score(code_page: str) -> int:
        texts = (word.decode(code_page, "replace").strip(_SIGNS) for word in sample)
        return sum(any(fits(text) for fits in _LANGUAGES[code_page]) for text in texts)

    short = sum(map(len, sample)) < _BYTES_TO_TELL_KOREAN
    known = [code_page for code_page in _LANGUAGES if not (short and code_page == "cp949")]
    return sorted(known, key=score, reverse=True)


def _latin(alphabet: str) -> Callable[[str], bool]:
    def looks_right(word: str) -> bool:
        accented = [
            letter for letter in word.lower() if not letter.isascii() and letter not in _JOINERS
        ]
        return (
            set(accented) <= set(alphabet)
            and (len(accented) < len(word) or len(word) < 2)
            and not _MISPLACED.search(word.lower())
        )

    return looks_right


def _icelandic(word: str) -> bool:
    return _latin("áðéíóúýþæö")(word) and not _NOT_ICELANDIC.search(word)


def _turkish(word: str) -> bool:
    return _latin("çğıöşüâ")(word.replace("İ", "ı"))


def _in_one_case(word: str) -> bool:
    return word.isupper() or word[1:] == word[1:].lower()


def _cyrillic(word: str) -> bool:
    return _in_one_case(word) and all("а" <= each <= "я" or each in "ёіїє" for each in word.lower())


def _greek(word: str) -> bool:
    return _in_one_case(word) and bool(_GREEK.fullmatch(word.lower()))


def _everyday(code_page: str, first_bytes: range, also: str) -> Callable[[str], bool]:
    """These code pages put the characters in everyday use in one block."""

    def is_common(letter: str) -> bool:
        first = letter.encode(code_page, "replace")[0]
        return first in first_bytes or unicodedata.name(letter, "").startswith(also)

    return lambda word: all(is_common(letter) for letter in word if not letter.isascii())


# Where two fit equally well, the earlier one wins.
_LANGUAGES: dict[str, list[Callable[[str], bool]]] = {
    "cp1252": [*map(_latin, _WESTERN), _icelandic],
    "cp1250": [*map(_latin, _CENTRAL)],
    "cp1254": [_turkish],
    "cp1251": [_cyrillic],
    "cp1253": [_greek],
    "cp949": [_everyday("cp949", range(0xB0, 0xC9), "FULLWIDTH")],
    "gb18030": [_everyday("gb18030", range(0xB0, 0xD8), "FULLWIDTH")],
    "cp932": [_everyday("cp932", range(0x81, 0x99), "HALFWIDTH")],
    "cp950": [_everyday("cp950", range(0xA4, 0xC7), "FULLWIDTH")],
}
