"""The events of a store's log, indexed by op and by commitment."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from truthdeck.core.errors import Problem
from truthdeck.core.files.safe_read import Stamp

REVISIONS = frozenset({"SUPERSEDE", "REFINE"})
BIRTHS = REVISIONS | {"ASSERT", "BRANCH-CONFLICT", "COEXIST"}
"""The ops whose `commitment_id` is a new record."""
DENIALS = frozenset({"TIER0-GATE-DENY", "TIER0-SCOPE-DENY"})
NO_TERMINAL = "no terminal"
UNENTITLED = "commitment without entitlement"
"""The detail of the challenge that scorekeeper makes to every claim with no source."""


class Event(NamedTuple):
    store: str
    number: int
    """Its place in its store's log, from 1."""
    ts: datetime
    op: str
    commitment_id: str
    detail: str
    extra: Mapping[str, object] | None = None
    """The line's other keys."""

    @property
    def against(self) -> str:
        """The older commitment that this one replaces, or collides with."""
        return self.text("against")

    @property
    def via(self) -> str:
        """How truthdeck wrote it: pane, terminal or no terminal. Empty for scorekeeper's."""
        return self.text("via")

    def text(self, key: str) -> str:
        value = self.extra.get(key) if self.extra else None
        return value if isinstance(value, str) else ""

    def to_json(self) -> dict[str, object]:
        return {
            **(self.extra or {}),
            "ts": self.ts.isoformat(),
            "op": self.op,
            "commitment_id": self.commitment_id,
            "detail": self.detail,
            "store": self.store,
        }


class Bookmark(NamedTuple):
    """How far a log's file had been read."""

    stamp: Stamp | None = None
    offset: int = 0
    lines: int = 0
    sample: bytes = b""
    """Its first and last bytes, to notice that it was rewritten."""


_Index = Mapping[str, tuple[Event, ...]]


@dataclass(frozen=True)
class Log:
    events: tuple[Event, ...] = ()
    by_op: _Index = field(default_factory=dict)
    ours: tuple[Event, ...] = ()
    """The events that truthdeck wrote."""
    problems: tuple[Problem, ...] = ()
    """The first few lines that could not be read."""
    unreadable: int = 0
    unfinished: bool = False
    """Whether a last line is held back, since its writer may not be done."""
    bookmark: Bookmark = field(default=Bookmark(), compare=False)
    indexed: tuple[int, _Index] = field(default=(0, {}), compare=False)
    """How many events an earlier `by_id` covered, and that index."""

    @cached_property
    def by_id(self) -> _Index:
        """The events that name a commitment, as their subject or as `against`."""
        covered, index = self.indexed
        more: dict[str, list[Event]] = defaultdict(list)
        for event in self.events[covered:]:
            more[event.commitment_id].append(event)
            if event.extra and (against := event.against) and against != event.commitment_id:
                more[against].append(event)
        more.pop("", None)
        return _joined(index, more)

    def extended(self, events: Sequence[Event]) -> "Log":
        by_op: dict[str, list[Event]] = defaultdict(list)
        ours = list(self.ours)
        for event in events:
            by_op[event.op].append(event)
            if event.extra and event.via:
                ours.append(event)
        return Log(
            self.events + tuple(events),
            _joined(self.by_op, by_op),
            tuple(ours),
            indexed=(len(self.events), self.by_id) if "by_id" in vars(self) else self.indexed,
        )

    def subjects(self, ops: Iterable[str]) -> set[str]:
        """The ids of the commitments that have an event with one of these ops."""
        return {event.commitment_id for op in ops for event in self.by_op.get(op, ())}


def _joined(index: _Index, more: Mapping[str, list[Event]]) -> _Index:
    return {**index, **{key: index.get(key, ()) + tuple(events) for key, events in more.items()}}
