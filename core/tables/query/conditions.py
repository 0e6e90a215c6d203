"""A query's columns, conditions and periods as SQL expressions."""

import calendar
from collections.abc import Callable, Iterable
from datetime import date, time

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.database import literal
from truthdeck.core.tables.query.parts import (
    Combined,
    Condition,
    Expression,
    Filter,
    Formula,
    Period,
    Total,
    describe,
)
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.text import fold

AGGREGATES = {
    "sum": "fsum({})",
    "count": "count({})",
    "distinct": "count(DISTINCT {})",
    "average": "favg({})",
    "median": "median({})",
    "min": "min({})",
    "max": "max({})",
    "deviation": "stddev_samp({})",
}
_NEGATED = ("is_not", "lacks", "!=", "not_empty")
_ORDERING = (">", ">=", "<", "<=")
_TEXT_TESTS = {"contains": "contains", "lacks": "contains", "starts": "prefix", "ends": "suffix"}
_DATE_PARTS = {"isodow": list(calendar.day_name), "month": list(calendar.month_name)[1:]}


def cell(table: Table, column: Column) -> str:
    """The SQL name of a column whose values can be trusted."""
    if column.doubt:
        raise TruthdeckError(column.doubt)
    return f"c{table.stored.index(column)}"


def ordered(table: Table, expression: Expression) -> str:
    """`row_value`, with ids and years as the numbers that they are ordered by."""
    value = row_value(table, expression)
    in_digits = isinstance(expression, str) and table.column(expression).in_digits
    return f"try_cast({value} AS DOUBLE)" if in_digits else value


def row_value(table: Table, expression: Expression) -> str:
    """An expression's value in each row. A total in it is taken over the whole table."""
    if isinstance(expression, str):
        return cell(table, table.column(expression))
    if isinstance(expression, Total):
        if expression.per:
            raise TruthdeckError("a total with `per` cannot be compared with a row")
        value = ordered(table, expression.column or 1)
        total = AGGREGATES[expression.operation].format(value)
        return f"(SELECT {total} FROM data WHERE {all_hold(table, expression.filters)})"
    if not isinstance(expression, Formula):
        return f"'{float(expression)!r}'::DOUBLE"
    sides = expression.left, expression.right
    left, right = (ordered(table, side) for side in sides)
    columns = [table.column(side) for side in sides if isinstance(side, str)]
    if expression.op == "-" and len(columns) == 2 and all(column.dated for column in columns):
        return f"((epoch({left}) - epoch({right})) / 86400)"
    for column in columns:
        if not (column.numeric or column.in_digits):
            raise TruthdeckError(f"{column.name} holds no numbers, so it cannot be in a formula")
    if expression.op in "/%":
        return f"({100 if expression.op == '%' else 1} * {left} / nullif({right}, 0))"
    return f"({left} {expression.op} {right})"


def within(day: str, period: Period) -> str:
    return f"({day} BETWEEN DATE '{period.start or date.min}' AND DATE '{period.end or date.max}')"


def joined(tests: Iterable[str]) -> str:
    return f"({' AND '.join(tests) or 'true'})"


def all_hold(table: Table, conditions: Iterable[Condition]) -> str:
    return joined(holds(table, each) for each in conditions)


def holds(table: Table, wanted: Condition) -> str:
    """True or false for every row: excluding a value keeps the rows that have none."""
    if isinstance(wanted, Combined):
        if wanted.combine == "all":
            return all_hold(table, wanted.filters)
        test = " OR ".join(holds(table, each) for each in wanted.filters) or "false"
        return f"({test})" if wanted.combine == "any" else f"(NOT ({test}))"
    test = f"coalesce({_positive_test(table, wanted)}, false)"
    return f"(NOT {test})" if wanted.op in _NEGATED else f"({test})"


def _positive_test(table: Table, wanted: Filter) -> str:
    name = row_value(table, wanted.column)
    column = table.column(wanted.column) if isinstance(wanted.column, str) else None
    relation = wanted.op if wanted.op in _ORDERING else "="
    if wanted.op in ("empty", "not_empty"):
        return f"{name} IS NULL"
    if wanted.than:
        return f"{ordered(table, wanted.column)} {relation} {ordered(table, wanted.than)}"
    if column and column.in_digits and wanted.op in _ORDERING:
        name, column = ordered(table, column.name), None
    if column and column.type in ("text", "list"):
        return _on_text(name, column, wanted)
    if wanted.op in _TEXT_TESTS:
        kind = column.type if column else "number"
        raise TruthdeckError(f"`{wanted.op}` needs text, and {wanted.column} is a {kind}")
    compare: Callable[[str, str, str], str] = _number_test
    example = "2.5"
    if column and not column.numeric:
        compare, example = (_date_test, "2025-03-04") if column.dated else (_time_test, "09:30")
    tests = []
    for value in map(describe, wanted.values):
        try:
            tests.append(compare(name, relation, value))
        except ValueError:
            message = f"{wanted.column} cannot be compared with `{value}`; write it like {example}"
            raise TruthdeckError(message) from None
    return " OR ".join(tests)


def spelled(column: Column, value: str | float) -> str:
    """A label's value as the table spells it, given in any case or by a synonym."""
    text = describe(value)
    if text in column.values:
        return text
    for known, synonyms in column.value_synonyms.items():
        if fold(text) in map(fold, synonyms):
            return known
    return next((known for known in column.values if fold(known) == fold(text)), text)


def _on_text(name: str, column: Column, wanted: Filter) -> str:
    if wanted.op in _ORDERING:
        raise TruthdeckError(f"`{wanted.op}` needs numbers or dates, and {column.name} is text")
    if function := _TEXT_TESTS.get(wanted.op):
        text = f"array_to_string({name}, chr(10))" if column.type == "list" else name
        return " OR ".join(
            f"{function}(strip_accents(lower({text})), strip_accents(lower({word})))"
            for word in map(literal, map(describe, wanted.values))
        )
    values = ", ".join(literal(spelled(column, value)) for value in wanted.values)
    return f"list_has_any({name}, [{values}])" if column.type == "list" else f"{name} IN ({values})"


def _number_test(name: str, relation: str, value: str) -> str:
    return f"round({name}, 9) {relation} round('{float(value)!r}'::DOUBLE, 9)"


def _time_test(name: str, relation: str, value: str) -> str:
    return f"{name} {relation} TIME '{time.fromisoformat(value)}'"


def _date_test(name: str, relation: str, value: str) -> str:
    for function, names in _DATE_PARTS.items():
        if value.title() in names:
            return f"{function}({name}) {relation} {names.index(value.title()) + 1}"
    if ":" in value[:3]:
        return _time_test(f"{name}::TIMESTAMP::TIME", relation, value)
    return f"{name}::DATE {relation} DATE '{date.fromisoformat(value)}'"
