"""Read periods out of a question. The model never works out a date."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.dates_in_digits import read_digits
from truthdeck.core.chat.linking.periods import DAYS_IN, MONTHS_IN, UNITS, Calendar, Span, spanning
from truthdeck.core.chat.linking.senses import (
    DAY,
    HALF,
    MONTH,
    QUARTER,
    WEEK,
    YEAR,
    DayOffset,
    Half,
    Month,
    Number,
    Ordinal,
    Prefix,
    Prior,
    Rank,
    Relative,
    ToDate,
    Unit,
    Weekday,
    Weekdays,
    Year,
)
from truthdeck.core.chat.linking.terms import Maybe, Rule, Term, rewrite
from truthdeck.core.chat.linking.value_names import Named

_ONE_DAY = timedelta(days=1)
_LONGEST = 1200
"""The most days, weeks or months that a period may reach back."""
_THROUGH = Cue.DASH | Cue.TO | Cue.UNTIL
_RECENT = Cue.LAST | Cue.PAST | Cue.RECENT | Cue.PREVIOUS


@dataclass(frozen=True)
class Shift:
    """A period relative to another: `the month before`, `the same period last year`."""

    unit: str | None
    """None for a step as long as the other period."""
    count: int = -1

    def of(self, other: Span, calendar: Calendar) -> Span:
        if self.unit is None:
            return other.previous()
        if other.months > MONTHS_IN.get(self.unit, 0):
            edge = other.start if self.count < 0 else other.end
            return calendar.around(edge, self.unit).moved(self.unit, self.count)
        return other.moved(self.unit, self.count)


@dataclass(frozen=True)
class Range(Span):
    """`From March to May` is one period, or two when the question asks for the change."""

    ends: tuple[Span, ...] = ()


def read_periods(question: str, terms: Sequence[Term], calendar: Calendar) -> list[Term]:
    """The terms, with those about dates joined into a `Span`, a `Shift` or `Weekdays`."""
    rules = [*_days(calendar), *_numbered(calendar), *_relative(calendar), *_joined(calendar)]
    return rewrite(question, read_digits(question, terms, calendar), rules)


def _days(calendar: Calendar) -> list[Rule]:
    def day(month: int, number: float, year: int | None = None) -> Span | None:
        return calendar.day(month, int(number), year) if number in range(1, 32) else None

    def days(month: int, first: float, last: float, year: int | None) -> Span | None:
        start, end = day(month, first, year), day(month, last, year)
        return spanning(start, end) if start and end and first < last else None

    def week(edge: Span, reach: int) -> Span | None:
        first, last = sorted((edge.start, edge.start + reach * _ONE_DAY))
        return Span(first, last) if edge.days == 1 else None

    nth, year, weekday = (Number, Ordinal), Maybe(Year), Maybe(Weekday)
    opening, through = Maybe(Cue.FROM | Cue.BETWEEN), _THROUGH | Cue.AND
    return [
        Rule([Number, Cue.TH], Ordinal),
        Rule([Year, YEAR], Year, tight=True),
        Rule(
            [year, Month, Number, DAY, Cue.TO | Cue.DASH, Number, DAY, Maybe(Cue.UP_TO)],
            lambda year, month, first, last: days(month, first, last, year),
        ),
        Rule([year, Month, Number, DAY], lambda y, m, d: day(m, d, y), tight=True),
        Rule([opening, Month, nth, through, nth, year], days, unless=[Month]),
        Rule([opening, nth, through, nth, Month, year], lambda a, b, m, y: days(m, a, b, y)),
        Rule([weekday, Ordinal, Month, year], lambda _, d, m, y: day(m, d, y)),
        Rule(
            [weekday, Month, nth, year],
            lambda _, m, d, y: day(m, d, y),
            unless=[Month, Rank, Cue.COUNTER],
        ),
        Rule([weekday, Number, Month, year], lambda _, d, m, y: day(m, d, y)),
        Rule([Cue.WEEK_FROM, weekday, Span], lambda _, first: week(first, 6)),
        Rule([Cue.WEEK_TO, weekday, Span], lambda _, last: week(last, -6)),
    ]


def _numbered(calendar: Calendar) -> list[Rule]:
    def numbered(unit: str, number: float, year: int | None = None) -> Span | None:
        whole = number in range(1, 54) and unit not in ("day", "year")
        return calendar.numbered(unit, int(number), year) if whole else None

    def last_month_called(month: int) -> Span | None:
        found = numbered("month", month)
        return found and found.moved("year", -1 if found.end >= calendar.today else 0)

    def part(number: int, unit: str, whole: Span) -> Span | None:
        """The first week of March, or the last month of 2024 when `number` is -1."""
        if unit == "half" and whole.months == 1:
            middle = whole.start + timedelta(15)
            return Span(whole.start, middle - _ONE_DAY) if number == 1 else Span(middle, whole.end)
        if unit not in (*DAYS_IN, *MONTHS_IN) or number > whole.days:
            return None
        edge = whole.end + _ONE_DAY if number < 0 else whole.start
        steps = number if number < 0 else number - 1
        start, after = (Span(edge, edge).moved(unit, n).start for n in (steps, steps + 1))
        found = Span(start, after - _ONE_DAY)
        inside = whole.start <= start and found.end <= whole.end
        return found if inside and not found.same(whole) else None

    def parts(first: int, count: float, unit: str, whole: Span) -> Span | None:
        ends = [part(n, unit, whole) for n in sorted((first, first * int(count)))]
        return spanning(ends[0], ends[1]) if ends[0] and ends[1] else None

    this_year, placed = calendar.relative("year", 0), [Cue.GLUE | Cue.IN]
    same = [Cue.SAME, (Unit, Cue.SPAN), Cue.LAST | Cue.PREVIOUS]
    return [
        Rule([Prefix, Number, Maybe(Year)], numbered, tight=True),
        Rule([WEEK, Number, Maybe(Year)], lambda n, y: numbered("week", n, y), tight=True),
        Rule([QUARTER, Number], lambda n: numbered("quarter", n), tight=True),
        Rule([Half], lambda number: numbered("half", number)),
        Rule([Cue.LAST, Month], last_month_called),
        Rule([Cue.THIS, Month], lambda month: numbered("month", month, calendar.today.year)),
        Rule([Month], lambda month: numbered("month", month)),
        Rule([MONTH, Span], lambda span: span if span.months == 1 else None, after=[Cue.GLUE]),
        Rule([YEAR, Year], Year, after=[*placed, Cue.DURING]),
        Rule([Year], lambda year: calendar.numbered("year", 1, year)),
        Rule([*same, Unit], lambda _, unit: Shift(unit)),
        Rule([Cue.THIS, YEAR], lambda: this_year),
        Rule([Cue.LAST, YEAR], lambda: calendar.relative("year", -1)),
        Rule([Ordinal, HALF, Cue.OF, YEAR], lambda n: part(n, "half", this_year)),
        Rule([Ordinal, Unit, Maybe(Cue.IN), Span], part, after=placed),
        Rule([Cue.LAST, Unit, Cue.OF, Span], lambda unit, whole: part(-1, unit, whole)),
        Rule([Ordinal(1), Number, Unit, Cue.OF, Span], lambda *rest: parts(1, *rest)),
        Rule([Cue.LAST, Number, Unit, Cue.OF, Span], lambda *rest: parts(-1, *rest)),
        Rule([Ordinal, QUARTER], lambda number: numbered("quarter", number)),
        Rule([Ordinal, HALF], lambda number: numbered("half", number)),
        Rule([Number, QUARTER], lambda n: numbered("quarter", n), after=placed),
        Rule(
            [WEEK, Cue.OF, Span],
            lambda day: calendar.around(day.start, "week") if day.days == 1 else None,
        ),
    ]


def _relative(calendar: Calendar) -> list[Rule]:
    def relative(unit: str, offset: float) -> Span | None:
        known = unit in (*DAYS_IN, *MONTHS_IN) and abs(offset) in range(_LONGEST)
        return calendar.relative(unit, int(offset)) if known else None

    def trailing(count: float, unit: str) -> Span | None:
        return calendar.trailing(unit, int(count)) if count and relative(unit, count) else None

    def whole(count: float, unit: str) -> Span | None:
        first, last = relative(unit, -count), relative(unit, -1)
        return spanning(first, last) if first and last else None

    def so_far(unit: str) -> Span | None:
        current = relative(unit, 0)
        return current and calendar.until_today(current)

    def weekend(said: Weekdays) -> Span | None:
        sunday = calendar.weekday(6, before_today=True)
        return Span(sunday.start - _ONE_DAY, sunday.end) if said.days == (6, 7) else None

    def latest_weekday(day: Named | int) -> Span | None:
        """Where a column holds the weekday, `Saturday` is its value."""
        return None if isinstance(day, Named) else calendar.weekday(day - 1, before_today=False)

    def weekday_of(day: int, week: Span) -> Span | None:
        found = week.start + timedelta((day - 1 - week.start.weekday()) % 7)
        return Span(found, found) if week.days == 7 else None

    return [
        Rule([Relative], lambda said: relative(said.unit, said.offset)),
        Rule([DayOffset], lambda offset: relative("day", offset)),
        Rule([Cue.THIS_YEAR], lambda: relative("year", 0)),
        Rule([Cue.LAST_YEAR], lambda: relative("year", -1)),
        Rule([_RECENT, Number, Cue.WHOLE, Unit], whole),
        Rule([_RECENT, Number, Unit], trailing),
        Rule([Cue.LAST | Cue.PAST, Cue.FORTNIGHT], lambda: trailing(2, "week")),
        Rule([Number, Unit, Cue.AGO], lambda count, unit: relative(unit, -count)),
        Rule([Cue.AGO_FIRST, Number, Unit], lambda count, unit: relative(unit, -count)),
        Rule([Unit, Cue.BEFORE, Cue.LAST], lambda unit: relative(unit, -2), unless=[Unit]),
        Rule([Cue.THIS, Unit], lambda unit: relative(unit, 0)),
        Rule([Cue.LAST, Unit], lambda unit: relative(unit, -1)),
        Rule([Unit, Cue.LAST_AFTER], lambda unit: relative(unit, -1)),
        Rule([Cue.PAST, Unit], lambda unit: trailing(1, unit)),
        Rule([Cue.NEXT, Unit], lambda unit: relative(unit, 1)),
        Rule([Unit, Cue.SO_FAR], so_far),
        Rule([ToDate], so_far),
        Rule([Cue.LAST | Cue.PAST | Cue.THIS, Weekdays], weekend),
        Rule([Weekday, Span], weekday_of),
        Rule([Cue.LAST, Weekday], lambda day: calendar.weekday(day - 1, before_today=True)),
        Rule([Cue.THIS, Weekday], lambda day: calendar.weekday(day - 1, before_today=False)),
        Rule([Cue.BY | Cue.PER | Cue.ONE, Weekday], lambda day: Weekdays((day,))),
        Rule([Weekdays, Cue.OR, Weekday], lambda said, day: Weekdays((*said.days, day))),
        Rule([(Named, Weekday)], latest_weekday),
        Rule(
            [Maybe(Cue.SAME), Maybe((Cue.SPAN, Unit)), YEAR, Cue.EARLIER | Cue.AGO],
            lambda: Shift("year"),
            unless=[Span, Number],
        ),
        Rule([Unit, Cue.AGO | Cue.EARLIER], Shift, unless=[Span, Number]),
        Rule([Unit, Cue.LATER], lambda unit: Shift(unit, 1), unless=[Span, Number]),
        Rule([Cue.PREVIOUS, Unit], Shift),
        Rule([Cue.PREVIOUS, (Cue.SPAN, Number)], lambda: Shift(None)),
        Rule([(Cue.SPAN, Number), Cue.EARLIER], lambda: Shift(None), unless=[Span, Number]),
        Rule(
            [Cue.LAST],
            lambda: Shift(None),
            after=[Cue.VERSUS | Cue.THAN],
            unless=[Cue.ROWS, Number, Named],
        ),
        Rule([Prior], Shift),
    ]


def _joined(calendar: Calendar) -> list[Rule]:
    def dated(inner: Span, year: Span) -> Span | None:
        fits = inner.yearless and year.months == 12 and inner.days != 7
        return inner.in_year(year.start.year) if fits else None

    def ranged(first: Span, last: Span) -> Range | None:
        whole = spanning(first, last)
        if whole is None:
            return None
        ends = first.in_year(whole.start.year), last.in_year(whole.end.year)
        return Range(whole.start, whole.end, whole.yearless, ends=ends)

    def since(span: Span) -> Span:
        return Span(span.start, max(calendar.today, span.end))

    def until(span: Span) -> Span:
        return Span(date.min, span.end)

    def edge(day: date, span: Span) -> Span:
        return Span(day, day, span.yearless)

    starting = Cue.SINCE | Cue.FROM
    return [
        Rule([Span, Maybe(Cue.IN), Span], dated),
        Rule([Span, Span], lambda year, inner: dated(inner, year), tight=True),
        Rule([Unit, Cue.BEFORE, Span], lambda u, it: Shift(u).of(it, calendar), after=[Cue.GLUE]),
        Rule([Unit], lambda u: calendar.relative(u, 0) if u in UNITS else None, after=[Cue.START]),
        Rule([Cue.FROM, Cue.START, Span], lambda it: since(edge(it.start, it)), unless=[_THROUGH]),
        Rule([Cue.START, Span], lambda span: edge(span.start, span), after=[starting]),
        Rule([Cue.END, Span], lambda span: edge(span.end, span), after=[Cue.UNTIL | Cue.TO]),
        Rule([Cue.BETWEEN, Span, Cue.AND, Span], ranged),
        Rule([Maybe(starting), Span, _THROUGH, Span, Maybe(Cue.UP_TO)], ranged),
        Rule([starting, Span, Cue.SO_FAR], since),
        Rule([Span, Cue.SO_FAR], calendar.until_today),
        Rule([Cue.SINCE, Span], since),
        Rule([Maybe(Cue.FROM), Span, Cue.ONWARDS], since),
        Rule([Cue.AFTER, Span], lambda span: Span(span.end + _ONE_DAY, date.max)),
        Rule([Cue.BEFORE, Span], lambda span: Span(date.min, span.start - _ONE_DAY)),
        Rule([Cue.UNTIL, Span], until),
        Rule([Span, Cue.UP_TO], until),
        Rule([Cue.SO_FAR, Maybe(Cue.IN), Span], calendar.until_today),
    ]
