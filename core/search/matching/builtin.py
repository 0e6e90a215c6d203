"""The built-in matcher: one file at a time, in bounded memory and time."""

import codecs
import os
import stat
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from truthdeck.core import limits
from truthdeck.core.files.decoding import unicode_encoding
from truthdeck.core.search.deadline import Budget
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.hits import Hit, clipped_hit
from truthdeck.core.search.matching.pattern import Pattern
from truthdeck.core.search.request import Request

OTHER_ENCODINGS = (
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "utf-16-le", "utf-16-be", "latin-1"),
    *("iso8859-2", "euc-jp", "cp949", "big5", "koi8-r", "cp1253", "cp1254"),
)
_HEAD_BYTES = 1 << 16
_BLOCK_BYTES = 1 << 20
_LONGEST_LINE = 1 << 22
"""A longer line is matched in pieces that overlap."""
_OVERLAP = 1 << 12
_BLOCK_SECONDS = 1
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_MARKS = (codecs.BOM_UTF8, *_UTF16_MARKS, codecs.BOM_UTF32_BE)
# Opening a FIFO would otherwise wait for a writer.
_READING = os.O_RDONLY | os.O_NONBLOCK


class Skip(Exception):
    """A file turns out not to be searchable."""

    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason = reason
        self.detail = detail


class _Block(NamedTuple):
    text: str
    """Ends in a line feed."""
    end: int
    """Matches that start from here on belong to the next block."""
    start: int = 0
    """1 if the first character is only there to show that a long line continues."""


class Matcher:
    """Its methods take a path from the project folder, and raise Skip."""

    def __init__(self, root: Path, request: Request, pattern: Pattern, budget: Budget) -> None:
        self._prefix = f"{root}/"
        self._request = request
        self._pattern = pattern
        self._budget = budget
        self.tries_encodings = request.any_encoding and not request.pattern.isascii()

    def count(self, path: str) -> int:
        """How many lines match."""
        return self._counted(path)[0]

    def hits(self, path: str) -> Iterator[Hit]:
        encoding = self._counted(path)[1] if self.tries_encodings else ""
        line = 1
        for block, starts in self._matches(self._blocks(path, encoding)):
            seen = 0
            for start in starts:
                line += block.text.count("\n", seen, start)
                seen = start
                first = block.text.rfind("\n", 0, start) + 1
                text = block.text[first : block.text.index("\n", start)]
                yield clipped_hit(path, line, text, start - first)
            line += block.text.count("\n", seen, block.end)

    def numbered_lines(self, path: str) -> Iterator[tuple[int, str]]:
        """A file's lines as they are matched. Of a line that is cut, only the first piece."""
        encoding = self._counted(path)[1] if self.tries_encodings else ""
        number = 1
        for block in self._blocks(path, encoding):
            lines = block.text[: block.end].removesuffix("\n").split("\n")
            yield from islice(enumerate(lines, number), block.start, None)
            number += block.text.count("\n", 0, block.end)

    def suits_ripgrep(self, path: str) -> bool:
        """Whether ripgrep, given this file by name, would read it as we do."""
        head, whole = self._head(path)
        self._refuse_small_binary(head, whole)
        if 0 in head and self._request.any_encoding and unicode_encoding(head)[0] != "utf-8":
            return False
        if not whole and is_too_large(self._prefix + path):
            return False
        if not self._request.binary and (0 in head or not whole):
            self._read_through(path, "")
        return True

    def _read_through(self, path: str, encoding: str) -> None:
        for _ in self._texts(path, encoding):
            pass

    def _counted(self, path: str) -> tuple[int, str]:
        """The count, and the encoding that gave it if that is not the file's default one."""
        head, whole = self._head(path)
        self._refuse_small_binary(head, whole)
        if whole and 0 not in head and not head.startswith(_MARKS):
            # Nearly every file ends here.
            text = head.decode("utf-8", "surrogateescape")
            if not self._pattern.may_match(text) and (head.isascii() or not self.tries_encodings):
                return 0, ""
        count = self._count_as(path, "")
        if not count and self.tries_encodings:
            for encoding in self._other_encodings(path, head):
                if count := self._count_as(path, encoding):
                    return count, encoding
        return count, ""

    def _other_encodings(self, path: str, head: bytes) -> tuple[str, ...]:
        if 0 in head:
            return ("utf-16-le", "utf-16-be")
        try:
            self._read_through(path, "utf-8")
        except UnicodeError:
            return OTHER_ENCODINGS
        return ()

    def _count_as(self, path: str, encoding: str) -> int:
        try:
            return sum(len(starts) for _, starts in self._matches(self._blocks(path, encoding)))
        except UnicodeError:
            return 0
        except Skip as skip:
            if encoding and skip.reason == skip_reasons.BINARY:
                return 0
            raise

    def _matches(self, blocks: Iterator[_Block]) -> Iterator[tuple[_Block, list[int]]]:
        """Each block, with where the first match of each of its matching lines starts."""
        line_has_matched = False
        for block in blocks:
            text, position = block.text, block.start
            if block.start and line_has_matched:
                position = text.index("\n") + 1
            starts = self._starts(block, position) if self._pattern.may_match(text) else []
            last_line = text.rfind("\n", 0, block.end) + 1
            line_has_matched = position > block.end or bool(starts and starts[-1] >= last_line)
            yield block, starts

    def _starts(self, block: _Block, position: int) -> list[int]:
        found = self._pattern.once_a_line.finditer(block.text, position, timeout=_BLOCK_SECONDS)
        try:
            return [start for match in found if (start := match.start()) < block.end]
        except (TimeoutError, MemoryError):
            raise Skip(skip_reasons.TOO_SLOW, "the pattern backtracks too much here") from None

    def _blocks(self, path: str, encoding: str) -> Iterator[_Block]:
        held, start = "", 0
        for text in self._texts(path, encoding):
            held += text
            if len(held) < _BLOCK_BYTES:
                continue
            if end := held.rfind("\n", 0, -_OVERLAP) + 1:
                whole_lines = held.rfind("\n") + 1
                yield _Block(held[:whole_lines], end, start)
                held, start = held[end:], 0
            elif len(held) > _LONGEST_LINE:
                # The filler keeps `$` from matching at the cut.
                yield _Block(f"{held}\udcff\n", len(held) - _OVERLAP, start)
                held, start = held[-_OVERLAP - 1 :], 1
        if held:
            held += "" if held.endswith("\n") else "\n"
            yield _Block(held, len(held), start)

    def _head(self, path: str) -> tuple[bytes, bool]:
        """A file's first bytes, and whether they are all of it."""
        try:
            descriptor = os.open(self._prefix + path, _READING)
            try:
                head = os.read(descriptor, _HEAD_BYTES)
                return head, not os.read(descriptor, 1)
            finally:
                os.close(descriptor)
        except OSError as error:
            raise Skip(skip_reasons.UNREADABLE, f"cannot be read: {error.strerror}") from error

    def _texts(self, path: str, encoding: str) -> Iterator[str]:
        """A file's text in parts. A given encoding is strict; the default one never fails."""
        try:
            with open(os.open(self._prefix + path, _READING), "rb", buffering=0) as file:
                status = os.fstat(file.fileno())
                if not stat.S_ISREG(status.st_mode):
                    raise Skip(skip_reasons.SPECIAL)
                if status.st_size > limits.SEARCH_FILE_BYTES and not self._request.large:
                    raise Skip(skip_reasons.TOO_LARGE)
                data = file.read(_HEAD_BYTES) or b""
                errors = "strict" if encoding else "replace"
                encoding = encoding or self._default_encoding(data)
                narrow = not encoding.startswith(("utf-16", "utf-32"))
                if errors == "replace" and narrow:
                    errors = "surrogateescape"
                decoder = codecs.getincrementaldecoder(encoding)(errors)
                while data:
                    self._budget.check()
                    # Decoding a binary file is slow, so its bytes are looked at first.
                    self._refuse_binary(narrow and 0 in data)
                    text = decoder.decode(data)
                    self._refuse_binary(not narrow and "\0" in text)
                    yield text
                    data = file.read(_BLOCK_BYTES) or b""
                yield decoder.decode(b"", final=True)
        except OSError as error:
            raise Skip(skip_reasons.UNREADABLE, f"cannot be read: {error.strerror}") from error

    def _refuse_small_binary(self, head: bytes, whole: bool) -> None:
        """A short cut for trees of images and archives."""
        if whole and not (self._request.any_encoding or head.startswith(_UTF16_MARKS)):
            self._refuse_binary(0 in head)

    def _refuse_binary(self, holds_nul: bool) -> None:
        if holds_nul and not self._request.binary:
            raise Skip(skip_reasons.BINARY)

    def _default_encoding(self, head: bytes) -> str:
        if head.startswith(codecs.BOM_UTF8):
            return "utf-8-sig"
        if not self._request.any_encoding:
            return "utf-16" if head.startswith(_UTF16_MARKS) else "utf-8"
        guess, mark = unicode_encoding(head)
        return guess.removesuffix("-le").removesuffix("-be") if mark else guess


def is_too_large(path: str) -> bool:
    try:
        return os.stat(path).st_size > limits.SEARCH_FILE_BYTES
    except OSError:
        return False
