"""Everything that is known about a project at one moment."""

from collections.abc import Set
from dataclasses import dataclass, replace
from pathlib import Path

from truthdeck.core.activity.activity_reader import Activity
from truthdeck.core.agent_config.installed_hooks import InstalledHooks, installed_hooks
from truthdeck.core.board.state import Board
from truthdeck.core.crosscheck import Contradiction, crosscheck
from truthdeck.core.errors import Problem
from truthdeck.core.settings import Settings
from truthdeck.core.truths.health.report import Health
from truthdeck.core.truths.registry.library import Library
from truthdeck.core.workspace.guard_summary import Protection, protection
from truthdeck.core.workspace.project import Project


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A part that has not changed since the previous snapshot is the same object."""

    root: Path
    settings: Settings
    library: Library
    board: Board
    activity: Activity
    hooks: InstalledHooks
    contradictions: tuple[Contradiction, ...]
    health: Health | None
    """Checked separately, since it reads the evidence: None at first, and behind `library`."""
    problems: tuple[Problem, ...]
    """Those of the settings and the activity record. The library and the board have their own."""

    @property
    def protection(self) -> Protection:
        return protection(self.settings, self.hooks, self.activity, self.board)

    @property
    def all_problems(self) -> tuple[Problem, ...]:
        return (*self.problems, *self.library.problems, *self.board.problems)


def take_snapshot(
    project: Project, previous: Snapshot | None = None, touched: Set[Path] = frozenset()
) -> Snapshot:
    """Read what has changed since `previous`, which is returned itself if nothing has."""
    library, board, activity = project.library(), project.board(touched=touched), project.activity()
    settings, problems = project.settings, (*project.problems, *activity.problems)
    hooks = installed_hooks(project.root)
    if previous and previous.library is library and previous.board is board:
        same = (previous.settings, previous.hooks, previous.problems) == (settings, hooks, problems)
        if same and previous.activity is activity:
            return previous
        return replace(
            previous, settings=settings, activity=activity, hooks=hooks, problems=problems
        )
    return Snapshot(
        root=project.root,
        settings=settings,
        library=library,
        board=board,
        activity=activity,
        hooks=hooks,
        contradictions=crosscheck(board, library),
        health=previous.health if previous else None,
        problems=problems,
    )
