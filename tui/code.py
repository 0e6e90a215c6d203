"""Source code on screen: syntax highlighting, numbered listings and diffs."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache
from pathlib import PurePath

from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Token
from textual.content import Content
from textual.highlight import HighlightTheme, highlight

from truthdeck.tui.text import ACCENT, BAD, GOOD, INFO, KEY, MUTED, WARN, fitted, marked, text

_LONGEST_LINE = 500
_TAB = 4
_INLINE_CODE = re.compile(r"`[^`\n]+`")
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")
_DIFF_STYLES = {"+": (GOOD, "on $diff-added"), "-": (BAD, "on $diff-removed")}


class _Colours(HighlightTheme):
    """Only the theme's own colours, so that users' themes and `terminal` work too."""

    STYLES = {  # noqa: RUF012
        Token.Comment: f"italic {MUTED}",
        Token.Keyword: INFO,
        Token.Operator.Word: INFO,
        Token.Literal.String: GOOD,
        Token.Literal.Number: WARN,
        Token.Name.Builtin: ACCENT,
        Token.Name.Class: ACCENT,
        Token.Name.Decorator: ACCENT,
        Token.Name.Function: ACCENT,
        Token.Name.Tag: ACCENT,
        Token.Generic.Heading: KEY,
        Token.Generic.Subheading: KEY,
        Token.Generic.Strong: "bold",
    }


@lru_cache(64)
def syntax(code: tuple[str, ...], path: str) -> list[Content]:
    """Each line, coloured for the language of the file name."""
    name = PurePath(path).name
    lexer = find_lexer_class_for_filename(name.replace(".mdc", ".md"))
    safe = "".join(f"{text(line[:_LONGEST_LINE].expandtabs(_TAB)).plain}\n" for line in code)
    language = lexer.aliases[0] if lexer and lexer.aliases else "text"
    coloured = highlight(safe, language=language, theme=_Colours)
    return coloured.split("\n", allow_blank=True)[: len(code)]


def with_inline_code(prose: Content) -> Content:
    """A sentence with its `code spans` coloured."""
    return marked(prose, (span.span() for span in _INLINE_CODE.finditer(prose.plain)), INFO)


def listing(
    numbered: Sequence[tuple[int, str]],
    path: str,
    width: int,
    pointed: Container[int] = (),
    mark: Callable[[Content], Content] = lambda line: line,
    pointer_style: str = KEY,
) -> Iterator[Content]:
    """Screen rows for numbered lines. Lines that are pointed at wrap, and the others are cut."""
    digits = len(str(max((number for number, _ in numbered), default=0)))
    coloured = syntax(tuple(line for _, line in numbered), path)
    for (number, _), code in zip(numbered, map(mark, coloured), strict=True):
        if number in pointed:
            yield from _wrapped(text((f"▶ {number:>{digits}} │ ", pointer_style)), code, width)
        else:
            yield fitted(text((f"  {number:>{digits}} │ ", MUTED), code), width).rstrip()


def diff(unified: Sequence[str], path: str, width: int) -> Iterator[Content]:
    """Screen rows for the lines of a unified diff, without its file headers."""
    coloured = syntax(tuple(line[1:] for line in unified), path)
    for at, (line, code) in enumerate(zip(unified, coloured, strict=True)):
        if hunk := _HUNK.match(line):
            yield text((f"{'  ⋯ ' if at else '  '}line {hunk[2]}", MUTED))
        elif line[:1] in _DIFF_STYLES:
            colour, background = _DIFF_STYLES[line[0]]
            for row in _wrapped(text((f"  {line[0]} │ ", f"bold {colour}")), code, width):
                yield fitted(row, width).stylize_before(background)
        else:
            yield fitted(text(("    │ ", MUTED), code), width).rstrip()


def _wrapped(gutter: Content, code: Content, width: int) -> Iterator[Content]:
    continued = text(("│ ".rjust(gutter.cell_length), MUTED))
    for at, part in enumerate(code.wrap(max(width - gutter.cell_length, 8))):
        yield (continued if at else gutter) + part.rstrip()
