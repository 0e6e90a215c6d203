"""One table's private DuckDB, in memory, which can neither download nor load an extension."""

import json
from collections.abc import Sequence
from typing import Any

import duckdb

_OFFLINE: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    # Spilling would leave the user's data in a `.tmp` folder of their project.
    "temp_directory": "",
}


class Database:
    """The finished table is `data`, and its columns are `c0`, `c1`, ... in the schema's order.

    Users' names never appear in SQL, and their values only through `literal`.
    """

    def __init__(self) -> None:
        self._connection = duckdb.connect(config=_OFFLINE)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        """Run one statement. Any thread may call this."""
        with self._connection.cursor() as cursor:
            cursor.execute("SET enable_progress_bar = false")
            return cursor.execute(sql).fetchall()

    def row(self, sql: str) -> tuple[Any, ...]:
        return self.rows(sql)[0]

    def seal(self) -> None:
        """From here on no statement can touch a file."""
        self.rows("SET enable_external_access = false")


def literal(text: str) -> str:
    """Text as an SQL constant. Binding a parameter would import numpy, at a tenth of a second."""
    quoted = text.replace("'", "''").replace("\0", "\ufffd")
    return "'" + quoted.encode("utf-8", "replace").decode() + "'"


def unnested(values: Sequence[object], sql_type: str = "VARCHAR") -> str:
    """An SQL expression that yields these values as rows."""
    packed = literal(json.dumps(values, ensure_ascii=False, separators=(",", ":")))
    return f"unnest(from_json({packed}, '[\"{sql_type}\"]'))"
