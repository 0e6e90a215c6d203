"""Choose a file's reader, by its first bytes and then by its name."""

import re
import stat
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.settings import DataSource
from truthdeck.core.settings.data_source import SUFFIXES
from truthdeck.core.tables.database import Database
from truthdeck.core.tables.formats.delimited import read_delimited
from truthdeck.core.tables.formats.html_tables import read_html
from truthdeck.core.tables.formats.json_records import read_records
from truthdeck.core.tables.formats.parquet import read_parquet
from truthdeck.core.tables.sheet import Sheet
from truthdeck.core.text import byte_size

_MAGIC = {
    b"SQLite format 3\0": "sqlite",
    b"PAR1": "parquet",
    b"PK\3\4": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_MARKUP = re.compile(
    rb"(?:\xff\xfe)?\s*<(?:[!?]|(?:html|head|meta|body|style|table|div|h\d|p|workbook)\b)",
    re.IGNORECASE,
)
_NOT_TABLES = {
    b"\x1f\x8b": "compressed; unpack it first",
    b"%PDF": "a PDF; export the table as CSV",
}


def read_sheets(path: Path, source: DataSource, database: Database, scan: bool) -> list[Sheet]:
    """The sheets in a file. With `scan`, a large CSV may be left for DuckDB to read."""
    try:
        match _format(path):
            case "sqlite":
                from truthdeck.core.tables.formats.sqlite import read_sqlite

                return read_sqlite(path, source.table)
            case "workbook":
                from truthdeck.core.tables.formats.workbook import read_workbook

                return read_workbook(path, source.table)
            case "parquet":
                return [read_parquet(path, database)]
            case "json":
                return read_records(path, source.encoding)
            case "html":
                return read_html(path, source.encoding)
        return [read_delimited(path, source, scan)]
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error


def _format(path: Path) -> str:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise FileError(path, "is not a regular file")
    if status.st_size > limits.TABLE_BYTES:
        size, most = byte_size(status.st_size), byte_size(limits.TABLE_BYTES)
        raise FileError(path, f"is {size}, over the limit of {most}")
    with path.open("rb") as file:
        head = file.read(256)
    if not head:
        raise FileError(path, "is empty")
    for magic, what in _NOT_TABLES.items():
        if head.startswith(magic):
            raise FileError(path, f"is {what}")
    for magic, kind in _MAGIC.items():
        if head.startswith(magic):
            return kind
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if _MARKUP.match(text.replace(b"\0", b"")):
        return "html"
    named = SUFFIXES.get(path.suffix.lower())
    if named in ("sqlite", "parquet") or path.suffix.lower() == ".xlsx":
        raise FileError(path, f"is not a {named} file, despite its name")
    return (
        "json" if named == "json" or (not named and text.startswith((b"[", b"{"))) else "delimited"
    )
