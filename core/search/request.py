"""What to search for and where, and the command that asks for the same."""

import os
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.text import printable

DEFAULT_LIMIT = 1_000

# For each switch of a request, its command-line flag and its wording in a scope.
_SWITCHES = {
    "ignore_case": ("-i", "any case"),
    "literal": ("-F", ""),
    "word": ("-w", "whole words"),
    "any_form": ("--any-form", "any Unicode form"),
    "wrapped": ("--wrapped", "across line breaks"),
    "any_encoding": ("--any-encoding", "any encoding"),
    "hidden": ("--hidden", "with hidden"),
    "ignored": ("--no-ignore", "with ignored"),
    "follow": ("--follow", "through links"),
    "binary": ("--binary", "with binary"),
    "large": ("--large", "with large"),
}
EVERYTHING = ("hidden", "ignored", "follow", "binary", "large", "any_encoding")
"""The fields that `--all` turns on."""


@dataclass(frozen=True)
class Request:
    pattern: str
    paths: tuple[str, ...] = ()
    """Files or folders, relative to the project folder. Empty means all of it."""
    globs: tuple[str, ...] = ()
    limit: int | None = DEFAULT_LIMIT
    """How many hits to keep. All of them are counted."""
    sections: bool = False
    """Rank Markdown sections by the pattern's words, instead of matching lines."""

    literal: bool = False
    ignore_case: bool = False
    word: bool = False
    any_form: bool = False
    """Composed and decomposed accents match each other."""
    wrapped: bool = False
    """A space also matches a line break."""

    hidden: bool = False
    ignored: bool = False
    follow: bool = False
    binary: bool = False
    large: bool = False
    any_encoding: bool = False

    ignore_files: tuple[str, ...] = ()
    """The names of other ignore files to follow, which outrank `.gitignore` in their folder."""

    confined: bool = False
    """Read nothing outside the project folder, whatever the paths and links say."""
    withheld: frozenset[Path] = frozenset()
    """Files or folders that are counted but never read, under any of their names."""
    withhold_secrets: bool = False
    """Also withhold the files that usually hold credentials."""

    def mode(self) -> str:
        """How the pattern is read and which files are included, worded for a scope."""
        words = ["sections" if self.sections else "literal" if self.literal else "regex"]
        if not (self.ignore_case or self.sections):
            words.append("case-sensitive")
        words += self.wording(self.switches())
        return ", ".join([*words, *(f"glob {glob}" for glob in self.globs)])

    @staticmethod
    def wording(switches: Iterable[str]) -> list[str]:
        return [_SWITCHES[name][1] for name in switches if _SWITCHES[name][1]]

    def switches(self) -> list[str]:
        """The names of the switches that are on."""
        return [name for name in _SWITCHES if getattr(self, name)]

    def command(self, root: Path) -> str:
        """A shell command that makes this request from the current folder."""
        words = ["truthdeck", *([] if _is_current(root) else ["-C", str(root)]), "search"]
        on = self.switches()
        if set(EVERYTHING) <= set(on):
            on = [name for name in on if name not in EVERYTHING]
            words.append("--all")
        words += [_SWITCHES[name][0] for name in on]
        if self.sections:
            words.append("--sections")
        for glob in self.globs:
            words += ["-g", glob]
        operands = [self.pattern, *self.paths]
        if any(operand.startswith("-") for operand in operands):
            words.append("--")
        return " ".join(map(_quoted, [*words, *operands]))


def _is_current(folder: Path) -> bool:
    try:
        return folder.samefile(".")
    except OSError:
        return False


def _quoted(word: str) -> str:
    if printable(word) == word and "\t" not in word:
        return shlex.quote(word)
    # These would not survive being shown and pasted, so they are written as octal escapes.
    escaped = "".join(
        chr(byte) if bytes([byte]).isalnum() else f"\\{byte:03o}" for byte in os.fsencode(word)
    )
    return f"\"$(printf '{escaped}')\""
