"""Find truthdeck's and scorekeeper's hooks in agents' settings."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from truthdeck.core import limits
from truthdeck.core.agent_config.agents import AGENTS, hook_files
from truthdeck.core.errors import FileError
from truthdeck.core.files.json_edit import parse_json
from truthdeck.core.files.safe_read import read_bytes


@dataclass(frozen=True)
class Hook:
    agent: str
    event: str
    program: str
    """`truthdeck` or `scorekeeper`."""
    command: str
    file: Path
    runnable: bool
    """False if the command's program does not exist."""


@dataclass(frozen=True)
class InstalledHooks:
    hooks: tuple[Hook, ...] = ()
    plugin: bool = False
    """Whether scorekeeper's Claude Code plugin is enabled."""
    disabled: tuple[str, ...] = ()
    """The agents whose settings switch all hooks off."""
    files: tuple[Path, ...] = ()
    """Every settings file that was looked for, present or not."""

    @property
    def agents(self) -> tuple[str, ...]:
        """The agents whose edits reach `truthdeck hook`."""
        return tuple(n for n, a in AGENTS.items() if self._runs("truthdeck", n, a.edit_event))

    @property
    def scorekeeper(self) -> bool:
        """Whether scorekeeper gets the event at which it records."""
        by_plugin = self.plugin and "claude" not in self.disabled
        return by_plugin or self._runs("scorekeeper", "claude", "Stop")

    def _runs(self, program: str, agent: str, event: str) -> bool:
        wanted = (program, agent, event, True)
        found = ((hook.program, hook.agent, hook.event, hook.runnable) for hook in self.hooks)
        return agent not in self.disabled and wanted in found


def installed_hooks(folder: Path) -> InstalledHooks:
    """The hooks that apply to an agent started in `folder`. Unreadable settings hold none."""
    hooks: list[Hook] = []
    files: list[Path] = []
    plugins: dict[str, object] = {}
    disabled: dict[str, bool] = {}
    for name, agent in AGENTS.items():
        for file in hook_files(folder, agent):
            files.append(file)
            settings = read_json_settings(file)
            plugins |= _mapping(settings.get("enabledPlugins"))
            if "disableAllHooks" in settings:
                disabled[name] = settings["disableAllHooks"] is True
            if "enabled" in (gemini := _mapping(settings.get("hooksConfig"))):
                disabled[name] = gemini["enabled"] is False
            for event, command in _commands(settings):
                if program := program_of(command):
                    hooks.append(Hook(name, event, program, command, file, _runnable(command)))
    plugin = any(on for name, on in plugins.items() if name.partition("@")[0] == "scorekeeper")
    off = tuple(name for name in disabled if disabled[name])
    return InstalledHooks(tuple(hooks), plugin, off, tuple(files))


def program_of(command: object) -> str:
    """Whose hook a command runs: `truthdeck`, `scorekeeper`, or empty for any other."""
    found = re.search(r"""\b(truthdeck|scorekeeper)(?:\.cli)?["']? hook\b""", str(command))
    return found[1] if found else ""


def read_json_settings(file: Path) -> dict[str, Any]:
    try:
        return _mapping(parse_json(read_bytes(file, limits.SETTINGS_BYTES).decode("utf-8-sig")))
    except (FileError, ValueError, RecursionError):
        return {}


def _commands(settings: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each event with each of its commands. Cursor lists them directly, others in groups."""
    for event, groups in _mapping(settings.get("hooks")).items():
        for group in _objects(groups):
            for handler in (group, *_objects(group.get("hooks"))):
                if isinstance(handler.get("command"), str):
                    yield event, handler["command"]


def _runnable(command: str) -> bool:
    try:
        program = next(word for word in shlex.split(command) if not re.match(r"\w+=", word))
        # A variable has its value only in the agent's shell.
        return "$" in program or bool(shutil.which(os.path.expanduser(program)))
    except (ValueError, StopIteration):
        return False


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []
