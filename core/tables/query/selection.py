"""Which rows a query uses, and the scope and warnings that say so."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import get_args

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.scope import Scope
from truthdeck.core.tables.query.conditions import all_hold, cell, holds, joined, spelled, within
from truthdeck.core.tables.query.parts import (
    Filter,
    Period,
    columns_in,
    columns_of,
    describe_all,
    filters_in,
    totals_in,
)
from truthdeck.core.tables.query.plan import Grain, Query, Versus
from truthdeck.core.tables.schema import MONTHS_IN, UNREADABLE, Column, Table, date_range
from truthdeck.core.text import counted

GRAINS = get_args(Grain)
_QUIET_DAYS = 7


@dataclass(frozen=True)
class Side:
    """The rows behind one column of figures. A comparison has two, and so has a part's share."""

    name: str
    where: str


@dataclass(frozen=True, kw_only=True)
class Selection:
    where: str
    sides: tuple[Side, ...]
    dates: Column | None
    """The column that dates each row, if the query needs one."""
    scope: Scope
    warnings: tuple[str, ...]
    used: tuple[Column, ...]
    """The columns that the answer depends on."""


def select(table: Table, query: Query, today: date | None) -> Selection:
    dates = _date_column(table, query)
    if dates and dates.grain != "day" and (finer := _too_fine(dates, query, today)):
        whole = f"{dates.name} holds whole {dates.grain}s"
        raise TruthdeckError(f"{whole}, so there is no figure for {finer}")
    day = f"{cell(table, dates)}::DATE" if dates else ""
    sides = _sides(table, query, day)
    wanted = [holds(table, each) for each in query.filters]
    if query.period and not query.against:
        wanted.append(within(day, query.period))
    if query.weekdays:
        wanted.append(f"isodow({day}) IN ({', '.join(map(str, query.weekdays))})")
    wanted.append(f"({' OR '.join(side.where for side in sides)})")
    names = dict.fromkeys(name for each in query.wanted for name in columns_in(each))
    measured = [table.column(name) for name in names]
    if measured and all(column in (table.money_out, table.money_in) for column in measured):
        wanted.append(f"({' OR '.join(f'{cell(table, c)} IS NOT NULL' for c in measured)})")
    tested = map(table.column, sorted(columns_of(*query.filters)))

    # A row is left out for the first of these reasons that holds.
    faults = {_lacking(dates): f"{day} IS NULL"} if dates else {}
    # Both sides of a ratio come from the same rows. Separate figures each use all that they can.
    if len(query.wanted) == 1:
        for column in measured if len(measured) == 1 else _own(table, measured):
            faults[_lacking(column)] = f"{joined(wanted)} AND {cell(table, column)} IS NULL"
    compared = (each for each in query.filters if isinstance(each, Filter) and each.values)
    for column in map(table.column, sorted(columns_of(*compared))):
        if column.unreadable:
            faults.setdefault(_lacking(column), f"{cell(table, column)} IS NULL")
    cases = "".join(f"WHEN {test} THEN {n} " for n, test in enumerate(faults.values()))
    verdict = f"CASE {cases}WHEN {joined(wanted)} THEN -1 END"
    counts = dict(table.database.rows(f"SELECT {verdict}, count(*) FROM data GROUP BY 1"))
    left_out = {why: counts[n] for n, why in enumerate(faults) if n in counts}

    unread = table.skipped.get(UNREADABLE)
    warnings = [
        *table.warnings,
        *([f"{counted(unread, 'row')} of the file could not be read"] if unread else ()),
        *(f"left out {counted(count, 'row')} {why}" for why, count in left_out.items()),
        *(_unreadable(column) for column in measured if column.unreadable and not left_out),
        *_unknown_values(table, query),
        *(_coverage(dates, query, today, bool(counts.get(-1))) if dates else ()),
    ]
    scope = Scope(
        unit="rows",
        searched=table.rows - sum(left_out.values()),
        hits=counts.get(-1, 0),
        shown=counts.get(-1, 0),
        skipped={**table.skipped, **left_out},
        where=table.name,
    )
    listed = [table.column(name) for e in (query.column, *query.show) for name in columns_in(e)]
    return Selection(
        where=f"{verdict} = -1" if left_out else joined(wanted),
        sides=sides,
        dates=dates,
        scope=scope,
        warnings=tuple(warnings),
        used=(*measured, *listed, *tested, *filter(None, [dates])),
    )


def _own(table: Table, columns: list[Column]) -> list[Column]:
    """Without the columns where a blank means no money: a statement's two sides."""
    mostly_filled = (column for column in columns if column.filled * 2 > table.rows)
    own = [column for column in mostly_filled if column in table.columns]
    return own if own == columns else []


def _lacking(column: Column) -> str:
    return f"with no readable {column.name}" if column.unreadable else f"with no {column.name}"


def _unreadable(column: Column) -> str:
    return f"{counted(column.unreadable, 'cell')} of {column.name} could not be read"


def _date_column(table: Table, query: Query) -> Column | None:
    pers = [total.per for each in query.wanted for total in totals_in(each)]
    grains = [each for each in (*pers, query.every, *query.within) if is_grain(table, each)]
    if not (query.period or query.weekdays or query.days or query.every or grains):
        return None
    column = table.column(query.date_column) if query.date_column else table.date
    if column is None:
        raise TruthdeckError(f"{table.name} has no dates; name the column as `date` in [[data]]")
    if not column.dated:
        raise TruthdeckError(f"{column.name} holds no dates")
    return column


def is_grain(table: Table, name: str | None) -> bool:
    """A table with no dates may have a label called `day` or `year`."""
    return name in GRAINS and not (not table.date and any(c.name == name for c in table.columns))


def _too_fine(dates: Column, query: Query, today: date | None) -> str:
    """What the query asks for, if that would split a month or a quarter of the data."""
    months = MONTHS_IN[dates.grain]
    for grain in (query.every, query.per, "weekday" if query.weekdays or query.days else None):
        if grain in GRAINS and MONTHS_IN.get(str(grain), 0) < months:
            return f"a {grain}"
    first, last = date_range(dates) or (date.max, date.min)
    for period in filter(None, (query.period, query.against)):
        cuts = [period.start] if period.start else []
        # The row of a month that is still running holds just the days so far.
        if period.end and period.end < last and period.end != today:
            cuts.append(period.end + timedelta(1))
        if any(first < cut <= last and (cut.day > 1 or (cut.month - 1) % months) for cut in cuts):
            return period.label
    return ""


def _sides(table: Table, query: Query, day: str) -> tuple[Side, ...]:
    if query.period and query.against:
        return tuple(Side(each.label, within(day, each)) for each in (query.period, query.against))
    if isinstance(versus := query.versus, Versus):
        column = table.column(versus.column)
        return tuple(
            Side(spelled(column, v), holds(table, Filter(column=column.name, values=(v,))))
            for v in (versus.first, versus.second)
        )
    if versus:
        return tuple(Side(str(each), holds(table, each)) for each in versus)
    if query.part:
        return Side(describe_all(query.part), all_hold(table, query.part)), Side("all", "true")
    return (Side("", "true"),)


def _unknown_values(table: Table, query: Query) -> list[str]:
    """A typo in an edited call would otherwise match nothing, or exclude nothing, in silence."""
    filters = filters_in((*query.filters, *query.part))
    named = [(f.column, f.values) for f in filters if f.op.startswith("is")]
    if isinstance(query.versus, Versus):
        named.append((query.versus.column, (query.versus.first, query.versus.second)))
    return [
        f"no row has {column.name} `{value}`"
        for column, values in ((table.column(n), v) for n, v in named if isinstance(n, str))
        for value in values
        if column.role == "label" and column.values and spelled(column, value) not in column.values
    ]


def _coverage(dates: Column, query: Query, today: date | None, found: bool) -> list[str]:
    covered = date_range(dates)
    periods = [period for period in (query.period, query.against) if period]
    if not covered or not periods:
        return []
    first, last = covered
    covers = f"the data covers {first} to {last}"
    if not found:
        return [covers]
    notes = []
    for period in periods:
        if (period.end or last) < first or (period.start or first) > last:
            notes.append(f"{period.label} has no rows: {covers}")
        elif why := _why_partial(period, first, last, today, bool(query.against)):
            notes.append(f"{period.label} is partial: {why}")
    lengths = [(p.end - p.start).days + 1 for p in periods if p.start and p.end]
    so_far = any(p.end == today and " to " in p.label for p in periods)
    if so_far and len(set(lengths)) == 2:
        short = periods[lengths.index(min(lengths))]
        notes.append(f"{short.label} is partial: {min(lengths)} days against {max(lengths)}")
    return notes


def _why_partial(
    period: Period, first: date, last: date, today: date | None, compared: bool
) -> str:
    if today and period.start and period.end and period.start <= today < period.end:
        return "it has not ended"
    # On its own, a period is marked only for a gap too long to be a few quiet days.
    slack = timedelta(1 if compared else _QUIET_DAYS)
    if period.end and _has_workday(last + slack, period.end):
        return f"the data ends on {last}"
    if period.start and _has_workday(period.start, first - slack):
        return f"the data starts on {first}"
    return ""


def _has_workday(start: date, end: date) -> bool:
    """A log that stops on the Friday before a month's end still covers that month."""
    days = range(min((end - start).days + 1, 3))
    return any((start + timedelta(n)).weekday() < 5 for n in days)
