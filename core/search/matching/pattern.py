"""Check a request's pattern, and compile it for ripgrep and the built-in matcher."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from truthdeck.core import limits
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.search.matching.regex_syntax import (
    UNDECODED,
    Piece,
    literal,
    pieces,
    without_turkish_case,
)
from truthdeck.core.search.request import Request

if TYPE_CHECKING:
    import regex

Span = tuple[int, int]

# White space, or a line break with the marks that continue a comment or a quotation.
_GAP = r"(?:[ \t]*\r?\n[ \t]*(?:(?:[#*>;/]|--)[ \t]*)*|[ \t\xa0]+)"
_LINE_FEEDS = ("\n", r"\n", r"\x0a", r"\x0A", r"\u000a", r"\u000A")
_MOST_REPEATS = 100_000
_SPAN_SECONDS = 0.02


class PatternError(TruthdeckError):
    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause}; {remedy or 'to search for this text as it is, add -F'}")
        self.cause = cause
        self.fine_as_literal = not remedy


@dataclass(frozen=True)
class Pattern:
    rust: str
    """For ripgrep, which is told of `ignore_case` and `word` by flags."""
    python: str
    ignore_case: bool
    word: bool
    plain: bool
    """It is text and nothing more, so no engine can refuse it or be slow on it."""
    spans_lines: bool
    clues: tuple[str, ...]
    """Text can match only if it holds one of these. Both are normalised first: see below."""
    folds: bool
    any_form: bool

    @cached_property
    def _bounded(self) -> str:
        # A byte that is not UTF-8 may be a letter, so as in ripgrep no word ends at one.
        letter = rf"[\w{UNDECODED}]"
        return f"(?<!{letter})(?:{self.python})(?!{letter})" if self.word else f"(?:{self.python})"

    @cached_property
    def anywhere(self) -> regex.Pattern[str]:
        return _compiled(self._bounded, self.ignore_case)

    @cached_property
    def once_a_line(self) -> regex.Pattern[str]:
        """From a line's first match through its line feed."""
        start = f"(?={self._bounded})" if self.spans_lines else self._bounded
        return _compiled(rf"{start}[^\n]*+\n", self.ignore_case)

    def may_match(self, text: str) -> bool:
        return any(map(_normalised(text, self.folds, self.any_form).__contains__, self.clues))

    def spans(self, line: str) -> Iterator[Span]:
        """What to highlight. A slow pattern loses its highlights, never its hits."""
        try:
            for found in self.anywhere.finditer(line, timeout=_SPAN_SECONDS):
                if found.end() > found.start():
                    yield found.span()
        except TimeoutError:
            return

    def either(self, other: Pattern) -> Pattern:
        return replace(
            self,
            rust=f"(?:{self.rust})|(?:{other.rust})",
            python=f"(?:{self.python})|(?:{other.python})",
            plain=False,
            spans_lines=self.spans_lines or other.spans_lines,
            clues=self.clues + other.clues,
        )


def compile_pattern(request: Request) -> Pattern:
    text = request.pattern
    if not text:
        raise PatternError("the pattern is empty", "give some text, or ^ to match every line")
    if len(text) > limits.PATTERN_CHARACTERS:
        most = limits.PATTERN_CHARACTERS
        raise PatternError(f"the pattern is over the limit of {most:,} characters", "shorten it")
    if request.any_form:
        text = unicodedata.normalize("NFC", text)
    parts = list(map(literal, text) if request.literal else pieces(text))
    if any(part.character == "\n" or part.python in _LINE_FEEDS for part in parts):
        raise PatternError("a pattern cannot contain a newline", "use a space and add --wrapped")
    if request.any_form:
        parts = [_in_any_form(part) for part in parts]
    if request.wrapped:
        parts = list(_with_gaps(parts))
    folds = request.ignore_case or any(
        part.python.startswith("(?") and _sets_flags(part) for part in parts
    )
    pattern = Pattern(
        rust="".join(part.rust for part in parts),
        python="".join((without_turkish_case(p) if folds else p).python for p in parts),
        ignore_case=request.ignore_case,
        word=request.word,
        plain=all(part.character for part in parts),
        spans_lines=any(part.python == _GAP for part in parts),
        clues=tuple(_normalised(clue, folds, request.any_form) for clue in _clues(parts)),
        folds=folds,
        any_form=request.any_form,
    )
    if not pattern.plain:
        _check(pattern, parts)
    return pattern


def _normalised(text: str, folds: bool, any_form: bool) -> str:
    text = text.casefold() if folds else text
    return unicodedata.normalize("NFD", text) if any_form else text


def _sets_flags(part: Piece) -> bool:
    return part.python[2:-1].replace("-", "").isalpha() and part.python[-1] in ":)"


def _in_any_form(part: Piece) -> Piece:
    decomposed = unicodedata.normalize("NFD", part.character)
    if decomposed == part.character:
        return part
    rest = [literal(character) for character in decomposed]
    rust, python = "".join(p.rust for p in rest), "".join(p.python for p in rest)
    return Piece(f"(?:{part.rust}|{rust})", f"(?:{part.python}|{python})", part.character)


def _with_gaps(parts: list[Piece]) -> Iterator[Piece]:
    """Let spaces between two other pieces match any spacing or a line break."""
    runs = [list(run) for _, run in groupby(parts, lambda part: part.character == " ")]
    for index, run in enumerate(runs):
        between = 0 < index < len(runs) - 1 and not runs[index + 1][0].repeats
        yield from [Piece(_GAP, _GAP)] if between and run[0].character == " " else run


def _depths(parts: Iterable[Piece]) -> Iterator[tuple[int, Piece]]:
    """Each piece, with the number of groups that are open after it."""
    depth = 0
    for part in parts:
        if part.python.startswith("(") and not part.python.endswith(")"):
            depth += 1
        elif part.python == ")":
            depth = max(depth - 1, 0)
        yield depth, part


def _clues(parts: list[Piece]) -> list[str]:
    """For each alternative, the longest text that every match of it holds."""
    alternatives = [[""]]
    for depth, part in _depths(parts):
        runs = alternatives[-1]
        if depth == 0 and part.python == "|":
            alternatives.append([""])
        elif depth == 0 and part.character:
            runs[-1] += part.character
        else:
            runs[-1] = runs[-1][:-1] if part.repeats else runs[-1]
            runs.append("")
    return [max(runs, key=len) for runs in alternatives]


def _unrolled_size(parts: list[Piece]) -> int:
    """How many pieces the compiler would make, since it writes out `x{1000}` in full."""
    groups: list[list[int]] = [[]]
    for depth, part in _depths(parts):
        if depth >= len(groups):
            groups.append([])
        elif depth < len(groups) - 1:
            inner = sum(groups.pop())
            groups[-1].append(inner or 1)
        elif part.repeats and groups[-1]:
            groups[-1][-1] *= part.repeats
        else:
            groups[-1].append(1)
    return sum(map(sum, groups))


def _check(pattern: Pattern, parts: list[Piece]) -> None:
    import regex

    if _unrolled_size(parts) > _MOST_REPEATS:
        raise PatternError("the pattern's repeat counts are too large", "lower them, or use + or *")
    try:
        _compiled(pattern.python, pattern.ignore_case)
        _ = pattern.once_a_line
    except regex.error as error:
        cause = str(error).partition(" at position")[0]
        raise PatternError(f"the pattern is not a valid regex: {cause}") from error
    except (RecursionError, OverflowError, ValueError, KeyError) as error:
        raise PatternError("the pattern is too complex for a regex") from error


def _compiled(source: str, ignore_case: bool) -> regex.Pattern[str]:
    import regex

    flags = regex.IGNORECASE if ignore_case else 0
    # Version 1 has ripgrep's operations on classes. Without `f`, ß does not match ss there either.
    return regex.compile(f"(?-f){source}", regex.V1 | regex.MULTILINE | flags)
