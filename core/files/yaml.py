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

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_MERGE_MARKER = re.compile(r"^<{7} ", re.MULTILINE)


class Map(dict[str, Any]):
    """A YAML mapping that knows the line it starts on and the line of each key."""

    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[str, int] = {}


class Seq(list[Any]):
    """A YAML sequence that knows the line it starts on and the line of each item."""

    __slots__ = ("line", "lines")

    def __init__(self, line: int) -> None:
        self.line = line
        self.lines: dict[int, int] = {}


def read_yaml(path: Path) -> Any:
    return parse_yaml(read_text(path, limits.YAML_BYTES).text, path)


def parse_yaml(text: str, path: Path) -> Any:
    """The one document in `text`, as Map, Seq, str and None. Raises FileError with the line."""
    try:
        return _Builder(text, path).document()
    except yaml.MarkedYAMLError as error:
        if marker := _MERGE_MARKER.search(text):
            line = text.count("\n", 0, marker.start()) + 1
            raise FileError(path, "holds an unresolved merge conflict", line) from error
        message = f"invalid YAML: {error.problem}"
        if error.context and error.context_mark:
            message += f" ({error.context} from line {error.context_mark.line + 1})"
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
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0
        self._aliased = 0

    def document(self) -> Any:
        document = None
        while not isinstance(event := self._next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                value = self._value(self._next(), 0)
                if value is not None and document is not None:
                    raise self._refusal(event, "holds a second YAML document; keep one a file")
                document = document if value is None else value
        return document

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self._alias(event)
        before = self._values
        self._values += 1
        value: Any
        if kind is yaml.ScalarEvent:
            value = None if event.value in _NULLS and not event.style else event.value
        elif depth >= limits.YAML_DEPTH:
            raise self._refusal(event, f"is nested deeper than the limit of {limits.YAML_DEPTH}")
        elif kind is yaml.MappingStartEvent:
            value = self._mapping(event, depth + 1)
        else:
            value = self._sequence(event, depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before
        return value

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._refusal(event, f"*{event.anchor} names no earlier anchor; quote it if text")
        value, size = self._anchors[event.anchor]
        self._values += size
        self._aliased += size
        if self._aliased > limits.YAML_ALIAS_VALUES:
            most = limits.YAML_ALIAS_VALUES
            raise self._refusal(event, f"its aliases expand past the limit of {most:,} values")
        return value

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
