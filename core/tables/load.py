"""From a source's files to its tables."""

from pathlib import Path

from truthdeck.core.errors import Problem
from truthdeck.core.settings import CalendarSettings, DataSource
from truthdeck.core.tables.database import Database, literal
from truthdeck.core.tables.run import plain
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.text import relative


def load_source(
    root: Path, source: DataSource, files: list[Path], calendar: CalendarSettings
) -> tuple[tuple[Table, ...], tuple[Problem, ...]]:
    if not files:
        return (), (Problem(source.path, None, "no such file"),)
    database = Database()
    database.rows(
        f"CREATE TABLE data AS FROM read_csv({literal(str(files[0]))}, auto_type_candidates=['DOUBLE','DATE','VARCHAR'])"
    )
    columns = []
    for n, (name, kind, *_) in enumerate(database.rows("DESCRIBE data")):
        database.rows(f'ALTER TABLE data RENAME "{name}" TO c{n}')
        low, high, filled = map(
            plain, database.row(f"SELECT min(c{n}), max(c{n}), count(c{n}) FROM data")
        )
        if kind == "VARCHAR":
            values = database.rows(
                f"SELECT c{n} FROM data WHERE c{n} IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC"
            )
            columns.append(
                Column(
                    name=name,
                    type="text",
                    role="label",
                    filled=filled,
                    values=tuple(v for (v,) in values),
                )
            )
        elif kind == "DATE":
            columns.append(
                Column(name=name, type="date", role="date", filled=filled, min=low, max=high)
            )
        else:
            columns.append(
                Column(name=name, type="number", role="measure", filled=filled, min=low, max=high)
            )
    rows = database.row("SELECT count(*) FROM data")[0]
    table = Table(
        name=source.name or files[0].stem,
        paths=(relative(files[0], root),),
        columns=tuple(columns),
        rows=rows,
        database=database,
    )
    return (table,), ()
