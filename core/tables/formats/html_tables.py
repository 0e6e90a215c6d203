"""Tables in HTML, or in Excel's old XML format. Many programs export both under the name `.xls`."""

import re
from html.parser import HTMLParser
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import read_text
from truthdeck.core.tables.shape.find_header import find_table, is_tabular
from truthdeck.core.tables.shape.typical_row import shape
from truthdeck.core.tables.sheet import Row, Sheet, encoding_notes
from truthdeck.core.text import one_line

_SMALL_NUMBER = re.compile(r"[1-9]\d{0,2}")
_ROWS = ("tr", "row")
_CELLS = ("td", "th", "cell")
_NOT_TEXT = ("script", "style", "comment")


def read_html(path: Path, encoding: str | None) -> list[Sheet]:
    parser = _Parser()
    decoded = read_text(path, limits.TABLE_TEXT_BYTES, encoding)
    try:
        parser.feed(decoded.text)
    except AssertionError as error:  # This is how html.parser rejects a broken `<![`.
        raise FileError(path, f"is not valid HTML: {error}", parser.getpos()[0]) from error
    grids = [table.rows() for table in parser.tables]
    tables = [rows for rows in grids if is_tabular(rows)]
    if not tables:
        raise FileError(path, "is HTML or XML with no table in it; export the table as CSV or XLSX")
    names = [f"table {n}" for n in range(1, len(tables) + 1)] if len(tables) > 1 else [""]
    sheets = (find_table(path, rows, name) for rows, name in zip(tables, names, strict=True))
    return [sheet.with_notes(*encoding_notes(decoded)) for sheet in sheets]


class _Table:
    def __init__(self) -> None:
        self.cells: list[dict[int, list[str]]] = []
        """For each row, the pieces of text in each column."""
        self.open_cell: list[str] | None = None
        self._column = 0
        self._from_above: dict[int, dict[int, list[str]]] = {}

    def start_row(self) -> None:
        """A label or a date that spans several rows belongs to each. A figure counts once."""
        spanning = self._from_above.pop(len(self.cells), {})
        figures = {n for n, pieces in spanning.items() if shape(_text(pieces)) == "figure"}
        self.cells.append({n: [] if n in figures else pieces for n, pieces in spanning.items()})
        self._column = 0

    def start_cell(self, attributes: dict[str, str | None]) -> None:
        def number(name: str, default: int) -> int:
            text = attributes.get(name) or ""
            return int(text) if _SMALL_NUMBER.fullmatch(text) else default

        if not self.cells:
            self.start_row()
        self._column = number("ss:index", self._column + 1) - 1
        while self._column in self.cells[-1]:
            self._column += 1
        self.open_cell = self.cells[-1][self._column] = []
        for below in range(number("rowspan", 1) - 1):
            self._from_above.setdefault(len(self.cells) + below, {})[self._column] = self.open_cell
        self._column += number("colspan", 1) + number("ss:mergeacross", 0)

    def rows(self) -> list[Row]:
        """The rows that hold anything, numbered as a spreadsheet would show them."""
        rows = (
            Row(line, [_text(cells.get(n, [])) for n in range(max(cells, default=0) + 1)])
            for line, cells in enumerate(self.cells, 1)
        )
        return [row for row in rows if any(row.cells)]


def _text(pieces: list[str]) -> str:
    return one_line("".join(pieces))


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.tables: list[_Table] = []
        self._open: list[_Table] = []
        self._hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        tag = tag.removeprefix("ss:")
        self._hidden |= tag in _NOT_TEXT
        if tag == "table":
            self.tables.append(_Table())
            self._open.append(self.tables[-1])
        elif self._open and tag in _ROWS:
            self._open[-1].start_row()
        elif self._open and tag in _CELLS:
            self._open[-1].start_cell(dict(attrs))
        elif tag in ("br", "p", "div"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        tag = tag.removeprefix("ss:")
        self._hidden &= tag not in _NOT_TEXT
        if self._open and tag == "table":
            self._open.pop()
        elif self._open and tag in (*_ROWS, *_CELLS):
            self._open[-1].open_cell = None

    def handle_data(self, data: str) -> None:
        if self._open and not self._hidden and (cell := self._open[-1].open_cell) is not None:
            cell.append(data)
