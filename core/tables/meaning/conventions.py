"""Settling `1.234` and `03/04/2025` from the rest of the table, or saying that nothing does."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from truthdeck.core.settings import DataSource
from truthdeck.core.tables.cells.dates import Moment
from truthdeck.core.tables.cells.numbers import Number
from truthdeck.core.tables.meaning.field import setting


@dataclass(frozen=True)
class Settled:
    choice: str
    note: str = ""
    caveat: str = ""
    doubt: str = ""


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
    proven = marks(numbers.values()) or elsewhere
    example = next((text for text, number in numbers.items() if number and number.ambiguous), "")
    if source.decimal or len(proven) == 1 or not example:
        mark = source.decimal or min(proven, default=".")
        return Settled(mark, "decimal comma" if "," in marks(numbers.values()) else "")
    number = numbers[example]
    assert number is not None
    if not proven and not continental:
        fix = setting('decimal = ","')
        return Settled(
            ".", caveat=f"{name}: {example} is read as {number.point:.15g}; if not, {fix}"
        )
    fix = setting('decimal = "." or ","')
    readings = f"{number.point:.15g} or {number.comma:.15g}"
    return Settled(".", doubt=f"{name}: {example} could be {readings}; {fix}")


def settle_order(
    name: str, moments: Mapping[str, Moment | None], elsewhere: set[str], source: DataSource
) -> Settled:
    unclear = {text: moment for text, moment in moments.items() if moment and moment.ambiguous}
    proven = orders(moments.values())
    if not proven and unclear:
        proven = {"dmy"} if all(moment.dotted for moment in unclear.values()) else elsewhere
    if source.date_order or len(proven) == 1:
        order = source.date_order or min(proven)
        wording = "day first" if order == "dmy" else "month first"
        return Settled(order, wording if proven or unclear else "")
    if not unclear:
        return Settled("")
    example, moment = next(iter(unclear.items()))
    why = "its dates come in both orders" if proven else "day and month cannot be told apart"
    readings = f"{example} is {moment.dmy:%Y-%m-%d} or {moment.mdy:%Y-%m-%d}"
    fix = setting('date_order = "dmy" or "mdy"')
    return Settled("", doubt=f"{name}: {why} ({readings}); {fix}")
