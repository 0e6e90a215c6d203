"""The `truthdeck` command. Each subcommand is imported only when it runs."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from truthdeck.cli.output import (
    FOLDER,
    WANTS_JSON,
    current_project,
    failure_json,
    say_error,
    say_object,
)
from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.files.error_log import explain, working_folder_is_gone

# For each command, the module of `truthdeck.cli` that defines it.
_COMMANDS = {
    "demo": "demo",
    "status": "status",
    "truths": "truths",
    "sync": "sync",
    "context": "sync",
    "board": "board",
    "search": "search",
    "data": "data",
    "ask": "ask",
    "model": "model",
    "hook": "activity",
    "activity": "activity",
    "mcp": "mcp",
    "setup": "setup",
    "doctor": "doctor",
    "completion": "completion",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(
            import_module(f"truthdeck.cli.{_COMMANDS[cmd_name]}"), cmd_name
        )
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (
            click.ClickException,
            click.Abort,
            click.exceptions.Exit,
            BrokenPipeError,
            EOFError,
        ):
            raise  # click handles these.
        except Exception as error:
            _report(error, ctx)
            ctx.exit(2)


def _report(error: Exception, context: click.Context) -> None:
    known = error if isinstance(error, TruthdeckError) else TruthdeckError(explain(error))
    folder = context.meta.get(FOLDER, Path())
    failure = failure_json(known, folder.resolve() if isinstance(known, FileError) else folder)
    say_error(str(failure["error"]))
    try:
        if context.meta.get(WANTS_JSON):
            say_object(failure)
        sys.stdout.flush()
    except OSError:  # Drop what cannot be written, or Python would try again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    "truthdeck",
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option(
    "-C",
    "folder",
    type=click.Path(path_type=Path, file_okay=False),
    default=".",
    help="The project folder.  [default: the current one]",
)
@click.option(
    "--pane", type=click.Choice(["truths", "board", "search", "chat"]), help="The pane to open."
)
@click.option("--data", multiple=True, type=click.Path(), help="A table for the chat. Repeatable.")
@click.option("--model", metavar="NAME|PATH|URL|none", help="The model for the chat.")
@click.version_option(package_name="truthdeck", message="%(package)s %(version)s")
@click.pass_context
def truthdeck(
    context: click.Context, folder: Path, pane: str | None, data: tuple[str, ...], model: str | None
) -> None:
    """Keep AI agents tied to facts. With no command, open the workbench."""
    context.meta[FOLDER] = folder = folder.expanduser()
    if folder.is_absolute() and folder.is_dir() and working_folder_is_gone():
        os.chdir(folder)
    if context.invoked_subcommand:
        return
    if sys.stdout.isatty():
        from truthdeck.cli.workbench import open_workbench

        open_workbench(current_project(), pane=pane, data=data, model=model)
    else:
        from truthdeck.cli.status import status

        context.invoke(status)
