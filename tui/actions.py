"""Action tables: the one source of key bindings, hints, help, the palette and the keymap."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.binding import Binding, BindingType
from textual.keys import format_key

if TYPE_CHECKING:
    from textual.app import App
    from textual.screen import Screen

UNBOUND = "unbound_"
_SPELLED_OUT = {"enter", "backspace"}


@dataclass(frozen=True)
class Action:
    """Something that a user can do. Its owner has a method `action_<name>`."""

    name: str
    """Users' keymaps refer to it, so it never changes."""
    keys: str
    """Textual's key names, separated by commas. Empty leaves it to the palette."""
    help: str
    hint: str = ""
    """A word or two for the bottom line. Earlier actions win when room is short."""
    yields: bool = False
    """Whether it gives up a key that a user's keymap takes. Set it on every new action, so that
    keymaps written before it existed keep working."""


def bindings(group: str, actions: Iterable[Action]) -> list[BindingType]:
    # Textual's keymap can only move a binding, so a keyless action gets a key that nothing sends.
    return [
        Binding(
            action.keys or f"{UNBOUND}{action.name}",
            action.name,
            action.hint,
            show=bool(action.hint),
            id=f"{group}.{action.name}",
        )
        for action in actions
    ]


def key_label(key: str) -> str:
    """A key as it is printed: `/` for slash, `F2` for f2."""
    *modifiers, base = key.split("+")
    if base[:1] == "f" and base[1:].isdigit():
        base = base.upper()
    return "+".join((*modifiers, base if base in _SPELLED_OUT else format_key(base)))


def keys_of(app: "App[None]", group: str, action: Action) -> list[str]:
    """The labels of an action's keys, after the user's keymap."""
    keymap: dict[str, str] = getattr(app, "keymap", {})
    keys = keymap.get(f"{group}.{action.name}", action.keys)
    return [key_label(key) for key in keys.split(",") if key and not key.startswith(UNBOUND)]


def live_key(screen: "Screen[object]", binding_id: str) -> str | None:
    """The first key that would run an action, with the focus where it is."""
    actives = screen.active_bindings.values()
    return next((a.binding.key for a in actives if a.binding.id == binding_id), None)


APP_ACTIONS = (
    Action("truths", "1,f1", "Go to Truths"),
    Action("board", "2,f2", "Go to the Board"),
    Action("search", "3,f3", "Go to Search"),
    Action("chat", "4,f4", "Go to Chat"),
    Action("help", "question_mark", "Show the keys of this pane"),
    Action("palette", "ctrl+p,colon,f5", "Open the command palette"),
    Action("scope", "exclamation_mark", "Show the whole scope and every unreadable file"),
    Action("zoom", "z", "Zoom this pane in or out"),
    Action("beside", "vertical_line", "Keep the board beside other panes, or stop"),
    Action("choose_theme", "T", "Choose a theme"),
    Action("rescan", "ctrl+l", "Read the project again now"),
    Action("quit", "q,ctrl+q,ctrl+c", "Quit"),
)

LIST_ACTIONS = (
    Action("down", "j,down", "Move down"),
    Action("up", "k,up", "Move up"),
    Action("page_down", "ctrl+d,pagedown", "Move a page down"),
    Action("page_up", "ctrl+u,pageup", "Move a page up"),
    Action("first", "g,home", "Go to the top"),
    Action("last", "G,end", "Go to the end"),
    Action("choose", "enter", "Open the selected row"),
)
