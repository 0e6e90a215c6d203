"""What has changed in a truth and its evidence since it was verified, as diffs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import unified_diff  # rapidfuzz aligns lines, but writes no diffs.

from truthdeck.core.errors import FileError
from truthdeck.core.truths.evidence.hashes import listing_of
from truthdeck.core.truths.evidence.parts import Source, read_source
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.resolve import REMOVED, Evidence, verified_part
from truthdeck.core.truths.evidence.versions import kept_copy, verified_version
from truthdeck.core.truths.git import git, git_paths
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.truths.registry.parse import registry_from_bytes

_MOST_LINES = 400
_NO_COPY = "The verified version is neither in git nor on this machine."
_GIT_HEADER = re.compile(r"diff --git |index \w+\.\.")


@dataclass(frozen=True)
class Diff:
    title: str
    """The field or the item of evidence."""
    lines: tuple[str, ...]
    """In the unified format, or one sentence if there is no diff to show."""

    def to_json(self) -> dict[str, object]:
        return {"subject": self.title, "diff": "\n".join(self.lines)}


def changes_since_verified(
    library: Library, truth: Truth, evidence: Sequence[Evidence]
) -> list[Diff]:
    """Runs git, so it may be slow."""
    places = Places(library)
    diffs = {field: _of_field(field, truth, places) for field in truth.changed_fields}
    for each in evidence:
        lost_its_text = (
            each.state == "broken" and each.places and each.written in truth.verified_parts
        )
        if lost_its_text or (each.state == "found" and each.change):
            title = each.written if each.written in truth.verified_parts else each.name
            diffs[title] = _of_evidence(each, truth, places)
    return [Diff(title, _capped(lines or [_NO_COPY])) for title, lines in diffs.items()]


def _capped(lines: list[str]) -> tuple[str, ...]:
    more = len(lines) - _MOST_LINES
    return (*lines[:_MOST_LINES], f"… and {more:,} more lines") if more > 0 else tuple(lines)


def _of_field(field: str, truth: Truth, places: Places) -> list[str]:
    then = next(_verified_texts(field, truth, places), None)
    if then is None:
        return []
    now = truth.claims.get(field, "")
    return _unified(then.splitlines(), now.splitlines())[1:]


def _verified_texts(field: str, truth: Truth, places: Places) -> Iterator[str]:
    if not (recorded := truth.verified_text.get(field)):
        yield ""
    elif copy := kept_copy(recorded):
        yield copy.decode(errors="replace")
    path = places.library.root / truth.registry
    for content in places.history.versions(path):
        for old in registry_from_bytes(content, path, places.library.root).truths:
            if old.id == truth.id and old.claim_hashes.get(field) == recorded:
                yield old.claims[field]


def _of_evidence(evidence: Evidence, truth: Truth, places: Places) -> list[str]:
    path, recorded = evidence.places[0].path, truth.verified_hashes.get(evidence.name)
    if path.is_dir():
        return _from_git(evidence, truth, places) or _changed_names(evidence, recorded)
    with suppress(FileError):
        if then := verified_version(path, recorded, places.history):
            return _of_file(then, read_source(path), evidence, truth)
    return _from_git(evidence, truth, places)


def _changed_names(evidence: Evidence, recorded: str | None) -> list[str]:
    """Without git, only the names of a folder's changed files are known."""
    if not (copy := recorded and kept_copy(recorded)):
        return []
    place = evidence.places[0]
    listings = copy.decode(errors="surrogateescape"), listing_of(place.path, place.files)
    old, new = (dict(re.findall(r"(.*)\0(.*)", listing)) for listing in listings)
    changed = sorted(name for name in old | new if old.get(name) != new.get(name))
    return [
        f"+ {name}" if name not in old else f"- {name}" if name not in new else f"~ {name}"
        for name in changed
    ]


def _of_file(then: Source, now: Source, evidence: Evidence, truth: Truth) -> list[str]:
    if any("\0" in line for line in (*then.lines[:50], *now.lines[:50])):
        return ["A binary file, which has changed."]
    record = truth.verified_parts.get(evidence.written)
    if not (was := record and verified_part(then, evidence.citation, record)):
        return _unified(then.lines, now.lines) or [
            "Only the encoding or the last line end differs."
        ]
    old = then.text_of(was).split("\n")
    is_gone = evidence.change == REMOVED or not evidence.lines
    new = [] if is_gone else now.text_of(evidence.lines).split("\n")
    return _unified(old, new, was.start - 1, (evidence.lines or was).start - 1)


def _unified(old: list[str], new: list[str], above_old: int = 0, above_new: int = 0) -> list[str]:
    """A diff without file names, of texts that have this many lines above them in their files."""

    def renumbered(start: re.Match[str]) -> str:
        return f"{start[1]}{int(start[2]) + (above_old if start[1] == '-' else above_new)}"

    lines = list(unified_diff(old, new, lineterm=""))[2:]
    return [re.sub(r"([-+])(\d+)", renumbered, x) if x.startswith("@@") else x for x in lines]


def _from_git(evidence: Evidence, truth: Truth, places: Places) -> list[str]:
    """The diff from the commit that recorded the hash, or else the last one of that day."""
    top, place = places.top, evidence.places[0]
    if not places.history.exists or not truth.last_verified:
        return []
    if recorded := truth.verified_hashes.get(evidence.name):
        registry = str(places.library.root / truth.registry)
        commits = git(top, "log", "--format=%H", f"-S{recorded}", "--", registry).split()
    else:
        end_of_day = f"--before={truth.last_verified} 23:59:59"
        commits = git(top, "rev-list", "-1", end_of_day, "HEAD").split()
    base = commits[-1] if commits else "HEAD"
    options = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-renames")
    changed = git_paths(top, "diff", *options, "--name-only", base, "--", str(place.path))
    covered = [
        name
        for name in changed
        if places.coverage.covers(truth.registry, evidence.name, f"{top}/{name}")
        and f"{top}/{name}" not in places.coverage.own_files
    ]
    diff = git(top, "diff", *options, base, "--", *covered[:_MOST_LINES]) if covered else ""
    untracked = git_paths(top, "ls-files", "--others", "--exclude-standard", "--", str(place.path))
    added = [f"+++ {name} (new, not in git)" for name in untracked if top / name in place.files]
    return [line for line in diff.splitlines() if not _GIT_HEADER.match(line)] + added
