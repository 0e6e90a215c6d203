"""Split a Markdown file into sections at its headings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from truthdeck.core.text import one_line

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".mdown", ".mkd")


class Section(NamedTuple):
    line: int
    heading: str
    """Empty for the text before the first heading."""
    above: tuple[str, ...]
    body: str


def split_sections(lines: list[str]) -> Iterator[Section]:
    headings = list(_headings(lines))
    first = headings[0][0] if headings else len(lines)
    if any(line.strip() for line in lines[:first]):
        yield Section(1, "", (), "\n".join(lines[:first]))
    open_headings: list[tuple[int, str]] = []
    ends = [start for start, *_ in headings[1:]] + [len(lines)]
    for (start, body_start, level, heading), end in zip(headings, ends, strict=False):
        open_headings = [one for one in open_headings if one[0] < level]
        above = tuple(text for _, text in open_headings)
        yield Section(start + 1, heading, above, "\n".join(lines[body_start:end]))
        open_headings.append((level, heading))


def _headings(lines: list[str]) -> Iterator[tuple[int, int, int, str]]:
    """Each heading's first line, the line after it, its level and its text."""
    text = "\n".join(lines).replace("\r", " ")  # The parser would take a lone CR for a line break.
    for opening, inline in pairwise(_parser().parse(text)):
        if opening.type == "heading_open" and opening.level == 0 and opening.map:
            yield opening.map[0], opening.map[1], int(opening.tag[1]), one_line(inline.content)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    return MarkdownIt("commonmark").use(front_matter_plugin).disable("inline")
