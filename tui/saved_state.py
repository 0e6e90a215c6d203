"""What the workbench remembers between runs: the pane, the theme and what was typed."""

import hashlib
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.files.atomic_write import write_atomic
from truthdeck.core.files.safe_read import read_bytes
from truthdeck.core.settings import home

_HISTORY_LENGTH = 200


class _Remembered(BaseModel):
    format: int = 1
    choices: dict[str, str] = {}
    history: dict[str, list[str]] = {}


class Memory:
    """One file of saved state. It is only a convenience, so errors are ignored."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._state = _Remembered()
        if path:
            with suppress(FileError, ValidationError):
                raw = read_bytes(path, limits.SETTINGS_BYTES)
                self._state = _Remembered.model_validate_json(raw)

    @classmethod
    def of_user(cls) -> "Memory":
        return cls(home() / "state" / "user.json")

    @classmethod
    def of_project(cls, root: Path) -> "Memory":
        return cls(home() / "state" / f"{hashlib.sha256(bytes(root)).hexdigest()[:16]}.json")

    def recall(self, name: str) -> str | None:
        return self._state.choices.get(name)

    def keep(self, name: str, value: str) -> None:
        if self.recall(name) != value:
            self._state.choices[name] = value
            self._save()

    def history(self, name: str) -> list[str]:
        """What was typed in one field, the oldest first."""
        return self._state.history.get(name, [])

    def record(self, name: str, entry: str) -> None:
        if entry.strip():
            earlier = [old for old in self.history(name) if old != entry]
            self._state.history[name] = [*earlier, entry][-_HISTORY_LENGTH:]
            self._save()

    def _save(self) -> None:
        if self._path:
            with suppress(FileError, ValueError):
                write_atomic(self._path, self._state.model_dump_json().encode())
