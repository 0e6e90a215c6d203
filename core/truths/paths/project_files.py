"""The project's own files under a folder or glob: hidden ones too, but not what git ignores."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from truthdeck.core.search.files import ignore_files, skip_reasons
from truthdeck.core.search.files.folder_listing import list_folder
from truthdeck.core.search.files.ignore_rules import Rules
from truthdeck.core.truths.git import git_paths
from truthdeck.core.truths.paths.coverage import EXCEPT, Target, is_within, matches, name_matches

# These hold copies and quotations of the project's text.
_TOOL_FOLDERS = frozenset({".git", ".hg", ".svn", ".jj", ".scorekeeper", ".truthdeck"})


@dataclass
class Listing:
    files: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    """Links, special files, withheld files and unreadable folders, each with its reason."""

    @property
    def is_partial(self) -> bool:
        return skip_reasons.WITHHELD in self.skipped.values()

    @property
    def has_files(self) -> bool:
        return bool(self.files) or self.is_partial


class ProjectFiles:
    """Lists each folder once, however many checks and citations name it."""

    def __init__(
        self, top: str, own_files: frozenset[str], hides: Callable[[str], bool] | None
    ) -> None:
        self._hides = hides
        self._top = top
        self._own_files = own_files
        self._rules: dict[str, Rules] = {}
        self._walks: dict[tuple[str, bool], Listing] = {}
        self._listings: dict[tuple[Target, bool], Listing] = {}

    def listing(self, target: Target, *, hidden: bool = True) -> Listing:
        """The files of a target. A path that it names directly is never skipped as ignored."""
        if (target, hidden) not in self._listings:
            self._listings[target, hidden] = self._list(target, hidden)
        return self._listings[target, hidden]

    def listed_folders(self) -> set[str]:
        """The folders of all the files that have been listed so far."""
        return {file.rpartition("/")[0] for each in self._listings.values() for file in each.files}

    def would_list(self, target: Target, file: str) -> bool:
        """Whether `listing` has a file, or would have it once it exists."""
        base, glob = target
        if file in self._own_files or not (matches(target, file) and is_within(file, self._top)):
            return False
        if self._hides and self._hides(file):
            return False
        named = 0 if _is_deep(glob) or not glob else glob.count("/") + 1
        names = [name for name in file[len(base) :].split("/") if name]
        for at in range(named, len(names)):
            is_folder = at < len(names) - 1
            if not self._kept(os.path.join(base, *names[:at]), [names[at]], is_folder):
                return file in self._tracked
        return True

    def _list(self, target: Target, hidden: bool) -> Listing:
        base, glob = target
        found = Listing()
        for path in [base] if _is_deep(glob) else self._named(base, glob, hidden):
            if os.path.isdir(path):
                walk = self._walk(path, hidden)
                found.files += walk.files
                found.skipped |= walk.skipped
            elif os.path.exists(path) and path not in self._own_files:
                found.files.append(path)
        if _is_deep(glob):
            found.files = [file for file in found.files if matches(target, file)]
            found.skipped = {
                path: reason
                for path, reason in found.skipped.items()
                if reason == skip_reasons.UNREADABLE or matches(target, path)
            }
        if self._hides:
            withheld = dict.fromkeys(filter(self._hides, found.files), skip_reasons.WITHHELD)
            found = Listing([f for f in found.files if f not in withheld], found.skipped | withheld)
        return found

    def _named(self, base: str, glob: str, hidden: bool) -> list[str]:
        paths = [base]
        for segment in glob.split("/") if glob else ():
            folders, paths = paths, []
            for folder in (each for each in folders if is_within(each, self._top)):
                with suppress(OSError):
                    paths += (
                        os.path.join(folder, name)
                        for name in sorted(os.listdir(folder))
                        if name_matches(name, segment) and name not in _TOOL_FOLDERS
                        if hidden or segment[0] == "." or name[0] != "."
                    )
        return paths

    def _walk(self, start: str, hidden: bool) -> Listing:
        if (start, hidden) in self._walks:
            return self._walks[start, hidden]
        found = self._walks[start, hidden] = Listing()
        folders = [start] if is_within(os.path.realpath(start), self._top) else []
        while folders:
            folder = folders.pop()
            try:
                entries = list_folder(folder)
            except OSError:
                found.skipped[folder] = skip_reasons.UNREADABLE
                continue
            files = self._kept(folder, entries.files, False, hidden)
            found.files += (file for file in files if file not in self._own_files)
            folders += reversed(self._kept(folder, entries.folders, True, hidden))
            for path in self._kept(folder, entries.links + entries.special, False, hidden):
                is_link = os.path.islink(path)
                found.skipped[path] = skip_reasons.LINK if is_link else skip_reasons.SPECIAL
        if hidden:
            tracked = (file for file in self._tracked if is_within(file, start))
            found.files = list(dict.fromkeys([*found.files, *filter(os.path.isfile, tracked)]))
        return found

    def _kept(self, folder: str, names: list[str], folders: bool, hidden: bool = True) -> list[str]:
        """The paths of those of a folder's files, or subfolders, that are the project's own."""
        rules = self._rules_in(folder).matching(names, folders=folders)
        kept = []
        for name in names:
            path = os.path.join(folder, name)
            if name in _TOOL_FOLDERS or (name[0] == "." and not hidden):
                continue
            if folders and "/." in path[len(self._top) :] and _is_copy(path):
                continue
            if name not in rules or rules[name].negated:
                kept.append(path)
        return kept

    def _rules_in(self, folder: str) -> Rules:
        if folder not in self._rules:
            parent, name = os.path.split(folder)
            if os.path.lexists(os.path.join(folder, ".git")):
                rules = ignore_files.repository_rules(Path(folder), Path(self._top))
            else:
                rules = Rules() if folder == self._top else self._rules_in(parent).below(name)
            if os.path.exists(os.path.join(folder, ".gitignore")):
                rules = ignore_files.with_own_rules(rules, Path(folder), Path(self._top))
            self._rules[folder] = rules
        return self._rules[folder]

    @cached_property
    def _tracked(self) -> list[str]:
        """Files that git tracks although a rule ignores them."""
        command = ("ls-files", "--cached", "--ignored", "--exclude-standard")
        files = (os.path.join(self._top, name) for name in git_paths(Path(self._top), *command))
        return [
            file
            for file in files
            if file not in self._own_files and not os.path.islink(file)
            if _TOOL_FOLDERS.isdisjoint(file.split("/"))
        ]


def _is_deep(glob: str) -> bool:
    return "**" in glob or "{" in glob or EXCEPT in glob


def _is_copy(folder: str) -> bool:
    """Whether a hidden folder is a git worktree or a virtual environment."""
    return any(os.path.lexists(os.path.join(folder, name)) for name in (".git", "pyvenv.cfg"))
