"""One project folder, with each of its parts loaded lazily."""

from __future__ import annotations

from collections.abc import Set
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from truthdeck.core.boundary.root import find_root
from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.settings import load_settings
from truthdeck.core.workspace.discovery import Layout, discover

if TYPE_CHECKING:
    from truthdeck.core.activity.activity_reader import Activity, ActivityReader
    from truthdeck.core.board.board_reader import BoardReader
    from truthdeck.core.board.state import Board
    from truthdeck.core.truths.health.report import Health
    from truthdeck.core.truths.registry.cached_reader import RegistryReader
    from truthdeck.core.truths.registry.library import Library


class Project:
    """A folder with its settings, and readers that re-read only what has changed."""

    def __init__(self, start: Path) -> None:
        if not start.is_dir():
            raise TruthdeckError(f"{start} is not a folder; name the project's folder with -C")
        self.start = start.resolve()
        """Where the command was started, or what `-C` names. Paths that users type start here."""
        self.root = Path(find_root(str(self.start)))
        self.settings, self.settings_problems = load_settings(self.root)

    @cached_property
    def layout(self) -> Layout:
        return discover(self.root, self.settings)

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What is wrong with the settings or with the paths that they name."""
        return (*self.settings_problems, *self.layout.problems)

    def rediscover(self) -> None:
        """Notice changed settings, and registries and stores that have come or gone."""
        self.settings, self.settings_problems = load_settings(self.root)
        self.layout = discover(self.root, self.settings)

    def library(self) -> Library:
        return self._registry_reader.read(self.layout.registries, self.layout.notes)

    def health(self, library: Library, today: date | None = None) -> Health:
        from truthdeck.core.truths.health.report import check

        return check(library, self.settings, today or date.today())

    def board(self, *, touched: Set[Path] = frozenset()) -> Board:
        """With `touched`, only the record files that it names are read again."""
        return self._board_reader.read(self.layout.stores, self.layout.notes, touched)

    def activity(self) -> Activity:
        return self.activity_reader.read()

    @cached_property
    def activity_reader(self) -> ActivityReader:
        from truthdeck.core.activity.activity_reader import ActivityReader

        return ActivityReader(self.root)

    @cached_property
    def _registry_reader(self) -> RegistryReader:
        from truthdeck.core.truths.registry.cached_reader import RegistryReader

        return RegistryReader(self.root)

    @cached_property
    def _board_reader(self) -> BoardReader:
        from truthdeck.core.board.board_reader import BoardReader

        return BoardReader(self.root)
