"""Parsing an item of `evidence`: a URL, a reference, or a path with optional lines or text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

_URL = re.compile(
    r"[a-z][a-z0-9+.-]*://|(?:^|[\s(<])(?:www\.|mailto:|doi:|urn:|git@)"
    r"|^[\w.-]+\.(?:com|org|net|io|dev|edu|gov)(?:/|$)",
    re.IGNORECASE,
)
_LINK = re.compile(r"\[[^\]]*\]\(([^)]+)\)")
_LINE_NUMBERS = re.compile(r"(:L?|#L)(\d+)(?::\d+)?(?:\s*[-–,]\s*L?(\d+))*")
_LINES = re.compile(f"(.+?){_LINE_NUMBERS.pattern}")
_TEXT = re.compile(r"(.+?)(?:#|::|:(?=[^\W\d]))(.+)", re.DOTALL)
_REMARK = re.compile(r"\s+(?:\(|[-–—]+\s|#\s)|[:,]\s")
_EXTENSION = re.compile(r"[^\s.]\.[a-z][a-z0-9]{0,7}$|(?:^|/)\.[a-z][\w.-]*$")
_BARE_NAME = re.compile(r"[A-Z][a-z]+file|LICENSE|README|CODEOWNERS|CHANGELOG")
# Tickets and the like, which hold a slash and are no paths: org/repo#12, PAY/123, 2025/03/04, n/a.
_NUMBERED = re.compile(r"[\w.-]+/[\w-]+[#!]\d+|[A-Z]+/\d+|[\d/]+|(?i:n/a)")


@dataclass(frozen=True)
class Citation:
    """One way to read an item of evidence as a path."""

    path: str
    lines: range = range(0)
    text: str = ""
    spelling: str = field(default="", compare=False)
    """The path as it is written, with any backslashes or `%20`."""

    @property
    def is_part(self) -> bool:
        return bool(self.lines or self.text)


def is_url(written: str) -> bool:
    return bool(_URL.search(written))


def readings(written: str) -> list[Citation]:
    """What the item may mean, the most literal first, since a file name can contain `#`."""
    if link := _LINK.fullmatch(written):
        written = link[1]
    whole = written.strip("` ")
    bare = _REMARK.split(whole)[0].strip("` ")
    found = [*_citations(whole), *_citations(bare)]
    found += [replace(c, path=unquote(c.path), text=unquote(c.text)) for c in found if "%" in whole]
    return list(dict.fromkeys(found))


def rewritten(written: str, citation: Citation, path: str = "", lines: range | None = None) -> str:
    """An item with a new path or new line numbers. The rest of its spelling is kept."""
    start = written.index("](") if _LINK.fullmatch(written) else 0
    start = written.index(citation.spelling, start)
    rest = written[start + len(citation.spelling) :]
    if lines and citation.lines and lines != citation.lines:
        numbers = _LINE_NUMBERS.match(rest)
        assert numbers
        dash = "-L" if "L" in numbers[0] else "-"
        last = f"{dash}{lines[-1]}" if len(lines) > 1 else ""
        rest = f"{numbers[1]}{lines.start}{last}{rest[numbers.end() :]}"
    if "%20" in citation.spelling:
        path = path.replace(" ", "%20")
    return written[:start] + (path or citation.spelling) + rest


def intended(written: str) -> Citation | None:
    """The reading that looks like a path, so that a missing file is an error. Else None."""
    if _NUMBERED.fullmatch(written):
        return None
    return next((each for each in reversed(readings(written)) if _is_path(each.path)), None)


def _citations(written: str) -> Iterator[Citation]:
    def cite(path: str, lines: range = range(0), text: str = "") -> Citation:
        return Citation(path.replace("\\", "/"), lines, text, path)

    yield cite(written)
    if lines := _LINES.fullmatch(written):
        first, last = sorted(int(number[:18]) for number in (lines[3], lines[4] or lines[3]))
        yield cite(lines[1], range(first, last + 1))
    # `compose.yml#postgres:16` ends like a line number, but cites text.
    text = _TEXT.fullmatch(written)
    if text and not text[1][-1].isspace() and not (lines and lines[1] == text[1]):
        yield cite(text[1], text=text[2].strip())


def _is_path(path: str) -> bool:
    first_folder, slash, _ = path.partition("/")
    if re.search(r"[\s:]", first_folder):
        return False
    if " " in path:
        return bool(_EXTENSION.search(path))
    return bool(slash or _EXTENSION.search(path) or _BARE_NAME.fullmatch(path))
