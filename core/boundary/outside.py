"""Paths that lead out of the project, through a symlink or `..`, need the user's own consent."""

import glob
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.settings import load_settings, user_file

Consent = Callable[[Path], bool]
"""Asks the user whether this real path, outside the project, may be used."""


class OutsideError(FileError):
    def __init__(self, path: Path, real: Path) -> None:
        advice = f"to allow that, add it to `allow_outside` under [files] in {user_file()}"
        super().__init__(path, f"leads outside the project, to {real}; {advice}")
        self.real = real


def is_inside(root: Path, path: Path | str) -> bool:
    """Whether a path is in the project once its symlinks are followed. It need not exist."""
    return Path(os.path.realpath(root / path)).is_relative_to(os.path.realpath(root))


def check_path(root: Path, path: Path, consent: Consent | None = None) -> None:
    """Raise OutsideError unless the path is in the project or the user has allowed it.

    Call this before writing, locking or creating anything at a path that a project controls.
    """
    real = Path(os.path.realpath(root / path))
    # A file in git's own folder, such as a hook, can run commands, so it counts as outside.
    is_own = is_inside(root, path) and ".git" not in os.path.relpath(real, root).lower().split("/")
    if not (is_own or _user_allows(real) or (consent and consent(real))):
        raise OutsideError(path, real)


def check_store(root: Path, store: Path) -> None:
    """`check_path` for a scorekeeper store and for all that a write to it can touch."""
    for path in (store, *links_in_store(store)):
        check_path(root, path)


def links_in_store(store: Path) -> list[Path]:
    """The symlinks among a store's records and logs. Its config is never shown or written."""
    links: list[Path] = []
    for folder in (store, store / "commitments"):
        with suppress(OSError), os.scandir(folder) as entries:
            links += (Path(entry) for entry in entries if entry.is_symlink())
    return [link for link in links if link != store / "config.yaml"]


def _user_allows(real: Path) -> bool:
    settings, _ = load_settings(None)
    allowed = [os.path.expanduser(path) for path in settings.files.allow_outside]
    # A registry in the user's own settings is their choice, and so is the rendering beside it.
    for pattern in map(os.path.expanduser, settings.truths.registries):
        for found in glob.glob(pattern, recursive=True) if os.path.isabs(pattern) else ():
            stem = Path(found).stem
            allowed += [
                found,
                *(str(Path(found).with_name(f"{s}.md")) for s in (stem, stem.upper())),
            ]
    return any(os.path.isabs(path) and is_inside(Path(path), real) for path in allowed)
