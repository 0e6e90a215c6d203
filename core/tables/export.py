"""Write results as CSV, escaping text that a spreadsheet would run as a formula."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.files.atomic_write import locked, write_atomic
from truthdeck.core.text import printable

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows([_escaped(value) for value in row] for row in (columns, *rows))
    return out.getvalue()


def save_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write a new file. It never replaces one, since that could be the user's data."""
    with locked(path):
        if os.path.lexists(path):
            raise FileError(path, "already exists; choose another name")
        # Without the byte order mark, Excel takes UTF-8 for the local code page.
        write_atomic(path, as_csv(columns, rows).encode("utf-8-sig"))


def _escaped(value: object) -> object:
    """Numbers stay numbers. Text that starts like a formula gets a leading apostrophe."""
    if not isinstance(value, str):
        return value
    runs = value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    return ("'" if runs else "") + printable(value)
