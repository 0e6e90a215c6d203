"""Matching a check's pattern against text, for `truths check` and for the hook alike.

The hook imports this on every edit, so the regex engine is loaded only when a pattern needs it.
"""

from __future__ import annotations

from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from truthdeck.core.search.matching.pattern import Pattern

Line = tuple[int, str]
"""A line's number and text."""

_SPECIAL = frozenset("\\.+*?()|[]{}^$\n\r")
_SECONDS = 2


def clues(pattern: str) -> list[str]:
    """Text can match only if `text.casefold()` holds one of these. They are worth caching."""
    return [clue.casefold() for clue in compiled(pattern).clues]


def matching_lines(pattern: str, text: str) -> list[Line]:
    """Raises TruthdeckError for a bad pattern, and TimeoutError for one that is too slow."""
    text = text.removeprefix("\ufeff")
    if "\n" not in text:  # Its lines may end in CR alone.
        text = text.replace("\r", "\n")
    if pattern and _SPECIAL.isdisjoint(pattern):
        lines = enumerate(text.split("\n"), 1) if pattern in text else ()
        return [(number, line.rstrip("\r")) for number, line in lines if pattern in line]
    if not (compiled(pattern).may_match(text) and text):
        return []
    text = text if text.endswith("\n") else text + "\n"
    found, number, seen = [], 1, 0
    for match in compiled(pattern).once_a_line.finditer(text, timeout=_SECONDS):
        number += text.count("\n", seen, match.start())
        seen = text.rfind("\n", 0, match.start()) + 1
        found.append((number, text[seen : match.end()].rstrip("\r\n")))
    return found


def new_lines(pattern: str, before: str, after: str) -> list[Line]:
    """The matching lines that an edit adds. One that it only moves or indents is not new."""
    found = matching_lines(pattern, after)
    old = [line.strip() for _, line in matching_lines(pattern, before)] if found else []
    added = []
    for number, line in found:
        if line.strip() in old:
            old.remove(line.strip())
        else:
            added.append((number, line))
    return added


@lru_cache(2_000)
def compiled(pattern: str) -> Pattern:
    from truthdeck.core.search.matching.pattern import compile_pattern
    from truthdeck.core.search.request import Request

    return compile_pattern(Request(pattern))
