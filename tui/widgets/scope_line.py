"""The last line of every pane: what was looked at, and above it what could not be read."""

from collections.abc import Sequence
from dataclasses import replace

from textual.content import Content

from truthdeck.core.errors import Problem
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted
from truthdeck.tui.actions import key_label, live_key
from truthdeck.tui.text import HEADING, MUTED, WARN, hanging, line, lines, offer, spread, text
from truthdeck.tui.widgets.detail import Drawn


class ScopeLine(Drawn):
    """The counts, on one line. A click or the app's `scope` action shows the notes too."""

    DEFAULT_CSS = "ScopeLine { padding: 0 1; }"

    scope: Scope | None = None
    problems: Sequence[Problem] = ()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def update(self, scope: Scope, problems: Sequence[Problem] = ()) -> None:
        if (scope, problems) != (self.scope, self.problems):
            self.scope, self.problems = scope, problems
            self.show(self._draw)

    async def on_click(self) -> None:
        await self.app.run_action("scope")

    def _draw(self, width: int) -> Content:
        assert self.scope is not None
        key = key_label(live_key(self.screen, "app.scope") or "")
        parts = replace(self.scope, notes=()).parts()
        # Parts are dropped whole, from the end, and then count as notes.
        for kept in range(len(parts), 0, -1):
            hidden = len(self.scope.parts()) - kept
            counts = line(" · ".join(parts[:kept]), MUTED)
            notes = offer(key, counted(hidden, "note")) if hidden else text()
            if counts.cell_length + notes.cell_length + 1 <= width:
                break
        return lines(self._first_problem(width), spread(counts, notes, width))

    def _first_problem(self, width: int) -> Content | None:
        if not self.problems:
            return None
        others = len(self.problems) - 1
        more = text((f"and {others:,} more" if others else "", WARN))
        return spread(line(f"▲ {self.problems[0]}", WARN), more, width)


def whole_scope(scope: Scope | None, problems: Sequence[Problem], width: int) -> Content:
    """A scope and its problems with nothing cut."""
    rows = [text(("Looked at", HEADING))]
    rows += [hanging(text("· "), line(part), width) for part in (scope.parts() if scope else ())]
    rows += [text(), text(("Could not be read", HEADING))]
    rows += [hanging(text(("▲ ", WARN)), line(str(problem)), width) for problem in problems]
    return lines(*rows, None if problems else text(("Nothing.", MUTED)))
