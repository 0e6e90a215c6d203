"""From the table of text to the table `typed`.

DuckDB casts the values that are in its own plain spelling. Every other distinct value is parsed
here, once, and joined back, so that one grammar serves files of any size and format.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from truthdeck.core.errors import FileError
from truthdeck.core.settings import CalendarSettings, DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.dates import Moment, from_number, parse_moment
from truthdeck.core.tables.cells.durations import parse_duration, parse_time
from truthdeck.core.tables.cells.numbers import CURRENCIES, SIDES, Number, is_blank, parse_number
from truthdeck.core.tables.database import literal, unnested
from truthdeck.core.tables.meaning.conventions import marks, orders, settle_mark, settle_order
from truthdeck.core.tables.meaning.duration_columns import PER_HOUR, named_unit, time_unit
from truthdeck.core.tables.meaning.field import Field, configured_role, configured_unit, unused_name
from truthdeck.core.tables.meaning.kinds import Kind, kind_of
from truthdeck.core.tables.meaning.sql_casts import plain_moments, plain_numbers
from truthdeck.core.tables.meaning.text_columns import read_list, read_text
from truthdeck.core.tables.schema import HOURS, Column
from truthdeck.core.tables.staging import Staged

_SQL_TYPES = {
    "text": "VARCHAR",
    "list": "VARCHAR[]",
    "number": "DOUBLE",
    "duration": "DOUBLE",
    "date": "DATE",
    "datetime": "TIMESTAMP",
    "time": "TIME",
}
_NOUNS = {"number": "number", "duration": "duration", "time": "time of day"}
_CELLS_REPORTED = 10
_LONGEST_BARE_HOURS = 12
_TIME_OR_LENGTH = "a time of day; if it is a length, list it under `measures`"


@dataclass(frozen=True)
class Typed:
    fields: list[Field]
    errors: list[FileError]
    flawed: int
    """How many rows have a cell that could not be read."""


@dataclass(frozen=True)
class _Reading:
    column: Column
    values: Mapping[str, Any]
    """The value of each text that DuckDB is not to cast; None for one that has none."""
    beside: Mapping[str, Any] = field(default_factory=dict)
    """For a moment its instant in UTC, and for a number its unit where those differ."""
    cast: str = ""
    """The SQL for every other cell, where that is not the cell itself."""
    instant: str = ""
    """The same for their instants."""


def read_columns(staged: Staged, source: DataSource, calendar: CalendarSettings) -> Typed:
    readings = _Reader(staged, source, calendar).readings()
    database = staged.database
    selected, joins = ["raw.rowid AS position", "sheet"], []
    fields: list[Field] = []
    units: list[Field] = []
    errors: list[FileError] = []
    faults = []
    for at, reading in readings.items():
        column = replace(reading.column, origin=staged.sheets[0].origins.get(staged.headers[at]))
        sql_type = _SQL_TYPES[column.type]
        value = f"try_cast({reading.cast or f'r{at}'} AS {sql_type})"
        beside = reading.instant or "NULL"
        if reading.values:
            texts = list(reading.values)
            database.rows(
                f"CREATE TABLE m{at} AS SELECT {unnested(texts)} AS text, "
                f"{unnested(list(reading.values.values()), sql_type)} AS value, "
                f"{unnested([reading.beside.get(text) for text in texts])} AS beside"
            )
            joins.append(f"LEFT JOIN m{at} ON r{at} = m{at}.text")
            value = f"CASE WHEN m{at}.text IS NULL THEN {value} ELSE m{at}.value END"
            beside = f"CASE WHEN m{at}.text IS NULL THEN {beside}::VARCHAR ELSE m{at}.beside END"
        selected.append(f"{value} AS t{at}")
        if bad := _unreadable(reading):
            faults.append(f"r{at} IN (SELECT {unnested(bad)})")
            count, found = _faults(staged, at, column, faults[-1])
            column = replace(column, unreadable=count)
            errors += found
        fields.append(Field(column, f"t{at}", clock=column.type == "duration"))
        if reading.beside or reading.instant:
            selected.append(f"{beside} AS b{at}")
            if column.numeric:
                units.append(_unit_field(reading, f"b{at}", staged, units))
                fields[-1] = fields[-1].but(unit_column=units[-1].name)
            else:
                fields[-1] = replace(fields[-1], instant=f"coalesce(b{at}::TIMESTAMP, t{at})")
    database.rows(f"CREATE TABLE typed AS SELECT {', '.join(selected)} FROM raw {' '.join(joins)}")
    (flawed,) = database.row(f"SELECT count(*) FROM raw WHERE {' OR '.join(faults) or 'false'}")
    for spent in ("raw", *(f"m{at}" for at, reading in readings.items() if reading.values)):
        database.rows(f"DROP TABLE {spent}")
    return Typed([*fields, *units], errors, flawed)


def _unreadable(reading: _Reading) -> list[str]:
    if reading.column.type in ("text", "list") or reading.column.doubt:
        return []
    return [text for text, value in reading.values.items() if value is None and not is_blank(text)]


def _faults(staged: Staged, at: int, column: Column, where: str) -> tuple[int, list[FileError]]:
    found = staged.database.rows(
        f"SELECT sheet, line, r{at}, count(*) OVER () FROM raw WHERE {where} "
        f"ORDER BY rowid LIMIT {_CELLS_REPORTED}"
    )
    noun = _NOUNS.get(column.type, "date")
    errors: list[FileError] = []
    for sheet, line, text, count in found:
        message = f"{column.name}: `{text[:60]}` is not a {noun}"
        if len(errors) == _CELLS_REPORTED - 1 < count - 1:
            message += f", nor are {count - _CELLS_REPORTED:,} more below"
        errors.append(FileError(staged.sheets[sheet].path, message, line))
    return (found[0][-1] if found else 0), errors


def _unit_field(reading: _Reading, sql: str, staged: Staged, others: list[Field]) -> Field:
    units = tuple(unit for unit, _ in Counter(reading.beside.values()).most_common())
    wanted = "currency" if all(unit in CURRENCIES for unit in units) else "unit"
    taken = others or any(words.CURRENCY.within(h) or h.lower() == wanted for h in staged.headers)
    name = unused_name(f"{reading.column.name} {wanted}" if taken else wanted, others)
    note = f"from the cells of {reading.column.name}"
    return Field(Column(name=name, type="text", role="label", values=units, note=note), sql)


class _Reader:
    """Reads the columns together, since one settles what another leaves open."""

    def __init__(self, staged: Staged, source: DataSource, calendar: CalendarSettings) -> None:
        self.staged = staged
        self.source = source
        self.zone = ZoneInfo(calendar.timezone) if calendar.timezone else None
        self.told = [configured_role(source, header) for header in staged.headers]
        fullest = max(map(len, staged.samples), default=0)
        self.kinds: dict[int, Kind] = {
            at: kind_of(staged.name(at), sample, self.told[at], len(sample) < 0.7 * fullest)
            for at, sample in enumerate(staged.samples)
            if self.told[at] != "ignored"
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
            at: {text: parse_number(text) for text in (*odd, *staged.samples[at])}
            for at, odd in self.odd.items()
            if self.kinds[at] == "number"
        }
        self.moments = {
            at: {text: _moment(text) for text in (*odd, *staged.samples[at])}
            for at, odd in self.odd.items()
            if self.kinds[at] == "moment"
        }
        self.marks = marks(n for each in self.numbers.values() for n in each.values())
        self.orders = orders(m for each in self.moments.values() for m in each.values())
        self.continental = any(sheet.separator == ";" for sheet in staged.sheets) or any(
            moment and moment.dotted for each in self.moments.values() for moment in each.values()
        )

    def readings(self) -> dict[int, _Reading]:
        return {at: self._read(at, kind) for at, kind in self.kinds.items()}

    def _odd(self, at: int) -> list[str]:
        """The distinct values of a column that are not in DuckDB's own spelling."""
        plain = self.plain[at].test if at in self.plain else "false"
        odd = f"r{at} IS NOT NULL AND NOT ({plain})"
        grouped = f"SELECT r{at}, min(rowid) AS first FROM raw"
        if self.staged.repeats(at):
            # Each value is tested once. OFFSET keeps DuckDB from moving the test to every row.
            source = f"({grouped} GROUP BY 1 OFFSET 0) WHERE {odd}"
        else:
            source = f"({grouped} WHERE {odd} GROUP BY 1)"
        return [text for text, _ in self.staged.database.rows(f"FROM {source} ORDER BY first")]

    def _read(self, at: int, kind: Kind) -> _Reading:
        name = self.staged.headers[at]
        match kind:
            case "empty":
                return _Reading(Column(name=name, type="text", role="empty"), {}, cast="NULL")
            case "list":
                return _Reading(*read_list(self.staged, at))
            case "number":
                return self._numbers(at, name)
            case "moment":
                return self._moments(at, name)
            case "duration":
                return self._durations(at, name)
            case "time":
                times = {text: _clock(text) for text in self._odd(at)}
                note = _TIME_OR_LENGTH if words.TIME.whole(name) else ""
                return _Reading(Column(name=name, type="time", role="time", note=note), times)
        return _Reading(*read_text(self.staged, at, kind, self.told[at]))

    def _numbers(self, at: int, name: str) -> _Reading:
        numbers = self.numbers[at]
        mark = settle_mark(name, numbers, self.marks, self.continental, self.source)
        odd = {text: numbers[text] for text in self.odd[at]}
        if words.MONEY.within(name):
            # As money, `5m` is not five of anything.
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
        return _Reading(column, values, units if apart else {}, self.plain[at].value)

    def _durations(self, at: int, name: str) -> _Reading:
        # Under `Time (min)`, 45:30 is minutes and seconds, and 45 is minutes.
        unit = time_unit(configured_unit(self.source, name)) or named_unit(name)
        if not unit and "mm:ss" in name.lower().replace("h:mm", ""):
            unit = "minutes"
        values = {text: _hours(text, unit) for text in self._odd(at)}
        return _Reading(Column(name=name, type="duration", role="measure", unit=HOURS), values)

    def _moments(self, at: int, name: str) -> _Reading:
        moments = self.moments[at]
        order = settle_order(name, moments, self.orders, self.source)
        written = {text: m.value(order.choice) if m else None for text, m in moments.items()}
        known = [moment for moment in written.values() if moment]
        offsets = {moment.utcoffset() for moment in known} - {None}
        # An offset is the writer's own clock. UTC is nobody's, so it is moved to the user's.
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
        notes = [order.note]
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
            ambiguity=order.ambiguity,
        )
        plain = self.plain[at]
        if not plain.instant:
            return _Reading(column, values, instants, plain.value)
        zone = literal(self.zone.key) if self.zone else "current_setting('TimeZone')"
        cast = f"timezone({zone}, {plain.instant})" if moved else plain.value
        return _Reading(
            column, values, instants, cast, f"make_timestamp(epoch_us({plain.instant}))"
        )


def _moment(text: str) -> Moment | None:
    if moment := parse_moment(text):
        return moment
    number: Number | None = parse_number(text)
    counted = from_number(number.value(".") or 0) if number else None
    return Moment(counted, counted) if counted else None


def _hours(text: str, unit: str) -> float | None:
    """A cell in a column of lengths. `unit` is the column's, where it has one."""
    if (hours := parse_duration(text)) is not None:
        return hours / 60 if unit == "minutes" and text.count(":") == 1 else hours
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
