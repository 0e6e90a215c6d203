"""Choose the table's main date, and mark columns of years, months and weekdays."""

from collections.abc import Sequence
from dataclasses import replace

from truthdeck.core.settings import DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.dates import english_month, english_weekday, month_number
from truthdeck.core.tables.cells.months_and_quarters import read_months, read_quarters
from truthdeck.core.tables.database import literal
from truthdeck.core.tables.meaning.column_draft import (
    Field,
    configured_role,
    first_rows,
    unused_name,
    updated,
)
from truthdeck.core.tables.meaning.column_kinds import names_an_amount
from truthdeck.core.tables.meaning.duration_columns import Span
from truthdeck.core.tables.schema import Column, DatePart, Grain
from truthdeck.core.tables.staging import Staged


def with_date(
    staged: Staged, fields: list[Field], span: Span | None, source: DataSource
) -> list[Field]:
    """The fields with one of them as the date that periods apply to."""
    undated = not any(field.column.dated for field in fields)
    wanted = ("", "date") if undated else ("date",)
    fields = [
        _as_periods(f, source) if configured_role(source, f.name) in wanted else f for f in fields
    ]
    dated = [field for field in fields if field.column.dated]
    if not dated:
        return [*fields, *_from_parts(fields)]
    counts = ", ".join(f"count({field.sql})" for field in dated)
    filled = staged.database.row(f"SELECT {counts} FROM typed")
    # `InvoiceDate` goes with `InvoiceAmount` or `InvoiceNumber`.
    amounts = [f for f in fields if f.column.numeric and words.MONEY.within(f.name)]
    keys = [f for f in fields if f.column.role == "id" and len(f.column.values) in (0, staged.rows)]
    subjects = {word for f in (*amounts[:1], *keys) for word in words.full_words(f.name).split()}

    def rank(field: Field) -> tuple[bool, ...]:
        name, share = words.full_words(field.name), filled[dated.index(field)] / (max(filled) or 1)
        return (
            configured_role(source, field.name) == "date",
            not field.column.origin,
            field.column.grain == "day",
            share >= 0.5 and field.column.unreadable < 0.1 * staged.rows + 1,
            not words.SIDE_DATE.within(name) and not words.END.within(name),
            words.DATE.whole(name) and not name.startswith("created"),
            words.START.within(name.replace(" in ", " "))
            or bool(span and field.name == span.start.name),
            not subjects.isdisjoint(name.split()),
            share >= 0.9,
            not words.LESSER_DATE.starts(name),
        )

    chosen = max(dated, key=rank)
    return [field.but(role="date") if field is chosen else field for field in fields]


def with_date_parts(staged: Staged, fields: list[Field], source: DataSource) -> list[Field]:
    """The fields, with those that hold years, months or days of the week marked."""
    numbers = [f for f in fields if f.column.type == "number" and not f.column.unit]
    rows = first_rows(staged, [f for f in numbers if not configured_role(source, f.name)])
    marked = [f.but(date_part="year") for f in numbers if _are_years(f.name, rows.get(f.name, []))]
    labels = (field for field in fields if field.column.type == "text" and field.column.values)
    marked += (
        f.but(date_part=part) for f in labels if (part := _date_part(f.name, f.column.values))
    )
    return updated(fields, *marked)


def _are_years(name: str, cells: Sequence[float | None]) -> bool:
    years = [cell for cell in cells if cell is not None]
    if not years or any(year % 1 for year in years) or names_an_amount(name):
        return False
    if words.IN_A_YEAR.within(name):
        return sum(1000 <= year <= 2100 for year in years) >= 0.9 * len(years)
    return len(set(years)) > 2 and min(years) >= 1900 and max(years) <= 2035


def _date_part(name: str, values: Sequence[str]) -> DatePart | None:
    digits = all(value.isdecimal() and len(value) <= 4 for value in values)
    if digits and words.IN_A_YEAR.within(name) and _are_years(name, list(map(int, values))):
        return "year"
    if words.MONTH.within(name):
        numbers = (int(value) if digits else month_number(value) for value in values)
        if all(number and number <= 12 for number in numbers):
            return "month"
    if len(values) > 1 and all(map(english_month, values)):
        return "month"
    return "weekday" if all(map(english_weekday, values)) else None


def _as_periods(field: Field, source: DataSource) -> Field:
    """The field as dates, if it is text that names nothing but months, or nothing but quarters."""
    texts = field.column.values if field.column.type == "text" else ()
    said_to_be_months = (
        words.MONTH.within(field.name) or configured_role(source, field.name) == "date"
    )
    months = read_months(texts, said_to_be_months)
    starts = months or read_quarters(texts)
    if not starts:
        return field
    grain: Grain = "month" if months else "quarter"
    cases = " ".join(f"WHEN {literal(text)} THEN DATE '{day}'" for text, day in starts.items())
    column = Column(name=field.name, type="date", role="time", grain=grain)
    return replace(field, column=column, sql=f"CASE {field.sql} {cases} END")


def _from_parts(fields: list[Field]) -> list[Field]:
    """A date from columns for the year, the month and perhaps the day."""
    year, month, day = (
        next((field for field in fields if part.whole(field.name) and field.column.values), None)
        for part in (words.YEAR, words.MONTH, words.DAY)
    )
    if not (year and month):
        return []
    numbers = {text: text if text.isdigit() else month_number(text) for text in month.column.values}
    if not all(numbers.values()) or not all(len(text) == 4 for text in year.column.values):
        return []
    day = day if day and all(map(str.isdigit, day.column.values)) else None
    cases = " ".join(f"WHEN {literal(text)} THEN {literal(str(n))}" for text, n in numbers.items())
    text = f"{year.sql} || '-' || CASE {month.sql} {cases} END || '-' || {day.sql if day else 1}"
    note = "from " + ", ".join(part.name for part in (year, month, day) if part)
    name = unused_name("date", fields)
    column = Column(name=name, type="date", role="date", grain="day" if day else "month", note=note)
    return [Field(column, f"try_cast({text} AS DATE)")]
