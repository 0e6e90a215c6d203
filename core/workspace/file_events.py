"""Watch folders for file events.

A watch on a file dies at its first atomic save, and a recursive one spends a watch on every
dependency folder. So single folders are watched, and the watch is set up again when they change.
"""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path

import watchfiles

from truthdeck.core.files.safe_read import file_identity

_STEP_MS = 20
_DEBOUNCE_MS = 50
_ARMED_CHECK_MS = 250


class FolderWatch:
    """Calls `changed` with the paths touched, and with none when events may have been missed."""

    def __init__(self, changed: Callable[[set[Path]], None]) -> None:
        self._changed = changed
        self._watched: dict[Path, tuple[int, int]] = {}
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self.failure = ""
        """Why no events are coming, if none are."""

    def set_folders(self, folders: Iterable[Path]) -> None:
        """Watch these folders, without their subfolders."""
        inodes = {folder: inode for folder in folders if (inode := file_identity(folder))}
        if inodes != self._watched:
            self.close()
            self._watched, self._stop = inodes, threading.Event()
            self._thread = threading.Thread(target=self._listen, name="watch", daemon=True)
            self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _listen(self) -> None:
        folders, armed = set(self._watched), False
        try:
            for batch in watchfiles.watch(
                *folders,
                watch_filter=None,
                recursive=False,
                step=_STEP_MS,
                debounce=_DEBOUNCE_MS,
                rust_timeout=_ARMED_CHECK_MS,
                yield_on_timeout=True,
                stop_event=self._stop,
                ignore_permission_denied=True,
            ):
                deleted = {Path(path) for kind, path in batch if kind is watchfiles.Change.deleted}
                if deleted & folders:
                    # The folder that replaces it may get the same inode, but not its watch.
                    self._watched = {}
                if not armed:
                    armed, self.failure = True, ""
                    self._changed(set())
                if batch:
                    self._changed({Path(path) for _, path in batch})
        except FileNotFoundError:
            self._watched = {}
            self._changed(set())
        except (OSError, RuntimeError) as error:
            self.failure = _cause(error)
            self._changed(set())


def watch_failure(folder: Path) -> str:
    """Why a folder cannot be watched, or an empty string if it can."""
    try:
        next(watchfiles.watch(folder, recursive=False, rust_timeout=1, yield_on_timeout=True))
    except (OSError, RuntimeError) as error:
        return _cause(error)
    return ""


def _cause(error: Exception) -> str:
    message = str(error)
    if "limit" in message or "Too many open files" in message:
        return "the system has run out of file watches"
    return message
