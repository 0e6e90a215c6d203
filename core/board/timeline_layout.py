"""Commitments laid out in lanes over time, with the links between them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from truthdeck.core.board.commitment import LIVE, Commitment, oldest_first
from truthdeck.core.board.events import BIRTHS, REVISIONS, UNENTITLED, Event
from truthdeck.core.board.state import Board
from truthdeck.core.board.store import Store

NO_TOPIC = "no topic"
# Up to this many commitments, each support and denial gets room of its own on the axis.
_FEW = 40


Link = tuple[str, str, str]
"""The kind (revision, conflict or past conflict), and the ids of the earlier and the later."""


@dataclass(eq=False)
class Family:
    """Commitments that have replaced or opposed one another, oldest first."""

    store: Store
    members: list[Commitment]
    contested: bool = False
    """Whether any two of them are in an open conflict."""

    @cached_property
    def links(self) -> list[Link]:
        return _links(self.store, self.members)

    @property
    def lane(self) -> str:
        first = self.members[0]
        for entry in first.scope:
            if entry.startswith("topic:"):
                return entry[6:].strip() or NO_TOPIC
        return next(iter(first.pins), "") or NO_TOPIC

    @cached_property
    def rows(self) -> dict[str, int]:
        return {member.id: row for row, member in enumerate(self.members)}

    @property
    def events(self) -> list[Event]:
        events = {e.number: e for member in self.members for e in self.store.events_of(member)}
        return [events[number] for number in sorted(events)]


@dataclass(frozen=True, eq=False)
class Lane:
    name: str
    families: list[Family]


@dataclass(frozen=True)
class Axis:
    """Time, spaced evenly by events. On a linear scale, idle hours would take all the room."""

    moments: Sequence[datetime]

    def position(self, ts: datetime) -> float:
        """From 0, for the first moment, to 1 for the last."""
        index = bisect_right(self.moments, ts) - 1
        if index < 0:
            return 0
        if index == len(self.moments) - 1:
            return 1 if index else 0
        before, after = self.moments[index : index + 2]
        return (index + (ts - before) / (after - before)) / (len(self.moments) - 1)


def lanes(board: Board, shown: Iterable[Commitment]) -> list[Lane]:
    """Those with an open conflict first, then the one in which a commitment began last."""
    by_store: dict[str, list[Commitment]] = {store.name: [] for store in board.stores}
    for commitment in shown:
        by_store[commitment.store].append(commitment)
    named: dict[str, list[Family]] = {}
    for store in board.stores:
        where = "" if store.label == "." else f"{store.label}: "
        for family in families(store, by_store[store.name]):
            named.setdefault(where + family.lane, []).append(family)
    found = [
        Lane(name, sorted(within, key=_urgency, reverse=True)) for name, within in named.items()
    ]
    return sorted(found, key=lambda lane: _urgency(lane.families[0]), reverse=True)


def axis(board: Board, shown: Sequence[Commitment], more: Iterable[datetime] = ()) -> Axis:
    moments = {commitment.ts for commitment in shown}.union(more)
    if len(shown) <= _FEW:
        events = (
            e for commitment in shown for e in board.store_of(commitment).events_of(commitment)
        )
        moments.update(event.ts for event in events if is_mark(event))
    elif board.events:
        moments.add(board.events[-1].ts)
    return Axis(sorted(moments))


def is_mark(event: Event) -> bool:
    """Whether an event is drawn on a commitment's line. Those that create it are not."""
    automatic = event.op == "CHALLENGE" and event.detail == UNENTITLED
    return event.op not in BIRTHS and event.op != "SETTLE" and not automatic


def lineage(store: Store, commitment: Commitment) -> Family:
    everyone = families(store, list(store.records.by_id.values()))
    return next(family for family in everyone if commitment.id in family.rows)


def families(store: Store, shown: Sequence[Commitment]) -> list[Family]:
    """Group linked commitments, by union-find."""
    parents: dict[str, str] = {}

    def root(id_: str) -> str:
        while id_ in parents:
            parents[id_] = parents.get(parents[id_], parents[id_])
            id_ = parents[id_]
        return id_

    links = _links(store, shown)
    for _, earlier, later in links:
        if (kept := root(earlier)) != (joined := root(later)):
            parents[joined] = kept
    groups: dict[str, list[Commitment]] = defaultdict(list)
    for commitment in shown:
        groups[root(commitment.id) if commitment.id in parents else commitment.id].append(
            commitment
        )
    contested = {root(earlier) for kind, earlier, _ in links if kind == "conflict"}
    return [Family(store, members, id_ in contested) for id_, members in groups.items()]


def ending(store: Store, commitment: Commitment) -> datetime | None:
    """When an ended commitment ended, if its successor or the log says."""
    if successor := store.records.by_id.get(commitment.superseded_by or ""):
        return successor.ts
    for event in reversed(store.events_of(commitment)):
        if event.op == "RETRACT" or (event.op in REVISIONS and event.against == commitment.id):
            return event.ts
    return None


def _links(store: Store, shown: Sequence[Commitment]) -> list[Link]:
    # `supersedes` keeps only the last of several, so the edge is taken from the other end.
    links = [("revision", c.id, c.superseded_by) for c in shown if c.superseded_by]
    unlinked = {c.id for c in shown if not c.superseded_by and c.status not in LIVE}
    links += (
        ("revision", c.supersedes, c.id) for c in shown if c.supersedes and c.supersedes in unlinked
    )
    logged = store.log.by_op.get("BRANCH-CONFLICT", ())
    links += (("past conflict", event.against, event.commitment_id) for event in logged)
    ids = {commitment.id for commitment in shown}
    for conflict in store.conflicts:
        for member in conflict.members[1:]:
            # One rival for each is enough to show the group as joined.
            rivals = (other for other in conflict.members if conflict.opposed(member, other))
            if member.id in ids and (rival := next(rivals, None)):
                earlier, later = sorted((member, rival), key=oldest_first)
                links.append(("conflict", earlier.id, later.id))
    return [link for link in links if link[1] in ids and link[2] in ids]


def _urgency(family: Family) -> tuple[bool, datetime]:
    return family.contested, family.members[-1].ts
