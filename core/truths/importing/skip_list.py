"""The candidates that the user has skipped. They are kept in the user's folder, one key a line."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.files.atomic_write import update
from truthdeck.core.files.safe_read import read_bytes
from truthdeck.core.settings import home


def skipped_keys(root: Path) -> set[str]:
    path = _path(root)
    stored = read_bytes(path, limits.YAML_BYTES) if path.exists() else b""
    return set(stored.decode(errors="replace").split())


def remember_skipped(root: Path, keys: Collection[str]) -> None:
    if keys:
        update(_path(root), lambda stored: stored + "".join(f"{key}\n" for key in keys).encode())


def _path(root: Path) -> Path:
    return home() / "state" / f"{hashlib.sha256(bytes(root)).hexdigest()[:16]}.skipped"
