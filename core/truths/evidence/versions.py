"""Retrieve the version of a file that was verified, for diffs and for tracking moved lines.

A registry holds only hashes. The text comes from a copy that `verify` keeps in the user's state
or, for anyone else on the team, from git.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.files.home import home_folder
from truthdeck.core.files.safe_read import read_bytes
from truthdeck.core.truths.evidence.hashes import bytes_hash, hash_digits, hashes_agree
from truthdeck.core.truths.evidence.parts import Source
from truthdeck.core.truths.git import History

_MOST_COPIES = 5_000
_COPY_BYTES = 500_000


def keep_copies(files: Iterable[Path], texts: Iterable[str]) -> None:
    """Copies are a convenience, so a failure to write one is not an error."""
    contents = [text.encode(errors="surrogateescape") for text in texts]
    for file in files:
        with suppress(FileError):
            contents.append(read_bytes(file, _COPY_BYTES))
    with suppress(OSError):
        _folder().mkdir(0o700, parents=True, exist_ok=True)
        for content in contents:
            (_folder() / hash_digits(bytes_hash(content))).write_bytes(content)
        if len(copies := list(_folder().iterdir())) > _MOST_COPIES:
            for old in sorted(copies, key=os.path.getmtime)[:-_MOST_COPIES]:
                old.unlink()


def kept_copy(recorded: str) -> bytes | None:
    if (name := hash_digits(recorded)).isalnum():
        with suppress(FileError):
            content = read_bytes(_folder() / name, _COPY_BYTES)
            return content if hashes_agree(recorded, bytes_hash(content)) else None
    return None


def verified_version(file: Path, recorded: str | None, history: History) -> Source | None:
    """The version of a text file that has the recorded hash."""
    if recorded is None:
        return None
    content = kept_copy(recorded) or _from_git(file, recorded, history)
    with suppress(FileError):
        return None if content is None else Source(content, file)
    return None


@lru_cache(256)
def _from_git(file: Path, recorded: str, history: History) -> bytes | None:
    return next((v for v in history.versions(file) if hashes_agree(recorded, bytes_hash(v))), None)


def _folder() -> Path:
    return Path(home_folder(), "verified")
