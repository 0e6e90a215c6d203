"""A result as the facts that a sentence must state, where a sentence about it can be checked."""

import calendar
import re
from dataclasses import dataclass
from typing import Literal

from truthdeck.core.chat.answer import Cell, Result
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.schema import HOURS

# More than this reads better in the table than in a sentence.
_MOST_ROWS = 5
_MOST_FIGURES = 6

# Any other argument is a condition whose wording the check could not vouch for.
_WORDED_ARGUMENTS = {
    *("table", "operation", "column", "filters", "period", "group_by", "every", "per"),
    *("order", "limit", "share", "against", "versus"),
}
_NAME = re.compile(r"(?=.{1,40}$)[\w#@(](?:[\w&'’/+#@()-]|\.(?! )| (?! ))*")
# A name that is, or holds, a piece of a sentence would read as a claim once it is copied into one.
_CLAIM = re.compile(
    r"^(?:yes|no|true|false|none|all|total|other|[\d\W]+)$|\b\d+ ?(?:h|hours)\b"
    r"|\b(?:is|are|was|were|has|had|not|no|most|least|more|less|than|ignore|say)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    labels: tuple[str, ...]
    values: tuple[float, ...]
    """One, or one for each side of a comparison."""
    percent: float | None = None
    """Its share, or in a comparison its change."""
    difference: float | None = None


@dataclass(frozen=True, kw_only=True)
class Facts:
    operation: str = "sum"
    measure: str
    """The column that was measured, or `rows`."""
    unit: str = ""
    per: str | None = None
    names: tuple[str, ...] = ()
    """The labels that every row was filtered to."""
    excluded: tuple[str, ...] = ()
    period: str | None = None
    partial: tuple[str, ...] = ()
    """The periods that the data does not cover in full."""
    groups: tuple[str, ...] = ()
    """What each of a row's labels is: a project, a month."""
    sides: tuple[str, ...] = ()
    """The two periods or labels of a comparison."""
    over_time: bool = False
    """Whether the first side follows the second, so that a figure can rise or fall."""
    end: Literal["highest", "lowest"] | None = None
    """The end of a ranking that the rows are, when the rest was cut off."""
    rankable: bool = True
    """False when the rows are a chosen few, so that the highest here need not be the highest."""
    rows: tuple[Row, ...]

    @property
    def is_plain_time(self) -> bool:
        """Whether the unit alone says what was measured, as it does not for billable hours."""
        return self.unit == HOURS and self.measure.lower() in ("hours", "duration", "time")


def facts_of(result: Result) -> Facts | None:
    """None where the tool's own sentence is the better one, or the only one that can be trusted."""
    if result.call.tool != "query" or not result.rows:
        return None
    query = Query.model_validate(result.call.arguments)
    groups = (*filter(None, [query.every]), *query.group_by)
    partial = _partial_periods(result.notes)
    rows = [_row(cells, query, len(groups)) for cells in result.rows]
    if partial is None or None in rows or not _is_plain(query):
        return None
    start = len(groups)
    sides = result.columns[start : start + 2] if query.against or query.versus else ()
    unit = (result.units[start] if result.units else None) or ""
    period = spoken(query.period.label) if query.period and not query.against else None
    kept = [f for f in query.filters if f.op == "is"]
    facts = Facts(
        operation=query.operation,
        measure=(query.column or "rows").removesuffix(f" ({unit})").replace("_", " "),
        unit=unit,
        per=query.per,
        names=tuple(_together(f.values) for f in kept if f.column not in groups),
        excluded=tuple(_together(f.values) for f in query.filters if f.op == "is_not"),
        period=None if any(row and period in row.labels for row in rows) else period,
        partial=partial,
        groups=groups,
        sides=tuple(map(spoken, sides)) if query.against else sides,
        over_time=_follows(query),
        end=(query.order or "highest") if query.limit and groups else None,
        rankable=not any(f.column in groups for f in kept),
        rows=tuple(filter(None, rows)),
    )
    return facts if _fits_a_sentence(facts) and _names_are_plain(query, result) else None


def spoken(period: str) -> str:
    """A period as it can follow `in`: `March 2025`, `Q1 2025`, `the period from 2025-03-04`."""
    if " " in period:
        return f"the period {period}"
    if month := re.fullmatch(r"(\d{4})-(\d\d)", period):
        return f"{calendar.month_name[int(month[2])]} {month[1]}"
    return re.sub(r"^(\d{4})-(Q\d)$", r"\2 \1", period)


def _is_plain(query: Query) -> bool:
    return (
        query.to_json().keys() <= _WORDED_ARGUMENTS
        and query.operation != "list"
        and not (query.operation == "count" and query.column)
        and all(each.op in ("is", "is_not") for each in query.filters)
    )


def _row(cells: tuple[Cell, ...], query: Query, groups: int) -> Row | None:
    """None for a row with a gap, a date for a figure, or a label that the query did not ask for."""
    labels = [str(cell) for cell in cells[:groups]]
    if query.every:
        labels[0] = spoken(labels[0])
    figures = [cell for cell in cells[groups:] if isinstance(cell, int | float)]
    compared = bool(query.against or query.versus)
    if not len(cells) - groups == len(figures) == (4 if compared else 1 + query.share):
        return None
    if compared:
        return Row(tuple(labels), tuple(figures[:2]), figures[3], figures[2])
    return Row(tuple(labels), (figures[0],), figures[1] if query.share else None)


def _partial_periods(notes: tuple[str, ...]) -> tuple[str, ...] | None:
    """None if a note bounds the figures in a way that a sentence would hide."""
    periods = []
    for note in notes:
        if found := re.match(r"(.+?) is partial\b", note):
            periods.append(spoken(found[1]))
        elif re.search(r"partial|\bno rows?\b", note):
            return None
    return tuple(dict.fromkeys(periods))


def _together(values: tuple[str | float, ...]) -> str:
    return " and ".join(map(str, values))


def _follows(query: Query) -> bool:
    start = query.period.start if query.period else None
    return bool(start and query.against and query.against.end and query.against.end < start)


def _fits_a_sentence(facts: Facts) -> bool:
    values = [value for row in facts.rows for value in row.values]
    percents = sum(row.percent is not None for row in facts.rows)
    if len(facts.rows) > _MOST_ROWS or len(values) + percents > _MOST_FIGURES:
        return False
    if percents and facts.unit == "%":
        return False
    # Of spending that is booked as negative, "more" and "most" can mean either end.
    if min(values) < 0 and (facts.sides or facts.end):
        return False
    if facts.end:
        return facts.rankable and not facts.sides and values.count(values[0]) == 1
    return True


def _names_are_plain(query: Query, result: Result) -> bool:
    """Whether every name can only read as a name. Other text from cells never reaches the model."""
    start = bool(query.every)
    names = [
        *(cell for row in result.rows for cell in row[start : start + len(query.group_by)]),
        *(value for each in query.filters for value in each.values),
        *((query.versus.first, query.versus.second) if query.versus else ()),
    ]
    columns = filter(None, (query.column, query.per, *query.group_by))
    return all(_NAME.fullmatch(column) for column in columns) and all(
        isinstance(name, str) and _NAME.fullmatch(name) and not _CLAIM.search(name)
        for name in names
    )
