"""What the pane shows at one moment: a board and the hooks' events, filtered and laid out."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

from truthdeck.core.activity.activity_reader import Activity
from truthdeck.core.activity.activity_reader import Event as HookEvent
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.events import Event
from truthdeck.core.board.query import Filter, Selection, select, select_events
from truthdeck.core.board.state import Board
from truthdeck.core.board.timeline_layout import Axis, Lane, axis, lanes
from truthdeck.core.crosscheck import Contradiction, SharedPin, shared_pins
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted
from truthdeck.core.truths.registry.library import Library
from truthdeck.tui.board.sessions import AgentSession, matches, recent_sessions

Dispute = Conflict | Contradiction
"""What the user can resolve: commitments against each other, or one against a truth."""

_MARKS_ON_AXIS = 30


@dataclass(frozen=True, eq=False)
class View:
    board: Board
    library: Library
    activity: Activity
    wanted: Filter
    selection: Selection
    feed: Sequence[Event | HookEvent]
    sessions: Sequence[AgentSession]

    @cached_property
    def lanes(self) -> Sequence[Lane]:
        return lanes(self.board, self.selection.commitments)

    @cached_property
    def axis(self) -> Axis:
        marked = (e for s in self.sessions for e in (s.events[0], *s.events[-_MARKS_ON_AXIS:]))
        return axis(self.board, self.selection.commitments, (event.ts for event in marked))

    @property
    def scope(self) -> Scope:
        scope = self.selection.scope
        if unread := self.activity.unreadable:
            note = f"skipped {counted(unread, 'unreadable hook event')}"
            return replace(scope, notes=(note, *scope.notes))
        return scope

    @property
    def event_count(self) -> str:
        """`17`, or `3 of 17` when some are not shown."""
        total = len(self.board.events) + len(self.activity.events)
        return f"{total:,}" if len(self.feed) == total else f"{len(self.feed):,} of {total:,}"

    @cached_property
    def disputes(self) -> Sequence[Dispute]:
        """In the order of the timeline. A filter may leave one side of a conflict on its own."""
        disputed = {member.key for conflict in self.board.conflicts for member in conflict.members}
        disputed.update(key for key, met in self._shared_pins.items() if not met[0].agrees)
        families = (family for lane in self.lanes for family in lane.families) if disputed else ()
        found = (self.dispute_of(m) for f in families for m in f.members if m.key in disputed)
        return list({id(dispute): dispute for dispute in found if dispute}.values())

    def dispute_of(self, commitment: Commitment) -> Dispute | None:
        conflict = self.board.store_of(commitment).conflict_of.get(commitment.id)
        return conflict or next(iter(self.contradicted(commitment)), None)

    def contradicted(self, commitment: Commitment) -> list[Contradiction]:
        return [pin for pin in self.truths_met(commitment) if not pin.agrees]

    def truths_met(self, commitment: Commitment) -> Sequence[SharedPin]:
        """The current truths that pin the same keys, those that it contradicts first."""
        return self._shared_pins.get(commitment.key, ())

    @cached_property
    def _shared_pins(self) -> Mapping[tuple[str, str], Sequence[SharedPin]]:
        found: dict[tuple[str, str], list[SharedPin]] = {}
        for pin in sorted(
            shared_pins(self.board.commitments, self.library), key=lambda m: m.agrees
        ):
            found.setdefault(pin.commitment.key, []).append(pin)
        return found


def sides(dispute: Dispute) -> Sequence[Commitment]:
    return dispute.members if isinstance(dispute, Conflict) else (dispute.commitment,)


def view_of(board: Board, library: Library, activity: Activity, wanted: Filter) -> View:
    hook_events = activity.events
    if wanted:
        hook_events = tuple(event for event in hook_events if matches(event, wanted))
    if board.as_of:
        hook_events = tuple(event for event in hook_events if event.ts <= board.as_of.ts)
    feed = _by_time(select_events(board, wanted).events, hook_events)
    sessions = recent_sessions(hook_events)
    return View(board, library, activity, wanted, select(board, wanted), feed, sessions)


def _by_time(logged: Sequence[Event], others: Sequence[HookEvent]) -> Sequence[Event | HookEvent]:
    """Merge by slices, since a log may be a hundred times longer than the hooks' record."""
    if not others:
        return logged
    merged: list[Event | HookEvent] = []
    start = 0
    for event in others:
        end = bisect_right(logged, event.ts, start, key=attrgetter("ts"))
        merged += logged[start:end]
        merged.append(event)
        start = end
    merged += logged[start:]
    return merged
