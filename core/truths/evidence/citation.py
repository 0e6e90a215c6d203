"""Reading an item of `evidence`: a URL, a reference in words, or a path with a place in it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_URL = re.compile(
    r"[a-z][a-z0-9+.-]*://|(?:^|[\s(<])(?:www\.|mailto:|doi:|urn:|git@)"
    r"|^[\w.-]+\.(?:com|org|net|io|dev|edu|gov)(?:/|$)",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[[^\]]*\]\(([^)]+)\)")
_LINES = re.compile(r"(.+?)(?::L?|#L)(\d+)(?::\d+)?(?:\s*[-–,]\s*L?(\d+))*")
_TEXT = re.compile(r"(.+?)(?:#|::|:(?=[^\W\d]))(.+)", re.DOTALL)
_REMARK = re.compile(r"\s+(?:\(|[-–—]+\s|#\s)|[:,]\s")
_EXTENSION = re.compile(r"[^\s.]\.[a-z][a-z0-9]{0,7}$|(?:^|/)\.[a-z][\w.-]*$")
_BARE_NAME = re.compile(r"[A-Z][a-z]+file|LICENSE|README|CODEOWNERS|CHANGELOG")
# Tickets and the like, which hold a slash and are no paths: org/repo#12, PAY/123, 2025/03/04, n/a.
_NUMBERED = re.compile(r"[\w.-]+/[\w-]+[#!]\d+|[A-Z]+/\d+|[\d/]+|(?i:n/a)")


@dataclass(frozen=True)
class Citation:
    """One way to read an item of evidence as a place among files."""

    path: str
    line: int | None = None
    last_line: int | None = None
    text: str = ""


def is_url(written: str) -> bool:
    return bool(_URL.search(written))


def readings(written: str) -> list[Citation]:
    """The places that the item may name, from the most literal: a file's name can hold a `#`."""
    if link := _LINK.fullmatch(written):
        written = link[1]
    whole = written.strip("` ")
    bare = _REMARK.split(whole)[0].strip("` ")
    return list(dict.fromkeys([*_places(whole), *_places(bare)]))


def intended(written: str) -> Citation | None:
    """The reading that is plainly a path, so that its absence is a fault. None for a reference."""
    if _NUMBERED.fullmatch(written):
        return None
    return next((each for each in reversed(readings(written)) if _is_path(each.path)), None)


def _places(written: str) -> Iterator[Citation]:
    yield Citation(_slashed(written))
    if lines := _LINES.fullmatch(written):
        yield Citation(_slashed(lines[1]), int(lines[2][:18]), int((lines[3] or lines[2])[:18]))
    elif (text := _TEXT.fullmatch(written)) and not text[1][-1].isspace():
        yield Citation(_slashed(text[1]), text=text[2].strip())


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _is_path(path: str) -> bool:
    first_folder, slash, _ = path.partition("/")
    if re.search(r"[\s:]", first_folder):
        return False
    if " " in path:
        return bool(_EXTENSION.search(path))
    return bool(slash or _EXTENSION.search(path) or _BARE_NAME.fullmatch(path))
