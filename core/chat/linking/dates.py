"""Reading periods out of a question. The model never works out a date."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import pairwise

from truthdeck.core.chat.linking.periods import DAYS_IN, MONTHS_IN, UNITS, Calendar, Period, span
from truthdeck.core.chat.linking.terms import Rule, Term, rewrite

_DAY = timedelta(days=1)
_YEARS = range(1900, 2200)
_IN_FIGURES = re.compile(
    r"\d{4}[-/]W?\d+([-/]\d+)?|\d+/[\d/]+|\d+\. ?\d+\.( ?\d+)?|\d\d?\.\d{4}", re.I
)
_LONGEST = 1200
"""The most days, weeks or months that a period may reach back."""


@dataclass(frozen=True)
class Shift:
    """A period that is told from another: `the month before`, `the same period last year`."""

    unit: str | None
    """None for a step as long as the other period."""
    count: int = -1

    def of(self, other: Period, calendar: Calendar) -> Period:
        if self.unit is None:
            return other.previous()
        if other.months > MONTHS_IN.get(self.unit, 0):
            edge = other.start if self.count < 0 else other.end
            return calendar.around(edge, self.unit).moved(self.unit, self.count)
        return other.moved(self.unit, self.count)


@dataclass(frozen=True)
class Range(Period):
    """`From March to May` is one period, or two when the question asks for the change."""

    ends: tuple[Period, ...] = ()


def read_periods(question: str, terms: Sequence[Term], calendar: Calendar) -> list[Term]:
    """The terms, with those about dates joined into `period`, `shift` and `weekdays`."""
    literal = _with_dashes(question, [_literal(terms, at, calendar) for at in range(len(terms))])
    rules = [*_days(calendar), *_numbered(calendar), *_relative(calendar), *_joined(calendar)]
    return rewrite(question, literal, rules, "glue")


def _with_dashes(question: str, terms: Sequence[Term]) -> list[Term]:
    """A hyphen is part of a word, except in `Jan-Mar`, `Q1-Q3` and `1-15 May`."""
    dashed = list(terms[:1])
    for first, last in pairwise(terms):
        alike = (("month", "year"), ("month",)), (("number", "year"), ("number", "year", "prefix"))
        ranged = any(first.has(*before) and last.has(*after) for before, after in alike)
        if ranged and question[first.end : last.start] == "-":
            dashed.append(Term(first.end, last.start, "-", {"dash": True}))
        dashed.append(last)
    return dashed


def _literal(terms: Sequence[Term], at: int, calendar: Calendar) -> Term:
    """Years and dates in figures. One that reads both ways stays unread, and is asked about."""
    term = terms[at]
    if re.fullmatch(r"(19|20)\d\d", term.text) and _is_year(terms, at):
        return replace(term, senses={"year": int(term.text)})
    if term.has("value") or not _IN_FIGURES.fullmatch(term.text):
        return term
    found = {period for period in _readings(term.text, calendar) if period}
    if len(found) == 1:
        return replace(term, senses={"period": found.pop()})
    return replace(term, senses={"dates": sorted(found, key=lambda period: period.start)})


def _is_year(terms: Sequence[Term], at: int) -> bool:
    """`Over 2000` and `1950 euros` are amounts."""
    before, after = terms[max(at - 1, 0)], terms[min(at + 1, len(terms) - 1)]
    if not terms[at].has("number") or before.has("currency") or after.has("currency", "or_more"):
        return False
    if before.has("during", "month"):
        return True
    return not terms[at].text.endswith("00") and (before.has("in") or not before.has("relation"))


def _readings(text: str, calendar: Calendar) -> list[Period | None]:
    parts = [int(part) for part in re.findall(r"\d+", text)]
    if parts[0] in _YEARS:
        year, number, *day = parts
        if day:
            return [calendar.day(number, day[0], year)]
        return [calendar.numbered("week" if "w" in text.lower() else "month", number, year)]
    if parts[1] in _YEARS:
        return [calendar.numbered("month", parts[0], parts[1])]
    first, second, *given = parts
    full = given[0] + 2000 * (given[0] < 100) if given else None
    if full is not None and full not in _YEARS:
        return []
    day_first = calendar.day(second, first, full)
    return [day_first, calendar.day(first, second, full)] if "/" in text else [day_first]


def _days(calendar: Calendar) -> list[Rule]:
    def day(month: int, number: float, year: int | None = None) -> Period | None:
        return calendar.day(month, int(number), year) if number in range(1, 32) else None

    def days(month: int, first: float, last: float, year: int | None) -> Period | None:
        start, end = day(month, first, year), day(month, last, year)
        return span(start, end) if start and end and first < last else None

    def day_first(number: float, month: int, year: int | None) -> Period | None:
        return day(month, number, year)

    def week(edge: Period, reach: int) -> Period | None:
        first, last = sorted((edge.start, edge.start + reach * _DAY))
        return Period(first, last) if edge.days == 1 else None

    nth = "NUMBER|ORDINAL"
    return [
        Rule("NUMBER th", "ordinal", int),
        Rule("YEAR unit=year", "year", int, tight=True),
        Rule(
            "YEAR? MONTH NUMBER unit=day to|dash NUMBER unit=day up_to?",
            "period",
            lambda year, month, first, last: days(month, first, last, year),
        ),
        Rule("YEAR? MONTH NUMBER unit=day", "period", lambda y, m, d: day(m, d, y), tight=True),
        Rule(
            f"from|between? MONTH {nth} dash|to|until|and {nth} YEAR?",
            "period",
            days,
            unless="month",
        ),
        Rule(
            f"from|between? {nth} dash|to|until|and {nth} MONTH YEAR?",
            "period",
            lambda first, last, month, year: days(month, first, last, year),
        ),
        Rule("weekday? ORDINAL MONTH YEAR?", "period", day_first),
        Rule(f"weekday? MONTH {nth} YEAR?", "period", day, unless="month most largest counter"),
        Rule("weekday? NUMBER MONTH YEAR?", "period", day_first),
        Rule("week_from weekday? PERIOD", "period", lambda it: week(it, 6)),
        Rule("week_to weekday? PERIOD", "period", lambda it: week(it, -6)),
    ]


def _numbered(calendar: Calendar) -> list[Rule]:
    def numbered(unit: str, number: float, year: int | None = None) -> Period | None:
        whole = number in range(1, 54) and unit not in ("day", "year")
        return calendar.numbered(unit, int(number), year) if whole else None

    def last_month_called(month: int) -> Period | None:
        found = numbered("month", month)
        return found and found.moved("year", -(found.end >= calendar.today))

    def part(number: int, unit: str, whole: Period) -> Period | None:
        """The first week of March, or the last month of 2024 when `number` is -1."""
        if unit == "half" and whole.months == 1:
            middle = whole.start + timedelta(15)
            return Period(whole.start, middle - _DAY) if number == 1 else Period(middle, whole.end)
        if unit not in (*DAYS_IN, *MONTHS_IN) or number > whole.days:
            return None
        edge = whole.end + _DAY if number < 0 else whole.start
        steps = number if number < 0 else number - 1
        start, after = (Period(edge, edge).moved(unit, n).start for n in (steps, steps + 1))
        found = Period(start, after - _DAY)
        return (
            found
            if whole.start <= start and found.end <= whole.end and not found.same(whole)
            else None
        )

    def parts(first: int, count: float, unit: str, whole: Period) -> Period | None:
        ends = [part(n, unit, whole) for n in sorted((first, first * int(count)))]
        return span(ends[0], ends[1]) if ends[0] and ends[1] else None

    this_year = calendar.relative("year", 0)
    return [
        Rule("PREFIX NUMBER YEAR?", "period", numbered, tight=True),
        Rule("unit=week NUMBER YEAR?", "period", lambda n, y: numbered("week", n, y), tight=True),
        Rule("unit=quarter NUMBER", "period", lambda n: numbered("quarter", n), tight=True),
        Rule("HALF", "period", lambda number: numbered("half", number)),
        Rule("last MONTH", "period", last_month_called),
        Rule("this MONTH", "period", lambda month: numbered("month", month, calendar.today.year)),
        Rule("MONTH", "period", lambda month: numbered("month", month)),
        Rule(
            "unit=month PERIOD", "period", lambda it: it if it.months == 1 else None, after="glue"
        ),
        Rule("unit=year YEAR", "year", int, after="in glue"),
        Rule("YEAR", "period", lambda year: calendar.numbered("year", 1, year)),
        Rule("same UNIT|SPAN last|previous unit=year", "shift", lambda _: Shift("year")),
        Rule("same UNIT|SPAN last|previous UNIT", "shift", lambda _, unit: Shift(unit)),
        Rule("this unit=year", "period", lambda: this_year),
        Rule("last unit=year", "period", lambda: calendar.relative("year", -1)),
        Rule("ORDINAL unit=half of unit=year", "period", lambda n: part(n, "half", this_year)),
        Rule("ORDINAL UNIT in? PERIOD", "period", part, after="glue in"),
        Rule("last UNIT of PERIOD", "period", lambda unit, whole: part(-1, unit, whole)),
        Rule("ordinal=1 NUMBER UNIT of PERIOD", "period", lambda *rest: parts(1, *rest)),
        Rule("last NUMBER UNIT of PERIOD", "period", lambda *rest: parts(-1, *rest)),
        Rule("ORDINAL unit=quarter", "period", lambda number: numbered("quarter", number)),
        Rule("ORDINAL unit=half", "period", lambda number: numbered("half", number)),
        Rule("NUMBER unit=quarter", "period", lambda n: numbered("quarter", n), after="glue in"),
        Rule(
            "unit=week of PERIOD",
            "period",
            lambda it: (it.days == 1 and calendar.around(it.start, "week")) or None,
        ),
    ]


def _relative(calendar: Calendar) -> list[Rule]:
    def relative(unit: str, offset: float) -> Period | None:
        known = unit in (*DAYS_IN, *MONTHS_IN) and abs(offset) in range(_LONGEST)
        return calendar.relative(unit, int(offset)) if known else None

    def trailing(count: float, unit: str) -> Period | None:
        return calendar.trailing(unit, int(count)) if count and relative(unit, count) else None

    def whole(count: float, unit: str) -> Period | None:
        first, last = relative(unit, -count), relative(unit, -1)
        return span(first, last) if first and last else None

    def weekend(days: tuple[int, ...]) -> Period | None:
        sunday = calendar.weekday(6, before_today=True)
        return Period(sunday.start - _DAY, sunday.end) if days == (6, 7) else None

    def weekday_of(day: int, week: Period) -> Period | None:
        found = week.start + timedelta((day - 1 - week.start.weekday()) % 7)
        return Period(found, found) if week.days == 7 else None

    return [
        Rule("RELATIVE", "period", lambda said: relative(*said)),
        Rule("OFFSET", "period", lambda offset: relative("day", offset)),
        Rule("this_year", "period", lambda: relative("year", 0)),
        Rule("last_year", "period", lambda: relative("year", -1)),
        Rule("last|past|previous NUMBER whole UNIT", "period", whole),
        Rule("last|past|previous NUMBER UNIT", "period", trailing),
        Rule("last|past fortnight", "period", lambda: trailing(2, "week")),
        Rule("NUMBER UNIT ago", "period", lambda count, unit: relative(unit, -count)),
        Rule("ago_first NUMBER UNIT", "period", lambda count, unit: relative(unit, -count)),
        Rule("UNIT before last", "period", lambda unit: relative(unit, -2), unless="unit"),
        Rule("this UNIT", "period", lambda unit: relative(unit, 0)),
        Rule("last UNIT", "period", lambda unit: relative(unit, -1)),
        Rule("UNIT last_after", "period", lambda unit: relative(unit, -1)),
        Rule("past UNIT", "period", lambda unit: trailing(1, unit)),
        Rule("next UNIT", "period", lambda unit: relative(unit, 1)),
        Rule(
            "UNIT so_far", "period", lambda u: (it := relative(u, 0)) and calendar.until_today(it)
        ),
        Rule("TO_DATE", "period", lambda unit: calendar.until_today(calendar.relative(unit, 0))),
        Rule("last|past|this WEEKDAYS", "period", weekend),
        Rule("WEEKDAY PERIOD", "period", weekday_of),
        Rule("last WEEKDAY", "period", lambda day: calendar.weekday(day - 1, before_today=True)),
        Rule("by|per WEEKDAY", "weekdays", lambda day: (day,)),
        Rule("this? WEEKDAY", "period", lambda day: calendar.weekday(day - 1, before_today=False)),
        Rule("same? unit|span? unit=year earlier|ago", "shift", lambda: Shift("year")),
        Rule("UNIT ago|earlier", "shift", Shift, unless="period"),
        Rule("UNIT later", "shift", lambda unit: Shift(unit, 1), unless="period"),
        Rule("previous UNIT", "shift", Shift),
        Rule("previous span|number", "shift", lambda: Shift(None)),
        Rule("span|number earlier", "shift", lambda: Shift(None), unless="period"),
        Rule("last", "shift", lambda: Shift(None), after="versus than", unless="rows number names"),
        Rule("PRIOR", "shift", Shift),
    ]


def _joined(calendar: Calendar) -> list[Rule]:
    def dated(inner: Period, year: Period) -> Period | None:
        fits = inner.yearless and year.months == 12 and inner.days != 7
        return inner.in_year(year.start.year) if fits else None

    def ranged(first: Period, last: Period) -> Range | None:
        whole = span(first, last)
        if whole is None:
            return None
        ends = first.in_year(whole.start.year), last.in_year(whole.end.year)
        return Range(whole.start, whole.end, whole.yearless, ends=ends)

    def since(period: Period) -> Period:
        return Period(period.start, max(calendar.today, period.end))

    def current(unit: str) -> Period | None:
        return calendar.relative(unit, 0) if unit in UNITS else None

    def edge(period: Period, at_end: bool) -> Period:
        day = period.end if at_end else period.start
        return Period(day, day, period.yearless)

    return [
        Rule("PERIOD in? PERIOD", "period", dated),
        Rule("PERIOD PERIOD", "period", lambda year, inner: dated(inner, year), tight=True),
        Rule(
            "UNIT before PERIOD",
            "period",
            lambda unit, it: Shift(unit).of(it, calendar),
            after="glue",
        ),
        Rule("UNIT", "period", current, after="start"),
        Rule(
            "from start PERIOD", "period", lambda it: since(edge(it, False)), unless="to until dash"
        ),
        Rule("start PERIOD", "period", lambda period: edge(period, False), after="since from"),
        Rule("end PERIOD", "period", lambda period: edge(period, True), after="until to"),
        Rule("between PERIOD and PERIOD", "period", ranged),
        Rule("from|since PERIOD dash|to|until PERIOD", "period", ranged),
        Rule("PERIOD dash|to|until PERIOD up_to?", "period", ranged),
        Rule("since|from PERIOD so_far", "period", since),
        Rule("PERIOD so_far", "period", calendar.until_today),
        Rule("since PERIOD", "period", since),
        Rule("from? PERIOD onwards", "period", since),
        Rule("after PERIOD", "period", lambda period: Period(period.end + _DAY, date.max)),
        Rule("before PERIOD", "period", lambda period: Period(date.min, period.start - _DAY)),
        Rule("until PERIOD", "period", lambda period: Period(date.min, period.end)),
        Rule("PERIOD up_to", "period", lambda period: Period(date.min, period.end)),
        Rule("so_far in? PERIOD", "period", calendar.until_today),
    ]
