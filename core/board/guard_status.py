"""Whether scorekeeper is guarding the agent, and if not, what has switched it off."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from truthdeck.core.board.change import Journal
from truthdeck.core.board.events import BIRTHS, Event
from truthdeck.core.board.store import Store
from truthdeck.core.errors import Problem
from truthdeck.core.text import counted, one_line

_RECORDING = BIRTHS | {"SUPPORT"}
_RECENT = timedelta(days=1)


def is_recent(ts: datetime | None) -> bool:
    """Whether a hook that last ran at this time still counts as working."""
    return ts is not None and abs(datetime.now(UTC) - ts) < _RECENT


@dataclass(frozen=True)
class Alarm:
    """A reason not to trust a board that shows no conflict."""

    title: str
    detail: str
    grave: bool = True
    problem: Problem | None = None
    """The file to fix."""

    def __str__(self) -> str:
        return f"{self.title}: {self.detail}"


@dataclass(frozen=True)
class Guard:
    store: Store

    @property
    def broken(self) -> bool:
        """One malformed record makes every hook fail, and they fail open."""
        return bool(self.store.records.malformed)

    @property
    def gate(self) -> str:
        """The mode in force, unless the agent's environment overrides it."""
        return "off" if self.broken else self.store.config.gate

    @property
    def guarding(self) -> bool:
        """Whether the gate is on, and its hooks are installed and have run lately."""
        working = self.store.hooked and is_recent(self.last_event) and not self.errors
        return working and self.gate != "off"

    @property
    def wall(self) -> bool:
        return self.store.config.wall and not self.broken

    @property
    def unfinished(self) -> bool:
        """Whether a truthdeck write has begun and not ended."""
        return isinstance(self.store.journal, Journal)

    @property
    def last_event(self) -> datetime | None:
        """When scorekeeper last logged anything. truthdeck's own writes do not count."""
        return next((event.ts for event in reversed(self.store.log.events) if not event.via), None)

    @property
    def errors(self) -> tuple[Event, ...]:
        """The recorder's errors since it last recorded anything."""
        by_op = self.store.log.by_op
        recorded = max(
            next((event.number for event in reversed(by_op.get(op, ())) if not event.via), 0)
            for op in _RECORDING
        )
        return tuple(event for event in by_op.get("ERROR", ()) if event.number > recorded)

    @property
    def alarms(self) -> list[Alarm]:
        store, alarms = self.store, []
        if malformed := store.records.malformed:
            more = f" (and {counted(len(malformed) - 1, 'more file')})" if malformed[1:] else ""
            alarms.append(
                Alarm("Gate and digest are off", f"{malformed[0]}{more}", True, malformed[0])
            )
        if fault := store.config.fault:
            alarms.append(Alarm("Gate is off", str(fault), True, fault))
        if errors := self.errors:
            since = f"{counted(len(errors), 'error')} since it last recorded anything"
            alarms.append(Alarm("Recorder is failing", f"{one_line(errors[-1].detail)} ({since})"))
        if isinstance(store.journal, Journal):
            alarms.append(Alarm("Unfinished write", store.journal.change.title))
        if store.scoreboard_only:
            detail = f"{store.name}/scoreboard.md has no records behind it, so nothing is guarded"
            alarms.append(Alarm("Only a scoreboard", detail, grave=False))
        if store.encloses_project:
            detail = (
                f"{store.name} guards only an agent started in {store.label}, not one started here"
            )
            alarms.append(Alarm("Store is above this folder", detail, grave=False))
        return alarms

    def to_json(self) -> dict[str, object]:
        last = self.last_event
        return {
            "store": self.store.name,
            "gate": self.gate,
            "configured_gate": self.store.config.gate,
            "hooks_installed": self.store.hooked,
            "guarded": self.guarding,
            "scope_wall": self.wall,
            "digest": not self.broken,
            "last_event": last.isoformat() if last else None,
            "recorder_errors": len(self.errors),
            "scoreboard_only": self.store.scoreboard_only,
            "unfinished_write": self.store.journal is not None,
            "alarms": [str(alarm) for alarm in self.alarms],
        }
