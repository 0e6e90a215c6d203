"""Separate a table's data rows from totals, notes and broken lines."""

import math
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.tables.cells.durations import parse_duration
from truthdeck.core.tables.cells.numbers import parse_number
from truthdeck.core.tables.header_words import BALANCE, STATED_BALANCE, TOTAL, is_header_word
from truthdeck.core.tables.schema import UNREADABLE
from truthdeck.core.tables.shape.typical_row import Body, cell_at, filled, shape
from truthdeck.core.tables.sheet import Row

TOTALS = "totals"
_NOTES = "notes"
_HEADERS = "repeated headers"
OTHER_TABLE = "part of another table"
_REST_OF_NUMBER = re.compile(r"\d{1,2}|\d{3}(?:\.\d+)?")

_LINES_NAMED = 5
_FEWEST_SUMMED_ROWS = 4
"""A last row that equals the sum of at least this many rows is a total, unless it is round."""


@dataclass(frozen=True)
class FilteredRows:
    rows: list[Row]
    """Each has exactly one cell for each name."""
    skipped: dict[str, int]
    notes: tuple[str, ...]
    errors: tuple[FileError, ...]


def follows_gap(rows: Sequence[Row], at: int) -> bool:
    """Whether a blank line comes just before this row."""
    if not 0 < at < len(rows):
        return False
    before, line = rows[at - 1], rows[at].line
    if before.line is None or line is None:
        return False
    return line - before.line > 1 + sum(text.count("\n") for text in before.cells)


@lru_cache(maxsize=8192)
def names_a_total(text: str) -> bool:
    return len(text) < 60 and (TOTAL.within(text) or BALANCE.within(text))


def filter_rows(path: Path, rows: Sequence[Row], names: Sequence[str], body: Body) -> FilteredRows:
    judge = _RowJudge(rows, names, body)
    lines: dict[str, list[int | None]] = {}
    errors = []
    for at, row in enumerate(rows):
        reason, fault = judge.take(at)
        if reason:
            lines.setdefault(reason, []).append(row.line)
        if fault:
            errors.append(FileError(path, fault, row.line))
    notes = tuple(
        f"left out as {reason}: line {', '.join(map(str, found[:_LINES_NAMED]))}"
        + (", …" if len(found) > _LINES_NAMED else "")
        for reason, found in lines.items()
        if reason != UNREADABLE and found[0]
    )
    skipped = {reason: len(found) for reason, found in lines.items()}
    return FilteredRows(judge.kept, skipped, notes, tuple(errors))


class _RowJudge:
    """Judges rows in order, since a total is known by the rows above it."""

    def __init__(self, rows: Sequence[Row], names: Sequence[str], body: Body) -> None:
        self.rows = rows
        self.names = list(names)
        self.body = body
        self.date = body.date if body.date in body.usual else None
        self.kept: list[Row] = []
        self._figures = [at for at in range(len(names)) if body.typed.get(at) == "figure"]
        self._texts = [at for at in range(len(names)) if at not in body.typed]
        self._running = {(at, mark): array("d", [0]) for at in self._figures for mark in ".,"}
        self._short_rows = sum(len(row.cells) < len(names) for row in rows)
        self._last_total = 0
        self._in_footer = self._in_other_table = False
        self._last_ordinary = next(
            (at for at in reversed(range(len(rows))) if self._is_ordinary(rows[at].cells)), -1
        )

    def take(self, at: int) -> tuple[str, str]:
        """Keep a row, or give the reason not to, and the fault to report if there is one."""
        line, cells = self.rows[at]
        trailing = at > self._last_ordinary >= 0
        self._in_footer |= trailing and follows_gap(self.rows, at)
        width = len(self.names)
        if list(cells) == self.names:
            self._in_other_table = False
            return _HEADERS, ""
        if self._in_other_table:
            return OTHER_TABLE, ""
        if not self._in_footer and self._starts_a_table(at):
            self._in_other_table = True
            return OTHER_TABLE, "starts another table, which is left out; give it its own file"
        if self._is_total(at):
            self._last_total = len(self.kept)
            self._in_footer |= trailing
            return TOTALS, ""
        if self._is_note(cells, trailing):
            return (_NOTES, "") if trailing else (UNREADABLE, "is not a row of the table")
        if len(cells) > width and (any(cells[width:]) or self._splits_a_number(cells)):
            return UNREADABLE, f"has {len(cells)} fields, not {width}; quote any separator in text"
        if len(cells) < width and not (self._is_whole(cells) or self._is_trimmed(cells)):
            return UNREADABLE, f"has only {len(cells)} of {width} fields"
        if len(cells) != width:
            cells = [cell_at(cells, n) for n in range(width)]
        self.kept.append(Row(line, cells))
        return "", ""

    def _starts_a_table(self, at: int) -> bool:
        """Whether a row is a header of its own, after a blank line or a title."""
        cells = self.rows[at].cells
        if not self.kept or self._is_dated(cells):
            return False
        apart = follows_gap(self.rows, at) or filled(self.rows[at - 1].cells) == 1
        if not apart or self.body.fits(cells) or filled(cells) < 2:
            return False
        over_figures = any(shape(cell_at(cells, n)) == "text" for n in self._figures)
        renamed = [text.lower() for text in cells] == [name.lower() for name in self.names]
        return over_figures and not renamed and any(map(is_header_word, cells))

    def _splits_a_number(self, cells: Sequence[str]) -> bool:
        """Whether an unquoted 1,234.50 has spilled into a column of text."""
        return any(
            at + 1 in self._texts and _REST_OF_NUMBER.fullmatch(cells[at + 1])
            for at in self._figures
        )

    def _is_dated(self, cells: Sequence[str]) -> bool:
        return self.date is not None and shape(cell_at(cells, self.date)) == "date"

    def _is_ordinary(self, cells: Sequence[str]) -> bool:
        if self.date is not None:
            return self._is_dated(cells)
        return self._is_whole(cells) and not any(map(names_a_total, cells))

    def _is_whole(self, cells: Sequence[str]) -> bool:
        """Whether a row has every date and figure that rows usually have."""
        wanted = ((at, kind) for at, kind in self.body.typed.items() if at in self.body.usual)
        return all(shape(cell_at(cells, at)) == kind for at, kind in wanted)

    def _is_trimmed(self, cells: Sequence[str]) -> bool:
        """Whether a row is short only because this file leaves empty cells off its rows' ends."""
        habit = self._short_rows > max(3, 0.3 * len(self.rows))
        return habit and self.body.fits(cells) > 0 and not self.body.misfits(cells)

    def _is_note(self, cells: Sequence[str], trailing: bool) -> bool:
        if self._is_dated(cells):
            return False
        if self._in_footer and (self.date is not None or filled(cells) < self.body.cells):
            return True
        if cells[0].startswith(("```", "# ")) and filled(cells) == 1 < len(self.names):
            return True
        if self.date is None or filled(cells) >= self.body.cells:
            return False
        in_words = not any(map(str.isdigit, cell_at(cells, self.date)))
        captioned = trailing and in_words and bool(cell_at(cells, self.date))
        # A deal that is still open has its labels, and no date or amount yet.
        pending = (
            len(cells) == len(self.names) and filled(cells) > 1 and not self.body.misfits(cells)
        )
        return captioned or not (self.body.fits(cells) or pending)

    def _is_total(self, at: int) -> bool:
        cells = self.rows[at].cells
        if self._is_dated(cells):
            # `Total` is also a petrol station, so a dated row needs more than the word.
            words = [text for n in self._texts if names_a_total(text := cell_at(cells, n))]
            return bool(words) and (
                any(map(STATED_BALANCE.whole, words)) or self._adds_up(cells, 1)
            )
        words = [text for text in cells if names_a_total(text)]
        last = at == len(self.rows) - 1
        if not words:
            unlabelled = not any(cell_at(cells, n) for n in self._texts)
            if self.date is not None or (unlabelled and self._texts):
                return (last or unlabelled) and self._adds_up(cells, 2)
            digits = "".join(filter(str.isdigit, "".join(cell_at(cells, n) for n in self._figures)))
            unlikely_by_chance = len(digits.replace("0", "")) > 2 and not self._has_known_label(
                cells
            )
            return last and unlikely_by_chance and self._adds_up(cells, _FEWEST_SUMMED_ROWS)
        alone = any(TOTAL.whole(text) or STATED_BALANCE.whole(text) for text in words)
        sparse = any(not cell_at(cells, n) for n in self.body.usual - {self.date})
        if self.date is not None:
            return alone or sparse or cell_at(cells, self.date) in words or self._adds_up(cells, 1)
        # In a full row, `Average` may be a rating like any other.
        at_an_end = at == 0 or at > self._last_ordinary
        caption = alone and at_an_end and cells[0] in words and not self._has_known_label(cells)
        return bool(self._figures) and ((alone and sparse) or caption or self._adds_up(cells, 1))

    def _has_known_label(self, cells: Sequence[str]) -> bool:
        return any(row.cells[0] == cells[0] for row in self.kept)

    def _adds_up(self, cells: Sequence[str], at_least: int) -> bool:
        """Whether a row's figures are sums of all rows above, or of those since the last total."""
        own = [at for at in self._figures if _amount(cell_at(cells, at), ".")]
        return bool(own) and any(
            2 * sum(self._is_sum(cells[at], at, start) for at in own) >= len(own)
            for start in (self._last_total, 0)
            if len(self.kept) - start >= at_least
        )

    def _is_sum(self, text: str, at: int, start: int) -> bool:
        # The file's decimal mark is not known yet, so both are tried.
        for mark in ".,":
            running = self._running[at, mark]
            for row in self.kept[len(running) - 1 :]:
                running.append(running[-1] + _amount(row.cells[at], mark))
            if math.isclose(_amount(text, mark), running[-1] - running[start], abs_tol=0.0051):
                return True
        return False


@lru_cache(maxsize=8192)
def _amount(text: str, mark: str) -> float:
    number = parse_number(text)
    return (number.value(mark) if number else parse_duration(text)) or 0
