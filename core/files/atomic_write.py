"""Atomic writes: a file is either replaced whole or left as it was."""

import fcntl
import os
import re
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.safe_read import read_bytes, stamp

_ATTEMPTS = 5


def write_atomic(path: Path, content: bytes) -> None:
    """Create or replace a file, keeping its mode and any link that leads to it."""
    with _staged(path, content) as commit:
        commit()


def update(path: Path, change: Callable[[bytes], bytes], limit: int = limits.YAML_BYTES) -> None:
    """Rewrite a file from its latest contents, which are empty if it does not exist.

    Our own writers take turns under a lock. An editor takes none, so `change` runs again on the
    new contents if the file is saved meanwhile.
    """
    with locked(path):
        for _ in range(_ATTEMPTS):
            seen = stamp(path)
            before = read_bytes(path, limit) if seen else b""
            after = change(before)
            if after == before:
                return
            with _staged(path, after) as commit:
                if stamp(path) == seen:
                    commit()
                    return
    raise FileError(path, "keeps changing, so nothing was written; try again")


def update_text(path: Path, change: Callable[[str], str]) -> None:
    """`update` for a settings file. `change` sees LF line ends; the file keeps its own."""
    update(path, lambda raw: changed_text(raw, path, change), limits.SETTINGS_BYTES)


def changed_text(raw: bytes, path: Path, change: Callable[[str], str]) -> bytes:
    """A file's bytes after a change to its text, in the same encoding and line ends."""
    from truthdeck.core.files.decoding import decode

    file = decode(raw, path)
    # Mixed line ends are passed through, since they could not be put back.
    crlf = file.text.count("\r\n") == file.text.count("\n") > 0
    text = change(file.text.replace("\r\n", "\n") if crlf else file.text)
    return file.encode(text.replace("\n", "\r\n") if crlf else text, path)


def refuse_read_only(path: Path) -> None:
    """A rename ignores the file's permissions, so they are checked first."""
    if path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise FileError(path, "is read-only, so nothing was written")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep our other writers away from a file. Not re-entrant.

    The lock is on the file's folder: it outlives the file's replacement and leaves nothing behind.
    """
    with _writing(path):
        folder = path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder, os.O_RDONLY)
    try:
        deadline = time.monotonic() + limits.LOCK_SECONDS
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise FileError(path, "is locked by another truthdeck; try again") from None
                time.sleep(0.01)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def _staged(path: Path, content: bytes) -> Iterator[Callable[[], None]]:
    """Put `content` on disk beside the file, and yield the step that swaps it in."""
    target = path.resolve()
    draft = target.with_name(f".{target.name[:50]}.truthdeck-{os.urandom(4).hex()}.tmp")
    with _writing(path):
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else None
        refuse_read_only(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(target)
        try:
            with draft.open("xb") as file:
                fcntl.flock(file, fcntl.LOCK_EX)
                if mode is not None:
                    os.fchmod(file.fileno(), mode)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
                yield lambda: os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def _remove_abandoned(target: Path) -> None:
    """Delete the temporary files that killed writers left in the folder. Live ones are locked."""
    folder = target.parent
    # Version 0.1.0 did not put our name in them.
    pattern = re.compile(rf"\.(.*\.truthdeck-|{re.escape(target.name[:100])}\.)[0-9a-f]{{8}}\.tmp")
    for name in filter(pattern.fullmatch, os.listdir(folder)):
        with suppress(OSError), open(os.open(folder / name, os.O_NONBLOCK), "rb") as file:
            status = os.fstat(file.fileno())
            # A new, empty one may belong to a writer that is about to lock it.
            if status.st_size or time.time() - status.st_mtime > limits.LOCK_SECONDS:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                os.unlink(folder / name)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, f"was not written: {error.strerror}") from error
