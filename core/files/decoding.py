"""Bytes to text and back, in the encodings that people's editors write."""

import codecs
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.files.code_pages import likely_code_pages
from truthdeck.core.files.safe_read import read_bytes

# UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_SAMPLE_BYTES = 4096


@dataclass(frozen=True)
class Decoded:
    """A file's text, with its line ends as they were, and what it takes to write it back."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def newline(self) -> str:
        return "\r\n" if self.text.count("\r\n") * 2 > self.text.count("\n") else "\n"

    def encode(self, text: str) -> bytes:
        """Other text in this file's encoding. Raises UnicodeEncodeError if that cannot hold it."""
        return self.mark + text.encode(self.encoding)


def unicode_encoding(head: bytes) -> tuple[str, bytes]:
    """The Unicode encoding and byte order mark that a file's first bytes point to."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding, mark
    even, odd = head[:_SAMPLE_BYTES:2], head[1:_SAMPLE_BYTES:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) * 4 > len(high) and low.count(0) * 10 < high.count(0):
            return encoding, b""
    return "utf-8", b""


def decode(raw: bytes, path: Path) -> Decoded:
    """The text of `raw`, which came from `path`."""
    encoding, mark = unicode_encoding(raw)
    body = raw[len(mark) :]
    try:
        return Decoded(body.decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        if encoding == "utf-8" and not mark and (legacy := _legacy(raw)):
            return legacy
        line = body[: error.start].decode(encoding, "replace").count("\n") + 1
        message = f"is not valid {encoding.upper()}; save it as UTF-8"
        raise FileError(path, message, line) from error


def _legacy(raw: bytes) -> Decoded | None:
    # Valid multi-byte sequences beside a few bad bytes mean damaged UTF-8, not another encoding.
    lenient = raw.decode("utf-8", "replace")
    bad = lenient.count("\ufffd")
    if len(lenient) - len(lenient.encode("ascii", "ignore")) - bad > bad or b"\0" in raw:
        return None
    for encoding in likely_code_pages(raw):
        with suppress(UnicodeDecodeError):
            return Decoded(raw.decode(encoding), encoding)
    return None


def read_text(path: Path, limit: int, encoding: str | None = None) -> Decoded:
    """A file's text, in the encoding that is given or else the one that its bytes point to."""
    raw = read_bytes(path, limit)
    if encoding is None:
        return decode(raw, path)
    try:
        return Decoded(raw.decode(encoding).removeprefix("\ufeff"), encoding)
    except LookupError:
        raise FileError(path, f"`{encoding}` is not an encoding such as cp1250") from None
    except UnicodeError as error:
        line = raw.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise FileError(path, f"is not valid {encoding}", line) from error
