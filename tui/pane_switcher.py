"""Which panes are on screen, and keeping those up to date."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.widget import Widget

from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.pane_loader import pane_class

if TYPE_CHECKING:
    from truthdeck.core.workspace.snapshot import Snapshot

_BESIDE_WIDTH = 180


class PaneSwitcher(Widget):
    """Shows the current pane, and on a wide terminal the board beside it."""

    DEFAULT_CSS = """
    PaneSwitcher {
        height: 1fr;
        layout: horizontal;
        & > .-beside { dock: right; width: 40%; }
    }
    """

    def __init__(self, session: Session, current: str, beside: bool) -> None:
        super().__init__()
        self._session = session
        self._snapshot: Snapshot | None = None
        self._drawn: dict[str, Snapshot] = {}
        self.panes: dict[str, Pane] = {}
        self.current = current
        self.beside = beside
        self.zoomed = False

    @property
    def focused_pane(self) -> Pane | None:
        """The pane that keys go to: the current one, unless the board beside it has the focus."""
        focused = (pane for pane in self.panes.values() if pane.has_focus_within)
        return next(focused, self.panes.get(self.current))

    async def present(self, snapshot: Snapshot) -> None:
        first, self._snapshot = self._snapshot is None, snapshot
        for pane in self.panes.values():
            pane.snapshot = snapshot
        await (self.go_to(self.current) if first else self.settle())

    async def go_to(self, name: str) -> Pane | None:
        """Make a pane the current one. There is none before the first snapshot."""
        self.current = name
        await self.settle()
        if pane := self.panes.get(name):
            pane.enter()
        return pane

    async def settle(self) -> None:
        if self._snapshot is None:
            return
        roomy = self.app.size.width >= _BESIDE_WIDTH and not self.zoomed
        has_news = self._snapshot.board.stores or self._snapshot.activity.events
        shown = [self.current]
        if self.beside and roomy and self.current != "board" and has_news:
            shown.append("board")
        for name in shown:
            if name not in self.panes:
                self.panes[name] = pane_class(name)(self._session, self._snapshot)
                # Otherwise it would share the screen with the current pane for one frame.
                self.panes[name].display = False
                await self.mount(self.panes[name])
        for name, pane in self.panes.items():
            pane.display = name in shown
            pane.set_class(name in shown[1:], "-beside")
            if pane.display and self._drawn.get(name) is not self._snapshot:
                previous, self._drawn[name] = self._drawn.get(name), self._snapshot
                pane.redraw(previous)
