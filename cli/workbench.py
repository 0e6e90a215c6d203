"""Running the workbench in this terminal."""

import gc
from collections.abc import Mapping, Sequence

import click

from truthdeck.core.workspace.project import Project


def open_workbench(
    project: Project,
    *,
    pane: str | None,
    model: str | None,
    data: Sequence[str] = (),
    tour: Mapping[str, str] | None = None,
) -> None:
    from truthdeck.tui.app import Workbench

    # Redrawing a long history makes many short-lived objects, and by default every 700 of them
    # would start a search for garbage.
    gc.set_threshold(50_000)
    app = Workbench(project, pane=pane, data=data, model=model, tour=tour)
    app.run()
    raise click.exceptions.Exit(app.return_code or 0)
