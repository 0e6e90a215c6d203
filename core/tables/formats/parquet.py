"""Read Parquet with DuckDB."""

import glob
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from truthdeck.core.tables.database import Database, literal
from truthdeck.core.tables.sheet import ITEM, Sheet, distinct_headers


def read_parquet(path: Path, database: Database) -> Sheet:
    file = f"read_parquet({literal(glob.escape(str(path)))}, hive_partitioning=false)"
    columns = [
        column
        for n, (name, kind) in enumerate(database.types(f"FROM {file}"), 1)
        for column in _as_text(name, f"#{n}", kind)
    ]
    cells = ", ".join(f"{sql} AS r{n}" for n, (_, sql) in enumerate(columns))
    headers = distinct_headers([name for name, _ in columns])
    return Sheet(path=path, headers=headers, typed=True, scan=f"SELECT {cells} FROM {file}")


def _as_text(name: str, sql: str, kind: Any) -> Iterator[tuple[str, str]]:
    """The name and SQL of a column as text, in the form that the other readers give."""
    if kind.id == "struct":
        for key, inner in kind.children:
            yield from _as_text(f"{name} {key}", f"struct_extract({sql}, {literal(key)})", inner)
    elif kind.id in ("list", "array"):
        items = f"array_to_string({sql}::VARCHAR[], '{ITEM}')"
        yield name, f"CASE WHEN len({sql}) > 0 THEN '{ITEM}' || {items} END"
    elif kind.id == "timestamp with time zone":
        yield name, f"make_timestamp(epoch_us({sql}))::VARCHAR || 'Z'"
    elif kind.id == "interval":
        yield name, f"epoch({sql})::DECIMAL(18, 4)::VARCHAR || ' s'"
    elif kind.id in ("float", "double", "decimal"):
        yield name, rf"regexp_replace({sql}::VARCHAR, '\.\d\d\d$', '\00')"
    elif kind.id != "blob":
        yield name, f"nullif({sql}::VARCHAR, '')"
