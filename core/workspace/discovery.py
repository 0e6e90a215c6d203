"""Finding a project's registries and scorekeeper stores."""

import glob
import os
import re
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.boundary.outside import is_inside
from truthdeck.core.boundary.root import REGISTRY_NAMES, STORE, YAML_SUFFIXES
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.decoding import read_text
from truthdeck.core.scope import MinorNote
from truthdeck.core.settings import PROJECT_FILE, Settings
from truthdeck.core.text import counted, relative

DEPENDENCY_FOLDERS = frozenset(
    {"node_modules", "bower_components", "site-packages", "vendor", ".venv", ".tox", ".nox"}
)
# Tools' own folders, which hold nothing of the user's and are not worth a note.
_INTERNAL_FOLDERS = frozenset(
    {".git", ".hg", ".svn", "__pycache__", ".mypy_cache", ".ruff_cache", ".pytest_cache"}
)
_STATEMENTS_KEY = re.compile(r"""(?:^|[{,])\s*["']?statements["']?\s*:""", re.MULTILINE)
_NAMED_IN_A_NOTE = 3


@dataclass(frozen=True)
class Layout:
    """Where a project keeps things, and where discovery did not look."""

    registries: tuple[Path, ...] = ()
    stores: tuple[Path, ...] = ()
    """The `.scorekeeper` folders themselves."""
    folders: tuple[Path, ...] = ()
    """Every folder that was looked in, the shallowest first."""
    notes: tuple[str, ...] = ()
    """What was skipped, worded for a scope."""
    problems: tuple[Problem, ...] = ()


def discover(root: Path, settings: Settings) -> Layout:
    walk = _Walk(root)
    configured, problems = _configured(root, settings)
    # One file reached by two names is one registry.
    registries = {path.resolve(): path for path in reversed([*walk.registries, *configured])}
    above = _enclosing_store(root)
    stores = {path.resolve(): path for path in reversed([*walk.stores, *above])}
    notes = [_note(root, kind, paths) for kind, paths in walk.skipped.items()]
    notes += (f"registries above this folder need -C {relative(s.parent, root)}" for s in above)
    return Layout(
        registries=tuple(sorted(registries.values())),
        stores=tuple(reversed(stores.values())),
        folders=tuple(walk.folders),
        notes=tuple(notes),
        problems=(*walk.problems, *problems),
    )


class _Walk:
    """One breadth-first pass over the project."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.registries: list[Path] = []
        self.stores: list[Path] = []
        self.folders: list[Path] = []
        self.skipped: dict[str, list[str]] = {}
        self.problems: list[Problem] = []
        self._queue = deque([(root, root.name == "registries")])
        while self._queue:
            self._visit(*self._queue.popleft())

    def _visit(self, folder: Path, under_registries: bool) -> None:
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError:
            self._skip("unreadable folder", folder)
            return
        if folder != self.root and (kind := _foreign_kind(folder, entries)):
            self._skip(kind, folder)
            return
        self.folders.append(folder)
        for name in sorted(entries):
            if _is_folder(entries[name]):
                self._enter(folder / name, entries[name].is_symlink(), under_registries)
            elif name in REGISTRY_NAMES or (
                under_registries and name.endswith(YAML_SUFFIXES) and _has_statements(folder / name)
            ):
                self.registries.append(folder / name)

    def _enter(self, folder: Path, linked: bool, under_registries: bool) -> None:
        if folder.name == STORE:
            self.stores.append(folder)
        elif folder.name in DEPENDENCY_FOLDERS:
            self._skip("dependency folder", folder)
        elif linked:
            if not is_inside(self.root, folder):  # One inside is walked under its real name.
                self._skip("symlinked folder", folder)
        elif folder.name not in _INTERNAL_FOLDERS:
            self._queue.append((folder, under_registries or folder.name == "registries"))

    def _skip(self, kind: str, folder: Path) -> None:
        self.skipped.setdefault(kind, []).append(relative(folder, self.root))


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # A link that leads to itself.
        return False


def _foreign_kind(folder: Path, entries: dict[str, os.DirEntry[str]]) -> str | None:
    """Why a folder's contents are not this project's own, judging by what it holds."""
    if "pyvenv.cfg" in entries or "conda-meta" in entries:
        return "dependency folder"
    if ".git" in entries and not _is_folder(entries[".git"]):
        try:
            link = read_text(folder / ".git", limits.SETTINGS_BYTES).text
        except FileError:
            return None
        # A submodule has such a file too, and is part of the project.
        if Path(link.strip()).parent.name == "worktrees":
            return "git worktree"
    return None


def _has_statements(path: Path) -> bool:
    """Does not parse, so that a registry with a syntax error is still found and reported."""
    if path.name.startswith("."):
        return False
    try:
        return bool(_STATEMENTS_KEY.search(read_text(path, limits.YAML_BYTES).text))
    except FileError:
        return True


def _configured(root: Path, settings: Settings) -> tuple[list[Path], list[Problem]]:
    paths: list[Path] = []
    problems = []
    for pattern in settings.truths.registries:
        named = root / os.path.expanduser(pattern)
        if named.is_dir():
            inside = (path for path in named.rglob("*") if path.name.endswith(YAML_SUFFIXES))
            found = [path for path in inside if _has_statements(path)]
        elif named.exists():
            found = [named]
        else:
            matches = glob.glob(os.path.expanduser(pattern), root_dir=root, recursive=True)
            found = [root / match for match in matches]
        if not found:
            message = f"truths.registries: `{pattern}` matches no registry"
            problems.append(Problem(PROJECT_FILE, None, message))
        paths += (Path(os.path.normpath(path)) for path in sorted(found))
    return paths, problems


def _enclosing_store(root: Path) -> list[Path]:
    """The nearest store above `root`, looking no further than the top of its repository."""
    folder = root
    while not (folder / ".git").exists() and folder != folder.parent:
        folder = folder.parent
        if os.path.isdir(folder / STORE):
            return [folder / STORE]
    return []


def _note(root: Path, kind: str, paths: list[str]) -> str:
    more = ", …" if len(paths) > _NAMED_IN_A_NOTE else ""
    note = f"skipped {counted(len(paths), kind)} ({', '.join(paths[:_NAMED_IN_A_NOTE])}{more})"
    inside = (root / path / name for path in paths for name in (*REGISTRY_NAMES, STORE))
    hides_truths = kind == "symlinked folder" and any(map(os.path.exists, inside))
    return note if hides_truths or kind == "unreadable folder" else MinorNote(note)
