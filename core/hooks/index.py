"""A cache of the current truths, by the paths that they cover.

Reading the registries takes far longer than an agent should wait at each edit. So the hook keeps
what it needs in plain values, and reads the registries again only when one of them has changed.
"""

from __future__ import annotations

import marshal
import os
import time
from contextlib import suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from truthdeck.core.activity.record import Record

Truth = tuple[str, str, str, str]
"""The id, the registry, the statement, and the guidance in sentences."""
Check = tuple[int, str, bool, list[str]]
"""The truth's number, the pattern, whether it must be present, and the pattern's clues."""
Place = tuple[str, str, list[int], list[Check]]
"""A registry, a path written in it, the truths that name this path, and their checks on it."""

_RETRY_SECONDS = 60
_YAML = (".yaml", ".yml")


class Index:
    def __init__(self, values: dict[str, Any]) -> None:
        self.truths: list[Truth] = values.get("truths", [])
        self.places: dict[str, list[Place]] = values.get("places", {})
        """By the absolute file or folder before the path's first wildcard."""
        self.registries: list[str] = values.get("registries", [])
        self.renderings: list[str] = values.get("renderings", [])
        self.withheld: list[str] = values.get("withheld", [])
        """The files that a search for an agent may not read."""
        self.edits: str = values.get("edits", "deny")
        """The setting: deny, warn or off."""

    def candidates(self, file: str) -> list[Place]:
        """The places that may cover a file, the nearest first."""
        found = list(self.places.get(file, ()))
        while file != (file := os.path.dirname(file)):
            found += self.places.get(file, ())
        return found


def load_index(record: Record) -> Index:
    try:
        with open(_cache_file(record), "rb") as file:
            values = marshal.loads(file.read())
        if _is_fresh(values, record):
            return Index(values)
    except (OSError, EOFError, ValueError, TypeError, LookupError):
        pass

    try:
        from truthdeck.core.hooks.index_builder import build_index

        values = build_index(record.root)
    except BaseException:
        # The events that follow should not each wait for the same failure.
        _save(record, {"expires": time.time() + _RETRY_SECONDS, "files": {}, "folders": {}})
        raise
    return _save(record, values)


def _save(record: Record, values: dict[str, Any]) -> Index:
    with suppress(OSError):  # The hook is slower without its cache, but still right.
        record.save(_cache_file(record), marshal.dumps(values))
    return Index(values)


def file_stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def folder_outline(folder: str) -> str:
    """The names in a folder that could be a registry or hold one."""
    try:
        with os.scandir(folder) as entries:
            names = [e.name for e in entries if e.name.endswith(_YAML) or e.is_dir()]
    except OSError:
        return ""
    return "/".join(sorted(name for name in names if name != "__pycache__"))


def _is_fresh(values: dict[str, Any], record: Record) -> bool:
    if time.time() > values["expires"]:
        return False
    if any(file_stamp(path) != stamp for path, stamp in values["files"].items()):
        return False
    touched = False
    for folder, (stamp, outline) in values["folders"].items():
        if (now := file_stamp(folder)) != stamp:
            if folder_outline(folder) != outline:
                return False
            values["folders"][folder], touched = (now, outline), True
    if touched:
        _save(record, values)
    return True


def _cache_file(record: Record) -> str:
    return os.path.join(record.state, "index")
