"""Tables with a row for each item of an order, where the order's own fields are given once."""

from collections.abc import Iterator
from typing import Any

from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.meaning.column_draft import Field, first_rows, updated
from truthdeck.core.tables.meaning.column_kinds import names_an_id
from truthdeck.core.tables.staging import Staged

_KEYS_TRIED = 3
_ORDER = words.Words("order invoice receipt bill bestell* auftrag* rechnung* faktura objednavka")
_ITEM = words.Words("item items lineitem line product sku artikel position")
_OF_THE_ORDER = words.Words("total subtotal shipping freight postage delivery versand* gesamt*")

_Rows = dict[str, list[Any]]


def with_line_items(staged: Staged, fields: list[Field]) -> tuple[list[Field], str | None]:
    """The fields, and the name of the column that identifies the order, if rows are line items.

    An order's labels and dates are copied to all its rows. Its amounts count on the first only.
    """
    own = [f for f in fields if not f.column.origin and f.column.role != "empty"]
    candidates = list(_keys(own))[:_KEYS_TRIED]
    rows = first_rows(staged, own) if candidates else {}
    names_items = any(_ITEM.within(f.name) or words.COUNT.within(f.name) for f in own)
    for key in candidates:
        keys = rows[key.name]
        later = [n for n in range(1, len(keys)) if keys[n] in (None, keys[n - 1])]
        first = sorted(set(range(len(keys))) - set(later))
        if not later or keys[0] is None or len({keys[n] for n in first}) < max(len(first), 2):
            continue
        named = names_items or _ORDER.within(key.name)
        once = _on_first_rows(own, rows, first, later) if named or len(later) > 2 else []
        repeated = [f for f in own if named and _repeats(f, rows[f.name], first, later)]
        # In a database, the orders have a table of their own.
        numbered = _ORDER.within(key.name) and not staged.sheets[0].typed and None not in keys
        has_items = any(f.column.numeric and f not in (*once, *repeated) for f in own)
        if has_items and (once or repeated or (numbered and names_items)):
            _spread(staged, key, [f for f in once if not f.column.numeric], repeated)
            return updated(fields, *_described(key, once, repeated)), key.name
    return fields, None


def _on_first_rows(
    fields: list[Field], rows: _Rows, first: list[int], later: list[int]
) -> list[Field]:
    """The fields that only an order's first row fills, if every order fills two or more of them."""
    found = [field for field in fields if all(rows[field.name][n] is None for n in later)]
    always = [field for field in found if all(rows[field.name][n] is not None for n in first)]
    return found if len(always) > 1 else []


def _keys(fields: list[Field]) -> Iterator[Field]:
    """Columns that could number the orders: by their header, or the first if it holds codes."""
    for field in (field for field in fields if field.column.type == "text"):
        coded = all(any(map(str.isdigit, value)) for value in field.column.values[:50])
        numbered = _ORDER.within(field.name) and (coded or names_an_id(field.name))
        first = coded and field is fields[0] and not words.PERSON.within(field.name)
        if numbered or (first and not words.PERIOD.within(field.name)):
            yield field


def _repeats(field: Field, values: list[Any], first: list[int], later: list[int]) -> bool:
    """Whether an amount of the whole order, such as its total, is written on each of its rows."""
    named = _OF_THE_ORDER.within(field.name) and not _ITEM.within(field.name)
    if not (named and field.column.numeric and len(later) > 1 and any(values[n] for n in later)):
        return False
    return all(values[n] == values[n - 1] for n in later) and any(values[n] for n in first)


def _spread(staged: Staged, key: Field, copied: list[Field], counted_once: list[Field]) -> None:
    starts = f"{key.sql} IS NOT NULL AND {key.sql} IS DISTINCT FROM lag({key.sql}) OVER in_order"
    changes = [
        *(f"{f.sql} = coalesce(typed.{f.sql}, head.{f.sql})" for f in copied),
        *(f"{f.sql} = nullif(typed.{f.sql}, head.{f.sql})" for f in counted_once),
    ]
    if changes:
        staged.database.rows(
            f"WITH head AS (FROM typed WINDOW in_order AS (ORDER BY position) QUALIFY {starts}), "
            "later AS (SELECT item.position AS item, head.* FROM typed item "
            "ASOF JOIN head ON item.position >= head.position WHERE item.position > head.position) "
            f"UPDATE typed SET {', '.join(changes)} FROM later head "
            "WHERE typed.position = head.item"
        )


def _described(key: Field, once: list[Field], repeated: list[Field]) -> Iterator[Field]:
    for field in (*once, *repeated):
        if field.column.numeric:
            yield field.noting(f"counted once for each {key.name}")
        else:
            yield field.noting(f"copied from the first row of each {key.name}")
    synonyms = () if _ORDER.within(key.name) else ("order",)
    yield key.but(role="id", synonyms=synonyms).noting("each has one or more line items")
