"""Whether scorekeeper is guarding the agent, and if not, what has switched it off."""

from dataclasses import dataclass
from datetime import datetime

from truthdeck.core.board.change import Journal
from truthdeck.core.board.events import BIRTHS, Event
from truthdeck.core.board.store import Store
from truthdeck.core.errors import Problem
from truthdeck.core.text import counted, one_line

_RECORDING = BIRTHS | {"SUPPORT"}


@dataclass(frozen=True)
class Alarm:
    """Something that makes a calm board misleading."""

    title: str
    detail: str
    grave: bool = True
    problem: Problem | None = None
    """The file to mend."""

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
    def wall(self) -> bool:
        return self.store.config.wall and not self.broken

    @property
    def unfinished(self) -> bool:
        """Whether a write of ours has begun and not ended."""
        return isinstance(self.store.journal, Journal)

    @property
    def last_event(self) -> datetime | None:
        """When scorekeeper last logged anything. Our own writes say nothing of its health."""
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
            more = f" (and {counted(len(malformed) - 1, 'more file')})" * (len(malformed) > 1)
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
            "scope_wall": self.wall,
            "digest": not self.broken,
            "last_event": last.isoformat() if last else None,
            "recorder_errors": len(self.errors),
            "scoreboard_only": self.store.scoreboard_only,
            "unfinished_write": self.store.journal is not None,
            "alarms": [str(alarm) for alarm in self.alarms],
        }
