"""Decide what `1.234`, `03/04/2025` and `3:45` mean from the rest of the table, or ask."""

import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from truthdeck.core.settings import DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.dates import Moment, may_count_from_2001
from truthdeck.core.tables.cells.durations import SHORT_CLOCK, parse_duration
from truthdeck.core.tables.cells.numbers import Number, parse_number
from truthdeck.core.tables.meaning.column_draft import ask, setting
from truthdeck.core.tables.schema import Ambiguity

_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_CLOCK_PARTS = {"hours": "hours and minutes", "minutes": "minutes and seconds"}
_LONG_DAY_HOURS = 16


@dataclass(frozen=True)
class Settled:
    choice: str
    note: str = ""
    caveat: str = ""
    doubt: str = ""
    ambiguity: Ambiguity | None = None


def marks(numbers: Iterable[Number | None]) -> set[str]:
    """The decimal marks that these numbers prove."""
    return {number.mark for number in numbers if number} - {""}


def orders(moments: Iterable[Moment | None]) -> set[str]:
    """The orders of day and month that these dates prove."""
    return {moment.order for moment in moments if moment} - {""}


def settle_mark(
    name: str,
    numbers: Mapping[str, Number | None],
    elsewhere: set[str],
    continental: bool,
    source: DataSource,
) -> Settled:
    """`continental` is for a file with semicolons or dotted dates, where 1.234 may be large."""
    own = marks(numbers.values())
    unclear = {text: number for text, number in numbers.items() if number and number.ambiguous}
    # A program that writes 300 with no decimals would not write 1.2 as 1.200.
    padded = any(map(str.isdigit, numbers)) and any(text.endswith("0") for text in unclear)
    pointed = any("." in text for text in unclear)
    proven = own or (elsewhere - {"."} if padded and pointed else elsewhere)
    if source.decimal or len(proven) == 1 or not unclear:
        mark: str = source.decimal or min(proven or {"."})
        return Settled(mark, "decimal comma" if "," in own else "")
    example, number = next(iter(unclear.items()))
    point, comma = f"{number.point:.15g}", f"{number.comma:.15g}"
    options = {point: {"decimal": "."}, comma: {"decimal": ","}}
    question = ask(f"Which number is {example} in {name}?", options)
    if not (proven or continental or (padded and pointed)):
        if not pointed and (padded or any(text.endswith(",000") for text in unclear)):
            return Settled(".")
        return Settled(".", caveat=f"reading {example} as {point}", ambiguity=question)
    fix = setting('decimal = "." or ","')
    doubt = f"{name}: {example} could be {point} or {comma}; {fix}"
    return Settled(".", doubt=doubt, ambiguity=question)


def settle_order(
    name: str, moments: Mapping[str, Moment | None], elsewhere: set[str], source: DataSource
) -> Settled:
    unclear = {text: moment for text, moment in moments.items() if moment and moment.ambiguous}
    proven = orders(moments.values())
    if not source.date_order and (example := _year_may_be_first(moments)):
        fix = setting('date_order = "ymd", "dmy" or "mdy"')
        doubt = f"{name}: in {example} the year may be first or last; {fix}"
        return Settled("", doubt=doubt, ambiguity=_which_date(name, example, moments[example]))
    if not proven and unclear:
        proven = {"dmy"} if all(moment.dotted for moment in unclear.values()) else elsewhere
    if source.date_order or len(proven) == 1:
        order = source.date_order or min(proven)
        return Settled(order, _ORDERS[order] if proven or unclear else "")
    if not unclear:
        return Settled("")
    example, moment = next(iter(unclear.items()))
    for order in () if proven else ("dmy", "mdy"):
        # Over several years, these are the firsts of months, and not the first days of January.
        days = {day for each in unclear.values() if (day := each.value(order))}
        if {day.day for day in days} == {1} and len(days) > 3 and _days_spanned(days) > 300:
            return Settled(order, f"{_ORDERS[order]}, since each date is then the first of a month")
    why = "its dates come in both orders" if proven else "day and month cannot be told apart"
    readings = f"{example} is {moment.dmy:%Y-%m-%d} or {moment.mdy:%Y-%m-%d}"
    fix = setting('date_order = "dmy" or "mdy"')
    question = _which_date(name, example, moment._replace(ymd=None))
    return Settled("", doubt=f"{name}: {why} ({readings}); {fix}", ambiguity=question)


def _which_date(name: str, example: str, moment: Moment | None) -> Ambiguity:
    days = {order: moment and moment.value(order) for order in ("ymd", "dmy", "mdy")}
    options = {
        f"{day.day} {day:%B %Y} ({_ORDERS[order]})": {"date_order": order}
        for order, day in days.items()
        if day
    }
    return ask(f"Which date is {example} in {name}?", options)


def _year_may_be_first(moments: Mapping[str, Moment | None]) -> str:
    """An example, if dates like 25/03/04 lie far closer together with their year first."""
    short = {text: moment for text, moment in moments.items() if moment and moment.ymd}
    if len(short) < 0.9 * len(moments) or len(short) < 2:
        return ""
    first, last = (_days_spanned(m.value(order) for m in short.values()) for order in ("ymd", ""))
    return next(iter(short)) if last > max(4 * first, 3 * 365) else ""


def _days_spanned(moments: Iterable[datetime | None]) -> int:
    days = [moment.toordinal() for moment in moments if moment] or [0]
    return max(days) - min(days)


def settle_epoch(name: str, sample: Sequence[str], source: DataSource) -> Settled:
    """The year from which a column of numeric timestamps counts."""
    numbers = [number.value(".") or 0 for number in map(parse_number, sample) if number]
    if source.epoch or words.BIRTH.within(name) or not may_count_from_2001(numbers):
        return Settled(str(source.epoch or 1970))
    options = {"2001 (Apple)": {"epoch": 2001}, "1970 (Unix)": {"epoch": 1970}}
    question = ask("From which year do the timestamps count?", options)
    return Settled("2001", caveat=f"counting {name} from the year 2001", ambiguity=question)


def settle_short_clocks(name: str, texts: Sequence[str], headers: Sequence[str]) -> Settled:
    """Whether durations such as `42:30` start with `hours` or with `minutes`."""
    short = [found for text in texts if (found := SHORT_CLOCK.fullmatch(text.strip()))]
    if not short:
        return Settled("hours")
    leads = [int(found[1]) for found in short]
    full = [hours for text in texts if text.count(":") == 2 and (hours := parse_duration(text))]
    if full and min(full) >= 24 > max(leads):
        return Settled("hours")  # A spreadsheet adds the seconds only from 24 hours on.
    if full and min(full) >= 1 and max(leads) < 60:
        # The hours are left out where they are zero, or else the seconds are.
        has_seconds = any(text.count(":") == 2 and not text.endswith(":00") for text in texts)
        unit, sure = "minutes", has_seconds or max(leads) > max(_LONG_DAY_HOURS, *full)
    elif any(map(words.BRIEF.within, headers)):
        unit, sure = "minutes", words.BRIEF.within(name)
    else:
        # People round to five minutes, and a stopwatch does not.
        rounded = not any(int(found[2]) % 5 for found in short)
        long = statistics.median(leads) > _LONG_DAY_HOURS
        timed = (
            (long and max(leads) < 60)
            or words.TIMED_IF_CLOCK.within(name)
            or words.TIMED.within(name)
        )
        unit, sure = (
            "minutes" if timed and not rounded else "hours",
            rounded and not (long or timed),
        )
    example = short[0][0]
    if sure:
        return Settled(unit, f"{example} is {_CLOCK_PARTS[unit]}" if unit == "minutes" else "")
    options = {_CLOCK_PARTS[each]: {"units": {name: each}} for each in (unit, *_CLOCK_PARTS)}
    question = ask(f"What is {example} in {name}?", options)
    return Settled(unit, caveat=f"reading {example} as {_CLOCK_PARTS[unit]}", ambiguity=question)
