"""The steps after grouping: series, thresholds, order, limits, a summary and a yes or no."""

import operator
import statistics
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.query.plan import Query, Threshold
from truthdeck.core.tables.query.result import Heading, plain
from truthdeck.core.tables.query.totals import calculate

Row = tuple[Any, ...]

_RELATIONS = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
}
_SUMMARIES: dict[str, Callable[[list[float]], float]] = {
    "sum": sum,
    "average": statistics.fmean,
    "median": statistics.median,
    "min": min,
    "max": max,
    "deviation": lambda values: statistics.stdev(values) if len(values) > 1 else 0,
}


@dataclass(frozen=True)
class Grid:
    """Rows of labels followed by figures. Each of the query's figures has `width` columns."""

    headings: tuple[Heading, ...]
    rows: Sequence[Row]
    width: int = 1

    @property
    def labels(self) -> int:
        return sum(not heading.numeric for heading in self.headings)

    def place(self, kind: str, figure: int = 0) -> int:
        """The first of a figure's columns that is of this kind."""
        start = self.labels + figure * self.width
        return start + [str(heading.kind) for heading in self.headings[start:]].index(kind)

    def by_label(self) -> list[Row]:
        labels = self.labels
        return sorted(self.rows, key=lambda row: [(cell is None, cell) for cell in row[:labels]])


def difference(first: Any, second: Any) -> Row:
    """The difference, and the change in per cent."""
    gap = calculate(first, "-", second)
    return gap, calculate(gap, "%", second and abs(second))


def with_series(grid: Grid, query: Query) -> Grid:
    """The first label is the time. Each combination of the others is a series of its own."""
    if not query.series:
        return grid
    at = grid.labels
    series: dict[Row, list[Row]] = defaultdict(list)
    for row in grid.by_label():
        series[row[1:at]].append(row)
    rows: list[Row] = []
    for own in series.values():
        values = [row[at] for row in own]
        if query.series == "running":
            totals = accumulate(values, lambda a, b: calculate(a or 0, "+", b or 0))
            added: list[Row] = [(total,) for total in totals]
        else:
            added = list(map(difference, values, [None, *values]))
        rows += ((*row, *more) for row, more in zip(own, added, strict=True))
    unit = grid.headings[at].unit
    headings = [Heading("running total", "value", unit)]
    if query.series == "change":
        headings = [Heading("difference", "difference", unit), Heading("change", "change", "%")]
    return replace(grid, headings=(*grid.headings, *headings), rows=rows)


def ranked(grid: Grid, query: Query) -> Grid:
    """The groups that pass the thresholds, in order and within the limit."""
    kind = "share" if query.part else "value" if query.order_by == "label" else query.order_by
    at = grid.place(kind)
    rows = grid.by_label()
    for test in query.having:
        passes = _test(grid, test, grid.place(kind, test.figure))
        rows = list(filter(passes, rows))
    in_time_order = query.every or query.series or query.days == "empty"
    if query.order_by == "label":
        rows = rows[::-1] if query.order == "highest" else rows
        return replace(grid, rows=rows[: query.limit])
    if query.order or query.limit or not in_time_order:
        known = [row for row in rows if row[at] is not None]
        known.sort(key=operator.itemgetter(at), reverse=query.order != "lowest")
        rows = known + [row for row in rows if row[at] is None]
    if not query.limit:
        return replace(grid, rows=rows)
    outer = [n for n, heading in enumerate(grid.headings) if heading.name in query.within]
    groups: dict[Row, list[Row]] = {tuple(row[n] for n in outer): [] for row in grid.by_label()}
    for row in rows:
        kept = groups[tuple(row[n] for n in outer)]
        if len(kept) < query.limit or row[at] == kept[-1][at]:
            kept.append(row)
    return replace(grid, rows=[row for kept in groups.values() for row in kept])


def summarized(grid: Grid, query: Query) -> Grid:
    if not query.summary:
        return grid
    if query.summary in ("count", "distinct"):
        return Grid((Heading("count", "value"),), [(len(grid.rows),)])
    at = grid.place("value")
    values = [row[at] for row in grid.rows if isinstance(row[at], int | float)]
    heading = replace(grid.headings[at], name=f"{query.summary} {grid.headings[at].name}")
    return Grid((heading,), [(plain(_SUMMARIES[query.summary](values)),)] if values else [])


def verdict(grid: Grid, query: Query) -> bool | None:
    """Whether any row passes the test. A count of nothing is zero; other figures say nothing."""
    if not isinstance(query.whether, Threshold):
        return None
    kind = "share" if query.part else "difference" if query.compares else "value"
    at = grid.place("value" if query.summary else kind, query.whether.figure)
    if not grid.rows and query.operation in ("count", "distinct") and kind == "value":
        grid = replace(grid, rows=[(0,) * len(grid.headings)])
    known = any(row[at] is not None for row in grid.rows)
    return any(map(_test(grid, query.whether, at), grid.rows)) if known else None


def _test(grid: Grid, test: Threshold, at: int) -> Callable[[Row], bool]:
    values = [row[at] for row in grid.rows if row[at] is not None]
    if any(isinstance(value, str) for value in values):
        raise TruthdeckError(f"{grid.headings[at].name} holds no figures to compare or total")
    bound = statistics.fmean(values or [0]) if test.value == "average" else test.value
    return lambda row: row[at] is not None and _RELATIONS[test.op](row[at], bound)
