"""What the pane shows at one moment: a board, filtered, and laid out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.query import Feed, Filter, Selection, select, select_events
from truthdeck.core.board.state import Board
from truthdeck.core.board.timeline import Axis, Lane, axis, lanes
from truthdeck.core.crosscheck import Meeting, meetings
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted
from truthdeck.core.truths.registry.library import Library


@dataclass(frozen=True, eq=False)
class View:
    board: Board
    library: Library
    wanted: Filter
    selection: Selection
    feed: Feed
    lanes: Sequence[Lane]
    axis: Axis

    @property
    def scope(self) -> Scope:
        events = self.feed.scope
        note = counted(events.present, "event")
        if events.hits != events.present:
            note = f"{events.hits:,} of {note}"
        notes = (note,) * bool(events.present) + self.selection.scope.notes
        return replace(self.selection.scope, notes=notes)

    @cached_property
    def conflicts(self) -> Sequence[Conflict]:
        """In the order of the timeline. A filter may leave one side of a conflict on its own."""
        if len(self.selection.conflicts) < 2:
            return self.selection.conflicts
        found = (
            family.store.conflict_of.get(member.id)
            for lane in self.lanes
            for family in lane.families
            for member in family.members
        )
        return list({conflict.key: conflict for conflict in found if conflict}.values())

    def truths_met(self, commitment: Commitment) -> Sequence[Meeting]:
        """The current truths that pin what it pins, any that it contradicts first."""
        return self._meetings.get(commitment.key, ())

    @cached_property
    def _meetings(self) -> Mapping[tuple[str, str], Sequence[Meeting]]:
        found: dict[tuple[str, str], list[Meeting]] = {}
        for meeting in sorted(
            meetings(self.board.commitments, self.library), key=lambda m: m.agrees
        ):
            found.setdefault(meeting.commitment.key, []).append(meeting)
        return found


def view_of(board: Board, library: Library, wanted: Filter) -> View:
    selection = select(board, wanted)
    shown = selection.commitments
    feed = select_events(board, wanted)
    return View(board, library, wanted, selection, feed, lanes(board, shown), axis(board, shown))
