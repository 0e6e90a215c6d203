"""Settings: the user's `settings.toml`, overlaid by the project's `truthdeck.toml`.

They are plain dataclasses. pydantic validates them when a file has changed, and the result is
cached, because importing pydantic takes longer than all the rest of a quick command.
"""

import json
import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from truthdeck.core import limits
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.home import home_folder
from truthdeck.core.files.safe_read import read_bytes, stamp
from truthdeck.core.settings.data_source import DataSource as DataSource
from truthdeck.core.settings.fields import AnyCase, Before, Names, Section, as_list

PROJECT_FILE = "truthdeck.toml"


def home() -> Path:
    """The folder of all user state: settings, themes, models, history."""
    return Path(home_folder())


def user_file() -> Path:
    return home() / "settings.toml"


def _known_zone(name: Any) -> Any:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError, TypeError):
        raise ValueError("not a time zone such as Europe/Prague") from None
    return name


Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


@dataclass(frozen=True)
class TruthSettings(Section):
    registries: Names = ()
    """Paths or globs of registries that discovery would not find."""
    stale_after_days: int = field(default=90, metadata={"ge": 1})


@dataclass(frozen=True)
class BoardSettings(Section):
    bell: bool = True
    toast: bool = True


@dataclass(frozen=True)
class SearchSettings(Section):
    engine: Annotated[Literal["auto", "ripgrep", "builtin"], AnyCase] = "auto"
    timeout_seconds: float = field(default=60, metadata={"gt": 0})
    probe_seconds: float = field(default=5, metadata={"gt": 0})


@dataclass(frozen=True)
class CalendarSettings(Section):
    timezone: Annotated[str | None, Before(_known_zone)] = None
    week_start: Annotated[Weekday, AnyCase] = "monday"


@dataclass(frozen=True)
class ModelSettings(Section):
    min_accuracy: float = field(default=0.85, metadata={"ge": 0, "le": 1})
    max_wrong: float = field(default=0.03, metadata={"ge": 0, "le": 1})
    """The share of answers that may be wrong but confident at the gate."""
    golden: str = "golden.yaml"
    """The project's own golden set."""


@dataclass(frozen=True)
class AgentSettings(Section):
    propose_truths: bool = False
    share_secret_files: bool = False
    """Let agents search `.env`, private keys and the like. Only the user's file can set it."""


@dataclass(frozen=True)
class HookSettings(Section):
    edits: Annotated[Literal["deny", "warn", "off"], AnyCase] = "deny"
    """What to do when an agent's edit would break a truth."""


@dataclass(frozen=True)
class FileSettings(Section):
    allow_outside: Names = ()
    """Files and folders outside a project that may be written. Only the user's file can set it."""


@dataclass(frozen=True)
class ScreenSettings(Section):
    theme: str | None = None
    board_beside: bool = True
    """Keep the board beside the other panes on a wide terminal."""


@dataclass(frozen=True)
class Settings(Section):
    truths: TruthSettings = TruthSettings()
    board: BoardSettings = BoardSettings()
    search: SearchSettings = SearchSettings()
    data: Annotated[tuple[DataSource, ...], Before(as_list)] = ()
    calendar: CalendarSettings = CalendarSettings()
    model: ModelSettings = ModelSettings()
    agents: AgentSettings = AgentSettings()
    hooks: HookSettings = HookSettings()
    files: FileSettings = FileSettings()
    screen: ScreenSettings = ScreenSettings()
    keys: dict[str, dict[str, Names]] = field(default_factory=dict)
    """Key bindings, by pane (or `app`) and then by action."""


def settings_files(root: Path | None) -> dict[str, Path]:
    """The settings files that exist, by the name shown to users. The later one wins."""
    files = {str(user_file()): user_file()} | ({PROJECT_FILE: root / PROJECT_FILE} if root else {})
    return {shown: path for shown, path in files.items() if os.path.lexists(path)}


def load_settings(root: Path | None) -> tuple[Settings, tuple[Problem, ...]]:
    """The settings in force, or with no project the user's own.

    An invalid key is reported and keeps its default; the other keys still apply.
    """
    if not (files := settings_files(root)):
        return Settings(), ()
    cache = home() / "cache" / "settings" / f"{zlib.crc32(os.fsencode(root or '')):08x}.json"
    key, before = None, [stamp(path) for path in files.values()]
    with suppress(FileError, OSError, ValueError, LookupError, TypeError):
        contents = {shown: read_bytes(path, limits.SETTINGS_BYTES) for shown, path in files.items()}
        key = repr((contents, [stamp(code) for code in sorted(Path(__file__).parent.glob("*.py"))]))
        cached = json.loads(cache.read_bytes())
        if cached["key"] == key:
            return _restore(cached["settings"]), tuple(Problem(*p) for p in cached["problems"])

    from truthdeck.core.files.atomic_write import write_atomic
    from truthdeck.core.settings.validate import read_settings

    settings, problems = read_settings(files)
    entry = {"key": key, "settings": asdict(settings), "problems": [astuple(p) for p in problems]}
    with suppress(FileError):
        if key and before == [stamp(path) for path in files.values()]:
            write_atomic(cache, json.dumps(entry).encode())
    return settings, problems


def setting_problem(root: Path, names: Sequence[str], cause: str) -> Problem:
    """A problem with a setting that validation cannot see, located in the file that sets it."""
    from truthdeck.core.settings.validate import locate

    return Problem(*locate(root, names), f"{'.'.join(names)}: {cause}")


def _restore(cached: dict[str, Any]) -> Settings:
    values, defaults = _with_tuples(cached), Settings()
    data = tuple(DataSource(**source) for source in values.pop("data"))
    sections = {name: type(getattr(defaults, name))(**keys) for name, keys in values.items()}
    return Settings(data=data, **sections)


def _with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_tuples(inner) for key, inner in value.items()}
    return tuple(map(_with_tuples, value)) if isinstance(value, list) else value
