"""The top two lines: the project, what needs attention, the watch, the tabs and the guard."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from textual import events
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from truthdeck.tui.actions import key_label, keys_of, live_key
from truthdeck.tui.board.actions import ACTIONS as BOARD_ACTIONS
from truthdeck.tui.pane_loader import PANES
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    INFO,
    KEY,
    MUTED,
    WARN,
    joined,
    line,
    lines,
    spread,
    text,
)

if TYPE_CHECKING:
    from truthdeck.core.workspace.attention import Concern
    from truthdeck.core.workspace.guard_summary import Protection

_WATCH_MARKS = {
    "starting": ("○ reading", MUTED),
    "live": ("● live", GOOD),
    "polling": ("◐ polling", WARN),
    "stalled": ("✗ stalled", BAD),
    "missing": ("✗ folder gone", BAD),
}


class Header(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Header { height: 1; padding: 0 1; background: $surface; }"

    zoomed = reactive(False)

    def __init__(self, project: str) -> None:
        super().__init__()
        self._project = project
        self._concerns: Sequence[Concern] = ()
        self._watch_mode = "starting"

    def show(self, concerns: Sequence[Concern], watch_mode: str) -> None:
        self._concerns, self._watch_mode = concerns, watch_mode
        self.refresh()

    def render(self) -> Content:
        names = [
            text(("truthdeck", f"bold {ACCENT}"), "  ", line(self._project, "bold")),
            line(self._project, f"bold {ACCENT}"),
        ]
        if self.zoomed:
            key = live_key(self.screen, "app.zoom")
            names = [text((key_label(key) + " " if key else "", KEY), ("zoomed", MUTED))]
        width = self.size.width
        # Concerns lose their words from the least urgent on, until the line fits.
        for worded in range(len(self._concerns), -1, -1):
            marks = [
                text((str(c) if i < worded else c.brief, f"bold {BAD}" if c.urgent else WARN))
                for i, c in enumerate(self._concerns)
            ]
            right = joined("  ", (*marks, _WATCH_MARKS[self._watch_mode]))
            room = width - right.cell_length - 2
            if min(names[-1].cell_length, width // 4) <= room:
                break
        return spread(names[0] if names[0].cell_length <= room else names[-1], right, width)


class Tabs(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Tabs { height: auto; padding: 0 1; background: $surface; }"

    def __init__(self, tour: Mapping[str, str]) -> None:
        super().__init__()
        self._tour = tour
        self._current = ""
        self._protection: Protection | None = None

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def show(self, current: str) -> None:
        self._current = current
        self.refresh(layout=True)

    def show_protection(self, protection: Protection | None) -> None:
        if protection != self._protection:
            self._protection = protection
            self.refresh()

    def render(self) -> Content:
        tabs = joined("", map(self._tab, PANES))
        room = self.size.width - tabs.cell_length - 1
        if guard := next(
            (each for each in self._guard_wordings() if each.cell_length <= room), None
        ):
            tabs = spread(tabs, guard, self.size.width)
        if hint := self._tour.get(self._current):
            return lines(tabs, text(("Sample project. ", f"bold {INFO}"), (hint, INFO)))
        return tabs

    def _guard_wordings(self) -> Iterator[Content]:
        """The longest first. The board says it at more length itself."""
        if (state := self._protection) is None or self._current == "board":
            return
        brief = text((state.brief, WARN if state.gaps else GOOD))
        if state.gaps:
            name = "install" if state.gaps[0].needs_setup else "guard"
            action = next(action for action in BOARD_ACTIONS if action.name == name)
            for key in keys_of(self.app, "board", action)[:1]:
                yield text(brief, (" · ", MUTED), (key, KEY), (" on the Board", MUTED))
        yield brief

    async def on_click(self, event: events.Click) -> None:
        edge = self.gutter.left
        for name in PANES:
            edge += self._tab(name).cell_length
            if event.x < edge and event.y == 0:
                await self.app.run_action(name)
                return

    def _tab(self, name: str) -> Content:
        # A text field takes the digits, so the key named is the one that works just now.
        key = live_key(self.screen, f"app.{name}")
        label = f"{key_label(key)} {name.title()}" if key else name.title()
        return text(
            (f"[{label}]", f"bold {ACCENT}") if name == self._current else (f" {label} ", MUTED)
        )
