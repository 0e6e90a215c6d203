"""A text field of several lines, with completion."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import TextArea

from truthdeck.core.text import printable
from truthdeck.tui.jobs import Jobs
from truthdeck.tui.text import KEY, MUTED, fitted, line, lines, text
from truthdeck.tui.widgets.detail import Drawn

Completer = Callable[[str], Sequence[str]]
"""From the line up to the cursor to the texts that could replace it. It runs in a thread."""

_COMPLETIONS_SHOWN = 5


class TextBox(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "complete", "complete", priority=True),
        Binding("down", "choose(1)", "choose", priority=True),
        Binding("up", "choose(-1)", show=False, priority=True),
        Binding("escape", "dismiss", show=False, priority=True),
    ]

    def __init__(self, value: str, placeholder: str, complete: Completer | None) -> None:
        self._offered: Sequence[str] = ()
        self._chosen = 0
        super().__init__(
            printable(value),
            placeholder=text(placeholder),
            compact=True,
            highlight_cursor_line=False,
        )
        self.completions = Drawn()
        """Mount it below the field."""
        self._complete = complete
        self._jobs = Jobs(self)

    def on_resize(self) -> None:
        # Textual wraps the text again when a scrollbar narrows it, and keeps the old lines drawn.
        self.refresh()

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))

    def on_text_area_selection_changed(self) -> None:
        self.action_dismiss()

    def on_text_area_changed(self) -> None:
        self.call_later(self._look_up)

    def on_blur(self) -> None:
        self._jobs.cancel("complete")
        self.action_dismiss()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return bool(self._offered) or action not in ("complete", "choose", "dismiss")

    def action_dismiss(self) -> None:
        if self._offered:
            self._offer(())

    def action_choose(self, step: int) -> None:
        self._offer(self._offered, (self._chosen + step) % len(self._offered))

    def action_complete(self) -> None:
        completed, (row, _) = printable(self._offered[self._chosen]), self.cursor_location
        self.replace(completed, (row, 0), self.cursor_location, maintain_selection_offset=False)

    def _look_up(self) -> None:
        if (complete := self._complete) and self.has_focus:
            row, column = self.cursor_location
            typed = self.document[row][:column]
            self._jobs.start(lambda job: complete(typed), self._offer, group="complete")

    def _offer(self, offered: Sequence[str], chosen: int = 0) -> None:
        self._offered, self._chosen = offered[:_COMPLETIONS_SHOWN], chosen
        self.completions.show(self._draw_completions)
        self.refresh_bindings()
        if offered:
            self.call_after_refresh(self.completions.scroll_visible, animate=False)

    def _draw_completions(self, width: int) -> Content:
        rows = (
            line(f"▸ {each}", KEY) if at == self._chosen else text("  ", line(each, MUTED))
            for at, each in enumerate(self._offered)
        )
        return lines(*(fitted(row, width) for row in rows))
