"""A column while its meaning is being worked out, and the user's corrections to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from truthdeck.core.settings import DataSource
from truthdeck.core.tables.schema import Ambiguity, Column, Option
from truthdeck.core.tables.sheet import distinct_headers
from truthdeck.core.tables.staging import Staged
from truthdeck.core.text import fold, one_line

_FIRST_ROWS = 300


@dataclass(frozen=True)
class Field:
    column: Column
    sql: str
    """Its value, as an expression over the table `typed`."""
    instant: str = ""
    """For moments with an offset, the same in UTC: for durations across a change of DST."""
    clock: bool = False
    """Whether a duration is written with its units, and is not a bare number."""
    alternative: str = ""
    """Where `3:45` may be hours or minutes, the value under the reading that was not assumed."""

    @property
    def name(self) -> str:
        return self.column.name

    def but(self, **changes: Any) -> "Field":
        """A copy with these attributes of its column changed."""
        return replace(self, column=replace(self.column, **changes))

    def noting(self, note: str) -> "Field":
        return self.but(note="; ".join(filter(None, (self.column.note, note))))

    def assuming(self, caveat: str, ambiguity: Ambiguity | None = None) -> "Field":
        """Add an assumption. A column asks one question at a time, so an earlier one stays."""
        return self.but(
            caveat=", ".join(filter(None, (self.column.caveat, caveat))),
            ambiguity=self.column.ambiguity or ambiguity,
        )


def ask(question: str, options: Mapping[str, Mapping[str, object]]) -> Ambiguity:
    """A question, with the settings for each answer's label. The assumed answer goes first."""
    return Ambiguity(question, tuple(Option(*each) for each in options.items()))


def first_rows(staged: Staged, fields: Sequence[Field]) -> dict[str, list[Any]]:
    """The first values of each field, in the file's order, for comparing columns row by row."""
    cells = ", ".join(field.sql for field in fields) or "NULL"
    rows = staged.database.rows(
        f"SELECT {cells} FROM typed WHERE position < {_FIRST_ROWS} ORDER BY position"
    )
    return {field.name: [row[n] for row in rows] for n, field in enumerate(fields)}


def updated(fields: Sequence[Field], *changed: Field) -> list[Field]:
    """The fields, with each changed one replacing the field of the same name."""
    by_name = {field.name: field for field in changed}
    return [by_name.get(field.name, field) for field in fields]


def unused_name(wanted: str, fields: list[Field]) -> str:
    return distinct_headers([*(field.name for field in fields), wanted])[-1]


def same_name(one: str, other: str) -> bool:
    return fold(one_line(one)) == fold(one_line(other))


def configured_role(source: DataSource, name: str) -> str:
    """What the settings say that a column is, if anything."""
    for role, names in (
        ("ignored", source.ignore),
        ("date", (source.date,) if source.date else ()),
        ("measure", source.measures),
        ("label", source.labels),
    ):
        if any(same_name(name, each) for each in names):
            return role
    return ""


def configured_unit(source: DataSource, name: str) -> str:
    return next((unit for key, unit in source.units.items() if same_name(key, name)), "")


def setting(assignment: str) -> str:
    """How to name a correction in a message."""
    return f"set {assignment} under [[data]] in truthdeck.toml"
