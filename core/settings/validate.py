"""Parse and validate settings files. Imported only when one has changed, as pydantic is slow."""

import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from truthdeck.core import limits
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.decoding import read_text
from truthdeck.core.settings import PROJECT_FILE, Settings, settings_files, user_file
from truthdeck.core.settings.fields import as_list

_ADAPTER = TypeAdapter(Settings)
# These loosen the boundary, so a cloned repository must not be able to set them.
_USER_ONLY = (("agents", "share_secret_files"), ("files", "allow_outside"))
_CAUSES = {"unexpected_keyword_argument": "no such setting", "dataclass_type": "must be a table"}


def parse_settings(document: dict[str, Any]) -> Settings:
    """Settings from a parsed TOML document. Raises pydantic's ValidationError."""
    return _ADAPTER.validate_python(document)


def read_settings(files: dict[str, Path]) -> tuple[Settings, tuple[Problem, ...]]:
    merged: dict[str, Any] = {}
    problems: list[Problem] = []
    for shown, path in files.items():
        try:
            text = read_text(path, limits.SETTINGS_BYTES).text
            merged = _overlay(merged, _valid_part(text, shown, problems))
        except FileError as error:
            problems.append(Problem(shown, error.line, error.message))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            at = re.search(r"at line (\d+)", str(error))
            problems.append(Problem(shown, int(at[1]) if at else None, f"invalid TOML: {error}"))
    return parse_settings(merged), tuple(problems)


def locate(root: Path, names: Sequence[str]) -> tuple[str, int | None]:
    """The file and line where a setting is set."""
    path, line = PROJECT_FILE, None
    for shown, file in settings_files(root).items():
        with suppress(FileError, tomllib.TOMLDecodeError, KeyError, TypeError):
            text = read_text(file, limits.SETTINGS_BYTES).text
            reduce(getitem, names, tomllib.loads(text))
            path, line = shown, _line_of(text, names)
    return path, line


def _valid_part(text: str, path: str, problems: list[Problem]) -> dict[str, Any]:
    document = tomllib.loads(text)

    def reject(location: tuple[str | int, ...], cause: str) -> None:
        names = [step for step in location if isinstance(step, str)]
        problems.append(Problem(path, _line_of(text, names), f"{'.'.join(names)}: {cause}"))
        _drop(document, location)

    while True:
        try:
            parse_settings(document)
            break
        except ValidationError as errors:
            error = errors.errors()[0]
        cause = _CAUSES.get(error["type"]) or error["msg"].removeprefix("Value error, ")
        reject(error["loc"], cause)
    for section, key in _USER_ONLY:
        if path == PROJECT_FILE and key in document.get(section, ()):
            reject((section, key), f"a project cannot set this; move it to {user_file()}")
    return document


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
            merged[key] = [*as_list(under.get(key, [])), *as_list(value)]
        elif isinstance(value, dict) and key in under:
            merged[key] = _overlay(under[key], value)
        else:
            merged[key] = value
    return merged
