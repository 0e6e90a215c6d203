"""From a path, folder or glob in a registry to the files that it names."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.truths.evidence.citation import intended, readings
from truthdeck.core.truths.paths.coverage import Coverage, Target
from truthdeck.core.truths.registry.library import Library, Truth


@dataclass(frozen=True)
class Place:
    path: Path
    """The file or folder; for a glob, the folder before its first wildcard."""
    files: tuple[Path, ...]
    is_glob: bool = False


class Places:
    """Finds places as they are now. Make a new one to see later changes."""

    def __init__(self, library: Library) -> None:
        self.library = library
        own_files = (str(p) for each in library.registries for p in (each.path, each.rendering))
        self.coverage = Coverage(str(library.root), own_files)
        self.top = Path(self.coverage.top)
        self._found: dict[tuple[str, str], list[Place]] = {}

    def named(self, path: str, registry: str) -> list[Place]:
        """What a path names from the registry's package, then from each folder up to the top."""
        if (path, registry) not in self._found:
            places = map(self._place, self.coverage.targets(registry, path))
            self._found[path, registry] = list(filter(None, places))
        return self._found[path, registry]

    def paths_of(self, truth: Truth) -> list[str]:
        """The paths and globs of a truth's evidence and checks, without lines or text."""
        paths = []
        for written in truth.evidence:
            existing = (c for c in readings(written) if self.named(c.path, truth.registry))
            if citation := next(existing, None) or intended(written):
                paths.append(citation.path)
        return list(dict.fromkeys([*paths, *(check.path or "." for check in truth.checks)]))

    def covered(self, truth: Truth, files: Collection[str]) -> list[str]:
        """Those of the absolute `files` that a truth's evidence or checks cover."""
        paths, covers = self.paths_of(truth), self.coverage.covers
        return [file for file in files if any(covers(truth.registry, p, file) for p in paths)]

    def _place(self, target: Target) -> Place | None:
        base, glob = target
        if not os.path.exists(base):
            return None
        # Recorded hashes of folders and globs leave out hidden files.
        files = self.coverage.files.listing(target, hidden=False).files
        return Place(Path(base), tuple(map(Path, files)), bool(glob)) if files or not glob else None


def truths_for(library: Library, path: Path | str) -> list[Truth]:
    """The truths, deprecated ones too, that bear on a file or on anything in a folder."""
    places, file = Places(library), os.path.normpath(library.root / path)
    files = {file, os.path.realpath(file), *places.coverage.files.listing((file, "")).files}
    return [truth for truth in library.truths if places.covered(truth, files)]
