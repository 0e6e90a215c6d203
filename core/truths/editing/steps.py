"""The steps that all edits share: locking, setting fields, the undo record and the warnings."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

from truthdeck.core.boundary.outside import check_path
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.files.atomic_write import locked, refuse_read_only
from truthdeck.core.text import counted
from truthdeck.core.truths.editing import undo_journal
from truthdeck.core.truths.editing.registry_writer import (
    Change,
    Revision,
    change_registry,
    find_again,
    revision_of,
)
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.resolve import follow
from truthdeck.core.truths.health.findings import Finding, in_entry
from truthdeck.core.truths.health.report import evidence_and_check_findings
from truthdeck.core.truths.health.run_checks import prove
from truthdeck.core.truths.registry.library import Library, Registry, Truth
from truthdeck.core.truths.registry.lookup import one_truth
from truthdeck.core.truths.registry.parse import read_registry
from truthdeck.core.truths.rendering.sync import refresh_renderings

Fields = Mapping[str, Any]
"""Values by the names of the format. None or an empty value removes a field."""


@dataclass(frozen=True)
class Edited:
    truths: tuple[Truth, ...]
    """As they now stand."""
    message: str
    warnings: tuple[str, ...] = ()
    changed: bool = True

    @property
    def truth(self) -> Truth:
        return self.truths[0]

    def to_json(self) -> dict[str, object]:
        return {
            "truths": [truth.to_json() for truth in self.truths],
            "message": self.message,
            "warnings": list(self.warnings),
            "changed": self.changed,
        }


def set_fields(
    library: Library,
    named: Iterable[Truth | str],
    verb: str,
    done: str,
    fields: Callable[[Truth], Fields],
) -> Edited:
    """Set `fields(truth)` on each truth, as one undo step. If one is refused, none is written."""
    truths = list({t.key: t for t in map(partial(one_truth, library), named)}.values())
    registries = list(dict.fromkeys(map(library.registry_of, truths)))

    def revise(registry: Registry) -> list[Revision]:
        own = (find_again(registry, t) for t in truths if t.registry == registry.name)
        return [revision_of(now, fields(now)) for now in own]

    require_writable(library, registries)
    for registry in registries[1:]:  # A refusal in a later file must come before the first write.
        revise(registry)
    changes: dict[str, Change] = {}
    try:
        for each in registries:
            changes[each.name] = change_registry(each.path, library.root, revise)
    finally:
        label = f"{verb} {truths[0].name if len(truths) == 1 else counted(len(truths), 'truth')}"
        warnings = finish_edit(library, label, list(changes.values()))
    now, said = [], []
    for truth in truths:
        change = changes[truth.registry]
        position = find_again(change.before, truth).position
        now.append(change.truth_at(position))
        is_changed = any(revision.position == position for revision in change.revisions)
        wording = done if is_changed else "{} is unchanged; nothing was written"
        said.append(wording.format(now[-1].name))
    changed = any(change.revisions for change in changes.values())
    return Edited(tuple(now), "\n".join(said), (*warnings_of(library, now), *warnings), changed)


def require_writable(library: Library, registries: Iterable[Registry]) -> None:
    """An edit to several registries must be refused before the first is written."""
    for registry in registries:
        check_path(library.root, registry.path)
        refuse_read_only(registry.path)


def taking_ids(library: Library, registry: Registry) -> AbstractContextManager[None]:
    """Ids are unique across registries, so whoever takes one holds the project folder's lock."""
    # A lock covers a folder, and writing a registry takes that of its own.
    in_root = registry.path.resolve().parent == library.root.resolve()
    return nullcontext() if in_root else locked(library.root / "ids")


def every_truth(library: Library, now: Registry) -> list[Truth]:
    """The truths of a registry that is being written, and the others' as they are this moment."""
    others = (read_registry(r.path, library.root) for r in library.registries if r.name != now.name)
    return [truth for registry in (now, *others) for truth in registry.truths]


def finish_edit(library: Library, label: str, changes: Sequence[Change]) -> list[str]:
    """Record changes for undo and render them for agents. A failure here is only a warning."""
    if not (changes := [change for change in changes if change.revisions]):
        return []
    warnings = []
    try:
        undo_journal.record(library.root, label, changes)
    except TruthdeckError as error:
        warnings.append(f"this edit cannot be undone: {error}")
    return warnings + refresh_renderings(library)


def warnings_of(library: Library, truths: Sequence[Truth]) -> list[str]:
    findings = [*(f for truth in truths for f in in_entry(truth)), *faults_of(library, truths)]
    return [f"{each.truth.name}: {each.message}" for each in findings if each.truth]


def faults_of(library: Library, truths: Sequence[Truth]) -> list[Finding]:
    """Broken evidence and failed checks."""
    live, places = [truth for truth in truths if truth.status != "deprecated"], Places(library)
    proofs = prove(live, places)
    return [
        f
        for truth in live
        for f in evidence_and_check_findings(truth, follow(truth, places), proofs[truth.key])
    ]
