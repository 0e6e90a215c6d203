"""Append hook events to the activity log. Imported on every hook call, so keep imports few.

The record is in truthdeck's home folder, where neither git nor an agent's file search finds it.
All worktrees of a repository share one log, and each project folder has its own state beside it.
"""

import fcntl
import json
import os
import time
import zlib

from truthdeck.core.boundary.root import git_top
from truthdeck.core.files.home import home_folder

FORMAT = 1
KINDS = {
    "start": ("session start", "session starts"),
    "denied": ("edit denied", "edits denied"),
    "warned": ("warning", "warnings"),
    "asked": ("approval asked", "approvals asked"),
    "truth": ("truth given", "truths given"),
    "search": ("empty search", "empty searches"),
    "stop": ("truth broken at stop", "truths broken at stop"),
    "note": ("note given", "notes given"),
    "error": ("hook failure", "hook failures"),
}
"""Each kind of event, with the words that count it."""
LOG_BYTES = 1_000_000
"""A log of this size replaces the one older log that is kept."""
_TEXT_CHARACTERS = 4_000
_LIST_ITEMS = 50
_NOTE_SECONDS = 12 * 3600
_SESSION_SECONDS = 30 * 24 * 3600


class Record:
    """The activity of one project folder. Any number of processes may write at once."""

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = os.path.realpath(root)
        self.worktree, repository = _checkout(self.root)
        self.folder = os.path.join(home_folder(), "activity", _folder_name(repository))
        self.log = os.path.join(self.folder, "events.jsonl")
        self.older_log = os.path.join(self.folder, "events.1.jsonl")
        self.state = os.path.join(self.folder, _folder_name(self.root))

    def append(self, kind: str, text: str, **fields: object) -> None:
        event = {
            "format": FORMAT,
            "ts": time.time(),
            "kind": kind,
            "text": text,
            "worktree": self.worktree,
            "project": os.path.relpath(self.root, self.worktree),
            **fields,
        }
        line = json.dumps(_clipped(event), ensure_ascii=False).encode(errors="replace")
        with open(self._create(self.folder, "lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with open(self.log, "a+b") as log:
                size = log.tell()
                torn = size and os.pread(log.fileno(), 1, size - 1) != b"\n"
                log.write((b"\n" if torn else b"") + line + b"\n")
            if size > LOG_BYTES:
                os.replace(self.log, self.older_log)

    def mark_alive(self, agent: str, session: str = "") -> None:
        """Leave a sign that this agent's hooks run, and of when the session was first seen."""
        try:
            open(self._create(self.state, "alive", agent), "w").close()
            open(self.session_file(session, "seen"), "a").close()
        except OSError:  # The hook still guards edits without its record.
            return

    def queue_note(self, text: str, session: str = "") -> None:
        """Tell each session this once, or only the one given, at its next event within 12 hours."""
        addressee = f"-{_folder_name(session)}" if session else ""
        path = os.path.join(self.state, "notes", f"{time.time_ns()}{addressee}")
        self.save(path, text[:_TEXT_CHARACTERS].encode(errors="replace"))

    def notes(self, session: str = "") -> dict[str, str]:
        """The notes queued for a session by name, the oldest first."""
        notes = {}
        for entry in sorted(self.entries("notes"), key=lambda entry: entry.name):
            queued, _, addressee = entry.name.partition("-")
            is_fresh = queued.isdigit() and time.time() - int(queued) / 1e9 < _NOTE_SECONDS
            if is_fresh and addressee in ("", _folder_name(session)):
                with open(entry, encoding="utf-8") as note:
                    notes[entry.name] = note.read()
        return notes

    def session_file(self, session: str, suffix: str) -> str:
        return self._create(self.state, "sessions", f"{_folder_name(session)}.{suffix}")

    def claim(
        self, session: str, topic: str, keys: list[str], most: int | None = None
    ) -> list[str]:
        """Those keys that this session has not claimed before. Only one caller gets each."""
        if not keys:
            return []
        with open(self.session_file(session, topic), "a+", encoding="ascii") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            taken = set(file.read().split("\n"))
            fresh = [key for key in dict.fromkeys(keys) if ascii(key) not in taken][:most]
            file.writelines(f"{key!a}\n" for key in fresh)
        return fresh

    def save(self, path: str, content: bytes) -> None:
        """Replace a file of the record in one step, so that no reader sees half of it."""
        with open(self._create(f"{path}.{os.getpid()}"), "wb") as file:
            file.write(content)
        os.replace(file.name, path)

    def release(self, session: str, topic: str) -> None:
        """Forget what a session has claimed."""
        with open(self.session_file(session, topic), "w"):
            pass

    def remove_expired(self) -> None:
        for folder, seconds in (("notes", _NOTE_SECONDS), ("sessions", _SESSION_SECONDS)):
            for entry in self.entries(folder):
                try:
                    if time.time() - entry.stat().st_mtime > seconds:
                        os.unlink(entry)
                except FileNotFoundError:  # Another session removed it first.
                    continue

    def entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(os.path.join(self.state, folder)))
        except OSError:
            return []

    def _create(self, *parts: str) -> str:
        """A file's path, after making its folder. Only the user may read the record."""
        path = os.path.join(*parts)
        if not os.path.isdir(os.path.dirname(path)):
            os.makedirs(self.folder, mode=0o700, exist_ok=True)
            os.makedirs(os.path.dirname(path), exist_ok=True)
        return path


def _clipped(value: object) -> object:
    if isinstance(value, dict):
        return {key: _clipped(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_clipped(inner) for inner in value[:_LIST_ITEMS]]
    return value[:_TEXT_CHARACTERS] if isinstance(value, str) else value


def _checkout(root: str) -> tuple[str, str]:
    """The top of the worktree that holds `root`, and of its repository's main worktree."""
    if not (top := git_top(root)):
        return root, root
    if not os.path.isfile(git := os.path.join(top, ".git")):
        return top, top
    with open(git, "rb") as link:
        target = os.fsdecode(link.read(4096).strip().removeprefix(b"gitdir: "))
    common, marker, _ = os.path.realpath(os.path.join(top, target)).rpartition("/worktrees/")
    return top, common.removesuffix("/.git") if marker else top


def _folder_name(key: str) -> str:
    legible = "".join(c for c in os.path.basename(key)[:40] if c.isascii() and c.isalnum())
    return f"{legible}-{zlib.crc32(ascii(key).encode()):08x}"
