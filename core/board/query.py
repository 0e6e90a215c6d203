"""Filter commitments and events, for the pane, the command, the chat and MCP."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import TypeVar

from truthdeck.core.board.commitment import KINDS, LIVE, SOURCES, STATUSES, Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.events import Event
from truthdeck.core.board.labels import MARKS
from truthdeck.core.board.state import Board
from truthdeck.core.board.store import Store
from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted, fold
from truthdeck.core.word_match import has_all, terms_of

CHOICES = {"status": (*STATUSES, "live"), "kind": KINDS, "source": SOURCES, "mark": tuple(MARKS)}
IN_CONFLICT = ("conflict", "rival pin")
"""The marks of a commitment that contradicts another."""
_Item = TypeVar("_Item")
_TERM = re.compile(r'(?:(\w+):)?(?:"([^"]*)"?|(\S+))')


@dataclass(frozen=True, kw_only=True)
class Filter:
    """An item must meet every field that is set. Within a field, any one value will do."""

    text: str = ""
    """Words that must all occur, whatever their case or accents."""
    status: tuple[str, ...] = ()
    """`live` stands for active and conflicted."""
    kind: tuple[str, ...] = ()
    source: tuple[str, ...] = ()
    topic: tuple[str, ...] = ()
    session: tuple[str, ...] = ()
    """The start of an agent session's id."""
    store: tuple[str, ...] = ()
    mark: tuple[str, ...] = ()

    def __str__(self) -> str:
        named = (f"{name}:{','.join(values)}" for name in FIELDS if (values := getattr(self, name)))
        return " ".join(filter(None, (self.text, *named)))

    def __bool__(self) -> bool:
        return bool(str(self))

    @cached_property
    def words(self) -> tuple[str, ...]:
        return terms_of(self.text)

    def admits(self, commitment: Commitment, store: Store) -> bool:
        """Whether a commitment meets every field but the text and the store."""
        status = {commitment.status, "live"} if commitment.status in LIVE else {commitment.status}
        return (
            (not self.status or not status.isdisjoint(self.status))
            and (not self.kind or commitment.kind in self.kind)
            and (not self.source or commitment.source in self.source)
            and (not self.session or commitment.session.startswith(self.session))
            and (not self.topic or _overlap(self.topic, commitment.topics))
            and (not self.mark or _overlap(self.mark, store.marks(commitment)))
        )

    def finds(self, *texts: str) -> bool:
        return has_all("\n".join(texts), self.words)


FIELDS = tuple(field.name for field in fields(Filter) if field.name != "text")


def parse_filter(typed: str) -> Filter:
    """A filter as typed in the pane: `cache status:live source:user,doc`."""
    words: list[str] = []
    named: dict[str, tuple[str, ...]] = {}
    for term in _TERM.finditer(typed):
        name, value = (term[1] or "").lower(), term[2] or term[3] or ""
        if name in FIELDS:
            values = (
                choice for part in value.split(",") if part for choice in _complete(name, part)
            )
            named[name] = (*named.get(name, ()), *values)
        elif value.lower().removesuffix(":") not in FIELDS or not value.endswith(":"):
            words.append(term[0].replace('"', ""))
    return Filter(text=" ".join(words), **named)


def _complete(name: str, typed: str) -> list[str]:
    if name not in CHOICES:
        return [typed]
    start = re.sub("[-_ ]", "", typed.lower())
    if meant := [
        choice for choice in CHOICES[name] if re.sub("[_ ]", "", choice).startswith(start)
    ]:
        return meant
    raise TruthdeckError(f"no {name} is called {typed}; choose from {', '.join(CHOICES[name])}")


@dataclass(frozen=True)
class Selection:
    board: Board
    commitments: Sequence[Commitment]
    """Oldest first. A limit keeps the newest."""
    conflicts: Sequence[Conflict]
    """The open conflicts that any of the hits is in."""
    scope: Scope

    @property
    def problems(self) -> tuple[Problem, ...]:
        return self.board.problems

    def to_json(self) -> dict[str, object]:
        return {
            "commitments": [commitment_json(c, self.board.store_of(c)) for c in self.commitments],
            "conflicts": [conflict.to_json() for conflict in self.conflicts],
            "guards": [guard.to_json() for guard in self.board.guards],
            "as_of": self.board.as_of.to_json() if self.board.as_of else None,
        }


@dataclass(frozen=True)
class Feed:
    events: Sequence[Event]
    """Oldest first. A limit keeps the newest."""
    scope: Scope

    def to_json(self) -> dict[str, object]:
        return {"events": [event.to_json() for event in self.events]}


def commitment_json(commitment: Commitment, store: Store) -> dict[str, object]:
    record = commitment.to_record()
    record.update(store=commitment.store, pins=commitment.pins, marks=store.marks(commitment))
    return record


def select(board: Board, wanted: Filter | None = None, limit: int | None = None) -> Selection:
    wanted = wanted or Filter()
    stores = _stores(board, wanted)
    hits: Sequence[Commitment] = board.commitments
    conflicts: Sequence[Conflict] = board.conflicts
    if wanted:
        hits = [
            c
            for c in hits
            if c.store in stores
            and wanted.admits(c, stores[c.store])
            and (not wanted.words or wanted.finds(*_texts(c, stores[c.store])))
        ]
        keys = {hit.key for hit in hits}
        conflicts = [c for c in conflicts if any(member.key in keys for member in c.members)]
    skipped: Counter[str] = Counter()
    for store in board.stores:
        skipped["malformed"] += len(store.records.malformed)
        skipped["duplicate"] += len(store.records.copies)
        skipped["not named c-*.yaml"] += store.records.ignored
        if store.name not in stores:
            skipped["in other stores"] += len(store.records.by_id)
    shown = _newest(hits, limit)
    scope = Scope(
        unit="commitments",
        searched=sum(len(store.records.by_id) for store in stores.values()),
        hits=len(hits),
        shown=len(shown),
        skipped=skipped,
        where=counted(len(stores), "store"),
        notes=_notes(board, wanted),
    )
    return Selection(board, shown, conflicts, scope)


def select_events(
    board: Board, wanted: Filter | None = None, ops: Iterable[str] = (), limit: int | None = None
) -> Feed:
    """The events of the commitments that a filter picks, and those whose own text it finds."""
    wanted, ops = wanted or Filter(), sorted({op.upper() for op in ops})
    stores = _stores(board, wanted)
    hits: Sequence[Event] = board.events
    if wanted:
        hits = _filtered_events(board, wanted, stores)
    if ops:
        hits = [event for event in hits if event.op in ops]
    skipped: Counter[str] = Counter()
    for store in board.stores:
        skipped["unreadable"] += store.log.unreadable
        skipped["still being written"] += store.log.unfinished
        if store.name not in stores:
            skipped["in other stores"] += len(store.log.events)
    shown = _newest(hits, limit)
    scope = Scope(
        unit="events",
        searched=sum(len(store.log.events) for store in stores.values()),
        hits=len(hits),
        shown=len(shown),
        skipped=skipped,
        where=counted(len(stores), "store"),
        notes=(*(f"op:{op}" for op in ops), *_notes(board, wanted)),
    )
    return Feed(shown, scope)


def _filtered_events(board: Board, wanted: Filter, stores: dict[str, Store]) -> list[Event]:
    by_record = any(getattr(wanted, name) for name in FIELDS if name != "store")
    # For each commitment that the fields admit, whether the words are found in it too.
    found = {
        c.key: wanted.finds(*_texts(c, store))
        for store in stores.values()
        for c in store.records.by_id.values()
        if wanted.admits(c, store)
    }
    hits = []
    for event in board.events:
        subject = found.get((event.store, event.commitment_id))
        other = found.get((event.store, event.against)) if event.extra else None
        unadmitted = subject is None and other is None
        if unadmitted and (by_record or event.store not in stores):
            continue
        if subject or other or wanted.finds(event.op, event.commitment_id, event.detail):
            hits.append(event)
    return hits


def _texts(commitment: Commitment, store: Store) -> tuple[str, ...]:
    c = commitment
    return c.id, store.short(c.id), c.claim, c.note, *c.scope, *c.consequences


def _overlap(wanted: Iterable[str], present: Iterable[str]) -> bool:
    return not {fold(word) for word in wanted}.isdisjoint(fold(word.strip()) for word in present)


def _stores(board: Board, wanted: Filter) -> dict[str, Store]:
    stores = [board.store_named(name) for name in wanted.store] or board.stores
    return {store.name: store for store in stores}


def _newest(items: Sequence[_Item], limit: int | None) -> Sequence[_Item]:
    return items if limit is None else items[max(len(items) - limit, 0) :]


def _notes(board: Board, wanted: Filter) -> tuple[str, ...]:
    notes = [f"{s.name} holds only scoreboard.md" for s in board.stores if s.scoreboard_only]
    if not board.stores:
        notes.append("no .scorekeeper/ folder found")
    if board.as_of:
        notes.append(f"rebuilt from the log as of event {len(board.events):,}")
    if wanted:
        notes.append(f"filter: {wanted}")
    return (*notes, *board.notes)
