"""A list of any length that draws only the rows in view.

Loading 10,000 rows takes 0.7 s in Textual's OptionList and 1.4 s in its DataTable, which would be
paid on every keystroke of a search.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, ClassVar, Generic, TypeVar

from rich.segment import Segment
from textual import events
from textual.binding import BindingType
from textual.content import Content
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from truthdeck.tui.actions import LIST_ACTIONS, bindings
from truthdeck.tui.text import ACCENT, MUTED, fitted, text

T = TypeVar("T")


@dataclass
class RowMessage(Message):
    rows: "RowList[Any]"
    item: Any

    @property
    def control(self) -> "RowList[Any]":
        return self.rows


@dataclass(frozen=True)
class _Place:
    """The keys of the selected row and of the first in view, and their indexes."""

    selected: Hashable = None
    index: int = 0
    top: Hashable = None
    top_index: int = 0
    top_line: int = 0


class RowList(ScrollView, Generic[T], can_focus=True):
    """Rows of one height, with a selection that stays on its item when the items change."""

    BINDINGS: ClassVar[list[BindingType]] = bindings("list", LIST_ACTIONS)
    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--selected"}
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    RowList {
        height: 1fr;
        overflow-x: hidden;
        text-wrap: nowrap;
        background: $background;
        & > .rows--selected { background: $surface; }
        &:focus > .rows--selected { background: $panel; }
    }
    """

    class Highlighted(RowMessage):
        """The selected item changed, or was replaced by a newer version. It may be None."""

    class Chosen(RowMessage):
        """Enter, or a click on the selected row."""

    def __init__(
        self,
        draw: Callable[[T, int], Content],
        key: Callable[[T], Hashable],
        *,
        row_height: int = 1,
        selectable: Callable[[T], bool] = lambda item: True,
    ) -> None:
        """`draw` gets an item and the width, and returns at most `row_height` lines."""
        super().__init__()
        self._draw = draw
        self._key = key
        self._selectable = selectable
        self._empty = Content("")
        self._lines_in_view = 0
        self._place = _Place()
        self.row_height = row_height
        self.items: Sequence[T] = ()
        self.index: int | None = None

    @property
    def selected(self) -> T | None:
        return None if self.index is None else self.items[self.index]

    @property
    def at_end(self) -> bool:
        """Whether the last row is selected and in view, as when following a feed."""
        return self.index in (None, len(self.items) - 1) and self.scroll_y >= self.max_scroll_y

    def show(
        self, items: Sequence[T], empty: Content | None = None, *, from_top: bool = False
    ) -> None:
        """Replace the items. Pass a new sequence, not the old one changed.

        The selection and the rows in view stay where they were, unless `from_top` (a new query).
        """
        before = self.selected
        # A file is empty for a moment while it is saved in place, so keep the position.
        if from_top or self.items:
            self._place = _Place() if from_top else self._present_place()
        self.items, self._empty = items, empty or Content("")
        self.virtual_size = Size(0, len(items) * self.row_height)
        place = self._place
        kept = None if place.selected is None else self._find(place.selected, place.index)
        self.index = self._nearest(place.index if kept is None else kept)
        top = None if place.top is None else self._find(place.top, place.top_index)
        if from_top:
            self._scroll(0)
        elif top is not None and (y := top * self.row_height + place.top_line) != self.scroll_y:
            self._scroll(y)
        self.refresh()
        if self.selected is not before:
            self.post_message(self.Highlighted(self, self.selected))

    def _present_place(self) -> _Place:
        top_index, top_line = divmod(int(self.scroll_y), self.row_height)
        top = self._key(self.items[top_index]) if 0 < top_index < len(self.items) else None
        selected = None if self.selected is None else self._key(self.selected)
        return _Place(selected, self.index or 0, top, top_index, top_line)

    def select(self, key: Hashable) -> bool:
        """Select the item with this key, if it is listed."""
        index = self._find(key, self.index or 0)
        if index is not None:
            self.move_to(index)
        return index is not None

    def move_to(self, index: int, direction: int = 1) -> None:
        previous, self.index = self.index, self._nearest(index, direction)
        if self.index is None:
            return
        # Moving up also uncovers the heading above the selection.
        top = max(min(index, self.index), 0) * self.row_height
        bottom = (self.index + 1) * self.row_height
        if height := self.scrollable_content_region.height:
            self._scroll(max(min(int(self.scroll_y), top), bottom - height))
        else:
            self.call_after_refresh(self._reveal_once_laid_out)
        self.refresh()
        if self.index != previous:
            self.post_message(self.Highlighted(self, self.selected))

    def move_by(self, rows: int) -> None:
        self.move_to((self.index or 0) + rows, 1 if rows > 0 else -1)

    def action_down(self) -> None:
        self.move_by(1)

    def action_up(self) -> None:
        self.move_by(-1)

    def action_page_down(self) -> None:
        self.move_by(self._page)

    def action_page_up(self) -> None:
        self.move_by(-self._page)

    def action_first(self) -> None:
        self.move_to(0)

    def action_last(self) -> None:
        self.move_to(len(self.items) - 1, -1)

    def action_choose(self) -> None:
        if self.index is not None:
            self.post_message(self.Chosen(self, self.selected))

    def on_click(self, event: events.Click) -> None:
        if (offset := event.get_content_offset(self)) is None:
            return
        index = (offset.y + int(self.scroll_y)) // self.row_height
        if index == self.index:
            self.action_choose()
        elif index < len(self.items):
            self.move_to(index)

    def on_resize(self) -> None:
        """Keys act on the selection, so keep it in view when the list shrinks."""
        was_in_view = 0 <= (self.index or 0) * self.row_height - self.scroll_y < self._lines_in_view
        if height := self.scrollable_content_region.height:
            self._lines_in_view = height
            if was_in_view:
                self._reveal_once_laid_out()

    def render_line(self, y: int) -> Strip:
        width = self.scrollable_content_region.width
        if not self.items:
            return self._strip(self._empty_line(y, width), width, self.visual_style)
        index, part = divmod(y + int(self.scroll_y), self.row_height)
        if index >= len(self.items):
            return Strip.blank(width, self.rich_style)
        drawn = self._draw(self.items[index], width - 2).split("\n")
        row = drawn[part] if part < len(drawn) else Content("")
        # The bar marks the selection where there is no colour.
        if index == self.index:
            bar = text(("▌", ACCENT) if self.has_focus else ("▏", MUTED))
            style = self.get_visual_style("rows--selected")
        else:
            bar, style = text(" "), self.visual_style
        return self._strip(bar + fitted(row, width - 2), width, style)

    def _strip(self, content: Content, width: int, style: Style) -> Strip:
        """Textual's own way would also wrap, align and look for links, at twice the cost."""
        parts = fitted(content, width).render(style, "", self.app.stylesheet.parse_style)
        return Strip([Segment(part, look.rich_style) for part, look in parts if part])

    def _empty_line(self, y: int, width: int) -> Content:
        wrapped = self._empty.wrap(max(width - 4, 8))
        y -= self.size.height > len(wrapped)
        return wrapped[y].pad_left(2) if 0 <= y < len(wrapped) else Content("")

    @property
    def _page(self) -> int:
        return max(self.size.height // self.row_height - 1, 1)

    def _scroll(self, y: int) -> None:
        self.scroll_to(y=y, animate=False, immediate=True, force=True)

    def _reveal_once_laid_out(self) -> None:
        if self.index is not None and self.scrollable_content_region.height:
            self.move_to(self.index)

    def _find(self, key: Hashable, likely: int) -> int | None:
        if likely < len(self.items) and self._key(self.items[likely]) == key:
            return likely
        return next((i for i, item in enumerate(self.items) if self._key(item) == key), None)

    def _nearest(self, index: int, direction: int = 1) -> int | None:
        """The selectable row at or past `index` in `direction`, else the closest one behind."""
        index = max(min(index, len(self.items) - 1), 0)
        forward, backward = range(index, len(self.items)), range(index, -1, -1)
        order = (forward, backward) if direction > 0 else (backward, forward)
        rows = chain(*order) if self.items else ()
        return next((row for row in rows if self._selectable(self.items[row])), None)
