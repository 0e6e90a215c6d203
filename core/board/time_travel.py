"""The board as it stood at an earlier event, rebuilt from the log and today's records."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.events import BIRTHS, REVISIONS, Event, Log
from truthdeck.core.board.state import Board
from truthdeck.core.board.store import Store
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import counted


def rebuild(board: Board, count: int) -> Board:
    """The board after its first `count` events.

    A change that left no log line, such as a hand edit, has no known time. Such a record is shown
    from its own `ts`, and as replaced from its successor's.
    """
    if not 1 <= count <= len(board.events):
        logged = counted(len(board.events), "event")
        raise TruthdeckError(f"there is no event {count}: the log holds {logged}, counted from 1")
    events = board.events[:count]
    counts = Counter(event.store for event in events)
    stores = tuple(_store_at(store, counts[store.name], events[-1].ts) for store in board.stores)
    return Board(stores, board.notes, as_of=events[-1])


def count_until(board: Board, time: datetime) -> int:
    """How many events had been logged by a time."""
    numbered = reversed(list(enumerate(board.events, 1)))
    if count := next((number for number, event in numbered if event.ts <= time), 0):
        return count
    raise TruthdeckError(f"nothing had been logged by {time:%Y-%m-%d %H:%M}")


def _store_at(store: Store, count: int, time: datetime) -> Store:
    log = Log().extended(store.log.events[:count])
    today = store.records.by_id
    existing = {id_: c for id_, c in today.items() if _existed(c, store.events_of(c), count, time)}
    then = {}
    for id_, record in existing.items():
        replayed = _replayed(record, log.by_id.get(id_, ()))
        logged = any(e.op in REVISIONS and e.against == id_ for e in store.events_of(record))
        if record.superseded_by in existing and not logged and not record.live:
            replayed = replayed._replace(status=record.status, superseded_by=record.superseded_by)
        then[id_] = replayed
    return replace(store, records=replace(store.records, by_id=then, strays={}), log=log)


def _existed(record: Commitment, events: Sequence[Event], count: int, time: datetime) -> bool:
    birth = next((e for e in events if e.op in BIRTHS and e.commitment_id == record.id), None)
    return birth.number <= count if birth else record.ts <= time


def _replayed(record: Commitment, events: Sequence[Event]) -> Commitment:
    status, successor = "active", None
    rivals: list[str] = []
    for event in events:
        if event.op in REVISIONS and event.against == record.id:
            status = "superseded" if event.op == "SUPERSEDE" else "refined"
            successor = event.commitment_id
        elif event.op == "BRANCH-CONFLICT":
            status = "conflicted"
            rivals.append(event.commitment_id if event.against == record.id else event.against)
        elif event.op == "RETRACT":
            status = "retracted"
        elif event.op == "SETTLE":
            status, rivals = "active", []
    return record._replace(status=status, superseded_by=successor, incompatible_with=tuple(rivals))
