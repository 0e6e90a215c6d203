"""The line of keys that work right now, as many as fit.

Textual's Footer rebuilds a widget for each key whenever the bindings change, which here is on every
move in a list: 47 ms against 3 ms. It also cuts hints at the edge, the one for help included.
"""

from collections.abc import Iterator

from textual import events
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from truthdeck.tui.actions import UNBOUND, key_label, live_key
from truthdeck.tui.text import joined, offer, spread

_ALWAYS = {"app.help": "keys", "app.palette": "commands"}
_LEAVING = ("close", "cancel", "save and close")
_ROOM_FOR_BOTH = 100


class KeyHints(Widget):
    """A click on a hint presses its key."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyHints { height: 1; padding: 0 1; background: $surface; }"

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)

    def render(self) -> Content:
        width = self.size.width
        shown = self._shown()
        # The hints for closing a dialog and for help are always shown.
        kept = [shown.pop(word) for word in _LEAVING if word in shown]
        kept += list(self._always())[: 2 if width >= _ROOM_FOR_BOTH else 1]
        right, left = joined("  ", kept), Content("")
        for hint in shown.values():
            longer = joined("  ", (left, hint)) if left else hint
            if longer.cell_length + right.cell_length + 2 <= width:
                left = longer
        return spread(left, right, width)

    def _shown(self) -> dict[str, Content]:
        first_keys: dict[str, Content] = {}
        for active in self.screen.active_bindings.values():
            binding = active.binding
            if binding.show and active.enabled and not binding.key.startswith(UNBOUND):
                first_keys.setdefault(binding.description, _hint(binding.key, binding.description))
        return first_keys

    def _always(self) -> Iterator[Content]:
        for binding_id, word in _ALWAYS.items():
            if key := live_key(self.screen, binding_id):
                yield _hint(key, word)


def _hint(key: str, word: str) -> Content:
    hint = offer(key_label(key), word)
    return hint.stylize(Style.from_meta({"key": key}))
