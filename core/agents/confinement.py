"""What an agent may see. It often runs in the cloud, so whatever it reads leaves the machine."""

import os
from collections.abc import Iterable
from pathlib import Path

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.settings import DataSource, Settings
from truthdeck.core.tables.sources import source_files
from truthdeck.core.text import counted
from truthdeck.core.workspace.discovery import Layout
from truthdeck.core.workspace.project import Project

_SQLITE_COMPANIONS = ("-wal", "-shm", "-journal")


def confined_layout(root: Path, layout: Layout) -> Layout:
    """The layout without whatever lies outside the project folder, or links out of it."""
    registries = tuple(path for path in layout.registries if _inside(root, path))
    stores = tuple(store for store in layout.stores if _store_inside(root, store))
    outside = [
        f"left out {counted(count, *names)} outside the project folder"
        for count, names in (
            (len(layout.registries) - len(registries), ("registry", "registries")),
            (len(layout.stores) - len(stores), ("store", "stores")),
        )
        if count
    ]
    return Layout(registries, stores, layout.folders, (*outside, *layout.notes), layout.problems)


def withheld_files(project: Project) -> frozenset[Path]:
    """The files that a search counts but never reads."""
    private = _private_files(project)
    companions = (Path(f"{file.resolve()}{end}") for file in private for end in _SQLITE_COMPANIONS)
    # A golden set holds answers drawn from the tables, and a store's config may hold an API key.
    answers = [project.root / project.settings.model.golden] if private else []
    configs = (store / "config.yaml" for store in project.layout.stores)
    return frozenset((*private, *companions, *answers, *configs))


def shared_settings(project: Project) -> Settings:
    """The settings with only those data sources that an agent may query."""
    private = {file.resolve() for file in _private_files(project)}

    def may_be_seen(source: DataSource) -> bool:
        files = source_files(project.root, source)
        return all(_inside(project.root, f) and f.resolve() not in private for f in files)

    shared = (s for s in project.settings.data if s.share_with_agents and may_be_seen(s))
    return project.settings.model_copy(update={"data": tuple(shared)})


def _private_files(project: Project) -> list[Path]:
    if problems := project.settings_problems:
        # The part that could not be read may be the one that names a private table.
        raise TruthdeckError(f"no file is served until the settings are mended: {problems[0]}")
    private = (source for source in project.settings.data if not source.share_with_agents)
    return [file for source in private for file in source_files(project.root, source)]


def _inside(root: Path, path: Path | str) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(root)


def _store_inside(root: Path, store: Path) -> bool:
    paths = (str(store), *_links_in(store), *_links_in(store / "commitments"))
    return all(_inside(root, path) for path in paths)


def _links_in(folder: Path) -> Iterable[str]:
    try:
        with os.scandir(folder) as entries:
            return [entry.path for entry in entries if entry.is_symlink()]
    except OSError:
        return ()
