"""A question as words, and the slips of typing that still leave a word recognisable."""

import re
import unicodedata
from dataclasses import dataclass

from rapidfuzz.distance import OSA, Levenshtein

from truthdeck.core.text import fold

_KANA_AND_KANJI = "\u3040-\u30ff\u3400-\u9fff々"
# Japanese has no spaces, so each kanji and hiragana is a word, and phrases are runs of them.
_WORD = re.compile(
    rf"""
      (?<!\w)(?: "[^"]+" | '[^']+' | `[^`]+` )(?!\w) | “[^”]+” | „[^“]+“ | ‘[^’]+’ | 「[^」]+」
    | (?<!\d)['’]\d\d(?!\w) | \d{{4}}-[Ww]\d\d? | \d{{4}}[-/]\d\d?(?:[-/]\d\d?)?(?!\d)
    | \d\d?\.\ ?\d\d?\.(?:\ ?\d{{4}})?(?!\d) | \d\d?/\d\d?(?:/\d{{2,4}})?(?!\d) | \d\d?/\d{{4}}
    | \d+:\d\d | \d+(?:[.,]\d+|\ \d{{3}}(?!\d))*
    | [\u30a1-\u30fa\u30fc]+ | [{_KANA_AND_KANJI}]
    | [^\W\d_{_KANA_AND_KANJI}]+
    | [<>!]= | [<>=%€$£¥&+*/×÷–—≥≤~〜,、]
    | (?:[?!;:]|(?<!\b\d)(?<!\b\d\d)\.)(?=\ +\w) | (?<=[\s\d])-(?=[\s\d])
    """,
    re.VERBOSE,
)
_QUOTES = "\"'`“„‘「"
_UNSPACED = re.compile(f"[{_KANA_AND_KANJI}]")


@dataclass(frozen=True)
class Word:
    text: str
    key: str
    """Without case, accents or quotation marks."""
    start: int
    end: int

    @property
    def quoted(self) -> bool:
        return unquoted(self.text) != self.text


def normalised(question: str) -> str:
    """Full-width digits and the like as their plain forms, on one line."""
    return " ".join(unicodedata.normalize("NFKC", question).split())


def split(text: str) -> list[Word]:
    return [
        Word(found[0], fold(unquoted(found[0])), found.start(), found.end())
        for found in _WORD.finditer(text)
    ]


def unquoted(text: str) -> str:
    return text[1:-1] if text[0] in _QUOTES and not text[-1].isdigit() else text


def keys(text: str) -> tuple[str, ...]:
    return tuple(word.key for word in split(text))


def unspaced(text: str) -> bool:
    """Whether the text is in a script that does not mark where words end."""
    return bool(_UNSPACED.search(text))


def is_slip(typed: str, meant: str, *, name: bool) -> bool:
    """Whether `typed` is `meant` mistyped, and unlikely to be another word.

    Names are held to more, since Marta and Maria, or Daniel and Daniela, are different people.
    """
    distance = OSA.distance(typed, meant, score_cutoff=2)
    if distance > 2 or len(meant) < 3 or re.findall(r"\d+", typed) != re.findall(r"\d+", meant):
        return False
    if distance != 1:
        return distance == 2 and min(len(typed), len(meant)) >= 9 and typed[:2] == meant[:2]
    if sorted(typed) == sorted(meant) or _undoubled(typed) == _undoubled(meant):
        return len(meant) >= 4 or not name
    (edit,) = Levenshtein.editops(typed, meant)
    at_the_end = max(edit.src_pos, edit.dest_pos) >= max(len(typed), len(meant)) - 1
    if edit.src_pos == 0 or (name and at_the_end):
        return len(meant) >= 8 and (name or edit.tag != "replace")
    if edit.tag == "insert":
        return len(meant) >= (4 if meant[edit.dest_pos] in "aeiou" and not name else 5)
    return len(meant) >= (7 if name else 6 if edit.tag == "replace" else 5)


def _undoubled(key: str) -> str:
    return re.sub(r"(.)\1+", r"\1", key)
