"""What all commands share: the project, `--json`, exit codes, and safe printing."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from truthdeck.core.errors import FileError, Problem, TruthdeckError
from truthdeck.core.scope import Scope
from truthdeck.core.text import printable

if TYPE_CHECKING:
    from truthdeck.core.workspace.project import Project

FOLDER = "truthdeck.folder"
WANTS_JSON = "truthdeck.json"


Command = Callable[..., Any]


def combine_options(*decorators: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Several of click's decorators as one."""

    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _remember_json(context: click.Context, _: click.Parameter, wanted: bool) -> bool:
    context.meta[WANTS_JSON] = wanted
    return wanted


json_option = click.option(
    "--json",
    "as_json",
    is_flag=True,
    is_eager=True,
    callback=_remember_json,
    help="Print one JSON object.",
)


def current_project() -> Project:
    """The project that `-C` names."""
    from truthdeck.core.workspace.project import Project

    return Project(click.get_current_context().meta.get(FOLDER, Path()))


def styled(text: str, fg: str | None = None, *, bold: bool = False, dim: bool = False) -> Styled:
    return Styled(click.style(printable(text), fg, bold=bold or None, dim=dim or None))


class Styled(str):
    """Text whose only escape sequences are our own."""


def say(*parts: str, err: bool = False) -> None:
    """Print one line. Control characters are made visible, except in parts from `styled`."""
    line = "".join(part if isinstance(part, Styled) else printable(part) for part in parts)
    click.echo(line, err=err)


def say_error(message: str) -> None:
    say(styled("error: ", "red", bold=True), message, err=True)


def say_warning(message: str) -> None:
    say(styled("warning: ", "yellow", bold=True), message, err=True)


def say_scope(scope: Scope, problems: Iterable[Problem] = ()) -> None:
    """End a text result. The scope goes to standard output, so that no pipe can lose it."""
    for problem in problems:
        say(styled(f"▲ {problem}", "yellow"), err=True)
    say(styled(str(scope), dim=True))


def say_json(body: Mapping[str, object], scope: Scope, problems: Iterable[Problem] = ()) -> None:
    say_object({**body, "scope": scope.to_json(), "problems": [p.to_json() for p in problems]})


def failure_json(error: TruthdeckError, root: Path) -> dict[str, object]:
    """An error in the shape of a result, whose scope says that nothing was searched."""
    problems = [error.problem(root)] if isinstance(error, FileError) else []
    return {
        "error": str(problems[0] if problems else error),
        "scope": Scope(unit="items", searched=0, hits=0, shown=0, complete=False).to_json(),
        "problems": [problem.to_json() for problem in problems],
    }


def say_object(whole: Mapping[str, object]) -> None:
    # Indent only for people, since indenting turns off the fast C encoder.
    indent = 2 if sys.stdout.isatty() else None
    print(
        json.dumps(whole, indent=indent, default=date.isoformat, check_circular=False), flush=True
    )


def finish(succeeded: bool) -> NoReturn:
    """Exit 0, or 1 for nothing found, a failed check or an unanswered question."""
    raise click.exceptions.Exit(0 if succeeded else 1)
