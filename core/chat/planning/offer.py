"""The wider schema: what a model may name when it plans a whole query by itself."""

import calendar
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.linking.periods import UNITS
from truthdeck.core.chat.planning.readings import Readings
from truthdeck.core.tables.query.plan import Grain, Operation, Relation
from truthdeck.core.tables.schema import Column
from truthdeck.core.text import one_line

Schema = dict[str, Any]

_VALUES = 12
"""How many of a label's commonest values are offered, besides those that linking found."""
_VALUE_CHARACTERS = 60
_COLUMNS = 30
_YEARS = 8
_SYMBOLIC = (
    "today",
    "yesterday",
    *(f"{which} {unit}" for which in ("this", "last") for unit in UNITS[1:]),
    *calendar.month_name[1:],
    *(f"Q{number}" for number in range(1, 5)),
)


@dataclass(frozen=True)
class Offer:
    """One table as the model sees it. Every name and number comes from the data or the question."""

    readings: Readings
    results: Sequence[Result] = ()
    """Earlier steps, whose labels and figures the next may use."""

    @property
    def columns(self) -> Sequence[Column]:
        return [c for c in self.readings.glossary.columns if c.role != "id"][:_COLUMNS]

    def __str__(self) -> str:
        described = (
            f"{one_line(c.name)} ({c.role}{': ' * bool(values)}{', '.join(map(one_line, values))})"
            for c in self.columns
            for values in [self._values(c)]
        )
        return f"Table {self.readings.glossary.table.name}: {'; '.join(described)}"

    def schema(self) -> Schema:
        labels = [column for column in self.columns if self._values(column)]
        numeric = [column.name for column in self.columns if column.numeric]
        filters = [
            exactly(column=one_of([c.name]), op=one_of(["is", "is_not"]), values=self._some(c))
            for c in labels
        ]
        if numeric and (numbers := self._numbers()):
            relation, values = one_of(get_args(Relation)), _list(one_of(numbers), 1)
            filters.append(exactly(column=one_of(numeric), op=relation, values=values))
        dated = self.readings.glossary.table.date
        optional = {
            "column": one_of([column.name for column in self.columns]),
            "filters": filters and _list({"anyOf": filters}, 4),
            "period": dated and one_of(self._periods()),
            "against": dated and one_of(self._periods()),
            "group_by": labels and _list(one_of([column.name for column in labels]), 2),
            "every": dated and one_of(get_args(Grain)),
            "per": dated and one_of(get_args(Grain)),
            "order": one_of(["highest", "lowest"]),
            "limit": one_of(range(1, 11)),
            "share": one_of([True]),
        }
        table = one_of([self.readings.glossary.table.name])
        return exactly(optional, table=table, operation=one_of(get_args(Operation)))

    def _some(self, column: Column) -> Schema:
        return _list(one_of(self._values(column)), 3)

    def _values(self, column: Column) -> list[str]:
        if column.role != "label":
            return []
        linked = [v for f in self.readings.filters if f.column == column.name for v in f.values]
        named = [cell for cell in (*linked, *self._cells()) if cell in column.values]
        common = [value for value in column.values[:_VALUES] if len(value) <= _VALUE_CHARACTERS]
        return list(dict.fromkeys(map(str, (*named, *common))))

    def _numbers(self) -> list[float]:
        said = [term.senses["number"] for term in self.readings.terms if term.has("number")]
        tests = (term.senses["test"] for term in self.readings.terms if term.has("test"))
        found = [cell for cell in self._cells() if isinstance(cell, int | float)]
        return [0, *said, *(value for test in tests for _, value in test.bounds), *found]

    def _periods(self) -> list[str]:
        said = [term.text for term in self.readings.terms if term.has("period", "shift")]
        first, last = self.readings.glossary.table.date_range or (None, None)
        years = range(first.year, last.year + 1)[-_YEARS:] if first and last else ()
        found = [
            str(row[0]) for r in self.results if r.call.arguments.get("every") for row in r.rows
        ]
        dated = [f"{part} {year}" for year in years for part in _SYMBOLIC[-16:]]
        return [*said, *found[:_VALUES], *_SYMBOLIC, *map(str, years), *dated]

    def _cells(self) -> list[object]:
        return [cell for result in self.results for row in result.rows[:_VALUES] for cell in row]


def one_of(values: Any) -> Schema:
    return {"enum": list(dict.fromkeys(values))}


def exactly(optional: Mapping[str, Any] | None = None, /, **required: Schema) -> Schema:
    """An object with these properties and no others."""
    allowed = {name: schema for name, schema in (optional or {}).items() if schema}
    return {
        "type": "object",
        "properties": {**required, **allowed},
        "required": list(required),
        "additionalProperties": False,
    }


def _list(item: Schema, most: int) -> Schema:
    return {"type": "array", "items": item, "minItems": 1, "maxItems": most}
