"""Read a large CSV at DuckDB's speed.

Titles, headers and footers are at the ends of a file, so Python reads those as it reads a small
file. DuckDB reads the lines between them, and hands back the few that it cannot split.
"""

import glob
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from truthdeck.core.tables.cells.numbers import PLACEHOLDERS
from truthdeck.core.tables.database import DatabaseError, literal
from truthdeck.core.tables.formats.csv_lines import CsvLines
from truthdeck.core.tables.shape.row_filter import OTHER_TABLE, TOTALS
from truthdeck.core.tables.shape.typical_row import Body, body_of
from truthdeck.core.tables.sheet import Sheet

_HEAD_CHARACTERS = 24_000
_TAIL_CHARACTERS = 8_000
_BLOCK_CHARACTERS = 1 << 22
_MOST_REJECTS = 20_000
_MOST_MOVED_ROWS = 10
_LONGEST_CELL_LINES = 50


def scan_delimited(path: Path, text: str, separator: str, notes: tuple[str, ...]) -> Sheet | None:
    """The sheet, with its middle left for DuckDB. None if every row needs a closer look."""
    start, end = _record_end(text, 0, len(text), _HEAD_CHARACTERS), _tail_start(text)
    if not 0 < start < end:
        return None
    ends = CsvLines(path, separator, notes)
    ends.add(text[:start], 1)
    first_line = text.count("\n", 0, start) + 1
    ends.add(text[end:], first_line + text.count("\n", start, end))
    sheet = ends.sheet()
    # After a stray quote, counting quotes may have put a cut inside a cell.
    if not (sheet.places and sheet.rows) or ends.wrapped or ends.unclosed or _has_sections(sheet):
        return None
    middle = _Middle(ends, sheet, first_line)
    middle.write(text, start, end)
    head = [row for row in sheet.rows if (row.line or 0) < first_line]
    return replace(sheet, rows=head, scan=middle.sql(), finish=middle.finish)


def _record_end(text: str, start: int, end: int, at_least: int = 0) -> int:
    """The first line start, `at_least` past `start`, that is outside any quoted cell. Or 0."""
    at = start + at_least
    for _ in range(_LONGEST_CELL_LINES):
        at = text.find("\n", at, end) + 1
        if not at or text.count('"', start, at) % 2 == 0:
            return at
    return 0


def _tail_start(text: str) -> int:
    at = max(len(text) - _TAIL_CHARACTERS, 0)
    for _ in range(_LONGEST_CELL_LINES):
        at = text.rfind("\n", 0, max(at - 1, 0)) + 1
        if text.count('"', at) % 2 == 0:
            return at
    return 0


def _has_sections(sheet: Sheet) -> bool:
    """Whether there are subtotals or further tables, which only the rows around them reveal."""
    return OTHER_TABLE in sheet.skipped or sheet.skipped.get(TOTALS, 0) > 3


class _Middle:
    """The lines between the ends, in a temporary file: DuckDB cannot read a part of a file."""

    def __init__(self, ends: CsvLines, sheet: Sheet, first_line: int) -> None:
        self._ends = ends
        self._sheet = sheet
        self._first_line = first_line
        self._file = tempfile.NamedTemporaryFile(prefix="truthdeck-", suffix=".csv")  # noqa: SIM115
        self._has_quotes = False

    def write(self, text: str, start: int, end: int) -> None:
        """Copy the lines. Those that Python should read become blank, to keep the numbering."""
        line = self._first_line
        for first, last in sorted({*self._lines_for_python(text, start, end), (end, end)}):
            first = max(first, start)
            self._has_quotes |= text.find('"', start, first) >= 0
            for at in range(start, first, _BLOCK_CHARACTERS):
                self._file.write(text[at : min(at + _BLOCK_CHARACTERS, first)].encode())
            if first < last:
                line += text.count("\n", start, first)
                self._ends.add(text[first:last], line)
                taken = text.count("\n", first, last)
                self._file.write(b"\n" * taken)
                line += taken
            start = max(first, last)
        self._file.flush()

    def _lines_for_python(self, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The start and end of each line that repeats the header or has a stray quote."""
        above = text[:start].split("\n")[: (self._sheet.rows[0].line or 1) - 1]
        header = f"\n{above[-1]}\n" if above and above[-1].strip() else None
        at = start - 1
        while header and (at := text.find(header, at, end) + 1):
            yield at, at + len(header) - 1
        # DuckDB would skip every line up to the next quote, which may be far away in such a file.
        seldom_quotes = '"' not in text[:start] and text.count('"') < _MOST_REJECTS
        at = start
        while seldom_quotes and (quote := text.find('"', at, end)) >= 0:
            first = text.rfind("\n", 0, quote) + 1
            closed = _record_end(text, first, end)
            at = closed or text.find("\n", first) + 1
            if not closed and text[quote - 1] in ("\n", self._ends.separator):
                yield first, at

    def sql(self) -> str:
        """A query for the rows, which fails on one that cannot be judged by itself."""
        lengths = Counter(len(row.cells) for row in self._ends.rows)
        width = max(lengths.most_common(1)[0][0], self._sheet.places[-1] + 1)
        names = [f"r{n}" for n in range(width)]
        used = [names[n] for n in self._sheet.places]
        separator = literal(self._ends.separator)
        suspect = [f"{name} <> ''" for name in names if name not in used]
        suspect += self._like_a_total(used, body_of(self._sheet.rows))
        if self._has_quotes:
            # A cell of several lines with a row's worth of separators may lie between stray quotes.
            suspect += (
                f"contains({name}, chr(10)) AND len(split({name}, {separator})) >= {width}"
                for name in used
            )
        cells = ", ".join(f"nullif({name}, '')" for name in used)
        columns = ", ".join(f"{name}: 'VARCHAR'" for name in names)
        blank = " AND ".join(f"{name} = ''" for name in names)
        # If an empty cell meant NULL, DuckDB would let one too many pass at the end of a line.
        return (
            f"SELECT {cells} FROM read_csv({literal(glob.escape(self._file.name))}, "
            f"columns={{{columns}}}, header=false, delim={separator}, quote='\"', escape='\"', "
            "new_line='\\n', nullstr='\x01', auto_detect=false, hive_partitioning=false, "
            f"store_rejects=true, rejects_limit={_MOST_REJECTS}) "
            f"WHERE CASE WHEN {blank} THEN false WHEN {' OR '.join(suspect) or 'false'} "
            "THEN error('a row needs a closer look') ELSE true END"
        )

    def _like_a_total(self, names: list[str], body: Body) -> list[str]:
        """SQL tests for a row that may be a total, a note or a header."""
        if body.date is None or body.date not in body.usual:
            texts = [f"{name} = ''" for at, name in enumerate(names) if at not in body.typed]
            header = f"{names[0]} = {literal(self._sheet.headers[0])}"
            return [header, *([" AND ".join(texts)] if texts and body.typed else [])]
        date = names[body.date]
        starts = {row.cells[body.date][:1] for row in self._sheet.rows}
        if all(start in "0123456789" for start in starts):
            # Comparing is far quicker than a regular expression. `:` comes after `9`.
            undated = f"{date} NOT BETWEEN '0' AND ':' AND NOT starts_with({date}, ' ')"
        else:
            undated = rf"NOT regexp_matches({date}, '\pN')"
        gaps = [f"{names[at]} = ''" for at in body.usual - {body.date}]
        captioned = f"lower({date}) NOT IN ({', '.join(map(literal, sorted(PLACEHOLDERS)))})"
        return [f"CASE WHEN {undated} THEN {' OR '.join([*gaps, captioned])} END"]

    def finish(self, rejects: list[str]) -> Sheet:
        """The sheet with the rows that are still to be added: rejected lines, then the tail."""
        with self._file:
            if len(rejects) >= _MOST_REJECTS:
                raise DatabaseError("too many irregular lines")
            middle = b"\n" + Path(self._file.name).read_bytes() if rejects else b""
        for line, text in _located(rejects, middle):
            self._ends.add(text, self._first_line + line)
        sheet = self._ends.sheet() if self._ends.parts > 2 else self._sheet
        if sheet.places != self._sheet.places or _has_sections(sheet):
            raise DatabaseError("the rejected lines change the table")
        rest = [row for row in sheet.rows if (row.line or 0) >= self._first_line]
        # Rejected lines that turn out to be rows lose their place in the file's order.
        if len(sheet.rows) - len(self._sheet.rows) > _MOST_MOVED_ROWS:
            raise DatabaseError("too many irregular rows")
        return replace(sheet, rows=rest)


def _located(rejects: list[str], middle: bytes) -> list[tuple[int, str]]:
    """Each run of rejected lines, and its line number from 0. DuckDB numbers records, not lines."""
    runs: list[tuple[int, str]] = []
    at = line = 0
    for reject in (text.strip("\n") for text in rejects):
        wanted = f"\n{reject}\n".encode()
        found = middle.find(wanted, at)
        if found < 0:
            raise DatabaseError("a quote is never closed")
        line += middle.count(b"\n", at, found)
        if runs and found == at:
            runs[-1] = runs[-1][0], f"{runs[-1][1]}\n{reject}"
        else:
            runs.append((line, reject))
        at, line = found + len(wanted) - 1, line + reject.count("\n") + 1
    return runs
