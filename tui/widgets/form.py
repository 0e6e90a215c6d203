"""A dialog of labelled entries. What was typed stays until it is accepted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Label, TextArea

from truthdeck.core.text import printable
from truthdeck.tui.jobs import Jobs
from truthdeck.tui.text import BAD, KEY, MUTED, WARN, flowed, line, text
from truthdeck.tui.widgets.detail import Drawn, Scroller
from truthdeck.tui.widgets.dialogs import Confirm, Dialog
from truthdeck.tui.widgets.field import Field

T = TypeVar("T")
Values = Mapping[str, str]

_LABELS_BESIDE_WIDTH = 70


@dataclass(frozen=True)
class Entry:
    name: str
    label: str
    value: str = ""
    placeholder: str = ""
    multiline: bool = False
    choices: Sequence[str] = ()


class _Choice(Drawn, can_focus=True):
    """A few words, of which one is picked."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l,space", "step(1)", "change"),
        Binding("left,h", "step(-1)", show=False),
    ]

    def __init__(self, choices: Sequence[str], value: str) -> None:
        super().__init__(self._draw)
        self._choices = choices if value in choices else [value, *choices]
        self.value = value

    def _draw(self, width: int) -> Content:
        marks = {True: ("● ", KEY), False: ("○ ", MUTED)}
        words = (text(marks[c == self.value], line(c or "none")) for c in self._choices)
        return flowed(words, width)

    def action_step(self, step: int) -> None:
        self.value = self._choices[(self._choices.index(self.value) + step) % len(self._choices)]
        self.refresh()

    def on_click(self) -> None:
        self.action_step(1)


class _Paragraph(TextArea):
    def on_resize(self) -> None:
        # Textual wraps the text again when a scrollbar narrows it, and keeps the old lines drawn.
        self.refresh()


class _Discard(Confirm):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,y", "confirm", "discard"),
        Binding("escape,n", "cancel", "keep editing"),
    ]


class Form(Dialog[T]):
    """`submit` runs in a thread and its result closes the form. Its error is shown in the form.

    `advise` runs on each change, and returns a warning or an empty string.
    """

    AUTO_FOCUS = ".entry"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "submit", "save", priority=True),
        Binding("tab", "app.focus_next", "next"),
        Binding("escape", "cancel", "cancel"),
    ]
    DEFAULT_CSS = """
    Form {
        & Scroller { height: auto; padding: 0 1; }
        & Horizontal { height: auto; layout: vertical; }
        & Label { color: $text-muted; padding-right: 2; }
        & Horizontal:focus-within Label { color: $primary; text-style: bold; }
        & .entry { width: 1fr; height: auto; padding: 0 1; background: $surface; }
        & .entry:focus { background: $panel; }
        & TextArea.entry { min-height: 2; max-height: 8; }
        & #message { dock: bottom; }
        &.-roomy Horizontal { layout: horizontal; }
        &.-airy Horizontal { margin-bottom: 1; }
    }
    """

    def __init__(
        self,
        title: str,
        entries: Sequence[Entry],
        submit: Callable[[Values], T],
        advise: Callable[[Values], str] = lambda values: "",
    ) -> None:
        super().__init__(title)
        self._entries = entries
        self._submit = submit
        self._advise = advise
        self._editors = {entry.name: _editor(entry).add_class("entry") for entry in entries}
        self._untouched = self._typed()
        self._message = Drawn(id="message")
        self._jobs = Jobs(self)
        self._saving = False

    @property
    def values(self) -> Values:
        """An entry that was left alone keeps its exact text, control characters and all."""
        typed = self._typed()
        return {
            entry.name: entry.value if typed[entry.name] == self._untouched[entry.name] else new
            for entry, new in zip(self._entries, typed.values(), strict=True)
        }

    def body(self) -> Iterable[Widget]:
        width = max(len(entry.label) for entry in self._entries) + 2
        rows = []
        for entry in self._entries:
            label = Label(line(entry.label))
            label.styles.width = width
            rows.append(Horizontal(label, self._editors[entry.name]))
        yield Scroller(*rows, self._message, can_focus=False)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= _LABELS_BESIDE_WIDTH, "-roomy")
        self.set_class(event.size.height > 3 * len(self._entries) + 4, "-airy")

    def on_input_changed(self) -> None:
        self._message.show(text((self._advise(self.values), WARN)))

    def on_text_area_changed(self) -> None:
        self.on_input_changed()

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        if not self._saving:
            self._saving = True
            values = self.values
            self._jobs.start(lambda job: self._submit(values), self._close, self._refused)

    def action_cancel(self) -> None:
        if self._saving:
            return
        if self._typed() == self._untouched:
            self._close(None)
        else:
            question = _Discard("Discard your changes?", text("What you typed is not saved."))
            self.app.push_screen(question, lambda yes: self._close(None) if yes else None)

    def _close(self, result: T | None) -> None:
        self.dismiss(result)

    def _refused(self, message: str) -> None:
        self._saving = False
        self._message.show(text((f"✗ {message}", BAD)))

    def _typed(self) -> dict[str, str]:
        return {
            name: editor.text if isinstance(editor, TextArea) else editor.value
            for name, editor in self._editors.items()
        }


def _editor(entry: Entry) -> Field | TextArea | _Choice:
    if entry.choices:
        return _Choice(entry.choices, entry.value)
    if entry.multiline or "\n" in entry.value:
        return _Paragraph(
            printable(entry.value),
            placeholder=text(entry.placeholder),
            compact=True,
            highlight_cursor_line=False,
        )
    return Field(entry.placeholder, value=entry.value)
