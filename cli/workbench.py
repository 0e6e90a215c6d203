"""Opening the workbench, on the user's project or on the demo's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from truthdeck.core.workspace.project import Project


def open_workbench(
    project: Project, *, pane: str | None, data: Sequence[str], model: str | None
) -> None:
    from truthdeck.tui.app import Workbench

    app = Workbench(project, pane=pane, data=data, model=model)
    app.run()
    raise click.exceptions.Exit(app.return_code or 0)
