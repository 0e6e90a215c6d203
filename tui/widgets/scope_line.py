"""The last lines of every pane: what could not be read, and what was looked at."""

from collections.abc import Sequence

from textual.content import Content

from truthdeck.core.errors import Problem
from truthdeck.core.scope import Scope
from truthdeck.tui.text import HEADING, MUTED, WARN, fitted, hanging, line, lines, text
from truthdeck.tui.widgets.detail import Drawn

_PROBLEMS_SHOWN = 2
_LINES = 2


class ScopeLine(Drawn):
    """Cut to a few lines; a click or the app's `scope` action shows it whole."""

    DEFAULT_CSS = "ScopeLine { padding: 0 1; background: $surface; }"

    scope: Scope | None = None
    problems: Sequence[Problem] = ()

    def update(self, scope: Scope, problems: Sequence[Problem] = ()) -> None:
        if (scope, problems) != (self.scope, self.problems):
            self.scope, self.problems = scope, problems
            self.show(self._draw)

    async def on_click(self) -> None:
        await self.app.run_action("scope")

    def _draw(self, width: int) -> Content:
        shown = self.problems[:_PROBLEMS_SHOWN]
        rows = [_cut(line(f"▲ {problem}", WARN), width) for problem in shown]
        if more := len(self.problems) - len(shown):
            rows.append(text((f"▲ and {more:,} more", WARN)))
        return lines(*rows, _cut(line(str(self.scope), MUTED), width, "…]"))


def whole_scope(scope: Scope | None, problems: Sequence[Problem], width: int) -> Content:
    """A scope and its problems with nothing cut."""
    rows = [text(("Looked at", HEADING))]
    rows += [hanging(text("· "), line(part), width) for part in (scope.parts() if scope else ())]
    rows += [text(), text(("Could not be read", HEADING))]
    rows += [hanging(text(("▲ ", WARN)), line(str(problem)), width) for problem in problems]
    return lines(*rows, None if problems else text(("Nothing.", MUTED)))


def _cut(content: Content, width: int, ending: str = "…") -> Content:
    wrapped = content.wrap(max(width, 8))
    if len(wrapped) <= _LINES:
        return lines(*wrapped)
    last = wrapped[_LINES - 1].rstrip() + " " + wrapped[_LINES]
    last = fitted(last.truncate(width - len(ending)), width - len(ending)).rstrip()
    return lines(*wrapped[: _LINES - 1], last + text((ending, MUTED)))
