"""The files that come with the package and decide a result, and their hashes."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from truthdeck.core.errors import FileError

GOLDEN = Path(__file__).with_name("golden")
DEFAULT_GATE = Path(__file__).with_name("default_gate.json")
PLANNER = (Path(__file__).parents[1] / "chat", Path(__file__).parents[1] / "tables/query")
SPLITS = ("dev", "test")


def _folders(split: str) -> list[Path]:
    return [GOLDEN / name for name in (SPLITS if split == "all" else [split])]


def set_files(split: str) -> list[Path]:
    return [file for folder in _folders(split) for file in sorted(folder.glob("*.yaml"))]


def split_digest(split: str) -> str:
    return digest_of(files_under(*_folders(split), GOLDEN / "data"))


@cache  # A running process keeps the code that it has imported.
def planner_digest() -> str:
    """A hash of the code, prompts and word lists that turn a question into an answer."""
    return digest_of(file for file in files_under(*PLANNER) if file.suffix in (".py", ".yaml"))


def files_under(*folders: Path) -> list[Path]:
    """Leaves out hidden files, such as locks and editors' backups."""
    return sorted(file for folder in folders for file in folder.rglob("[!.]*") if file.is_file())


def digest_of(files: Iterable[Path], settings: str = "") -> str:
    """A hash of the files' contents, whatever their paths."""
    whole = hashlib.sha256(settings.encode())
    for file in files:
        try:
            with file.open("rb") as opened:
                whole.update(hashlib.file_digest(opened, "sha256").digest())
        except OSError as error:
            raise FileError(file, f"cannot be read: {error.strerror}") from error
    return whole.hexdigest()
