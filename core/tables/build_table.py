"""Build one table from sheets with the same columns, by running each inference step in turn."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.settings import PROJECT_FILE, CalendarSettings, DataSource
from truthdeck.core.tables.database import Database
from truthdeck.core.tables.meaning.column_draft import (
    Field,
    configured_role,
    configured_unit,
    same_name,
)
from truthdeck.core.tables.meaning.computed_columns import computed_field
from truthdeck.core.tables.meaning.date_columns import with_date, with_date_parts
from truthdeck.core.tables.meaning.duration_columns import Span, find_span, with_durations
from truthdeck.core.tables.meaning.line_items import with_line_items
from truthdeck.core.tables.meaning.minor_units import in_whole_units
from truthdeck.core.tables.meaning.rates_and_units import with_rates, with_units
from truthdeck.core.tables.meaning.repeated_headers import with_repeated_headers
from truthdeck.core.tables.meaning.statements import read_statement
from truthdeck.core.tables.meaning.typed_table import read_columns
from truthdeck.core.tables.query.result import exact, plain
from truthdeck.core.tables.schema import Column, Table
from truthdeck.core.tables.shape.row_filter import TOTALS
from truthdeck.core.tables.sheet import Sheet
from truthdeck.core.tables.staging import Staged, header_keys, stage
from truthdeck.core.text import counted, fold, relative


def build_table(
    root: Path,
    name: str,
    sheets: list[Sheet],
    source: DataSource,
    calendar: CalendarSettings,
    database: Database,
) -> tuple[Table, list[FileError]]:
    staged = stage(database, sheets)
    typed = read_columns(staged, source, calendar)
    totals = _drop_final_totals(database, sheets, typed.fields)
    sheets = list(staged.sheets)
    errors = [error for sheet in sheets for error in sheet.errors] + typed.errors
    fields, item_of = with_line_items(staged, typed.fields)
    span = find_span(staged, fields)
    fields = with_durations(staged, fields, span, source)
    fields = with_date_parts(staged, with_date(staged, fields, span, source), source)
    fields = with_units(staged, with_rates(staged, fields, source), source)
    fields = in_whole_units(staged, fields, source)
    fields = with_repeated_headers(staged, fields, source)
    fields = [
        _with_synonyms(field, source, _implied_names(staged, field, span)) for field in fields
    ]
    for measure, formula in source.computed.items():
        try:
            field = computed_field(measure, formula, fields, configured_unit(source, measure))
            fields.append(_with_synonyms(field, source, ()))
        except TruthdeckError as error:
            errors.append(FileError(root / PROJECT_FILE, f"data.computed.{measure}: {error}"))
    if not any(field.column.role == "label" for field in fields):
        fields = [f.but(role="label") if f.column.role == "text" else f for f in fields]
    statement = read_statement(staged, fields, source)
    fields = statement.fields

    stored = [*fields, *filter(None, (statement.money_out, statement.money_in))]
    cells = "".join(f", {field.sql} AS c{n}" for n, field in enumerate(stored))
    database.rows(f"CREATE VIEW data AS SELECT position, sheet{cells} FROM typed")
    profiled = _profiled(database, [field.column for field in stored])
    columns = profiled[: len(fields)]
    money_out, money_in = profiled[len(fields) :] or (None, None)
    errors += (FileError(sheets[0].path, column.doubt) for column in columns if column.doubt)
    overlaps = list(_overlaps(staged, columns))
    errors += (FileError(sheet.path, message) for sheet, message, _ in overlaps)
    twice = sum(count for _, _, count in overlaps)
    table = Table(
        name=name,
        paths=tuple(dict.fromkeys(relative(sheet.path, root) for sheet in sheets)),
        entry=source,
        columns=columns,
        money_out=money_out,
        money_in=money_in,
        item_of=item_of,
        links=sheets[0].links,
        rows=staged.rows - totals,
        flawed=typed.flawed,
        skipped=dict(sum((Counter(sheet.skipped) for sheet in sheets), Counter({TOTALS: totals}))),
        notes=tuple(dict.fromkeys(_notes(sheets))),
        warnings=(*(message for _, message, _ in overlaps), *_missing_columns(staged)),
        caveats=(f"counting {counted(twice, 'row')} twice where files overlap",) if twice else (),
        lookup=sheets[0].lookup and not any(c.role == "date" and not c.origin for c in columns),
        database=database,
    )
    return table, errors


def _drop_final_totals(database: Database, sheets: list[Sheet], fields: list[Field]) -> int:
    """Remove a last row that is the sum of all the others, from files that DuckDB read.

    Python saw only the ends of these files, so it could not check that.
    """
    figures = [field.sql for field in fields if field.column.numeric]
    undated = "".join(f" AND {field.sql} IS NULL" for field in fields if field.column.dated)
    dropped = 0
    for number in (number for number, sheet in enumerate(sheets) if sheet.finish and figures):
        rows = f"FROM typed WHERE sheet = {number}"
        sums = database.row(
            f"SELECT max(position), {', '.join(f'fsum({x})' for x in figures)} {rows}"
        )
        last = f"{rows} AND position = {sums[0]}{undated}"
        for cells in database.rows(f"SELECT {', '.join(figures)} {last}"):
            pairs = [
                (cell, total - cell) for cell, total in zip(cells, sums[1:], strict=True) if cell
            ]
            if pairs and 2 * sum(abs(own - rest) < 0.0051 for own, rest in pairs) >= len(pairs):
                database.rows(f"DELETE {last}")
                dropped += 1
    return dropped


def _implied_names(staged: Staged, field: Field, span: Span | None) -> tuple[str, ...]:
    """A synonym such as `amount` for a column in a file with no header."""
    column = field.column
    if not staged.headless or field.name not in staged.headers:
        return ()
    if span and field.name in (span.start.name, span.end.name):
        return ("start",) if field.name == span.start.name else ("end",)
    if column.role == "measure" and column.type == "number":
        return ("amount",)
    return ("date",) if column.role == "date" else ("tags",) if column.type == "list" else ()


def _with_synonyms(field: Field, source: DataSource, implied: tuple[str, ...]) -> Field:
    own = [
        word
        for key, words in source.synonyms.items()
        if same_name(key, field.name)
        for word in words
    ]
    of_values = {}
    if source.synonyms:
        by_key = {fold(key): words for key, words in source.synonyms.items()}
        of_values = {v: by_key[fold(v)] for v in field.column.values if fold(v) in by_key}
    if configured_role(source, field.name) == "measure" and field.column.numeric:
        field = field.but(role="measure")
    return field.but(synonyms=(*own, *field.column.synonyms, *implied), value_synonyms=of_values)


def _profiled(database: Database, columns: list[Column]) -> tuple[Column, ...]:
    """The columns with their counts, ranges and sums, from one pass over the table."""
    figures: list[str] = []
    for n, column in enumerate(columns):
        ranged = column.type not in ("text", "list") and not column.doubt
        summed = ranged and column.role == "measure" and not column.unit_column
        low, high = (f"min(c{n})", f"max(c{n})") if ranged else ("NULL", "NULL")
        total, size = (f"fsum(c{n})", f"sum(abs(c{n}))") if summed else ("NULL", "NULL")
        figures += f"count(c{n})", low, high, total, size
    found = database.row(f"SELECT {', '.join(figures) or 'count(*)'} FROM data")
    profiled = []
    for n, column in enumerate(columns):
        filled, *ends, summed, size = found[5 * n : 5 * n + 5]
        least, most = map(plain, ends)
        whole = None if summed is None else exact(summed, size)
        profiled.append(replace(column, filled=filled, min=least, max=most, sum=whole))
    return tuple(profiled)


def _title(sheet: Sheet, sheets: tuple[Sheet, ...] | list[Sheet]) -> str:
    one_file = all(other.path == sheet.path for other in sheets)
    return sheet.name if one_file else sheet.path.name


def _notes(sheets: list[Sheet]) -> Iterator[str]:
    if len(sheets) > 1:
        yield f"joined from {', '.join(_title(sheet, sheets) for sheet in sheets)}"
    for sheet in sheets:
        for note in sheet.notes:
            everywhere = all(note in other.notes for other in sheets)
            yield note if everywhere else f"{_title(sheet, sheets)}: {note}"


def _missing_columns(staged: Staged) -> Iterator[str]:
    every_key = {key for sheet in staged.sheets for key in header_keys(sheet)}
    for sheet in staged.sheets:
        if missing := sorted(every_key - set(header_keys(sheet))):
            yield f"{_title(sheet, staged.sheets)} has no column {', '.join(missing)}"


def _overlaps(staged: Staged, columns: tuple[Column, ...]) -> Iterator[tuple[Sheet, str, int]]:
    """Each export that shares days or rows with another, a warning, and how many rows it shares."""
    sheets, database = staged.sheets, staged.database
    if len(sheets) < 2 or not columns:
        return
    cells = ", ".join(f"c{n}" for n in range(len(columns)))
    holders = f"SELECT min(sheet) AS one, max(sheet) AS other FROM data GROUP BY {cells}"
    same = {
        (one, other): count
        for one, other, count in database.rows(
            f"SELECT one, other, count(*) FROM ({holders}) WHERE one < other GROUP BY ALL"
        )
    }
    days = {}
    for n in (n for n, column in enumerate(columns) if column.role == "date" and not column.doubt):
        ranges = database.rows(
            f"SELECT sheet, min(c{n})::DATE, max(c{n})::DATE FROM data "
            f"WHERE c{n} IS NOT NULL GROUP BY 1 ORDER BY 2, 1"
        )
        latest = ranges[0] if ranges else ()
        for sheet, first, last in ranges[1:]:
            if first <= latest[2]:
                days[min(sheet, latest[0]), max(sheet, latest[0])] = first, min(last, latest[2])
            latest = (sheet, first, last) if last > latest[2] else latest
    for pair in sorted({*same, *days}):
        one, other = (sheets[n] for n in pair)
        message = f"{_title(one, sheets)} and {_title(other, sheets)} overlap"
        if pair in days:
            message += " from {} to {}".format(*days[pair])
        if pair in same:
            message += f": {counted(same[pair], 'row')} in both, counted twice"
        yield other, message, same.get(pair, 0)
