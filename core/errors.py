"""Errors that fail a request, and problems with one file that are reported beside a result."""

from dataclasses import dataclass
from pathlib import Path

from truthdeck.core.text import relative


class TruthdeckError(Exception):
    """A request that cannot be carried out. The message names the cause and the next step."""


@dataclass(frozen=True)
class Problem:
    """Input that could not be read. It is reported beside the results from all the rest."""

    path: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.message}"

    def to_json(self) -> dict[str, object]:
        return {"path": self.path, "line": self.line, "message": self.message}


class FileError(TruthdeckError):
    """A file that cannot be read or written."""

    def __init__(self, path: Path, message: str, line: int | None = None) -> None:
        super().__init__(str(Problem(str(path), line, message)))
        self.path = path
        self.message = message
        self.line = line

    def problem(self, root: Path) -> Problem:
        return Problem(relative(self.path, root), self.line, self.message)
