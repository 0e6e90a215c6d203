"""A private DuckDB, in memory, which can neither download nor load an extension."""

import itertools
import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import duckdb

from truthdeck.core.errors import TruthdeckError

_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    # Spilling would leave the user's data in a `.tmp` folder of their project.
    "temp_directory": "",
}
_numbers = itertools.count()


class DatabaseError(TruthdeckError):
    """DuckDB could not read a file, or ran out of memory."""


class Database:
    """The home of one table: `data`, whose columns are `c0`, `c1`, ... and `position`.

    Users' names never appear in SQL, and their values only through `literal`.
    """

    def __init__(self, beside: "Database | None" = None) -> None:
        """The tables of one source share a connection, since each takes a while to open."""
        self._connection: duckdb.DuckDBPyConnection = (
            beside._connection if beside else duckdb.connect(config=_OFFLINE)
        )
        self._schema = f"s{next(_numbers)}"
        self._connection.execute(f"CREATE SCHEMA {self._schema}")

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """Run one statement. Any thread may call this."""
        with self._cursor() as cursor:
            return cursor.execute(sql).fetchall()

    def row(self, sql: str) -> tuple[Any, ...]:
        return self.rows(sql)[0]

    def types(self, sql: str) -> list[tuple[str, Any]]:
        """The name and type of each column of a query."""
        with self._cursor() as cursor:
            relation = cursor.sql(sql)
            return list(zip(relation.columns, relation.types, strict=True))

    def seal(self, memory_bytes: int | None = None) -> None:
        """From here on no statement on this connection can touch a file."""
        self.rows("SET enable_external_access = false")
        if memory_bytes:
            self.rows(f"SET memory_limit = '{memory_bytes} B'")

    def limited(self, sql: str, rows: int, seconds: float) -> tuple[list[str], list[Any]]:
        """A query's column names and first rows. It is stopped after so many seconds."""
        with self._cursor() as cursor:
            timer = threading.Timer(seconds, cursor.interrupt)
            timer.start()
            try:
                found = cursor.execute(sql).fetchmany(rows)
            except duckdb.InterruptException:
                raise DatabaseError(f"the query was stopped after {seconds:g} seconds") from None
            finally:
                timer.cancel()
            return [column[0] for column in cursor.description or ()], found

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        try:
            with self._connection.cursor() as cursor:
                yield cursor.execute(f"SET enable_progress_bar = false; USE {self._schema}")
        except duckdb.Error as error:
            raise DatabaseError(str(error).partition("\n")[0]) from error


def literal(text: str) -> str:
    """Text as an SQL constant. Binding a parameter would import numpy, at a tenth of a second."""
    quoted = text.replace("'", "''").replace("\0", "\ufffd")
    return "'" + quoted.encode("utf-8", "replace").decode() + "'"


def unnested(values: Sequence[object], sql_type: str = "VARCHAR") -> str:
    """An SQL expression that yields these values as rows."""
    packed = literal(json.dumps(values, ensure_ascii=False, separators=(",", ":")))
    return f"unnest(from_json({packed}, '[\"{sql_type}\"]'))"
