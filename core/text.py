"""Text helpers that all views share."""

import os
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

# C0 and C1 controls, line separators, direction overrides, and the surrogates that stand for
# undecodable bytes. Tab and line feed are left to the callers below.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_CONTROL_PICTURES = 0x2400
_STOP_WORDS = """
a about all am an and any anything are as at be been by can could did do does for from had has have
how i if in into is it its know me my of on or our please regarding s said say says should show so t
tell that the their them there these they this to us use used uses using was we were what when where
which who why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
"""The words that make a query a question, and say nothing about its subject."""


def _picture(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else "\ufffd"


def printable(text: str) -> str:
    """Text with control characters made visible. Its length is kept, so offsets stay valid."""
    return _UNPRINTABLE.sub(_picture, text)


def one_line(text: str) -> str:
    """Text with each run of white space, line ends included, as one space."""
    return " ".join(text.split())


def fold(text: str) -> str:
    """Text without case or accents, for comparing. Kana keep their voicing marks."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def counted(count: int, singular: str, plural: str = "") -> str:
    """`1 file`, `2,000 files`."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def first_few(names: Sequence[str], most: int = 3, total: int | None = None) -> str:
    """`a, b, c and 4 more`. Give `total` if `names` is only the start of a longer list."""
    shown = names[:most]
    more = (len(names) if total is None else total) - len(shown)
    return ", ".join(shown) + (f" and {more:,} more" if more > 0 else "")


def byte_size(size: float) -> str:
    """`386 MB`, `2.5 GB`."""
    for unit in ("bytes", "kB", "MB"):
        if size < 1000:
            return f"{size:.0f} {unit}"
        size /= 1000
    return f"{size:.1f} GB"


def relative(path: Path, root: Path) -> str:
    """A path as users and JSON see it: from the project folder, with forward slashes."""
    return Path(os.path.relpath(path, root)).as_posix()
