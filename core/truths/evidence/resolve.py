"""Resolve a truth's evidence to the current files and lines."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Literal

from truthdeck.core.errors import FileError
from truthdeck.core.files.safe_read import Stamp, stamp
from truthdeck.core.text import counted, relative
from truthdeck.core.truths.evidence.citation import Citation, intended, is_url, readings, rewritten
from truthdeck.core.truths.evidence.hashes import content_hash, hashes_agree
from truthdeck.core.truths.evidence.moves import new_path
from truthdeck.core.truths.evidence.parts import Source, carried_over, read_source
from truthdeck.core.truths.evidence.paths import Place, Places
from truthdeck.core.truths.evidence.versions import verified_version
from truthdeck.core.truths.git import History
from truthdeck.core.truths.registry.library import Truth

REMOVED = "the cited lines were removed"
_PREVIEWED = 10
_NO_PATH = Citation("")


@dataclass(frozen=True)
class Evidence:
    written: str
    state: Literal["found", "broken", "url", "reference", "withheld"]
    """The last three are not checked."""
    citation: Citation = _NO_PATH
    cause: str = ""
    """Why it is broken."""
    places: tuple[Place, ...] = ()
    """The first is the one that is meant; others are of the same name in an enclosing folder."""
    lines: range = range(0)
    """Where the cited part is now."""
    change: str = ""
    """How it has changed since the truth was verified."""
    moved_to: str = ""
    """The item as it should now be written, if its file or its lines have moved."""

    @property
    def name(self) -> str:
        """The path without the lines or text: its key in `verified_hashes`."""
        return self.citation.path

    @property
    def path(self) -> Path | None:
        return self.places[0].path if self.places else None

    @property
    def line(self) -> int | None:
        return self.lines.start if self.lines else None

    @property
    def is_watched(self) -> bool:
        """Whether its changes matter. A path marked `(exists)` only has to be there."""
        return self.state == "found" and not self.written.endswith("(exists)")

    @property
    def is_shifted(self) -> bool:
        """Whether the cited lines are as verified, under other numbers."""
        return self.state == "found" and bool(self.moved_to) and not self.change


def follow(truth: Truth, places: Places) -> list[Evidence]:
    return [_follow(written, truth, places) for written in truth.evidence]


def _follow(written: str, truth: Truth, places: Places) -> Evidence:
    broken, citations = None, readings(written)
    for citation in citations:
        for at in range(len(found := places.named(citation.path, truth.registry))):
            if found[at].is_partial:
                return Evidence(written, "withheld")
            evidence = Evidence(written, "found", citation, places=tuple(found[at:]))
            if (evidence := _compared(evidence, truth, places)).state == "found":
                return evidence
            broken = broken or evidence
    if broken:
        return broken
    if is_url(written):
        return Evidence(written, "url")
    if not (meant := intended(written)):
        return Evidence(written, "reference")
    if any(places.coverage.is_withheld(truth.registry, each.path) for each in citations):
        return Evidence(written, "withheld")
    if moved := new_path(meant.path, truth, places):
        cause, moved_to = f"it has moved to {moved}", rewritten(written, meant, moved)
        return Evidence(written, "broken", meant, cause, moved_to=moved_to)
    cause = "it matches no file" if "*" in meant.path else "there is no such file or folder"
    return Evidence(written, "broken", meant, cause)


def _compared(evidence: Evidence, truth: Truth, places: Places) -> Evidence:
    """Evidence with its cited lines, and with how it differs from what was verified."""
    place, citation = evidence.places[0], evidence.citation
    whole = truth.verified_hashes.get(evidence.name)
    hashes = (content_hash(each.path, each.files) for each in evidence.places)
    if whole and evidence.is_watched and not any(hashes_agree(whole, found) for found in hashes):
        is_one = place.files == (place.path,)
        evidence = replace(evidence, change="the file differs" if is_one else "its files differ")
    if not citation.is_part:
        return evidence
    if not place.path.is_file():
        if any(_locate(file, stamp(file), citation)[0] for file in place.files):
            return evidence
        cause = f"no file there contains `{citation.text or f'line {citation.lines.start}'}`"
        return replace(evidence, state="broken", cause=cause, change="")
    seen = stamp(place.path)
    lines, cause = _locate(place.path, seen, citation)
    record = truth.verified_parts.get(evidence.written)
    if lines and evidence.change and not record:  # The line numbers may have been fixed by hand.
        holds = partial(read_source(place.path).holds, lines)
        record = next(filter(holds, truth.verified_parts.values()), None)
    if record:
        now, change = _track(place.path, seen, citation, record, whole, places.history)
        evidence = replace(evidence, change=change if truth.last_verified else "")
        lines = now or lines
    elif evidence.change and citation.lines and _was_cited_then(evidence, truth, places):
        now, change = _track(place.path, seen, citation, "", whole, places.history)
        evidence = replace(evidence, change=REMOVED) if change == REMOVED else evidence
        lines = now or lines
    if not lines:
        now = _reworded(place.path, citation, record, whole, places.history) if record else None
        cause += f"; the cited part is now at line {now.start}" if now else ""
        return replace(evidence, state="broken", cause=cause, change="", lines=now or range(0))
    if citation.lines and lines != citation.lines:
        evidence = replace(evidence, moved_to=rewritten(evidence.written, citation, lines=lines))
    return replace(evidence, lines=lines)


@lru_cache(50_000)
def _locate(file: Path, _: Stamp | None, citation: Citation) -> tuple[range | None, str]:
    """The lines that a citation names as it is written, and what to say if there are none."""
    try:
        source = read_source(file)
    except FileError as error:
        return None, f"the file {error.message}"
    if citation.lines:
        return source.cited(citation), f"the file has {counted(len(source.lines), 'line')}"
    return source.cited(citation), f"the file does not contain `{citation.text}`"


@lru_cache(50_000)
def _track(
    file: Path,
    _: Stamp | None,
    citation: Citation,
    record: str,
    whole: str | None,
    history: History,
) -> tuple[range | None, str]:
    """Where a verified part is now, if that is known, and how it has changed."""
    try:
        now = read_source(file)
    except FileError:
        return None, ""
    is_untouched = whole and hashes_agree(whole, content_hash(file, [file]))
    if is_untouched and (lines := now.cited(citation)) and now.holds(lines, record):
        return lines, ""
    if record and (lines := now.recorded(citation, record)):
        return lines, ""
    then = verified_version(file, whole, history)
    was = then and verified_part(then, citation, record)
    if then and was:
        lines = carried_over(was, then, now)
        if (
            lines
            and now.holds(lines, record)
            and (citation.lines or lines in now.candidates(citation))
        ):
            return lines, ""
        if citation.lines:
            return lines, "the cited lines differ" if lines else REMOVED
    lines = now.recorded(citation, record, sure=False)
    return lines, "" if lines else "the cited lines differ"


def _reworded(
    file: Path, citation: Citation, record: str, whole: str | None, history: History
) -> range | None:
    """What a verified part has become, now that it no longer holds the cited text."""
    then = verified_version(file, whole, history)
    if then and (was := verified_part(then, citation, record)):
        with suppress(FileError):
            return carried_over(was, then, read_source(file))
    return None


def verified_part(then: Source, citation: Citation, record: str | None) -> range | None:
    """The cited lines in the version that was verified."""
    return then.recorded(citation, record) if record else then.cited(citation)


def _was_cited_then(evidence: Evidence, truth: Truth, places: Places) -> bool:
    """Whether line numbers with only a whole file's hash are those of the verified version.

    Someone may have corrected them by hand since, which the registry's history shows.
    """
    if truth.verified_text:
        return False
    marks = truth.id.encode(), truth.verified_hashes[evidence.name].encode()
    versions = _registry_versions(places.library.root / truth.registry, places.history)
    since = [text for text in versions if all(mark in text for mark in marks)]
    return bool(since) and all(evidence.written.encode() in text for text in since)


@lru_cache(8)
def _registry_versions(registry: Path, history: History) -> list[bytes]:
    return list(history.versions(registry))


@dataclass(frozen=True)
class Excerpt:
    """A few lines of evidence, to be read beside the truth."""

    lines: tuple[tuple[int | None, str], ...]
    """Each with its number; a file's name in a listing has none."""
    cited: range = range(0)
    more: int = 0
    """How many lines or files follow."""


def excerpts(evidence: list[Evidence], size: int) -> dict[str, Excerpt]:
    """For each item, `size` lines around the cited place, or the names of a folder's files."""
    return {each.written: _excerpt(each, size) for each in evidence[:_PREVIEWED] if each.places}


def _excerpt(evidence: Evidence, size: int) -> Excerpt:
    place = evidence.places[0]
    if not place.path.is_file():
        names = tuple((None, relative(file, place.path)) for file in place.files[:size])
        return Excerpt(names, more=len(place.files) - len(names))
    try:
        lines = read_source(place.path).lines
    except FileError as error:
        return Excerpt(((None, f"The file {error.message}."),))
    if any("\0" in line for line in lines[:size]):
        return Excerpt(((None, "A binary file."),))
    first = max(min((evidence.line or 1) - size // 3, len(lines) - size + 1), 1)
    shown = tuple(enumerate(lines[first - 1 : first - 1 + size], first))
    return Excerpt(shown, evidence.lines, len(lines) - (first - 1) - len(shown))
