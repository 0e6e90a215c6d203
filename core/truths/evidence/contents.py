"""What evidence files hold: their hashes, and the lines that citations point at.

Health is checked again and again, so answers are kept for as long as a file's stamp stays.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.safe_read import Stamp, read_bytes, stamp
from truthdeck.core.text import counted, relative
from truthdeck.core.truths.evidence.citation import Citation
from truthdeck.core.truths.search.terms import comparable, words_of

_KEPT = 50_000
_HASH_PREFIX = "sha256:"
_HASH_DIGITS = 16


def lines_of(path: Path) -> list[str]:
    text = decode(read_bytes(path, limits.SEARCH_FILE_BYTES), path).text
    return re.split(r"\r\n?|\n", text.removesuffix("\n").removesuffix("\r")) if text else []


def cited_line(path: Path, citation: Citation) -> tuple[int | None, str]:
    """The line that a citation points at, or why there is none."""
    return _cited_line(path, stamp(path), citation)


@lru_cache(_KEPT)
def _cited_line(path: Path, _: Stamp | None, citation: Citation) -> tuple[int | None, str]:
    try:
        lines = lines_of(path)
    except FileError as error:
        return None, f"the file {error.message}"
    if citation.line is not None:
        if citation.line >= 1 and max(citation.line, citation.last_line or 0) <= len(lines):
            return citation.line, ""
        return None, f"the file has {counted(len(lines), 'line')}"
    line = _line_with(lines, citation.text)
    return line, "" if line else f"the file does not hold `{citation.text}`"


def _line_with(lines: list[str], sought: str) -> int | None:
    """By the text itself, also wrapped; by a heading's anchor; or by a `Class::member` name."""
    text = "\n".join(lines)
    for words in (sought.split(), sought.split("::")[-1].split()):
        if words and (found := re.search(r"\s+".join(map(re.escape, words)), text)):
            return text.count("\n", 0, found.start()) + 1
    anchor = "".join(words_of(comparable(sought)))
    for number, line in enumerate(lines, 1):
        is_heading = line.startswith("#") or "".join(lines[number : number + 1])[:3] in (
            "===",
            "---",
        )
        if anchor and is_heading and "".join(words_of(comparable(line))) == anchor:
            return number
    return None


def content_hash(place: Path, files: Iterable[Path]) -> str:
    """The hash of a file, or of several by their names from `place` and their contents."""
    digests = {file: _digest(file, stamp(file)) for file in files}
    if digests.keys() == {place}:
        return _HASH_PREFIX + digests[place][:_HASH_DIGITS]
    listing = sorted(f"{relative(file, place)}\0{digest}\n" for file, digest in digests.items())
    whole = hashlib.sha256("".join(listing).encode(errors="surrogateescape"))
    return _HASH_PREFIX + whole.hexdigest()[:_HASH_DIGITS]


def hashes_agree(recorded: str, found: str) -> bool:
    """A recorded hash may be a whole SHA-256, with or without the prefix."""
    digits = recorded.lower().removeprefix(_HASH_PREFIX)
    return digits.startswith(found.removeprefix(_HASH_PREFIX))


@lru_cache(_KEPT)
def _digest(path: Path, seen: Stamp | None) -> str:
    try:
        content = read_bytes(path, limits.SEARCH_FILE_BYTES)
    except FileError:
        # Too large or not ours to read: its size is all that can be told.
        content = str(seen and seen[2]).encode()
    return hashlib.sha256(content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")).hexdigest()
