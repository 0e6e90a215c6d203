"""Everything that is known about a project at one moment."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.board.state import Board
from truthdeck.core.crosscheck import Contradiction, crosscheck
from truthdeck.core.errors import Problem
from truthdeck.core.settings import Settings
from truthdeck.core.truths.health.report import Health
from truthdeck.core.truths.registry.library import Library
from truthdeck.core.workspace.project import Project


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A part that has not changed since the previous snapshot is the same object."""

    root: Path
    settings: Settings
    library: Library
    board: Board
    contradictions: tuple[Contradiction, ...]
    health: Health | None
    """Checked apart, since it reads the evidence: None at first, and a moment behind `library`."""
    problems: tuple[Problem, ...]
    """Those of the settings. The library and the board have their own."""

    @property
    def all_problems(self) -> tuple[Problem, ...]:
        return (*self.problems, *self.library.problems, *self.board.problems)


def take_snapshot(
    project: Project,
    previous: Snapshot | None = None,
    *,
    idle: bool = False,
    touched: Set[Path] = frozenset(),
) -> Snapshot:
    """Read what has changed since `previous`, which is returned itself if nothing has."""
    library, board = project.library(), project.board(idle=idle, touched=touched)
    if previous and previous.library is library and previous.board is board:
        if (previous.settings, previous.problems) == (project.settings, project.problems):
            return previous
        contradictions = previous.contradictions
    else:
        contradictions = crosscheck(board, library)
    return Snapshot(
        root=project.root,
        settings=project.settings,
        library=library,
        board=board,
        contradictions=contradictions,
        health=previous.health if previous else None,
        problems=project.problems,
    )
