"""Running a query: DuckDB groups the rows, and shares, differences and ranks follow from that."""

import calendar
import operator
from dataclasses import replace
from datetime import date
from typing import Any, get_args

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.settings import Weekday
from truthdeck.core.tables.query.conditions import cell
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.query.result import Heading, Result, exact, plain
from truthdeck.core.tables.query.selection import GRAINS, Selection, select
from truthdeck.core.tables.schema import Column, Table, Value
from truthdeck.core.text import counted

LISTED_ROWS = 200
"""How many rows `list` gives unless the query sets a limit."""

_AGGREGATES = {"sum": "fsum", "average": "favg", "median": "median", "min": "min", "max": "max"}
_RELATIONS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}

_Key = tuple[Value, ...]
_Figures = dict[_Key, list[Any]]


def run_query(
    table: Table, query: Query, week_start: Weekday = "monday", today: date | None = None
) -> Result:
    """The answer to `query`. With `today`, a period that has not ended is marked as partial."""
    selection = select(table, query, today)
    if query.operation == "list":
        return _listing(table, query, selection)
    measured = table.column(query.column) if query.column else None
    _check_operation(query, measured)
    warnings = list(selection.warnings)

    labels = [table.column(name) for name in query.group_by]
    unit, currency = _unit(table, query, selection, measured)
    if currency and currency not in labels:
        labels.append(currency)
        warnings.append(f"the rows differ in {currency.name}, so each is worked out apart")
    warnings += (
        f"a row with several {c.name} counts under each" for c in labels if c.type == "list"
    )
    keys = [_label(table, column) for column in labels]
    headings = [Heading(column.name) for column in labels]
    if query.every:
        keys.insert(0, _bucket(selection.day, query.every, week_start))
        headings.insert(0, Heading(query.every, "period"))
    if query.per:
        warnings.append(f"only a {query.per} that has rows is counted")

    figures = _figures(table, query, selection, keys, week_start)
    apart = [cell(table, currency)] if currency else []
    totals = _figures(table, query, selection, apart, week_start) if keys != apart else figures
    for key, values in figures.items():
        own = (key[headings.index(Heading(currency.name))],) if currency else ()
        values += _derived(query, values, totals[own][0])
    if today and query.every not in (None, "day", "weekday"):
        warnings += _unfinished(table, query, figures, today, week_start)
    rows, cut = _ranked(query, figures)
    if query.every == "weekday":
        rows = [(calendar.day_name[_weekday(row[0], week_start)], *row[1:]) for row in rows]
    headings += _figure_headings(query, selection, measured, unit)
    return Result(
        headings=tuple(headings),
        rows=tuple(rows),
        scope=replace(selection.scope, notes=cut),
        total=totals[()][0] if () in totals and len(selection.sides) == 1 else None,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def _check_operation(query: Query, column: Column | None) -> None:
    if column is None or query.operation in ("count", "distinct"):
        return
    if query.operation in ("min", "max") and column.type in ("date", "datetime", "time"):
        if query.against or query.versus or query.per or query.having:
            raise TruthdeckError(f"{column.name} holds no figures to compare or total")
    elif not column.numeric:
        raise TruthdeckError(f"{column.name} holds no numbers, so it has no {query.operation}")
    elif (query.operation == "sum" or query.per) and column.role not in ("measure", "duplicate"):
        raise TruthdeckError(
            f"{column.name} does not add up (its role is {column.role}); ask for its average, "
            "or list it under `measures` in truthdeck.toml"
        )


def _unit(
    table: Table, query: Query, selection: Selection, measured: Column | None
) -> tuple[str, Column | None]:
    """The unit of the figures, or else the column that keeps their currencies apart."""
    if measured is None or query.operation in ("count", "distinct"):
        return "", None
    if measured.unit_column is None:
        return measured.unit, None
    currency = table.column(measured.unit_column)
    used = table.database.rows(
        f"SELECT DISTINCT {cell(table, currency)} FROM data WHERE {selection.where}"
    )
    return ("", currency) if len(used) > 1 else ((used and used[0][0]) or "", None)


def _label(table: Table, column: Column) -> str:
    name = cell(table, column)
    if column.type == "list":
        return f"unnest(coalesce({name}, [NULL]))"
    return f"{name}::DATE" if column.dated else name


def _bucket(day: str, grain: str, week_start: Weekday) -> str:
    start = get_args(Weekday).index(week_start)
    into_week = f"((isodow({day}) + {6 - start}) % 7)::INTEGER"
    return {
        "day": day,
        # A week is named after the ISO week that holds its middle day.
        "week": f"strftime({day} - {into_week} + 3, '%G-W%V')",
        "month": f"strftime({day}, '%Y-%m')",
        "quarter": f"year({day}) || '-Q' || quarter({day})",
        "year": f"year({day})::VARCHAR",
        "weekday": into_week,
    }[grain]


def _unfinished(
    table: Table, query: Query, figures: _Figures, today: date, week_start: Weekday
) -> list[str]:
    """The month that is still running would otherwise pass for the weakest."""
    now, next_day = (
        _bucket(f"(DATE '{today}' + {ahead})", str(query.every), week_start) for ahead in (0, 1)
    )
    label, goes_on = table.database.row(f"SELECT {now}, {now} = {next_day}")
    shown = goes_on and any(key[0] == label for key in figures)
    return [f"{label} is partial: it has not ended"] if shown else []


def _weekday(position: Any, week_start: Weekday) -> int:
    return (int(position) + get_args(Weekday).index(week_start)) % 7


def _figures(
    table: Table, query: Query, selection: Selection, keys: list[str], week_start: Weekday
) -> _Figures:
    """Each group's figure on each side."""
    measured = table.column(query.column) if query.column else None
    value = _label(table, measured) if measured and query.operation == "distinct" else ""
    value = value or (cell(table, measured) if measured else "1")
    names = [f"k{n}" for n in range(len(keys))]
    picked = [f"{key} AS {name}" for key, name in zip(keys, names, strict=True)]
    if query.per in GRAINS:
        picked.append(f"{_bucket(selection.day, query.per, week_start)} AS per")
    elif query.per:
        picked.append(f"{_label(table, table.column(query.per))} AS per")
    # One at a time, since lists that are unnested together are zipped and not crossed.
    source = f"(SELECT * FROM data WHERE {selection.where})"
    for expression in (*picked, f"{value} AS v"):
        source = f"(SELECT *, {expression} FROM {source})"

    summed = measured and measured.numeric and query.operation in ("sum", "average")
    aggregate = {"count": "count(v)", "distinct": "count(DISTINCT v)"}.get(query.operation)
    aggregate = aggregate or f"{_AGGREGATES[query.operation]}(v)"
    size = f"{_AGGREGATES[query.operation]}(abs(v))" if summed else "0"
    nothing = 0 if query.operation in ("sum", "count", "distinct") else None
    figures: _Figures = {}
    for index, side in enumerate(selection.sides):
        rows = f"(SELECT * FROM {source} WHERE {side.where})"
        if query.per:
            rows = f"(SELECT {', '.join([*names, 'per'])}, fsum(v) AS v FROM {rows} GROUP BY ALL)"
        wanted = ", ".join([*names, aggregate, size])
        grouped = f"SELECT {wanted} FROM {rows} GROUP BY ALL HAVING count(*) > 0"
        for *key, found, magnitude in table.database.rows(grouped):
            values = figures.setdefault(tuple(map(plain, key)), [nothing] * len(selection.sides))
            values[index] = exact(found, magnitude) if summed else plain(found)
    return figures


def _derived(query: Query, values: list[Any], total: Any) -> list[Value]:
    """The share, or the difference and the change, that follow a group's own figures."""
    if query.part:
        return [_percent(*values)]
    if query.share:
        return [_percent(values[0], total)]
    if len(values) == 1:
        return []
    first, second = values
    if first is None or second is None:
        return [None, None]
    difference = exact(first - second, abs(first) + abs(second))
    return [difference, _percent(difference, abs(second))]


def _percent(part: float, whole: float) -> Value:
    return exact(round(100 * part / whole, 10)) if whole else None


def _ranked(query: Query, figures: _Figures) -> tuple[list[_Key], tuple[str, ...]]:
    """The rows in order and within the limit, and a note if that leaves any out."""
    at = 2 if query.part else {"value": 0, "difference": 2, "change": 3}[query.order_by]
    keys = sorted(figures, key=lambda key: [(label is None, label) for label in key])
    for test in query.having:
        passes = _RELATIONS[test.op]
        keys = [
            k for k in keys if figures[k][at] is not None and passes(figures[k][at], test.value)
        ]
    if query.order or query.limit or not query.every:
        known = [key for key in keys if figures[key][at] is not None]
        known.sort(key=lambda key: figures[key][at], reverse=query.order != "lowest")
        keys = known + [key for key in keys if figures[key][at] is None]
    if query.limit and len(keys) > query.limit:
        last = figures[keys[query.limit - 1]][at]
        tied = [key for key in keys[query.limit :] if figures[key][at] == last]
        keys = keys[: query.limit] + tied
    cut = f"{len(keys):,} of {counted(len(figures), 'group')} shown"
    return [(*key, *figures[key]) for key in keys], (cut,) * (len(keys) < len(figures))


def _figure_headings(
    query: Query, selection: Selection, measured: Column | None, unit: str
) -> list[Heading]:
    name = measured.name if measured else "rows"
    if query.operation != "sum" and (measured or query.per):
        name = f"{query.operation} {name}" + (f" per {query.per}" if query.per else "")
    headings = [Heading(side.name or name, "value", unit) for side in selection.sides]
    if query.share or query.part:
        return [*headings, Heading("share", "share", "%")]
    if len(headings) == 2:
        headings += Heading("difference", "difference", unit), Heading("change", "change", "%")
    return headings


def _listing(table: Table, query: Query, selection: Selection) -> Result:
    columns = [c for c in table.columns if c.role not in ("empty", "duplicate") and not c.doubt]
    by = table.column(query.column) if query.column else table.date
    order = "position"
    if by and (query.column or query.order or not by.doubt):
        descending = query.order == "highest" or (by.numeric and query.order is None)
        direction = "DESC" if descending else "ASC"
        order = (
            f"{cell(table, by)} {direction} NULLS LAST, position {'' if by.numeric else direction}"
        )
    rows = table.database.rows(
        f"SELECT {', '.join(cell(table, column) for column in columns) or 'NULL'} FROM data "
        f"WHERE {selection.where} ORDER BY {order} LIMIT {min(query.limit or LISTED_ROWS, 2**31)}"
    )
    return Result(
        headings=tuple(
            Heading(c.name, "value" if c.numeric and c.role != "id" else "label", c.unit)
            for c in columns
        ),
        rows=tuple(tuple(map(plain, row)) for row in rows),
        scope=replace(selection.scope, shown=len(rows)),
        warnings=(*selection.warnings, *(c.doubt for c in table.columns if c.doubt)),
    )
