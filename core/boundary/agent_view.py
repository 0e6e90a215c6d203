"""What an agent may see. It often runs in the cloud, so whatever it reads leaves the machine."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from truthdeck.core.boundary.outside import is_inside, links_in_store
from truthdeck.core.boundary.secret_files import is_secret_file
from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.files.safe_read import file_identity
from truthdeck.core.settings import PROJECT_FILE, DataSource, Settings, load_settings
from truthdeck.core.settings.data_source import source_files

_SQLITE_COMPANIONS = ("-wal", "-shm", "-journal")


@dataclass(frozen=True)
class AgentView:
    """The project's own files, without private tables, secret files and git's folder.

    It remembers which files are private, so make a new one for each request.
    """

    root: Path
    settings: Settings
    problems: Sequence[Problem] = ()
    """Problems in the settings. The unreadable part may be the one that names a private table."""

    def allows(self, path: Path | str) -> bool:
        """Whether anything drawn from this file may reach an agent. It need not exist."""
        return not self.problems and not self.hides(path)

    def hides(self, path: Path | str) -> bool:
        """Whether a file is off limits, going by the settings that could be read."""
        if "\0" in str(path) or not is_inside(self.root, path):
            return True
        real = Path(os.path.realpath(self.root / path))
        names = (os.path.relpath(self.root / path, self.root), os.path.relpath(real, self.root))
        return (
            ".git" in names[1].lower().split("/")
            or (self.withholds_secrets and any(map(is_secret_file, names)))
            or self.is_private_table(real)
        )

    def is_private_table(self, path: Path) -> bool:
        return not self._private_identities.isdisjoint(_identities(path))

    def hides_store(self, store: Path) -> bool:
        return not is_inside(self.root, store) or any(map(self.hides, links_in_store(store)))

    @property
    def withholds_secrets(self) -> bool:
        return not self.settings.agents.share_secret_files

    def withheld(self, stores: Iterable[Path] = ()) -> frozenset[Path]:
        """The files that a search counts but never reads, besides the secret ones."""
        self._require_settings()
        # A store's config may hold an API key.
        return frozenset((*self._private, *(store / "config.yaml" for store in stores)))

    def shared_settings(self) -> Settings:
        """The settings with only those data sources that an agent may query."""
        self._require_settings()
        shared = (
            source
            for source in self.settings.data
            if source.share_with_agents
            and not any(map(self.hides, source_files(self.root, source)))
        )
        return replace(self.settings, data=tuple(shared))

    def _require_settings(self) -> None:
        if self.problems:
            problem = self.problems[0]
            raise TruthdeckError(f"no file is served until the settings are fixed: {problem}")

    @cached_property
    def _private(self) -> list[Path]:
        tables = _unshared(self.root, self.settings.data)
        for above in self.root.parents:  # A project inside another keeps the outer one's secrets.
            if os.path.lexists(above / PROJECT_FILE):
                tables += _unshared(above, load_settings(above)[0].data)
        companions = [
            Path(f"{os.path.realpath(t)}{end}") for t in tables for end in _SQLITE_COMPANIONS
        ]
        # A golden set holds answers drawn from the tables.
        return [*tables, *companions, self.root / self.settings.model.golden] if tables else []

    @cached_property
    def _private_identities(self) -> set[object]:
        return {identity for path in self._private for identity in _identities(path)}


def _unshared(root: Path, sources: Iterable[DataSource]) -> list[Path]:
    return [file for s in sources if not s.share_with_agents for file in source_files(root, s)]


def _identities(path: Path) -> list[object]:
    """A file's real name, which outlasts a save, and its inode, which a hard link shares."""
    return list(filter(None, [os.path.realpath(path), file_identity(path)]))
