"""The event feed. It follows new events until the user scrolls, and then counts them."""

from collections.abc import Hashable
from dataclasses import dataclass

from textual.content import Content
from textual.message import Message

from truthdeck.core.activity.activity_reader import Event as HookEvent
from truthdeck.core.board.events import Event
from truthdeck.tui.board.glyphs import event_parts
from truthdeck.tui.board.sessions import feed_row, hook_event_parts
from truthdeck.tui.board.view_model import View
from truthdeck.tui.text import MUTED, line, text
from truthdeck.tui.widgets.rows import RowList


class Feed(RowList[Event | HookEvent]):
    # With a `min-height` on both lists, Textual would lay this one out off the screen.
    DEFAULT_CSS = "Feed { height: 3fr; scrollbar-gutter: stable; }"

    @dataclass
    class Paused(Message):
        """It has paused, or resumed."""

    def __init__(self) -> None:
        super().__init__(self._draw_event, _key)
        self._view: View | None = None
        self._paused_at: int | None = None
        self._placing = False

    @property
    def unseen(self) -> int | None:
        """How many events have come since it paused. None while it follows."""
        return None if self._paused_at is None else max(len(self.items) - self._paused_at, 0)

    def present(self, view: View) -> None:
        before, self._view = self._view, view
        if view is before:
            return
        another = (
            not before or before.wanted != view.wanted or before.board.as_of != view.board.as_of
        )
        if another or len(view.feed) < len(self.items):
            self._paused_at = None
        nothing = "No event matches the filter." if view.wanted else "Nothing is logged yet."
        self._placing = True
        self.show(view.feed, text((nothing, MUTED)))
        self._keep_following()

    def count_until(self, event: Event) -> int:
        """How many events were logged up to and including this one."""
        assert self._view is not None
        return self._view.board.events.index(event) + 1

    def selected_text(self) -> Content:
        """What happened in the selected event, however long."""
        return self._parts(self.selected, self.size.width)[1] if self.selected else text()

    def on_resize(self) -> None:
        self._keep_following()

    def move_to(self, index: int, direction: int = 1) -> None:
        super().move_to(index, direction)
        self._note_position()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._note_position()

    def _keep_following(self) -> None:
        self._placing = True
        if self._paused_at is None:
            self.action_last()
        self._placing = False

    def _note_position(self) -> None:
        if self._placing or not self.size.height:
            return
        # The wheel scrolls without moving the selection, which then only matters with the focus.
        following = self.at_end if self.has_focus else self.scroll_y >= self.max_scroll_y
        if following != (self._paused_at is None):
            self._paused_at = None if following else len(self.items)
            self.post_message(self.Paused())

    def _draw_event(self, event: Event | HookEvent, width: int) -> Content:
        if isinstance(event, HookEvent):
            return feed_row(event, width)
        return text(*self._parts(event, width))

    def _parts(self, event: Event | HookEvent, width: int) -> tuple[Content, Content]:
        if isinstance(event, HookEvent):
            return hook_event_parts(event, width)
        assert self._view is not None
        board = self._view.board
        store = board.store_of(event)
        head, told = event_parts(event, store, width)
        if store.label != "." and len(board.stores) > 1:
            head += line(f"{store.label}:", MUTED) + " "
        return head, told


def _key(event: Event | HookEvent) -> Hashable:
    if isinstance(event, HookEvent):
        return event.ts, event.session, event.text
    return event.store, event.number
