"""The line of keys that work right now, as many as fit."""

from collections.abc import Iterator

from textual.content import Content
from textual.widget import Widget

from truthdeck.tui.actions import key_label
from truthdeck.tui.text import KEY, MUTED, joined, spread, text

_ALWAYS = {"app.help": "keys", "app.palette": "commands"}
_ROOM_FOR_BOTH = 100


class KeyHints(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "KeyHints { height: 1; padding: 0 1; background: $surface; }"

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.refresh())

    def render(self) -> Content:
        width = self.size.width
        right = joined("  ", list(self._standing())[: 2 if width >= _ROOM_FOR_BOTH else 1])
        left = Content("")
        for hint in self._hints():
            longer = joined("  ", (left, hint)) if left else hint
            if longer.cell_length + right.cell_length + 2 <= width:
                left = longer
        return spread(left, right, width)

    def _hints(self) -> Iterator[Content]:
        first_keys: dict[str, Content] = {}
        for active in self.screen.active_bindings.values():
            binding = active.binding
            if binding.show and active.enabled and not binding.key.startswith("unbound_"):
                first_keys.setdefault(binding.description, _hint(binding.key, binding.description))
        # Leaving is the last thing that a dialog offers, and the first that a field does.
        last = [first_keys.pop(word) for word in ("close", "cancel") if word in first_keys]
        yield from (*first_keys.values(), *last)

    def _standing(self) -> Iterator[Content]:
        for binding_id, word in _ALWAYS.items():
            actives = self.screen.active_bindings.values()
            if key := next((a.binding.key for a in actives if a.binding.id == binding_id), None):
                yield _hint(key, word)


def _hint(key: str, word: str) -> Content:
    return text((key_label(key), KEY), " ", (word, MUTED))
