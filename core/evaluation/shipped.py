"""What comes with the package: the golden sets, and how the default model did on them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from truthdeck.core.errors import FileError

GOLDEN = Path(__file__).with_name("golden")
DEFAULT_GATE = Path(__file__).with_name("default_gate.json")
SPLITS = ("dev", "test")


def set_files(split: str) -> list[Path]:
    splits = SPLITS if split == "all" else (split,)
    return [file for name in splits for file in sorted((GOLDEN / name).glob("*.yaml"))]


def split_digest(split: str) -> str:
    """Cheap enough for every start, since nothing is parsed."""
    folders = (*(SPLITS if split == "all" else [split]), "data")
    return digest_of(file for name in folders for file in files_under(GOLDEN / name))


def files_under(folder: Path) -> list[Path]:
    """Hidden files are locks and editors' litter, which no wheel carries either."""
    return sorted(f for f in folder.rglob("*") if f.is_file() and not f.name.startswith("."))


def digest_of(files: Iterable[Path], settings: str = "") -> str:
    """The same wherever the files lie."""
    whole = hashlib.sha256(settings.encode())
    for file in files:
        try:
            with file.open("rb") as opened:
                whole.update(hashlib.file_digest(opened, "sha256").digest())
        except OSError as error:
            raise FileError(file, f"cannot be read: {error.strerror}") from error
    return whole.hexdigest()
