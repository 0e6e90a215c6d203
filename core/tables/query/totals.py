"""Work out a query's figures for each group. DuckDB totals the rows; formulas follow in Python."""

import calendar
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, get_args

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.settings import Weekday
from truthdeck.core.tables.query.conditions import AGGREGATES, all_hold, cell, ordered
from truthdeck.core.tables.query.parts import Arithmetic, Expression, Formula, Total, totals_in
from truthdeck.core.tables.query.result import exact, plain
from truthdeck.core.tables.query.selection import Selection, is_grain
from truthdeck.core.tables.schema import HOURS, Column, Table, Value

Key = tuple[Value, ...]

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


@dataclass(frozen=True)
class Totals:
    table: Table
    selection: Selection
    week_start: Weekday

    def label(self, column: Column) -> str:
        """The SQL that groups by a column."""
        name = cell(self.table, column)
        if column.type == "list":
            return f"unnest(coalesce({name}, [NULL]))"
        return f"{name}::DATE" if column.dated else name

    def bucket(self, grain: str, day: str = "") -> str:
        """The SQL that groups by a grain of time. A weekday is its place in the week."""
        assert self.selection.dates
        if grain == "hour":
            return f"lpad(hour({cell(self.table, self._times())})::VARCHAR, 2, '0') || ':00'"
        day = day or f"{cell(self.table, self.selection.dates)}::DATE"
        into_week = f"((isodow({day}) + {6 - self._first_day}) % 7)::INTEGER"
        return {
            "day": day,
            # A week is named after the ISO week that holds its middle day.
            "week": f"strftime({day} - {into_week} + 3, '%G-W%V')",
            "month": f"strftime({day}, '%Y-%m')",
            "quarter": f"year({day}) || '-Q' || quarter({day})",
            "year": f"year({day})::VARCHAR",
            "weekday": into_week,
        }[grain]

    def key(self, name: str) -> str:
        """The SQL that groups by a grain or a column."""
        is_time = is_grain(self.table, name)
        return self.bucket(name) if is_time else self.label(self.table.column(name))

    def weekday_name(self, place: Any) -> str:
        return calendar.day_name[(int(place) + self._first_day) % 7]

    def of(self, figure: Expression, keys: Sequence[str], where: str) -> dict[Key, Any]:
        """The figure for each group of the selected rows for which `where` holds."""
        found = {total: self._total(total, keys, where) for total in totals_in(figure)}
        groups = {key for each in found.values() for key in each}

        def value(part: Expression, key: Key) -> Any:
            if isinstance(part, Formula):
                return calculate(value(part.left, key), part.op, value(part.right, key))
            if isinstance(part, str):
                raise TruthdeckError(f"a figure is made of totals; say what to do with {part}")
            return found[part].get(key, with_no_rows(part)) if isinstance(part, Total) else part

        return {key: value(figure, key) for key in groups}

    def _total(self, total: Total, keys: Sequence[str], where: str) -> dict[Key, Any]:
        value = ordered(self.table, total.column or 1)
        if total.operation == "distinct" and isinstance(total.column, str):
            value = self.label(self.table.column(total.column))
        names = [f"k{n}" for n in range(len(keys))]
        added = [f"{key} AS {name}" for key, name in zip(keys, names, strict=True)]
        added += [f"{self.key(total.per)} AS per"] if total.per else []
        added += (
            f"{value} AS every_v",
            f"if({all_hold(self.table, total.filters)}, every_v, NULL) v",
        )
        rows = f"(SELECT * FROM data WHERE {self.selection.where} AND {where})"
        # One at a time, since lists that are unnested together are zipped and not crossed.
        for expression in added:
            rows = f"(SELECT *, {expression} FROM {rows})"
        if total.per:
            rows = f"(SELECT {', '.join([*names, 'per'])}, fsum(v) AS v FROM {rows} GROUP BY ALL)"
        aggregate = AGGREGATES[total.operation]
        size = aggregate.format("abs(v)") if total.operation in ("sum", "average") else "NULL"
        wanted = ", ".join([*names, aggregate.format("v"), size])
        grouped = f"SELECT {wanted} FROM {rows} GROUP BY ALL HAVING count(*) > 0"
        return {
            tuple(map(plain, key)): plain(found) if magnitude is None else exact(found, magnitude)
            for *key, found, magnitude in self.table.database.rows(grouped)
            if found is not None or not total.filters
        }

    @property
    def _first_day(self) -> int:
        return get_args(Weekday).index(self.week_start)

    def _times(self) -> Column:
        columns = (self.selection.dates, *self.table.columns)
        if found := next((c for c in columns if c and c.type in ("datetime", "time")), None):
            return found
        raise TruthdeckError(f"{self.table.name} has no times of day")


def with_no_rows(figure: Expression) -> int | None:
    """A total or a count of nothing is zero. Any other figure does not exist."""
    adds_up = isinstance(figure, Total) and figure.operation in ("sum", "count", "distinct")
    return 0 if adds_up else None


def calculate(left: Any, op: Arithmetic, right: Any) -> int | float | None:
    if isinstance(left, str) or isinstance(right, str):
        raise TruthdeckError("dates and times cannot be compared or totalled as figures")
    if left is None or right is None or (op in "/%" and not right):
        return None
    if op == "%":
        return exact(round(100 * left / right, 10))
    return exact(_ARITHMETIC[op](left, right), abs(left) + abs(right) if op in "+-" else 0)


def check(table: Table, total: Total) -> None:
    """Raises TruthdeckError for a figure that its column cannot give."""
    if not isinstance(total.column, str) or total.operation in ("count", "distinct"):
        return
    column = table.column(total.column)
    if total.operation in ("min", "max") and column.type in ("date", "datetime", "time"):
        if total.per:
            raise TruthdeckError(f"{column.name} holds no figures to compare or total")
    elif not (column.numeric or column.in_digits):
        raise TruthdeckError(f"{column.name} holds no numbers, so it has no {total.operation}")
    elif (total.operation == "sum" or total.per) and not _adds_up(column):
        raise TruthdeckError(
            f"{column.name} does not add up (its role is {column.role}); ask for its average, "
            "or list it under `measures` in truthdeck.toml"
        )


def _adds_up(column: Column) -> bool:
    return column.role in ("measure", "duplicate") or set(column.values) == {"0", "1"}


def unit_of(table: Table, expression: Expression | None, currency: str) -> str:
    """`currency` is the one that the selected rows are in, where rows can differ."""
    if isinstance(expression, str):
        column = table.column(expression)
        return currency if column.unit_column else column.unit
    if isinstance(expression, Total):
        counts = expression.operation in ("count", "distinct")
        return "" if counts else unit_of(table, expression.column, currency)
    if not isinstance(expression, Formula):
        return ""
    sides = expression.left, expression.right
    if all(isinstance(side, str) and table.column(side).dated for side in sides):
        return "days"
    left, right = (unit_of(table, side, currency) for side in sides)
    if left == HOURS and expression.op == "*" and expression.right in (60, 3600):
        return "min" if expression.right == 60 else "s"
    if expression.op in "+-":
        return left if left == right else ""
    return "%" if expression.op == "%" else "" if right else left
