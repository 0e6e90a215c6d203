"""Turn an error that no code expected into one line for the user, and a log file for a report."""

import errno
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.files.home import home_folder
from truthdeck.core.text import one_line

_LOGS_KEPT = 20


def explain(error: BaseException) -> str:
    """The message to show. An error that may be a bug of ours is also logged."""
    if isinstance(error, TruthdeckError):
        return str(error)
    if cause := _machine_fault(error):
        return cause
    summary = f"unexpected {type(error).__name__}: {one_line(str(error))[:200]}"
    try:
        return f"{summary}. This is a bug; please attach {_write_log(error)} to a report"
    except OSError as failure:
        return f"{summary}. This is a bug, and its log could not be written: {failure.strerror}"


def _machine_fault(error: BaseException) -> str | None:
    code = error.errno if isinstance(error, OSError) else None
    if code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        place = getattr(error, "filename", None) or "the output"
        return f"cannot write {place}: {os.strerror(code)}; free some space and try again"
    # Native code reports it in its own words: DuckDB, the dynamic linker, and threads.
    signs = ("Out of Memory", "failed to map segment", "can't start new thread")
    native = any(sign in str(error) for sign in signs)
    if native or code == errno.ENOMEM or isinstance(error, MemoryError):
        return "out of memory; close other programs, or work on less data at once"
    if code == errno.ENOENT and working_folder_is_gone():
        return "the current folder no longer exists; change to another, or name one with -C"
    return None


def working_folder_is_gone() -> bool:
    try:
        os.getcwd()
    except FileNotFoundError:
        return True
    return False


def _write_log(error: BaseException) -> Path:
    """It holds no variable's value, since those could be the user's data."""
    import platform
    import shlex
    import traceback
    from importlib.metadata import distributions

    folder = Path(home_folder(), "logs")
    folder.mkdir(parents=True, exist_ok=True)
    packages = sorted({f"{package.name}=={package.version}" for package in distributions()})
    lines = [
        f"Command: truthdeck {shlex.join(sys.argv[1:])}",
        f"Python {platform.python_version()} on {platform.platform()}",
        "",
        "".join(traceback.format_exception(error)),
        f"Packages: {' '.join(packages)}\n",
    ]
    file = folder / f"error-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"
    with file.open("a", encoding="utf-8", errors="backslashreplace") as log:
        log.write("\n".join(lines))
    for old in sorted(folder.glob("error-*.log"))[:-_LOGS_KEPT]:
        with suppress(OSError):
            old.unlink()
    return file
