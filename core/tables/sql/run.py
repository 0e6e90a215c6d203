"""Run a SELECT on copies of its tables, in a sealed database with limits."""

from collections import Counter

from sqlglot import exp

from truthdeck.core import limits
from truthdeck.core.scope import Scope
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.database import Database, DatabaseError, literal
from truthdeck.core.tables.query.conditions import cell
from truthdeck.core.tables.query.result import Heading, Result, plain
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.tables.sql.parse import DIALECT, parse_select


def run_select(text: str, tables: Tables) -> Result:
    """Raises TruthdeckError for anything but one valid SELECT within the limits."""
    select = parse_select(text, tables)
    sandbox, used = Database(), []
    for table in select.tables:
        used += select.columns(table)
        _copy(table, select.columns(table), sandbox)
    sandbox.seal(limits.SQL_MEMORY_BYTES)
    # What was judged is what runs, and not the text that it came from.
    sql = select.tree.sql(DIALECT, comments=False)
    try:
        names, found = sandbox.limited(sql, limits.SQL_ROWS + 1, limits.SQL_SECONDS)
    except DatabaseError as error:
        cause = str(error).removeprefix("Binder Error: ").rstrip("!.")
        held = (f"{t.name} has {', '.join(c.name for c in t.columns)}" for t in select.tables)
        hint = f"; {'; '.join(held)}" if "not found" in cause else ""
        raise DatabaseError(f"the SQL failed: {cause}{hint}") from error
    rows = tuple(tuple(map(plain, row)) for row in found[: limits.SQL_ROWS])
    figures = (any(type(row[n]) in (int, float) for row in rows) for n in range(len(names)))
    warnings = [warning for table in select.tables for warning in table.warnings]
    warnings += (f"{c.name} is in hours" for c in used if c.type == "duration")
    warnings += (f"rows may differ in {c.unit_column}" for c in used if c.unit_column)
    caveats = [*(c for table in select.tables for c in table.caveats), *(c.caveat for c in used)]
    return Result(
        headings=tuple(
            Heading(name, "value" if numeric else "label")
            for name, numeric in zip(names, figures, strict=True)
        ),
        rows=rows,
        scope=Scope(
            unit="rows",
            searched=sum(table.rows for table in select.tables),
            hits=len(rows),
            shown=len(rows),
            skipped=sum((Counter(table.skipped) for table in select.tables), Counter()),
            complete=len(found) == len(rows),
            where=", ".join(table.name for table in select.tables),
            hit="result",
        ),
        warnings=tuple(dict.fromkeys(warnings)),
        caveats=tuple(filter(None, dict.fromkeys(caveats))),
    )


def _copy(table: Table, columns: list[Column], sandbox: Database) -> None:
    """Tables of different files live in different databases, so each column travels as JSON."""
    made = [] if columns else [f"unnest(range({table.rows})) AS position"]
    for column in columns:
        value = cell(table, column)
        if column.in_digits and all(str(int(each)) == each[:18] for each in column.values):
            value += "::BIGINT"
        ((_, kind),) = table.database.types(f"SELECT {value} FROM data")
        (packed,) = table.database.row(f"SELECT to_json(list({value} ORDER BY position)) FROM data")
        cells = f"""unnest(from_json({literal(packed or "[]")}, '["{kind}"]'))"""
        made.append(f"{cells} AS {_name(column.name)}")
    sandbox.rows(f"CREATE TABLE {_name(table.name)} AS SELECT {', '.join(made)}")


def _name(text: str) -> str:
    return exp.to_identifier(text, quoted=True).sql(DIALECT)
