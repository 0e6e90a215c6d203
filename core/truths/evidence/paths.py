"""Expand a registry's paths, folders and globs to files, and find the truths for a file."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from truthdeck.core.files.safe_read import stamp
from truthdeck.core.truths.evidence.citation import intended, readings
from truthdeck.core.truths.git import History, history_of
from truthdeck.core.truths.paths.coverage import Coverage, Target
from truthdeck.core.truths.registry.library import Library, Truth


@dataclass(frozen=True)
class Place:
    path: Path
    """The file or folder; for a glob, the folder before its first wildcard."""
    files: tuple[Path, ...]
    is_partial: bool = False
    """Whether some of its files are withheld from the reader."""


class Places:
    """Finds places as they are now. Make a new one to see later changes."""

    def __init__(self, library: Library) -> None:
        self.library = library
        own_files = (str(p) for each in library.registries for p in (each.path, each.rendering))
        self.coverage = Coverage(str(library.root), own_files, library.hides)
        self.top = Path(self.coverage.top)
        self.moves: dict[object, str] = {}
        """The answers of `moves.new_path`, which many truths may share."""
        self._found: dict[tuple[str, str], list[Place]] = {}

    @cached_property
    def history(self) -> History:
        days = (truth.last_verified for truth in self.library.truths if truth.last_verified)
        return history_of(self.top, min(days, default=date.today()))

    def named(self, path: str, registry: str) -> list[Place]:
        """What a path names from the registry's package, then from each folder up to the top."""
        if (path, registry) not in self._found:
            places = map(self.place, self.coverage.targets(registry, path))
            self._found[path, registry] = list(filter(None, places))
        return self._found[path, registry]

    @cached_property
    def newest_first(self) -> list[Path]:
        """The project's files and folders, by when each was last written or renamed."""
        files = self.coverage.files.listing((self.coverage.top, "")).files
        paths = {*files, *map(os.path.dirname, files)} - {self.coverage.top}
        return list(map(Path, sorted(paths, key=lambda p: (stamp(p) or (0, 0))[1], reverse=True)))

    def paths_of(self, truth: Truth) -> list[str]:
        """The paths and globs of a truth's evidence and checks, without lines or text."""
        paths = []
        for written in truth.evidence:
            existing = (c for c in readings(written) if self.named(c.path, truth.registry))
            if citation := next(existing, None) or intended(written):
                paths.append(citation.path)
        return list(dict.fromkeys([*paths, *(check.path or "." for check in truth.checks)]))

    def bears_on(self, truth: Truth, files: Collection[str]) -> bool:
        """Whether a truth's evidence or checks cover any of these absolute paths."""
        covers = self.coverage.covers
        return any(covers(truth.registry, p, file) for p in self.paths_of(truth) for file in files)

    def place(self, target: Target) -> Place | None:
        base, glob = target
        if not os.path.exists(base):
            return None
        # Recorded hashes of folders and globs leave out hidden files.
        listing = self.coverage.files.listing(target, hidden=False)
        if glob and not listing.has_files:
            return None
        return Place(Path(base), tuple(map(Path, listing.files)), listing.is_partial)


def truths_for(library: Library, *paths: Path | str) -> list[Truth]:
    """The truths, deprecated ones too, that apply to these files or to any in these folders."""
    places, files = Places(library), set()
    for path in (os.path.normpath(library.root / path) for path in paths):
        files |= {path, os.path.realpath(path), *places.coverage.files.listing((path, "")).files}
    return [truth for truth in library.truths if places.bears_on(truth, files)]
