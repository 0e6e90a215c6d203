"""Streaks of days that have rows, and the gaps between them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from itertools import groupby

from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.query.result import Heading, plain
from truthdeck.core.tables.query.steps import Grid, Row
from truthdeck.core.tables.query.totals import Totals
from truthdeck.core.tables.schema import date_range


def day_runs(totals: Totals, query: Query) -> Grid:
    """Only days that the data covers can be empty: nothing is known of the others."""
    table, selection = totals.table, totals.selection
    assert selection.dates
    labels = [table.column(name) for name in query.group_by]
    keys = ", ".join([totals.bucket("day"), *map(totals.label, labels)])
    used: dict[Row, set[int]] = defaultdict(set, {} if labels else {(): set()})
    for day, *key in table.database.rows(
        f"SELECT DISTINCT {keys} FROM data WHERE {selection.where}"
    ):
        used[tuple(map(plain, key))].add(day.toordinal())
    first, last = date_range(selection.dates) or (date.max, date.min)
    if query.period:
        first, last = max(first, query.period.start or first), min(last, query.period.end or last)
    days = [
        day
        for day in range(first.toordinal(), last.toordinal() + 1)
        if not query.weekdays or date.fromordinal(day).isoweekday() in query.weekdays
    ]
    names = ("day",) if query.days == "empty" else ("from", "to")
    headings = [Heading(column.name) for column in labels]
    headings += (*(Heading(name, "period") for name in names), Heading("days", "value"))
    if query.days == "gaps":
        headings.append(Heading("days from row to row", "value"))
    rows = [(*key, *row) for key, own in used.items() for row in _rows(query, days, own)]
    return Grid(tuple(headings), rows)


def _rows(query: Query, days: list[int], used: set[int]) -> Iterator[Row]:
    for has_rows, run in groupby(days, used.__contains__):
        if has_rows == (query.days == "streaks"):
            dates = [date.fromordinal(day).isoformat() for day in run]
            if query.days == "empty":
                yield from ((day, 1) for day in dates)
            elif has_rows:
                yield dates[0], dates[-1], len(dates)
            else:
                yield dates[0], dates[-1], len(dates), len(dates) + 1
