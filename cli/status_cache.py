"""The last output of `status --line`, reused while none of the files behind it has changed.

A status bar runs that command every few seconds, and importing the readers takes far longer than
checking file stamps. So this module imports nothing that Python has not already loaded.
"""

import marshal
import os
import time

_MAX_AGE_NS = 60 * 10**9
_SECOND_NS = 10**9
_CLOCK_TICK_NS = 20 * 10**6


def print_cached(folder: str) -> bool:
    """Print the saved line if it is still right, and return whether it was."""
    try:
        folder = os.path.realpath(os.path.expanduser(folder))
        with open(_cache_file(folder), "rb") as file:
            key, started, line, paths, stamps = marshal.loads(file.read())
    except (OSError, EOFError, ValueError, TypeError):
        return False
    now = time.time_ns()
    if key != _key(folder, now) or not 0 <= now - started < _MAX_AGE_NS:
        return False
    if stamps != [_stamp(path) for path in paths]:
        return False
    print(line)
    return True


def save(folder: str, line: str, paths: list[str], started: int) -> None:
    """Save a line that was computed from `paths`, unless one has changed since `started`."""
    stamps = [_stamp(path) for path in paths]
    for path, stamp in zip(paths, stamps, strict=True):
        # A missing file may have just been deleted, which shows in its folder's stamp.
        changed = (stamp or _stamp(os.path.dirname(path)) or (0,))[0]
        resolution = _CLOCK_TICK_NS if changed % _SECOND_NS else 2 * _SECOND_NS
        if changed > started - resolution:
            return
    try:
        folder = os.path.realpath(os.path.expanduser(folder))
        target = _cache_file(folder)
        os.makedirs(os.path.dirname(target), mode=0o700, exist_ok=True)
        # A reader that meets a half-written file gets an EOFError, and computes the line itself.
        with open(target, "wb") as file:
            file.write(marshal.dumps((_key(folder, started), started, line, paths, stamps)))
    except OSError:
        pass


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
    caches = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("TRUTHDECK_HOME") or f"{caches}/truthdeck"
    return os.path.expanduser(f"{home}/status/{os.stat(folder).st_ino}")
