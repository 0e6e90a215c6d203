"""A result's rows as a table for a width. Text gives way; a figure is never cut."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content

from truthdeck.core.chat.answer import Cell, Result
from truthdeck.core.tables.result import NO_LABEL, figure
from truthdeck.core.text import one_line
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


class Table:
    """The rows written out once, to be laid out for any width."""

    def __init__(self, result: Result, rows: Sequence[Sequence[Cell]]) -> None:
        units = result.units or (None,) * len(result.columns)
        self._columns = [
            _column(name, unit, [row[n] for row in rows])
            for n, (name, unit) in enumerate(zip(result.columns, units, strict=True))
        ]

    def widths(self, room: int) -> list[int]:
        """The widths of the columns that fit, from the left."""
        columns = list(self._columns)
        while len(columns) > 1 and span([column.least for column in columns]) > room:
            columns.pop()
        widths = [column.most for column in columns]
        for _ in range(span(widths) - room):
            spare = [n for n, column in enumerate(columns) if widths[n] > column.least]
            if not spare:
                break
            widths[max(spare, key=widths.__getitem__)] -= 1
        return widths

    def heading(self, widths: Sequence[int]) -> Content:
        cells = (
            _aligned(line(column.heading, HEADING), width, column.numeric)
            for column, width in zip(self._columns, widths, strict=False)
        )
        return joined(GAP, cells)

    def row(self, index: int, widths: Sequence[int], height: int = 1) -> Content:
        """One row, whose text may wrap over `height` lines."""
        cells = [
            _wrapped(column, index, width, height)
            for column, width in zip(self._columns, widths, strict=False)
        ]
        return lines(
            *(
                joined(
                    GAP,
                    (
                        cell[n] if n < len(cell) else " " * width
                        for cell, width in zip(cells, widths, strict=True)
                    ),
                )
                for n in range(max(map(len, cells)))
            )
        )


def span(widths: Sequence[int]) -> int:
    return sum(widths) + len(GAP) * (len(widths) - 1)


def amount(value: float, unit: str, *, signed: bool = False, decimals: int = 0) -> str:
    """`1,204.50 EUR`, `+12%`. Zeros are added up to `decimals`, so that points line up."""
    written = figure(value)
    if missing := max(decimals - _decimals(written), 0) * ("e" not in written):
        written += "." * ("." not in written) + "0" * missing
    return "+" * (signed and value > 0) + written + (unit if unit in ("", "%") else f" {unit}")


def number(cell: Cell) -> float | None:
    return None if isinstance(cell, bool | str) else cell


def _decimals(written: str) -> int:
    return len(written.partition(".")[2])


def _column(name: str, unit: str | None, values: Sequence[Cell]) -> _Column:
    if unit is None:
        cells = [NO_LABEL if v is None else one_line(str(v)[: 4 * _WIDEST_TEXT]) for v in values]
    else:
        figures = [n for n in map(number, values) if n is not None]
        decimals = min(max((_decimals(figure(n)) for n in figures), default=0), 2)
        cells = [
            str("–" if value is None else value)
            if (n := number(value)) is None
            else amount(n, unit, signed=name in SIGNED, decimals=decimals)
            for value in values
        ]
    natural = max(map(cell_len, cells), default=0)
    if unit is not None and natural < len(name):
        name = _SHORT_HEADINGS.get(name, name)
    return _Column(name, cells, unit is not None, min(natural, _WIDEST_TEXT))


def _wrapped(column: _Column, index: int, width: int, height: int) -> list[Content]:
    cell = line(column.cells[index], MUTED if column.cells[index] == NO_LABEL else "")
    parts = cell.wrap(width) if height > 1 and cell.cell_length > width else [cell]
    if len(parts) > height:
        parts[height - 1] = parts[height - 1].rstrip() + " " + parts[height] + "…"
    return [_aligned(part.rstrip(), width, column.numeric) for part in parts[:height]]


def _aligned(cell: Content, width: int, right: bool) -> Content:
    return fitted(cell.pad_left(max(width - cell.cell_length, 0)) if right else cell, width)
