"""The user's keymap: the `[keys]` tables of the settings, checked against the action tables."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from textual.keys import Keys, _character_to_key, format_key

from truthdeck.core.errors import Problem
from truthdeck.core.settings import Settings, setting_problem
from truthdeck.tui.panes import PANES, actions_of

_NAMED_KEYS = {key.value for key in Keys}
_MODIFIERS = {"ctrl", "alt", "shift", "super", "meta"}


def read_keymap(root: Path, settings: Settings) -> tuple[dict[str, str], list[Problem]]:
    """Binding ids to keys, for Textual, and what is wrong with the rest."""
    keymap: dict[str, str] = {}
    problems = []
    for group, chosen in settings.keys.items():
        faults = dict(_faults(group, chosen))
        problems += [setting_problem(root, ("keys", group, n), why) for n, why in faults.items()]
        for name in chosen.keys() - faults.keys():
            keymap[f"{group}.{name}"] = ",".join(map(_key_name, chosen[name]))
    return keymap, problems


def _faults(group: str, chosen: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str]]:
    keys = {action.name: action.keys.split(",") for action in actions_of(group)}
    keys |= {name: list(map(_key_name, chosen[name])) for name in chosen.keys() & keys.keys()}
    for name in chosen:
        if not keys:
            yield name, f"no such group; there are app, list, {', '.join(PANES)}"
        elif name not in keys:
            yield name, f"no such action; there are {', '.join(keys)}"
        elif not keys[name] or not all(map(_is_key, keys[name])):
            yield name, 'not a key; write one like "x", "ctrl+x" or "f6"'
        elif rivals := [n for n in keys if n != name and set(keys[n]) & set(keys[name])]:
            yield name, f"`{rivals[0]}` has that key too; give it another"


def _key_name(key: str) -> str:
    return _character_to_key(key) if len(key) == 1 else key.strip().lower()


def _is_key(key: str) -> bool:
    *modifiers, base = key.split("+")
    known = base in _NAMED_KEYS or (bool(base) and len(format_key(base)) == 1)
    return known and set(modifiers) <= _MODIFIERS
