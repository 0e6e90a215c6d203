"""Settings: the user's `settings.toml`, overlaid by the project's `truthdeck.toml`."""

import os
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from truthdeck.core import limits
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.decoding import read_text

PROJECT_FILE = "truthdeck.toml"


def home() -> Path:
    """The folder of all user state: settings, themes, models, history."""
    if moved := os.environ.get("TRUTHDECK_HOME"):
        return Path(moved).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("truthdeck")


def user_file() -> Path:
    return home() / "settings.toml"


def _known_zone(name: str) -> str:
    from zoneinfo import ZoneInfo

    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("not a time zone such as Europe/Prague") from None
    return name


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


_Listed = BeforeValidator(_listed)
_AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Names = Annotated[tuple[str, ...], _Listed]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class TruthSettings(_Section):
    registries: Names = ()
    """Paths or globs of registries that discovery would not find."""
    stale_after_days: int = Field(90, ge=1)


class BoardSettings(_Section):
    bell: bool = True
    toast: bool = True


class SearchSettings(_Section):
    engine: Annotated[Literal["auto", "ripgrep", "builtin"], _AnyCase] = "auto"
    timeout_seconds: float = Field(60, gt=0)
    probe_seconds: float = Field(5, gt=0)


class DataSource(_Section):
    """A file or glob of the user's tables, with corrections to what is inferred about it."""

    path: str = Field(min_length=1)
    name: str | None = None
    table: str | None = None
    """The one sheet or SQLite table to read."""
    share_with_agents: bool = False
    encoding: str | None = None
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, _AnyCase] = None
    decimal: Literal[".", ","] | None = None
    date: str | None = None
    measures: Names = ()
    labels: Names = ()
    ignore: Names = ()
    synonyms: dict[str, Names] = {}
    """A column or a label's value, to other words for it."""
    units: dict[str, str] = {}
    computed: dict[str, str] = {}
    """A new measure's name, to arithmetic over columns."""


class CalendarSettings(_Section):
    timezone: Annotated[str, AfterValidator(_known_zone)] | None = None
    week_start: Annotated[Weekday, _AnyCase] = "monday"


class ModelSettings(_Section):
    min_accuracy: float = Field(0.9, ge=0, le=1)
    golden: str = "golden.yaml"
    """The project's own golden set."""


class AgentSettings(_Section):
    propose_truths: bool = False


class ScreenSettings(_Section):
    theme: str | None = None
    board_beside: bool = True
    """Keep the board beside the other panes on a wide terminal."""


class Settings(_Section):
    truths: TruthSettings = Field(default_factory=TruthSettings)
    board: BoardSettings = Field(default_factory=BoardSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)
    data: Annotated[tuple[DataSource, ...], _Listed] = ()
    calendar: CalendarSettings = Field(default_factory=CalendarSettings)
    model: ModelSettings = Field(default_factory=ModelSettings)
    agents: AgentSettings = Field(default_factory=AgentSettings)
    screen: ScreenSettings = Field(default_factory=ScreenSettings)
    keys: dict[str, dict[str, Names]] = {}
    """A pane (or `app`), to an action, to its keys."""


def load_settings(root: Path) -> tuple[Settings, tuple[Problem, ...]]:
    """The settings in force. A bad key is reported and left at its default; the rest hold."""
    merged: dict[str, Any] = {}
    problems: list[Problem] = []
    for path, shown in _files(root):
        try:
            text = read_text(path, limits.SETTINGS_BYTES).text
            merged = _overlay(merged, _valid_part(text, shown, problems))
        except FileError as error:
            problems.append(Problem(shown, error.line, error.message))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            at = re.search(r"at line (\d+)", str(error))
            problems.append(Problem(shown, int(at[1]) if at else None, f"invalid TOML: {error}"))
    return Settings.model_validate(merged), tuple(problems)


def setting_problem(root: Path, names: Sequence[str], cause: str) -> Problem:
    """A fault that only its user can find in a setting, placed in the file that sets it."""
    path, line = PROJECT_FILE, None
    for file, shown in _files(root):
        with suppress(FileError, tomllib.TOMLDecodeError, KeyError, TypeError):
            text = read_text(file, limits.SETTINGS_BYTES).text
            reduce(getitem, names, tomllib.loads(text))
            path, line = shown, _line_of(text, names)
    return Problem(path, line, f"{'.'.join(names)}: {cause}")


def _files(root: Path) -> list[tuple[Path, str]]:
    """Each settings file that exists, with its name for users. The later one wins."""
    both = ((user_file(), str(user_file())), (root / PROJECT_FILE, PROJECT_FILE))
    return [(path, shown) for path, shown in both if os.path.lexists(path)]


def _valid_part(text: str, path: str, problems: list[Problem]) -> dict[str, Any]:
    document = tomllib.loads(text)
    while True:
        try:
            Settings.model_validate(document)
            return document
        except ValidationError as errors:
            error = errors.errors()[0]
        names = [step for step in error["loc"] if isinstance(step, str)]
        cause = "no such setting" if error["type"] == "extra_forbidden" else error["msg"]
        message = f"{'.'.join(names)}: {cause.removeprefix('Value error, ')}"
        problems.append(Problem(path, _line_of(text, names), message))
        _drop(document, error["loc"])


def _drop(document: Any, location: tuple[str | int, ...]) -> None:
    """Remove the value at `location`, or the nearest one that holds it."""
    holder, key = document, location[0]
    for step in location[1:]:
        inner = holder[key]
        if isinstance(inner, dict) and isinstance(step, int):
            continue  # One table stood for a list of them.
        if not isinstance(inner, dict | list):
            break
        if step not in (inner if isinstance(inner, dict) else range(len(inner))):
            break
        holder, key = inner, step
    del holder[key]


def _line_of(text: str, names: Sequence[str]) -> int | None:
    found = None
    for name in names:
        key = re.compile(rf"(?:^|[\[.{{,])[ \t\"']*{re.escape(name)}[ \t\"']*[=.\]]", re.MULTILINE)
        found = key.search(text, found.start() if found else 0) or found
    return text.count("\n", 0, found.start()) + 1 if found else None


def _overlay(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(under)
    for key, value in over.items():
        if key == "data":
            merged[key] = [*_listed(under.get(key, [])), *_listed(value)]
        elif isinstance(value, dict) and key in under:
            merged[key] = _overlay(under[key], value)
        else:
            merged[key] = value
    return merged
