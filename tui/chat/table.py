"""Lay out a result's rows for a width. Text is cut or dropped first, and a figure is never cut.

Rich's Table crops at the edge instead: in 38 columns it showed 2,234,567.89 as 2,23, and in 50 it
dropped a column without saying so.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content

from truthdeck.core.chat.answer import Cell, Result
from truthdeck.core.tables.query.result import NO_LABEL, figure
from truthdeck.core.text import one_line, printable
from truthdeck.tui.text import HEADING, MUTED, fitted, joined, line, lines

GAP = "  "
SIGNED = ("difference", "change")
_NARROWEST_TEXT = 10
_WIDEST_TEXT = 200
_SHORT_HEADINGS = {"difference": "diff."}


@dataclass(frozen=True)
class _Column:
    heading: str
    cells: Sequence[str]
    numeric: bool
    natural: int
    """The width of its widest cell."""

    @property
    def least(self) -> int:
        if self.numeric:
            return max(self.natural, min(cell_len(self.heading), _NARROWEST_TEXT))
        return min(self.most, _NARROWEST_TEXT)

    @property
    def most(self) -> int:
        return max(self.natural, cell_len(self.heading))


Widths = Mapping[int, int]
"""The columns that fit, by their place, each with its width."""


class Table:
    """The rows written out once, to be laid out for any width."""

    def __init__(self, result: Result, rows: Sequence[Sequence[Cell]]) -> None:
        units = result.units or (None,) * len(result.columns)
        self._columns = [
            _column(name, unit, [row[n] for row in rows])
            for n, (name, unit) in enumerate(zip(result.columns, units, strict=True))
        ]
        # Where room is short, groups keep their labels, and listed rows keep their figures.
        self._listed = is_listing(result)

    def widths(self, room: int) -> Widths:
        least = {n: column.least for n, column in enumerate(self._columns)}
        while len(least) > 1 and span(least.values()) > room:
            texts = [n for n in least if self._listed and not self._columns[n].numeric]
            del least[max(texts[2:] or least)]
        widths = {n: self._columns[n].most for n in least}
        for _ in range(span(widths.values()) - room):
            if spare := [n for n in widths if widths[n] > least[n]]:
                widths[max(spare, key=widths.__getitem__)] -= 1
        return widths

    def heading(self, widths: Widths) -> Content:
        columns = ((self._columns[n], width) for n, width in widths.items())
        return joined(GAP, (_aligned(line(c.heading, HEADING), w, c.numeric) for c, w in columns))

    def row(self, index: int, widths: Widths, height: int = 1) -> Content:
        """One row, whose text may wrap over `height` lines."""
        cells = [_wrapped(self._columns[n], index, width, height) for n, width in widths.items()]
        used = max(map(len, cells))
        for cell in cells:
            cell += [Content.blank(cell[0].cell_length)] * (used - len(cell))
        return lines(*(joined(GAP, parts) for parts in zip(*cells, strict=True)))


def is_listing(result: Result) -> bool:
    """Whether the rows are records, and not groups with their figures."""
    return result.call.tool != "query" or result.call.arguments.get("operation") == "list"


def span(widths: Collection[int]) -> int:
    return sum(widths) + len(GAP) * (len(widths) - 1)


def amount(value: float, unit: str, *, signed: bool = False, decimals: int = 0) -> str:
    """`1,204.50 EUR`, `+12%`. Zeros are added up to `decimals`, so that points line up."""
    written = figure(value)
    if missing := max(decimals - decimals_of(value), 0) * ("e" not in written):
        written += "." * ("." not in written) + "0" * missing
    return "+" * (signed and value > 0) + written + (unit if unit in ("", "%") else f" {unit}")


def number(cell: Cell) -> float | None:
    return None if isinstance(cell, bool | str) else cell


def _as_shown(value: str) -> str:
    """Measured in this form, since a control character takes a cell once it is made visible."""
    return printable(one_line(value[: 4 * _WIDEST_TEXT]))


def decimals_of(value: float | None) -> int:
    return min(len(figure(value or 0).partition(".")[2]), 2)


def _column(name: str, unit: str | None, values: Sequence[Cell]) -> _Column:
    if unit is None:
        cells = [NO_LABEL if v is None else _as_shown(str(v)) for v in values]
    else:
        decimals = max((decimals_of(number(value)) for value in values), default=0)
        cells = [
            str("–" if value is None else value)
            if (n := number(value)) is None
            else amount(n, unit, signed=name in SIGNED, decimals=decimals)
            for value in values
        ]
    natural = max(map(cell_len, cells), default=0)
    if unit is not None and natural < len(name):
        name = _SHORT_HEADINGS.get(name, name)
    return _Column(_as_shown(name), cells, unit is not None, min(natural, _WIDEST_TEXT))


def _wrapped(column: _Column, index: int, width: int, height: int) -> list[Content]:
    cell = line(column.cells[index], MUTED if column.cells[index] == NO_LABEL else "")
    parts = cell.wrap(width) if height > 1 and cell.cell_length > width else [cell]
    if len(parts) > height:
        parts[height - 1] = parts[height - 1].rstrip() + " " + parts[height] + "…"
    return [_aligned(part.rstrip(), width, column.numeric) for part in parts[:height]]


def _aligned(cell: Content, width: int, right: bool) -> Content:
    return fitted(cell.pad_left(max(width - cell.cell_length, 0)) if right else cell, width)
