"""Reading a file's bytes safely, and telling cheaply whether it has changed."""

import os
import stat
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.text import byte_size

Stamp = tuple[int, int, int, int]


def stamp(path: Path | str) -> Stamp | None:
    """A value that differs after any write, replacement or chmod; None for a missing file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def file_identity(path: Path | str) -> tuple[int, int] | None:
    """The device and inode, which all hard links to a file share; None for a missing file."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino


def read_bytes(path: Path, limit: int) -> bytes:
    """The contents of a regular file of at most `limit` bytes."""
    try:
        # Opening a FIFO would otherwise wait for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise FileError(path, "is not a regular file")
            if status.st_size > limit:
                size, most = byte_size(status.st_size), byte_size(limit)
                raise FileError(path, f"is {size}, over the limit of {most}")
            with open(descriptor, "rb", closefd=False) as file:
                return file.read()
        finally:
            os.close(descriptor)
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
