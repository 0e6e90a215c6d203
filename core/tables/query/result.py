"""What a query gives back, and the one way in which its figures are written."""

import math
from dataclasses import dataclass
from datetime import date, time
from decimal import Decimal
from typing import Any, Literal

from truthdeck.core.scope import Scope
from truthdeck.core.tables.schema import Ambiguity, Value

NO_LABEL = "(none)"
"""How the group of rows with an empty label is shown. In `rows` its label is None."""

_DIGITS = 15


@dataclass(frozen=True)
class Heading:
    """One column of a result."""

    name: str
    kind: Literal["label", "period", "value", "share", "difference", "change"] = "label"
    """A `share` and a `change` are in per cent."""
    unit: str = ""

    @property
    def numeric(self) -> bool:
        return self.kind not in ("label", "period")


@dataclass(frozen=True, kw_only=True)
class Result:
    """Labels and periods come first in a row, then figures. Listed rows keep the file's order.

    Where no row matches there are no rows here either, never a zero.
    """

    headings: tuple[Heading, ...]
    rows: tuple[tuple[Value, ...], ...]
    scope: Scope
    warnings: tuple[str, ...] = ()
    """What a reader must know: a partial period, rows left out, mixed currencies."""
    caveats: tuple[str, ...] = ()
    """Assumptions that can change a figure, as clauses for the answer's sentence."""
    ambiguities: tuple[Ambiguity, ...] = ()
    """The questions that would settle those assumptions."""
    verdict: bool | None = None
    """The answer to `whether`."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(heading.name for heading in self.headings)

    def to_json(self) -> dict[str, object]:
        return {"columns": list(self.columns), "rows": [list(row) for row in self.rows]}


def exact(number: float, magnitude: float = 0) -> int | float:
    """A figure without binary noise. `magnitude` is the size of the terms that made it."""
    size = max(abs(number), magnitude)
    if size and not float(number).is_integer():
        number = round(number, _DIGITS - 1 - math.floor(math.log10(size)))
    return int(number) if float(number).is_integer() and size < 2**63 else number


def plain(value: Any) -> Value:
    """A value from DuckDB as JSON holds it."""
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, list):
        return ", ".join(map(str, value))
    if isinstance(value, float | Decimal):
        return exact(float(value)) if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)


def figure(number: float) -> str:
    """`1,234.5`: two decimals at most, unless that would hide the whole number."""
    if 0 < abs(number) < 0.01:
        return f"{number:.2g}"
    # The nudge rounds 0.125 and 2.675 up, as people and spreadsheets do.
    return f"{number + math.copysign(1e-9, number):,.2f}".rstrip("0").rstrip(".")


def shown(value: Value, heading: Heading) -> str:
    """A cell of a result as people read it."""
    if value is None:
        return "–" if heading.numeric else NO_LABEL
    if isinstance(value, str) or not heading.numeric:
        return str(value)
    sign = "+" if heading.kind in ("difference", "change") and value > 0 else ""
    return sign + figure(value) + ("%" if heading.unit == "%" else "")
