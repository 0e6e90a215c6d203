"""Find the truths that a branch affects, for `truths check --since REF`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import counted, first_few, fold, relative
from truthdeck.core.truths.evidence.citation import intended
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.resolve import Evidence
from truthdeck.core.truths.git import changed_files, git, git_bytes
from truthdeck.core.truths.health.findings import Finding, about
from truthdeck.core.truths.health.report import Health
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.truths.registry.parse import registry_from_bytes

Effect = Literal["removed", "weakened", "changed", "added", "touched"]

_STRENGTH = {"current": 2, "tentative": 1, None: 1, "deprecated": 0}
_PLAIN_FIELDS = ("scope", "rationale", "tags", "superseded_by", "source", "notes")


@dataclass(frozen=True)
class Affected:
    truth: Truth
    """As it is now or, if it is removed, as it was."""
    effect: Effect
    details: tuple[str, ...] = ()

    def to_json(self) -> dict[str, object]:
        return {
            "id": self.truth.id or None,
            "change": self.effect,
            "statement": self.truth.statement,
            "details": list(self.details),
            "path": self.truth.registry,
            "line": self.truth.line,
        }


def review_branch(library: Library, health: Health, ref: str) -> tuple[list[Affected], Health]:
    """The truths affected since the branch left `ref`, and the health of those truths alone.

    Uncommitted and untracked files count as part of the branch.
    """
    places = Places(library)
    base = _merge_base(places, ref)
    files = set(changed_files(places.top, base))
    pairs = list(_paired(_truths_at(base, files, places), library))
    files -= places.coverage.own_files
    found = (_affected(old, new, files, places, health) for old, new in pairs)
    affected = [each for each in found if each]
    keys = {each.truth.key for each in affected if each.effect != "removed"}
    findings = [
        finding
        for finding in health.findings
        # Removing a truth can leave another, untouched one without its successor.
        if not finding.truth or finding.truth.key in keys or finding.kind == "dangling_successor"
    ]
    findings += filter(None, map(_finding, affected))
    findings.sort(key=lambda finding: (finding.path, finding.line or 0))
    notes = (f"{counted(len(files), 'file')} changed since {ref} ({base[:7]})",)
    skipped = {"not affected": len(library.truths) - len(keys)}
    scope = library.scope_of(len(findings), skipped=skipped, notes=notes)
    scope = replace(scope, verb="checked", hit="finding")
    return affected, replace(health, findings=tuple(findings), scope=scope)


def _merge_base(places: Places, ref: str) -> str:
    if not places.history.exists:
        raise TruthdeckError(f"--since needs a git repository, and {places.top} is not in one")
    named = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
    if not (commit := git(places.top, *named).strip()):
        raise TruthdeckError(f"unknown git revision `{ref}`; fetch it, or try `origin/{ref}`")
    if not (base := git(places.top, "merge-base", commit, "HEAD").strip()):
        advice = "in a shallow clone, run `git fetch --unshallow`"
        raise TruthdeckError(f"`{ref}` and HEAD have no commit in common; {advice}")
    return base


def _truths_at(base: str, changed: set[str], places: Places) -> list[Truth]:
    """The truths at a commit, with those of registries that have been deleted since."""
    library = places.library
    present = {os.path.realpath(each.path): each for each in library.registries}
    truths = [t for path, each in present.items() if path not in changed for t in each.truths]
    for file in sorted(changed):
        path = Path(file)
        was_deleted = path.suffix in (".yaml", ".yml") and not path.exists()
        if file in present or (was_deleted and path.is_relative_to(library.root)):
            name = f"{base}:{relative(path, places.top)}"
            old = git_bytes(places.top, "cat-file", "blob", name) or b""
            own = present[file].path if file in present else path
            truths += registry_from_bytes(old, own, library.root).truths
    return truths


def _paired(before: list[Truth], library: Library) -> Iterator[tuple[Truth | None, Truth | None]]:
    """Each truth before and after: by id and statement, then by id, then by statement."""
    old, new = list(before), list(library.truths)
    for key in (
        lambda truth: (fold(truth.id), truth.statement),
        lambda truth: fold(truth.id) or truth.key,
        lambda truth: truth.statement or truth.key,
    ):
        waiting: dict[object, list[Truth]] = {}
        for truth in old:
            waiting.setdefault(key(truth), []).append(truth)
        unpaired = []
        for truth in new:
            if waiting.get(key(truth)):
                yield waiting[key(truth)].pop(0), truth
            else:
                unpaired.append(truth)
        old, new = [truth for rest in waiting.values() for truth in rest], unpaired
    yield from ((None, truth) for truth in new)
    # The truths of a registry that no longer parses are not removed; its error is reported.
    unreadable = {each.name for each in library.registries if not each.readable}
    yield from ((truth, None) for truth in old if truth.registry not in unreadable)


def _affected(
    old: Truth | None, new: Truth | None, files: set[str], places: Places, health: Health
) -> Affected | None:
    if new is None:
        return Affected(old, "removed") if old else None
    if old is None:
        return Affected(new, "added")
    weakenings, changes = list(_weakenings(old, new, places)), list(_changes(old, new))
    touches = list(_touches(new, files, places, health)) if new.status != "deprecated" else []
    effect: Effect = "weakened" if weakenings else "changed" if changes else "touched"
    details = (*weakenings, *changes, *touches)
    return Affected(new, effect, details) if details else None


def _weakenings(old: Truth, new: Truth, places: Places) -> Iterator[str]:
    if _STRENGTH[new.status] < _STRENGTH[old.status]:
        yield f"was {old.status or 'without a status'}, is now {new.status or 'without a status'}"
    for check in old.checks:
        # A check that follows its files to a new path is as strong as before.
        kept = any(replace(each, path=check.path) == check for each in new.checks)
        has_moved = kept and not places.coverage.target(old.registry, check.path or ".")
        if check not in new.checks and not has_moved:
            yield f"no longer checks for {check}"
    yield from (f"no longer pins {key}" for key in old.pins if key not in new.pins)
    if len(new.evidence) < len(old.evidence):
        yield from (f"no longer cites {item}" for item in old.evidence if item not in new.evidence)
    for kind in ("do", "avoid"):
        had, has = getattr(old.agent_guidance, kind), getattr(new.agent_guidance, kind)
        if len(has) < len(had):
            yield from (f'no longer says "{kind}: {advice}"' for advice in had if advice not in has)


def _changes(old: Truth, new: Truth) -> Iterator[str]:
    if old.claims.get("statement") != new.claims.get("statement"):
        yield f'reworded from "{old.summary}"'
    if old.id != new.id:
        yield f"renumbered from {old.name}"
    if old.registry != new.registry:
        yield f"moved from {old.registry}"
    if _STRENGTH[new.status] > _STRENGTH[old.status]:
        yield f"was {old.status or 'without a status'}, is now {new.status or 'without a status'}"
    yield from (f"now checks for {check}" for check in new.checks if check not in old.checks)
    yield from (f"now pins {k} to {v}" for k, v in new.pins.items() if old.pins.get(k) != v)
    cited = set(map(_without_lines, old.evidence))
    yield from (f"now cites {item}" for item in new.evidence if _without_lines(item) not in cited)
    for kind in ("do", "avoid"):
        had, has = getattr(old.agent_guidance, kind), getattr(new.agent_guidance, kind)
        yield from (f'now says "{kind}: {advice}"' for advice in has if advice not in had)
    yield from (f"has new {f}" for f in _PLAIN_FIELDS if getattr(old, f) != getattr(new, f))
    if _verification(old) != _verification(new):
        yield f"verified on {new.verification}" if new.last_verified else "is no longer verified"


def _without_lines(item: str) -> str:
    citation = intended(item)
    return citation.path if citation and citation.lines else item


def _verification(truth: Truth) -> object:
    return truth.last_verified, truth.verified_by, sorted(truth.verified_hashes.values())


def _touches(truth: Truth, files: set[str], places: Places, health: Health) -> Iterator[str]:
    """The changed files under each citation and check. An unchanged cited part does not count."""
    paths = {
        f"evidence {each.written}": each.name
        for each in health.evidence.get(truth.key, ())
        if each.change
        or each.state == "broken"
        or (each.is_watched and not _is_followed(each, truth))
    }
    paths |= {f"check for {check}": check.path or "." for check in truth.checks}
    for subject, path in paths.items():
        covered = sorted(f for f in files if places.coverage.covers(truth.registry, path, f))
        if names := [os.path.relpath(file, places.library.root) for file in covered]:
            yield f"{subject}: {first_few(names)} changed"


def _is_followed(evidence: Evidence, truth: Truth) -> bool:
    return bool(truth.last_verified) and evidence.written in truth.verified_parts


def _finding(affected: Affected) -> Finding | None:
    truth = affected.truth
    if affected.effect == "removed" and truth.status != "deprecated":
        message = f'is removed: "{truth.summary}"; deprecate it instead, to keep its history'
        return Finding("removed", message, truth.registry, None, truth)
    if affected.effect == "weakened":
        return about(truth, "id", "weakened", f"is weakened: {affected.details[0]}")
    return None
