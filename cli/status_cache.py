"""The last output of `status --line`, reused while none of the files behind it has changed.

A status bar runs that command every few seconds, and importing the readers takes far longer than
checking file stamps. So this module imports almost nothing.
"""

import marshal
import os
import time
from collections.abc import Iterable

from truthdeck.core.files.home import home_folder

_SECOND_NS = 10**9
_MAX_AGE_NS = 60 * _SECOND_NS
_CLOCK_TICK_NS = 20 * 10**6
_MOST_PATHS = 50_000
"""With more, checking the stamps would save little."""


def print_cached(arguments: list[str]) -> bool:
    """For `[-C DIR] status --line`: print the saved line if it is still right, and return True."""
    match arguments:
        case ["status", "--line"]:
            folder = "."
        case ["-C", folder, "status", "--line"]:
            pass
        case _:
            return False
    try:
        folder = os.path.realpath(os.path.expanduser(folder))
        with open(_cache_file(folder), "rb") as file:
            key, started, line, stamps = marshal.loads(file.read())
        now = time.time_ns()
        if key != _key(folder, now) or not 0 <= now - started < _MAX_AGE_NS:
            return False
        if any(_stamp(path) != stamp for path, stamp in stamps.items()):
            return False
        print(line, flush=True)
    except (OSError, EOFError, ValueError, TypeError):
        return False
    return True


def save(folder: str, line: str, paths: Iterable[str], started: int) -> None:
    """Save a line that was computed from `paths`, unless one has changed since `started`."""
    stamps: dict[str, tuple[int, ...]] = {}
    for path in paths:
        if path not in stamps:
            stamps[path] = _stamp(path)
            if len(stamps) > _MOST_PATHS or _may_have_changed(path, stamps[path], started):
                return
    try:
        target = _cache_file(folder)
        os.makedirs(os.path.dirname(target), mode=0o700, exist_ok=True)
        # A reader that meets a half-written file gets an EOFError, and computes the line itself.
        with open(target, "wb") as file:
            file.write(marshal.dumps((_key(folder, started), started, line, stamps)))
    except OSError:
        pass


def _may_have_changed(path: str, stamp: tuple[int, ...], since: int) -> bool:
    # A missing file may have just been deleted, which shows in its folder's stamp.
    changed = (stamp or _stamp(os.path.dirname(path)) or (0,))[0]
    resolution = _CLOCK_TICK_NS if changed % _SECOND_NS else 2 * _SECOND_NS
    return changed > since - resolution


def _key(folder: str, now: int) -> tuple[str, tuple[int, ...]]:
    """Truths go stale by the date, so a line does not outlive its day."""
    return folder, time.localtime(now // _SECOND_NS)[:3]


def _stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino


def _cache_file(folder: str) -> str:
    return os.path.join(home_folder(), "status", str(os.stat(folder).st_ino))
