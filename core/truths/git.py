"""Query git for earlier versions of files, renames, commit dates and the user's name."""

import getpass
import os
import subprocess
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from functools import cached_property, lru_cache
from pathlib import Path

from truthdeck.core.files.safe_read import Stamp, stamp

_SECONDS = 20
_RENAME_COMMITS = 500
_MOST_VERSIONS = 200
# Reading takes no lock, and starts no program that the repository's settings name.
_GIT = (
    *("git", "--no-optional-locks", "--literal-pathspecs"),
    *("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "core.quotePath=false"),
)
_RENAMES = ("-M", "--diff-filter=R", "--name-status", "-z")


def git_bytes(folder: Path, *arguments: str, given: str = "") -> bytes | None:
    """The output of a git command, or None if it failed."""
    try:
        done = subprocess.run(
            [*_GIT, *arguments],
            cwd=folder,
            input=os.fsencode(given),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
            # A partial clone would otherwise fetch old files from the network.
            env={**os.environ, "GIT_NO_LAZY_FETCH": "1"},
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return done.stdout


def git(folder: Path, *arguments: str, given: str = "") -> str:
    """The output of a git command as text, which is empty if it failed."""
    return os.fsdecode(git_bytes(folder, *arguments, given=given) or b"")


def user_name(folder: Path) -> str:
    if name := git(folder, "config", "user.name").strip():
        return name
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def git_paths(folder: Path, command: str, *arguments: str) -> list[str]:
    """The paths that a git command lists, as it prints them."""
    return git(folder, command, "-z", *arguments).split("\0")[:-1]


def changed_files(top: Path, commit: str) -> list[str]:
    """The absolute paths of the files that differ from a commit, untracked ones included."""
    names = git_paths(top, "diff", "--name-only", "--no-renames", commit, "--")
    names += git_paths(top, "ls-files", "--others", "--exclude-standard")
    return [os.path.join(top, name) for name in names]


def history_of(top: Path, since: date) -> "History":
    seen = stamp(top / ".git")
    folder = _git_folder(top, seen) if seen else None
    state = tuple(stamp(folder / name) for name in ("HEAD", "logs/HEAD", "index")) if folder else ()
    return _history(top, max(since, date(1971, 1, 2)) - timedelta(days=1), state)


@lru_cache(8)
def _history(top: Path, since: date, state: tuple[Stamp | None, ...]) -> "History":
    return History(top, f"--since={since} 00:00 +1400", bool(state))


@lru_cache(8)
def _git_folder(top: Path, _: Stamp) -> Path | None:
    found = git(top, "rev-parse", "--absolute-git-dir")
    return Path(found.removesuffix("\n")) if found else None


class History:
    """A repository's changes since a day. `history_of` makes a new one after each commit."""

    def __init__(self, top: Path, since: str, exists: bool) -> None:
        self.top = top
        self.exists = exists
        self._since = since
        self._looked: dict[Path, Stamp] = {}
        self._edited: set[Path] = set()

    def versions(self, file: Path) -> Iterator[bytes]:
        """The contents that a file has had, newest first, also under earlier names."""
        if not (self.exists and file.is_relative_to(self.top)):
            return
        name = file.relative_to(self.top).as_posix()
        options = ("-m", "--follow", "--raw", "--no-abbrev", "--format=", f"-{_MOST_VERSIONS}")
        log = git(self.top, "log", *options, self._since, "--", name)
        # A line is `:mode mode old-blob new-blob status path`.
        blobs = (blob for line in log.split("\n") for blob in line.split()[3:1:-1])
        for blob in dict.fromkeys([f"HEAD:{name}", *blobs]):
            if (content := git_bytes(self.top, "cat-file", "blob", blob)) is not None:
                yield content

    @cached_property
    def renames(self) -> dict[str, str]:
        """Old absolute paths to new ones, from recent commits and from what is staged."""
        if not self.exists:
            return {}
        top = self.top
        commits = git(top, "rev-list", "--reverse", f"-{_RENAME_COMMITS}", "HEAD")
        listing = git(top, "diff-tree", "--stdin", "--no-commit-id", "-r", *_RENAMES, given=commits)
        listing += git(top, "diff-index", "--cached", *_RENAMES, "HEAD")
        fields = listing.split("\0")
        pairs = zip(fields[1::3], fields[2::3], strict=True)
        return {f"{top}/{old}": f"{top}/{new}" for old, new in pairs}

    def last_changes(self, files: Iterable[Path]) -> dict[Path, date]:
        """The day of each file's latest commit or uncommitted edit, where there is one."""
        stamps = {file: seen for file in files if (seen := stamp(file))}
        if not stamps.items() <= self._looked.items():
            entries = git_paths(self.top, "status", "--porcelain", "--no-renames", "-uno")
            self._edited = {self.top / entry[3:] for entry in entries}
            self._looked = stamps
        days = {file: self._committed[file] for file in stamps if file in self._committed}
        # A fresh clone makes every file new, so a file's own time counts only if it is edited.
        for file in self._edited.intersection(stamps):
            saved = date.fromtimestamp(stamps[file][0] / 1e9)
            days[file] = max(saved, days.get(file, saved))
        return days

    @cached_property
    def _committed(self) -> dict[Path, date]:
        """A commit without a parent is left out: in a shallow clone it would claim every file."""
        options = ("--min-parents=1", "--no-renames", "--name-only", "-z", "--format=%x01%cs")
        days: dict[Path, date] = {}
        for commit in git(self.top, "log", self._since, *options).split("\x01")[1:]:
            day = date.fromisoformat(commit[:10])
            for name in filter(None, commit[10:].lstrip("\0\n").split("\0")):
                days[self.top / name] = max(day, days.get(self.top / name, day))
        return days
