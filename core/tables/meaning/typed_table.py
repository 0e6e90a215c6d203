"""Convert the DuckDB table of text, `raw`, into the table `typed`.

DuckDB casts the values that are in a format that it knows. Every other distinct value is parsed
here, once, and joined back, so that files of any size and format are parsed alike.
"""

from collections import Counter
from dataclasses import dataclass, replace

from truthdeck.core.errors import FileError
from truthdeck.core.settings import CalendarSettings, DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.numbers import CURRENCIES, is_blank
from truthdeck.core.tables.database import unnested
from truthdeck.core.tables.meaning.column_draft import Field, unused_name
from truthdeck.core.tables.meaning.column_readers import ColumnReader, Reading
from truthdeck.core.tables.schema import Column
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


@dataclass(frozen=True)
class Typed:
    fields: list[Field]
    errors: list[FileError]
    flawed: int
    """How many rows have a cell that could not be read."""


def read_columns(staged: Staged, source: DataSource, calendar: CalendarSettings) -> Typed:
    readings = ColumnReader(staged, source, calendar).readings()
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
            if column.type == "duration":
                fields[-1] = replace(fields[-1], alternative=f"coalesce(b{at}::DOUBLE, t{at})")
            elif column.numeric:
                units.append(_unit_field(reading, f"b{at}", staged, units))
                fields[-1] = fields[-1].but(unit_column=units[-1].name)
            else:
                fields[-1] = replace(fields[-1], instant=f"coalesce(b{at}::TIMESTAMP, t{at})")
    database.rows(f"CREATE TABLE typed AS SELECT {', '.join(selected)} FROM raw {' '.join(joins)}")
    (flawed,) = database.row(f"SELECT count(*) FROM raw WHERE {' OR '.join(faults) or 'false'}")
    for spent in ("raw", *(f"m{at}" for at, reading in readings.items() if reading.values)):
        database.rows(f"DROP TABLE {spent}")
    return Typed([*fields, *units], errors, flawed)


def _unreadable(reading: Reading) -> list[str]:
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


def _unit_field(reading: Reading, sql: str, staged: Staged, others: list[Field]) -> Field:
    units = tuple(unit for unit, _ in Counter(reading.beside.values()).most_common())
    wanted = "currency" if all(unit in CURRENCIES for unit in units) else "unit"
    taken = others or any(words.CURRENCY.within(h) or h.lower() == wanted for h in staged.headers)
    name = unused_name(f"{reading.column.name} {wanted}" if taken else wanted, others)
    note = f"from the cells of {reading.column.name}"
    return Field(Column(name=name, type="text", role="label", values=units, note=note), sql)
