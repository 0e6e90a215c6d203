"""The user's keymap: the `[keys]` tables of the settings, checked against the action tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from textual.keys import Keys, _character_to_key, format_key

from truthdeck.core.errors import Problem
from truthdeck.core.settings import Settings, setting_problem
from truthdeck.tui.actions import UNBOUND, Action
from truthdeck.tui.pane_loader import PANES, actions_of

_NAMED_KEYS = {key.value for key in Keys}
_MODIFIERS = {"ctrl", "alt", "shift", "super", "meta"}
_SHARED = ("app", "list")
_GROUPS = (*_SHARED, *PANES)
_Chosen = Mapping[str, Mapping[str, Sequence[str]]]


def read_keymap(root: Path, settings: Settings) -> tuple[dict[str, str], list[Problem]]:
    """Binding ids to keys, for Textual, and a problem for each invalid entry."""
    keymap: dict[str, str] = {}
    problems = []
    for group, chosen in settings.keys.items():
        for name, keys in chosen.items():
            if problem := _problem(group, name, settings.keys):
                problems.append(setting_problem(root, ("keys", group, name), problem))
            else:
                keymap[f"{group}.{name}"] = ",".join(map(_key_name, keys))
    return _yielded(keymap) | keymap, problems


def _yielded(keymap: Mapping[str, str]) -> dict[str, str]:
    """The keys that are left to actions which give way to the user's keymap."""
    left = {}
    for group in PANES if keymap else ():
        rivals = (keys for name, keys in keymap.items() if name.split(".")[0] in (group, *_SHARED))
        taken = ",".join(rivals).split(",")
        for action in actions_of(group) if any(taken) else ():
            if action.yields:
                kept = [key for key in action.keys.split(",") if key not in taken]
                left[f"{group}.{action.name}"] = ",".join(kept) or f"{UNBOUND}{action.name}"
    return left


def _problem(group: str, name: str, chosen: _Chosen) -> str | None:
    own = _keys(group, chosen)
    if not own:
        return f"no such group; there are {', '.join(_GROUPS)}"
    if name not in own:
        return f"no such action; there are {', '.join(own)}"
    if not own[name] or not all(map(_is_key, own[name])):
        return 'not a key; write one like "x", "ctrl+x" or "f6"'
    default = next(action.keys for action in actions_of(group) if action.name == name)
    added = own[name] - set(default.split(","))
    # The app's and the lists' keys work in every pane.
    for other in (group, *_SHARED) if group in PANES else _GROUPS:
        for rival, keys in _keys(other, chosen).items():
            if (other, rival) != (group, name) and keys & added:
                return f"`{other}.{rival}` has that key too; give it another"
    return None


def _keys(group: str, chosen: _Chosen) -> dict[str, set[str]]:
    """The keys that each action holds on to, with the user's choices applied."""
    moved = chosen.get(group, {})
    return {
        action.name: set(map(_key_name, moved.get(action.name, _held_keys(action)))) - {""}
        for action in actions_of(group)
    }


def _held_keys(action: Action) -> list[str]:
    return [] if action.yields else action.keys.split(",")


def _key_name(key: str) -> str:
    return _character_to_key(key) if len(key) == 1 else key.strip().lower()


def _is_key(key: str) -> bool:
    *modifiers, base = key.split("+")
    known = base in _NAMED_KEYS or (bool(base) and len(format_key(base)) == 1)
    return known and set(modifiers) <= _MODIFIERS
