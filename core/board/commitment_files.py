"""A store's `commitments/` folder, re-read only where it has changed."""

import os
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.board.commitment import Commitment, oldest_first
from truthdeck.core.board.fast_parser import read_canonical
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.safe_read import Stamp, read_bytes, stamp

# Releases before 0.2 rewrite a record in place, so an empty file this young is still being written.
_WRITING_NANOSECONDS = 2 * 10**9
_SMALL_BYTES = 1 << 14
_NO_STAMP = (0, 0, 0, 0)


@dataclass(frozen=True)
class Records:
    by_id: Mapping[str, Commitment] = field(default_factory=dict)
    """Oldest first."""
    strays: Mapping[str, Commitment] = field(default_factory=dict)
    """Records in a file that is not named after their id, by file name. scorekeeper loads them."""
    malformed: tuple[Problem, ...] = ()
    """Each of these stops scorekeeper from loading any record at all."""
    ignored: int = 0
    """Files that scorekeeper skips because of their names."""

    @property
    def copies(self) -> list[Commitment]:
        return [stray for stray in self.strays.values() if self.by_id[stray.id] is not stray]


class RecordReader:
    def __init__(self, folder: Path, store: str) -> None:
        self._folder = folder
        self._prefix = f"{folder}/"
        self._store = store
        self._records = Records()
        self._stamps: dict[str, Stamp] = {}
        self._read: dict[str, Commitment | Problem] = {}

    def read(self) -> Records:
        try:
            stamps, ignored = _scan(self._folder)
        except OSError as error:
            self._stamps, self._read = {}, {}
            cause = f"cannot be read: {error.strerror}"
            records = Records(malformed=(Problem(f"{self._store}/commitments", None, cause),))
            self._records = self._records if records == self._records else records
            return self._records
        unlisted = self._records.malformed and not self._read
        if self._refresh(stamps) or ignored != self._records.ignored or unlisted:
            self._records = _gather(self._read, ignored)
        return self._records

    def read_named(self, names: Collection[str]) -> Records:
        """Look at these files alone. The next full read sees any other change."""
        if not (self._stamps and all(map(_is_record, names))):
            return self.read()
        stamps = {name: stamp(self._prefix + name) for name in names}
        present = {name: seen for name, seen in stamps.items() if seen and seen[2]}
        if len(present) < len(stamps):
            return self.read()
        fresh = {}
        for name, seen in sorted(present.items()):
            if self._stamps.get(name) != seen:
                self._stamps[name] = seen
                fresh[name] = self._record(name, seen[2])
        if fresh := {name: new for name, new in fresh.items() if new != self._read.get(name)}:
            self._read |= fresh
            self._records = _gather(self._read, self._records.ignored)
        return self._records

    def _refresh(self, stamps: dict[str, Stamp]) -> bool:
        """Read the new and changed files, and return whether any record differs."""
        if stamps == self._stamps:
            return False
        gone = self._read.keys() - stamps.keys()
        for name in gone:
            del self._read[name]
        changed = bool(gone)
        known = self._stamps.get
        for name in sorted(name for name, seen in stamps.items() if known(name) != seen):
            modified, _, size, _ = stamps[name]
            young = not size and abs(time.time_ns() - modified) < _WRITING_NANOSECONDS
            if young and self._stamps:  # A command reads only once, so it must report the file.
                stamps[name] = _NO_STAMP
            elif (record := self._record(name, size)) != self._read.get(name):
                self._read[name] = record
                changed = True
        self._stamps = stamps
        return changed

    def _record(self, name: str, size: int) -> Commitment | Problem:
        if commitment := read_canonical(_read_small(self._prefix + name, size), self._store):
            return commitment
        path = self._folder / name
        try:
            text = utf8_text(path)
            if commitment := read_canonical(text, self._store):  # As it is with CRLF line ends.
                return commitment
            from truthdeck.core.board.yaml_loader import load_record

            return load_record(text, path, self._store)
        except FileError as error:
            return Problem(f"{self._store}/commitments/{name}", error.line, error.message)


def utf8_text(path: Path) -> str:
    """A file as scorekeeper reads it: UTF-8 and nothing else, with any line ends."""
    raw = read_bytes(path, limits.RECORD_BYTES)
    try:
        text = raw.decode()
    except UnicodeDecodeError as error:
        message = "is not UTF-8, which is all that scorekeeper reads; save it as UTF-8"
        raise FileError(path, message, raw.count(b"\n", 0, error.start) + 1) from error
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_small(path: str, size: int) -> str:
    """Read a small file of known size, in half the time of `read_bytes`. Empty on any error."""
    if not 0 < size < _SMALL_BYTES:
        return ""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            raw = os.read(descriptor, size + 1)
        finally:
            os.close(descriptor)
        return raw.decode() if len(raw) == size else ""
    except (OSError, UnicodeDecodeError):
        return ""


def _is_record(name: str) -> bool:
    return name.startswith("c-") and name.endswith(".yaml")


def _scan(folder: Path) -> tuple[dict[str, Stamp], int]:
    """The stamp of each file that scorekeeper would load, and a count of the others."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except FileNotFoundError:
        return {}, 0
    stamps, ignored = {}, 0
    try:
        for name in os.listdir(descriptor):
            if _is_record(name):
                try:
                    status = os.stat(name, dir_fd=descriptor)
                except OSError:
                    if os.path.lexists(folder / name):  # A broken link stops scorekeeper too.
                        stamps[name] = (0, 0, 1, 0)
                    continue
                stamps[name] = status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
            elif not name.startswith("."):
                ignored += 1
    finally:
        os.close(descriptor)
    return stamps, ignored


def _gather(files: Mapping[str, Commitment | Problem], ignored: int) -> Records:
    named, strays, malformed = [], {}, []
    for name, record in files.items():
        if isinstance(record, Problem):
            malformed.append(record)
        elif name[:-5] == record.id:
            named.append(record)
        else:
            strays[name] = record
    strays = dict(sorted(strays.items()))
    if strays:
        taken = {record.id for record in named}
        named += {r.id: r for r in reversed(strays.values()) if r.id not in taken}.values()
    named.sort(key=oldest_first)
    return Records(
        by_id={record.id: record for record in named},
        strays=strays,
        malformed=tuple(sorted(malformed, key=str)),
        ignored=ignored,
    )
