"""The scope that goes with every result: how much was searched, out of how much."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from truthdeck.core.text import counted


class MinorNote(str):
    """A note that is the same on every command. JSON has it; the line only if nothing is there."""


@dataclass(frozen=True, kw_only=True)
class Scope:
    """What was looked at, out of how much, and what was left out and why."""

    unit: str
    """What is counted, in the plural: files, truths, rows."""
    searched: int
    hits: int
    """The full count, whatever the limit."""
    shown: int
    skipped: Mapping[str, int] = field(default_factory=dict)
    """A count for each reason. Each item is counted once: as searched, or under one reason."""
    complete: bool = True
    """False when a count is only a lower bound. A note then says why."""
    where: str = ""
    """The place that was looked in: `2 registries`, a folder, a table."""
    notes: tuple[str, ...] = ()
    """Anything else that bounds the result: filters, the mode, skipped folders."""
    details: Mapping[str, object] = field(default_factory=dict)
    """Further JSON keys of one kind of result."""
    verb: str = "searched"
    """What was done to the items."""
    hit: str = "hit"
    """The word for one result. Empty where everything is listed."""

    @property
    def present(self) -> int:
        return self.searched + sum(self.skipped.values())

    @property
    def reasons(self) -> dict[str, int]:
        """The reasons that apply to anything, the largest first."""
        ranked = sorted(self.skipped.items(), key=lambda item: (-item[1], item[0]))
        return {reason: count for reason, count in ranked if count}

    def parts(self) -> list[str]:
        """The wording in pieces, the most important first, for views that are short of room."""
        bound = "" if self.complete else "at least "
        parts = [f"{self.searched:,} of {bound}{self.present:,} {self.unit} {self.verb}"]
        if self.hit:
            parts.append((bound if self.hits else "") + counted(self.hits, self.hit))
        if self.shown != self.hits:
            parts.append(f"{self.shown:,} shown")
        if reasons := self.reasons:
            parts.append("skipped " + ", ".join(f"{n:,} {why}" for why, n in reasons.items()))
        if self.where:
            parts.append(f"in {self.where}")
        return [*parts, *self.notes]

    def __str__(self) -> str:
        parts = (p for p in self.parts() if not (isinstance(p, MinorNote) and self.present))
        return f"[{' · '.join(parts)}]"

    def to_json(self) -> dict[str, object]:
        return {
            **self.details,
            "unit": self.unit,
            "present": self.present,
            "searched": self.searched,
            "hits": self.hits,
            "shown": self.shown,
            "skipped": self.reasons,
            "complete": self.complete,
            "where": self.where,
            "notes": list(self.notes),
        }
