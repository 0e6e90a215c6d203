"""`truthdeck data`: how the user's tables are read."""

from __future__ import annotations

import shutil
import textwrap
from typing import TYPE_CHECKING

import click

from truthdeck.cli.output import (
    current_project,
    finish,
    json_option,
    say,
    say_json,
    say_scope,
    styled,
)
from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.text import counted, printable

if TYPE_CHECKING:
    from truthdeck.core.tables.schema import Table

_COLOURS = {"date": "cyan", "measure": "green", "label": "magenta"}
_WIDEST_NAME = 32


@click.group()
def data() -> None:
    """See how your tables are read."""


@data.command()
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@json_option
def describe(files: tuple[str, ...], as_json: bool) -> None:
    """Show each table's rows, and what each column is taken to mean.

    FILE is CSV, TSV, JSON, JSON Lines, XLSX, Parquet or SQLite. A quoted glob or a folder joins
    its files. With no FILE, describe the tables in truthdeck.toml.
    """
    from truthdeck.core.tables.catalog import Catalog

    project = current_project()
    if not files and not project.settings.data:
        raise TruthdeckError("name a file, or list one under [[data]] in truthdeck.toml")
    loaded = Catalog(project.root, project.settings, files, with_configured=not files).load()
    if not loaded.tables and loaded.problems:
        first = loaded.problems[0]
        raise FileError(project.root / first.path, first.message, first.line)
    problems = (*project.settings_problems, *loaded.problems)
    if as_json:
        say_json(loaded.to_json(), loaded.scope, problems)
    else:
        for table in loaded.tables:
            _say_table(table)
        say_scope(loaded.scope, problems)
    finish(any(table.rows for table in loaded.tables))


def _say_table(table: Table) -> None:
    from rich.cells import cell_len

    from truthdeck.core.tables.summary import summary

    size = f"{counted(table.rows, 'row')}, {counted(len(table.columns), 'column')}"
    files = table.paths[0] if len(table.paths) == 1 else counted(len(table.paths), "file")
    say(styled(table.name, bold=True), f"  {size}", styled(f"  {files}", dim=True))
    width = min(max((cell_len(printable(c.name)) for c in table.columns), default=0), _WIDEST_NAME)
    indent = " " * (width + 25)
    room = max(shutil.get_terminal_size((200, 0)).columns - len(indent), 30)
    for column in table.columns:
        say(
            f"  {column.name}{' ' * (width - cell_len(printable(column.name)))}  ",
            styled(
                f"{column.role:<11}", _COLOURS.get(column.role), dim=column.role not in _COLOURS
            ),
            f"{column.type:<10}",
            textwrap.shorten(summary(column, table.rows), room, placeholder=" …"),
        )
        for line in textwrap.wrap("; ".join(column.remarks), room):
            say(indent, styled(line, dim=True))
    for warning in table.warnings:
        say(styled(f"  ! {warning}", "yellow"))
    for note in table.notes:
        say(styled(f"  {note}", dim=True))
    say()
