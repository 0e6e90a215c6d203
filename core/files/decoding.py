"""Bytes to text and back, in the encodings that people's editors write."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.errors import FileError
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
_DETECTED_BYTES = 500_000
_POUND_SIGN = re.compile(rb"(?<![\x80-\xff])\xa3(?![A-Za-z\x80-\xff])")
"""chardetng takes a lone `£` for the Polish `Ł`, which would turn every amount into text."""
_WINDOWS_VARIANTS = {"shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
"""chardetng uses the web's names, which stand for Windows' larger character sets."""


@dataclass(frozen=True)
class Decoded:
    """A file's text, with its line ends as they were, and what it takes to write it back."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""
    guessed: bool = False

    @property
    def newline(self) -> str:
        return "\r\n" if self.text.count("\r\n") * 2 > self.text.count("\n") else "\n"

    def encode(self, text: str, path: Path) -> bytes:
        """Other text for the file at `path`, in its encoding."""
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            cause = f"is in {self.encoding}, which cannot hold `{letter}`; save it as UTF-8 first"
            raise FileError(path, cause) from error


def unicode_encoding(head: bytes) -> tuple[str, bytes]:
    """The Unicode encoding and byte order mark that a file's first bytes point to."""
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding, mark
    # chardetng does not look for UTF-16, and some tools write it with no mark.
    even, odd = head[:_SAMPLE_BYTES:2], head[1:_SAMPLE_BYTES:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) * 4 > len(high) and low.count(0) * 10 < high.count(0):
            return encoding, b""
    return "utf-8", b""


def decode(raw: bytes, path: Path) -> Decoded:
    """The text of `raw`, which came from `path`: Unicode, or else a guessed code page."""
    encoding, mark = unicode_encoding(raw)
    body = raw[len(mark) :]
    try:
        return Decoded(body.decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        if encoding == "utf-8" and not mark and not _is_damaged(raw):
            with suppress(UnicodeDecodeError):
                code_page = _code_page(raw, error.start)
                return Decoded(raw.decode(code_page), code_page, guessed=True)
        line = body[: error.start].decode(encoding, "replace").count("\n") + 1
        message = f"is not valid {encoding.upper()}; save it as UTF-8"
        raise FileError(path, message, line) from error


def _is_damaged(raw: bytes) -> bool:
    """Whether it is binary, or UTF-8 with a few bad bytes. A code page would garble either."""
    text = raw.decode("utf-8", "replace")
    not_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return not_ascii > 2 * text.count("\ufffd") or b"\0" in raw


def _code_page(raw: bytes, first_bad_byte: int) -> str:
    from chardetng_py import detect

    # It reads 10 MB a second, so it gets whole lines up to a little past the first sign of trouble.
    end = raw.find(b"\n", first_bad_byte + _DETECTED_BYTES)
    name = codecs.lookup(detect(_POUND_SIGN.sub(b"", raw[:end] if end > 0 else raw))).name
    return _WINDOWS_VARIANTS.get(name, name)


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
