"""The base class of the panes."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.message import Message
from textual.notifications import SeverityLevel
from textual.widget import Widget

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import printable
from truthdeck.tui.actions import Action, bindings, keys_of
from truthdeck.tui.editor import run_editor
from truthdeck.tui.jobs import Jobs
from truthdeck.tui.saved_state import Memory

if TYPE_CHECKING:
    from truthdeck.core.search.request import Request
    from truthdeck.core.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Session:
    """One run of the workbench."""

    root: Path
    data: tuple[str, ...]
    """Tables named on the command line."""
    model: str | None
    """The model named on the command line."""
    memory: Memory
    rescan: Callable[[], None]
    """Ask for a fresh snapshot now. Call it after a write."""
    start: Path
    """The user's folder, which typed paths are relative to."""
    demo: bool


class Pane(Widget):
    """One of the four views. It is mounted on first use, when a snapshot already exists."""

    NAME: ClassVar[str]
    ACTIONS: ClassVar[tuple[Action, ...]] = ()

    DEFAULT_CSS = "Pane { width: 1fr; height: 1fr; layout: vertical; }"

    @dataclass
    class JumpRequested(Message):
        pane: str
        target: str | Request
        then: str

    def __init_subclass__(cls, **options: Any) -> None:
        cls.BINDINGS = bindings(cls.NAME, cls.ACTIONS)
        super().__init_subclass__(**options)

    def __init__(self, session: Session, snapshot: Snapshot) -> None:
        super().__init__(id=self.NAME)
        self.session = session
        self.snapshot = snapshot
        """Always the latest, even while the pane is hidden."""
        self.jobs = Jobs(self)

    def redraw(self, previous: Snapshot | None) -> None:
        """Bring the view up to `self.snapshot`, keeping selection, scroll and typed text.

        It runs only while the pane is visible. `previous` is the snapshot that it last drew, None
        the first time; parts that did not change are the same objects.
        """

    def enter(self) -> None:
        """Called when the user switches to this pane. Focus its main widget."""

    def reveal(self, target: str) -> None:
        """Select the item with this id, which another pane has asked for."""

    def search_for(self, request: Request) -> None:
        """Run a file search that another pane has asked for."""

    def jump(self, pane: str, target: str | Request, then: str = "") -> None:
        """Go to a pane, select the item with this id or run this search, then run an action."""
        self.post_message(self.JumpRequested(pane, target, then))

    def key(self, action_name: str) -> str:
        """The first key of one of this pane's actions, to name in a message."""
        action = next(action for action in self.ACTIONS if action.name == action_name)
        return next(iter(keys_of(self.app, self.NAME, action)), "the palette")

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        """Show a toast. It replaces earlier ones, which may be out of date."""
        self.app.clear_notifications()
        self.notify(printable(message), severity=severity, markup=False)

    def copy(self, content: str, what: str) -> None:
        """Copy through the terminal (OSC 52), which also works over SSH."""
        self.app.copy_to_clipboard(printable(content))
        self.tell(f"Copied {what}")

    def open_in_editor(self, path: Path, line: int | None = None) -> None:
        with nullcontext() if self.app.is_headless else self.app.suspend():
            # The app would not resume after an exception.
            try:
                run_editor(path, line)
            except TruthdeckError as error:
                self.tell(str(error), "error")
        self.session.rescan()
