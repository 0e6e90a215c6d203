"""The top of the pane: three fields and the switches, which together make a request."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.containers import HorizontalGroup, VerticalGroup
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from truthdeck.core import limits
from truthdeck.core.search.request import Request
from truthdeck.tui.saved_state import Memory
from truthdeck.tui.text import ACCENT, INFO, MUTED, joined, line, lines, text
from truthdeck.tui.widgets.detail import Drawn
from truthdeck.tui.widgets.field import Field
from truthdeck.tui.widgets.rows import RowList

_TWO_ROWS_WIDTH = 128
# Items are separated by spaces or commas, except within braces or quotes.
_ITEM = re.compile(r'"([^"]+)"|((?:\{[^}]*\}|[^\s,])+)')


class Switch(NamedTuple):
    field: str
    on: bool = True
    """The field's value when the switch shows as on."""
    for_sections: bool = True


SWITCHES = {
    "regex": Switch("literal", on=False, for_sections=False),
    "case": Switch("ignore_case", on=False, for_sections=False),
    "word": Switch("word", for_sections=False),
    "hidden": Switch("hidden"),
    "ignored": Switch("ignored"),
    "sections": Switch("sections"),
}


def toggled(request: Request, name: str) -> Request:
    field = SWITCHES[name].field
    change: dict[str, Any] = {field: not getattr(request, field)}
    return replace(request, **change)


class Switches(Drawn):
    """Each is named as its action, and its first letter is that action's usual key."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Switches { padding: 0 1; }"

    def __init__(self) -> None:
        super().__init__(self._draw)
        self._request = Request("")
        self._right_edges: dict[str, int] = {}

    def update(self, request: Request) -> None:
        before, self._request = self._request, request
        if (before.switches(), before.sections) != (request.switches(), request.sections):
            self.show(self._draw)

    async def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is None or at.y > 0:
            return
        if name := next((n for n, edge in self._right_edges.items() if at.x < edge), None):
            await self.app.run_action(name, self.query_ancestor("Pane"))

    def _draw(self, width: int) -> Content:
        request = self._request
        inner, outer = (" ", "  ") if width >= 56 else ("", " ")
        row = Content("")
        self._right_edges = {}
        for name, switch in SWITCHES.items():
            if switch.for_sections or not request.sections:
                on = getattr(request, switch.field) == switch.on
                style = f"bold {ACCENT}" if on else MUTED
                label = text((name[0], f"{style} underline"), (name[1:], style))
                row += text(outer if row else "", ("■" if on else "□", style), inner, label)
                self._right_edges[name] = row.cell_length
        shown = {switch.field for switch in SWITCHES.values()}
        others = request.wording(name for name in request.switches() if name not in shown)
        rest = joined((" · ", MUTED), (line(words, INFO) for words in others))
        if row.cell_length + 2 + rest.cell_length <= width:
            return text(row, "  ", rest)
        return lines(row, rest or None)


class Controls(Widget):
    DEFAULT_CSS = """
    Controls {
        height: auto;
        & Field, & Switches, & Coverage { width: 1fr; }
        &.-roomy > VerticalGroup { layout: horizontal; }
    }
    """

    def __init__(self, root: Path, memory: Memory, rows: RowList[Any], coverage: Widget) -> None:
        super().__init__(classes="panel")
        self.border_title = text("Search")
        self._coverage = coverage
        self._root = root
        self.pattern, self.paths, self.globs = (
            Field(hint, rows=rows, leave_to=rows, history=(memory, name))
            for hint, name in (
                ("/ Search files", "search"),
                (f"path: {root.name or root}/", "search paths"),
                ("glob: all; e.g. *.py", "search globs"),
            )
        )
        self.pattern.max_length = limits.PATTERN_CHARACTERS
        self.switches = Switches()

    def compose(self) -> ComposeResult:
        yield VerticalGroup(self.pattern, HorizontalGroup(self.paths, self.globs))
        yield VerticalGroup(self.switches, self._coverage)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width >= _TWO_ROWS_WIDTH, "-roomy")

    def typed_into(self, request: Request) -> Request:
        place = self.paths.value.strip()
        is_one = bool(place) and os.path.lexists(self._root / place)
        paths = (place,) if is_one else _items(place)
        globs = _items(self.globs.value)
        return replace(request, pattern=self.pattern.value, paths=paths, globs=globs)

    def show(self, request: Request) -> None:
        """Fill the fields from a request that was not typed."""
        typed = self.typed_into(request)
        with self.prevent(Input.Changed):
            self.pattern.value = request.pattern
            if typed.paths != request.paths:
                self.paths.value = _typed(request.paths)
            if typed.globs != request.globs:
                self.globs.value = _typed(request.globs)


def _typed(items: tuple[str, ...]) -> str:
    return " ".join(item if _ITEM.fullmatch(item) else f'"{item}"' for item in items)


def _items(typed: str) -> tuple[str, ...]:
    return tuple(quoted or bare for quoted, bare in _ITEM.findall(typed))
