"""Parse dates and timestamps. Both readings of `03/04/2025` are kept."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from typing import NamedTuple

from truthdeck.core.tables.cells.durations import parse_time
from truthdeck.core.tables.cells.numbers import tidy
from truthdeck.core.text import fold

_LANGUAGES = ("de", "cs", "sk", "fr", "es", "it", "pt", "nl", "pl", "sv", "ru")
_ENGLISH = "january february march april may june july august september october november december"
_ENGLISH_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_WEEKDAYS = "mon|tue|wed|thu|fri|sat|sun"

_ISO = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?|[12]\d{7}T\d{4}.*")
_TIME = re.compile(
    r"(?:,? (?:at |- )?|t)(\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?)"
    r" ?(z|utc|gmt)?(?:([-+]\d\d?):?(\d\d)?)?(?: [a-z]{3,4})?$"
)
_WEEKDAY = re.compile(rf"^(?:(?:{_WEEKDAYS})[a-z]*\.?,?|[a-z]{{2}}\.?,?|[^\W\d]+,) | ?\(\w+\)$")
_YEAR_FIRST = re.compile(r"([12]\d{3}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?) ?[.日일]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_YEAR_MONTH = re.compile(r"((?:19|20)\d\d)(?:[-/](\d\d)|年(\d\d?)月)")
_MONTH_YEAR = re.compile(r"(\d\d?)/((?:19|20)\d\d)")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_NAME = r"(?P<month>[^\W\d]{3,})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_NAMED = (
    re.compile(rf"{_DAY}[-/ ]?(?:de |of )?{_NAME},?[-/ ]?(?:de )?{_YEAR}"),
    re.compile(rf"{_NAME}[-/ ]{_DAY},?[-/ ]{_YEAR}"),
    re.compile(rf"(?P<year>\d{{4}})[-/ ]{_NAME}[-/ ]{_DAY}"),
    re.compile(rf"{_NAME}[-/ ](?P<year>\d{{4}})(?P<day>)"),
)
_STAMPS = (
    (re.compile(r"^(.* \d\d?) (\d\d:\d\d:\d\d(?: [a-z]{3,4})?) (\d{4})"), r"\1 \3 \2"),
    (re.compile(r"(?<=/\d{4}):(?=\d\d:)"), " "),
    (re.compile(r"(?<=[-+]\d{4}) \(.*\)$"), ""),
    (re.compile(r"(?<=:\d\d:\d\d):(?=\d{3}$)"), "."),
)
"""Rewrites that put the timestamps of git, web servers, JavaScript and banks in the usual order."""
_LONGEST_STAMP = 90
_SERIAL_ZERO = datetime(1899, 12, 30)
_JULIAN_SERIAL_ZERO = 2_415_018.5
_ERAS = {"r": 2018, "令和": 2018, "h": 1988, "平成": 1988, "s": 1925, "昭和": 1925}
_ERAS |= {"令": 2018, "平": 1988, "昭": 1925, "民國": 1911, "民国": 1911}
"""The year before each era of Japan and Taiwan began."""
_ERA_YEAR = re.compile(
    rf"^(?:({'|'.join(_ERAS)})\.? ?(\d{{1,3}}|元)|(1[0-2]\d)(?=/\d\d/\d\d$))(?=[-/.年])"
)
_BUDDHIST_YEARS = range(2500, 2620)


class Moment(NamedTuple):
    """A date's value if its day comes first, and if its month does."""

    dmy: datetime | None
    mdy: datetime | None
    dotted: bool = False
    """Whether it is written with dots, which means that the day comes first."""
    whole_month: bool = False
    ymd: datetime | None = None
    """Its value if a year of two digits comes first."""

    @property
    def ambiguous(self) -> bool:
        return None not in (self.dmy, self.mdy) and self.dmy != self.mdy

    @property
    def order(self) -> str:
        """The order that it proves, if any."""
        return "" if bool(self.dmy) == bool(self.mdy) else "dmy" if self.dmy else "mdy"

    def value(self, order: str) -> datetime | None:
        if self.dmy and self.dmy == self.mdy and not self.ymd:
            return self.dmy
        return {"dmy": self.dmy, "mdy": self.mdy, "ymd": self.ymd}.get(order, self.dmy or self.mdy)


def parse_moment(text: str) -> Moment | None:
    text = tidy(text)
    if _ISO.fullmatch(text):
        try:
            moment = datetime.fromisoformat(text)
            return Moment(moment, moment)
        except ValueError:
            pass  # Its time may be in a spelling that is handled below.
    if not 6 <= len(text) <= _LONGEST_STAMP:
        return None
    text = fold(" ".join(text.split()))
    for spelling, usual in _STAMPS if ":" in text else ():
        text = spelling.sub(usual, text)
    clock = _TIME.search(text)
    day = _parse_day(text[: clock.start()] if clock else text)
    if day is None or clock is None:
        return day
    hours = parse_time(clock[1])
    if hours is None or abs(int(clock[3] or 0)) > 14:
        return None
    zone = UTC if clock[2] else None
    if clock[3]:
        minutes = int(clock[3][0] + (clock[4] or "0"))
        zone = timezone(timedelta(hours=int(clock[3]), minutes=minutes))
    since = timedelta(milliseconds=round(hours * 3_600_000))
    dmy, mdy, ymd = (
        each and (each + since).replace(tzinfo=zone) for each in (day.dmy, day.mdy, day.ymd)
    )
    return day._replace(dmy=dmy, mdy=mdy, ymd=ymd)


def from_number(number: float, epoch: int = 1970) -> datetime | None:
    """A spreadsheet serial, a Julian day, 20250304, or seconds or a finer unit since `epoch`."""
    if 20_000 <= number <= 80_000:
        return _SERIAL_ZERO + timedelta(seconds=round(number * 86_400))
    if 2_440_000 <= number <= 2_490_000:
        return _SERIAL_ZERO + timedelta(seconds=round((number - _JULIAN_SERIAL_ZERO) * 86_400))
    if 19_000_101 <= number <= 21_001_231:
        digits = int(number)
        return _day(digits // 10_000, digits // 100 % 100, digits % 100)
    if 1.2e16 <= number <= 1.5e16:  # Windows and browsers count microseconds from 1601.
        return datetime(1601, 1, 1, tzinfo=UTC) + timedelta(microseconds=number)
    for per_second in (1, 1e3, 1e6, 1e9):
        if (6e8 if epoch == 1970 else 2e8) <= number / per_second <= 4.2e9:
            return datetime(epoch, 1, 1, tzinfo=UTC) + timedelta(seconds=number / per_second)
    return None


def may_count_from_2001(numbers: Sequence[float]) -> bool:
    """Whether stamps are recent if they count from 2001, as on Apple's systems.

    Counted from 1970, the same stamps would all be decades old.
    """
    latest = datetime.now(UTC) + timedelta(days=90)
    pairs = [(from_number(number, 2001), from_number(number)) for number in numbers if number]
    return bool(pairs) and all(new and new != old and new < latest for new, old in pairs)


def english_month(name: str) -> int | None:
    return _place(name, _ENGLISH)


def english_weekday(name: str) -> int | None:
    return _place(name, _ENGLISH_DAYS)


def _place(name: str, names: str) -> int | None:
    """The number of the name that this is, in full or cut to three or four letters."""
    name = fold(name).rstrip(".")
    numbered = enumerate(names.split(), 1)
    return next((n for n, full in numbered if name in (full, full[:3], full[:4])), None)


def month_number(name: str) -> int | None:
    return english_month(name) or _foreign_months().get(fold(name).rstrip("."))


def _parse_day(text: str) -> Moment | None:
    text = _ERA_YEAR.sub(_western_year, _WEEKDAY.sub("", text))
    if found := _YEAR_LAST.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), full_year(found[4])
        dmy, mdy = _day(year, second, first), _day(year, first, second)
        short = len(found[1]) == len(found[4]) == 2
        ymd = _day(full_year(found[1]), second, int(found[4])) if short else None
        return Moment(dmy, mdy, dotted=found[2] == ".", ymd=ymd) if dmy or mdy or ymd else None
    if found := _YEAR_FIRST.fullmatch(text):
        return _certain(int(found[1]), int(found[2]), found[3])
    if found := _YEAR_MONTH.fullmatch(text):
        return _certain(int(found[1]), int(found[2] or found[3]), "")
    if found := _MONTH_YEAR.fullmatch(text):
        return _certain(int(found[2]), int(found[1]), "")
    for pattern in _NAMED:
        if (found := pattern.fullmatch(text)) and (month := month_number(found["month"])):
            return _certain(full_year(found["year"]), month, found["day"])
    return None


def _western_year(era: re.Match[str]) -> str:
    """`H30` is 2018. Taiwan's years are also written with no era, as in `112/01/05`."""
    return str(_ERAS[era[1] or "民國"] + int((era[2] or era[3]).replace("元", "1")))


def _certain(year: int, month: int, day: str) -> Moment | None:
    moment = _day(year, month, int(day or 1))
    return Moment(moment, moment, whole_month=not day) if moment else None


def _day(year: int, month: int, day: int) -> datetime | None:
    year -= 543 if year in _BUDDHIST_YEARS else 0
    try:
        return datetime(year, month, day) if 1000 <= year < 3000 else None
    except ValueError:
        return None


def full_year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 69 else 1900)


@cache
def _foreign_months() -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        fold(name).rstrip("."): number
        for language in reversed(_LANGUAGES)
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }
