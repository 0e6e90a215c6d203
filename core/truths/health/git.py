"""What git knows: when files last changed, and who is at work."""

import getpass
import os
import subprocess
from collections.abc import Iterable
from datetime import date
from functools import cached_property, lru_cache
from pathlib import Path

from truthdeck.core.files.safe_read import Stamp, stamp

_SECONDS = 20
# Reading takes no lock, and starts no program that the repository's settings name.
_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")


def user_name(folder: Path) -> str:
    if name := (_git(folder, "config", "user.name") or "").strip():
        return name
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"


def tracked_but_ignored(top: Path) -> list[str]:
    listing = _git(top, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard") or ""
    return listing.split("\0")[:-1]


class History:
    """The changes in a repository since a day."""

    def __init__(self, top: Path, since: date) -> None:
        self._top = top
        self._since = since

    @cached_property
    def _state(self) -> tuple[Stamp | None, ...] | None:
        """A value that differs after a commit or a checkout; None without a repository."""
        seen = stamp(self._top / ".git")
        folder = _git_folder(self._top, seen) if seen else None
        if folder is None:
            return None
        return tuple(stamp(folder / name) for name in ("HEAD", "logs/HEAD", "index"))

    @property
    def known(self) -> bool:
        return self._state is not None

    def last_change(self, files: Iterable[Path], after: date) -> date | None:
        """The day of the latest commit or uncommitted edit of any file, if it is after `after`."""
        committed = _committed(self._top, self._state, self._since)
        days = []
        for file in files:
            days.append(committed.get(file, after))
            seen = stamp(file)
            # A fresh clone makes every file new, so a file's own time counts only if it is edited.
            if seen and (saved := _day(seen)) > after and self._is_edited(file, seen):
                days.append(saved)
        latest = max(days, default=after)
        return latest if latest > after else None

    def _is_edited(self, file: Path, seen: Stamp) -> bool:
        key = self._top, self._state, file, seen
        if key not in _edits:
            if len(_edits) > _KEPT:
                _edits.clear()
            _edits[key] = file in self._edited
        return _edits[key]

    @cached_property
    def _edited(self) -> set[Path]:
        listing = _git(self._top, "status", "--porcelain", "-z", "--no-renames", "-uno") or ""
        return {self._top / entry[3:] for entry in listing.split("\0") if entry}


_KEPT = 50_000
_edits: dict[object, bool] = {}


def _day(seen: Stamp) -> date:
    return date.fromtimestamp(seen[0] / 1e9)


@lru_cache(8)
def _git_folder(top: Path, _: Stamp) -> Path | None:
    found = _git(top, "rev-parse", "--absolute-git-dir")
    return Path(found.removesuffix("\n")) if found else None


@lru_cache(8)
def _committed(top: Path, _: object, since: date) -> dict[Path, date]:
    """Files to the day of their last commit.

    A commit without a parent is left out: in a shallow clone it would claim every file.
    """
    options = ("--min-parents=1", "--no-renames", "--name-only", "-z", "--format=%x01%cs")
    log = _git(top, "log", f"--since={max(since, date(1971, 1, 1))} 00:00 +1400", *options) or ""
    days: dict[Path, date] = {}
    for commit in log.split("\x01")[1:]:
        day = date.fromisoformat(commit[:10])
        for name in filter(None, commit[10:].lstrip("\0\n").split("\0")):
            days[top / name] = max(day, days.get(top / name, day))
    return days


def _git(folder: Path, *arguments: str) -> str | None:
    try:
        done = subprocess.run(
            [*_GIT, *arguments],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(done.stdout)
