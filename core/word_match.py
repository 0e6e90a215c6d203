"""Matching words in truths and commitments, for the panes, the commands and the chat alike.

A query matches by its terms, which may stand inside longer words. A question matches by the stems
of its subjects, which must start a word.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from truthdeck.core.text import STOP_WORDS, fold, one_line

_UNSPACED = "\u0e00-\u0e7f\u3001-\u30ff\u3400-\u9fff"
# These three take milliseconds to compile, so that is left to their first use.
_WRAPPED = f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])"
_WORD = f"[{_UNSPACED}]+|[^\\W_{_UNSPACED}]+"
_UNSPACED_LETTER = f"[{_UNSPACED}]"
_QUERY_PART = re.compile(r'"([^"]+)"?|(\S+)')
_PARTICLES = re.compile("[\u3001-\u303f\u3041-\u309f]+")
_HALFWIDTH_VOICING = "\uff9e\uff9f"
_ENDINGS = re.compile(r"(?:ations?|ments?|ings?|ie[sd]|e[ds]|(?<!s)s|[ey])$")
_STEM_LETTERS = 3
_LONGEST_ENDING = 6

ID = re.compile(r"(?<![\w-])[a-z][a-z0-9]*(?:-[a-z0-9]+)*-\d+(?![a-z0-9-])")
"""The shape of an id, in folded text."""

_NOT_SUBJECTS = STOP_WORDS | {"ground", "truth", "truths"}


def comparable(text: str) -> str:
    """Text without case, accents or line breaks. A break in Japanese text leaves no space."""
    folded = one_line(fold(text))
    return folded if folded.isascii() else re.sub(_WRAPPED, "", folded)


def terms_of(query: str) -> tuple[str, ...]:
    """A query's words, with each "quoted phrase" as one."""
    parts = (comparable(phrase or word) for phrase, word in _QUERY_PART.findall(query))
    return tuple(dict.fromkeys(filter(None, parts)))


def has_all(text: str, terms: Iterable[str]) -> bool:
    return all(map(comparable(text).__contains__, terms))


def words_of(text: str) -> list[str]:
    """The words of comparable text. A run without spaces is one word."""
    return re.findall(_WORD, text)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(re.match(_UNSPACED_LETTER, word))


def subjects_of(question: str) -> tuple[str, ...]:
    """What a natural question is about: its ids, and the stems of its words except stop words."""
    folded = comparable(question)
    subjects = ID.findall(folded)
    for word in words_of(ID.sub(" ", folded)):
        if is_unspaced(word):
            # No dictionary says where these words end, so pairs of characters stand for them.
            for run in filter(None, _PARTICLES.split(word)):
                subjects += [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
        elif word not in _NOT_SUBJECTS:
            subjects.append(_stem(word))
    return tuple(dict.fromkeys(subjects))


def _stem(word: str) -> str:
    if not (ending := _ENDINGS.search(word, _STEM_LETTERS)):
        return word
    stem = word[: ending.start()]
    doubled = ending[0] in ("ing", "ed") and stem[-1] == stem[-2]
    return stem[:-1] if doubled and len(stem) > _STEM_LETTERS else stem


@lru_cache(256)
def stem_pattern(stem: str) -> re.Pattern[str]:
    """Finds a word with this stem in comparable text. A short stem or a number must be whole."""
    if is_unspaced(stem):
        return re.compile(re.escape(stem))
    ending = _LONGEST_ENDING if len(stem) >= _STEM_LETTERS and not stem[-1].isdigit() else 0
    # A pattern that starts with plain text is searched several times faster.
    starts_word = f"(?<![a-z0-9].{{{len(stem)}}})"
    return re.compile(f"{re.escape(stem)}{starts_word}(?![a-z0-9]{{{ending + 1}}})")


def count_stems(text: str, stems: Iterable[str]) -> int:
    """How many of the stems occur in a text."""
    text = comparable(text)
    return sum(bool(stem_pattern(stem).search(text)) for stem in stems)


def spans(text: str, terms: Iterable[str]) -> list[tuple[int, int]]:
    """Where terms stand in the text as it is written, in order and without overlaps."""
    if not (terms := tuple(terms)):
        return []
    pattern = _any_of(terms)
    if text.isascii():
        return [match.span() for match in pattern.finditer(text.lower())]
    folded, origins = _folded_with_origins(text)
    found: list[tuple[int, int]] = []
    for match in pattern.finditer(folded):
        start, end = origins[match.start()][0], origins[match.end() - 1][1]
        found.append((max(start, found[-1][1]) if found else start, end))
    return found


@lru_cache(64)
def _any_of(terms: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(_spaced, sorted(terms, key=len, reverse=True))))


def _spaced(term: str) -> str:
    """A pattern for a term that allows for the white space that `comparable` took out."""
    pieces = []
    for at, letter in enumerate(term):
        if at > 0 and is_unspaced(letter):
            pieces.append(r"\s*")
        pieces.append(r"\s+" if letter == " " else re.escape(letter))
    return "".join(pieces)


def _folded_with_origins(text: str) -> tuple[str, list[tuple[int, int]]]:
    """Folded text, and for each of its characters the span of the text that it came from."""
    starts = [
        at
        for at, letter in enumerate(text)
        if at == 0 or not (unicodedata.combining(letter) or letter in _HALFWIDTH_VOICING)
    ]
    pieces, origins = [], []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        pieces.append(fold(text[start:end]))
        origins += [(start, end)] * len(pieces[-1])
    return "".join(pieces), origins
