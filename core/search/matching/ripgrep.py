"""ripgrep as a matcher. It is told which files to read, and decides nothing about them."""

import os
import re
import select
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from truthdeck.core import limits
from truthdeck.core.search.deadline import Budget
from truthdeck.core.search.matching.pattern import Pattern

OLDEST = 13
_LONGEST_LINE_BYTES = 16_384
_START_SECONDS = 5
_POLL_MILLISECONDS = 20
_COUNT = re.compile(r"\0(\d+)\n(?:\./)?")
_LINE = re.compile(rb"\./([^\0]*)\0(\d+):(?:(\d+):)?([^\n]*)\n")
_OMITTED = b"[Omitted long "

Counts = dict[str, str]
"""Each file that was read to its end, to its number of matching lines, in digits."""


class Row(NamedTuple):
    path: str
    line: int
    offset: int
    """Of the first match in the line, in bytes."""
    text: str | None
    """None for a line that is too long to send."""


@dataclass(frozen=True)
class Ripgrep:
    path: str
    version: str

    def __str__(self) -> str:
        return f"ripgrep {self.version}"


def find() -> Ripgrep | None:
    """The ripgrep on PATH, if it starts and is recent enough."""
    path = shutil.which("rg")
    return _examined(os.path.abspath(path)) if path else None


@cache
def _examined(path: str) -> Ripgrep | None:
    done = _asked([path, "--no-config", "--version"])
    found = re.match(rb"ripgrep ((\d+)\S*)", done.stdout) if done else None
    return Ripgrep(path, found[1].decode()) if found and int(found[2]) >= OLDEST else None


def _asked(command: list[str]) -> subprocess.CompletedProcess[bytes] | None:
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_START_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None


class Runner:
    """Runs ripgrep with one pattern, on paths from the project folder."""

    def __init__(self, program: Ripgrep, root: Path, pattern: Pattern, budget: Budget) -> None:
        self._root = root
        self._budget = budget
        self._command = [
            *(program.path, "--no-config", "--no-ignore", "--no-messages"),
            *("--null", "--with-filename", "--color=never", f"--regexp={pattern.rust}"),
            *["--ignore-case"] * pattern.ignore_case,
            *["--word-regexp"] * pattern.word,
            # Over lines, ripgrep clears a buffer as large as its largest file for each small one.
            *(["--multiline", "--mmap"] if pattern.spans_lines else ["--no-mmap"]),
        ]

    def takes_the_pattern(self) -> bool:
        done = _asked([*self._command, "-"])
        return done is not None and done.returncode in (0, 1)

    def count_folders(
        self,
        folders: Sequence[str],
        *,
        hidden: bool,
        suffixes_out: Iterable[str],
        threads: int,
        small: bool,
    ) -> Counts:
        """Of the text files directly in the folders. `small` vouches for their sizes."""
        options = [
            *("--max-depth=1", f"--threads={threads}"),
            *[f"--max-filesize={limits.SEARCH_FILE_BYTES}"] * (not small),
            *["--hidden"] * hidden,
            *(f"--glob=!*.{suffix}" for suffix in suffixes_out),
        ]
        return self._count(options, folders)

    def count_files(self, paths: Sequence[str]) -> Counts:
        """Of a file given by name, ripgrep neither tells that it is binary nor minds its size."""
        return self._count(["--text", "--threads=1"], paths)

    def _count(self, options: list[str], paths: Sequence[str]) -> Counts:
        # These rows are the one account of what was searched that holds on every version.
        rows = b"".join(self._output(["--count", "--include-zero", *options], paths))
        fields = _COUNT.split(os.fsdecode(rows).removeprefix("./"))
        return dict(zip(fields[::2], fields[1::2], strict=False))

    def lines(self, paths: Sequence[str], most: int | None) -> Iterator[Row]:
        options = [
            *("--text", "--line-number", "--column", "--no-heading", "--threads=1"),
            f"--max-columns={_LONGEST_LINE_BYTES}",
            *([] if most is None else [f"--max-count={most}"]),
        ]
        held = b""
        for chunk in self._output(options, paths):
            held += chunk
            position = 0
            while row := _LINE.match(held, position):
                position = row.end()
                text = (
                    None
                    if row[4].startswith(_OMITTED)
                    else row[4].decode("utf-8", "surrogateescape")
                )
                # There is no column for an empty match at the very end of a file.
                offset = int(row[3]) - 1 if row[3] else len(row[4])
                yield Row(os.fsdecode(row[1]), int(row[2]), offset, text)
            held = held[position:]

    def _output(self, options: list[str], paths: Sequence[str]) -> Iterator[bytes]:
        """The process ends with this generator, however that ends."""
        # With `./`, no name can be taken for a flag or for standard input.
        command = [*self._command, *options, "--", *(f"./{path}" for path in paths)]
        quiet = subprocess.DEVNULL
        try:
            child = subprocess.Popen(
                command, cwd=self._root, stdin=quiet, stdout=subprocess.PIPE, stderr=quiet
            )
        except OSError:
            return  # Files that get no answer from here go to the built-in matcher.
        with child:
            assert child.stdout is not None
            waiting = select.poll()
            waiting.register(child.stdout, select.POLLIN)
            try:
                while True:
                    self._budget.check()
                    if waiting.poll(_POLL_MILLISECONDS):
                        if not (chunk := os.read(child.stdout.fileno(), 1 << 16)):
                            return
                        yield chunk
            finally:
                child.kill()
