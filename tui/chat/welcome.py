"""The first screen: what there is to ask about."""

from collections.abc import Callable, Iterator

from textual.content import Content

from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.schema import Table
from truthdeck.core.text import counted
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.text import (
    HEADING,
    KEY,
    MUTED,
    WARN,
    fitted,
    hanging,
    joined,
    line,
    lines,
    text,
)

_TABLES_SHOWN = 3
_PROMISE = "Code works out every figure, and nothing leaves this machine."


def welcome(
    tables: Tables | None, snapshot: Snapshot, key: Callable[[str], str], width: int
) -> Content:
    """It ends with the heading of the offers that follow it."""
    rows = [text(("Ask about your own data. ", "bold"), (_PROMISE, MUTED)), text()]
    rows += _data(tables, key, width)
    known = [
        counted(count, unit)
        for count, unit in (
            (len(snapshot.library.truths), "truth"),
            (len(snapshot.board.commitments), "commitment"),
        )
        if count
    ]
    rows.append(text((f"Also: {', '.join([*known, 'the text of your files'])}.", MUTED)))
    return lines(*rows, text(), text(("Try", HEADING)))


def _data(tables: Tables | None, key: Callable[[str], str], width: int) -> Iterator[Content]:
    if tables is None:
        yield text(("◌ Reading your data…", MUTED))
    elif not tables.tables:
        yield text(
            "No table is open: none was read from --data or truthdeck.toml. ",
            (key("data"), KEY),
            " opens a CSV, JSON, Excel, Parquet or SQLite file.",
        )
    else:
        for table in tables.tables[:_TABLES_SHOWN]:
            yield from _table(table, width)
        if more := len(tables.tables[_TABLES_SHOWN:]):
            yield text((f"and {counted(more, 'more table')}", MUTED))


def _table(table: Table, width: int) -> Iterator[Content]:
    facts = [counted(table.rows, "row")]
    if table.date_range and table.date and not table.date.doubt:
        facts.append("{} to {}".format(*table.date_range))
    yield fitted(text(line(table.name, KEY), "  ", (" · ".join(facts), MUTED)), width)
    rates = [column for column in table.columns if column.role == "rate" and not column.date_part]
    parts = [
        text((f"{verb} ", MUTED), line(", ".join(column.name for column in columns)))
        for verb, columns in (
            ("adds up", table.measures),
            ("averages", rates),
            ("by", table.labels),
        )
        if columns
    ]
    if parts:
        yield fitted(joined((" · ", MUTED), parts).pad_left(2), width)
    for doubt in (*table.warnings, *(column.doubt for column in table.columns if column.doubt)):
        yield hanging(text(("  ! ", WARN)), line(doubt, WARN), width)
