"""Read the cells of each column as numbers, dates, durations, times or text."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from truthdeck.core.settings import CalendarSettings, DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.dates import Moment, from_number, parse_moment
from truthdeck.core.tables.cells.durations import SHORT_CLOCK, parse_duration, parse_time
from truthdeck.core.tables.cells.numbers import SIDES, Number, parse_number
from truthdeck.core.tables.database import literal
from truthdeck.core.tables.meaning.ambiguous_cells import (
    Settled,
    marks,
    orders,
    settle_epoch,
    settle_mark,
    settle_order,
    settle_short_clocks,
)
from truthdeck.core.tables.meaning.column_draft import configured_role, configured_unit
from truthdeck.core.tables.meaning.column_kinds import Kind, kind_of, number_parser
from truthdeck.core.tables.meaning.duration_columns import PER_HOUR, named_unit, time_unit
from truthdeck.core.tables.meaning.sql_casts import plain_moments, plain_numbers
from truthdeck.core.tables.meaning.text_columns import read_list, read_text
from truthdeck.core.tables.schema import HOURS, Column
from truthdeck.core.tables.staging import Staged

_LONGEST_BARE_HOURS = 12
_TIME_OR_DURATION = "a time of day; if it is a duration, list it under `measures`"


@dataclass(frozen=True)
class Reading:
    column: Column
    values: Mapping[str, Any]
    """The value of each text that DuckDB is not to cast; None for one that has none."""
    beside: Mapping[str, Any] = field(default_factory=dict)
    """A moment's instant in UTC, a number's unit if units differ, or a duration's other reading."""
    cast: str = ""
    """The SQL for every other cell, where that is not the cell itself."""
    instant: str = ""
    """The same for their instants."""


class ColumnReader:
    """Reads the columns together, since one settles what another leaves open."""

    def __init__(self, staged: Staged, source: DataSource, calendar: CalendarSettings) -> None:
        self.staged = staged
        self.source = source
        self.zone = ZoneInfo(calendar.timezone) if calendar.timezone else None
        self.configured = [configured_role(source, header) for header in staged.headers]
        fullest = max(map(len, staged.samples), default=0)
        self.kinds: dict[int, Kind] = {
            at: kind_of(
                staged.name(at),
                sample,
                self.configured[at],
                sparse=len(sample) < 0.7 * fullest,
                declared=staged.sheets[0].declared.get(staged.headers[at], ""),
            )
            for at, sample in enumerate(staged.samples)
            if self.configured[at] != "ignored"
        }
        self.plain = {
            at: plain_moments(f"r{at}", staged.samples[at])
            if kind == "moment"
            else plain_numbers(f"r{at}", staged.samples[at], source.decimal)
            for at, kind in self.kinds.items()
            if kind in ("number", "moment")
        }
        self.odd = {at: self._odd(at) for at in self.plain}
        self.numbers = {
            at: _parsed(number_parser(staged.name(at)), (*odd, *staged.samples[at]))
            for at, odd in self.odd.items()
            if self.kinds[at] == "number"
        }
        self.epochs = {
            at: settle_epoch(staged.headers[at], staged.samples[at], source)
            for at in self.odd
            if self.kinds[at] == "moment"
        }
        self.moments = {
            at: {t: _moment(t, int(epoch.choice)) for t in (*self.odd[at], *staged.samples[at])}
            for at, epoch in self.epochs.items()
        }
        self.marks = marks(n for each in self.numbers.values() for n in each.values())
        self.orders = orders(m for each in self.moments.values() for m in each.values())
        self.continental = any(sheet.separator == ";" for sheet in staged.sheets) or any(
            moment and moment.dotted for each in self.moments.values() for moment in each.values()
        )

    def readings(self) -> dict[int, Reading]:
        return {at: self._read(at, kind) for at, kind in self.kinds.items()}

    def _odd(self, at: int) -> list[str]:
        """The distinct values of a column that are not in a format that DuckDB casts."""
        plain = self.plain[at].test if at in self.plain else "false"
        odd = f"r{at} IS NOT NULL AND NOT ({plain})"
        grouped = f"SELECT r{at}, min(rowid) AS first FROM raw"
        if self.staged.repeats(at):
            # Each value is tested once. OFFSET keeps DuckDB from moving the test to every row.
            source = f"({grouped} GROUP BY 1 OFFSET 0) WHERE {odd}"
        else:
            source = f"({grouped} WHERE {odd} GROUP BY 1)"
        return [text for text, _ in self.staged.database.rows(f"FROM {source} ORDER BY first")]

    def _read(self, at: int, kind: Kind) -> Reading:
        name = self.staged.headers[at]
        match kind:
            case "empty":
                return Reading(Column(name=name, type="text", role="empty"), {}, cast="NULL")
            case "list":
                return Reading(*read_list(self.staged, at))
            case "number":
                return self._numbers(at, name)
            case "moment":
                return self._moments(at, name)
            case "duration":
                return self._durations(at, name)
            case "time":
                times = {text: _clock(text) for text in self._odd(at)}
                note = _TIME_OR_DURATION if words.TIME.whole(name) else ""
                return Reading(Column(name=name, type="time", role="time", note=note), times)
        gaps = {
            gap for gap in ("NA", "N/A", "n/a") for each in self.numbers.values() if gap in each
        }
        return Reading(*read_text(self.staged, at, kind, self.configured[at], gaps))

    def _numbers(self, at: int, name: str) -> Reading:
        numbers = self.numbers[at]
        mark = settle_mark(name, numbers, self.marks, self.continental, self.source)
        odd = {text: numbers[text] for text in self.odd[at]}
        if words.MONEY.within(name):
            # In a column of money, `5m` may be five million, so it is reported as unreadable.
            odd = {text: None if n and n.unit == "m" else n for text, n in odd.items()}
        units = {text: number.unit for text, number in odd.items() if number and number.unit}
        distinct = set(units.values())
        apart = len(distinct) > 1 or not distinct.isdisjoint(SIDES)
        column = Column(
            name=name,
            type="number",
            role="measure",
            unit=min(distinct) if distinct and not apart else "",
            note=mark.note,
            caveat=mark.caveat,
            doubt=mark.doubt,
            ambiguity=mark.ambiguity,
        )
        values = {text: number and number.value(mark.choice) for text, number in odd.items()}
        return Reading(column, values, units if apart else {}, self.plain[at].value)

    def _durations(self, at: int, name: str) -> Reading:
        # Under `Time (min)`, 45:30 is minutes and seconds, and 45 is minutes.
        unit = time_unit(configured_unit(self.source, name)) or named_unit(name)
        pattern = name.lower()
        if not unit and ("h:mm" in pattern) != ("m:ss" in pattern):
            unit = "hours" if "h:mm" in pattern else "minutes"
        texts = self._odd(at)
        clock = Settled(unit) if unit else settle_short_clocks(name, texts, self.staged.headers)
        column = Column(
            name=name,
            type="duration",
            role="measure",
            unit=HOURS,
            note=clock.note,
            caveat=clock.caveat,
            ambiguity=clock.ambiguity,
        )
        values = {text: _hours(text, unit, clock.choice) for text in texts}
        other = "hours" if clock.choice == "minutes" else "minutes"
        alternatives = {text: _hours(text, unit, other) for text in texts if clock.caveat}
        return Reading(column, values, alternatives)

    def _moments(self, at: int, name: str) -> Reading:
        moments = self.moments[at]
        order = settle_order(name, moments, self.orders, self.source)
        written = {text: m.value(order.choice) if m else None for text, m in moments.items()}
        written |= (earlier := _in_the_last_century(name, written))
        known = [moment for moment in written.values() if moment]
        offsets = {moment.utcoffset() for moment in known} - {None}
        # A time with an offset is kept as local time. One in UTC is moved to the user's zone.
        # Stamps that are all at midnight are plain dates, and stay as they are.
        timed = any(moment.time() != time() for moment in known)
        moved = timed and bool(offsets) and (self.zone is not None or offsets == {timedelta(0)})

        values, instants = dict.fromkeys(self.odd[at]), {}
        for text in self.odd[at]:
            if moment := written[text]:
                if moment.tzinfo:
                    instants[text] = moment.astimezone(UTC).replace(tzinfo=None).isoformat()
                    moment = moment.astimezone(self.zone) if moved else moment
                values[text] = (moment.replace(tzinfo=None) if timed else moment.date()).isoformat()
        notes = [order.note, "two-digit years are read as past years" if earlier else ""]
        if moved and self.zone:
            notes.append(f"moved to {self.zone}")
        elif moved:
            local = known[0].astimezone().tzname()
            notes.append(f"UTC, moved to this machine's zone ({local}); see calendar.timezone")
        # A spreadsheet shows `Jan-24`, and stores the first of January.
        firsts = words.MONTH.whole(name) and not timed and all(each.day == 1 for each in known)
        monthly = firsts or all(moment.whole_month for moment in moments.values() if moment)
        column = Column(
            name=name,
            type="datetime" if timed else "date",
            role="time",
            grain="month" if monthly else "day",
            note="; ".join(filter(None, notes)),
            doubt=order.doubt,
            caveat=self.epochs[at].caveat,
            ambiguity=order.ambiguity or self.epochs[at].ambiguity,
        )
        plain = self.plain[at]
        if not plain.instant:
            return Reading(column, values, instants, plain.value)
        zone = literal(self.zone.key) if self.zone else "current_setting('TimeZone')"
        cast = f"timezone({zone}, {plain.instant})" if moved else plain.value
        return Reading(column, values, instants, cast, f"make_timestamp(epoch_us({plain.instant}))")


def _parsed(
    parse: Callable[[str], Number | None], texts: Iterable[str]
) -> dict[str, Number | None]:
    return {text: parse(text) for text in dict.fromkeys(texts)}


def _moment(text: str, epoch: int) -> Moment | None:
    if moment := parse_moment(text):
        return moment
    number: Number | None = parse_number(text)
    counted = from_number(number.value(".") or 0, epoch) if number else None
    return Moment(counted, counted) if counted else None


def _in_the_last_century(name: str, written: Mapping[str, datetime | None]) -> dict[str, datetime]:
    """`1/7/62` is in 1962, not 2062, if it is a birth or other dates go back that far."""
    known = {text: moment for text, moment in written.items() if moment}
    if not (words.BIRTH.within(name) or any(1969 <= m.year <= 1975 for m in known.values())):
        return {}
    future = range(datetime.now().year + 1, 2069)
    short = (t for t, m in known.items() if m.year in future and str(m.year) not in t)
    return {t: known[t].replace(year=known[t].year - 100) for t in short if parse_moment(t)}


def _hours(text: str, unit: str, before_colon: str) -> float | None:
    """Hours. `unit` is that of a bare number, and `before_colon` that of the 3 in `3:45`."""
    if (hours := parse_duration(text)) is not None:
        in_minutes = before_colon == "minutes" and SHORT_CLOCK.fullmatch(text.strip())
        return hours / 60 if in_minutes else hours
    number = parse_number(text)
    bare = number.value(".") if number and not number.unit and not number.ambiguous else None
    # Among `1h 30m` and `45m`, a bare 45 could be either.
    if bare is None or (not unit and abs(bare) > _LONGEST_BARE_HOURS):
        return None
    return bare / PER_HOUR[unit or "hours"]


def _clock(text: str) -> str | None:
    hours = parse_time(text.replace(",", "."))
    if hours is None:
        return None
    return (datetime.min + timedelta(seconds=round(hours * 3600))).time().isoformat()
