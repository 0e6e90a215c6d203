"""Cutting a Markdown file into sections at its headings."""

import re
from collections.abc import Iterator
from typing import NamedTuple

SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".mdown", ".mkd")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+(.*))?")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)[ \t]*")
_FENCE = re.compile(r"[ \t]*(`{3,}(?!.*`)|~{3,})")
_NOT_A_PARAGRAPH = re.compile(r"\s*$| {4}|\t| *(?:[>|<]|[-*+] |\d+[.)] |[-=*_]{3}|```|~~~)")


class Section(NamedTuple):
    line: int
    heading: str
    """Empty for the text before the first heading."""
    above: tuple[str, ...]
    body: str
    body_line: int


def split_sections(lines: list[str]) -> Iterator[Section]:
    headings = list(_headings(lines))
    first = headings[0][0] if headings else len(lines)
    if any(line.strip() for line in lines[:first]):
        yield Section(1, "", (), "\n".join(lines[:first]), 1)
    open_headings: list[tuple[int, str]] = []
    ends = [start for start, *_ in headings[1:]] + [len(lines)]
    for (start, height, level, heading), end in zip(headings, ends, strict=False):
        open_headings = [one for one in open_headings if one[0] < level]
        above = tuple(text for _, text in open_headings)
        body = "\n".join(lines[start + height : end])
        yield Section(start + 1, heading, above, body, start + height + 1)
        open_headings.append((level, heading))


def _headings(lines: list[str]) -> Iterator[tuple[int, int, int, str]]:
    """Index, number of lines, level and text. Code and front matter hold no headings."""
    fence = ""
    paragraph = False
    for index in range(_after_front_matter(lines), len(lines)):
        line = lines[index]
        if fence:
            closes = line.strip().startswith(fence) and not line.strip().strip(fence[0])
            fence = "" if closes else fence
        elif opening := _FENCE.match(line):
            fence = opening[1]
        elif found := _HEADING.fullmatch(line):
            text = (found[2] or "").strip()
            bare = text.rstrip("#")
            yield index, 1, len(found[1]), bare.strip() if bare[-1:] in " \t" else text
        elif paragraph and (found := _UNDERLINE.fullmatch(line)):
            yield index - 1, 2, 1 if found[1][0] == "=" else 2, lines[index - 1].strip()
        paragraph = not (fence or _NOT_A_PARAGRAPH.match(line) or _HEADING.fullmatch(line))
        paragraph = paragraph and not _UNDERLINE.fullmatch(line)


def _after_front_matter(lines: list[str]) -> int:
    if not lines or lines[0].rstrip() != "---":
        return 0
    closings = (n + 1 for n, line in enumerate(lines) if n and line.rstrip() in ("---", "..."))
    return next(closings, 0)
