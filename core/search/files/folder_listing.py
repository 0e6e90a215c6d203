"""List one folder's entries by kind."""

import os
from typing import NamedTuple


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
            if entry.is_file(follow_symlinks=False):
                files.append(entry.name)
            elif entry.is_symlink():
                links.append(entry.name)
            else:
                (folders if entry.is_dir() else special).append(entry.name)
    for names in listing:
        names.sort()
    return listing
