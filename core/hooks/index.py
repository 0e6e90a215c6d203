"""A cache of the current truths, by the paths that they cover.

Reading the registries takes far longer than an agent should wait at each edit. So the hook keeps
what it needs in plain values, and reads the registries again only when one of them has changed.
"""

from __future__ import annotations

import marshal
import os
import time
from contextlib import suppress

from truthdeck.core.boundary.root import YAML_SUFFIXES, upward

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from truthdeck.core.activity.activity_writer import Record

_RETRY_SECONDS = 60


class Truth:
    def __init__(self, name: str, registry: str, statement: str, guidance: str) -> None:
        self.name = name
        self.statement = statement
        self.guidance = guidance
        self.key = f"{name} {registry} {statement}"
        """A reworded truth has a new key, so the agent is given it again."""


class Check:
    def __init__(self, truth: int, pattern: str, required: bool, clues: list[str]) -> None:
        self.truth = truth
        """Its number in the index."""
        self.pattern = pattern
        self.required = required
        self.clues = clues
        """Only text that holds one of these, in any case, can match."""


class Place:
    """A path as a registry writes it, with the truths that name it and their checks on it."""

    def __init__(self, registry: str, path: str, truths: list[int], checks: list[Any]) -> None:
        self.registry = registry
        self.path = path
        self.truths = truths
        self.checks = [Check(*check) for check in checks]


class Index:
    def __init__(self, values: dict[str, Any]) -> None:
        self._truths: list[Any] = values.get("truths", [])
        self._places: dict[str, list[Any]] = values.get("places", {})
        """By the absolute file or folder before the path's first wildcard."""
        self._made: dict[str, list[Place]] = {}
        self.truth_count = len(self._truths)
        self.registries: list[str] = values.get("registries", [])
        self.renderings: list[str] = values.get("renderings", [])
        self.withheld: list[str] = values.get("withheld", [])
        """The files that a search for an agent may not read."""
        self.faults: list[str] = values.get("faults", [])
        """The registries and checks that edits cannot be checked against, each in a sentence."""
        self.edits: str = values.get("edits", "deny")
        """The setting: deny, warn or off."""

    def truth(self, number: int) -> Truth:
        return Truth(*self._truths[number])

    def candidates(self, file: str) -> list[Place]:
        """The places that may cover a file, the nearest first."""
        return [place for path in upward(file) for place in self._at(path)]

    def checked_paths(self) -> list[str]:
        return [base for base in self._places if any(place.checks for place in self._at(base))]

    def _at(self, base: str) -> list[Place]:
        if base not in self._made:
            self._made[base] = [Place(*values) for values in self._places.get(base, ())]
        return self._made[base]


def load_index(record: Record) -> Index:
    with suppress(OSError, EOFError, ValueError, TypeError, LookupError):
        with open(_cache_file(record), "rb") as file:
            values = marshal.loads(file.read())
        if _is_fresh(values, record):
            return Index(values)
    return rebuild_index(record)


def rebuild_index(record: Record) -> Index:
    # If building fails or runs out of time, the events that follow should not each wait for it.
    values = {"expires": time.time() + _RETRY_SECONDS, "files": {}, "folders": {}}
    try:
        from truthdeck.core.hooks.index_builder import build_index

        values = build_index(record.root)
    finally:
        _save(record, values)
    return Index(values)


def _save(record: Record, values: dict[str, Any]) -> None:
    with suppress(OSError):  # The hook is slower without its cache, but still right.
        record.save(_cache_file(record), marshal.dumps(values))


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
            names = [e.name for e in entries if e.name.endswith(YAML_SUFFIXES) or e.is_dir()]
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
