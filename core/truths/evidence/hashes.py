"""The hashes that `verify` records for files and folders. Each is cached until its file changes."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.safe_read import Stamp, read_bytes, stamp
from truthdeck.core.text import relative

_PREFIX = "sha256:"
_DIGITS = 16


def content_hash(place: Path, files: Sequence[Path]) -> str:
    """The hash of a file, or of several by their names from `place` and their contents."""
    if list(files) == [place]:
        return _PREFIX + _file_digest(place, stamp(place))[:_DIGITS]
    return text_hash(listing_of(place, files))


def listing_of(place: Path, files: Sequence[Path]) -> str:
    """A line for each file: its name, a NUL and its digest."""
    lines = {f"{relative(file, place)}\0{_file_digest(file, stamp(file))}\n" for file in files}
    return "".join(sorted(lines))


def text_hash(text: str) -> str:
    return _PREFIX + hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()[:_DIGITS]


def bytes_hash(content: bytes) -> str:
    """The hash that a file with this content has."""
    return _PREFIX + _digest(content)[:_DIGITS]


def hash_digits(recorded: str) -> str:
    """A recorded hash may be a whole SHA-256, with or without the prefix."""
    return recorded.lower().removeprefix(_PREFIX)[:_DIGITS]


def hashes_agree(recorded: str, found: str) -> bool:
    return hash_digits(recorded) == hash_digits(found)


@lru_cache(50_000)
def _file_digest(path: Path, seen: Stamp | None) -> str:
    try:
        return _digest(read_bytes(path, limits.SEARCH_FILE_BYTES))
    except FileError:
        # The file is too large or unreadable, so only a change of size can be noticed.
        return _digest(str(seen and seen[2]).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")).hexdigest()
