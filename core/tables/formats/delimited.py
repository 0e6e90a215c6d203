"""CSV, TSV and their kin."""

import csv
import glob
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import read_text
from truthdeck.core.tables.cells.numbers import parse_number
from truthdeck.core.tables.database import literal
from truthdeck.core.tables.schema import UNREADABLE
from truthdeck.core.tables.shape.body import shape
from truthdeck.core.tables.shape.header import find_table
from truthdeck.core.tables.sheet import Row, Sheet

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_WRAPPED = re.compile(r'^="([^"]*)"$')
_GUESSED = "the code page is a guess; if names look wrong, set `encoding` under [[data]]"
_SNIFFED_LINES = 200
_END_BYTES = 32_000

csv.field_size_limit(limits.TABLE_BYTES)


def read_delimited(path: Path, encoding: str | None) -> Sheet:
    decoded = read_text(path, limits.TABLE_TEXT_BYTES, encoding)
    if decoded.text.count("\0", 0, 4096) > 40:
        raise FileError(path, "is not text, nor a workbook, Parquet or SQLite file")
    sheet = _parse(path, decoded.text)
    spelled = f"{decoded.encoding}, separated by {_SEPARATORS.get(sheet.separator, 'a sign')}"
    guessed = not (encoding or decoded.encoding.startswith("utf"))
    return replace(sheet, notes=(spelled, *[_GUESSED] * guessed, *sheet.notes))


def scan_delimited(path: Path) -> Sheet | None:
    """A large file for DuckDB to read at its own speed, if both its ends are a clean table."""
    with path.open("rb") as file:
        head = file.read(_END_BYTES).rpartition(b"\n")[0]
        file.seek(-_END_BYTES, io.SEEK_END)
        tail = file.read().partition(b"\n")[2]
    try:
        sheet = _parse(path, (head + b"\n" + tail).decode("utf-8-sig"))
    except (UnicodeDecodeError, FileError):
        return None
    if sheet.skipped or sheet.notes or not sheet.rows or sheet.rows[0].line != 2:
        return None
    note = f"utf-8, separated by {_SEPARATORS.get(sheet.separator, 'a sign')}"
    scan = _scan(path, len(sheet.headers), literal(sheet.separator))
    return replace(sheet, rows=(), scan=scan, notes=(note,))


def _scan(path: Path, width: int, separator: str) -> str:
    """SQL that reads the file, and fails on any line that needs a closer look."""
    names = [f"r{n}" for n in range(width)]
    cells = [f"nullif({name}, '')" for name in names]
    if _has_quotes(path):
        # A cell of several lines with a row's worth of separators may lie between stray quotes.
        cells = [
            f"CASE WHEN contains({name}, chr(10)) AND len(split({name}, {separator})) >= {width} "
            f"THEN error('stray quote') ELSE {cell} END"
            for name, cell in zip(names, cells, strict=True)
        ]
    columns = ", ".join(f"{name}: 'VARCHAR'" for name in names)
    # If an empty cell meant NULL, DuckDB would let one too many pass at the end of a line.
    return (
        f"SELECT {', '.join(cells)} FROM read_csv({literal(glob.escape(str(path)))}, "
        f"columns={{{columns}}}, header=true, delim={separator}, quote='\"', escape='\"', "
        "nullstr='\x01', auto_detect=false, hive_partitioning=false, compression='none') "
        f"WHERE {' OR '.join(f'strlen({name}) > 0' for name in names)}"
    )


def _has_quotes(path: Path) -> bool:
    with path.open("rb") as file:
        return any(b'"' in block for block in iter(lambda: file.read(1 << 20), b""))


def _parse(path: Path, text: str) -> Sheet:
    lines = io.StringIO(text.replace("\0", "").rstrip("\x1a"), newline=None).readlines()
    if lines and (declared := _DECLARED.fullmatch(lines[0])) and declared[1] != '"':
        separator, lines[0] = declared[1], "\n"
    else:
        separator = _sniff(lines[:_SNIFFED_LINES])
    broken: list[int] = []
    rows = list(_rows(lines, separator, broken))
    unwrapped = [_unwrapped(row) for row in rows] if '="' in text else rows
    sheet = find_table(path, unwrapped, separator=separator)
    errors = [FileError(path, "has a quote that is never closed", line) for line in broken]
    return replace(
        sheet,
        skipped=Counter(sheet.skipped) + Counter({UNREADABLE: len(broken)}),
        notes=sheet.notes if unwrapped == rows else (*sheet.notes, 'read ="12" as 12'),
        errors=(*errors, *sheet.errors),
    )


def _unwrapped(row: Row) -> Row:
    """Exports write `="0012"` so that a spreadsheet keeps the zeros."""
    return Row(row.line, tuple(_WRAPPED.sub(r"\1", cell) for cell in row.cells))


def _rows(lines: list[str], separator: str, broken: list[int]) -> Iterator[Row]:
    """The records. One with a stray quote costs its own line, never the lines after it."""
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[n] for n in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if _swallows_rows(cells, lines[done + 1 : start + reader.line_num], separator):
                    raise csv.Error
                yield Row(done + 1, tuple(map(str.strip, cells)))
                done = start + reader.line_num
        except csv.Error:
            done += 1
            cells = next(csv.reader([lines[done - 1]], delimiter=separator, skipinitialspace=True))
            if lines[done - 1].count('"') % 2:
                broken.append(done)
            else:
                yield Row(done, tuple(map(str.strip, cells)))


def _swallows_rows(cells: list[str], more_lines: list[str], separator: str) -> bool:
    """Whether the further lines of a record are dated rows, caught between two stray quotes."""
    if not more_lines:
        return False
    dated = [at for at, text in enumerate(cells) if shape(text.strip()) == "date"]
    return any(
        len(own) == len(cells) and any(shape(own[at].strip()) == "date" for at in dated)
        for own in (line.split(separator) for line in more_lines)
    )


def _sniff(lines: list[str]) -> str:
    """The separator that gives the most rows one width and, among equals, whole values."""
    values = [line for line in lines[1:] if line.strip()]
    if values and "," not in lines[0] and all(map(parse_number, values)):
        return ";"  # One column, whose commas are part of its numbers.
    scores = {}
    for separator in _SEPARATORS:
        rows = [row.cells for row in islice(_rows(lines, separator, []), _SNIFFED_LINES)]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if widths:
            width = max(widths, key=lambda each: each * widths[each])
            typed = sum(shape(text) in ("figure", "date") for row in rows[:40] for text in row[:40])
            scores[separator] = widths[width], typed
    most = max((rows for rows, _ in scores.values()), default=0)
    likely = [separator for separator, (rows, _) in scores.items() if rows >= 0.6 * most]
    return max(likely, key=lambda separator: scores[separator][::-1], default=",")
