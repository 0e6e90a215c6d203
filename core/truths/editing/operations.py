"""Add, edit, verify, promote and deprecate truths. Each rereads the file, and can be undone."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import counted
from truthdeck.core.truths.editing import undo_journal
from truthdeck.core.truths.editing.defaults import next_id, require_free, usual_prefix, usual_scope
from truthdeck.core.truths.editing.registry_writer import (
    Revision,
    Written,
    change_registry,
    validated,
    with_fields,
)
from truthdeck.core.truths.editing.steps import Edited as Edited
from truthdeck.core.truths.editing.steps import (
    Fields,
    every_truth,
    faults_of,
    finish_edit,
    require_writable,
    set_fields,
    taking_ids,
    warnings_of,
)
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.resolve import follow
from truthdeck.core.truths.evidence.verified_fields import (
    is_lost,
    part_hashes,
    verified_fields,
    with_moves_followed,
)
from truthdeck.core.truths.git import user_name
from truthdeck.core.truths.health.findings import leads_to
from truthdeck.core.truths.registry.library import Library, Registry, Truth
from truthdeck.core.truths.registry.lookup import near_duplicates, one_registry, one_truth
from truthdeck.core.truths.registry.parse import adapter
from truthdeck.core.truths.registry.schema import Entry
from truthdeck.core.truths.rendering.sync import refresh_renderings


class Refused(TruthdeckError):
    """The request is valid, but the truth's state does not allow it."""


class Conflict(TruthdeckError):
    """Someone else has changed a field that an edit would set."""

    def __init__(self, message: str, now: Truth) -> None:
        super().__init__(message)
        self.now = now


def add_truth(
    library: Library, fields: Fields, *, registry: str | None = None, prefix: str | None = None
) -> Edited:
    """Add a truth, and warn of what is wrong with it or similar to it."""
    edited = add_truths(library, [fields], registry=registry, prefix=prefix)
    added = edited.truth
    warnings = [
        f"{added.id} is very similar to {twin.name}: {twin.summary}"
        for twin in near_duplicates(library, added.statement)
    ]
    if added.status == "current" and not added.evidence:
        warnings.append(f"{added.id} is current, but has no evidence")
    return replace(edited, warnings=(*warnings, *warnings_of(library, [added]), *edited.warnings))


def add_truths(
    library: Library,
    entries: Sequence[Fields],
    *,
    registry: str | Sequence[str] | None = None,
    prefix: str | None = None,
) -> Edited:
    """Add truths as one undo step, with one write for each registry.

    `registry` names one for all entries, or one for each. Unless its fields say otherwise, a truth
    is tentative and has the next free id and the registry's usual scope.
    """
    names = [registry] * len(entries) if registry is None or isinstance(registry, str) else registry
    batches: dict[Registry, list[Written]] = {}
    places = Places(library)
    for name, fields in zip(names, entries, strict=True):
        given = {field: value for field, value in validated(fields).items() if value}
        if "statement" not in given:
            raise TruthdeckError("a truth needs a statement")
        target = one_registry(library, name, given.get("id") or prefix)
        batches.setdefault(target, []).append(given | _cited_lines(given, target, places))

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

    require_writable(library, batches)
    what, changes = counted(len(entries), "truth"), []
    try:
        for target, batch in batches.items():
            with taking_ids(library, target):
                revise = partial(append, batch)
                changes.append(change_registry(target.path, library.root, revise))
    except TruthdeckError:
        finish_edit(library, f"add some of {what}", changes)
        raise
    added = tuple(c.truth_at(revision.position) for c in changes for revision in c.revisions)
    if not added:
        return Edited((), "there was nothing to add", changed=False)
    what = added[0].id if len(added) == 1 else what
    warnings = finish_edit(library, f"add {what}", changes)
    if library.unread:
        warnings.append(f"{added[0].id} may be taken in {library.unread}, which could not be read")
    where = ", ".join(target.name for target in batches)
    statuses = " or ".join(sorted({str(truth.status) for truth in added}))
    return Edited(added, f"added {what} to {where} as {statuses}", tuple(warnings))


def _cited_lines(fields: Written, registry: Registry, places: Places) -> Written:
    """Cited lines are recorded at once, so that they are followed until the first `verify` too."""
    evidence = tuple(fields.get("evidence", ()))
    new = Truth(evidence=evidence, registry=registry.name, line=0, position=0, key="", written={})
    parts = part_hashes(each for each in follow(new, places) if each.citation.lines)
    return {"verified_parts": parts} if parts else {}


def edit_truth(
    library: Library, truth: Truth | str, fields: Fields | Callable[[Truth], Fields]
) -> Edited:
    """Set fields of a truth.

    Fixed values are refused where someone has changed the same field since `truth` was read.
    A function is given the truth as it is now, so what it returns builds on their change.
    """
    seen = one_truth(library, truth)

    def checked(now: Truth) -> Fields:
        wanted = validated(fields(now) if callable(fields) else _changed_fields(fields, seen, now))
        if wanted.get("id", now.id or None) != (now.id or None):
            raise TruthdeckError("to change an id, use `truthdeck truths renumber`")
        after = replace(now, **_typed(wanted))
        if not after.statement and now.statement and after.status != "deprecated":
            raise TruthdeckError("a truth needs a statement; deprecate it if it no longer holds")
        if after.superseded_by != now.superseded_by:
            _require_successors(library, after)
        if after.status == "current" != now.status:
            _require_proof(library, after)
        return wanted

    return set_fields(library, [seen], "edit", "edited {}", checked)


def add_evidence(library: Library, truth: Truth | str, evidence: str) -> Edited:
    def extended(now: Truth) -> Fields:
        return {"evidence": list(dict.fromkeys([*now.evidence, evidence.strip()]))}

    done = "added evidence to {}"
    return set_fields(library, [truth], "add evidence to", done, extended)


def verify(library: Library, *truths: Truth | str, by: str | None = None) -> Edited:
    """Record that someone has found these truths to hold today, with their evidence as it is."""
    stamped = partial(_verified, Places(library), by or user_name(library.root))
    return set_fields(library, truths, "verify", "verified {}", stamped)


def confirm(library: Library, truth: Truth | str) -> Edited:
    """Verify and promote a truth, as one undo step."""
    places, name = Places(library), user_name(library.root)

    def confirmed(now: Truth) -> Fields:
        return {**_promoted(library, now), **_verified(places, name, now)}

    return set_fields(library, [truth], "confirm", "{} is verified and current", confirmed)


def _verified(places: Places, name: str, now: Truth) -> Fields:
    if now.status == "deprecated":
        raise Refused(f"{now.name} is deprecated, so there is nothing to verify")
    now = with_moves_followed(now, places)
    evidence = follow(now, places)
    if lost := [each.written for each in evidence if is_lost(each)]:
        raise Refused(
            f"{now.name} cannot be verified: the lines that {lost[0]} cited are gone;"
            " cite other lines, or deprecate the truth"
        )
    stamp = {"last_verified": date.today(), "verified_by": name, "checks": now.checks}
    return stamp | verified_fields(now, evidence, places)


def fix_evidence(library: Library, truths: Iterable[Truth | str] | None = None) -> Edited:
    """Update the paths and line numbers of what has moved. This verifies nothing."""
    places = Places(library)
    named = library.truths if truths is None else [one_truth(library, each) for each in truths]
    pairs = ((t, with_moves_followed(t, places)) for t in named if t.status != "deprecated")
    moved = [
        (old, new) for old, new in pairs if (old.evidence, old.checks) != (new.evidence, new.checks)
    ]
    if not moved:
        return Edited((), "no evidence has moved; nothing was written", changed=False)

    def followed(now: Truth) -> Fields:
        new = with_moves_followed(now, places)
        fields = ("evidence", "checks", "verified_hashes", "verified_parts", "verified_text")
        return {field: getattr(new, field) for field in fields}

    edited = set_fields(library, [old for old, _ in moved], "fix evidence of", "", followed)
    said = (
        f"{old.name}: {before} is now {after}"
        for old, new in moved
        for before, after in zip(_cited(old), _cited(new), strict=True)
        if before != after
    )
    return replace(edited, message="\n".join(dict.fromkeys(said)))


def _cited(truth: Truth) -> list[str]:
    return [*truth.evidence, *(check.path for check in truth.checks)]


def promote(library: Library, *truths: Truth | str) -> Edited:
    return set_fields(library, truths, "promote", "{} is current", partial(_promoted, library))


def _promoted(library: Library, now: Truth) -> Fields:
    if now.status == "deprecated":
        raise Refused(f"{now.name} is deprecated; make it tentative first, or add a new truth")
    if now.status != "current":
        _require_proof(library, now)
    return {"status": "current"}


def deprecate(
    library: Library, truth: Truth | str, by: str | None = None, note: str = ""
) -> Edited:
    successors = [truth.id for truth in library.with_id(by or "")]

    def retired(now: Truth) -> Fields:
        fields = {"status": "deprecated", "notes": f"{now.notes}\n{note}"}
        if by:
            fields["superseded_by"] = successors[0] if successors else by
            _require_successors(library, replace(now, superseded_by=fields["superseded_by"]))
        return fields

    return set_fields(library, [truth], "deprecate", "deprecated {}", retired)


def undo(library: Library) -> Edited:
    label = undo_journal.undo_latest(library.root)
    if label is None:
        raise Refused("there is no edit to undo in this project")
    return Edited((), f"undid: {label}", tuple(refresh_renderings(library)))


def _changed_fields(fields: Fields, seen: Truth, now: Truth) -> Fields:
    """The fields that differ from `seen`. Raises Conflict if someone else changed one too."""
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
    entry = adapter(Entry).validate_python({k: v for k, v in fields.items() if v})
    return {field: getattr(entry, field) for field in fields}


def _require_successors(library: Library, truth: Truth) -> None:
    for successor in truth.successors:
        if not library.with_id(successor):
            raise TruthdeckError(f"no truth has the id {successor}; add the successor first")
    if leads_to(library, truth.successors, truth.id):
        raise TruthdeckError(
            f"{truth.superseded_by} leads back to {truth.id}, so it cannot replace it"
        )


def _require_proof(library: Library, truth: Truth) -> None:
    if unread := [field for field in truth.refused if field in ("evidence", "checks")]:
        raise Refused(f"{truth.name} cannot be current: its `{unread[0]}` cannot be read")
    if not truth.evidence:
        raise Refused(f"{truth.name} cannot be current: it has no evidence; add some first")
    if faults := [finding.message for finding in faults_of(library, [truth])]:
        raise Refused(f"{truth.name} cannot be current: {'; '.join(faults)}")
