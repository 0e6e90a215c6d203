"""A query that lists rows as they are."""

from dataclasses import replace

from truthdeck.core.tables.query.conditions import ordered, row_value
from truthdeck.core.tables.query.parts import Formula
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.query.result import Heading, Result, plain
from truthdeck.core.tables.query.totals import Totals, unit_of
from truthdeck.core.tables.schema import Table
from truthdeck.core.text import counted

LISTED_ROWS = 200
"""How many rows `list` gives unless the query sets a limit."""
_RANKED_ROWS = 10_000


def listing(totals: Totals, query: Query) -> Result:
    table, selection = totals.table, totals.selection
    usable = (c for c in table.columns if c.role not in ("empty", "duplicate") and not c.doubt)
    shown = query.show or tuple(column.name for column in usable)
    values = ", ".join(row_value(table, each) for each in shown) or "NULL"
    by, direction, then = _order(table, query)
    order = f"{by} {direction} NULLS LAST"
    rows = f"(SELECT * FROM data WHERE {selection.where})"
    if query.unique:
        rows = (
            f"(FROM {rows} QUALIFY row_number() OVER (PARTITION BY {values} ORDER BY {order}) = 1)"
        )
    limit = min(query.limit or LISTED_ROWS, 2**31)
    if query.within:
        groups = ", ".join(map(totals.key, query.within))
        top = f"QUALIFY rank() OVER (PARTITION BY {groups} ORDER BY {order}) <= {limit}"
        rows, order, limit = f"(FROM {rows} {top})", f"{groups}, {order}", _RANKED_ROWS
    ties = f"count(*) OVER (PARTITION BY {by})" if query.limit and not query.within else "0"
    found = table.database.rows(
        f"SELECT {values}, {by}, {ties} FROM {rows} ORDER BY {order}, {then} LIMIT {limit}"
    )
    warnings = [*selection.warnings, *(c.doubt for c in table.columns if c.doubt)]
    if found and (hidden := found[-1][-1] - sum(row[-2] == found[-1][-2] for row in found)) > 0:
        warnings.append(f"{counted(hidden, 'more row')} tied with the last one shown")
    return Result(
        headings=tuple(_heading(table, each) for each in shown),
        rows=tuple(tuple(map(plain, row[:-2])) for row in found),
        scope=replace(selection.scope, shown=len(found)),
        warnings=tuple(warnings),
    )


def _order(table: Table, query: Query) -> tuple[str, str, str]:
    """What the rows are sorted by, in which direction, and what breaks ties."""
    dated = table.date and (query.order or not (table.date.doubt or query.show))
    key = query.column or (table.date.name if table.date and dated else None)
    if key is None:
        return "position", "DESC" if query.order == "highest" else "ASC", "position"
    numeric = isinstance(key, Formula) or table.column(key).numeric
    descending = query.order == "highest" or (numeric and query.order is None)
    direction = "DESC" if descending else "ASC"
    if numeric:
        return ordered(table, key), direction, "position"
    # Where the time of day has a column of its own, it orders the rows of one date.
    times = [column.name for column in table.columns if column.type == "time" and not column.doubt]
    then = [ordered(table, name) for name in times[:1] if table.column(str(key)).type == "date"]
    return (
        ordered(table, key),
        direction,
        ", ".join(f"{each} {direction}" for each in (*then, "position")),
    )


def _heading(table: Table, shown: str | Formula) -> Heading:
    if isinstance(shown, Formula):
        return Heading(str(shown), "value", unit_of(table, shown, ""))
    column = table.column(shown)
    is_figure = column.numeric and column.role in ("measure", "rate", "duplicate")
    return Heading(column.name, "value" if is_figure else "label", column.unit)
