"""Running truths' `checks` on the project's files. Each file is read once for all of them."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.safe_read import Stamp, read_bytes, stamp
from truthdeck.core.scope import Scope
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.hits import Hit, clipped_hit
from truthdeck.core.search.matching.pattern import PatternError
from truthdeck.core.text import counted, first_few
from truthdeck.core.truths.health.line_match import Line, compiled, matching_lines
from truthdeck.core.truths.paths.coverage import Coverage, is_within

if TYPE_CHECKING:
    from truthdeck.core.truths.evidence.paths import Places
    from truthdeck.core.truths.registry.library import Truth
    from truthdeck.core.truths.registry.schema import Check

Overlay = Mapping[str, str | None]
"""Absolute paths to the text that stands in for them. None is a deleted file."""

_SECONDS = 30.0
_KEPT_HITS = 20


@dataclass(frozen=True)
class Proof:
    check: Check
    holds: bool
    detail: str
    """What was found, out of how much."""
    hits: tuple[Hit, ...] = ()
    """The first few, with paths from the project folder."""
    scope: Scope | None = None
    """None if the check could not run."""

    @property
    def fails(self) -> bool:
        """A check that found nothing while files were withheld neither holds nor fails."""
        withheld = self.scope and self.scope.reasons.get(skip_reasons.WITHHELD)
        return not self.holds and bool(self.hits or not withheld)


class _Matches(NamedTuple):
    total: int
    first: list[Line]


@dataclass
class _Run:
    """One check, and the files that it is to search."""

    check: Check
    files: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)
    error: str = ""


_FileResult = Mapping[str, _Matches | str]
"""Patterns to their matches in one file, or to why it was skipped. Those with none are left out."""


def prove(
    truths: Iterable[Truth], places: Places, seconds: float = _SECONDS
) -> dict[str, list[Proof]]:
    """Truths' keys to the results of their checks."""
    truths = list(truths)
    checks = [(check, truth.registry) for truth in truths for check in truth.checks]
    proofs = iter(run_checks(checks, places.coverage, {}, seconds))
    return {truth.key: [next(proofs) for _ in truth.checks] for truth in truths}


def run_check(
    check: Check,
    registry: str,
    coverage: Coverage,
    overlay: Overlay | None = None,
    seconds: float = _SECONDS,
) -> Proof:
    """Try one check as if it stood in `registry`, which need not exist."""
    return run_checks([(check, registry)], coverage, overlay, seconds)[0]


def run_checks(
    checks: Sequence[tuple[Check, str]],
    coverage: Coverage,
    overlay: Overlay | None = None,
    seconds: float = _SECONDS,
) -> list[Proof]:
    """Run checks, each with the name of its registry, in one pass over the files."""
    overlay = overlay or {}
    runs = [_plan(check, registry, coverage, overlay) for check, registry in checks]
    wanted: dict[str, dict[str, None]] = {}
    for run in runs:
        for file in run.files:
            wanted.setdefault(file, {})[run.check.pattern] = None
    results: dict[str, _FileResult] = {}
    deadline = time.monotonic() + seconds
    for file, patterns in wanted.items():
        if file in overlay:
            results[file] = _search_text(overlay[file] or "", patterns)
        elif time.monotonic() > deadline:
            results[file] = dict.fromkeys(patterns, skip_reasons.NOT_REACHED)
        else:
            results[file] = _search_file(file, stamp(file), tuple(patterns), coverage.top)
    return [_conclude(run, results, coverage.root) for run in runs]


def _plan(check: Check, registry: str, coverage: Coverage, overlay: Overlay) -> _Run:
    try:
        compiled(check.pattern)
    except PatternError as error:
        # The search's own advice is a flag, which a check does not have.
        why = error.cause if error.fine_as_literal else error
        return _Run(check, error=f"it could not run: {why}")
    path = check.path or "."
    written = [file for file, text in overlay.items() if text is not None]
    covered = next((file for file in written if coverage.covers(registry, path, file)), "")
    target = coverage.target(registry, path, covered)
    if target is None and coverage.is_withheld(registry, path):
        return _Run(check, skipped={path: skip_reasons.WITHHELD})
    if target is None:
        return _Run(check, error=f"it searched no file: nothing is at {check.path}")
    if not is_within(os.path.realpath(target[0]), coverage.top):
        return _Run(check, error=f"it could not run: {check.path} is outside the project")
    listing = coverage.files.listing(target)
    files = [file for file in listing.files if file not in overlay]
    files += (file for file in written if coverage.files.would_list(target, file))
    return _Run(check, files, listing.skipped)


@lru_cache(200_000)
def _search_file(file: str, seen: Stamp | None, patterns: tuple[str, ...], top: str) -> _FileResult:
    path = Path(os.path.realpath(file))
    if not is_within(str(path), top):
        return dict.fromkeys(patterns, skip_reasons.LINK)
    if seen and seen[2] > limits.SEARCH_FILE_BYTES:
        return dict.fromkeys(patterns, skip_reasons.TOO_LARGE)
    try:
        return _search_text(searchable_text(read_bytes(path, limits.SEARCH_FILE_BYTES)), patterns)
    except FileError:
        return dict.fromkeys(patterns, skip_reasons.UNREADABLE)


def searchable_text(content: bytes) -> str:
    """Any file as text. A binary or damaged one is read as UTF-8, so that it hides no match."""
    try:
        return decode(content, Path()).text
    except FileError:
        return content.decode("utf-8", "surrogateescape")


def _search_text(text: str, patterns: Iterable[str]) -> _FileResult:
    result: dict[str, _Matches | str] = {}
    for pattern in patterns:
        try:
            if lines := matching_lines(pattern, text):
                first = [_clipped(pattern, line) for line in lines[:_KEPT_HITS]]
                result[pattern] = _Matches(len(lines), first)
        except TimeoutError:
            result[pattern] = skip_reasons.TOO_SLOW
    return result


def _clipped(pattern: str, line: Line) -> Line:
    number, text = line
    is_long = len(text) > limits.HIT_CHARACTERS
    start = next(compiled(pattern).spans(text), (0, 0))[0] if is_long else 0
    return number, clipped_hit("", number, text, start).text


def _conclude(run: _Run, results: Mapping[str, _FileResult], root: str) -> Proof:
    check = run.check
    if run.error:
        return Proof(check, False, run.error)
    skipped, count, searched = dict(run.skipped), 0, len(run.files)
    hits: list[Hit] = []
    for file in run.files:
        found = results[file].get(check.pattern)
        if isinstance(found, str):
            skipped[file], searched = found, searched - 1
        elif found:
            count += found.total
            room = _KEPT_HITS - len(hits)
            hits += (Hit(os.path.relpath(file, root), *line) for line in found.first[:room])
    scope = Scope(
        unit="files",
        searched=searched,
        hits=count,
        shown=len(hits),
        skipped=Counter(skipped.values()),
        where=check.path,
    )
    extent = scope.parts()[0]
    if withheld := scope.reasons.get(skip_reasons.WITHHELD):
        extent += f"; {withheld:,} withheld"
        skipped = {file: why for file, why in skipped.items() if why != skip_reasons.WITHHELD}
    # A link or a pipe has no text of its own, so skipping it hides nothing.
    harmless = (skip_reasons.LINK, skip_reasons.SPECIAL)
    unread = [file for file, reason in skipped.items() if reason not in harmless]
    if named := [f"{os.path.relpath(f, root)} ({skipped[f]})" for f in (unread or [*skipped])]:
        extent += f"; could not read {first_few(named)}"
    if hits:
        detail = f"{counted(count, 'hit')}, first at {hits[0].path}:{hits[0].line}; {extent}"
        return Proof(check, check.expect == "present", detail, tuple(hits), scope)
    if not searched:
        return Proof(check, False, f"it searched no file; {extent}", (), scope)
    return Proof(check, check.expect == "absent" and not unread, f"no hit; {extent}", (), scope)
