"""A one-line text field with history, whose arrow keys can move in a list."""

from collections.abc import Callable
from typing import Any, ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.keys import key_to_character
from textual.widget import Widget
from textual.widgets import Input

from truthdeck.core.text import one_line, printable
from truthdeck.tui.saved_state import Memory
from truthdeck.tui.widgets.rows import RowList


class Field(Input):
    """The arrow keys move in `rows` if given, else through the history, as ctrl+arrows do."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "arrow(-1)", show=False),
        Binding("down", "arrow(1)", show=False),
        Binding("ctrl+up", "recall(-1)", show=False),
        Binding("ctrl+down", "recall(1)", show=False),
        Binding("escape", "leave", "leave field"),
    ]

    def __init__(
        self,
        placeholder: str = "",
        *,
        value: str = "",
        rows: RowList[Any] | None = None,
        leave_to: Widget | Callable[[], object] | None = None,
        history: tuple[Memory, str] | None = None,
    ) -> None:
        """Escape focuses or calls `leave_to`; without one it goes to whatever holds the field."""
        super().__init__(
            printable(value), printable(placeholder), select_on_focus=False, compact=True
        )
        # A blinking cursor would keep an idle screen redrawing.
        self.cursor_blink = False
        self._rows = rows
        self._leave_to = leave_to
        self._history = history
        self._steps_back = 0
        self._unsent = ""

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Bindings are asked about by name, with no character for a key such as `slash`.
        character = character or {"slash": "/"}.get(key) or key_to_character(key)
        return not self._passes_on(key, character) and super().check_consume_key(key, character)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "leave" or self._leave_to is not None

    def on_key(self, event: events.Key) -> None:
        if event.is_printable and self._passes_on(event.key, event.character):
            event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        if "\n" in event.text.strip() or "\r" in event.text.strip():
            event.text = one_line(event.text)
        event.text = printable(event.text.strip("\r\n").replace("\t", " "))

    def restricted(self) -> None:
        """Textual calls this, and drops the text, when typing or a paste passes `max_length`."""
        message = f"Too long, so nothing was added. The limit is {self.max_length:,} characters."
        self.app.clear_notifications()
        self.notify(message, severity="warning")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self._steps_back = 0
        if self._history:
            memory, name = self._history
            memory.record(name, event.value)

    def action_leave(self) -> None:
        if isinstance(self._leave_to, Widget):
            self.screen.set_focus(self._leave_to)
        elif self._leave_to:
            self._leave_to()

    def action_arrow(self, step: int) -> None:
        if self._rows is None:
            self.action_recall(step)
        else:
            self._rows.move_by(step)

    def action_recall(self, step: int) -> None:
        entries = self._history[0].history(self._history[1]) if self._history else []
        if self._steps_back == 0:
            self._unsent = self.value
        self._steps_back = max(min(self._steps_back - step, len(entries)), 0)
        self.value = entries[-self._steps_back] if self._steps_back else self._unsent
        self.cursor_position = len(self.value)

    def _passes_on(self, key: str, character: str | None) -> bool:
        """Textual would type alt+x as x. No query starts with `?`, so there it opens the help."""
        if "alt+" in key:
            return True
        return character == "?" and not self.value and not self.screen.is_modal
