"""Assign new ids to truths whose id is duplicated or missing."""

from collections.abc import Sequence

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import fold
from truthdeck.core.truths.editing.defaults import next_id, prefix_of, require_free, usual_prefix
from truthdeck.core.truths.editing.registry_writer import (
    Change,
    Revision,
    change_registry,
    find_again,
    revision_of,
)
from truthdeck.core.truths.editing.steps import Edited, every_truth, finish_edit, taking_ids
from truthdeck.core.truths.registry.library import NO_REGISTRY, Library, Registry, Truth
from truthdeck.core.truths.registry.lookup import one_truth


def renumber(library: Library, truth: Truth | str | None = None, to: str | None = None) -> Edited:
    """Renumber one truth, or all that need it. Of those that share an id, the first keeps it."""
    if not library.registries:
        raise TruthdeckError(NO_REGISTRY)
    if library.unread:
        raise TruthdeckError(
            f"{library.unread} could not be read, so not every id is known; "
            "`truthdeck truths check` says what to fix first"
        )
    chosen = _chosen(library, truth)
    if to and len(chosen) != 1:
        raise TruthdeckError("--to needs exactly one truth to renumber; give its current id")
    if not chosen:
        return Edited((), "every truth has an id of its own; nothing was written", changed=False)
    changes: list[Change] = []
    moves: list[tuple[Truth, Truth]] = []
    try:
        for registry in library.registries:
            if own := [each for each in chosen if each.registry == registry.name]:
                changes.append(change := _give_ids(library, registry, own, to))
                renamed = [change.truth_at(revision.position) for revision in change.revisions]
                moves += zip(own, renamed, strict=True)
        for registry in library.registries:
            changes += _update_successors(library, registry, moves)
    finally:
        # Also after a failure in a later file, so that the earlier ones can be undone.
        label = f"renumber {', '.join(old.name for old, _ in moves[:3])}"
        unrecorded = finish_edit(library, label, changes)
    message = "\n".join(f"{old.name} is now {new.id}, at {new.place}" for old, new in moves)
    warnings = (*_ambiguous_successors(library, moves), *unrecorded)
    return Edited(tuple(new for _, new in moves), message, warnings)


def _chosen(library: Library, truth: Truth | str | None) -> list[Truth]:
    if truth is None:
        return [t for t in library.truths if not t.id or library.with_id(t.id)[0] is not t]
    holders = library.with_id(truth) if isinstance(truth, str) else []
    return holders[1:] or [one_truth(library, truth)]


def _give_ids(library: Library, registry: Registry, truths: list[Truth], to: str | None) -> Change:
    def revise(now: Registry) -> list[Revision]:
        everywhere = every_truth(library, now)
        require_free(to, everywhere)
        given: list[str] = []
        revisions = []
        for truth in (find_again(now, each) for each in truths):
            prefix = prefix_of(truth.id) or usual_prefix(now, truth.tags)
            given.append(to or next_id(prefix, everywhere, given))
            revisions.append(revision_of(truth, {"id": given[-1]}))
        return revisions

    with taking_ids(library, registry):
        return change_registry(registry.path, library.root, revise)


def _update_successors(
    library: Library, registry: Registry, moves: Sequence[tuple[Truth, Truth]]
) -> list[Change]:
    """Point `superseded_by` at the new ids, where it can only have meant the truth that moved."""
    new_ids = {
        fold(old.id): new.id
        for old, new in moves
        if _meant(library, registry.name, old.id) == [old]
    }

    def revise(now: Registry) -> list[Revision]:
        return [
            revision_of(
                truth, {"superseded_by": [new_ids.get(fold(s), s) for s in truth.successors]}
            )
            for truth in now.truths
            if new_ids.keys() & map(fold, truth.successors)
        ]

    if not revise(registry):
        return []
    return [change_registry(registry.path, library.root, revise)]


def _meant(library: Library, registry: str, truth_id: str) -> list[Truth]:
    """The truths that an id may mean in a registry: its own, if it has any with that id."""
    holders = library.with_id(truth_id)
    return [truth for truth in holders if truth.registry == registry] or holders


def _ambiguous_successors(library: Library, moves: Sequence[tuple[Truth, Truth]]) -> list[str]:
    return [
        f"{truth.name} is superseded by {old.id}; check whether it means {new.id}"
        for old, new in moves
        for truth in library.truths
        if fold(old.id) in map(fold, truth.successors)
        and len(meant := _meant(library, truth.registry, old.id)) > 1
        and old in meant
    ]
