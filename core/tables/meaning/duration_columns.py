"""Find the unit of each duration column, and derive a duration from a start and an end."""

from dataclasses import dataclass, replace
from itertools import combinations, permutations

from truthdeck.core.settings import DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.durations import HOURS_IN
from truthdeck.core.tables.meaning.column_draft import (
    Field,
    ask,
    configured_role,
    configured_unit,
    unused_name,
)
from truthdeck.core.tables.meaning.column_kinds import names_a_duration, names_an_amount
from truthdeck.core.tables.schema import HOURS, Ambiguity, Column
from truthdeck.core.tables.staging import Staged

PER_HOUR = {"hours": 1, "minutes": 60, "seconds": 3600, "milliseconds": 3_600_000}
_ROUNDING = 0.02
"""In hours: a minute cut from H:MM, or a decimal rounded to two places."""
_SAMPLE = "(FROM typed LIMIT 2000)"


@dataclass(frozen=True)
class Span:
    start: Field
    end: Field
    hours: str


def find_span(staged: Staged, fields: list[Field]) -> Span | None:
    """The columns that give each row's start and end."""
    timed = [f for f in fields if f.column.type in ("datetime", "time") and not f.column.doubt]
    starts = [f for f in timed if words.START.within(f.name)]
    ends = [f for f in timed if words.END.within(f.name) and f not in starts]
    pairs = [(start, end) for start in starts for end in ends]
    unnamed = [f for f in timed if f.column.type == "time" or not words.DATE.within(f.name)]
    for start, end in pairs or combinations(unnamed[:3], 2):
        if start.column.type != end.column.type:
            continue
        hours = _between(start, end, fields)
        in_order, usual = staged.database.row(
            f"SELECT avg(({end.sql} >= {start.sql})::INT), median({hours}) FROM {_SAMPLE}"
        )
        if pairs or (in_order and in_order >= 0.8 and usual and usual <= 24):
            return Span(start, end, f"CASE WHEN {hours} >= 0 THEN {hours} END")
    return None


def _between(start: Field, end: Field, fields: list[Field]) -> str:
    first, last = start.instant or start.sql, end.instant or end.sql
    if start.column.type == "time":
        days = [f for f in fields if f.column.type == "date" and not f.column.doubt]
        first_day = next((f for f in days if words.START.within(f.name)), None)
        last_day = next((f for f in days if words.END.within(f.name)), None)
        if not (first_day and last_day):
            # An end before its start is on the next day.
            return f"((epoch({last}) - epoch({first}) + 86400) % 86400 / 3600)"
        first, last = f"{first_day.sql} + {first}", f"{last_day.sql} + {last}"
    return f"((epoch({last}) - epoch({first})) / 3600)"


def with_durations(
    staged: Staged, fields: list[Field], span: Span | None, source: DataSource
) -> list[Field]:
    fields = [_checked_against(staged, f, span, fields) if f.alternative else f for f in fields]
    clocks = [field for field in fields if field.clock and not words.BREAK.within(field.name)]
    stamps = [
        field for field in fields if field.column.type == "datetime" and not field.column.origin
    ]
    fields = [_as_duration(staged, field, span, clocks, stamps, source) for field in fields]
    fields = [_finished(f, span) if span and f.column.type == "duration" else f for f in fields]
    durations = [field for field in fields if field.column.type == "duration"]
    worked = [field for field in durations if not words.BREAK.within(field.name)]
    for exact in (field for field in worked if field.clock):
        for other in (field for field in worked if not field.clock):
            if not configured_role(source, other.name) and _repeats(staged, other, exact):
                note = f"the same as {exact.name}, which is used instead"
                fields = [f.but(role="duplicate", note=note) if f is other else f for f in fields]
    if span and not worked:
        fields.append(_derived(span, durations, unused_name("duration", fields)))
    return fields


def _checked_against(staged: Staged, clock: Field, span: Span | None, fields: list[Field]) -> Field:
    """Settle whether `3:45` is hours or minutes by the start and end, or by a decimal copy."""
    settled = clock.but(caveat="", ambiguity=None)
    if span and words.BREAK.within(clock.name):
        return settled
    # The two readings are a factor of 60 apart in the short cells, and equal in the rest.
    for hours, other in permutations((clock.sql, clock.alternative)):
        if span and _near(staged, f"nullif({hours}, {other})", span.hours):
            return replace(settled, sql=hours)
    copies = (f for f in fields if f.column.type == "number" and named_unit(f.name) != "minutes")
    return settled if any(_agree(staged, clock.sql, f.sql, 0.9) for f in copies) else clock


def _finished(duration: Field, span: Span) -> Field:
    """Trackers mark an entry that is still running with no end and a negative duration."""
    running = f"{span.end.sql} IS NULL AND {duration.sql} < 0"
    return replace(duration, sql=f"CASE WHEN {running} THEN NULL ELSE {duration.sql} END")


def _derived(span: Span, breaks: list[Field], name: str) -> Field:
    column = Column(
        name=name,
        type="duration",
        role="measure",
        unit=HOURS,
        note=f"{span.end.name} minus {span.start.name}"
        + "".join(f", less {each.name}" for each in breaks),
    )
    less = "".join(f" - coalesce({each.sql}, 0)" for each in breaks)
    return Field(column, f"({span.hours}{less})")


def _as_duration(
    staged: Staged,
    field: Field,
    span: Span | None,
    clocks: list[Field],
    stamps: list[Field],
    source: DataSource,
) -> Field:
    """The field in hours, if it is a duration."""
    column = field.column
    if column.type == "time" and span and field not in (span.start, span.end):
        hours = f"(epoch({field.sql}) / 3600)"
        if words.BREAK.whole(field.name) or _agree(staged, hours, span.hours, 0.8):
            return replace(_in_hours(field, "hours"), sql=hours, clock=True)
    if column.type != "number" or column.doubt:
        return field
    if given := configured_unit(source, field.name) or staged.sheets[0].units.get(field.name, ""):
        return _in_hours(field, unit) if (unit := time_unit(given)) else field
    priced = any(w.within(field.name) for w in (words.RATE, words.PRICE)) or _is_money(field.name)
    if priced or column.unit:
        return field
    if unit := named_unit(field.name):
        return _in_hours(field, unit)
    return _measured(staged, field, span, clocks) or _guessed(staged, field, stamps)


def time_unit(spelling: str) -> str:
    """`minutes` for `min`, and nothing for a unit that is not one of time."""
    hours = HOURS_IN.get(spelling.lower())
    return next((unit for unit, per_hour in PER_HOUR.items() if hours == 1 / per_hour), "")


def _is_money(name: str) -> bool:
    """`Hours cost` is money, and `Total hours` or `Paid hours` is not."""
    return words.MONEY.ends(name) and not words.TOTAL.ends(name)


def named_unit(name: str) -> str:
    last = words.full_words(name).rpartition(" ")[2]
    timed = words.DURATION.within(name) or words.BREAK.within(name) or words.TIME.within(name)
    if words.MINUTES.within(name) or (timed and last in ("min", "m")):
        return "minutes"
    if words.SECONDS.within(name) or (timed and last == "s"):
        return "seconds"
    if words.MILLISECONDS.within(name):
        return "milliseconds" if words.DURATION.within(name) else ""
    return "hours" if words.HOURS.within(name) else ""


def _is_surely_a_duration(name: str) -> bool:
    if words.LONG_UNITS.within(name):
        return False
    # `Spent` alone is more often money.
    only_spent = words.full_words(name).endswith("spent") and not words.TIME.within(name)
    return (names_a_duration(name) and not only_spent) or words.TIME.whole(name)


def _measured(staged: Staged, field: Field, span: Span | None, clocks: list[Field]) -> Field | None:
    """A number with no stated unit, in the unit that makes it agree with a known duration."""
    named = _is_surely_a_duration(field.name)
    if not named and names_an_amount(field.name) and not names_a_duration(field.name):
        return None
    for known in [*(clock.sql for clock in clocks), *([span.hours] if span else [])]:
        for unit, per_hour in PER_HOUR.items():
            hours = f"{field.sql} / {per_hour}"
            if _agree(staged, hours, known, 0.8) or (named and _near(staged, hours, known)):
                return _in_hours(field, unit)
    return None


def _guessed(staged: Staged, field: Field, stamps: list[Field]) -> Field:
    """A duration with no stated unit, judged by the time until the next row and by its size."""
    if not (_is_surely_a_duration(field.name) or words.TIMED.within(field.name)):
        return field
    usual, most, whole, round_minutes, quarters = staged.database.row(
        "SELECT median(x), max(x), bool_and(x % 1 = 0), bool_and(x % 60 = 0), "
        f"bool_and(x % 0.25 = 0) FROM (SELECT {field.sql} AS x FROM {_SAMPLE}) WHERE x > 0"
    )
    usual = usual or 0
    if words.BREAK.within(field.name):
        return _in_hours(field, "minutes" if usual >= 5 else "hours", guessed=True)
    # Each row's number over the hours until the next row starts.
    ratios = _against_next_row(staged, field, stamps[0]) if stamps else []
    fitting = []
    for unit, per_hour in PER_HOUR.items():
        if sum(0.9 < ratio / per_hour < 1.02 for ratio in ratios) >= max(len(ratios) / 2, 3):
            return _in_hours(field, unit)
        if sum(ratio / per_hour >= 1.02 for ratio in ratios) <= 0.3 * len(ratios):
            fitting.append(unit)
    # Hours that were typed in one sitting overlap too, but they are round.
    like_hours = usual <= 12 and (most or 0) <= 100 and (quarters or "hours" in fitting)
    if like_hours and not (whole and not names_a_duration(field.name)):
        return _in_hours(field, "hours", guessed=True)
    like_seconds = whole and (600 if round_minutes else 900) <= usual <= 86_400
    if like_seconds or (fitting[:1] == ["seconds"] and not like_hours):
        return _in_hours(field, "seconds", guessed=True)
    return field.assuming(f"with no unit known for {field.name}", _which_unit(field, "minutes"))


def _against_next_row(staged: Staged, field: Field, stamp: Field) -> list[float]:
    """The newest row may come first or last, so the next one is whichever neighbour is later."""
    start = f"epoch({stamp.instant or stamp.sql})"
    following = f"greatest(lead({start}) OVER in_order, lag({start}) OVER in_order)"
    rows = staged.database.rows(
        f"SELECT {field.sql} * 3600 / ({following} - {start}) AS ratio FROM {_SAMPLE} "
        "WINDOW in_order AS (ORDER BY position) QUALIFY ratio > 0 AND isfinite(ratio)"
    )
    return [ratio for (ratio,) in rows]


def _which_unit(field: Field, likely: str) -> Ambiguity:
    units = dict.fromkeys((likely, *PER_HOUR, "days"))
    options = {unit: {"units": {field.name: unit}} for unit in units}
    return ask(f"What is the unit of {field.name}?", options)


def _in_hours(field: Field, unit: str, guessed: bool = False) -> Field:
    if guessed:
        field = field.assuming(f"reading {field.name} as {unit}", _which_unit(field, unit))
    elif unit != "hours":
        field = field.but(note=f"in {unit} in the file")
    field = field.but(type="duration", role="measure", unit=HOURS)
    return field if unit == "hours" else replace(field, sql=f"({field.sql} / {PER_HOUR[unit]})")


def _agree(staged: Staged, one: str, other: str, share: float) -> bool:
    (agreeing,) = staged.database.row(
        f"SELECT avg((abs({one} - {other}) <= {_ROUNDING})::INT) FROM {_SAMPLE} "
        f"WHERE {other} > {2 * _ROUNDING}"
    )
    return bool(agreeing and agreeing >= share)


def _near(staged: Staged, one: str, other: str) -> bool:
    """Breaks and rounding change a duration, but never by the factor of 60 that a unit does."""
    (ratio,) = staged.database.row(
        f"SELECT median({one} / {other}) FROM {_SAMPLE} WHERE {other} > 0"
    )
    return bool(ratio and 0.4 < ratio < 2.5)


def _repeats(staged: Staged, other: Field, exact: Field) -> bool:
    (same,) = staged.database.row(
        f"SELECT avg(coalesce(abs({other.sql} - {exact.sql}) <= {_ROUNDING}, false)::INT) "
        f"FROM typed WHERE coalesce({other.sql}, {exact.sql}) IS NOT NULL"
    )
    return bool(same and same >= 0.95)
