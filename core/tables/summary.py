"""Summarise a column in one line."""

from truthdeck.core.tables.query.result import figure
from truthdeck.core.tables.schema import Column, Value
from truthdeck.core.text import counted

_EXAMPLES = 4
_EXAMPLE_CHARACTERS = 30


def summary(column: Column, rows: int) -> str:
    """`sum 41.5 h · 0.25 to 8 · 2 empty`, or `3 values: Atlas, Borealis, Cedar`."""
    if column.doubt:
        return "ambiguous: not used until its question is answered"
    parts = []
    if column.sum is not None:
        parts.append(f"sum {figure(column.sum)} {column.unit}".rstrip())
    elif column.unit_column:
        parts.append(f"summed separately by {column.unit_column}")
    if column.min is not None:
        unit = column.unit if column.sum is None else ""
        ends = f"{_written(column.min)} to {_written(column.max)} {unit}".rstrip()
        parts.append(ends.replace(",", "") if column.date_part else ends)
    if column.unreadable:
        parts.append(f"{column.unreadable:,} unreadable")
    if column.filled and (empty := rows - column.filled - column.unreadable):
        parts.append(f"{empty:,} empty")
    if values := column.values:
        examples = ", ".join(map(_written, values[:_EXAMPLES]))
        examples += ", …" if len(values) > _EXAMPLES else ""
        parts.append(f"{counted(len(values), 'value')}: {examples}")
    return " · ".join(parts)


def _written(value: Value) -> str:
    if isinstance(value, int | float):
        return figure(value)
    text = value or ""
    return text if len(text) <= _EXAMPLE_CHARACTERS else text[: _EXAMPLE_CHARACTERS - 1] + "…"
