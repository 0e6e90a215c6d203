"""Keeping users' text from acting as a model's control tokens.

A zero-width space inside a marker such as `<|im_end|>` makes every tokenizer read it as text.
"""

import re
from collections.abc import Iterable

_BREAK = "\u200b"

ANY_MARKER = re.compile(r"<(?=[^\s<>]{1,64}>)|<(?=[|｜])|\[(?=/?[A-Za-z_]*[A-Z]{3}[A-Z_]*\])")
"""The first character of what looks like a marker, for a model whose vocabulary is unknown."""


def marker_pattern(markers: Iterable[str]) -> re.Pattern[str]:
    """Matches the first character of each of a vocabulary's own markers."""
    starts = [
        f"{re.escape(marker[0])}(?={re.escape(marker[1:])})"
        for marker in markers
        if len(marker.strip()) > 1
    ]
    return re.compile("|".join(starts) or "(?!)")


def defuse(text: str, markers: re.Pattern[str]) -> str:
    return markers.sub(rf"\g<0>{_BREAK}", text)


def restore(text: str) -> str:
    """A reply without the breaks that the model copied from its prompt."""
    return text.replace(_BREAK, "")
