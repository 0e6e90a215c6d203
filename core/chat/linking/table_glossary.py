"""What a question can name in one table: its values, and the columns with a special part."""

import calendar
from functools import cached_property, lru_cache

from truthdeck.core.chat.linking.columns import is_unique, unique
from truthdeck.core.chat.linking.concepts import Concepts, concept_words
from truthdeck.core.chat.linking.headers import NUMBERING
from truthdeck.core.chat.linking.senses import Columns
from truthdeck.core.chat.linking.value_index import Labels
from truthdeck.core.chat.linking.vocabulary import language
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.tables.query.parts import Filter
from truthdeck.core.tables.schema import Column, Table

_YEARS = range(1400, 2100)
_MANY_NAMES = 50
_TALLIES = ("count", "cnt", "n", "freq", "frequency")


@lru_cache(maxsize=32)
def glossary_of(table: Table) -> "Glossary":
    return Glossary(table)


class Glossary(Concepts):
    @cached_property
    def labels(self) -> Labels:
        return Labels(self.table.labels)

    @cached_property
    def ids(self) -> Labels:
        return Labels(column for column in self.columns if column.role == "id")

    @cached_property
    def prose(self) -> Labels:
        return Labels(column for column in self.columns if column.role == "text")

    def holding(self, text: str) -> Columns:
        """The columns whose header has any word of the text."""
        said = {form for key in keys(text) for form in (key, *language("en").forms(key))}
        return tuple(
            header.column
            for header in self.headers
            if not said.isdisjoint(header.words) or any(map(header.has_stem_of, keys(text)))
        )

    @cached_property
    def header_words(self) -> frozenset[str]:
        return frozenset(word for header in self.headers for word in header.words)

    def names_rows(self, column: Column) -> bool:
        """Each row of a list of employees is one person, even if some share a name."""
        is_listed = column is self.name_column and "person" in self.title_concepts
        return is_unique(column) or (is_listed and len(column.values) > _MANY_NAMES)

    def holds_names(self, column: Column) -> bool:
        """Whether it has so many names or titles that most common words are in one of them."""
        words = self.words_of(column)
        is_named = any(word.endswith(("name", "title", "author", "publisher")) for word in words)
        is_wordy = sum(value.count(" ") for value in column.values[:_MANY_NAMES]) > 3 * _MANY_NAMES
        return len(column.values) > _MANY_NAMES and (
            is_named or is_wordy or is_unique(column) or len(column.values) > 20 * _MANY_NAMES
        )

    @cached_property
    def tally(self) -> Column | None:
        """The column that says how many things each row stands for, if rows are totals."""
        counts = (h.column for h in self.headers if " ".join(h.words) in _TALLIES)
        named = next((column for column in counts if column.role == "measure"), None)
        is_titled = self.main and any(word in self.title for word in self.words_of(self.main)[-1:])
        is_alone = len(self.columns) == 2 or (is_titled and len(self.table.measures) == 1)
        return named or (self.main if is_alone else None)

    def converted_to(self, currency: str) -> Column | None:
        """Beside amounts in several currencies, the column that has them all in this one."""
        mixed = any(column.unit_column for column in self.columns)
        return next((c for c in self.columns if mixed and c.unit == currency), None)

    @cached_property
    def name_column(self) -> Column | None:
        """The column that tells one row from another, if there is one."""
        own = [h for h in self.headers if h.column.type == "text" and not h.column.origin]
        named = [h.column for h in own if {"name", "title"} & set(h.words)]
        titled = [h.column for h in own if all(map(h.is_title, h.words))]
        varied = (h.column for h in own if h.column.role != "id" and is_unique(h.column))
        return next(iter((*named, *titled, *varied)), None)

    @cached_property
    def years(self) -> Columns:
        """Columns that hold a year and no more of a date, those that say so first."""
        named = (column for column in self.columns if column.date_part == "year")
        return unique([*named, *filter(_holds_years, self.columns)])

    @cached_property
    def months(self) -> dict[int, Filter]:
        """For a table with a column of months, the filter for each month's number."""
        return _calendar_filters(self.columns, "month", list(calendar.month_name)[1:])

    @cached_property
    def weekdays(self) -> dict[int, Filter]:
        return _calendar_filters(self.columns, "weekday", list(calendar.day_name))

    @cached_property
    def times(self) -> Columns:
        timed = [column for column in self.columns if column.type in ("datetime", "time")]
        return tuple(sorted(timed, key=lambda column: column.role != "date"))

    def identifies_rows(self, column: Column) -> bool:
        """`Order ID` names rows, or records of several rows. `Customer ID` names a label."""
        words = self.words_of(column)
        is_key = column.role == "id" and is_unique(column) and not NUMBERING.isdisjoint(words)
        if column.name == self.table.item_of or is_key:
            return not column.origin
        numbered = not NUMBERING.isdisjoint(words) and column.role in ("id", "label")
        return numbered and any(concept_words("rows").get((word,)) for word in words)


def _holds_years(column: Column) -> bool:
    """`Founded` and `built` do, though their headers do not say so."""
    is_plain = column.numeric and not column.unit and float(column.sum or 0).is_integer()
    return is_plain and column.min in _YEARS and column.max in _YEARS


def _calendar_filters(columns: Columns, part: str, names: list[str]) -> dict[int, Filter]:
    """The filter for each month or weekday, which a column holds by name or by number."""
    column = next((column for column in columns if column.date_part == part), None)
    if column is None:
        return {}

    def spelled(number: int, name: str) -> str:
        same = (v for v in column.values if name.lower().startswith(v.lower().rstrip(".")))
        numbered = (v for v in column.values if v.isdecimal() and int(v) == number)
        return next(same, None) or next(numbered, name)

    return {
        number: Filter(
            column=column.name, values=(number if column.numeric else spelled(number, name),)
        )
        for number, name in enumerate(names, 1)
    }
