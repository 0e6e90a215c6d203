"""Scrolling text, and its place beside or below a list."""

from collections.abc import Callable, Hashable
from typing import ClassVar, Self

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Region, Size
from textual.widget import Widget

from truthdeck.tui.actions import LIST_ACTIONS, bindings

Drawing = Content | Callable[[int], Content]
"""Text, or a function that lays text out for a width."""

_SIDE_BY_SIDE_WIDTH = 100
_STACKED_HEIGHT = 20


class Drawn(Widget):
    """Text as tall as it needs, laid out again when its width changes."""

    DEFAULT_CSS = "Drawn { height: auto; }"

    def __init__(self, drawing: Drawing | None = None, *, id: str | None = None) -> None:
        self._laid_out: dict[int, Content] = {}
        super().__init__(id=id)
        self._drawing = drawing or Content("")

    def show(self, drawing: Drawing) -> None:
        width = self.size.width
        drawn = self._laid_out.get(width)
        self._drawing, self._laid_out = drawing, {}
        if drawn is not None and self._at(width).is_same(drawn):
            return
        self.redraw()

    def redraw(self) -> None:
        self.refresh(layout=True)
        # Textual keeps a height that it measured while mounting, or since the last request to lay
        # out, which would cut off text that changes twice in quick succession.
        self.clear_cached_dimensions()
        self._box_model_cache.clear()

    def refresh(self, *regions: Region, **what: bool) -> Self:
        self._laid_out.clear()
        return super().refresh(*regions, **what)

    def render(self) -> Content:
        return self._at(self.size.width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        content = self._at(width)
        return content.get_height({}, width) if content and width else 0

    def _at(self, width: int) -> Content:
        if not callable(self._drawing):
            return self._drawing
        if width not in self._laid_out:
            self._laid_out[width] = self._drawing(width)
        return self._laid_out[width]


class Scroller(VerticalScroll):
    """A scrolling column with the same keys as a list."""

    BINDINGS: ClassVar[list[BindingType]] = bindings(
        "list", (action for action in LIST_ACTIONS if action.name != "choose")
    )

    def action_down(self) -> None:
        self.scroll_down(animate=False)

    def action_up(self) -> None:
        self.scroll_up(animate=False)

    def action_first(self) -> None:
        self.scroll_home(animate=False)

    def action_last(self) -> None:
        self.scroll_end(animate=False)


class Detail(Scroller):
    """One item in full."""

    DEFAULT_CSS = "Detail { padding: 0 1; scrollbar-gutter: stable; }"

    def __init__(self, drawing: Drawing | None = None, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._body = Drawn(drawing)
        self._subject: Hashable = None

    def compose(self) -> ComposeResult:
        yield self._body

    def on_resize(self) -> None:
        # A drawing may fill the height.
        self._body.redraw()

    def show(self, drawing: Drawing, subject: Hashable = None) -> None:
        """The scroll position is kept for as long as `subject` stays the same."""
        self._body.show(drawing)
        if subject != self._subject:
            self._subject = subject
            self.scroll_home(animate=False)


class Split(Widget):
    """A list and its detail, in panels: side by side, stacked, or one at a time, as room allows."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close_detail", "back")]
    DEFAULT_CSS = """
    Split {
        height: 1fr;
        layout: vertical;
        & > .split-main { width: 1fr; height: 11fr; }
        & > .split-detail { width: 1fr; height: 9fr; }
        &.-single > .split-detail { display: none; }
        &.-both > .split-detail { display: block; height: 22fr; }
        &.-open > .split-main { display: none; }
        &.-open > .split-detail { display: block; }
        &.-wide { layout: horizontal; }
        &.-wide > .split-main { display: block; width: 5fr; height: 1fr; }
        &.-wide > .split-detail { width: 6fr; height: 1fr; }
    }
    """

    def __init__(self, main: Widget, detail: Widget, *, stack_always: bool = False) -> None:
        """With `stack_always`, a narrow screen shows both, and gives the detail more room."""
        main.add_class("split-main", "panel")
        detail.add_class("split-detail", "panel")
        super().__init__(main, detail)
        self.set_class(stack_always, "-both")
        self._main = main
        self._detail = detail
        self._came_from: Widget | None = None

    def open_detail(self) -> None:
        """Focus the detail, and give it the whole room unless it is beside the list."""
        if not self._detail.has_focus_within:
            self._came_from = self.screen.focused
        self.add_class("-open")
        self.screen.set_focus(self._detail)

    def action_close_detail(self) -> None:
        self.remove_class("-open")
        within = (widget for widget in self._main.walk_children(Widget, with_self=True))
        self.screen.set_focus(self._came_from or next((w for w in within if w.focusable), None))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "close_detail" or self._detail.has_focus_within

    def on_descendant_focus(self) -> None:
        if self._main.has_focus_within:
            self.remove_class("-open")

    def on_resize(self, event: events.Resize) -> None:
        wide = event.size.width >= _SIDE_BY_SIDE_WIDTH
        self.set_class(wide, "-wide")
        self.set_class(not wide and event.size.height < _STACKED_HEIGHT, "-single")
