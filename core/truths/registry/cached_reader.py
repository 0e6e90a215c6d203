"""Reading a project's registries, parsing only those that have changed.

Parsed registries are also cached in the user's state, because importing pydantic and PyYAML takes
longer than all the rest of a look-up.
"""

import os
import pickle
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.home import home_folder
from truthdeck.core.files.safe_read import Stamp, read_bytes, stamp
from truthdeck.core.truths.registry.library import Library, Registry

_Known = dict[Path, tuple[Stamp | None, Registry]]


class RegistryReader:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._known: _Known | None = None
        self._library = Library(root)

    def read(self, paths: Iterable[Path], notes: Iterable[str] = ()) -> Library:
        """The library of these registries: the same object as before if nothing has changed."""
        if self._known is None:
            self._known = self._through_cache(list(paths))
        else:
            self._known = self._refreshed(self._known, paths)
        registries = tuple(registry for _, registry in self._known.values())
        notes = tuple(notes)
        if (registries, notes) != (self._library.registries, self._library.notes):
            self._library = Library(self._root, registries, notes)
        return self._library

    def _refreshed(self, known: _Known, paths: Iterable[Path]) -> _Known:
        def current(path: Path) -> tuple[Stamp | None, Registry]:
            now = stamp(path)
            if path in known and known[path][0] == now:
                return known[path]
            from truthdeck.core.truths.registry.parse import read_registry

            return now, read_registry(path, self._root)

        return {path: current(path) for path in paths}

    def _through_cache(self, paths: list[Path]) -> _Known:
        name = f"{zlib.crc32(os.fsencode(self._root)):08x}.pickle"
        cache = Path(home_folder(), "cache", "registries", name)
        here = Path(__file__).parent
        code = [*here.glob("*.py"), *here.parents[1].glob("files/*.py"), Path(limits.__file__)]
        version = (self._root, sorted(filter(None, map(stamp, code))))
        # Two quick writes can leave the same stamp, so the contents are compared too.
        sums = {path: _checksum(path) for path in paths}
        cached: _Known = {}
        with suppress(Exception), cache.open("rb") as file:  # A damaged pickle raises anything.
            if pickle.load(file) == version:
                old_sums, old = pickle.load(file)
                cached = {path: old[path] for path in paths if old_sums.get(path, -1) == sums[path]}
        known = self._refreshed(cached, paths)
        if known != cached:
            from truthdeck.core.files.atomic_write import write_atomic

            with suppress(FileError):
                write_atomic(cache, pickle.dumps(version) + pickle.dumps((sums, known)))
        return known


def _checksum(path: Path) -> int | None:
    try:
        return zlib.crc32(read_bytes(path, limits.YAML_BYTES))
    except FileError:
        return None
