"""Which live commitments contradict each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from truthdeck.core.board.commitment import LIVE, Commitment, oldest_first
from truthdeck.core.board.events import Event, Log
from truthdeck.core.text import one_line

Waivers = Set[tuple[str, str]]


@dataclass(frozen=True)
class Conflict:
    """Live commitments that cannot all hold. Two of a larger group may agree with each other."""

    members: tuple[Commitment, ...]
    """Oldest first."""
    keys: tuple[str, ...]
    """The pinned keys on which they differ. Empty when a model judged the claims incompatible."""
    reasons: tuple[str, ...]
    """Why, as scorekeeper logged it."""
    waivers: Waivers

    @property
    def store(self) -> str:
        return self.members[0].store

    @property
    def key(self) -> str:
        """The same for as long as the conflict is open, whoever joins it."""
        return f"{self.store}:{self.members[0].id}"

    @property
    def ids(self) -> list[str]:
        return [member.id for member in self.members]

    @cached_property
    def recorded(self) -> bool:
        """False for rival pins that no status records, as after a hand edit or a merge."""
        ids = set(self.ids)
        return any(
            m.status == "conflicted" and ids & set(m.incompatible_with) for m in self.members
        )

    @property
    def summary(self) -> str:
        """One line: `persistence.primary_db: postgresql vs mongodb`, or else the claims."""
        if self.keys:
            sides, subject = self.values(self.keys[0]), f"{self.keys[0]}: "
        else:
            sides, subject = [f"“{member.claim}”" for member in self.members], ""
        more = f" vs {len(sides) - 3:,} more" if len(sides) > 3 else ""
        return one_line(subject + " vs ".join(sides[:3]) + more)

    def values(self, key: str) -> list[str]:
        return list(dict.fromkeys(m.pins[key] for m in self.members if key in m.pins))

    def rivals(self, side: Commitment) -> list[Commitment]:
        """The members that cannot hold together with `side`."""
        return [other for other in self.members if self.opposed(side, other)]

    def opposed(self, one: Commitment, other: Commitment) -> bool:
        if one.id == other.id:
            return False
        return _named(one, other) or (
            collide(one, other) and (one.id, other.id) not in self.waivers
        )

    def to_json(self) -> dict[str, object]:
        return {
            "ids": self.ids,
            "store": self.store,
            "summary": self.summary,
            "recorded": self.recorded,
            "pins": {
                key: {m.id: m.pins[key] for m in self.members if key in m.pins} for key in self.keys
            },
            "reasons": self.reasons,
        }


def collide(one: Commitment, other: Commitment) -> bool:
    return any(other.pins.get(key, value) != value for key, value in one.pins.items())


def waivers_in(log: Log) -> Waivers:
    """The pairs whose rival pins scorekeeper allowed (COEXIST), each in both orders."""
    pairs = {(event.commitment_id, event.against) for event in log.by_op.get("COEXIST", ())}
    return frozenset(pairs | {(b, a) for a, b in pairs})


def live_rivals(commitment: Commitment, records: Mapping[str, Commitment]) -> list[str]:
    """The ids in `incompatible_with` that are still live. scorekeeper never drops the others."""
    named = (records.get(id_) for id_ in commitment.incompatible_with if id_ != commitment.id)
    return [rival.id for rival in named if rival and rival.live]


def find_conflicts(
    records: Mapping[str, Commitment], log: Log, waivers: Waivers
) -> tuple[Conflict, ...]:
    live = [record for record in records.values() if record.status in LIVE]
    neighbours: dict[str, set[str]] = defaultdict(set)
    for one, other in (*_recorded_pairs(live, records), *_pinned_pairs(live, waivers)):
        neighbours[one].add(other)
        neighbours[other].add(one)
    groups = [
        sorted((records[id_] for id_ in group), key=oldest_first) for group in _groups(neighbours)
    ]
    groups.sort(key=lambda members: oldest_first(members[0]))
    logged: dict[str, list[Event]] = defaultdict(list)
    for event in log.by_op.get("BRANCH-CONFLICT", ()):
        logged[event.commitment_id].append(event)
    return tuple(
        Conflict(tuple(members), _keys(members), _reasons(members, logged), waivers)
        for members in groups
    )


def _named(one: Commitment, other: Commitment) -> bool:
    named = other.id in one.incompatible_with or one.id in other.incompatible_with
    return named and "conflicted" in (one.status, other.status)


def _recorded_pairs(
    live: Iterable[Commitment], records: Mapping[str, Commitment]
) -> Iterator[tuple[str, str]]:
    for record in live:
        if record.incompatible_with:
            for id_ in live_rivals(record, records):
                if _named(record, records[id_]):
                    yield record.id, id_


def _pinned_pairs(live: Sequence[Commitment], waivers: Waivers) -> Iterator[tuple[str, str]]:
    """Enough pairs to join each key's rivals into one group. All pairs could be millions."""
    first: dict[str, str] = {}
    holders: dict[str, dict[str, list[str]]] = {
        key: {}
        for record in live
        for key, value in record.pins.items()
        if first.setdefault(key, value) != value
    }
    for record in live if holders else ():
        for key, value in record.pins.items():
            if key in holders:
                holders[key].setdefault(value, []).append(record.id)
    for by_value in holders.values():
        opposed = [
            id_
            for value, ids in by_value.items()
            for id_ in ids
            if any(
                (id_, rival) not in waivers
                for other, rivals in by_value.items()
                if other != value
                for rival in rivals
            )
        ]
        yield from ((opposed[0], id_) for id_ in opposed[1:])


def _groups(neighbours: Mapping[str, set[str]]) -> Iterator[list[str]]:
    seen: set[str] = set()
    for start in neighbours:
        if start not in seen:
            seen.add(start)
            group = [start]
            for id_ in group:
                group += neighbours[id_] - seen
                seen |= neighbours[id_]
            yield group


def _keys(members: list[Commitment]) -> tuple[str, ...]:
    values: dict[str, set[str]] = defaultdict(set)
    for member in members:
        for key, value in member.pins.items():
            values[key].add(value)
    return tuple(key for key, pinned in values.items() if len(pinned) > 1)


def _reasons(members: list[Commitment], logged: Mapping[str, list[Event]]) -> tuple[str, ...]:
    ids = {member.id for member in members}
    events = (event for member in members for event in logged.get(member.id, ()))
    return tuple(dict.fromkeys(event.detail for event in events if event.against in ids))
