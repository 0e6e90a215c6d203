"""Questions to start from, made of the data's own columns, labels and dates."""

from collections.abc import Iterator
from datetime import date, timedelta

from truthdeck.core.tables.schema import HOURS, Column, Table

_FEWEST_LABELS = 3
_MOST_LABELS = 30


def example_questions(table: Table, today: date) -> Iterator[str]:
    measure = _measure(table)
    whole = measure if measure.startswith("average ") else f"total {measure}"
    labels = sorted((c for c in table.labels if len(c.values) > 1), key=_awkwardness)
    grain, latest = _latest_period(table, today)
    yield f"{measure} by {_spoken(labels[0])} {latest}".rstrip() if labels else whole
    if latest:
        yield f"{measure} {latest}, compared with the {grain} before"
        yield f"{measure} by {grain}"
    if labels:
        other = next((c for c in labels[1:] if len(c.values) <= _MOST_LABELS), labels[0])
        most = f"most {measure}" if measure in ("hours", "rows") else f"highest {whole}"
        yield f"which {_spoken(other)} has the {most}?"


def _spoken(column: Column) -> str:
    return column.name.replace("_", " ").lower()


def _measure(table: Table) -> str:
    usable = [column for column in table.measures if not column.doubt]
    if not usable:
        rate = next((c for c in table.columns if c.role == "rate" and not c.doubt), None)
        return f"average {_spoken(rate)}" if rate else "rows"
    in_hours = [column for column in usable if column.unit == HOURS]
    return "hours" if in_hours == usable[:1] else _spoken(usable[0])


def _awkwardness(column: Column) -> tuple[bool, bool, int]:
    """A handful of values on every row makes the best first chart."""
    handful = _FEWEST_LABELS <= len(column.values) <= _MOST_LABELS
    return not handful, _spoken(column) not in ("project", "category"), -column.filled


def _latest_period(table: Table, today: date) -> tuple[str, str]:
    """`month` or `year`, and the latest one that the data reaches. Empty without usable dates."""
    if not (table.date and table.date_range) or table.date.doubt:
        return "", ""
    first, last = table.date_range
    years = last.year - first.year
    if years > 1 and (table.rows < 12 * years or f"{first:%m%d}{last:%m%d}" == "01010101"):
        return "year", f"in {last.year}"
    last_month = today.replace(day=1) - timedelta(1)
    if first <= last_month and last >= last_month.replace(day=1):
        return "month", "last month"
    return "month", f"in {last:%B %Y}"
