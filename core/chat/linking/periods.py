"""Stretches of days, and the arithmetic of the calendar."""

from calendar import monthrange
from dataclasses import dataclass, replace
from datetime import date, timedelta

from truthdeck.core.tables.query.parts import Period

UNITS = ("day", "week", "month", "quarter", "year")
MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
DAYS_IN = {"day": 1, "week": 7}
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Span:
    """From one day to another, both included. `date.min` and `date.max` leave an end open."""

    start: date
    end: date
    yearless: bool = False
    """The question gave no year, so a neighbouring period may supply one."""
    relative: bool = False
    """It is relative to today, as `last year` is."""

    @property
    def has_year(self) -> bool:
        return not self.yearless and self.start.year == self.end.year

    @property
    def closed(self) -> bool:
        return self.start != date.min and self.end != date.max

    @property
    def period(self) -> Period:
        return Period(
            start=None if self.start == date.min else self.start,
            end=None if self.end == date.max else self.end,
        )

    def same(self, other: "Span") -> bool:
        return (self.start, self.end) == (other.start, other.end)

    @property
    def days(self) -> int:
        return (self.end - self.start).days + 1

    @property
    def months(self) -> int:
        """How many whole months it is; 0 if it starts or ends within one."""
        if self.start.day != 1 or self.end == date.max or (self.end + _DAY).day != 1:
            return 0
        return (self.end.year - self.start.year) * 12 + self.end.month - self.start.month + 1

    def moved(self, unit: str, count: int) -> "Span":
        if unit in DAYS_IN:
            step = timedelta(days=DAYS_IN[unit] * count)
            return Span(self.start + step, self.end + step)
        months = MONTHS_IN[unit] * count
        end = add_months(self.end, months)
        return Span(add_months(self.start, months), _month_end(end) if self.months else end)

    def previous(self) -> "Span":
        """The period of the same length that ends where this one starts."""
        return self.moved("month", -self.months) if self.months else self.moved("day", -self.days)

    def in_year(self, year: int) -> "Span":
        return self.moved("year", year - self.start.year)


@dataclass(frozen=True)
class Calendar:
    today: date
    week_start: int = 0
    """Monday is 0."""
    data_end: date | None = None
    has_years: bool = True
    """False where the table has no dates and no years, so that 2010 is only a number."""

    def around(self, day: date, unit: str) -> Span:
        """The day, week, month, quarter, half or year that holds `day`."""
        if unit in DAYS_IN:
            start = day - timedelta((day.weekday() - self.week_start) % DAYS_IN[unit])
            return Span(start, start + timedelta(DAYS_IN[unit] - 1))
        months = MONTHS_IN[unit]
        start = date(day.year, (day.month - 1) // months * months + 1, 1)
        return Span(start, add_months(start, months) - _DAY)

    def relative(self, unit: str, offset: int) -> Span:
        return replace(self.around(self.today, unit).moved(unit, offset), relative=True)

    def trailing(self, unit: str, count: int) -> Span:
        """So many days, weeks or months that end today."""
        return Span(Span(self.today, self.today).moved(unit, -count).start + _DAY, self.today)

    def numbered(self, unit: str, number: int, year: int | None = None) -> Span | None:
        """Month 3, quarter 1 or ISO week 10. Without a year, the latest that has begun."""
        if year is None:
            found = (self.numbered(unit, number, self._anchor.year - back) for back in range(7))
            return self._latest([period for period in found if period])
        try:
            if unit == "week":
                monday = date.fromisocalendar(year, number, 1)
                return self.around(monday, "week")
            return self.around(date(year, (number - 1) * MONTHS_IN[unit] + 1, 1), unit)
        except (KeyError, ValueError):
            return None

    def day(self, month: int, day: int, year: int | None = None) -> Span | None:
        if year is None:
            found = (self.day(month, day, self._anchor.year - back) for back in range(5))
            return self._latest([period for period in found if period])
        try:
            return self.around(date(year, month, day), "day")
        except ValueError:
            return None

    def weekday(self, weekday: int, *, before_today: bool) -> Span:
        back = (self.today.weekday() - weekday) % 7 or (7 if before_today else 0)
        return self.relative("day", -back)

    def until_today(self, period: Span) -> Span:
        return Span(period.start, min(period.end, max(self.today, period.start)))

    @property
    def _anchor(self) -> date:
        """Whoever says `March` of an export that ended long ago means a March in it."""
        end = self.data_end
        if end and end.year < self.today.year and (self.today - end).days > 92:
            return date(end.year, 12, 31) if end.month == 12 else end
        return self.today

    def _latest(self, periods: list[Span]) -> Span | None:
        begun = [period for period in periods if period.start <= self._anchor]
        return replace(begun[0], yearless=True) if begun else None


def spanning(first: Span, last: Span) -> Span | None:
    """From one period to another. An end without a year takes it from the other end."""
    wraps = (last.end.month, last.end.day) < (first.start.month, first.start.day)
    if first.yearless and (wraps or not last.yearless):
        first = first.in_year(last.end.year - wraps)
    elif last.yearless:
        last = last.in_year(first.start.year + wraps)
    if first.start > last.end:
        return None
    return Span(first.start, last.end, first.yearless and last.yearless)


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _month_end(day: date) -> date:
    return day.replace(day=monthrange(day.year, day.month)[1])
