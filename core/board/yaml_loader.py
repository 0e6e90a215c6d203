"""Load a record or a config with PyYAML, as scorekeeper does, so that both fail alike."""

import re
from pathlib import Path
from typing import Any

import scorekeeper
import yaml
from pydantic import ValidationError

from truthdeck.core import limits
from truthdeck.core.board.commitment import Commitment, aware_time
from truthdeck.core.errors import FileError

_MERGE_MARKER = re.compile(r"^<{7} ", re.MULTILINE)


class _Loader(yaml.SafeLoader):
    """`yaml.safe_load` with a limit on aliases, since merging them takes exponential time."""

    aliases = 0

    def fetch_alias(self) -> None:
        self.aliases += 1
        if self.aliases > limits.RECORD_ALIASES:
            problem = f"more aliases than the limit of {limits.RECORD_ALIASES}"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        super().fetch_alias()


def load_yaml(text: str, path: Path) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        if marker := _MERGE_MARKER.search(text):
            message = "contains an unresolved merge conflict"
            raise FileError(path, message, _line_at(text, marker.start())) from error
        # An unclosed quote or bracket is noticed at the end, but is fixed where it opens.
        unclosed = error.problem_mark and error.problem_mark.index >= len(text)
        mark = (error.context_mark if unclosed else None) or error.problem_mark
        line = _line_at(text, min(mark.index, len(text) - 1)) if mark else None
        raise FileError(path, f"invalid YAML: {error.problem}", line) from error
    except yaml.reader.ReaderError as error:
        message = f"invalid YAML: control character U+{error.character:04X}; remove or escape it"
        raise FileError(path, message, _line_at(text, error.position)) from error
    except RecursionError as error:
        raise FileError(path, "invalid YAML: nested too deeply") from error
    except (ValueError, TypeError, AttributeError, LookupError, OverflowError) as error:
        # PyYAML lets these out of its constructors, for an impossible date or a mistyped tag.
        raise FileError(path, f"invalid YAML: {error}") from error


def load_config(text: str, path: Path) -> dict[str, Any]:
    try:
        settings = load_yaml(text, path) or {}
    except FileError as error:  # The parser's message could quote an API key.
        raise FileError(path, "invalid YAML", error.line) from None
    if not isinstance(settings, dict):
        raise FileError(path, "is not a mapping; write `tier0_gate: block`", 1)
    return settings


def load_record(text: str, path: Path, store: str) -> Commitment:
    document = load_yaml(text, path)
    if not isinstance(document, dict):
        raise FileError(path, "is empty" if document is None else "is not a mapping of fields", 1)
    try:
        return from_model(scorekeeper.Commitment.model_validate(document), store)
    except ValidationError as errors:
        error = errors.errors(include_url=False)[0]
        names = [step for step in error["loc"] if isinstance(step, str)]
        cause = {
            "missing": "is missing",
            "string_type": "is not text to YAML; put it in quotes",
        }.get(error["type"], error["msg"].removeprefix("Input "))
        if error["input"] is None:
            cause = "has no value; give it one, or remove the line"
        line = key_line(text, names[-1]) if names else None
        raise FileError(path, f"`{'.'.join(names)}` {cause}", line) from errors


def from_model(model: scorekeeper.Commitment, store: str) -> Commitment:
    return Commitment(
        store=store,
        id=model.id,
        ts=aware_time(model.ts),
        session=model.session,
        claim=model.claim,
        kind=model.kind.value,
        scope=tuple(model.scope),
        pins=model.scope_attrs,
        source=model.entitlement.source.value,
        refs=tuple(model.entitlement.refs),
        note=model.entitlement.note,
        consequences=tuple(model.consequences),
        incompatible_with=tuple(model.incompatible_with),
        status=model.status.value,
        supersedes=model.supersedes,
        superseded_by=model.superseded_by,
    )


def to_model(commitment: Commitment) -> scorekeeper.Commitment:
    return scorekeeper.Commitment.model_validate(commitment.to_record())


def key_line(text: str, key: str) -> int | None:
    found = re.search(rf"^[ \t]*[\"']?{re.escape(key)}[\"']?[ \t]*:", text, re.MULTILINE)
    return _line_at(text, found.start()) if found else None


def _line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1
