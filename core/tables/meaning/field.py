"""A column while its meaning is being worked out, and the user's corrections to it."""

from dataclasses import dataclass, replace
from typing import Any

from truthdeck.core.settings import DataSource
from truthdeck.core.tables.schema import Column
from truthdeck.core.tables.sheet import distinct_headers
from truthdeck.core.text import fold, one_line


@dataclass(frozen=True)
class Field:
    column: Column
    sql: str
    """Its value, as an expression over the table `typed`."""
    instant: str = ""
    """For moments with an offset, the same in UTC: lengths must hold across a change of clocks."""
    clock: bool = False
    """Whether a duration is written with its units, and is not a bare number."""

    @property
    def name(self) -> str:
        return self.column.name

    def but(self, **changes: Any) -> "Field":
        return replace(self, column=replace(self.column, **changes))


def unused_name(wanted: str, fields: list[Field]) -> str:
    return distinct_headers([*(field.name for field in fields), wanted])[-1]


def same_name(one: str, other: str) -> bool:
    return fold(one_line(one)) == fold(one_line(other))


def told_role(source: DataSource, name: str) -> str:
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


def told_unit(source: DataSource, name: str) -> str:
    return next((unit for key, unit in source.units.items() if same_name(key, name)), "")


def setting(assignment: str) -> str:
    """How to name a correction in a message."""
    return f"set {assignment} under [[data]] in truthdeck.toml"
