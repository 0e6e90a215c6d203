"""Safe YAML reading that keeps line numbers and refuses hostile input quickly.

Every scalar but null stays the text that was typed. YAML versions disagree on `no`, `010` and
`1:30`, and all of them turn `1.10` into 1.1, so types come from the schema that reads the result.
"""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import yaml

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import read_text
from truthdeck.core.files.yaml_values import Map as Map
from truthdeck.core.files.yaml_values import Seq as Seq

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_CHARACTERS_A_VALUE = 32
"""For the limit on aliases, a long text counts as several values."""
# Advice for the parser's commonest error messages.
_REMEDIES = {
    "mapping values are not allowed": "quote text that holds `: `, or fix the indentation",
    "cannot start any token": "indent with spaces, not tabs; quote text that starts with a symbol",
    "unknown escape character": "put text with backslashes in single quotes",
}
_TOO_DEEP = f"is nested deeper than the limit of {limits.YAML_DEPTH}"
# Lines that explain a parser's error better than the parser does.
_SIGNS = {
    "^<{7} ": "contains an unresolved merge conflict",
    "^```": "contains a Markdown code fence; remove the ``` lines",
    r"^[ -]*(?:\w+:)?[\xa0\u3000]": "has a no-break or wide space where YAML needs a plain one",
}


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path, limits.YAML_BYTES).text, path)


def parse_yaml(text: str, path: Path) -> Any:
    """The one document in `text`, as Map, Seq, str and None. Raises FileError with the line."""
    try:
        return _Builder(text, path).document()
    except yaml.MarkedYAMLError as error:
        for sign, cause in _SIGNS.items():
            if found := re.search(sign, text, re.MULTILINE):
                raise FileError(path, cause, text.count("\n", 0, found.start()) + 1) from error
        message = f"invalid YAML: {error.problem}"
        # Newer versions of libyaml, which reads ahead of us, have a limit of their own.
        if "nesting depth" in message:
            message = _TOO_DEEP
        elif error.context and error.context_mark:
            message += f" ({error.context} from line {error.context_mark.line + 1})"
        message += "".join(f"; {advice}" for words, advice in _REMEDIES.items() if words in message)
        mark = error.problem_mark
        raise FileError(path, message, mark.line + 1 if mark else None) from error
    except yaml.YAMLError as error:
        control = yaml.reader.Reader.NON_PRINTABLE.search(text)
        if control is None:
            raise FileError(path, f"invalid YAML: {error}") from error
        message = f"invalid YAML: control character U+{ord(control[0]):04X}; remove or escape it"
        raise FileError(path, message, text.count("\n", 0, control.start()) + 1) from error


def events(text: str) -> Callable[[], Any]:
    """A function that returns the parser's next event on each call."""
    return _Loader(text).get_event


def line_of(document: Any, location: Sequence[str | int]) -> int | None:
    """The line of the value at a pydantic error's `loc`, or of the nearest one that holds it."""
    line: int | None = getattr(document, "line", None)
    for step in location:
        if step not in getattr(document, "lines", ()):
            break
        line, document = document.lines[step], document[step]
    return line


class _Builder:
    """Builds values from parser events, so that limits apply before any cost is paid."""

    def __init__(self, text: str, path: Path) -> None:
        self._path = path
        self._next = events(text)
        self._anchors: dict[str, Any] = {}
        # By identity. Each value is held, so that no later one can take its id.
        self._measured: dict[int, tuple[Any, tuple[int, int]]] = {}
        self._aliased = 0

    def document(self) -> Any:
        document = None
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(self._next(), 0)
                if value is not None and document is not None:
                    raise self._refusal(event, "contains a second YAML document; keep one per file")
                document = document if value is None else value
        return document

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        value: Any
        if kind is yaml.ScalarEvent:
            value = None if event.value in _NULLS and not event.style else event.value
        elif kind is yaml.AliasEvent:
            return self._alias(event, depth)
        elif depth >= limits.YAML_DEPTH:
            raise self._refusal(event, _TOO_DEEP)
        elif kind is yaml.MappingStartEvent:
            value = self._mapping(event, depth + 1)
        else:
            value = self._sequence(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._refusal(
                event, f"*{event.anchor} has no earlier anchor; quote it if it is text"
            )
        value = self._anchors[event.anchor]
        size, height = self._extent(value)
        self._aliased += size
        if self._aliased > limits.YAML_ALIAS_VALUES:
            most = limits.YAML_ALIAS_VALUES
            raise self._refusal(event, f"its aliases expand past the limit of {most:,} values")
        if depth + height > limits.YAML_DEPTH:
            raise self._refusal(event, _TOO_DEEP)
        return value

    def _extent(self, value: Any) -> tuple[int, int]:
        """How many values this one stands for, and how deep they go."""
        if not isinstance(value, Map | Seq):
            return 1 + len(value or "") // _CHARACTERS_A_VALUE, 0
        if id(value) not in self._measured:
            members = [*value, *value.values()] if isinstance(value, Map) else value
            sizes, heights = zip((1, 0), *map(self._extent, members), strict=True)
            self._measured[id(value)] = value, (sum(sizes), max(heights) + 1)
        return self._measured[id(value)][1]

    def _sequence(self, start: Any, depth: int) -> Seq:
        items = Seq(start.start_mark.line + 1)
        while type(event := self._next()) is not yaml.SequenceEndEvent:
            items.lines[len(items)] = event.start_mark.line + 1
            items.append(self._value(event, depth))
        return items

    def _mapping(self, start: Any, depth: int) -> Map:
        mapping = Map(start.start_mark.line + 1)
        while type(event := self._next()) is not yaml.MappingEndEvent:
            line = event.start_mark.line + 1
            if type(event) is not yaml.ScalarEvent:
                raise self._refusal(event, "a key must be text; quote it")
            key = event.value
            if key in mapping.lines:
                raise self._refusal(event, f"`{key}` was already set on line {mapping.lines[key]}")
            value = self._value(self._next(), depth)
            if key == "<<" and not event.style:
                self._merge(mapping, value, event)
            else:
                mapping[key] = value
                mapping.lines[key] = line
        return mapping

    def _merge(self, mapping: Map, sources: Any, event: Any) -> None:
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, dict):
                raise self._refusal(event, "`<<` takes a mapping or a list of them")
            for key, value in source.items():
                mapping.setdefault(key, value)

    def _refusal(self, event: Any, message: str) -> FileError:
        return FileError(self._path, message, event.start_mark.line + 1)
