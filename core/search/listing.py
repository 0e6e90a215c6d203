"""What one folder holds, by kind, remembered for as long as the folder does not change."""

import os
import time
from typing import NamedTuple

from truthdeck.core.files.reading import Stamp, stamp

# A folder that changed this recently may change again within one tick of its file system's clock.
_SETTLED_NANOSECONDS = 2_000_000_000


class Listing(NamedTuple):
    files: list[str]
    folders: list[str]
    links: list[str]
    special: list[str]
    """FIFOs, sockets and devices."""


def list_folder(path: str) -> Listing:
    """Sorted names. Raises OSError."""
    files, folders, links, special = listing = Listing([], [], [], [])
    with os.scandir(path) as entries:
        for entry in entries:
            if entry.is_symlink():
                links.append(entry.name)
            elif entry.is_file():
                files.append(entry.name)
            else:
                (folders if entry.is_dir() else special).append(entry.name)
    for names in listing:
        names.sort()
    return listing


class Listings:
    """A `list_folder` for a caller that searches again and again."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Stamp, Listing]] = {}

    def __call__(self, path: str) -> Listing:
        now = stamp(path)
        known = self._known.get(path)
        if known and known[0] == now:
            return known[1]
        settled = now and time.time_ns() - max(now[:2]) > _SETTLED_NANOSECONDS
        listing = list_folder(path)
        if now and settled:
            self._known[path] = now, listing
        return listing
