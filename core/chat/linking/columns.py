"""What the values of one column show about it."""

from collections.abc import Iterable
from functools import cache

from truthdeck.core.chat.linking.senses import Columns
from truthdeck.core.chat.linking.vocabulary import read_lexicon
from truthdeck.core.tables.query.parts import Filter
from truthdeck.core.tables.schema import Column
from truthdeck.core.text import fold


@cache
def same_labels() -> dict[str, list[str]]:
    return {name: fold(words).split(", ") for name, words in read_lexicon("values").items()}


def is_unique(column: Column) -> bool:
    """Whether nearly every row has a value of its own, as with names and ids."""
    return len(column.values) >= 0.8 * column.filled > 0 or (
        column.role == "id" and not column.values
    )


def yes_of(column: Column) -> Filter | None:
    """For a column of yes and no, or of 1 and 0, the condition that says yes."""
    if column.numeric and not column.values:
        is_flag = (column.min, column.max) == (0, 1) and float(column.sum or 0).is_integer()
        return Filter(column=column.name, op="=", values=(1,)) if is_flag else None
    yes, no = same_labels()["yes"], same_labels()["no"]
    if len(column.values) <= 2 and all(fold(value) in (*yes, *no) for value in column.values):
        found = next((value for value in column.values if fold(value) in yes), None)
        return Filter(column=column.name, values=(found,)) if found else None
    return None


def unique(columns: Iterable[Column]) -> Columns:
    return tuple({column.name: column for column in columns}.values())
