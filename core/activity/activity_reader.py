"""Read the log of hook events, and group the events into agent sessions."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from truthdeck.core.activity.activity_writer import FORMAT, KINDS, LOG_BYTES, Record
from truthdeck.core.errors import FileError, Problem
from truthdeck.core.files.safe_read import Stamp, read_bytes, stamp
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from truthdeck.core.search.request import Request


@dataclass(frozen=True)
class Search:
    """An agent's empty search, in the terms of our own."""

    tool: str
    pattern: str
    paths: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()
    switches: tuple[str, ...] = ()
    names: bool = False
    """It looked for file names. The pattern is then a glob."""
    searched: int = 0
    present: int = 0

    def request(self) -> Request:
        """The same search. For file names, one that finds the first character of each line."""
        from truthdeck.core.search.request import Request

        switches: dict[str, Any] = dict.fromkeys(self.switches, True)
        if self.names:
            return Request("^.", self.paths, (self.pattern,), **switches)
        return Request(self.pattern, self.paths, self.globs, **switches)


@dataclass(frozen=True)
class Event:
    format: int
    ts: datetime
    kind: str
    text: str
    """One line for a list."""
    said: str = ""
    """What the agent was told, where that is more than the text."""
    session: str = ""
    agent: str = ""
    truth: str = ""
    """The truth's id."""
    path: str = ""
    line: int | None = None
    search: Search | None = None
    false_zero: bool = False
    worktree: str = ""
    """Empty for this worktree, and otherwise the other one's folder name."""
    project: str = "."
    """The agent's project folder, from the top of its worktree."""

    def to_json(self) -> dict[str, object]:
        return asdict(self) | {"ts": self.ts.isoformat()}


@dataclass(frozen=True)
class Activity:
    events: tuple[Event, ...] = ()
    """The oldest first."""
    alive: Mapping[str, datetime] = field(default_factory=dict)
    """When each agent last ran a hook in this project folder."""
    unreadable: int = 0
    problems: tuple[Problem, ...] = ()

    @property
    def last_seen(self) -> datetime | None:
        return max(self.alive.values(), default=None)

    @property
    def session(self) -> tuple[Event, ...]:
        """The events of the latest session in this worktree."""
        own = [event for event in self.events if not event.worktree]
        latest = next((event.session for event in reversed(own) if event.session), "")
        return tuple(event for event in own if event.session == latest)

    @property
    def failures(self) -> tuple[Event, ...]:
        """The hook's own failures in this worktree since a session last started."""
        own = [event for event in self.events if not event.worktree]
        start = max((at for at, event in enumerate(own) if event.kind == "start"), default=0)
        return tuple(event for event in own[start:] if event.kind == "error")

    def tally(self) -> str:
        """The latest session in one line: `1 edit denied · 2 empty searches · 1 false zero`."""
        return tally(self.session)

    def scope(self, hits: int, shown: int) -> Scope:
        return Scope(
            unit="events",
            searched=len(self.events),
            hits=hits,
            shown=shown,
            skipped={"unreadable": self.unreadable},
            complete=not self.problems,
            verb="read",
        )


def tally(events: Sequence[Event]) -> str:
    counts = {names: sum(e.kind == kind for e in events) for kind, names in KINDS.items()}
    del counts[KINDS["start"]]
    counts["false zero", "false zeros"] = sum(event.false_zero for event in events)
    return " · ".join(counted(count, *names) for names, count in counts.items() if count)


class ActivityReader:
    """Reads one project's activity, with that of the repository's other worktrees."""

    def __init__(self, root: Path) -> None:
        self.record = Record(root)
        self._stamps: list[Stamp | None] = []
        self._parsed: dict[bytes, Event | None] = {}
        self._last = Activity()

    @property
    def folders(self) -> tuple[Path, ...]:
        """The folders to watch. They do not exist until a hook has run."""
        folder, state = Path(self.record.folder), Path(self.record.state)
        return folder.parent, folder, state, state / "alive"

    def read(self) -> Activity:
        """The same object as last time, if nothing has changed."""
        logs = [Path(self.record.older_log), Path(self.record.log)]
        stamps = [stamp(log) for log in logs]
        # Whole minutes, so that a busy agent with nothing to report causes few redraws.
        alive = {
            entry.name: datetime.fromtimestamp(entry.stat().st_mtime // 60 * 60, UTC)
            for entry in self.record.entries("alive")
        }
        if stamps != self._stamps or alive != self._last.alive:
            self._stamps = stamps
            self._last = self._read([log for log in logs if os.path.lexists(log)], alive)
        return self._last

    def _read(self, logs: list[Path], alive: dict[str, datetime]) -> Activity:
        lines, problems = [], []
        for log in logs:
            try:
                lines += read_bytes(log, 4 * LOG_BYTES).split(b"\n")[:-1]
            except FileError as error:
                problems.append(Problem(str(log), None, error.message))
        self._parsed = {line: self._parsed.get(line) or self._parse(line) for line in lines}
        events = [event for line in lines if (event := self._parsed[line])]
        here = Path(os.path.relpath(self.record.root, self.record.worktree))
        related = {
            project
            for project in {event.project for event in events}
            if here.is_relative_to(project) or Path(project).is_relative_to(here)
        }
        kept = tuple(event for event in events if event.project in related)
        return Activity(kept, alive, len(lines) - len(events), tuple(problems))

    def _parse(self, line: bytes) -> Event | None:
        try:
            event = _event_parser().validate_json(line)
        except ValueError:
            return None
        label = "" if event.worktree == self.record.worktree else Path(event.worktree).name
        is_readable = event.format <= FORMAT and event.ts.tzinfo
        return replace(event, worktree=label) if is_readable else None


@cache
def _event_parser() -> TypeAdapter[Event]:
    """pydantic is slow to import, and `status` reads this record even where it is empty."""
    from pydantic import TypeAdapter

    return TypeAdapter(Event)
