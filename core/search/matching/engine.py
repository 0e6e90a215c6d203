"""Match files in batches, with ripgrep where possible and the built-in matcher otherwise.

Hits are first counted, and only those to be shown are then fetched, so memory does not grow with
their number.
"""

import os
import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.search.deadline import CANCELLED, Budget, Stopped
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.files.walk import Group
from truthdeck.core.search.hits import Hit, clipped_hit
from truthdeck.core.search.matching import ripgrep
from truthdeck.core.search.matching.builtin import Matcher, Skip
from truthdeck.core.search.matching.pattern import Pattern
from truthdeck.core.search.request import Request

BUILTIN = "built-in matcher"
_WORKERS = min(os.cpu_count() or 1, 8)
_FIRST_BATCH, _LARGEST_BATCH = 128, 12_000
"""Small at first for early hits, then large enough that starting a process costs little."""
_ARGUMENT_CHARACTERS = 100_000
_MOST_SUFFIXES = 50
_SLOW_FILES = 3


@dataclass
class Tally:
    """The outcome of one batch of files."""

    searched: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    """The files with hits, in the walk's order."""
    skipped: dict[str, Skip] = field(default_factory=dict)
    by_builtin: set[str] = field(default_factory=set)
    """Those of the files with hits that ripgrep did not count."""


def choose_ripgrep(setting: str) -> ripgrep.Ripgrep | None:
    program = None if setting == "builtin" else ripgrep.find()
    if program is None and setting == "ripgrep":
        raise TruthdeckError(
            f"the search engine is set to ripgrep, but no ripgrep {ripgrep.OLDEST} or later is on "
            "PATH; install it, or set the engine to auto"
        )
    return program


class Engine:
    def __init__(
        self,
        root: Path,
        request: Request,
        pattern: Pattern,
        budget: Budget,
        program: ripgrep.Ripgrep | None,
    ) -> None:
        self._request = request
        self._pattern = pattern
        self._budget = budget
        self._matcher = Matcher(root, request, pattern, budget)
        self._slow_files = 0
        # Threads that read small files at once only compete for the GIL.
        self._reading = threading.Lock()
        self._runner: ripgrep.Runner | None = None
        self.name = BUILTIN
        if program and not self._matcher.tries_encodings:
            runner = ripgrep.Runner(program, root, pattern, budget)
            if pattern.plain or runner.accepts_pattern():
                self._runner, self.name = runner, str(program)

    def tallies(self, groups: Iterable[Group]) -> Generator[Tally, None, None]:
        """Count hits batch by batch, in order. After a stop, the rest is `not reached`."""
        if self._runner is None:
            for batch in _batches(_in_slices(groups), _FIRST_BATCH):
                yield self._tally(batch)
            return
        pending: deque[Future[Tally]] = deque()
        with ThreadPoolExecutor(_WORKERS, "search") as pool:
            try:
                for batch in _batches(groups, _LARGEST_BATCH):
                    pending.append(pool.submit(self._tally, batch))
                    while pending and pending[0].done():
                        yield pending.popleft().result()
                while pending:
                    yield pending.popleft().result()
            except BaseException:
                self._budget.stop(CANCELLED)
                raise

    def hits(self, tally: Tally, most: int | None) -> Generator[Hit, None, None]:
        """The first hits of a batch. Raises Stopped."""
        paths, covered = [], 0
        for path, count in tally.counts.items():
            if most is not None and covered >= most:
                break
            paths.append(path)
            covered += count
        found = (
            hit
            for by_builtin, some in groupby(paths, tally.by_builtin.__contains__)
            for hit in (self._builtin_hits(some) if by_builtin else self._ripgrep_hits(some, most))
        )
        yield from islice(found, most)

    def _builtin_hits(self, paths: Iterable[str]) -> Iterator[Hit]:
        for path in paths:
            with suppress(Skip):  # It changed since it was counted.
                yield from self._matcher.hits(path)

    def _ripgrep_hits(self, paths: Iterable[str], most: int | None) -> Iterator[Hit]:
        assert self._runner is not None
        for some in _argument_lists(paths):
            for path, rows in groupby(self._runner.lines(some, most), lambda row: row.path):
                long_lines = self._matcher.numbered_lines(path)
                for row in rows:
                    yield _hit(row, long_lines)

    def _tally(self, batch: list[Group]) -> Tally:
        paths = [group.folder + name for group in batch for name in group.names]
        tally = Tally()
        counts: ripgrep.Counts = {}
        undecided = paths
        with suppress(Stopped):
            self._budget.check()
            if self._runner:
                counts = self._count_folders(self._runner, batch)
                undecided = [path for path in paths if counts.get(path) != "0"]
            self._count_rest([path for path in undecided if path not in counts], counts, tally)
        for path in [path for path in undecided if counts.get(path) != "0"]:
            if path in counts:
                tally.counts[path] = int(counts[path])
            else:
                tally.skipped.setdefault(path, Skip(skip_reasons.NOT_REACHED))
        tally.searched = len(paths) - len(tally.skipped)
        return tally

    def _count_folders(self, runner: ripgrep.Runner, batch: list[Group]) -> ripgrep.Counts:
        """Pass whole folders where ripgrep would pick the same files: that takes half the time.

        A skipped file among them is excluded by its suffix, if no wanted file has that suffix.
        """
        hidden = self._request.hidden
        unwanted = [(group, _unwanted_siblings(group, hidden)) for group in batch if group.siblings]
        suffixes = {_suffix(name) for _, names in unwanted for name in names} - {""}
        wanted = "".join(f"{'/'.join(group.names)}/" for group in batch)
        suffixes = {s for s in sorted(suffixes)[:_MOST_SUFFIXES] if f".{s}/" not in wanted}
        whole = [g.folder for g, names in unwanted if all(_suffix(n) in suffixes for n in names)]
        # On one thread ripgrep buffers its rows, and on several it writes each by itself.
        threads = _WORKERS if len(batch[-1].names) > _LARGEST_BATCH else 1
        counts: ripgrep.Counts = {}
        for some in _argument_lists(dict.fromkeys(whole)):
            counts |= runner.count_folders(
                some, hidden=hidden, skipped_suffixes=suffixes, threads=threads
            )
        return counts

    def _count_rest(self, paths: list[str], counts: ripgrep.Counts, tally: Tally) -> None:
        """Count file by file. Plain text is matched while a file is read to see if it is binary."""
        if self._runner and (self._request.binary or not self._pattern.plain):
            with self._reading:
                suited = [path for path in paths if self._suits_ripgrep(path, tally)]
            for some in _argument_lists(suited):
                counts |= self._runner.count_files(some)
            paths = [path for path in paths if path not in counts and path not in tally.skipped]
        with self._reading:
            for path in paths:
                self._budget.check()
                try:
                    count = self._matcher.count(path)
                except Skip as skip:
                    self._skip(path, skip, tally)
                    continue
                counts[path] = str(count)
                if count:
                    tally.by_builtin.add(path)

    def _suits_ripgrep(self, path: str, tally: Tally) -> bool:
        self._budget.check()
        try:
            return self._matcher.suits_ripgrep(path)
        except Skip as skip:
            self._skip(path, skip, tally)
            return False

    def _skip(self, path: str, skip: Skip, tally: Tally) -> None:
        # A copy, since the one that was raised holds on to the frames and their text.
        tally.skipped[path] = Skip(skip.reason, skip.detail)
        self._slow_files += skip.reason == skip_reasons.TOO_SLOW
        if self._slow_files >= _SLOW_FILES:
            self._budget.stop("gave up on a pattern that backtracks too much")


def _hit(row: ripgrep.Row, long_lines: Iterator[tuple[int, str]]) -> Hit:
    text = row.text
    if text is None:
        text = ""
        with suppress(Skip):
            text = next((line for number, line in long_lines if number == row.line), "")
    start = 0
    if len(text) > limits.HIT_CHARACTERS:
        before = text.encode("utf-8", "surrogateescape")[: row.offset]
        start = len(before.decode("utf-8", "surrogateescape"))
    return clipped_hit(
        row.path, row.line, text, start if row.text is not None or start < len(text) else 0
    )


def _in_slices(groups: Iterable[Group]) -> Iterator[Group]:
    """Split large folders, so that their first hits come early."""
    for group in groups:
        for start in range(0, len(group.names), _FIRST_BATCH):
            yield group._replace(names=group.names[start : start + _FIRST_BATCH])


def _batches(groups: Iterable[Group], largest: int) -> Iterator[list[Group]]:
    batch: list[Group] = []
    size, enough = 0, _FIRST_BATCH
    with suppress(Stopped):
        for group in groups:
            batch.append(group)
            size += len(group.names)
            if size >= enough:
                yield batch
                batch, size, enough = [], 0, min(enough * 4, largest)
    if batch:
        yield batch


def _argument_lists(paths: Iterable[str]) -> Iterator[list[str]]:
    some: list[str] = []
    size = 0
    for path in paths:
        some.append(path)
        size += len(path) + 10
        if size > _ARGUMENT_CHARACTERS:
            yield some
            some, size = [], 0
    if some:
        yield some


def _unwanted_siblings(group: Group, hidden: bool) -> list[str]:
    """The files besides the group's own that ripgrep would read in its folder."""
    siblings = group.siblings or ()
    if len(siblings) == len(group.names):
        return []
    return [name for name in set(siblings) - set(group.names) if hidden or name[0] != "."]


def _suffix(name: str) -> str:
    _, dot, suffix = name.rpartition(".")
    return suffix if dot and suffix.isascii() and suffix.isalnum() else ""
