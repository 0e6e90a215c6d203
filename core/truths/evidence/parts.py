"""Locate the lines that `path:lines` or `path#text` cites, even after the file is edited."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.files.decoding import decode
from truthdeck.core.files.safe_read import Stamp, read_bytes, stamp
from truthdeck.core.text import fold
from truthdeck.core.truths.evidence.citation import Citation
from truthdeck.core.truths.evidence.hashes import hashes_agree, text_hash

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_WHICH_COPY = re.compile(r"\((\d{1,9}) of (\d{1,9})\)")
_DEFINES = r"\b(?:def|class|function|func|fn|const|let|var|val|type|interface|struct|enum|trait) +"
_COMMENT = re.compile(r"\s*(?:#|//|/?\*|--|;|<!--)")
_TABLE_HEADER = re.compile(r"\[.+\]\s*(?:[#;].*)?")
_MOST_MATCHES = 2_000


def read_source(path: Path) -> "Source":
    """Raises FileError if the file cannot be read as text."""
    return _read_source(path, stamp(path))


@lru_cache(256)
def _read_source(path: Path, _: Stamp | None) -> "Source":
    return Source(read_bytes(path, limits.SEARCH_FILE_BYTES), path)


class Source:
    """One version of a file. A part of it is a range of line numbers, which start at 1."""

    def __init__(self, content: bytes, path: Path) -> None:
        text = decode(content, path).text.removesuffix("\n").removesuffix("\r")
        self.lines = re.split(r"\r\n?|\n", text) if content else []
        self._is_markdown = path.suffix.lower() in _MARKDOWN

    def text_of(self, part: range) -> str:
        return "\n".join(map(str.rstrip, self.lines[part.start - 1 : part.stop - 1]))

    def cited(self, citation: Citation) -> range | None:
        """The part that a citation names, taken as it is written."""
        if not citation.lines:
            return next(self.candidates(citation), None)
        exists = citation.lines.start > 0 and citation.lines[-1] <= len(self.lines)
        return citation.lines if exists else None

    def record(self, citation: Citation, part: range) -> str:
        """What `verify` writes: the part's hash, and `(2 of 3)` if the file has copies of it."""
        found = text_hash(self.text_of(part))
        copies = self._copies(citation, found, len(part))
        return found if len(copies) < 2 else f"{found} ({copies.index(part) + 1} of {len(copies)})"

    def recorded(self, citation: Citation, record: str, *, sure: bool = True) -> range | None:
        """Where a recorded part is now. If it has gained copies, only `sure=False` picks one."""
        which = _WHICH_COPY.search(record)
        number, count = map(int, which.groups()) if which else (1, 1)
        copies = self._copies(citation, record, len(citation.lines))
        if 0 < number <= count == len(copies):
            return copies[number - 1]
        if sure or len(copies) <= count:
            return None
        return min(copies, key=lambda copy: abs(copy.start - citation.lines.start))

    def holds(self, part: range, record: str) -> bool:
        return hashes_agree(record, text_hash(self.text_of(part)))

    def _copies(self, citation: Citation, record: str, length: int) -> list[range]:
        starts = range(1, len(self.lines) - length + 2)
        windows = (range(start, start + length) for start in starts)
        parts = windows if citation.lines else dict.fromkeys(self.candidates(citation))
        return sorted((part for part in parts if self.holds(part, record)), key=lambda p: p.start)

    def candidates(self, citation: Citation) -> Iterator[range]:
        """The parts that a text may name, the likeliest first."""
        if self._is_markdown:
            yield from self._sections(citation.text)
        blocks = self._blocks(citation.text) or self._blocks(citation.text.split("::")[-1])
        yield from blocks
        if not (blocks or self._is_markdown):
            yield from self._sections(citation.text)

    def _blocks(self, sought: str) -> list[range]:
        """Each use of the text, with what is indented below it. Definitions come first."""
        if not (pattern := r"\s+".join(map(re.escape, sought.split()))):
            return []
        defines = re.compile(rf"{_DEFINES}(?:\(.*?\) )?{pattern}\b").search
        assigns = re.compile(rf"[\s\"']*{pattern}[\s\"']*[=:]").match
        text, blocks, first, at = "\n".join(self.lines), [], 1, 0
        for match, _ in zip(re.finditer(pattern, text), range(_MOST_MATCHES), strict=False):
            first, at = first + text.count("\n", at, match.start()), match.start()
            line, last = self.lines[first - 1], first + match[0].count("\n")
            is_inside_word = bool(re.match(r"\w\w", text[match.end() - 1 : match.end() + 1]))
            rank = bool(_COMMENT.match(line)), not defines(line), not assigns(line), is_inside_word
            blocks.append((rank, first, self._block_end(first, last)))
        return [range(first, last + 1) for _, first, last in sorted(blocks)]

    def _block_end(self, first: int, last: int) -> int:
        head = self.lines[first - 1]
        depth = len(head) - len(head.lstrip())
        is_table = not self._is_markdown and _TABLE_HEADER.fullmatch(head)
        for number in range(last + 1, len(self.lines) + 1):
            line = self.lines[number - 1]
            if not (content := line.lstrip()):
                continue
            own = len(line) - len(content)
            if is_table:
                if _TABLE_HEADER.fullmatch(line):
                    break
                last = last if _COMMENT.match(line) else number
            elif own > depth or (own == depth and (content[0] in ")]}" or content == "{")):
                last = number
            else:
                break
        return last

    def _sections(self, anchor: str) -> list[range]:
        """Sections by GitHub's anchor, then by the letters and digits of their headings."""
        exact = [part for slug, part in self._headings if slug == anchor.lower()]
        letters = _letters(anchor)
        return exact + [p for slug, p in self._headings if letters and _letters(slug) == letters]

    @cached_property
    def _headings(self) -> list[tuple[str, range]]:
        """Each heading's anchor, with its section, subsections included."""
        from markdown_it import MarkdownIt

        parser = MarkdownIt()
        links: dict[str, object] = {}
        tokens = MarkdownIt().disable("inline").parse("\n".join(self.lines), links)
        starts = [
            (token.map[0] + 1, token.tag, tokens[at + 1].content)
            for at, token in enumerate(tokens)
            if token.type == "heading_open" and token.map
        ]
        seen: Counter[str] = Counter()
        headings = []
        for at, (start, level, title) in enumerate(starts):
            pieces = parser.parseInline(title, links)[0].children or ()
            shown = "".join(each.content for each in pieces if each.type in ("text", "code_inline"))
            slug = re.sub(r"[^\w\- ]", "", shown.lower()).replace(" ", "-")
            later = (line for line, tag, _ in starts[at + 1 :] if tag <= level)
            stop = next(later, len(self.lines) + 1)
            while not self.lines[stop - 2].strip():
                stop -= 1
            headings.append((f"{slug}-{seen[slug]}" if seen[slug] else slug, range(start, stop)))
            seen[slug] += 1
        return headings


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def carried_over(part: range, old: Source, new: Source) -> range | None:
    """The lines of `new` that a part of `old` has become. None if they were removed."""
    from rapidfuzz import fuzz, process
    from rapidfuzz.distance import Levenshtein

    kept = {
        block.a + offset + 1: block.b + offset + 1
        for block in Levenshtein.editops(old.lines, new.lines).as_matching_blocks()
        for offset in range(block.size)
    }

    def successors(line: int) -> range:
        if line in kept:
            return range(kept[line], kept[line] + 1)
        start = max((to for at, to in kept.items() if at < line), default=0) + 1
        stop = min((to for at, to in kept.items() if at > line), default=len(new.lines) + 1)
        between = new.lines[start - 1 : stop - 1]
        best = process.extractOne(old.lines[line - 1], between, scorer=fuzz.ratio, score_cutoff=50)
        return range(start + best[2], start + best[2] + 1) if best else range(start, stop)

    now = range(successors(part.start).start, successors(part[-1]).stop)
    return now if new.text_of(now).strip() else None
