"""From a path, folder or glob in a registry to the files that it stands for."""

import glob
import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.search.deadline import Budget
from truthdeck.core.search.files.walk import Inventory
from truthdeck.core.search.request import Request
from truthdeck.core.text import relative
from truthdeck.core.truths.registry.library import Library

_WILDCARD = re.compile(r"[*?\[{]")
# Folders that hold a registry without being its package.
_SHELVES = frozenset({"registries", "ai_assets", "reference", "docs"})


@dataclass(frozen=True)
class Place:
    path: Path
    """The file or folder; for a glob, the folder before its first wildcard."""
    files: tuple[Path, ...]
    is_glob: bool = False


class Places:
    """Finds places as they are now. Make a new one to see later changes."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._found: dict[tuple[str, str], list[Place]] = {}
        self._homes: dict[str, list[Path]] = {}
        self._listings: dict[tuple[Path, tuple[str, ...]], list[Path]] = {}

    @cached_property
    def top(self) -> Path:
        """The top of the git repository, or else the project folder."""
        root = self._library.root
        return next((up for up in (root, *root.parents) if os.path.lexists(up / ".git")), root)

    @cached_property
    def own_files(self) -> frozenset[Path]:
        """Registries and their renderings. They quote every pattern and change on every verify."""
        registries = self._library.registries
        return frozenset(path for each in registries for path in (each.path, each.rendering))

    def named(self, path: str, registry: str) -> list[Place]:
        """What a path names from the registry's package, then from each folder up to the top."""
        if (path, registry) not in self._found:
            places = (self._place(start, rest) for start, rest in self._starts(path, registry))
            self._found[path, registry] = list(dict.fromkeys(filter(None, places)))
        return self._found[path, registry]

    def _starts(self, path: str, registry: str) -> Iterator[tuple[Path, str]]:
        if not path or "\0" in path or "://" in path:
            return
        root = self._library.root
        if path.startswith(("/", "~")):
            yield from ((folder, path.lstrip("/")) for folder in (root, self.top))
            yield root, os.path.expanduser(path)
            return
        if registry not in self._homes:
            above = Path(os.path.normpath(root / registry)).parents
            inside = [folder for folder in above if folder.is_relative_to(self.top)] or above[:3]
            packages = [folder for folder in inside if folder.name not in _SHELVES]
            self._homes[registry] = list(dict.fromkeys([*packages, root, *inside]))
        yield from ((folder, path) for folder in self._homes[registry])

    def _place(self, start: Path, path: str) -> Place | None:
        named = Path(os.path.normpath(start / path))
        if os.path.isdir(named):
            return Place(named, tuple(self._files_under(named)))
        if os.path.exists(named):
            return Place(named, () if named in self.own_files else (named,))
        if not (wildcard := _WILDCARD.search(path)):
            return None
        cut = path.rfind("/", 0, wildcard.start()) + 1
        folder = Path(os.path.normpath(start / path[:cut]))
        found = set(self._matching(folder, path[cut:])) - self.own_files
        return Place(folder, tuple(sorted(found)), is_glob=True) if found else None

    def _matching(self, folder: Path, pattern: str) -> Iterator[Path]:
        if "**" in pattern or "{" in pattern:
            yield from self._files_under(folder, f"/{pattern}")
        elif folder.is_relative_to(self.top) or "/" not in pattern:
            for name in glob.glob(pattern, root_dir=folder):
                path = folder / name
                yield from self._files_under(path) if os.path.isdir(path) else [path]

    def _files_under(self, folder: Path, *globs: str) -> list[Path]:
        """The files that a search would look at. Folders outside the repository are not walked."""
        if not (folder.is_relative_to(self.top) and os.path.isdir(folder)):
            return []
        if (folder, globs) not in self._listings:
            shown = relative(folder, self.top)
            start = "" if folder == self.top else "/" + re.sub(r"[*?\[{]", r"\\\g<0>", shown)
            request = Request("", (shown,), tuple(start + each for each in globs))
            try:
                groups = Inventory(self.top, request).groups(Budget(math.inf))
                files = {
                    self.top / p for group in groups if not group.barriers for p in group.paths()
                }
            except TruthdeckError:
                files = set()
            self._listings[folder, globs] = sorted(files - self.own_files)
        return self._listings[folder, globs]
