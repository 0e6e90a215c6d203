"""A query's columns, filters and periods as SQL expressions."""

from datetime import date, time

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.database import literal
from truthdeck.core.tables.query.plan import Filter, Period
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.text import fold

_NEGATED = ("is_not", "lacks", "!=", "not_empty")
_ORDERING = (">", ">=", "<", "<=")


def cell(table: Table, column: Column) -> str:
    """The SQL name of a column whose values can be trusted."""
    if column.doubt:
        raise TruthdeckError(column.doubt)
    return f"c{table.stored.index(column)}"


def within(day: str, period: Period) -> str:
    return f"({day} BETWEEN DATE '{period.start or date.min}' AND DATE '{period.end or date.max}')"


def all_of(conditions: list[str]) -> str:
    return f"({' AND '.join(conditions) or 'true'})"


def condition(table: Table, wanted: Filter) -> str:
    """True or false for every row: excluding a value keeps the rows that have none."""
    column = table.column(wanted.column)
    name = cell(table, column)
    if wanted.op in ("empty", "not_empty"):
        test = f"{name} IS NULL"
    elif column.type in ("text", "list"):
        test = _on_text(name, column, wanted)
    elif wanted.op in ("contains", "lacks"):
        raise TruthdeckError(f"`{wanted.op}` needs text, and {column.name} is a {column.type}")
    else:
        relation = wanted.op if wanted.op in _ORDERING else "="
        test = " OR ".join(_compared(name, column, relation, value) for value in wanted.values)
    return f"({'NOT ' * (wanted.op in _NEGATED)}coalesce({test}, false))"


def spelled(column: Column, value: str | float) -> str:
    """A label's value as the table spells it, given in any case or by a synonym."""
    text = value if isinstance(value, str) else f"{value:.15g}"
    if text in column.values:
        return text
    for known, synonyms in column.value_synonyms.items():
        if fold(text) in map(fold, synonyms):
            return known
    return next((known for known in column.values if fold(known) == fold(text)), text)


def _on_text(name: str, column: Column, wanted: Filter) -> str:
    if wanted.op in _ORDERING:
        raise TruthdeckError(f"`{wanted.op}` needs numbers or dates, and {column.name} is text")
    if wanted.op in ("contains", "lacks"):
        text = f"array_to_string({name}, chr(10))" if column.type == "list" else name
        words = (literal(v if isinstance(v, str) else f"{v:.15g}") for v in wanted.values)
        return " OR ".join(
            f"contains(strip_accents(lower({text})), strip_accents(lower({word})))"
            for word in words
        )
    values = ", ".join(literal(spelled(column, value)) for value in wanted.values)
    return f"list_has_any({name}, [{values}])" if column.type == "list" else f"{name} IN ({values})"


def _compared(name: str, column: Column, relation: str, value: str | float) -> str:
    try:
        if column.numeric:
            return f"round({name}, 9) {relation} round('{float(value)!r}'::DOUBLE, 9)"
        if column.dated:
            return f"{name}::DATE {relation} DATE '{date.fromisoformat(str(value))}'"
        return f"{name} {relation} TIME '{time.fromisoformat(str(value))}'"
    except ValueError:
        example = "2.5" if column.numeric else "2025-03-04" if column.dated else "09:30"
        message = f"{column.name} cannot be compared with `{value}`; write it like {example}"
        raise TruthdeckError(message) from None
