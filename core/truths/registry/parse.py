"""Parsing and validating a registry. A bad value, entry or file does not hide the good ones."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from truthdeck.core import limits
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.safe_read import read_bytes
from truthdeck.core.files.yaml import Map, Seq, line_of, parse_yaml
from truthdeck.core.text import one_line, relative
from truthdeck.core.truths.registry.library import Fault, Registry, Truth
from truthdeck.core.truths.registry.schema import Metadata

_Model = TypeVar("_Model")
_adapters: dict[type, TypeAdapter[Any]] = {}
_CAUSES = {
    "string_type": "must be text; put it in quotes if it holds `: `",
    "string_too_short": "is empty",
    "missing": "is missing",
    "dict_type": "must be a mapping of keys to values",
    "dataclass_type": "must be a mapping of keys to values",
    "bool_parsing": "must be true or false",
    "date_type": "must be a date, written as YYYY-MM-DD",
}


def adapter(model: type[_Model]) -> TypeAdapter[_Model]:
    """The validator of one of the format's dataclasses, built on first use."""
    if model not in _adapters:
        _adapters[model] = TypeAdapter(model)
    return _adapters[model]


def read_registry(path: Path, root: Path) -> Registry:
    try:
        return registry_from_bytes(read_bytes(path, limits.YAML_BYTES), path, root)
    except FileError as error:
        return _unreadable(error, path, root)


def registry_from_bytes(content: bytes, path: Path, root: Path) -> Registry:
    try:
        return registry_from(parse_yaml(decode(content, path).text, path), path, root)
    except FileError as error:
        return _unreadable(error, path, root)


def _unreadable(error: FileError, path: Path, root: Path) -> Registry:
    return Registry(path, relative(path, root), problems=(error.problem(root),), readable=False)


def registry_from(document: Any, path: Path, root: Path) -> Registry:
    """The registry in a parsed file. Raises FileError if the file is not one."""
    name = relative(path, root)
    entries = _entries(document, path)
    problems: list[Problem] = []
    metadata = _metadata(document, name, problems)
    truths = []
    seen: Counter[str] = Counter()
    for position, entry in enumerate(entries):
        line = entries.lines[position]
        if not isinstance(entry, Map):
            message = "an entry of `statements` must be a mapping with an `id` and a `statement`"
            problems.append(Problem(name, line, message))
            continue
        truth_id = entry["id"].strip() if isinstance(entry.get("id"), str) else ""
        seen[truth_id] += 1
        key = f"{name}#{truth_id}#{seen[truth_id]}"
        place = {"registry": name, "line": line, "position": position, "key": key, "written": entry}
        truth, errors = _valid_part(Truth, entry | place | {"refused": ()})
        refused = tuple(dict.fromkeys(str(error["loc"][0]) for error in errors))
        truths.append(replace(truth, refused=refused) if refused else truth)
        for error in errors:
            message = f"{truth_id}: {explain(error)}" if truth_id else explain(error)
            problems.append(Fault(name, line_of(entry, error["loc"]), message, key))
    unreadable = len(entries) - len(truths)
    return Registry(path, name, metadata, tuple(truths), tuple(problems), True, unreadable)


def explain(error: ErrorDetails) -> str:
    """A pydantic error as a message for the user."""
    field = ".".join(step for step in error["loc"] if isinstance(step, str))
    if error["type"] == "literal_error":
        choices = error["ctx"]["expected"].replace("'", "")
        return f"`{field}` is `{one_line(str(error['input']))[:40]}`; use {choices}"
    if error["type"] in _CAUSES:
        return f"`{field}` {_CAUSES[error['type']]}"
    return f"`{field}`: {error['msg'].removeprefix('Value error, ')}"


def _entries(document: Any, path: Path) -> Seq:
    if document is None:
        raise FileError(path, "is empty; a registry needs a `statements` list")
    if not isinstance(document, Map) or "statements" not in document:
        message = "is not a registry: it has no `statements` list at its top level"
        raise FileError(path, message, line_of(document, ()))
    entries = document["statements"]
    if entries is None:
        return Seq(document.line)
    if not isinstance(entries, Seq):
        message = "`statements` must be a list; start each entry with `- `"
        raise FileError(path, message, line_of(document, ("statements",)))
    return entries


def _metadata(document: Map, name: str, problems: list[Problem]) -> Metadata:
    written = document.get("metadata") or {}
    if not isinstance(written, dict):
        line = line_of(document, ("metadata",))
        problems.append(Problem(name, line, f"`metadata` {_CAUSES['dict_type']}"))
        written = {}
    metadata, errors = _valid_part(Metadata, written)
    for error in errors:
        error["loc"] = ("metadata", *error["loc"])
        problems.append(Problem(name, line_of(document, error["loc"]), explain(error)))
    return metadata


def _valid_part(
    model: type[_Model], values: Mapping[str, Any]
) -> tuple[_Model, list[ErrorDetails]]:
    """The model of all the fields that are valid, and the errors of the others."""
    values = _without_blanks(values)
    try:
        return adapter(model).validate_python(values), []
    except ValidationError as refusal:
        errors = refusal.errors(include_url=False)
    refused = {error["loc"][0] for error in errors}
    valid = {key: value for key, value in values.items() if key not in refused}
    return adapter(model).validate_python(valid), errors


def _without_blanks(values: Mapping[str, Any]) -> dict[str, Any]:
    """A key without a value counts as absent, in `render` too."""
    kept = {key: value for key, value in values.items() if value is not None}
    if isinstance(kept.get("render"), dict):
        kept["render"] = _without_blanks(kept["render"])
    return kept
