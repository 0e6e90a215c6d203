"""Work out the change that each user action would make to a store. Nothing here writes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from truthdeck.core.board.change import Change
from truthdeck.core.board.commitment import Commitment, pins_in
from truthdeck.core.board.conflicts import Conflict, collide, waivers_in
from truthdeck.core.board.new_claim import Draft, clean, draft
from truthdeck.core.board.store import Store
from truthdeck.core.errors import TruthdeckError

Plan = Callable[[Store], Change]
"""Made once for the preview, and again under the lock on freshly read records."""
Addition = tuple[Draft, Sequence[Commitment]]
"""A new claim, with the commitments that it replaces."""


def keep(store: Store, id_: str, reason: str = "") -> Change:
    """Settle a conflict for one side. Records that agree with it stay."""
    side = _live(store, id_)
    rivals = _conflict(store, side).rivals(side)
    change = Change(title=f"keep {id_}", reason=clean(reason))
    if side.backed:
        retracted = tuple(rival.id for rival in rivals)
        return _with_settled(store, replace(change, retracted=retracted, supported=(id_,)))
    # The side has no backing, so it is replaced by a copy that the user backs.
    endorsed = Draft(side.claim, side.scope, side.kind, change.reason)
    return add(store, change, [(endorsed, [*rivals, side])])


def replace_all(store: Store, id_: str, new: Draft) -> Change:
    """Settle a conflict with one new claim in the place of every side."""
    sides = _conflict(store, _live(store, id_)).members
    change = Change(title=f"replace the conflict of {id_}", reason=new.note)
    return add(store, change, [(with_tags(new, sides), sides)])


def let_all_hold(store: Store, id_: str, claims: Mapping[str, str], reason: str = "") -> Change:
    """Settle a conflict by narrowing each side, with the new claim given for it if any.

    The rival pins go. The gate looks at values and not at keys, so `db.dev=sqlite` beside
    `db.prod=postgresql` would still have it deny both.
    """
    conflict = _conflict(store, _live(store, id_))
    if strangers := claims.keys() - conflict.ids:
        raise TruthdeckError(f"{min(strangers)} is not a side of this conflict")
    change = Change(title=f"let both hold in the conflict of {id_}", reason=clean(reason))
    narrower = []
    for side in conflict.members:
        scope = tuple(e for e in side.scope if pins_in([e]).keys().isdisjoint(conflict.keys))
        claim = draft(claims[side.id]).claim if side.id in claims else side.claim
        narrower.append((Draft(claim, scope, side.kind, change.reason), [side]))
    return add(store, change, narrower)


def assert_claim(store: Store, new: Draft) -> Change:
    """Record the user's claim. As in scorekeeper, it replaces those whose pins it contradicts."""
    change = Change(title=f"assert “{new.claim}”", reason=new.note)
    said = new.claim.lower()
    repeats = [c for c in store.live if c.claim.strip().lower() == said]
    if not repeats:
        return add(store, change, [(new, [])])
    old = repeats[-1]
    if old.source == "user_utterance" and set(new.scope) <= set(old.scope):
        return replace(change, supported=(old.id,))
    repinned = pins_in(new.scope)
    kept = (entry for entry in old.scope if pins_in([entry]).keys().isdisjoint(repinned))
    scope = tuple(dict.fromkeys((*kept, *new.scope)))
    return add(store, change, [(replace(new, scope=scope), repeats)])


def supersede(store: Store, id_: str, new: Draft) -> Change:
    """Replace a commitment. Its topics carry over; its pins belonged to the old claim."""
    old = _live(store, id_)
    change = Change(title=f"supersede {id_}", reason=new.note)
    return add(store, change, [(with_tags(new, [old]), [old])])


def retract(store: Store, id_: str, reason: str = "") -> Change:
    retracted = (_live(store, id_).id,)
    change = Change(title=f"retract {id_}", retracted=retracted, reason=clean(reason))
    return _with_settled(store, change)


def challenge(store: Store, id_: str, reason: str = "") -> Change:
    """Ask what backs a commitment. It stays in force."""
    challenged = (_live(store, id_).id,)
    return Change(title=f"challenge {id_}", challenged=challenged, reason=clean(reason))


def repair(store: Store) -> Change:
    """Make active again each record that is `conflicted` with no live rival."""
    if not store.stale:
        raise TruthdeckError("no record is left conflicted without a live rival; nothing to repair")
    return Change(title="repair", settled=tuple(record.id for record in store.stale))


def fresh_ids(store: Store, count: int, now: datetime) -> list[str]:
    """Ids that appear in no record and no log line."""
    from scorekeeper import new_id

    stems = (name.removesuffix(".yaml") for name in store.records.strays)
    taken = [*store.records.by_id, *store.log.by_id, *stems]
    for _ in range(count):
        taken.append(new_id(taken, now))
    return taken[len(taken) - count :]


def _live(store: Store, id_: str) -> Commitment:
    record = store.records.by_id.get(id_)
    if record is None:
        raise TruthdeckError(f"{id_} is not in {store.name}")
    if not record.live:
        by = f" by {record.superseded_by}" if record.superseded_by else ""
        raise TruthdeckError(f"{id_} is already {record.status}{by}, so nothing was written")
    return record


def _conflict(store: Store, side: Commitment) -> Conflict:
    if conflict := store.conflict_of.get(side.id):
        return conflict
    if side in store.stale:
        raise TruthdeckError(f"{side.id} has no live rival; `truthdeck board repair` clears it")
    raise TruthdeckError(f"{side.id} is in no open conflict; `truthdeck board` lists them")


def with_tags(new: Draft, old: Iterable[Commitment]) -> Draft:
    """Tags such as `repo:core` carry over, and so do topics unless the draft has its own."""
    retitled = any(entry.startswith("topic:") for entry in new.scope)
    ending = ("attr:", "path:", "topic:") if retitled else ("attr:", "path:")
    tags = (entry for record in old for entry in record.scope if not entry.startswith(ending))
    return replace(new, scope=(*dict.fromkeys(tags), *new.scope))


def add(store: Store, change: Change, drafts: Sequence[Addition]) -> Change:
    """Add each draft as the user's claim. It supersedes its listed records and any rival pin."""
    now, waivers = datetime.now(UTC), waivers_in(store.log)
    named = {old.id for _, olds in drafts for old in olds} | set(change.retracted)
    others = [c for c in store.live if c.id not in named]
    added, waived = [], []
    superseded: dict[str, str] = {}
    for id_, (new, olds) in zip(fresh_ids(store, len(drafts), now), drafts, strict=True):
        kind = new.kind or (olds[-1].kind if olds else "decision")
        record = Commitment(
            store=store.name,
            id=id_,
            ts=now,
            session="",
            claim=new.claim,
            kind=kind,
            scope=new.scope,
            pins=pins_in(new.scope),
            source="user_utterance",
            note=new.note,
        )
        rivals = []
        for other in others:
            if collide(record, other):
                if any((old.id, other.id) in waivers for old in olds):
                    waived.append((id_, other.id))
                else:
                    rivals.append(other)
        replaced = [*rivals, *olds]
        same = (c for old in olds if old.claim == new.claim for c in old.consequences)
        last = replaced[-1].id if replaced else None
        added.append(record._replace(supersedes=last, consequences=tuple(same)))
        superseded |= {old.id: id_ for old in replaced}
    change = replace(change, added=tuple(added), superseded=superseded, waived=tuple(waived))
    return _with_settled(store, change)


def _with_settled(store: Store, change: Change) -> Change:
    """Add to a change the records whose rivals it ends, so that they become active again."""
    ended = {*change.superseded, *change.retracted}
    touched = {store.conflict_of[id_].key for id_ in ended if id_ in store.conflict_of}
    settled = tuple(
        record.id
        for record in store.live
        if record.id not in ended
        and (
            not ended.isdisjoint(record.incompatible_with)
            or (
                record.status == "conflicted"
                and record.id in store.conflict_of
                and store.conflict_of[record.id].key in touched
            )
        )
    )
    return replace(change, settled=settled)
