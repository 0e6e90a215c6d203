"""What a table holds, and what each of its columns means."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import fold

if TYPE_CHECKING:
    from truthdeck.core.settings import DataSource
    from truthdeck.core.tables.database import Database

Type = Literal["text", "list", "number", "duration", "date", "datetime", "time"]
Role = Literal["date", "measure", "rate", "label", "text", "id", "time", "duplicate", "empty"]
Grain = Literal["day", "month", "quarter"]
DatePart = Literal["year", "month", "weekday"]
Value = str | int | float | None
"""A cell as it leaves a table: dates are ISO text and durations are hours."""

HOURS = "h"
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
UNREADABLE = "unreadable"
"""Why a row is skipped when it should have been data."""


@dataclass(frozen=True)
class Option:
    label: str
    settings: Mapping[str, object]
    """The keys under `[[data]]` that select this reading."""


@dataclass(frozen=True)
class Ambiguity:
    """Something that the file leaves open. `save_answer` stores the user's choice."""

    question: str
    options: tuple[Option, ...]
    """Where a reading was assumed, it is the first."""


@dataclass(frozen=True)
class Link:
    """A foreign key: `column` holds values of the column `key` in the table `table`."""

    column: str
    table: str
    key: str


@dataclass(frozen=True)
class Origin:
    """The table and column that a joined column was copied from."""

    table: str
    column: str


@dataclass(frozen=True, kw_only=True)
class Column:
    name: str
    type: Type
    role: Role
    """
    `date` is the one column that periods apply to, and `time` any other date or time of day.
    A `measure` adds up; a `rate` (a price, a percentage, a balance) does not. A `label` groups
    rows and `text` is free prose. A `duplicate` repeats a measure in another form.
    """
    grain: Grain = "day"
    """What each date stands for. A whole month or quarter is dated on its first day."""
    date_part: DatePart | None = None
    """Set where the values are years, months (`Mar`, `3`) or days of the week (`Sat`)."""
    unit: str = ""
    unit_column: str | None = None
    """The label that gives each row's currency or unit, where rows differ in it."""
    synonyms: tuple[str, ...] = ()
    values: tuple[str, ...] = field(default=(), repr=False)
    """The distinct values of a label, text or id, the commonest first."""
    value_synonyms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    filled: int = 0
    """How many rows have a value."""
    sum: float | None = None
    min: Value = None
    max: Value = None
    unreadable: int = 0
    """How many rows hold something that is not of this type."""
    doubt: str = ""
    """Why the values cannot be trusted, and the setting that settles it. Queries refuse it."""
    caveat: str = ""
    """An assumption behind its figures, as a clause for the answer: `reading Time as minutes`."""
    caveat_about: str | None = None
    """A status column. A query that filters or groups by it needs no caveat from this column."""
    ambiguity: Ambiguity | None = None
    """The question that settles its doubt or its caveat."""
    origin: Origin | None = None
    """Where it comes from, if it was joined in from a lookup or a parent record."""
    note: str = ""
    """How it was read or derived, where that is not plain."""

    @property
    def numeric(self) -> bool:
        return self.type in ("number", "duration")

    @cached_property
    def in_digits(self) -> bool:
        """Whether it is text that can be ordered as numbers, as ids and years are."""
        return self.type == "text" and bool(self.values) and all(map(str.isdecimal, self.values))

    @property
    def dated(self) -> bool:
        return self.type in ("date", "datetime")

    @property
    def negative(self) -> bool:
        """Whether no value is above zero, so that the largest amount is the lowest number."""
        low, high = self.min, self.max
        return isinstance(low, int | float) and isinstance(high, int | float) and low < 0 >= high

    @property
    def remarks(self) -> tuple[str, ...]:
        """How it was read, where that is not plain."""
        whole = "" if self.grain == "day" else f"whole {self.grain}s, dated on their first day"
        return tuple(filter(None, (self.note, self.caveat, whole)))

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "type": self.type,
            "role": self.role,
            "sum": self.sum,
            "min": self.min,
            "max": self.max,
            "unit": self.unit or None,
            "filled": self.filled,
            "unreadable": self.unreadable,
            "examples": list(self.values[:5]),
            "note": "; ".join(filter(None, (self.doubt, *self.remarks))) or None,
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    name: str
    paths: tuple[str, ...]
    """The files that it was read from, relative to the project."""
    entry: DataSource
    """The `[[data]]` entry that holds its settings, or would hold them."""
    columns: tuple[Column, ...]
    money_out: Column | None = None
    """
    In a statement, the amount of each outgoing row, with the file's sign, and NULL in other rows.
    Its note says which rows those are. It is not among `columns`, but `column` finds it.
    """
    money_in: Column | None = None
    """The same for incoming rows."""
    item_of: str | None = None
    """Where rows are line items, the column that names their order. Count its distinct values."""
    links: tuple[Link, ...] = ()
    rows: int
    flawed: int = 0
    """How many of the rows have a cell that could not be read."""
    skipped: Mapping[str, int] = field(default_factory=dict)
    """Rows of the files that are not rows of the table: reason to count."""
    notes: tuple[str, ...] = ()
    """How it was read."""
    warnings: tuple[str, ...] = ()
    """What every answer from it must mention."""
    caveats: tuple[str, ...] = ()
    """Assumptions behind all its figures, as clauses for the answer."""
    lookup: bool = False
    """Whether its columns are also joined into another table, which most questions are about."""
    database: Database = field(repr=False)

    @property
    def stored(self) -> tuple[Column, ...]:
        """The columns `c0`, `c1`, ... of the table `data`."""
        return (*self.columns, *filter(None, (self.money_out, self.money_in)))

    @property
    def ambiguities(self) -> tuple[Ambiguity, ...]:
        """Each open question once, starting with those that block a column."""
        used = (column for column in self.stored if column.role != "duplicate")
        columns = sorted(used, key=lambda column: not column.doubt)
        return tuple({c.ambiguity.question: c.ambiguity for c in columns if c.ambiguity}.values())

    @property
    def date(self) -> Column | None:
        return next((column for column in self.columns if column.role == "date"), None)

    @property
    def date_range(self) -> tuple[dt.date, dt.date] | None:
        return date_range(self.date) if self.date else None

    @property
    def measures(self) -> tuple[Column, ...]:
        """The columns that add up: durations first, then in the file's order."""
        found = [column for column in self.columns if column.role == "measure"]
        return tuple(sorted(found, key=lambda column: column.type != "duration"))

    @property
    def labels(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role == "label")

    def renamed(self, name: str, others: Mapping[str, str]) -> Table:
        """The table under a new name. `others` gives the new names of the tables it refers to."""
        links = [replace(k, table=others[k.table]) for k in self.links if k.table in others]
        columns = [
            replace(c, origin=replace(c.origin, table=others[c.origin.table]))
            if c.origin and c.origin.table in others
            else c
            for c in self.columns
        ]
        return replace(self, name=name, links=tuple(links), columns=tuple(columns))

    def column(self, name: str) -> Column:
        """The column of this name, in any case, or with this synonym."""
        for column in self.stored:
            if column.name == name:
                return column
        for column in self.columns:
            if fold(name) in map(fold, (column.name, *column.synonyms)):
                return column
        known = ", ".join(column.name for column in self.columns)
        raise TruthdeckError(f"{self.name} has no column `{name}`; it has {known}")

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "paths": list(self.paths),
            "rows": self.rows,
            "date": self.date.name if self.date else None,
            "columns": [column.to_json() for column in self.columns],
            "skipped": dict(self.skipped),
            "notes": [*self.warnings, *self.notes],
            "money_out": self.money_out and self.money_out.to_json(),
            "money_in": self.money_in and self.money_in.to_json(),
            "item_of": self.item_of,
            "links": [asdict(link) for link in self.links],
            "questions": [asdict(each) for each in self.ambiguities],
        }


def date_range(column: Column) -> tuple[dt.date, dt.date] | None:
    """The first and last day that a column of dates covers."""
    if not (isinstance(column.min, str) and isinstance(column.max, str)):
        return None
    first, last = dt.date.fromisoformat(column.min[:10]), dt.date.fromisoformat(column.max[:10])
    if months := MONTHS_IN.get(column.grain):
        last = (last + dt.timedelta(31 * months)).replace(day=1) - dt.timedelta(1)
    return first, last
