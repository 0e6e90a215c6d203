"""What a sheet's ordinary row looks like. Headers, totals and notes are the rows that differ."""

import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from truthdeck.core.tables.cells.dates import parse_moment
from truthdeck.core.tables.cells.durations import parse_duration, parse_time
from truthdeck.core.tables.cells.numbers import is_placeholder, parse_number
from truthdeck.core.tables.sheet import Row

Shape = Literal["blank", "text", "figure", "date"]

_SAMPLE_ROWS = 300
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=8192)
def shape(text: str) -> Shape:
    if is_placeholder(text):
        return "blank"
    if not _DIGIT.search(text):
        return "text"
    if parse_number(text):
        return "figure"
    if parse_moment(text):
        return "date"
    return "text" if parse_duration(text) is None and parse_time(text) is None else "figure"


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def cell_at(cells: Sequence[str], at: int) -> str:
    return cells[at] if at < len(cells) else ""


@dataclass(frozen=True)
class Body:
    typed: dict[int, Shape]
    """The columns that hold dates or figures."""
    usual: frozenset[int]
    """The columns that nearly every row fills."""
    cells: float
    """How many cells a row typically fills."""

    @property
    def date(self) -> int | None:
        return next((at for at, kind in self.typed.items() if kind == "date"), None)

    def fits(self, cells: Sequence[str]) -> int:
        """How many typed columns hold what they should."""
        return sum(shape(cell_at(cells, at)) == kind for at, kind in self.typed.items())

    def misfits(self, cells: Sequence[str]) -> int:
        """How many typed columns hold something else."""
        return sum(shape(cell_at(cells, at)) not in (k, "blank") for at, k in self.typed.items())


def body_of(rows: Sequence[Row]) -> Body:
    sample = [row.cells for row in rows[:: len(rows) // _SAMPLE_ROWS + 1]]
    # A stray separator shifts the cells of its row, so the rare longer rows are not trusted.
    widths = sorted(map(len, sample))
    sample = [cells for cells in sample if len(cells) <= widths[int(0.95 * len(widths))]]
    figured = [cells for cells in sample if any(shape(c) in ("figure", "date") for c in cells)]
    # Title lines are narrow, and in a short file they can outnumber the rows.
    widest = max(map(filled, figured), default=0)
    wide = [cells for cells in figured if filled(cells) * 2 > widest]
    if len(figured) * 5 < len(sample) - 10 or not wide:
        return Body({}, frozenset(), max(map(filled, sample), default=0))
    if len(wide) * 5 < len(figured):
        wide = figured
    typed: dict[int, Shape] = {}
    usual = set()
    for at in range(max(map(len, wide))):
        shapes = Counter(shape(cell_at(cells, at)) for cells in wide)
        present = len(wide) - shapes.pop("blank", 0)
        if present >= 0.7 * len(wide):
            usual.add(at)
        for kind in ("figure", "date"):
            if shapes[kind] * 2 > present:
                typed[at] = kind
    # The date that most rows have goes first.
    typed = dict(sorted(typed.items(), key=lambda item: item[0] not in usual))
    return Body(typed, frozenset(usual), statistics.median(map(filled, wide)))
