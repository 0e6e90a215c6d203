"""Adding to a JSON file while every byte that is already there stays."""

import json
import re
from collections.abc import Sequence
from typing import Any

_GAP = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"\n([ \t]+)")
_DECODER = json.JSONDecoder()


def with_added(text: str, path: Sequence[str], value: Any, newline: str = "\n") -> str:
    """`text` with `value` at `path`. A value that is there stays; a list gains what it lacks.

    Raises ValueError if the text is not JSON, or has another type of value along the path.
    """
    text = text if text.strip() else "{}" + newline
    json.loads(text)
    start = len(text) - len(text.lstrip())
    for depth, key in enumerate(path):
        if text[start] != "{":
            raise ValueError(f"`{'.'.join(path[:depth]) or 'the whole file'}` is not an object")
        if key not in (members := _members(text, start)):
            for outer in reversed(path[depth:]):
                value = {outer: value}
            return _appended(text, start, value, depth, newline)
        start = members[key]
    if not isinstance(value, list):
        return text
    present, _ = _DECODER.raw_decode(text, start)
    if not isinstance(present, list):
        raise ValueError(f"`{'.'.join(path)}` is not a list")
    lacking = [item for item in value if item not in present]
    return _appended(text, start, lacking, len(path), newline) if lacking else text


def _members(text: str, start: int) -> dict[str, int]:
    """The keys of the object at `start`, each with the offset of its value."""
    members = {}
    at = _past_gap(text, start + 1)
    while text[at] != "}":
        key, at = _DECODER.raw_decode(text, at)
        members[key] = _past_gap(text, at)
        at = _past_gap(text, _DECODER.raw_decode(text, members[key])[1])
    return members


def _past_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _appended(text: str, start: int, additions: Any, depth: int, newline: str) -> str:
    """`text` with the contents of `additions` at the end of the object or list at `start`."""
    present, end = _DECODER.raw_decode(text, start)
    step = found[1] if (found := _INDENT.search(text)) else "  "
    margin = newline + step * depth
    inner = json.dumps(additions, indent=step)[1:-2].replace("\n", margin)
    if not present:
        return text[: start + 1] + inner + margin + text[end - 1 :]
    last = len(text[: end - 1].rstrip())
    return f"{text[:last]},{inner}{text[last:]}"
