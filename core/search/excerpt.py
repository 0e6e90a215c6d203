"""The lines around a hit, decoded and numbered as the search did it."""

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from truthdeck.core.search.deadline import Budget, Stopped
from truthdeck.core.search.hits import Hit, clipped_hit
from truthdeck.core.search.markdown.fts_index import markdown_lines
from truthdeck.core.search.matching.builtin import Matcher, Skip
from truthdeck.core.search.matching.pattern import compile_pattern
from truthdeck.core.search.request import Request

_BEFORE, _AFTER = 20, 60
_SECONDS = 30


class Line(NamedTuple):
    number: int
    text: str


def lines_around(
    root: Path, request: Request, hit: Hit, cancel: threading.Event | None = None
) -> tuple[Line, ...]:
    """Empty if the file can no longer be read. A long line is cut as a hit is."""
    found = []
    numbered: Iterator[tuple[int, str]]
    with suppress(Skip, Stopped):
        if request.sections:
            numbered = enumerate(markdown_lines(root / hit.path), 1)
        else:
            matcher = Matcher(root, request, compile_pattern(request), Budget(_SECONDS, cancel))
            numbered = matcher.numbered_lines(hit.path)
        for number, text in numbered:
            if number > hit.line + _AFTER:
                break
            if number >= hit.line - _BEFORE:
                shown = clipped_hit(hit.path, number, text).text
                is_cut = number == hit.line and not request.sections and shown.endswith("…")
                found.append(Line(number, hit.text if is_cut else shown))
    return tuple(found)
