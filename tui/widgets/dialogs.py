"""Dialogs: to read, to confirm and to choose. Escape always closes one with no result."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget
from textual.widgets import Input

from truthdeck.core.text import fold
from truthdeck.tui.text import MUTED, line, spread, text
from truthdeck.tui.widgets.detail import Detail, Drawing
from truthdeck.tui.widgets.field import Field
from truthdeck.tui.widgets.key_hints import KeyHints
from truthdeck.tui.widgets.rows import RowList

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    """A titled box, with hints made from its shown bindings. Subclasses give `body`.

    The box is as tall as its body. The class `-large` makes it fill the screen.
    """

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "close")]
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 70%;
        & > #box {
            width: 100%;
            max-width: 88;
            height: auto;
            max-height: 100%;
            border: round $primary;
            border-title-color: $foreground;
            border-title-style: bold;
            background: $background;
        }
        & > #box > KeyHints { dock: bottom; background: $background; }
        & > #box > Detail { height: auto; max-height: 100vh; }
        &.-large > #box { max-width: 160; height: 100%; max-height: 46; }
    }
    """

    def __init__(self, title: str, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self._heading = title

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def open(self, then: Callable[[T], object]) -> None:
        """Show the dialog, and call `then` with its result unless it is cancelled."""

        def closed(result: T | None) -> None:
            if result is not None:
                then(result)

        self.app.push_screen(self, closed)

    def compose(self) -> ComposeResult:
        with Vertical(id="box") as box:
            box.border_title = line(self._heading)
            yield from self.body()
            yield KeyHints()

    def on_screen_resume(self) -> None:
        self.app.clear_notifications()

    def on_resize(self, event: events.Resize) -> None:
        # A scrolling body must leave room for the border and the hints.
        for scroller in self.query("#box > Scroller"):
            scroller.styles.max_height = max(event.size.height - 3, 1)

    def action_cancel(self) -> None:
        self.dismiss(None)


class TextDialog(Dialog[T]):
    def __init__(self, title: str, drawing: Drawing) -> None:
        super().__init__(title)
        self._drawing = drawing

    def body(self) -> Iterable[Widget]:
        yield Detail(self._drawing)


class Reader(TextDialog[None]):
    """Text to read."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,enter", "cancel", show=False)]


class Confirm(TextDialog[bool]):
    """What is about to happen, and a yes or no."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,y", "confirm", "confirm"),
        Binding("escape,n", "cancel", "cancel"),
    ]

    def action_confirm(self) -> None:
        self.dismiss(True)


@dataclass(frozen=True, eq=False)
class Option(Generic[T]):
    value: T
    label: str
    note: str = ""
    """Shown at the right edge."""


class Choose(Dialog[T]):
    """One of a list, narrowed by typing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "choose", priority=True),
    ]
    DEFAULT_CSS = "Choose Field { margin-bottom: 1; }"

    def __init__(self, title: str, options: Sequence[Option[T]], start: T | None = None) -> None:
        super().__init__(title)
        self._options = options
        self._start = start
        self._rows: RowList[Option[T]] = RowList(_draw_option, id)

    def body(self) -> Iterable[Widget]:
        yield Field("Type to narrow", rows=self._rows)
        yield self._rows

    def on_mount(self) -> None:
        self._rows.styles.height = max(min(len(self._options), self.app.size.height - 8, 20), 2)
        self._narrow("")
        if start := next((o for o in self._options if o.value == self._start), None):
            self._rows.select(id(start))

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def on_row_list_chosen(self) -> None:
        self.action_choose()

    def action_choose(self) -> None:
        if option := self._rows.selected:
            self.dismiss(option.value)

    def _narrow(self, typed: str) -> None:
        words = fold(typed).split()
        options = [o for o in self._options if all(w in fold(f"{o.label} {o.note}") for w in words)]
        empty = text((f"None of the {len(self._options):,} choices matches.", MUTED))
        self._rows.show(options, empty, from_top=True)


def _draw_option(option: Option[T], width: int) -> Content:
    note = line(option.note, MUTED).truncate(width // 2, ellipsis=True)
    return spread(line(option.label), note, width)
