"""What a store's `config.yaml` switches on. It may hold an API key, so none of its text is kept."""

from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.board.commitment_files import utf8_text
from truthdeck.core.errors import FileError, Problem

_MODES = ("block", "bump")
_OFF_ON_PURPOSE = (None, False, "", "off", "warn")


@dataclass(frozen=True)
class Config:
    gate: str = "off"
    """block, bump (deny once, then let a retry pass) or off."""
    wall: bool = False
    """Whether writes outside the `path:` pins are denied."""
    fault: Problem | None = None
    """A mistake that makes scorekeeper leave the gate off, and say nothing."""


def read_config(path: Path, shown: str) -> Config:
    from truthdeck.core.board.yaml_loader import key_line, load_config

    try:
        text = utf8_text(path)
        settings = load_config(text, path)
    except FileError as error:
        return Config(fault=Problem(shown, error.line, error.message))
    gate, wall = settings.get("tier0_gate"), settings.get("scope_gate")
    on = gate in _MODES
    fault = None
    if not on and gate not in _OFF_ON_PURPOSE:
        fault = Problem(shown, key_line(text, "tier0_gate"), "`tier0_gate` must be block or bump")
    walled = wall == "block" or (on and wall != "off" and wall is not False)
    return Config(str(gate) if on else "off", walled, fault)
