"""Split the lines of a CSV file into rows, so that one broken line costs only itself."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.tables.shape.find_header import find_table
from truthdeck.core.tables.shape.typical_row import shape
from truthdeck.core.tables.sheet import Row, Sheet

_WRAPPED = re.compile(r'^="([^"]*)"$')
"""Exports write `="0012"` so that a spreadsheet keeps the zeros."""

csv.field_size_limit(limits.TABLE_BYTES)


class CsvLines:
    """The rows of a file, or of some parts of it."""

    def __init__(self, path: Path, separator: str, notes: tuple[str, ...] = ()) -> None:
        self.path = path
        self.separator = separator
        self.notes = notes
        self.rows: list[Row] = []
        self.parts = 0
        self.wrapped = False
        self.unclosed: list[int] = []

    def add(self, text: str, first_line: int) -> None:
        rows = list(self._split(io.StringIO(text).readlines(), first_line))
        if '="' in text:
            bare = [Row(r.line, tuple(_WRAPPED.sub(r"\1", cell) for cell in r.cells)) for r in rows]
            self.wrapped |= bare != rows
            rows = bare
        self.rows += rows
        self.parts += 1

    def sheet(self) -> Sheet:
        rows = sorted(self.rows, key=lambda row: row.line or 0)
        sheet = find_table(self.path, rows, separator=self.separator)
        errors = [
            FileError(self.path, "has a quote that is never closed", n) for n in self.unclosed
        ]
        notes = (*self.notes, *sheet.notes, *(['read ="12" as 12'] if self.wrapped else []))
        return replace(sheet, notes=notes).with_unreadable_rows(errors)

    def _split(self, lines: list[str], first_line: int) -> Iterator[Row]:
        separator, done = self.separator, 0
        while done < len(lines):
            start = done
            rest = (lines[n] for n in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    if _swallows_rows(cells, lines[done : start + reader.line_num], separator):
                        raise csv.Error
                    yield Row(first_line + done, tuple(map(str.strip, cells)))
                    done = start + reader.line_num
            except csv.Error:
                cells = next(csv.reader([lines[done]], delimiter=separator, skipinitialspace=True))
                if lines[done].count('"') % 2:
                    self.unclosed.append(first_line + done)
                else:
                    yield Row(first_line + done, tuple(map(str.strip, cells)))
                done += 1


def _swallows_rows(cells: list[str], lines: list[str], separator: str) -> bool:
    """Whether the further lines of a record are dated rows, caught between two stray quotes."""
    if len(lines) < 2 or lines[0].count(separator) < len(cells) - 1:
        return False
    dated = [at for at, text in enumerate(cells) if shape(text.strip()) == "date"]
    return any(
        len(own) == len(cells) and any(shape(own[at].strip()) == "date" for at in dated)
        for own in (line.split(separator) for line in lines[1:])
    )
