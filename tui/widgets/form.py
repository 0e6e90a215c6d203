"""A dialog of labelled entries. What was typed stays until it is accepted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalGroup
from textual.content import Content
from textual.geometry import Size
from textual.widget import Widget
from textual.widgets import Label, Select, TextArea

from truthdeck.tui.jobs import Job, Jobs
from truthdeck.tui.text import BAD, WARN, line, text
from truthdeck.tui.widgets.detail import Drawing, Drawn, Scroller
from truthdeck.tui.widgets.dialogs import Confirm, Dialog
from truthdeck.tui.widgets.field import Field
from truthdeck.tui.widgets.text_box import Completer, TextBox

T = TypeVar("T")
Values = Mapping[str, str]

_LABELS_BESIDE_WIDTH = 70
_TYPING_PAUSE_SECONDS = 0.15


@dataclass(frozen=True)
class Entry:
    name: str
    label: str
    value: str = ""
    placeholder: str = ""
    multiline: bool = False
    choices: Sequence[str] = ()
    complete: Completer | None = None
    preview: Callable[[str], Drawing] | None = None
    """Runs in a thread after each change. Its result is shown below the entry."""


class _Choice(Select[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "step(1)", "change"),
        Binding("left", "step(-1)", show=False),
    ]

    def __init__(self, choices: Sequence[str], value: str) -> None:
        self._choices = choices if value in choices else [value, *choices]
        options = [(line(choice or "none"), choice) for choice in self._choices]
        super().__init__(options, value=value, allow_blank=False, compact=True)

    def action_step(self, step: int) -> None:
        at = self._choices.index(str(self.value))
        self.value = self._choices[(at + step) % len(self._choices)]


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
        & .row { height: auto; layout: vertical; color: $text-muted; }
        & .row:focus-within { color: $primary; }
        & .row > VerticalGroup { color: $foreground; }
        & .row Drawn { padding: 0 1; }
        & .entry { width: 1fr; height: auto; padding: 0 1; background: $surface; }
        & .entry:focus { background: $panel; }
        & .entry > SelectCurrent { background: transparent; padding: 0; }
        & TextArea.entry { max-height: 8; }
        & #message { dock: bottom; }
        &.-growing { align-vertical: top; }
        &.-roomy .row { layout: horizontal; }
        &.-airy .row { margin-bottom: 1; }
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
        self._previews = {entry.name: Drawn() for entry in entries if entry.preview}
        self._untouched = {
            entry.name: entry.value if entry.choices else self._typed()[entry.name]
            for entry in entries
        }
        self._message = Drawn(id="message")
        self._jobs = Jobs(self)
        self._saving = False
        # A centred form would jump as completions and previews come and go.
        self.set_class(bool(self._previews), "-growing")
        self._fit(self.app.size)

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
            label, editor = Label(line(entry.label)), self._editors[entry.name]
            label.styles.width = width
            below = [editor.completions] if isinstance(editor, TextBox) else []
            if entry.preview:
                below.append(self._previews[entry.name])
            rows.append(Horizontal(label, VerticalGroup(editor, *below), classes="row"))
        yield Scroller(*rows, self._message, can_focus=False)

    def on_mount(self) -> None:
        for entry in self._entries:
            self._preview(entry)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)

    def _fit(self, size: Size) -> None:
        self.set_class(size.width >= _LABELS_BESIDE_WIDTH, "-roomy")
        self.set_class(size.height > 3 * len(self._entries) + 4, "-airy")

    def on_input_changed(self) -> None:
        self._message.show(text((self._advise(self.values), WARN)))

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self.on_input_changed()
        self._preview(next(e for e in self._entries if self._editors[e.name] is event.text_area))

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        if not self._saving:
            self._saving = True
            values = self.values
            self._jobs.start(lambda job: self._submit(values), self.dismiss, self._refused)

    def action_cancel(self) -> None:
        if self._saving:
            return
        if self._typed() == self._untouched:
            self.dismiss(None)
        else:
            question = _Discard("Discard your changes?", text("What you typed is not saved."))
            question.open(lambda _: self.dismiss(None))

    def _preview(self, entry: Entry) -> None:
        if not (preview := entry.preview):
            return
        value, shown = self.values[entry.name], self._previews[entry.name]

        def work(job: Job) -> Drawing:
            return text() if job.cancelled.wait(_TYPING_PAUSE_SECONDS) else preview(value)

        self._jobs.start(work, shown.show, lambda why: shown.show(_error(why)), group=entry.name)

    def _refused(self, message: str) -> None:
        self._saving = False
        self._message.show(_error(message))

    def _typed(self) -> dict[str, str]:
        return {
            name: editor.text if isinstance(editor, TextArea) else str(editor.value)
            for name, editor in self._editors.items()
        }


def _error(message: str) -> Content:
    return text((f"✗ {message}", BAD))


def _editor(entry: Entry) -> Field | TextBox | _Choice:
    if entry.choices:
        return _Choice(entry.choices, entry.value)
    if entry.multiline or entry.complete or "\n" in entry.value:
        return TextBox(entry.value, entry.placeholder, entry.complete)
    return Field(entry.placeholder, value=entry.value)
