"""The drawn timeline: a row for each commitment, in lanes, with its claim beside its life."""

from collections.abc import Hashable
from typing import NamedTuple

from textual.content import Content

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.labels import BACKING, MARKS, Sign
from truthdeck.core.board.timeline import Axis, Family, Lane
from truthdeck.tui.board.glyphs import RULE, glyph, signed
from truthdeck.tui.board.track import track
from truthdeck.tui.board.view import View
from truthdeck.tui.text import BAD, MUTED, fitted, joined, line, text
from truthdeck.tui.widgets.rows import RowList

# Narrower than this, a lane's name gets a row of its own instead of a column.
_LANE_COLUMN_WIDTH = 66
_ROOM_FOR_WORDS = 64
_ROOM_FOR_ID = 52
_ROOM_FOR_LONG_TRACKS = 100
_LONG_LANE = 8
# The track, or the sign of its backing, already shows these.
_DRAWN_MARKS = {"conflict", "unbacked", "denied"}


class Row(NamedTuple):
    lane: Lane
    family: Family | None = None
    """None for a lane's heading, or the gap above it."""
    place: int = 0
    """Among the family's members. For a row with no family, 1 is a heading and 0 a gap."""

    @property
    def commitment(self) -> Commitment | None:
        return self.family.members[self.place] if self.family else None


class Timeline(RowList[Row]):
    DEFAULT_CSS = "Timeline { height: 7fr; min-height: 3; scrollbar-gutter: stable; }"

    def __init__(self) -> None:
        super().__init__(self._draw_row, _key, selectable=lambda row: row.family is not None)
        self._view: View | None = None
        self._lane_width = 0

    @property
    def commitment(self) -> Commitment | None:
        return self.selected.commitment if self.selected else None

    def present(self, view: View, empty: Content, width: int, height: int) -> None:
        """`height` is the most that the pane can spare."""
        self._view = view
        longest = max((line(lane.name).cell_length for lane in view.lanes), default=0)
        # Cut short, a name that begins with its store's folder would lose its topic.
        lost = longest > width // 6 and any(store.label != "." for store in view.board.stores)
        in_column = width >= _LANE_COLUMN_WIDTH and not lost
        self._lane_width = min(longest, width // 6) + 1 if in_column else 0
        tight = len(view.selection.commitments) + len(view.lanes) * (not self._lane_width)
        rows = self._rows(view, airy=tight + len(view.lanes) + 1 <= height)
        self.styles.max_height = max(len(rows), 3) if 0 < len(rows) < self.app.size.height else None
        self.show(rows, empty)

    def _rows(self, view: View, airy: bool) -> list[Row]:
        rows = []
        for lane in view.lanes:
            rows += [Row(lane)] * airy + [Row(lane, None, 1)] * (not self._lane_width)
            rows += [Row(lane, f, place) for f in lane.families for place in range(len(f.members))]
        return rows + [Row(Lane("", []))] * bool(airy and rows)

    def _draw_row(self, row: Row, width: int) -> Content:
        assert self._view is not None
        if row.family is None:
            return line(row.lane.name, _lane_style(row.lane)) if row.place else text()
        lane = self._lane_name(row)
        return lane + life(
            self._view, row.family, row.place, self._view.axis, width, lane.cell_length
        )

    def _lane_name(self, row: Row) -> Content:
        families = row.lane.families
        if row.family is families[0] and row.place == 0:
            name = line(row.lane.name, _lane_style(row.lane))
        elif len(families) > _LONG_LANE or sum(len(f.members) for f in families) > _LONG_LANE:
            name = line(row.lane.name, RULE)  # Its first row may have scrolled out of view.
        else:
            name = text()
        return fitted(fitted(name, self._lane_width - 1), self._lane_width)


def track_width(width: int) -> int:
    return max(width * (30 if width < _ROOM_FOR_LONG_TRACKS else 36) // 100, 8)


def life(
    view: View, family: Family, place: int, axis: Axis, width: int, indent: int = 0
) -> Content:
    """A commitment's label and its track, for a row of `width` of which `indent` is taken."""
    drawn = track_width(width)
    room = width - indent - drawn - 1
    label = _label(view, family, family.members[place], room)
    return fitted(label, room) + " " + track(family, place, axis, drawn)


def _label(view: View, family: Family, commitment: Commitment, room: int) -> Content:
    backing, short = BACKING[commitment.source], family.store.short(commitment.id)
    id_ = line(short if room >= _ROOM_FOR_ID else short.removeprefix("c-"), MUTED)
    if commitment.live:
        head = text(glyph(backing), " ", id_, " ", line(commitment.claim))
    else:
        head = text(
            (backing.glyph, MUTED), " ", id_, " ", line(commitment.claim, f"{MUTED} strike")
        )
    flags = _flags(view, family, commitment)
    if not flags:
        return head
    tail = joined(" ", map(signed, flags))
    crowded = room < _ROOM_FOR_WORDS or tail.cell_length > room // 2
    if crowded and head.cell_length + tail.cell_length >= room:
        tail = joined("", map(glyph, flags))
    return fitted(head, room - tail.cell_length - 1) + " " + tail


def _flags(view: View, family: Family, commitment: Commitment) -> list[Sign]:
    against = [
        met.sign._replace(word=met.truth.name)
        for met in view.truths_met(commitment)
        if not met.agrees
    ]
    marks = [MARKS[mark] for mark in family.store.marks(commitment) if mark not in _DRAWN_MARKS]
    return [*against[:1], *marks]


def _lane_style(lane: Lane) -> str:
    return f"bold {BAD}" if lane.families[0].contested else "bold"


def _key(row: Row) -> Hashable:
    return row.family.members[row.place].key if row.family else (row.lane.name, row.place)
