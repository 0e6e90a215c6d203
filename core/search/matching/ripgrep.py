"""Run ripgrep as a matcher. The walk decides which files it reads."""

import os
import re
import select
import shutil
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from math import inf
from pathlib import Path
from typing import NamedTuple

from truthdeck.core import limits
from truthdeck.core.search.deadline import Budget
from truthdeck.core.search.matching.builtin import is_too_large
from truthdeck.core.search.matching.pattern import Pattern

OLDEST = 13
_LONGEST_LINE_BYTES = 16_384
_START_SECONDS = 5
_POLL_MILLISECONDS = 20
_STALL_SECONDS = 0.5
_BYTES_READ = re.compile(r"^(\d+) bytes searched$", re.MULTILINE)
_COUNT = re.compile(r"\0(\d+)\n(?:\./)?")
_LINE = re.compile(rb"\./([^\0]*)\0(\d+):(?:(\d+):)?([^\n]*)\n")
_OMITTED = b"[Omitted long "

Counts = dict[str, str]
"""The number of matching lines in each file that was read to its end, left as text for speed."""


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
    return _with_version(os.path.abspath(path)) if path else None


@cache
def _with_version(path: str) -> Ripgrep | None:
    done = _run_briefly([path, "--no-config", "--version"])
    found = re.match(rb"ripgrep ((\d+)\S*)", done.stdout) if done else None
    return Ripgrep(path, found[1].decode()) if found and int(found[2]) >= OLDEST else None


def _run_briefly(command: list[str]) -> subprocess.CompletedProcess[bytes] | None:
    try:
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_START_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return None


def _parse_counts(output: str) -> Counts:
    fields = _COUNT.split(output.removeprefix("./"))
    return dict(zip(fields[::2], fields[1::2], strict=False))


class Runner:
    """Runs ripgrep with one pattern, on paths from the project folder."""

    def __init__(self, program: Ripgrep, root: Path, pattern: Pattern, budget: Budget) -> None:
        self._root = root
        self._budget = budget
        self._checks_sizes = False
        self._command = [
            *(program.path, "--no-config", "--no-ignore", "--no-messages"),
            *("--null", "--with-filename", "--color=never", f"--regexp={pattern.rust}"),
            "--ignore-case" if pattern.ignore_case else "--case-sensitive",
            *(["--word-regexp"] if pattern.word else []),
            # Without mmap, multiline mode clears a buffer the size of the largest file each time.
            *(["--multiline", "--mmap"] if pattern.spans_lines else ["--no-mmap"]),
        ]

    def accepts_pattern(self) -> bool:
        done = _run_briefly([*self._command, "-"])
        return done is not None and done.returncode in (0, 1)

    def count_folders(
        self, folders: Sequence[str], *, hidden: bool, skipped_suffixes: Iterable[str], threads: int
    ) -> Counts:
        """Count in the text files directly in the folders, except those over the size limit.

        ripgrep needs a quarter more time to check sizes. So it checks them only once a run has
        stalled, or has read enough bytes for one file to be over the limit.
        """
        options = ["--max-depth=1", f"--threads={threads}", "--hidden" if hidden else "--no-hidden"]
        options += [f"--glob=!*.{suffix}" for suffix in skipped_suffixes]
        if not self._checks_sizes:
            output = self._count_output([*options, "--stats"], folders, _STALL_SECONDS)
            read = _BYTES_READ.search(output, output.rfind("\0"))
            # UTF-16 is counted after decoding, which can halve it.
            if read and int(read[1]) * 2 < limits.SEARCH_FILE_BYTES - 2:
                return _parse_counts(output)
            self._checks_sizes = True
            if read:
                counts = _parse_counts(output)
                return {p: n for p, n in counts.items() if not is_too_large(f"{self._root}/{p}")}
        options.append(f"--max-filesize={limits.SEARCH_FILE_BYTES}")
        return _parse_counts(self._count_output(options, folders))

    def count_files(self, paths: Sequence[str]) -> Counts:
        """ripgrep skips no named file, so the caller must leave out binary and large ones."""
        return _parse_counts(self._count_output(["--text", "--threads=1"], paths))

    def _count_output(self, options: list[str], paths: Sequence[str], seconds: float = inf) -> str:
        # Only these rows tell which files were searched on every version of ripgrep.
        chunks = self._output(["--count", "--include-zero", *options], paths, seconds)
        return os.fsdecode(b"".join(chunks))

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

    def _output(
        self, options: list[str], paths: Sequence[str], seconds: float = inf
    ) -> Iterator[bytes]:
        """ripgrep's output, until it is silent for `seconds`. It ends when this generator does."""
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
            last_output = time.monotonic()
            try:
                while time.monotonic() - last_output < seconds:
                    self._budget.check()
                    if waiting.poll(_POLL_MILLISECONDS):
                        if not (chunk := os.read(child.stdout.fileno(), 1 << 16)):
                            return
                        yield chunk
                        last_output = time.monotonic()
            finally:
                child.kill()
