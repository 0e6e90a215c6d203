"""An index of Markdown sections in memory, ranked by SQLite's FTS5."""

import re
import sqlite3
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from truthdeck.core import limits
from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.safe_read import Stamp, read_bytes, stamp
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.hits import Hit, clipped_hit
from truthdeck.core.search.markdown.split import Section, split_sections
from truthdeck.core.search.matching.builtin import Skip
from truthdeck.core.text import STOP_WORDS, fold

# Scripts that are written without spaces. Each of their characters is indexed as a word.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_TERM = re.compile(r'"([^"]+)"|([^\s"]+)')
_WORD = re.compile(r"[^\W_]")
_MARKED = re.compile("\x02([^\x03]*)\x03")
_MARKERS = str.maketrans("\x00\x02\x03", "   ")
_SCHEMA = """create virtual table sections using fts5(heading, context, body,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'")"""
# A word counts most in a section's own heading, then in those above it and in the file's name.
_RANKED = """select rowid from sections where sections match ?
    order by bm25(sections, 6, 2, 1), rowid"""
_HIGHLIGHTED = """select
    highlight(sections, 0, char(2), char(3)), highlight(sections, 2, char(2), char(3))
    from sections where sections match ? and rowid = ?"""


class Term(NamedTuple):
    text: str
    expression: str


class Ranked(NamedTuple):
    rows: list[int]
    expression: str


def terms(query: str) -> list[Term]:
    """Words, "phrases" and prefixes*, without stop words. There is no other syntax."""
    found = []
    for phrase, word in _TERM.findall(query):
        text = phrase or word
        if _WORD.search(text):
            found.append(Term(text, f'"{_indexed(text)}"' + ("*" if word.endswith("*") else "")))
    if not found:
        raise TruthdeckError("a search of sections needs a word; for punctuation, search lines")
    return [term for term in found if term.text.lower().rstrip("?,.") not in STOP_WORDS] or found


def _indexed(text: str) -> str:
    text = fold(text.translate(_MARKERS).encode("utf-8", "replace").decode())
    return text if text.isascii() else _UNSPACED.sub(r" \g<0> ", text)


class SectionIndex:
    """Kept between searches, it reads only the files that changed. Hold `lock` to use it."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        try:
            self._database.execute(_SCHEMA)
        except sqlite3.OperationalError as error:
            raise TruthdeckError("this Python's SQLite lacks FTS5; search lines instead") from error
        self._files: dict[str, tuple[Stamp | None, list[int]]] = {}
        self._sections: dict[int, tuple[str, Section]] = {}

    def __len__(self) -> int:
        return len(self._sections)

    def close(self) -> None:
        self._database.close()

    def update(self, root: Path, path: str) -> None:
        """Raises Skip."""
        now = stamp(root / path)
        if path in self._files and self._files[path][0] == now:
            return
        self._forget(path)
        rows = []
        for section in split_sections(markdown_lines(root / path)):
            context = " ".join([*section.above, Path(path).stem])
            texts = [_indexed(text) for text in (section.heading, context, section.body)]
            row = self._database.execute("insert into sections values (?, ?, ?)", texts).lastrowid
            assert row is not None
            self._sections[row] = path, section
            rows.append(row)
        self._files[path] = now, rows

    def keep_only(self, paths: Collection[str]) -> None:
        for path in self._files.keys() - set(paths):
            self._forget(path)

    def _forget(self, path: str) -> None:
        for row in self._files.pop(path, (None, ()))[1]:
            self._database.execute("delete from sections where rowid = ?", [row])
            del self._sections[row]

    def ranked(self, wanted: Sequence[Term], *, every: bool) -> Ranked:
        expression = (" AND " if every else " OR ").join(term.expression for term in wanted)
        return Ranked([row for (row,) in self._database.execute(_RANKED, [expression])], expression)

    def path(self, row: int) -> str:
        return self._sections[row][0]

    def hit(self, row: int, expression: str) -> Hit:
        """A section at its heading's line, with the line of its text that matches best."""
        path, section = self._sections[row]
        heading, body = self._database.execute(_HIGHLIGHTED, [expression, row]).fetchone()
        lines, marked = section.body.split("\n"), body.split("\n")
        best = max(
            range(len(lines)),
            key=lambda n: (len(set(_MARKED.findall(marked[n]))), bool(lines[n].strip())),
        )
        found = _MARKED.findall(f"{heading} {body}")
        marks = tuple(dict.fromkeys(_unspaced(mark) for mark in found))
        text = lines[best].strip() or section.heading
        start = min((at for mark in marks if (at := fold(text).find(mark)) >= 0), default=0)
        trail = " › ".join(filter(None, [*section.above, section.heading]))
        return clipped_hit(path, section.line, text, start)._replace(heading=trail, marks=marks)


def _unspaced(mark: str) -> str:
    return re.sub(rf" ?({_UNSPACED.pattern}) ?", r"\1", mark)


def marked_spans(text: str, marks: Sequence[str]) -> list[tuple[int, int]]:
    """The positions of a section's matched words in one of its lines."""
    if not marks:
        return []
    # Fold one character at a time, so that the offsets stay the same.
    folded = "".join(fold(character)[:1] or character for character in text)
    words = "|".join(map(re.escape, sorted(marks, key=len, reverse=True)))
    return [found.span() for found in re.finditer(f"(?<![a-z0-9])(?:{words})(?![a-z0-9])", folded)]


def markdown_lines(path: Path) -> list[str]:
    """Raises Skip."""
    if (now := stamp(path)) and now[2] > limits.YAML_BYTES:
        raise Skip(skip_reasons.TOO_LARGE)
    try:
        raw = read_bytes(path, limits.YAML_BYTES)
    except FileError as error:
        raise Skip(skip_reasons.UNREADABLE, error.message) from error
    try:
        text = decode(raw, path).text
    except FileError:
        text = raw.decode("utf-8", "replace")
    return text.replace("\r\n", "\n").split("\n" if "\n" in text else "\r")
