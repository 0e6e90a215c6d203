"""The dates and numbers that a text mentions, for scoring fabrication."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_CALENDAR = "January February March April May June July August September October November December"
_MONTHS = _CALENDAR.split()
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS) + "|Sept"
_DAY = r"(?P<d>[0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"(?P<y>(?:19|20)\d\d)"
_ORDINALS = ("first", "second", "third", "fourth")
_DATES = [
    re.compile(rf"(?<![\w.,])(?:{form})(?![^\WT]|[.,:]\d)")
    for form in (
        rf"{_YEAR}-(?P<m>\d\d)(?:-(?P<d>\d\d))?",
        rf"{_YEAR}[- ]Q(?P<q>[1-4])",
        rf"{_YEAR}-W(?P<w>\d\d)",
        rf"Q(?P<q>[1-4])(?:,? (?:of )?{_YEAR})?",
        rf"(?P<q>{'|'.join(_ORDINALS)}) quarter(?:,? (?:of )?{_YEAR})?",
        rf"[Ww]eek (?P<w>\d\d?)(?:,? (?:of )?{_YEAR})?",
        rf"{_DAY} (?:of )?(?P<m>{_MONTH})(?:,? {_YEAR})?",
        rf"(?P<m>{_MONTH}) {_DAY}, {_YEAR}",
        rf"(?P<m>{_MONTH}) {_DAY}(?=$|[.,;:)]| (?:and|to|with|was|had)\b)",
        rf"(?P<m>{_MONTH})(?:,? (?:of )?{_YEAR})?",
    )
]

_SMALL = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
"""
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_WORDS = {word: n for n, word in enumerate(_SMALL.split())}
_WORDS |= {word: 20 + 10 * n for n, word in enumerate(_TENS)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_WORD = rf"(?:{'|'.join([*_WORDS, *_SCALES])})\b"
_IN_WORDS = re.compile(rf"\b{_WORD}(?:(?:[ -]|(?<=d) and ){_WORD})*", re.IGNORECASE)
_IN_DIGITS = re.compile(
    r"(?P<minus>(?<![\w)%])[-−])?(?<![\d.])(?P<whole>\d{1,3}(?:,\d{3})+(?!\d)|\d+)"
    r"(?:\.(?P<decimals>\d+)|:(?P<minutes>[0-5]\d)(?::[0-5]\d)?)?"
    r"(?: (?P<scale>thousand|million|billion)\b)?"
)

Day = frozenset[tuple[str, int]]
"""As much of a date as was said: any of `y`ear, `q`uarter, `m`onth, `w`eek and `d`ay."""


@dataclass(frozen=True)
class Number:
    value: float
    precision: float = 0.5
    """How far from the truth its rounding may have taken it."""

    def stands_for(self, exact: float) -> bool:
        """A fall of 5 may be said without its sign, but a minus sign must be earned."""
        said = abs(exact) if self.value >= 0 else exact
        return abs(self.value - said) <= self.precision + 1e-9


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    text: str
    what: Day | Number | str
    """A string is a label, in folded case."""


def blanked(text: str, start: int, end: int) -> str:
    """The text with a part hidden from later searches, and every offset kept."""
    return text[:start] + "\0" * (end - start) + text[end:]


def dates_and_numbers(text: str) -> list[Mention]:
    found: list[Mention] = []
    for pattern in _DATES:
        for match in pattern.finditer(text):
            found.append(Mention(*match.span(), match[0], frozenset(_parts(match))))
            text = blanked(text, *match.span())
    for match in _IN_DIGITS.finditer(text):
        found.append(Mention(*match.span(), match[0], _from_digits(match)))
        text = blanked(text, *match.span())
    for match in _IN_WORDS.finditer(text):
        if match[0].lower() != "one":  # Far more often a pronoun.
            found.append(Mention(*match.span(), match[0], _from_words(match[0])))
    return found


def _parts(match: re.Match[str]) -> Iterator[tuple[str, int]]:
    for part, said in match.groupdict().items():
        if said and said.isdecimal():
            yield part, int(said)
        elif said in _ORDINALS:
            yield part, _ORDINALS.index(said) + 1
        elif said:
            yield part, [name[:3] for name in _MONTHS].index(said[:3]) + 1


def _from_digits(match: re.Match[str]) -> Number:
    whole, decimals = match["whole"].replace(",", ""), match["decimals"] or ""
    sign = -1 if match["minus"] else 1
    if match["minutes"]:
        return Number(sign * (float(whole) + int(match["minutes"]) / 60), 1 / 60)
    scale = _SCALES.get(match["scale"], 1)
    return Number(sign * scale * float(f"{whole}.{decimals}"), scale * 0.5 * 0.1 ** len(decimals))


def _from_words(text: str) -> Number:
    total = group = 0
    for word in re.findall(_WORD, text.lower()):
        if word in _WORDS:
            group += _WORDS[word]
        elif _SCALES[word] <= 100:
            group = (group or 1) * _SCALES[word]
        else:
            total, group = total + (group or 1) * _SCALES[word], 0
    return Number(total + group)
