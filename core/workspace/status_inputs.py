"""List the files and folders that a project's status depends on."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from truthdeck.core.agent_config.installed_hooks import installed_hooks
from truthdeck.core.settings import user_file
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.workspace.project import Project
from truthdeck.core.workspace.snapshot import Snapshot


def input_paths(project: Project, snapshot: Snapshot) -> Iterator[str | Path]:
    """It lists too much rather than too little, and some paths more than once."""
    layout, library, places = project.layout, snapshot.library, Places(snapshot.library)
    yield from (user_file(), *layout.registries, *snapshot.hooks.files)
    folders = [*layout.folders, *project.activity_reader.folders[1:], places.top / ".git"]
    for store in layout.stores:
        yield from installed_hooks(store.parent).files
        folders += [store, store / "commitments"]
    for folder in folders:
        yield folder
        with suppress(OSError):
            yield from (os.path.join(folder, name) for name in os.listdir(folder))
    # A truth may also name files in folders that discovery skips.
    named = {(path, truth.registry) for truth in library.truths for path in places.paths_of(truth)}
    for path, registry in named:
        for place in places.named(path, registry):
            yield from (place.path, *place.files, *{file.parent for file in place.files})
