"""One matching line, or one matching section."""

import os
import re
from typing import NamedTuple

from truthdeck.core import limits

_BEFORE_A_MATCH = 100
_UNDECODED = re.compile("[\udc80-\udcff]")


class Hit(NamedTuple):
    path: str
    line: int
    text: str
    heading: str | None = None
    """For a section, its heading after those above it."""
    marks: tuple[str, ...] = ()
    """For a section, the words in it that matched."""

    def to_json(self) -> dict[str, object]:
        body: dict[str, object] = {"path": legible(self.path), "line": self.line, "text": self.text}
        if body["path"] != self.path:
            body["path_hex"] = os.fsencode(self.path).hex()
        return body if self.heading is None else {**body, "heading": self.heading}


def clipped_hit(path: str, line: int, text: str, match_start: int = 0) -> Hit:
    """Make a hit. A long line is cut to the part around its first match."""
    text = text.removesuffix("\r")
    if len(text) > limits.HIT_CHARACTERS:
        start = max(match_start - _BEFORE_A_MATCH, 0)
        end = start + limits.HIT_CHARACTERS - 2
        text = ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
    return Hit(path, line, legible(text))


def legible(text: str) -> str:
    """Replace each byte that is not UTF-8, which strict JSON parsers would refuse."""
    return text if text.isascii() else _UNDECODED.sub("\ufffd", text)
