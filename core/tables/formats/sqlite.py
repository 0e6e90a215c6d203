"""Read SQLite with Python's own module. DuckDB would have to download an extension."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from truthdeck.core.errors import FileError
from truthdeck.core.files.safe_read import stamp
from truthdeck.core.settings.data_source import side_files
from truthdeck.core.tables.sheet import Row, Sheet, cell_text, distinct_headers
from truthdeck.core.text import fold

_ATTEMPTS = 10


def read_sqlite(path: Path, only: str | None) -> list[Sheet]:
    """Every ordinary table, and a view if it is the one asked for."""
    try:
        with _private_copy(path) as copy, closing(sqlite3.connect(copy)) as database:
            database.text_factory = lambda raw: raw.decode("utf-8", "replace")
            sheets = [_sheet(path, database, name) for name in _names(database, only)]
    except (sqlite3.Error, UnicodeError) as error:
        raise FileError(path, f"cannot be read as SQLite: {error}") from error
    if not sheets:
        raise FileError(path, "holds no tables")
    # An empty table, or a single cell such as a schema's version, is not what questions are about.
    return [replace(s, lookup=len(s.rows) * len(s.headers) <= 1) for s in sheets]


@contextmanager
def _private_copy(path: Path) -> Iterator[Path]:
    """The database with its logs, as they were at one moment.

    Even a read-only connection would lock the user's file, and write to the index of its log.
    """
    originals = [path.resolve(), *side_files(path)]
    for _ in range(_ATTEMPTS):
        with tempfile.TemporaryDirectory() as folder:
            before = list(map(stamp, originals))
            for original in originals:
                with suppress(FileNotFoundError):
                    shutil.copyfile(original, Path(folder, original.name))
            if list(map(stamp, originals)) == before:
                yield Path(folder, originals[0].name)
                return
    raise FileError(path, "keeps changing while it is read; try again")


def _names(database: sqlite3.Connection, only: str | None) -> list[str]:
    listed = database.execute("SELECT name, type, rootpage FROM sqlite_master").fetchall()
    virtual = [name for name, kind, page in listed if kind == "table" and not page]
    shadows = ("content", "segments", "segdir", "docsize", "stat", "data", "idx", "config")
    hidden = {*virtual, *(f"{name}_{shadow}" for name in virtual for shadow in shadows)}
    return [
        name
        for name, kind, _ in listed
        if (kind == "table" and name not in hidden and not name.startswith("sqlite_"))
        or (kind == "view" and only and fold(name) == fold(only))
    ]


def _sheet(path: Path, database: sqlite3.Connection, name: str) -> Sheet:
    references = database.execute(
        'SELECT "from", "table", coalesce("to", (SELECT name FROM pragma_table_info("table") '
        "WHERE pk = 1), '') FROM pragma_foreign_key_list(?) GROUP BY id HAVING count() = 1",
        (name,),
    ).fetchall()
    declared: dict[str, Literal["key", "date"]] = {header: "key" for header, _, _ in references}
    columns = database.execute(
        "SELECT name, lower(type), pk AND max(pk) OVER () = 1 FROM pragma_table_info(?)", (name,)
    )
    for header, kind, key in columns:
        if kind.startswith(("date", "timestamp")):
            declared[header] = "date"
        elif key:
            declared[header] = "key"
    quoted = name.replace('"', '""')
    cursor = database.execute(f'SELECT * FROM "{quoted}"')
    return Sheet(
        path=path,
        name=name,
        headers=distinct_headers([column[0] for column in cursor.description]),
        rows=[Row(None, tuple(map(cell_text, values))) for values in cursor],
        references={header: (table, key) for header, table, key in references},
        declared=declared,
        typed=True,
    )
