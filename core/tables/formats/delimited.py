"""CSV, TSV and other text with a separator between fields."""

import re
from collections import Counter
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import read_text
from truthdeck.core.settings import DataSource
from truthdeck.core.tables.cells.numbers import parse_number
from truthdeck.core.tables.formats.csv_lines import CsvLines
from truthdeck.core.tables.formats.large_delimited import scan_delimited
from truthdeck.core.tables.shape.typical_row import shape
from truthdeck.core.tables.sheet import Sheet, encoding_notes
from truthdeck.core.text import byte_size

SCANNED_FROM = 1_000_000
"""From this many characters on, DuckDB reads most of a file."""

_SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_RARE_SEPARATORS = "~^¦\x01\x1f"
_DECLARED = re.compile(r'"?sep=([^"\n])"?[ \t]*(?=\n)', re.IGNORECASE)
_SNIFFED_LINES = 200


def read_delimited(path: Path, source: DataSource, scan: bool) -> Sheet:
    decoded = read_text(path, limits.TABLE_BYTES, source.encoding)
    if decoded.text.count("\0", 0, 4096) > 40:
        raise FileError(path, "is not text, nor a workbook, Parquet or SQLite file")
    text = decoded.text.replace("\0", "").rstrip("\x1a")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if declared := _DECLARED.match(text):
        text = text[declared.end() :]
    separator = source.separator or (declared[1] if declared else _sniff(path, text))
    name = _SEPARATORS.get(separator, f"`{separator}`")
    notes = (f"{decoded.encoding}, separated by {name}", *encoding_notes(decoded))
    if (
        scan
        and len(text) >= SCANNED_FROM
        and (sheet := scan_delimited(path, text, separator, notes))
    ):
        return sheet
    if len(text) > limits.TABLE_TEXT_BYTES:
        most = byte_size(limits.TABLE_TEXT_BYTES)
        raise FileError(
            path, f"has subtotals or broken quotes, and is over the limit of {most} for that"
        )
    lines = CsvLines(path, separator, notes)
    lines.add(text, 1)
    sheet = lines.sheet()
    if len(sheet.headers) == 1 and not source.separator:
        hint = "found only one column; if there are more, set `separator` under [[data]]"
        return sheet.with_notes(hint)
    return sheet


def _sniff(path: Path, text: str) -> str:
    """The separator that gives most rows the same width, and leaves numbers and dates whole."""
    lines = text[:1_000_000].split("\n", _SNIFFED_LINES)[:_SNIFFED_LINES]
    values = [line for line in lines[1:] if line.strip()]
    if values and "," not in lines[0] and all(map(parse_number, values)):
        return ";"  # One column, whose commas are part of its numbers.
    rare = [sign for sign in _RARE_SEPARATORS if sum(sign in v for v in lines) > 0.6 * len(values)]
    scores = {}
    for separator in (*_SEPARATORS, *rare):
        split = CsvLines(path, separator)
        split.add("\n".join(lines), 1)
        rows = [row.cells for row in split.rows]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if widths:
            width = max(widths, key=lambda each: each * widths[each])
            typed = sum(shape(text) in ("figure", "date") for row in rows[:40] for text in row[:40])
            scores[separator] = widths[width], typed
    most = max((rows for rows, _ in scores.values()), default=0)
    # A rare sign may be part of the values, as in `9:00~10:00`, so it must split the header too.
    likely = [s for s, (rows, _) in scores.items() if rows >= (most if s in rare else 0.6 * most)]
    return max(likely, key=lambda separator: scores[separator][::-1], default=",")
