"""Dialogs for a result: show all its rows, edit its call, and save it as a file."""

import json
import os
import re
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from textwrap import shorten
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import TextArea

from truthdeck.core.chat.answer import Answer, Call, Result
from truthdeck.core.chat.tools.arguments import TYPES
from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.files.yaml import parse_yaml
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.export import save_csv
from truthdeck.core.text import counted, fold, printable
from truthdeck.tui.chat.table import Table, Widths
from truthdeck.tui.text import HEADING, MUTED, hanging, joined, line, lines, text
from truthdeck.tui.widgets.detail import Drawn
from truthdeck.tui.widgets.dialogs import Dialog, Reader
from truthdeck.tui.widgets.form import Entry, Form, Values
from truthdeck.tui.widgets.rows import RowList

_NAME_CHARACTERS = 38
_PLAIN = re.compile(r"(?!(?i:null)$)\w(?:[\w ./()-]*[\w)])?")
_QUERY_HINT = "group_by: [A] · every: month · limit: 3 · filters: [{column: A, values: [x]}]"


class AllRows(Dialog[None]):
    """Every row of a result, however many. Enter shows one with nothing cut."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "read", "read row", priority=True),
        Binding("q", "cancel", show=False),
    ]
    DEFAULT_CSS = "AllRows #heading { padding-left: 1; }"

    def __init__(self, result: Result, table: Table) -> None:
        title = f"{counted(len(result.rows), 'row')}: {result.understood}"
        super().__init__(title, classes="-large")
        self._result = result
        self._table = table
        self._rows: RowList[int] = RowList(self._row, lambda index: index)
        self._heading_row = Drawn(id="heading")
        self._widths: Widths = {}
        self._room = 0

    def body(self) -> Iterable[Widget]:
        return self._heading_row, self._rows

    def on_mount(self) -> None:
        self._rows.show(range(len(self._result.rows)))

    def on_row_list_chosen(self) -> None:
        self.action_read()

    def action_read(self) -> None:
        cells = zip(self._result.columns, self._result.rows[self._rows.index or 0], strict=True)
        fields = [
            lines(line(name, HEADING), text("–" if cell is None else str(cell)))
            for name, cell in cells
        ]
        self.app.push_screen(Reader("Row", lines(*fields)))

    def _row(self, index: int, width: int) -> Content:
        if width != self._room:
            self._room, self._widths = width, self._table.widths(width)
            self._heading_row.show(self._table.heading(self._widths))
        return self._table.row(index, self._widths)


class CallForm(Form[Answer]):
    """A call's arguments as YAML, or its SQL. It closes only once the call has run."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "submit", "run", priority=True)]
    DEFAULT_CSS = """
    CallForm {
        & Label { display: none; }
        & Scroller TextArea.entry { max-height: 14; }
        & #reference { padding: 0 1; }
    }
    """

    def __init__(self, call: Call, tables: Tables | None, run: Callable[[Call], Answer]) -> None:
        is_sql = call.tool == "sql"
        as_yaml = "".join(f"{name}: {_flow(value)}\n" for name, value in call.arguments.items())

        def submit(values: Values) -> Answer:
            written = values["call"]
            return run(Call(call.tool, {"select": written} if is_sql else _arguments(written)))

        entry = Entry(
            "call", "Call", str(call.arguments["select"]) if is_sql else as_yaml, multiline=True
        )
        super().__init__(
            "Edit the SQL" if is_sql else f"Edit the {call.tool} call", [entry], submit
        )
        self._reference = {} if is_sql else {"arguments": ", ".join(TYPES[call.tool].model_fields)}
        for table in tables.tables if tables else ():
            if is_sql or table.name == call.arguments.get("table"):
                self._reference[table.name] = ", ".join(column.name for column in table.columns)
        if call.tool == "query":
            self._reference["example"] = _QUERY_HINT

    def body(self) -> Iterable[Widget]:
        def reference(width: int) -> Content:
            rows = (
                hanging(line(name, HEADING) + "  ", line(value, MUTED), width)
                for name, value in self._reference.items()
            )
            return joined("\n", rows)

        yield from super().body()
        yield Drawn(reference, id="reference")

    def on_mount(self) -> None:
        editor = self.query_one(TextArea)
        editor.move_cursor(editor.document.end)


def save_form(folder: Path, result: Result) -> Form[str]:
    """Closes with the name that the file was given."""

    def save(values: Values) -> str:
        name = values["path"].strip()
        if not name:
            raise TruthdeckError("name the file to write")
        save_csv(folder / os.path.expanduser(name), result.columns, result.rows)
        return name

    spaced = " ".join(re.findall(r"[\w-]+", fold(result.understood.split(": ", 1)[-1])))
    words = shorten(spaced, _NAME_CHARACTERS, placeholder="", break_on_hyphens=False)
    stem = words.replace(" ", "-") or "result"
    names = (f"{stem}-{n}.csv" if n > 1 else f"{stem}.csv" for n in count(1))
    free = next(name for name in names if not os.path.lexists(folder / name))
    title = f"Save {counted(len(result.rows), 'row')} as CSV"
    return Form(title, [Entry("path", "File", free)], save)


def _flow(value: object) -> str:
    """YAML on one line, with quotation marks only where they are needed."""
    if isinstance(value, dict):
        return f"{{{', '.join(f'{key}: {_flow(each)}' for key, each in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_flow, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    # Control characters are escaped, because the editor would replace them with symbols.
    quoted = json.dumps(value, ensure_ascii=printable(value) != value)
    return value if _PLAIN.fullmatch(value) else quoted


def _arguments(written: str) -> dict[str, object]:
    try:
        arguments = parse_yaml(written, Path("call")) or {}
    except FileError as error:
        place = f"line {error.line}: " if error.line else ""
        raise TruthdeckError(place + error.message) from None
    if not isinstance(arguments, dict):
        raise TruthdeckError("write each argument on a line of its own, as `name: value`")
    return arguments
