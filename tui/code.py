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
_LOOKAHEAD = 30
_TAB = 4
_INLINE_CODE = re.compile(r"`[^`\n]+`")
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")
_FILE_HEADER = re.compile(r"(?:---|\+\+\+) (?:[ab]/|/dev/null|.* \(new, not in git\))")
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


@lru_cache(1_000)
def language_of(file_name: str) -> str:
    """The first call loads Pygments' plugins, so make it in a job where there is one."""
    lexer = find_lexer_class_for_filename(file_name.replace(".mdc", ".md"))
    return lexer.aliases[0] if lexer and lexer.aliases else "text"


@lru_cache(64)
def syntax(code: tuple[str, ...], path: str) -> list[Content]:
    """Each line, coloured for the language of the file name."""
    safe = "".join(f"{text(line[:_LONGEST_LINE].expandtabs(_TAB)).plain}\n" for line in code)
    coloured = highlight(safe, language=language_of(PurePath(path).name), theme=_Colours)
    rows = coloured.split("\n", allow_blank=True)
    return (rows + [text()] * len(code))[: len(code)]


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
    height: int | None = None,
) -> list[Content]:
    """Screen rows for numbered lines. Lines that are pointed at wrap, and the others are cut.

    With `height`, only that many rows are drawn, with the first pointed line a third down.
    """
    first, stop = 0, len(numbered)
    if height is not None:
        target = next((at for at, (number, _) in enumerate(numbered) if number in pointed), 0)
        first = max(min(target - height // 3, stop - height), 0)
        stop = first + height
    start = _block_start(numbered, first)
    coloured = syntax(tuple(line for _, line in numbered[start : stop + _LOOKAHEAD]), path)
    shown = numbered[first:stop]
    digits = len(str(shown[-1][0])) if shown else 0
    rows: list[Content] = []
    last_pointed = 0
    for (number, _), code in zip(shown, map(mark, coloured[first - start :]), strict=False):
        if number in pointed:
            rows += _wrapped(text((f"▶ {number:>{digits}} │ ", pointer_style)), code, width)
            last_pointed = len(rows)
        else:
            rows.append(fitted(text((f"  {number:>{digits}} │ ", MUTED), code), width).rstrip())
    return rows if height is None else rows[: max(height, last_pointed)]


def _block_start(numbered: Sequence[tuple[int, str]], first: int) -> int:
    """Where to start highlighting, so as not to start inside a string or a comment."""
    for at in range(first, max(first - _LOOKAHEAD, 0), -1):
        if numbered[at][1][:1].strip() and not numbered[at - 1][1].strip():
            return at
    return max(first - _LOOKAHEAD, 0)


def diff(unified: Sequence[str], path: str, width: int) -> Iterator[Content]:
    """Screen rows for the lines of a unified diff."""
    coloured = syntax(tuple(line[1:] if line[:1] in " +-" else "" for line in unified), path)
    for line, code in zip(unified, coloured, strict=True):
        if hunk := _HUNK.match(line):
            yield text((f"  at line {hunk[2]}", MUTED))
        elif line[:1] not in " +-" or _FILE_HEADER.match(line):
            yield text((f"  {line}", MUTED))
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
