"""The dialog that previews a change to a store, and then writes it in the background."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.board.board_reader import StoreReader
from truthdeck.core.board.labels import EFFECTS
from truthdeck.core.board.plan import Plan
from truthdeck.core.board.preview import Preview
from truthdeck.core.board.store import Store
from truthdeck.core.board.store_writer import OnWait, previewed, write
from truthdeck.core.errors import TruthdeckError
from truthdeck.tui.board.glyphs import signed
from truthdeck.tui.board.lock_wait import start_write
from truthdeck.tui.jobs import Jobs
from truthdeck.tui.text import BAD, HEADING, KEY, MUTED, WARN, fitted, hanging, line, lines, text
from truthdeck.tui.widgets.detail import Drawn, Scroller
from truthdeck.tui.widgets.dialogs import Dialog
from truthdeck.tui.widgets.form import Form
from truthdeck.tui.widgets.rows import RowList

T = TypeVar("T")

VIA = "pane"
_EFFECTS_LISTED = 40
_WAYS_IN_VIEW = 7
_VERB_WIDTH = 12


class PreviewedForm(Form[T]):
    """A form that leads to a preview instead of saving."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "submit", "preview", priority=True)]


@dataclass(frozen=True, eq=False)
class Way:
    """One choice in a `WriteDialog`. Enter runs `then` if there is one, and else writes `plan`."""

    label: str
    plan: Plan | None = None
    then: Callable[[], None] | None = None
    explanation: str = ""
    tell: Callable[[], None] | None = None
    """Run after the write, if the agent is to be told."""


class WriteDialog(Dialog[Preview | Way]):
    """One or more ways to change a store, with a preview of the selected one."""

    AUTO_FOCUS = "RowList, Scroller"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "write", "write", priority=True),
        Binding("enter", "go_on", "go on", priority=True),
        Binding("t", "toggle_telling", "tell or not"),
        Binding("pagedown", "turn_page(1)", "more", priority=True),
        Binding("pageup", "turn_page(-1)", show=False, priority=True),
        Binding("escape", "cancel", "cancel"),
    ]
    DEFAULT_CSS = """
    WriteDialog {
        & Scroller { height: auto; }
        & #preview, & #status { padding: 0 1; }
        & RowList { margin-bottom: 1; }
        &.-choice #preview { min-height: 5; }
    }
    """

    def __init__(
        self, title: str, store: Store, ways: Sequence[Way], above: Widget | None = None
    ) -> None:
        super().__init__(title, classes="-choice" if len(ways) > 1 else None)
        self._store = store
        self._ways = ways
        self._rows: RowList[Way] = RowList(lambda way, width: line(way.label), id)
        self._body, self._status = Drawn(id="preview"), Drawn(id="status")
        choices = [self._rows] if len(ways) > 1 else []
        self._scroller = Scroller(*([above] if above else []), *choices, self._body)
        self._jobs = Jobs(self)
        self._seen: Preview | None = None
        self._tell = True
        self._writing = False

    @property
    def _way(self) -> Way:
        return self._rows.selected or self._ways[0]

    def body(self) -> Iterable[Widget]:
        return self._scroller, self._status

    def on_mount(self) -> None:
        self._rows.styles.height = min(len(self._ways), _WAYS_IN_VIEW)
        self._rows.show(self._ways)
        self._preview()
        self.watch(self._scroller, "show_vertical_scrollbar", self.refresh_bindings)
        if len(self._ways) > 1:
            self.set_focus(self._rows, scroll_visible=False)

    def on_resize(self, event: events.Resize) -> None:
        # The status stays in view under the scrolling part, whose limit `Dialog` has just set.
        event.prevent_default()
        self._scroller.styles.max_height = max(event.size.height - 6, 1)

    def on_row_list_highlighted(self) -> None:
        self._preview()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        allowed = {
            "write": self._seen is not None and not self._way.then,
            "go_on": bool(self._way.then),
            "toggle_telling": not self._way.then,
            "turn_page": self._scroller.show_vertical_scrollbar,
        }
        return not self._writing and allowed.get(action, True)

    def action_go_on(self) -> None:
        self.dismiss(self._way)

    def action_turn_page(self, step: int) -> None:
        self._scroller.scroll_relative(y=step * self._scroller.size.height, animate=False)

    def action_toggle_telling(self) -> None:
        self._tell = not self._tell
        self._say(self._telling())

    def action_write(self) -> None:
        store, way, tell, seen = self._store, self._way, self._tell, self._seen

        def work(on_wait: OnWait) -> Preview:
            assert way.plan is not None
            written = write(store, way.plan, via=VIA, tell=tell, seen=seen, on_wait=on_wait)
            if tell and way.tell:
                way.tell()
            return written

        self._writing = True
        self._say(text(("Writing…", MUTED)))
        start_write(self, work, self.dismiss, self._refused)

    def _refused(self, message: str) -> None:
        """Show why, above a preview from the store as it is now."""

        def reread(store: Store) -> None:
            self._store, self._writing = store, False
            self._preview()
            self._say(line(f"✗ {message}", BAD))

        reader = StoreReader(self._store.folder, self._store.name, self._store.log)
        self._jobs.start(lambda job: reader.read(), reread)

    def _preview(self) -> None:
        way, store, self._seen = self._way, self._store, None
        if way.plan is None:
            self._body.show(text((way.explanation, MUTED)))
        else:
            try:
                seen = self._seen = previewed(store, way.plan)
                self._body.show(lambda width: preview_text(seen, store, width))
            except TruthdeckError as error:
                self._body.show(line(f"✗ {error}", BAD))
        self._say(self._telling() if self._seen else text())

    def _telling(self) -> Content:
        if self._tell:
            return text("\n", ("[x]", KEY), " Tell the running agent")
        return text("\n", ("[ ]", KEY), " Do not tell the agent; it learns at its next start")

    def _say(self, status: Content) -> None:
        self._status.show(status)
        self.refresh_bindings()


def preview_text(preview: Preview, store: Store, width: int) -> Content:
    rows = [text(("Will be written", HEADING))]
    for effect in preview.effects[:_EFFECTS_LISTED]:
        head = fitted(signed(EFFECTS[effect.verb]), _VERB_WIDTH)
        told = text(line(store.short(effect.id), MUTED), " ", line(effect.detail))
        rows.append(
            hanging(head, told, width) if effect.verb == "add" else fitted(head + told, width)
        )
    if len(preview.effects) > _EFFECTS_LISTED:
        rows.append(text((f"and {len(preview.effects) - _EFFECTS_LISTED:,} more", MUTED)))
    rows.append(text(("Pins" if preview.pins else "No pin changes", HEADING)))
    rows += [hanging(text("  "), line(pin), width) for pin in preview.pins]
    rows += [
        hanging(text(("! ", WARN)), line(warning, WARN), width) for warning in preview.warnings
    ]
    return lines(*rows)
