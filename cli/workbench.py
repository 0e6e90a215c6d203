"""Run the workbench in this terminal."""

import asyncio
import io
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

import click

from truthdeck.cli.signals import on_termination
from truthdeck.core.workspace.project import Project


class _Screen(io.TextIOWrapper):
    """Output that is dropped once the terminal has closed.

    A failed write would end Textual's writer thread, and the app would wait for it for ever.
    """

    def write(self, text: str) -> int:
        with suppress(OSError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(OSError):
            super().flush()


def open_workbench(
    project: Project,
    *,
    pane: str | None,
    model: str | None,
    data: Sequence[str] = (),
    tour: Mapping[str, str] | None = None,
) -> None:
    from truthdeck.tui.app import Workbench

    app = Workbench(project, pane=pane, data=data, model=model, tour=tour)
    terminal = io.BufferedWriter(io.FileIO(2, "w", closefd=False))
    screen = _Screen(terminal, sys.stderr.encoding, sys.stderr.errors)
    sys.__stderr__ = screen  # type: ignore[misc]  # Textual draws on this.
    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        on_termination(lambda code: loop.call_soon_threadsafe(app.exit, None, code))
        app.run(loop=loop)
        on_termination(sys.exit)
    if app.crash:
        raise app.crash
    raise click.exceptions.Exit(app.return_code or 0)
