"""Test whether a path or glob in a registry matches a file, which need not exist yet.

The hook imports this on every edit, so paths are plain strings and imports are kept to a minimum.
"""

from __future__ import annotations

import os
import re
from fnmatch import fnmatchcase

from truthdeck.core.boundary.root import git_top, upward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from truthdeck.core.truths.paths.project_files import ProjectFiles

Target = tuple[str, str]
"""An absolute file or folder, and a glob below it, which may be empty."""
EXCEPT = " !"
"""Starts each glob of files to leave out, as in `src !*.test.ts !generated`."""

MANIFESTS = (
    "package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml", "build.gradle",
    "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "Package.swift", "pubspec.yaml",
)  # fmt: skip
"""Files that make their folder a package."""

# Folders that hold a registry without being its package.
_NOT_PACKAGES = frozenset({"registries", "ai_assets", "reference", "docs"})
_BRACES = r"\{([^{}]*,[^{}]*)\}"
MOST_ALTERNATIVES = 1_000


class Coverage:
    """Resolves paths as the files are now. Make a new one to see later changes."""

    def __init__(
        self, root: str, own_files: Iterable[str] = (), hides: Callable[[str], bool] | None = None
    ) -> None:
        """`own_files` are the registries and their renderings, which quote every pattern.

        `hides` names the files that an agent must learn nothing about.
        """
        self.hides = hides
        self.root = root
        self.own_files = frozenset(own_files)
        self.top = git_top(root) or root
        """The top of the git repository, or else the project folder."""
        self._starts: dict[str, list[str]] = {}
        self._targets: dict[tuple[str, str], list[Target]] = {}
        self._files: ProjectFiles | None = None

    @property
    def files(self) -> ProjectFiles:
        if self._files is None:
            from truthdeck.core.truths.paths.project_files import ProjectFiles

            self._files = ProjectFiles(self.top, self.own_files, self.hides)
        return self._files

    def targets(self, registry: str, path: str) -> list[Target]:
        """What a path may mean: from the registry's package, then each folder up to the top."""
        if (registry, path) not in self._targets:
            found = self._resolve(registry, path)
            self._targets[registry, path] = [
                t for t in found if not (self.hides and self.hides(t[0]))
            ]
        return self._targets[registry, path]

    def is_withheld(self, registry: str, path: str) -> bool:
        """Whether any of the path's targets is withheld by `hides`."""
        return bool(self.hides) and self.targets(registry, path) != self._resolve(registry, path)

    def _resolve(self, registry: str, path: str) -> list[Target]:
        path = path.replace("\\", "/")
        if not path or "\0" in path or "://" in path:
            return []
        if path.startswith(("/", "~")):
            found = [split_glob(folder, path.lstrip("/")) for folder in (self.root, self.top)]
            found.append(split_glob("/", os.path.expanduser(path)))
        else:
            found = [split_glob(folder, path) for folder in self.start_folders(registry)]
        return list(dict.fromkeys(found))

    def start_folders(self, registry: str) -> list[str]:
        if registry not in self._starts:
            above = upward(os.path.normpath(os.path.join(self.root, registry, "..")))
            inside = [folder for folder in above if is_within(folder, self.top)] or above[:3]
            packages = [up for up in inside if os.path.basename(up) not in _NOT_PACKAGES]
            self._starts[registry] = list(dict.fromkeys([*packages, self.root, *inside]))
        return self._starts[registry]

    def target(self, registry: str, path: str, new_file: str = "") -> Target | None:
        """The first target that holds any file, or that would once `new_file` exists."""
        for target in self.targets(registry, path):
            base, glob = target
            if new_file and matches(target, new_file):
                return target
            if self.files.listing(target).has_files if glob else os.path.exists(base):
                return target
        return None

    def covers(self, registry: str, path: str, file: str) -> bool:
        """Whether a path or glob in a registry names the absolute `file`, which need not exist."""
        if not any(matches(target, file) for target in self.targets(registry, path)):
            return False
        target = self.target(registry, path, file)
        return target is not None and matches(target, file)


def matches(target: Target, file: str) -> bool:
    """Whether a file is the target, or in it. A glob that matches a folder covers its files."""
    base, glob = target
    if not is_within(file, base):
        return False
    if not glob:
        return True
    names = file[len(base) :].strip("/").split("/")
    wanted, *excepted = glob.split(EXCEPT)
    # As in `.gitignore`, a name without a slash is left out at any depth.
    excepted = [each if "/" in each.rstrip("/") else f"**/{each}" for each in excepted]
    if file == base or any(_glob_matches(each.strip("/ "), names) for each in excepted):
        return False
    return _glob_matches(wanted, names)


def _glob_matches(glob: str, names: list[str]) -> bool:
    return any(_match(each.split("/"), names) for each in alternatives(glob))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def name_matches(name: str, segment: str) -> bool:
    """A route folder such as `[id]` matches itself."""
    return name == segment or fnmatchcase(name, segment)


def _match(segments: list[str], names: list[str]) -> bool:
    reached = {0}
    for segment in segments:
        if segment == "**":
            reached = set(range(min(reached), len(names)))
        else:
            reached = {i + 1 for i in reached if i < len(names) and name_matches(names[i], segment)}
        if not reached:
            return False
    return True


def alternatives(glob: str) -> list[str]:
    """`*.{c,h}` as `*.c` and `*.h`."""
    globs = [glob]
    while "{" in glob and len(globs) < MOST_ALTERNATIVES:
        braces = next(filter(None, (re.search(_BRACES, each) for each in globs)), None)
        if braces is None:
            break
        globs.remove(braces.string)
        before, after = braces.string[: braces.start()], braces.string[braces.end() :]
        globs += [before + choice + after for choice in braces[1].split(",")]
    return globs


def split_glob(folder: str, path: str) -> Target:
    """Cut a path at its first wildcard. A name that exists, such as `[id]`, is no wildcard."""
    wanted, mark, excepted = path.partition(EXCEPT)
    if mark and not os.path.exists(os.path.join(folder, path)):
        base, glob = split_glob(folder, wanted.rstrip())
        return base, f"{glob or '**'}{mark}{excepted}"
    segments = [segment for segment in path.split("/") if segment]
    for at, segment in enumerate(segments):
        is_wild = not set(segment).isdisjoint("*?[{")
        if is_wild and not os.path.exists(os.path.join(folder, *segments[: at + 1])):
            return os.path.normpath(os.path.join(folder, *segments[:at])), "/".join(segments[at:])
    return os.path.normpath(os.path.join(folder, *segments)), ""
