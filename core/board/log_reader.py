"""Read `log.jsonl` as it grows. It may also be torn, truncated or replaced."""

import json
import os
import re
import stat
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count, repeat
from operator import attrgetter, itemgetter
from pathlib import Path
from sys import intern
from typing import Any, BinaryIO

from pydantic_core import from_json

from truthdeck.core import limits
from truthdeck.core.board.commitment import aware_time
from truthdeck.core.board.events import Bookmark, Event, Log
from truthdeck.core.errors import Problem
from truthdeck.core.files.safe_read import stamp
from truthdeck.core.text import byte_size

_BLOCK_BYTES = 1 << 16
_SAMPLE_BYTES = 4096
_PROBLEMS_LISTED = 10
_FIELDS = ("ts", "op", "commitment_id", "detail")
# Inside a JSON string these quotes would be escaped, so a match can only open an object.
_EVENT_START = re.compile(r'\{\s*"(?:ts|op)"\s*:')
_NOT_SPACE = re.compile(r"\S")
_DECODER = json.JSONDecoder(strict=False, parse_constant=str)


class LogReader:
    def __init__(self, path: Path, store: str, known: Log | None = None) -> None:
        """Continue from `known`, an earlier read of the same file."""
        self._path = path
        self._store = store
        self._stamp = known.bookmark.stamp if known else None
        self._start_from(known if known and self._stamp else Log())

    def _start_from(self, log: Log) -> None:
        self._log = log
        _, self._offset, self._lines, self._sample = log.bookmark
        self._fresh: list[Event] = []
        self._problems = list(log.problems)
        self._unreadable = log.unreadable

    def read(self) -> Log:
        before, self._stamp = self._stamp, stamp(self._path)
        if self._stamp == before:
            return self._log
        if not (before and self._stamp and self._stamp[2] > before[2]):
            self._start_from(Log())
        if self._stamp is None:
            return self._log
        try:
            with open(os.open(self._path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
                if not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
                    raise OSError(0, "not a regular file")
                is_replaced = before and before[3] != self._stamp[3]
                if is_replaced or self._sample_of(file) != self._sample:
                    self._start_from(Log())
                unfinished = self._follow(file)
                self._sample = self._sample_of(file)
        except OSError as error:
            self._start_from(Log())
            self._report(None, f"cannot be read: {error.strerror}")
            unfinished = False
        self._log = replace(
            self._log.extended(self._fresh),
            problems=tuple(self._problems),
            unreadable=self._unreadable,
            unfinished=unfinished,
            bookmark=Bookmark(self._stamp, self._offset, self._lines, self._sample),
        )
        self._fresh = []
        return self._log

    def _sample_of(self, file: BinaryIO) -> bytes:
        """The first and last of the bytes read so far. They differ if the log was rewritten."""
        size = min(self._offset, _SAMPLE_BYTES)
        return os.pread(file.fileno(), size, 0) + os.pread(file.fileno(), size, self._offset - size)

    def _follow(self, file: BinaryIO) -> bool:
        """Parse each new line, and return whether an unfinished one is left."""
        file.seek(self._offset)
        tail = b""
        while block := file.read(_BLOCK_BYTES):
            # Only LF ends a line: a claim may hold U+2028 and others that `splitlines` splits at.
            *lines, tail = (tail[: limits.LOG_LINE_BYTES + 1] + block).split(b"\n")
            if lines:
                self._take(lines)
                self._offset = file.tell() - len(tail)
        if not tail.strip():
            return False
        if len(tail) <= limits.LOG_LINE_BYTES:
            entries, whole = _entries_in(tail)
            if whole:  # An editor may leave the last line without its line end.
                self._add_all(entries, self._lines + 1)
                self._offset = file.tell()
                return False
        return True

    def _take(self, lines: list[bytes]) -> None:
        first = len(self._log.events) + len(self._fresh) + 1
        try:
            self._fresh += _usual_events(lines, self._store, first)
        except (ValueError, LookupError, TypeError, OverflowError):
            for number, line in enumerate(lines, self._lines + 1):
                self._parse_line(line, number)
        self._lines += len(lines)

    def _parse_line(self, line: bytes, number: int) -> None:
        """Read what can be read of any line, and report the rest."""
        if len(line) > limits.LOG_LINE_BYTES:
            self._report(number, f"is longer than the limit of {byte_size(limits.LOG_LINE_BYTES)}")
            return
        entries, whole = _entries_in(line)
        if not whole:
            rest = "; the event joined onto it was read" if entries else ""
            self._report(number, f"is torn or is not JSON{rest}")
        self._add_all(entries, number)

    def _add_all(self, entries: list[dict[str, Any]], number: int) -> None:
        for entry in entries:
            ts, op, id_, detail = (str(entry.pop(name, None) or "") for name in _FIELDS)
            try:
                at = aware_time(datetime.fromisoformat(ts))
            except ValueError:
                self._report(number, "`ts` is missing or is not an ISO time")
                continue
            if not op:
                self._report(number, "`op` is missing")
                continue
            place = len(self._log.events) + len(self._fresh) + 1
            self._fresh.append(Event(self._store, place, at, op, id_, detail, entry or None))

    def _report(self, line: int | None, message: str) -> None:
        self._unreadable += 1
        if len(self._problems) < _PROBLEMS_LISTED:
            self._problems.append(Problem(f"{self._store}/log.jsonl", line, message))


def _usual_events(lines: list[bytes], store: str, first: int) -> Iterator[Event]:
    """Parse many lines at once, or raise unless all are as scorekeeper writes them.

    Working on whole columns keeps the loops in C, and halves the time for a long log.
    """
    array = b"[%b]" % b",".join(lines)
    entries = from_json(array, allow_inf_nan=False, cache_strings="keys")
    stamps, ops, ids, details = (list(map(itemgetter(field), entries)) for field in _FIELDS)
    times, ops = list(map(datetime.fromisoformat, stamps)), list(map(intern, ops))
    if not (
        len(entries) == len(lines)
        and len(array) <= limits.LOG_LINE_BYTES
        and set(map(type, ids + details)) == {str}
        and all(ops)
        and set(map(attrgetter("tzinfo"), times)) == {UTC}
        and 1 < min(times).year <= max(times).year < 9999
    ):
        raise ValueError
    extras = [_extra(entry) if len(entry) > len(_FIELDS) else None for entry in entries]
    rows = zip(repeat(store), count(first), times, ops, ids, details, extras)
    return map(tuple.__new__, repeat(Event), rows)


def _extra(entry: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entry.items() if key not in _FIELDS}


def _entries_in(line: bytes) -> tuple[list[dict[str, Any]], bool]:
    """The objects on a line, and whether they are all that it holds.

    After a torn line scorekeeper appends the next event with no line end between them.
    """
    text = line.decode("utf-8-sig", "replace").strip()
    entries, whole, at = [], True, 0
    while start := _NOT_SPACE.search(text, at):
        at = start.start()
        try:
            entry, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError):
            entry = None
        if isinstance(entry, dict):
            entries.append(entry)
            at = end
            continue
        whole = False
        following = _EVENT_START.search(text, at + 1)
        at = following.start() if following else len(text)
    return entries, whole
