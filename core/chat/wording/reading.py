"""A sentence as terms whose meaning is known. A single word that is not known ends the reading.

Listing what may be said, and not what may not, is what catches an invented name, a number in
words, a negation, a hedge and an added claim alike.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from truthdeck.core.chat.wording.facts import Facts
from truthdeck.core.tables.schema import HOURS


class Doubt(Exception):
    """Why a sentence is not shown. The message never repeats the sentence's own claims."""


class Kind(Enum):
    FIGURE = auto()
    LABEL = auto()
    SIDE = auto()
    CONDITION = auto()
    MEASURE = auto()
    GROUP = auto()
    RANK = auto()
    DIRECTION = auto()
    DIFFERENCE = auto()
    BASELINE = auto()
    """Opens a clause about what is compared with: `against`, `than`."""
    PAUSE = auto()
    STOP = auto()
    VERB = auto()
    FILLER = auto()


@dataclass(frozen=True)
class Term:
    kind: Kind
    text: str
    """For a name, the result's own spelling. For a figure, its sign and digits."""
    index: int = 0
    """A label's place in its row; which side; a rank's or direction's sign."""
    unit: str = ""


_WORDS = {
    (Kind.PAUSE, 0): ",|:|(|)|and|while|but|followed by",
    (Kind.STOP, 0): ".|;",
    (Kind.BASELINE, 0): "against|compared with|compared to|versus|than|from",
    (Kind.VERB, 0): "is|are|was|were|has|have|had|came to|comes to|stood at|recorded|logged"
    "|accounted for|accounts for|went to",
    (Kind.FILLER, 0): "the|a|an|of|in|on|for|at|with|by|to|during|there",
}
_RANKS = {(Kind.RANK, 1): "the highest", (Kind.RANK, -1): "the lowest"}
_AMOUNT_RANKS = {(Kind.RANK, 1): "the most", (Kind.RANK, -1): "the least|the fewest"}
_COMPARISONS = {
    (Kind.DIRECTION, 1): "more|higher",
    (Kind.DIRECTION, -1): "less|fewer|lower",
    (Kind.DIRECTION, 0): "the same",
    (Kind.DIFFERENCE, 0): "difference of",
}
_TRENDS = {
    (Kind.DIRECTION, 1): "up|rose|grew|increased|increase|rise",
    (Kind.DIRECTION, -1): "down|fell|dropped|decreased|decrease|drop",
    (Kind.DIRECTION, 0): "unchanged",
}
OPERATIONS = {
    "average": ("average", "mean"),
    "median": ("median",),
    "min": ("minimum",),
    "max": ("maximum",),
    "distinct": ("distinct", "different"),
}
"""The words for each operation that a sentence must name. The first is the one to ask for."""

_HOURS = ("hours", "hour", HOURS)
_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?"
_WORD_END = r"(?!(?<=\w)\w)(?!(?<=\d)[.,]\d)"


def conditions(facts: Facts) -> dict[str, tuple[str, ...]]:
    """What bounds the figures, and so must be said, each with the ways to say it."""
    ways = [
        *((name,) for name in facts.names),
        *((f"excluding {name}", f"without {name}") for name in facts.excluded),
        *((f"{period} is partial", f"{period} is incomplete") for period in facts.partial),
        (facts.period,) if facts.period else (),
        (f"per {facts.per}",) if facts.per else (),
        OPERATIONS.get(facts.operation, ()),
    ]
    return {each[0]: each for each in ways if each}


def read(sentence: str, facts: Facts) -> list[Term]:
    """Raises Doubt at the first word that is neither from the result nor a plain joining word."""
    phrases = sorted(_phrases(facts), key=lambda phrase: -len(phrase[0]))
    patterns = [(re.compile(_pattern(text, term)), term) for text, term in phrases]
    figure = _figure_pattern(facts.unit)
    terms, at = [], 0
    while at < len(sentence):
        found, term = next(
            ((m, term) for pattern, term in patterns if (m := pattern.match(sentence, at))),
            (None, None),
        )
        number = figure.match(sentence, at)
        if number and (not found or number.end() > found.end()):
            found, term = number, _figure(number, facts.unit)
        if not (found and term):
            raise Doubt(_stray(sentence[at:]))
        terms.append(term)
        at = found.end() + sentence.startswith(" ", found.end())
    return terms


def _phrases(facts: Facts) -> Iterator[tuple[str, Term]]:
    """Where two are spelled alike, the earlier is meant."""
    for row in facts.rows:
        yield from ((name, Term(Kind.LABEL, name, n)) for n, name in enumerate(row.labels))
    yield from ((name, Term(Kind.SIDE, name, n)) for n, name in enumerate(facts.sides))
    for condition, ways in conditions(facts).items():
        yield from ((way, Term(Kind.CONDITION, condition)) for way in ways)
    yield from ((noun, Term(Kind.MEASURE, facts.measure)) for noun in _nouns(facts))
    if facts.unit == HOURS:
        yield from ((noun, Term(Kind.MEASURE, noun)) for noun in ("hours", "time"))
    yield from ((name, Term(Kind.GROUP, name, n)) for n, name in enumerate(facts.groups))
    for words in _vocabulary(facts):
        for (kind, index), spellings in words.items():
            yield from ((word, Term(kind, word, index)) for word in spellings.split("|"))


def _nouns(facts: Facts) -> tuple[str, ...]:
    if facts.operation == "count":
        return ("rows", "row", "entries", "entry")
    if facts.operation == "distinct":
        return (facts.measure, f"{facts.measure}s", f"{facts.measure} values")
    return (facts.measure,)


def _vocabulary(facts: Facts) -> Iterator[dict[tuple[Kind, int], str]]:
    yield from (_WORDS, _RANKS, _COMPARISONS)
    if facts.over_time:
        yield _TRENDS
    if facts.operation in ("sum", "count", "distinct"):
        yield _AMOUNT_RANKS
        yield {(Kind.FILLER, 0): "total|number of", (Kind.VERB, 0): "totalled|totaled"}
    if facts.unit == HOURS:
        yield {(Kind.VERB, 0): "spent|worked|took"}
    if not facts.sides and facts.rows[0].percent is not None:
        yield {(Kind.FILLER, 0): "share"}


def _pattern(text: str, term: Term) -> str:
    """Names are held to their exact spelling. Other words may open a sentence."""
    if term.kind in (Kind.MEASURE, Kind.GROUP):
        return f"(?i:{re.escape(text)}){_WORD_END}"
    if term.kind in (Kind.LABEL, Kind.SIDE) or not text[0].islower():
        return re.escape(text) + _WORD_END
    opening = rf"(?:^|(?<=\. )){re.escape(text[0].upper())}"
    return f"(?:{re.escape(text[0])}|{opening}){re.escape(text[1:])}{_WORD_END}"


def _figure_pattern(unit: str) -> re.Pattern[str]:
    spelled = "|".join(map(re.escape, _HOURS if unit == HOURS else (unit,))) or "(?!)"
    leading = "(?!)" if unit == HOURS else spelled
    return re.compile(
        rf"(?P<sign>[+−-]?)(?P<before>(?:{leading}) ?)?(?P<digits>{_NUMBER})"
        rf"(?: ?(?P<percent>%|percent)| ?(?P<after>{spelled}))?{_WORD_END}"
    )


def _figure(found: re.Match[str], unit: str) -> Term:
    written = found["sign"].replace("−", "-") + found["digits"].replace(",", "")
    own = unit if found["before"] or found["after"] else ""
    return Term(Kind.FIGURE, written, unit="%" if found["percent"] else own)


def _stray(rest: str) -> str:
    if rest[0] in '{}[]"|=<>`*':
        return "it holds markup or raw data, not a sentence"
    if rest[0].isdigit():
        return "it gives a number or a date that is not in the result"
    if rest[0].isupper():
        return "it gives a name that is not in the result"
    return "it says something that the result does not"
