"""`truthdeck data`: how the user's tables are read."""

from __future__ import annotations

import shlex
import shutil
import sys
import textwrap
from dataclasses import asdict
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
from truthdeck.core.errors import FileError, Problem, TruthdeckError
from truthdeck.core.text import counted, printable, relative

if TYPE_CHECKING:
    from truthdeck.core.tables.catalog import Catalog
    from truthdeck.core.tables.schema import Ambiguity, Table

_COLOURS = {"date": "cyan", "measure": "green", "label": "magenta"}
_WIDEST_NAME = 32


@click.group()
def data() -> None:
    """See how your tables are read, and settle what they leave open."""


@data.command()
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@json_option
def describe(files: tuple[str, ...], as_json: bool) -> None:
    """Show each table's rows, and what each column is taken to mean.

    FILE is CSV, TSV, JSON, JSON Lines, XLSX, Parquet or SQLite. A quoted glob or a folder joins
    its files. With no FILE, describe the tables in truthdeck.toml.
    """
    catalog, problems = _catalog(files)
    loaded = catalog.load()
    if as_json:
        say_json(loaded.to_json(), loaded.scope, (*problems, *loaded.problems))
    else:
        for table in loaded.tables:
            _say_table(table)
        if any(table.ambiguities for table in loaded.tables):
            say(f"To answer, run: {shlex.join(['truthdeck', 'data', 'answer', *files])}")
        say_scope(loaded.scope, (*problems, *loaded.problems))
    finish(any(table.rows for table in loaded.tables))


@data.command()
@click.argument("files", nargs=-1, type=click.Path(), metavar="[FILE]...")
@click.option(
    "--choose",
    "numbers",
    type=click.IntRange(0),
    multiple=True,
    metavar="N",
    help="Answer the next question with option N, or skip it with 0. Can be repeated.",
)
@json_option
def answer(files: tuple[str, ...], numbers: tuple[int, ...], as_json: bool) -> None:
    """Answer the questions that a table leaves open, such as the order of day and month.

    Each question takes one key, and the answer is saved under [[data]] in truthdeck.toml.
    Exits 1 if a question is still open.
    """
    from truthdeck.core.tables.save_settings import save_answer

    catalog, problems = _catalog(files)
    asks_user = not numbers and not as_json and sys.stdin.isatty()
    given, saved = iter(numbers), []
    seen: set[tuple[str, str]] = set()
    # An answer changes how the table is read, so the questions are worked out again each time.
    while waiting := [(t, q) for t, q in _questions(catalog) if (t.name, q.question) not in seen]:
        table, question = waiting[0]
        seen.add((table.name, question.question))
        if not as_json:
            _say_question(question, f"{table.name}: ")
        number = _pressed(len(question.options)) if asks_user else next(given, 0)
        if number > len(question.options):
            most = len(question.options)
            raise TruthdeckError(f"--choose {number}: the question has only {most} options")
        if number:
            option = question.options[number - 1]
            file = relative(save_answer(catalog, table, option), catalog.root)
            saved.append({"question": question.question, "answer": option.label, "path": file})
            if not as_json:
                say(styled(f"    saved in {file}: {option.label}", "green"))
    left = [{"table": table.name, **asdict(question)} for table, question in _questions(catalog)]
    loaded = catalog.load()
    if as_json:
        say_json({"saved": saved, "questions": left}, loaded.scope, (*problems, *loaded.problems))
    else:
        hint = "; answer with --choose N" if left and not asks_user else ""
        say(f"{counted(len(left), 'open question')}{hint}")
        say_scope(loaded.scope, (*problems, *loaded.problems))
    finish(not left)


def _catalog(files: tuple[str, ...]) -> tuple[Catalog, tuple[Problem, ...]]:
    """The catalog and the problems in the settings. Raises if there is no table to show."""
    from truthdeck.core.tables.catalog import Catalog

    project = current_project()
    catalog = Catalog(
        project.root, project.settings, files, with_configured=not files, start=project.start
    )
    loaded = catalog.load()
    if not loaded.tables:
        for first in (*loaded.problems, *project.settings_problems)[:1]:
            broken = "".join(f"; also {p}" for p in project.settings_problems if p != first)
            raise FileError(project.root / first.path, first.message + broken, first.line)
        raise TruthdeckError("name a file, or list one under [[data]] in truthdeck.toml")
    return catalog, project.settings_problems


def _questions(catalog: Catalog) -> list[tuple[Table, Ambiguity]]:
    return [(table, each) for table in catalog.load().tables for each in table.ambiguities]


def _pressed(options: int) -> int:
    """The option that the user's key picks, or 0 for any other key."""
    say(styled("    Press a number, or any other key to skip.", dim=True))
    return {str(number): number for number in range(1, options + 1)}.get(click.getchar(), 0)


def _say_question(question: Ambiguity, prefix: str) -> None:
    say(styled(f"{prefix}{question.question}", "yellow"))
    for number, option in enumerate(question.options, 1):
        say(styled(f"    {number}", bold=True), f"  {option.label}")


def _say_table(table: Table) -> None:
    from rich.cells import cell_len

    from truthdeck.core.tables.summary import summary

    size = f"{counted(table.rows, 'row')}, {counted(len(table.columns), 'column')}"
    files = table.paths[0] if len(table.paths) == 1 else counted(len(table.paths), "file")
    say(styled(table.name, bold=True), f"  {size}", styled(f"  {files}", dim=True))
    width = min(max((cell_len(printable(c.name)) for c in table.stored), default=0), _WIDEST_NAME)
    indent = " " * (width + 25)
    room = max(shutil.get_terminal_size((200, 0)).columns - len(indent), 30)
    for column in table.stored:
        is_side = column in (table.money_out, table.money_in)
        role = "derived" if is_side else column.role
        say(
            f"  {column.name}{' ' * (width - cell_len(printable(column.name)))}  ",
            styled(f"{role:<11}", _COLOURS.get(role), dim=role not in _COLOURS),
            f"{column.type:<10}",
            textwrap.shorten(
                summary(column, column.filled if is_side else table.rows), room, placeholder=" …"
            ),
        )
        for line in textwrap.wrap("; ".join(column.remarks), room):
            say(indent, styled(line, dim=True))
    for warning in table.warnings:
        say(styled(f"  ! {warning}", "yellow"))
    for note in table.notes:
        say(styled(f"  {note}", dim=True))
    for question in table.ambiguities:
        _say_question(question, "  ? ")
    say()
