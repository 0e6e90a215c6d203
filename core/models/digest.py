"""A model file's SHA-256, computed once for each version of the file."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.files.atomic_write import write_atomic
from truthdeck.core.models import catalogue


def note_of(file: Path) -> Path:
    """Where the digest is remembered. Nothing is written beside a file of the user's own."""
    if file.parent == catalogue.folder():
        return file.with_suffix(".sha256.json")
    return catalogue.folder() / f".{hashlib.sha256(bytes(file)).hexdigest()[:16]}.sha256.json"


def file_digest(file: Path) -> str:
    try:
        status = file.stat()
        version = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        with suppress(OSError, ValueError, KeyError, TypeError):  # Only a cache.
            noted = json.loads(note_of(file).read_bytes())
            if noted["format"] == 1 and noted["version"] == version:
                return str(noted["sha256"])
        with file.open("rb") as opened:
            digest = hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError as error:
        raise FileError(file, f"cannot be read: {error.strerror}") from error
    with suppress(FileError, OSError):
        note_of(file).unlink(missing_ok=True)
        note = {"format": 1, "version": version, "sha256": digest}
        write_atomic(note_of(file), json.dumps(note).encode())
    return digest
