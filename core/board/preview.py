"""Describe a change: its effects on records and pins, and the message for the agent."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from truthdeck.core.board.change import Change
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.conflicts import find_conflicts, waivers_in
from truthdeck.core.board.new_claim import clean
from truthdeck.core.board.store import Store


@dataclass(frozen=True)
class Effect:
    verb: str
    """add, supersede, retract, keep, challenge or settle."""
    id: str
    detail: str


@dataclass(frozen=True)
class Preview:
    change: Change
    effects: tuple[Effect, ...]
    pins: tuple[str, ...]
    """Each pin that changes."""
    warnings: tuple[str, ...]

    def to_json(self) -> dict[str, object]:
        return {
            "change": self.change.title,
            "added": [new.id for new in self.change.added],
            "effects": [vars(effect) for effect in self.effects],
            "pins": self.pins,
            "warnings": self.warnings,
        }


def preview(store: Store, change: Change) -> Preview:
    before = store.records.by_id
    after = change.applied_to(before)
    granted, will_grant = _grants(before.values()), _grants(after.values())
    pins = [
        *_pin_changes(_pinned(before.values()), _pinned(after.values())),
        *(f"path:{path} is now granted" for path in will_grant if path not in granted),
        *(f"path:{path} is no longer granted" for path in granted if path not in will_grant),
    ]
    warnings = []
    if granted and not will_grant:
        warnings.append(
            "The last path: pin ends, so the write-scope wall no longer stops any write."
        )
    if will_grant and not granted:
        warnings.append(
            "This is the first path: pin. With the gate on, writes elsewhere are denied."
        )
    involved = {effect.id for effect in _effects(change, after)}
    waivers = waivers_in(store.log) | {*change.waived, *(pair[::-1] for pair in change.waived)}
    for conflict in find_conflicts(after, store.log, waivers):
        if not involved.isdisjoint(conflict.ids):
            warnings.append(f"A conflict stays open: {conflict.summary}.")
    return Preview(change, tuple(_effects(change, after)), tuple(pins), tuple(warnings))


def finding(change: Change, records: Mapping[str, Commitment]) -> str:
    """What a running agent is told at its next prompt."""
    sentences = {
        "add": "{id} now binds you: '{claim}'.",
        "keep": "{id} still binds you: '{claim}'.",
        "supersede": "{id} was replaced: '{claim}'.",
        "retract": "{id} was retracted; do not build on it: '{claim}'.",
        "challenge": "{id} was challenged; show what backs it, or retract it: '{claim}'.",
        "settle": "{id} is no longer in that conflict.",
    }
    told = [
        sentences[effect.verb].format(id=effect.id, claim=records[effect.id].claim)
        for effect in _effects(change, records)
    ]
    reason = [f"Reason: {change.reason}"] if change.reason else []
    return clean(" ".join(["THE USER CHANGED THE SCOREBOARD:", *told, *reason]))


def _effects(change: Change, after: Mapping[str, Commitment]) -> Iterator[Effect]:
    named = (
        ("add", [new.id for new in change.added]),
        ("keep", change.supported),
        ("supersede", change.superseded),
        ("retract", change.retracted),
        ("challenge", change.challenged),
        ("settle", [id_ for id_ in change.settled if id_ not in change.supported]),
    )
    for verb, ids in named:
        yield from (Effect(verb, id_, after[id_].claim) for id_ in ids if id_ in after)


def _pinned(records: Iterable[Commitment]) -> dict[str, list[str]]:
    values: dict[str, dict[str, None]] = {}
    for record in records:
        if record.live:
            for key, value in record.pins.items():
                values.setdefault(key, {})[value] = None
    return {key: list(found) for key, found in values.items()}


def _pin_changes(before: Mapping[str, list[str]], after: Mapping[str, list[str]]) -> Iterator[str]:
    for key in {**before, **after}:
        old, new = before.get(key, []), after.get(key, [])
        if set(old) != set(new):
            yield f"{key}: {' and '.join(old) or 'no pin'} → {' and '.join(new) or 'no pin'}"


def _grants(records: Iterable[Commitment]) -> dict[str, None]:
    return {
        path: None for record in records if record.live and record.backed for path in record.paths
    }
