"""Derive `money out` and `money in` for a statement, leaving out rows that moved no money."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from truthdeck.core.settings import DataSource
from truthdeck.core.tables.meaning import money_words as money
from truthdeck.core.tables.meaning.column_draft import Field, same_name, updated
from truthdeck.core.tables.meaning.statement_layout import (
    MOST_KINDS,
    StatementLayout,
    is_any,
    is_named_as_money,
)
from truthdeck.core.tables.staging import Staged
from truthdeck.core.text import counted, fold


@dataclass(frozen=True)
class Statement:
    fields: list[Field]
    money_out: Field | None = None
    money_in: Field | None = None


def read_statement(staged: Staged, fields: list[Field], source: DataSource) -> Statement:
    layout = StatementLayout(staged, fields, source)
    amount = layout.amount()
    sides = None if source.amount else layout.by_columns()
    if amount and not sides:
        sides = layout.by_sign(amount) or layout.by_label(amount)
    fields = layout.fields
    if amount and sides:
        if label := layout.direction:
            caveat = f"adding up money out and money in, which {label.name} tells apart"
            amount = _mixing(amount, caveat, label.name)
        named = source.amount or money.AMOUNT.within(amount.name)
        if named and not any(same_name(field.name, "amount") for field in fields):
            amount = amount.but(synonyms=(*amount.column.synonyms, "amount"))
        fields = updated(fields, amount)
    if void := next(_void_rows(fields), None):
        caveat = f"including any rows where {void.text}"
        sums = (f for f in fields if f.column.role == "measure" and f.column.type == "number")
        changed = (_mixing(f, caveat, void.column) for f in sums if is_named_as_money(f))
        fields = updated(fields, *changed)
    if not sides:
        return Statement(fields)
    out = _finished(staged, sides[0], ("money out", "outgoing"), fields, void)
    into = _finished(staged, sides[1], ("money in", "incoming"), fields, void)
    return Statement(fields, out, into)


def _mixing(amount: Field, caveat: str, label: str) -> Field:
    """The amount with a caveat that a filter on `label` would remove, if it has no other."""
    return amount.assuming(caveat).but(caveat_about=None if amount.column.caveat else label)


@dataclass(frozen=True)
class _VoidRows:
    column: str
    sql: str
    text: str


def _void_rows(fields: list[Field]) -> Iterator[_VoidRows]:
    """Rows whose status says that no money moved."""
    for field in (field for field in fields if len(field.column.values) <= MOST_KINDS):
        if money.STATUS.within(field.name):
            whole = (value for value in field.column.values if "partial" not in fold(value))
            values = list(filter(money.VOID.within, whole))
        elif money.VOID.ends(field.name):
            values = [value for value in field.column.values if fold(value) in ("true", "yes", "1")]
        else:
            continue
        if values and field.column.type == "text":
            test = f"coalesce({is_any(field, values)}, false)"
            yield _VoidRows(field.name, test, f"{field.name} is {' or '.join(values)}")


def _finished(
    staged: Staged, side: Field, names: tuple[str, str], fields: list[Field], void: _VoidRows | None
) -> Field:
    if void:
        (count,) = staged.database.row(f"SELECT count({side.sql}) FROM typed WHERE {void.sql}")
        if count:
            side = replace(side, sql=f"CASE WHEN NOT {void.sql} THEN {side.sql} END")
            side = side.assuming(f"leaving out {counted(count, 'row')} where {void.text}")
    taken = any(same_name(field.name, names[0]) for field in fields)
    return side.but(name=names[1] if taken else names[0], role="measure", synonyms=())
