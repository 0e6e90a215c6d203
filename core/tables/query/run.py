"""Run a query: select the rows, total them by group, then apply the later steps."""

from dataclasses import replace
from datetime import date

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.settings import Weekday
from truthdeck.core.tables.query import steps
from truthdeck.core.tables.query.conditions import cell, row_value
from truthdeck.core.tables.query.day_runs import day_runs
from truthdeck.core.tables.query.listing import listing
from truthdeck.core.tables.query.parts import (
    Filter,
    Total,
    columns_in,
    columns_of,
    describe,
    filters_in,
    totals_in,
)
from truthdeck.core.tables.query.plan import Figure, Query
from truthdeck.core.tables.query.result import Heading, Result, figure
from truthdeck.core.tables.query.selection import select
from truthdeck.core.tables.query.steps import Grid, Row
from truthdeck.core.tables.query.totals import Totals, calculate, check, unit_of, with_no_rows
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.text import counted, fold


def run_query(
    table: Table, query: Query, week_start: Weekday = "monday", today: date | None = None
) -> Result:
    """The answer to `query`. With `today`, a period that has not ended is marked as partial."""
    selection = select(table, query, today)
    totals = Totals(table, selection, week_start)
    result = listing(totals, query) if query.operation == "list" else _figures(totals, query, today)
    named = {*query.group_by, *columns_of(*query.filters)}
    assumed = [c for c in selection.used if c.caveat and c.caveat_about not in named]
    own = [column.caveat for column in assumed]
    caveats = tuple(dict.fromkeys((*table.caveats, *own)))
    asked = {c.ambiguity.question: c.ambiguity for c in assumed if c.ambiguity}
    if isinstance(query.whether, Filter):
        result = replace(result, verdict=_is_among(query.whether, result))
    return replace(
        result,
        warnings=tuple(dict.fromkeys((*result.warnings, *_compared_with(table, query), *own))),
        caveats=caveats,
        ambiguities=tuple(asked.values()),
    )


def _is_among(wanted: Filter, result: Result) -> bool:
    if wanted.column not in result.columns:
        raise TruthdeckError(f"`whether` names {wanted.column}, which is not in the result")
    at = result.columns.index(wanted.column)
    values = {fold(describe(value)) for value in wanted.values}
    return any(fold(str(row[at])) in values for row in result.rows)


def _figures(totals: Totals, query: Query, today: date | None) -> Result:
    selection = totals.selection
    warnings = list(selection.warnings)
    grid = day_runs(totals, query) if query.days else _grouped(totals, query, warnings)
    if today and query.every in ("week", "month", "quarter", "year"):
        warnings += _unfinished(totals, query.every, grid, today)
    kept = steps.ranked(steps.with_series(grid, query), query)
    cut = f"{len(kept.rows):,} of {counted(len(grid.rows), 'group')} shown"
    notes = (cut,) if len(kept.rows) < len(grid.rows) and not query.summary else ()
    if query.every == "weekday":
        kept = replace(kept, rows=[(totals.weekday_name(row[0]), *row[1:]) for row in kept.rows])
    kept = steps.summarized(kept, query)
    return Result(
        headings=kept.headings,
        rows=tuple(kept.rows),
        scope=replace(selection.scope, notes=notes),
        warnings=tuple(warnings),
        verdict=steps.verdict(kept, query),
    )


def _grouped(totals: Totals, query: Query, warnings: list[str]) -> Grid:
    table = totals.table
    for total in (total for each in query.wanted for total in totals_in(each)):
        check(table, total)
        if total.per:
            warnings.append(f"only a {total.per} that has rows is counted")
    labels = [table.column(name) for name in query.group_by]
    currency, mixed = _currency(totals, query)
    if mixed and mixed not in labels:
        labels.append(mixed)
        warnings.append(f"the rows differ in {mixed.name}, so each is worked out apart")
    warnings += (
        f"a row with several {c.name} counts under each" for c in labels if c.type == "list"
    )
    keys = list(map(totals.label, labels))
    headings = [Heading(column.name) for column in labels]
    if query.every:
        keys.insert(0, totals.bucket(query.every))
        headings.insert(0, Heading(query.every, "period"))
    # A share is of its own currency's total, and of its own outer group's.
    apart = [n for n, h in enumerate(headings) if h.name in (*query.within, mixed and mixed.name)]

    sides = totals.selection.sides
    found = [[totals.of(each, keys, side.where) for side in sides] for each in query.wanted]
    rows: dict[Row, Row] = {key: key for by_side in found for each in by_side for key in each}
    for wanted, by_side in zip(query.wanted, found, strict=True):
        whole = totals.of(wanted, [keys[n] for n in apart], "true") if query.share else {}
        for key in rows:
            values = [each.get(key, with_no_rows(wanted)) for each in by_side]
            if query.part:
                values.append(calculate(values[0], "%", values[1]))
            elif query.share:
                values.append(calculate(values[0], "%", whole.get(tuple(key[n] for n in apart))))
            elif query.compares:
                values += steps.difference(*values)
            rows[key] += tuple(values)
        own = _headings(totals, query, wanted, unit_of(table, wanted, currency))
        headings += own
    return Grid(tuple(headings), list(rows.values()), len(own))


def _currency(totals: Totals, query: Query) -> tuple[str, Column | None]:
    """The currency of the selected rows, or else the column that tells theirs apart."""
    table = totals.table
    added = (t for each in query.wanted for t in totals_in(each) if t.operation != "count")
    names = (name for total in added if total.operation != "distinct" for name in columns_in(total))
    unit_column = next(filter(None, (table.column(name).unit_column for name in names)), None)
    if not unit_column:
        return "", None
    column = table.column(unit_column)
    used = table.database.rows(
        f"SELECT DISTINCT {cell(table, column)} FROM data WHERE {totals.selection.where}"
    )
    return ("", column) if len(used) > 1 else ((used and used[0][0]) or "", None)


def _headings(totals: Totals, query: Query, wanted: Figure, unit: str) -> list[Heading]:
    name = str(wanted)
    if isinstance(wanted, Total) and not wanted.filters:
        name = str(wanted.column or "rows")
        if wanted.operation != "sum" and (wanted.column or wanted.per):
            name = f"{wanted.operation} {name}" + (f" per {wanted.per}" if wanted.per else "")
    sides = totals.selection.sides
    prefix = f"{name}, " if len(query.wanted) > 1 else ""
    headings = [Heading(prefix + s.name if s.name else name, "value", unit) for s in sides]
    if query.share or query.part:
        headings.append(Heading("share", "share", "%"))
    elif query.compares:
        headings += Heading("difference", "difference", unit), Heading("change", "change", "%")
    return headings


def _unfinished(totals: Totals, grain: str, grid: Grid, today: date) -> list[str]:
    """The month that is still running would otherwise pass for the weakest."""
    now, tomorrow = (totals.bucket(grain, f"(DATE '{today}' + {ahead})") for ahead in (0, 1))
    label, goes_on = totals.table.database.row(f"SELECT {now}, {now} = {tomorrow}")
    shown = goes_on and any(row[0] == label for row in grid.rows)
    return [f"{label} is partial: it has not ended"] if shown else []


def _compared_with(table: Table, query: Query) -> list[str]:
    """The value of each total that rows are compared with, such as the average."""
    others = (each.than for each in filters_in((*query.filters, *query.part)))
    totals = [other for other in others if isinstance(other, Total)]
    values = (table.database.row(f"SELECT {row_value(table, total)}")[0] for total in totals)
    return [
        f"the {total} is {figure(value) if isinstance(value, int | float) else value}"
        for total, value in zip(totals, values, strict=True)
    ]
