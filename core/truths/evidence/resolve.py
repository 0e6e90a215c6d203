"""Following a truth's evidence to the files that it names."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from truthdeck.core.errors import FileError
from truthdeck.core.text import relative
from truthdeck.core.truths.evidence.citation import Citation, intended, is_url, readings
from truthdeck.core.truths.evidence.contents import cited_line, content_hash, lines_of
from truthdeck.core.truths.evidence.paths import Place, Places
from truthdeck.core.truths.registry.library import Truth

_PREVIEWED = 10


@dataclass(frozen=True)
class Evidence:
    written: str
    state: Literal["found", "broken", "url", "reference"]
    """URLs and references are not checked."""
    cause: str = ""
    name: str = ""
    """The path without the line or text: its key in `verified_hashes`."""
    places: tuple[Place, ...] = ()
    """The first is the one that is meant; others are of the same name in an enclosing folder."""
    line: int | None = None
    last_line: int | None = None
    change: str = ""
    """How it is known to have changed since the truth was verified. The health check sets it."""

    @property
    def path(self) -> Path | None:
        return self.places[0].path if self.places else None

    def hashes(self) -> list[str]:
        return [content_hash(place.path, place.files) for place in self.places]


@dataclass(frozen=True)
class Excerpt:
    """A few lines of evidence, to be read beside the truth."""

    lines: tuple[tuple[int | None, str], ...]
    """Each with its number; a file's name in a listing has none."""
    cited: range = range(0)
    more: int = 0
    """How many lines or files follow."""


def follow(truth: Truth, places: Places) -> list[Evidence]:
    return [_follow(written, truth.registry, places) for written in truth.evidence]


def _follow(written: str, registry: str, places: Places) -> Evidence:
    broken = None
    for citation in readings(written):
        for at, place in enumerate(found := places.named(citation.path, registry)):
            line, cause = _look_inside(place, citation)
            if not cause:
                last = citation.last_line or line
                return Evidence(written, "found", "", citation.path, tuple(found[at:]), line, last)
            broken = broken or Evidence(written, "broken", cause, citation.path, (place,))
    if broken:
        return broken
    if is_url(written):
        return Evidence(written, "url")
    if meant := intended(written):
        cause = "it matches no file" if "*" in meant.path else "there is no such file or folder"
        return Evidence(written, "broken", cause, meant.path)
    return Evidence(written, "reference")


def _look_inside(place: Place, citation: Citation) -> tuple[int | None, str]:
    if citation.line is None and not citation.text:
        return None, ""
    if place.path.is_file():
        return cited_line(place.path, citation)
    if any(cited_line(file, citation)[0] for file in place.files):
        return None, ""
    return None, f"no file there holds `{citation.text or f'line {citation.line}'}`"


def recorded_hashes(evidence: list[Evidence]) -> dict[str, str]:
    """What `verify` writes into an entry."""
    found = (each for each in evidence if each.state == "found" and each.places[0].files)
    return {each.name: each.hashes()[0] for each in found}


def excerpts(evidence: list[Evidence], size: int) -> dict[str, Excerpt]:
    """For each item, `size` lines around the cited place, or the names of a folder's files."""
    return {each.written: _excerpt(each, size) for each in evidence[:_PREVIEWED] if each.places}


def _excerpt(evidence: Evidence, size: int) -> Excerpt:
    place = evidence.places[0]
    if not place.path.is_file():
        names = tuple((None, relative(file, place.path)) for file in place.files[:size])
        return Excerpt(names, more=len(place.files) - len(names))
    try:
        lines = lines_of(place.path)
    except FileError as error:
        return Excerpt(((None, f"The file {error.message}."),))
    if any("\0" in line for line in lines[:size]):
        return Excerpt(((None, "A binary file."),))
    first = max(min((evidence.line or 1) - size // 3, len(lines) - size + 1), 1)
    shown = tuple(enumerate(lines[first - 1 : first - 1 + size], first))
    cited = range(evidence.line or 0, (evidence.last_line or -1) + 1)
    return Excerpt(shown, cited, len(lines) - (first - 1) - len(shown))
