"""The board: all of a project's stores at one moment."""

import heapq
import os
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from operator import attrgetter

from truthdeck.core.board.change import Journal
from truthdeck.core.board.commitment import Commitment, oldest_first
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.events import Event
from truthdeck.core.board.guard_status import Alarm, Guard
from truthdeck.core.board.store import Store
from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.text import counted

NO_STORE = "no .scorekeeper/ folder was found in or above this one; run `truthdeck setup --hooks`"


@dataclass(frozen=True, eq=False)
class Board:
    stores: tuple[Store, ...] = ()
    notes: tuple[str, ...] = ()
    """What discovery skipped."""
    as_of: Event | None = None
    """For a board rebuilt from the log, the last event that it takes in."""

    @cached_property
    def commitments(self) -> tuple[Commitment, ...]:
        """All statuses, oldest first."""
        records = chain.from_iterable(store.records.by_id.values() for store in self.stores)
        return tuple(records if len(self.stores) == 1 else sorted(records, key=oldest_first))

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """Each log in its own order, interleaved by time."""
        logs = [store.log.events for store in self.stores if store.log.events]
        return logs[0] if len(logs) == 1 else tuple(heapq.merge(*logs, key=attrgetter("ts")))

    @cached_property
    def conflicts(self) -> tuple[Conflict, ...]:
        """The open ones."""
        return tuple(conflict for store in self.stores for conflict in store.conflicts)

    @cached_property
    def unbacked(self) -> tuple[Commitment, ...]:
        """Live commitments with no source at all: likely hallucinations."""
        return tuple(c for c in self.commitments if c.source == "none" and c.live)

    @property
    def stale(self) -> tuple[Commitment, ...]:
        return tuple(record for store in self.stores for record in store.stale)

    @property
    def guards(self) -> tuple[Guard, ...]:
        return tuple(Guard(store) for store in self.stores)

    @cached_property
    def alarms(self) -> tuple[Alarm, ...]:
        """The serious ones first."""
        alarms = (alarm for guard in self.guards for alarm in guard.alarms)
        return tuple(sorted(alarms, key=lambda alarm: not alarm.grave))

    @cached_property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(problem for store in self.stores for problem in store.problems)

    def store_of(self, item: Commitment | Event | Conflict) -> Store:
        return self._by_name[item.store]

    def store_named(self, name: str | None) -> Store:
        """The store at a path from the project, or in that folder. With None, the only one."""
        if not self.stores:
            raise TruthdeckError(NO_STORE)
        known = ", ".join(store.label for store in self.stores)
        if name is None:
            if len(self.stores) == 1:
                return self.stores[0]
            raise TruthdeckError(f"there are several stores; name one with --store: {known}")
        for store in self.stores:
            names = store.name, store.label, str(store.folder), str(store.folder.parent)
            if os.path.normpath(name) in names:
                return store
        raise TruthdeckError(f"there is no store in {name}; the stores are in: {known}")

    def matching(self, id_: str) -> list[Commitment]:
        """The commitments with this id, which may be given as `c-0008` or `8`."""
        id_ = id_.strip()
        if exact := [s.records.by_id[id_] for s in self.stores if id_ in s.records.by_id]:
            return exact
        counter = id_.lower().removeprefix("c-").lstrip("0")
        return [
            commitment
            for commitment in self.commitments
            if commitment.id == id_.lower()
            or (counter.isdigit() and commitment.id.rpartition("-")[2].lstrip("0") == counter)
        ]

    def find(self, id_: str, store: str | None = None) -> Commitment:
        """The one commitment that an id names."""
        board = Board((self.store_named(store),)) if store or not self.stores else self
        found = board.matching(id_)
        if not found:
            among = counted(len(board.commitments), "commitment")
            unread = "".join(
                f"; not read: {p}" for s in board.stores for p in s.records.malformed[:1]
            )
            raise TruthdeckError(f"{id_} is not among the {among} on the board{unread}")
        if len(found) > 1:
            choices = ", ".join(f"{c.id} in {self.store_of(c).label}" for c in found)
            raise TruthdeckError(f"{id_} could be {choices}; give the whole id, or --store")
        return found[0]

    @cached_property
    def _by_name(self) -> dict[str, Store]:
        return {store.name: store for store in self.stores}


def new_conflicts(before: Board, after: Board) -> list[Conflict]:
    """The conflicts that have gained a member, except in a store that truthdeck is writing."""
    known = {member.key for conflict in before.conflicts for member in conflict.members}
    return [
        conflict
        for conflict in after.conflicts
        if not isinstance(after.store_of(conflict).journal, Journal)
        and any(member.key not in known for member in conflict.members)
    ]
