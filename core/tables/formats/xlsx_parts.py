"""Two things in an XLSX file that calamine does not handle: failed formulas and far-off cells.

It gives a failed formula as an empty cell. And it allocates every cell between the first and the
last, so one stray value in row 1,000,000 costs hundreds of megabytes, or aborts the process.
"""

import io
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import ParseError, fromstring, iterparse
from zipfile import BadZipFile, ZipFile

from truthdeck.core import limits
from truthdeck.core.errors import FileError

_PLACE = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,7})"')
_ROW = re.compile(rb' r="(\d{1,7})"')
_COLUMN = re.compile(rb' r="([A-Z]{1,3})\d')
_FAILED = re.compile(rb't="e"|</(?:\w+:)?f>(?!\s*<(?:\w+:)?v>[^<])')
_DAMAGE = (BadZipFile, ParseError, zlib.error, EOFError, RuntimeError, ValueError)
_CHEAP_CELLS = 100_000


@dataclass
class SheetPart:
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    """Such as `#DIV/0!`, by row and column from 0."""
    unsaved: list[str] = field(default_factory=list)
    """The places, such as `B7`, of formulas that were saved with no value."""
    rows: list[int] = field(default_factory=list)
    """If its cells were moved together: the row, from 0, that each row came from."""
    columns: list[int] = field(default_factory=list)


def prepare_xlsx(path: Path) -> tuple[io.BytesIO, dict[str, SheetPart]]:
    """The workbook for calamine, with sparse sheets made compact, and what each sheet holds."""
    raw = io.BytesIO(path.read_bytes())
    parts: dict[str, SheetPart] = {}
    compact: dict[str, bytes] = {}
    # Other kinds of workbook have none of these parts, and calamine reports a damaged file.
    with suppress(KeyError, *_DAMAGE), ZipFile(raw) as book:
        if sum(entry.file_size for entry in book.infolist()) > limits.TABLE_BYTES:
            raise FileError(path, "is too large when unpacked")
        for name, entry in _sheet_entries(book).items():
            xml = book.read(entry)
            parts[name] = _failed_formulas(xml)
            if moved := _moved_together(xml, parts[name]):
                compact[entry] = moved
        if compact:
            with ZipFile(raw := io.BytesIO(), "w") as copy:
                for entry in book.namelist():
                    copy.writestr(entry, compact.get(entry) or book.read(entry))
    raw.seek(0)
    return raw, parts


def _sheet_entries(book: ZipFile) -> dict[str, str]:
    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    named = {
        sheet.get("name", ""): targets[value]
        for sheet in fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }
    return {name: to[1:] if to.startswith("/") else f"xl/{to}" for name, to in named.items()}


def _failed_formulas(xml: bytes) -> SheetPart:
    part = SheetPart()
    for _, row in iterparse(io.BytesIO(xml)) if _FAILED.search(xml) else ():
        if row.tag.endswith("}row"):
            for cell in row:
                place, kind, value = cell.get("r", ""), cell.get("t"), cell.findtext("{*}v")
                if kind == "e" and value and (found := _PLACE.fullmatch(place)):
                    part.errors[int(found[2]) - 1, _column_number(found[1])] = value
                elif not value and kind != "str" and cell.find("{*}f") is not None:
                    part.unsaved.append(place)
            row.clear()
    return part


def _moved_together(xml: bytes, part: SheetPart) -> bytes | None:
    """The sheet without its unused rows and columns, if they are most of it."""
    columns = sorted(set(_COLUMN.findall(xml)), key=lambda letters: (len(letters), letters))
    last_row = max(map(int, _ROW.findall(xml)), default=0)
    width = _column_number(columns[-1].decode()) + 1 if columns else 0
    if last_row * width <= max(_CHEAP_CELLS, len(xml) // 10) and width <= limits.TABLE_COLUMNS:
        return None
    rows = sorted({int(row) for _, row in _CELL.findall(xml)})
    part.rows = [row - 1 for row in rows]
    part.columns = [_column_number(letters.decode()) for letters in columns]
    new_rows = {row: number for number, row in enumerate(rows, 1)}
    new_columns = {letters: _column_letters(n).encode() for n, letters in enumerate(columns)}
    return _CELL.sub(lambda m: b' r="%s%d"' % (new_columns[m[1]], new_rows[int(m[2])]), xml)


def _column_number(letters: str) -> int:
    """0 for `A`, 26 for `AA`."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1])) - 1


def _column_letters(number: int) -> str:
    before, last = divmod(number, 26)
    return (_column_letters(before - 1) if before else "") + chr(65 + last)
