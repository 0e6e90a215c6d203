"""The timeline: a row for each agent session, then for each commitment, grouped in lanes."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from textual.content import Content

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.labels import BACKING, MARKS, Sign
from truthdeck.core.board.timeline_layout import Family, Lane
from truthdeck.tui.board.glyphs import RULE, glyph, signed
from truthdeck.tui.board.sessions import AgentSession
from truthdeck.tui.board.track import session_track, track, track_below
from truthdeck.tui.board.view_model import View
from truthdeck.tui.text import BAD, MUTED, fitted, hanging, joined, line, text
from truthdeck.tui.widgets.rows import RowList

LIST_MARGIN = 3
"""A list keeps a column for its selection bar, one for padding and one for its scroll bar."""

# Narrower than this, a lane's name gets a row of its own instead of a column.
_LANE_COLUMN_WIDTH = 66
_ROOM_FOR_FLAG_WORDS = 64
_ROOM_FOR_SOURCE_WORDS = 100
_SHORTEST_TRACK = 7
_LONG_LANE = 8
_MOST_LINES = 3
_LABELS_MEASURED = 30
# The track, or the sign of its backing, already shows these.
_DRAWN_MARKS = {"conflict", "unbacked", "denied"}
_SOURCE_WORDS = dict(zip(BACKING, ("user", "tool", "doc", "agent", "none"), strict=True))


class Row(NamedTuple):
    """A commitment's row. Plain `Content` in the list is a heading or a gap."""

    lane: Lane
    family: Family
    place: int
    """Among the family's members."""
    label: Content | None = None
    """One line of a label that is wrapped over several rows."""
    part: int = 0

    @property
    def commitment(self) -> Commitment:
        return self.family.members[self.place]


Item = Row | AgentSession | Content


class Timeline(RowList[Item]):
    DEFAULT_CSS = "Timeline { height: 7fr; scrollbar-gutter: stable; }"

    def __init__(self) -> None:
        super().__init__(self._draw_item, _key, selectable=_is_selectable)
        self._view: View | None = None
        self._lane_width = 0
        self._source_words = False
        self.track_width = _SHORTEST_TRACK

    @property
    def commitment(self) -> Commitment | None:
        return self.selected.commitment if isinstance(self.selected, Row) else None

    def present(self, view: View, empty: Content, width: int, height: int) -> None:
        """`height` is the most that the pane can spare."""
        self._view = view
        longest = max((line(lane.name).cell_length for lane in view.lanes), default=0)
        # Cut short, a name that begins with its store's folder would lose its topic.
        lost = longest > width // 6 and any(store.label != "." for store in view.board.stores)
        in_column = width >= _LANE_COLUMN_WIDTH and not lost and view.lanes
        self._lane_width = min(longest, width // 6) + 1 if in_column else 0
        self._source_words = width >= _ROOM_FOR_SOURCE_WORDS
        width -= LIST_MARGIN
        self.track_width = self._width_left_for_track(view, width)
        items = self._items(view, width - self._lane_width - self.track_width - 1, height)
        self.styles.max_height = len(items) if 0 < len(items) < self.app.size.height else None
        self.show(items, empty)

    def _width_left_for_track(self, view: View, width: int) -> int:
        """Claims come first. The track gets what they leave, within limits."""
        least = max((width - 40) // 3, _SHORTEST_TRACK)
        if len(view.selection.commitments) > _LABELS_MEASURED:
            return least
        rows = (row for lane in view.lanes for row in _rows(lane))
        needs = [self._lane_width + text(*self._label_parts(row)).cell_length for row in rows]
        needs += (_session_label(session).cell_length for session in view.sessions)
        return max(min(width - max(needs, default=0) - 1, width * 2 // 5), least)

    def _items(self, view: View, room: int, height: int) -> list[Item]:
        """Spare height goes first to claims that would be cut, then to gaps between lanes."""
        headings = 0 if self._lane_width else len(view.lanes)
        spare = height - len(view.sessions) - len(view.selection.commitments) - headings
        groups: list[Sequence[Item]] = [view.sessions] if view.sessions else []
        for lane in view.lanes:
            group: list[Item] = [] if self._lane_width else [line(lane.name, _lane_style(lane))]
            for row in _rows(lane):
                parts = self._wrapped(row, room) if spare > 0 else ()
                if 1 < len(parts) <= min(spare + 1, _MOST_LINES):
                    spare -= len(parts) - 1
                    group += (row._replace(label=part, part=n) for n, part in enumerate(parts))
                else:
                    group.append(row)
            groups.append(group)
        gap = [text()] if spare >= len(groups) else []
        return [item for group in groups for item in (*group, *gap)]

    def _wrapped(self, row: Row, room: int) -> Sequence[Content]:
        head, claim, flags = self._label_parts(row)
        # A claim may be a megabyte, and wrapping is slow.
        *parts, last = hanging(head, claim[: (_MOST_LINES + 1) * room], room).split("\n")
        if (last + flags).cell_length <= room:
            return [*parts, last + flags]
        return [*parts, last, flags.pad_left(head.cell_length - 2)]

    def _label_parts(self, row: Row) -> tuple[Content, Content, Content]:
        assert self._view is not None
        flags = text(*(text("  ", signed(sign)) for sign in _flags(self._view, row.commitment)))
        return _head(self._view, row.commitment, self._source_words), _claim(row.commitment), flags

    def _draw_item(self, item: Item, width: int) -> Content:
        view, drawn = self._view, self.track_width
        assert view is not None
        if isinstance(item, Content):
            return item
        if isinstance(item, AgentSession):
            name = fitted(_session_label(item), width - drawn - 1)
            return name + " " + session_track(item.events, view.axis, drawn)
        room = width - self._lane_width - drawn - 1
        name = item.label or label(view, item.commitment, room, self._source_words)
        cells = (track_below if item.part else track)(item.family, item.place, view.axis, drawn)
        return text(self._lane_name(item), fitted(name, room), " ", cells)

    def _lane_name(self, row: Row) -> Content:
        families = row.lane.families
        if row.family is families[0] and row.place == row.part == 0:
            name = line(row.lane.name, _lane_style(row.lane))
        elif len(families) > _LONG_LANE or sum(len(f.members) for f in families) > _LONG_LANE:
            name = line(row.lane.name, RULE)  # Its first row may have scrolled out of view.
        else:
            name = text()
        return fitted(fitted(name, self._lane_width - 1), self._lane_width)


def label(view: View, commitment: Commitment, room: int, source_words: bool = False) -> Content:
    """A commitment on one line. Its flags lose their words before much of the claim is cut."""
    start = _head(view, commitment, source_words) + _claim(commitment)
    if not (flags := _flags(view, commitment)):
        return start
    tail = joined("  ", map(signed, flags))
    if start.cell_length + tail.cell_length + 2 <= room:
        return start + "  " + tail
    if room < _ROOM_FOR_FLAG_WORDS or tail.cell_length > room // 2:
        tail = joined("", map(glyph, flags))
    return fitted(start, room - tail.cell_length - 1) + " " + tail


def _head(view: View, commitment: Commitment, source_words: bool) -> Content:
    backing = BACKING[commitment.source]
    if not commitment.live:
        backing = backing._replace(tone="muted")
    short = view.board.store_of(commitment).short(commitment.id)
    if source_words:
        source = fitted(signed(backing._replace(word=_SOURCE_WORDS[commitment.source])), 7)
        return text(source, " ", line(short, MUTED), " ")
    return text(glyph(backing), " ", line(short.removeprefix("c-"), MUTED), " ")


def _claim(commitment: Commitment) -> Content:
    return line(commitment.claim, "" if commitment.live else f"{MUTED} strike")


def _flags(view: View, commitment: Commitment) -> list[Sign]:
    against = [met.sign._replace(word=met.truth.name) for met in view.contradicted(commitment)]
    marks = view.board.store_of(commitment).marks(commitment)
    return [*against[:1], *(MARKS[mark] for mark in marks if mark not in _DRAWN_MARKS)]


def _session_label(session: AgentSession) -> Content:
    return text(
        session.name.stylize("bold"), " ", line(session.short_id, MUTED), " ", session.tally
    )


def _rows(lane: Lane) -> Iterator[Row]:
    for family in lane.families:
        for place in range(len(family.members)):
            yield Row(lane, family, place)


def _lane_style(lane: Lane) -> str:
    return f"bold {BAD}" if lane.families[0].contested else "bold"


def _is_selectable(item: Item) -> bool:
    return not item.part if isinstance(item, Row) else isinstance(item, AgentSession)


def _key(item: Item) -> Hashable:
    if isinstance(item, Row):
        return (item.commitment.key, item.part) if item.part else item.commitment.key
    return item.key if isinstance(item, AgentSession) else item.plain
