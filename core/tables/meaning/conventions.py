"""Settling `1.234` and `03/04/2025` from the rest of the table, or saying that nothing does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from truthdeck.core.settings import DataSource
from truthdeck.core.tables.cells.dates import Moment
from truthdeck.core.tables.cells.numbers import Number
from truthdeck.core.tables.meaning.field import ask, setting
from truthdeck.core.tables.schema import Ambiguity

_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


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
    # Whatever writes 300 with no decimals would not write 1.2 as 1.200.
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
