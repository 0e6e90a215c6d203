"""Running the workbench in this terminal."""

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

    app = Workbench(project, pane=pane, data=data, model=model, tour=tour)
    app.run()
    raise click.exceptions.Exit(app.return_code or 0)
