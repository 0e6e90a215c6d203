"""Questions to start from, made of the data's own columns, labels and dates."""

from collections.abc import Iterator
from datetime import date, timedelta

from truthdeck.core.tables.schema import HOURS, Column, Table

_FEWEST_LABELS = 3
_MOST_LABELS = 30


def example_questions(table: Table, today: date) -> Iterator[str]:
    measure = _measure(table)
    labels = sorted((c for c in table.labels if len(c.values) > 1), key=_awkwardness)
    month = _latest_month(table, today)
    if labels:
        label = _spoken(labels[0])
        yield f"{measure} by {label} {month}".rstrip()
    else:
        yield f"total {measure}"
    if month:
        yield f"{measure} {month}, compared with the month before"
        yield f"{measure} by month"
    if labels:
        yield f"which {_spoken(labels[:2][-1])} has the most {measure}?"


def _spoken(column: Column) -> str:
    return column.name.replace("_", " ").lower()


def _measure(table: Table) -> str:
    usable = [column for column in table.measures if not column.doubt]
    if not usable:
        return "rows"
    in_hours = [column for column in usable if column.unit == HOURS]
    return "hours" if in_hours == usable[:1] else _spoken(usable[0])


def _awkwardness(column: Column) -> tuple[bool, bool, int]:
    """A handful of values on every row makes the best first chart."""
    handful = _FEWEST_LABELS <= len(column.values) <= _MOST_LABELS
    return not handful, _spoken(column) not in ("project", "category"), -column.filled


def _latest_month(table: Table, today: date) -> str:
    """The last month that has ended and has rows, in words. Empty without usable dates."""
    if not (table.date and table.date_range) or table.date.doubt:
        return ""
    first, last = table.date_range
    last_month = today.replace(day=1) - timedelta(1)
    if first <= last_month and last >= last_month.replace(day=1):
        return "last month"
    return f"in {last:%B %Y}"
