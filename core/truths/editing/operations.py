"""Curating truths. Each operation works on the file as it is at that moment, and can be undone."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import Any

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.files.atomic_write import locked
from truthdeck.core.text import counted
from truthdeck.core.truths.editing import undo_journal
from truthdeck.core.truths.editing.defaults import next_id, require_free, usual_prefix, usual_scope
from truthdeck.core.truths.editing.write import (
    Change,
    Revision,
    Written,
    change_registry,
    find_again,
    revision_of,
    validated,
    with_fields,
)
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.resolve import follow, recorded_hashes
from truthdeck.core.truths.health.checks import prove
from truthdeck.core.truths.health.findings import Finding, in_entry, leads_to
from truthdeck.core.truths.health.git import user_name
from truthdeck.core.truths.health.report import unsound
from truthdeck.core.truths.registry.library import Library, Registry, Truth
from truthdeck.core.truths.registry.lookup import near_duplicates, one_registry, one_truth
from truthdeck.core.truths.registry.read import read_registry
from truthdeck.core.truths.registry.schema import Entry

Fields = Mapping[str, Any]
"""Values by the names of the format. None or an empty value removes a field."""


class Refused(TruthdeckError):
    """The request is sound, but the state of the truths does not allow it."""


class Conflict(TruthdeckError):
    """Someone else has changed a field that an edit would set."""

    def __init__(self, message: str, now: Truth) -> None:
        super().__init__(message)
        self.now = now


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


def add_truth(
    library: Library,
    fields: Fields,
    *,
    registry: str | None = None,
    prefix: str | None = None,
    today: date | None = None,
) -> Edited:
    """Add a truth, and warn of what is wrong with it or much like it."""
    edited = add_truths(library, [fields], registry=registry, prefix=prefix, today=today)
    added = edited.truth
    warnings = [
        f"{added.id} is much like {twin.name}: {twin.summary}"
        for twin in near_duplicates(library, added.statement)
    ]
    if added.status == "current" and not added.evidence:
        warnings.append(f"{added.id} is current, yet has no evidence")
    return replace(edited, warnings=(*warnings, *_warnings(library, added), *edited.warnings))


def add_truths(
    library: Library,
    entries: Sequence[Fields],
    *,
    registry: str | Sequence[str] | None = None,
    prefix: str | None = None,
    today: date | None = None,
) -> Edited:
    """Add truths as one undo step, with one write for each registry.

    `registry` names one for all entries, or one for each. Unless its fields say otherwise, a truth
    is tentative and has the next free id and the registry's usual scope.
    """
    names = [registry] * len(entries) if registry is None or isinstance(registry, str) else registry
    batches: dict[Registry, list[Written]] = {}
    for name, fields in zip(names, entries, strict=True):
        given = {field: value for field, value in validated(fields).items() if value}
        if "statement" not in given:
            raise TruthdeckError("a truth needs a statement")
        target = one_registry(library, name, given.get("id") or prefix)
        batches.setdefault(target, []).append(given)

    def append(batch: list[Written], now: Registry) -> list[Revision]:
        truths, end = every_truth(library, now), len(now.truths) + now.unreadable_entries
        added: list[Written] = []
        for given in batch:
            require_free(given.get("id"), truths)
            start = f"{prefix.rstrip('-')}-" if prefix else usual_prefix(now, given.get("tags", ()))
            free_id = next_id(start, truths, [entry["id"] for entry in added])
            usual = {"id": free_id, "status": "tentative", "scope": usual_scope(now)}
            added.append(with_fields({}, usual | given))
        return [Revision(end + at, None, entry) for at, entry in enumerate(added)]

    changes = []
    for target, batch in batches.items():
        with taking_ids(library, target):
            revise = partial(append, batch)
            changes.append(
                change_registry(target.path, library.root, today or date.today(), revise)
            )
    added = tuple(c.truth_at(revision.position) for c in changes for revision in c.revisions)
    if not added:
        return Edited((), "there was nothing to add", changed=False)
    what = added[0].id if len(added) == 1 else counted(len(added), "truth")
    warnings = recorded(library, f"add {what}", changes)
    if library.unread:
        warnings.append(f"{added[0].id} may be taken in {library.unread}, which could not be read")
    where = ", ".join(target.name for target in batches)
    statuses = " or ".join(sorted({str(truth.status) for truth in added}))
    return Edited(added, f"added {what} to {where} as {statuses}", tuple(warnings))


def edit_truth(
    library: Library,
    truth: Truth | str,
    fields: Fields | Callable[[Truth], Fields],
    today: date | None = None,
) -> Edited:
    """Set fields of a truth.

    Fixed values are refused where someone has changed the same field since `truth` was read.
    A function is given the truth as it is now, so what it returns builds on their change.
    """
    seen = one_truth(library, truth)

    def checked(now: Truth) -> Fields:
        wanted = validated(fields(now) if callable(fields) else _over(fields, seen, now))
        if wanted.get("id", now.id or None) != (now.id or None):
            raise TruthdeckError("an id is changed with `truthdeck truths renumber`")
        after = now.model_copy(update=_typed(wanted))
        if not after.statement and now.statement and after.status != "deprecated":
            raise TruthdeckError("a truth needs a statement; deprecate it if it no longer holds")
        if after.superseded_by != now.superseded_by:
            _require_successors(library, after)
        if after.status == "current" != now.status:
            _require_proof(library, after)
        return wanted

    return _set(library, seen, "edit", "edited {}", checked, today)


def add_evidence(
    library: Library, truth: Truth | str, evidence: str, today: date | None = None
) -> Edited:
    def extended(now: Truth) -> Fields:
        return {"evidence": list(dict.fromkeys([*now.evidence, evidence.strip()]))}

    done = "added evidence to {}"
    return _set(library, one_truth(library, truth), "add evidence to", done, extended, today)


def verify(
    library: Library, truth: Truth | str, by: str | None = None, today: date | None = None
) -> Edited:
    """Record that someone has found the truth to hold today, with its evidence as it now is."""
    today = today or date.today()
    name = by or user_name(library.root)

    def stamped(now: Truth) -> Fields:
        if now.status == "deprecated":
            raise Refused(f"{now.name} is deprecated, so there is nothing to verify")
        hashes = recorded_hashes(follow(now, Places(library)))
        return {"last_verified": today, "verified_by": name, "verified_hashes": hashes}

    return _set(library, one_truth(library, truth), "verify", "verified {}", stamped, today)


def promote(library: Library, truth: Truth | str, today: date | None = None) -> Edited:
    def current(now: Truth) -> Fields:
        if now.status == "deprecated":
            raise Refused(f"{now.name} is deprecated; make it tentative first, or add a new truth")
        if now.status != "current":
            _require_proof(library, now)
        return {"status": "current"}

    return _set(library, one_truth(library, truth), "promote", "{} is current", current, today)


def deprecate(
    library: Library,
    truth: Truth | str,
    by: str | None = None,
    note: str = "",
    today: date | None = None,
) -> Edited:
    successors = [truth.id for truth in library.with_id(by or "")]

    def retired(now: Truth) -> Fields:
        fields = {"status": "deprecated", "notes": f"{now.notes}\n{note}"}
        if by:
            fields["superseded_by"] = successors[0] if successors else by
            _require_successors(library, now.model_copy(update=fields))
        return fields

    return _set(library, one_truth(library, truth), "deprecate", "deprecated {}", retired, today)


def undo(library: Library, today: date | None = None) -> Edited:
    label = undo_journal.take_back(library.root, today or date.today())
    if label is None:
        raise Refused("there is no edit to undo in this project")
    return Edited((), f"undid: {label}")


def taking_ids(library: Library, registry: Registry) -> AbstractContextManager[None]:
    """Ids are unique across registries, so whoever takes one holds the project folder's lock."""
    # A lock covers a folder, and writing a registry takes that of its own.
    in_root = registry.path.resolve().parent == library.root.resolve()
    return nullcontext() if in_root else locked(library.root / "ids")


def every_truth(library: Library, now: Registry) -> list[Truth]:
    """The truths of a registry that is being written, and the others' as they are this moment."""
    others = (read_registry(r.path, library.root) for r in library.registries if r.name != now.name)
    return [truth for registry in (now, *others) for truth in registry.truths]


def recorded(library: Library, label: str, changes: Sequence[Change]) -> list[str]:
    """Put changes in the undo journal. They stand even if that fails, with the warning returned."""
    try:
        undo_journal.record(library.root, label, changes)
    except TruthdeckError as error:
        return [f"this edit cannot be undone: {error}"]
    return []


def _set(
    library: Library,
    seen: Truth,
    verb: str,
    done: str,
    fields: Callable[[Truth], Fields],
    today: date | None,
) -> Edited:
    def revise(registry: Registry) -> list[Revision]:
        now = find_again(registry, seen)
        return [revision_of(now, fields(now))]

    path = library.registry_of(seen).path
    change = change_registry(path, library.root, today or date.today(), revise)
    if not change.revisions:
        truth = find_again(change.registry, seen)
        message = f"{truth.name} is like that already; nothing was written"
        return Edited((truth,), message, tuple(_warnings(library, truth)), changed=False)
    truth = change.truth_at(change.revisions[0].position)
    warnings = _warnings(library, truth) + recorded(library, f"{verb} {truth.name}", [change])
    return Edited((truth,), done.format(truth.name), tuple(warnings))


def _over(fields: Fields, seen: Truth, now: Truth) -> Fields:
    """The fields that differ from `seen`, provided that `now` has not changed them otherwise."""
    clean = validated(fields)
    wanted = _typed(clean)
    mine = {field: value for field, value in wanted.items() if value != getattr(seen, field)}
    for field, value in mine.items():
        if getattr(now, field) not in (getattr(seen, field), value):
            raise Conflict(
                f"`{field}` of {now.name} was changed meanwhile; nothing was written", now
            )
    return {field: clean[field] for field in mine}


def _typed(fields: Fields) -> dict[str, Any]:
    entry = Entry.model_validate({field: value for field, value in fields.items() if value})
    return {field: getattr(entry, field) for field in fields}


def _warnings(library: Library, truth: Truth) -> list[str]:
    findings = [*in_entry(truth), *_unsound(library, truth)]
    return [f"{truth.name}: {finding.message}" for finding in findings]


def _require_successors(library: Library, truth: Truth) -> None:
    for successor in truth.successors:
        if not library.with_id(successor):
            raise TruthdeckError(f"no truth has the id {successor}; add the successor first")
    if leads_to(library, truth.successors, truth.id):
        raise TruthdeckError(
            f"{truth.superseded_by} leads back to {truth.id}, so cannot succeed it"
        )


def _require_proof(library: Library, truth: Truth) -> None:
    if unread := [field for field in truth.refused if field in ("evidence", "checks")]:
        raise Refused(f"{truth.name} cannot be current: its `{unread[0]}` cannot be read")
    if not truth.evidence:
        raise Refused(f"{truth.name} cannot be current: it has no evidence; add some first")
    if faults := [finding.message for finding in _unsound(library, truth)]:
        raise Refused(f"{truth.name} cannot be current: {'; '.join(faults)}")


def _unsound(library: Library, truth: Truth) -> list[Finding]:
    if truth.status == "deprecated":
        return []
    places = Places(library)
    return list(unsound(truth, follow(truth, places), prove([truth], places)[truth.key]))
