"""Read the years, decades and dates that a question writes in digits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.periods import Calendar, Span
from truthdeck.core.chat.linking.senses import (
    YEAR,
    Bound,
    Currency,
    Month,
    Number,
    OrMore,
    Prefix,
    Year,
)
from truthdeck.core.chat.linking.terms import Term, joined
from truthdeck.core.chat.linking.value_names import Named

_YEARS = range(1900, 2200)
_IN_FIGURES = re.compile(
    r"\d{4}[-/]W?\d+([-/]\d+)?|\d+/[\d/]+|\d+\. ?\d+\.( ?\d+)?|\d\d?\.\d{4}", re.I
)


@dataclass(frozen=True)
class EitherDate:
    """A date such as `5/3/2025`, which reads day first or month first."""

    spans: tuple[Span, ...]


def read_digits(question: str, terms: Sequence[Term], calendar: Calendar) -> list[Term]:
    found = _with_dashes(question, [_literal(terms, at, calendar) for at in range(len(terms))])
    return _with_decades(question, found) if calendar.has_years else found


def _with_decades(question: str, terms: list[Term]) -> list[Term]:
    """`The 1990s` and `the 90s`."""
    for at, (number, ending) in reversed(list(enumerate(pairwise(terms)))):
        whole = joined(question, [number, ending])
        if found := re.fullmatch(r"(19|20)?(\d0)['’]?s", whole.text):
            first = int((found[1] or "19") + found[2])
            if found[1] or question[: number.start].endswith("the "):
                span = Span(date(first, 1, 1), date(first + 9, 12, 31))
                terms[at : at + 2] = [whole.meaning(span)]
    return terms


def _with_dashes(question: str, terms: Sequence[Term]) -> list[Term]:
    """A hyphen is part of a word, except in `Jan-Mar`, `Q1-Q3` and `1-15 May`."""
    dashed = list(terms[:1])
    for first, last in pairwise(terms):
        months = first.has(Month, Year) and last.has(Month)
        numbers = first.has(Number, Year) and last.has(Number, Year, Prefix)
        if (months or numbers) and question[first.end : last.start] == "-":
            dashed.append(Term(first.end, last.start, "-", (Cue.DASH,)))
        dashed.append(last)
    return dashed


def _literal(terms: Sequence[Term], at: int, calendar: Calendar) -> Term:
    """Years and dates in digits."""
    term = terms[at]
    if re.fullmatch(r"(19|20)\d\d", term.text) and calendar.has_years and _is_year(terms, at):
        return term.meaning(Year(term.text))
    if term.has(Named) or not _IN_FIGURES.fullmatch(term.text):
        return term
    found = sorted(set(filter(None, _readings(term.text, calendar))), key=lambda span: span.start)
    if not found:
        return term
    return term.meaning(found[0] if len(found) == 1 else EitherDate(tuple(found)))


def _is_year(terms: Sequence[Term], at: int) -> bool:
    """`Over 2000` and `1950 euros` are amounts."""
    before, after = terms[max(at - 1, 0)], terms[min(at + 1, len(terms) - 1)]
    if not terms[at].has(Number) or before.has(Currency) or after.has(Currency, OrMore):
        return False
    if before.has(Cue.DURING, Month, YEAR):
        return True
    return not terms[at].text.endswith("00") and (before.has(Cue.IN) or not before.has(Bound))


def _readings(text: str, calendar: Calendar) -> list[Span | None]:
    parts = [int(part) for part in re.findall(r"\d+", text)]
    if parts[0] in _YEARS:
        year, number, *day = parts
        if day:
            return [calendar.day(number, day[0], year)]
        return [calendar.numbered("week" if "w" in text.lower() else "month", number, year)]
    if parts[1] in _YEARS:
        return [calendar.numbered("month", parts[0], parts[1])]
    first, second, *given = parts
    full = (given[0] + 2000 if given[0] < 100 else given[0]) if given else None
    if full is not None and full not in _YEARS:
        return []
    day_first = calendar.day(second, first, full)
    return [day_first, calendar.day(first, second, full)] if "/" in text else [day_first]
