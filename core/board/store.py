"""One `.scorekeeper/` folder at one moment."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from truthdeck.core.board.change import Journal
from truthdeck.core.board.commitment import LIVE, Commitment
from truthdeck.core.board.commitment_files import Records
from truthdeck.core.board.config import Config
from truthdeck.core.board.conflicts import Conflict, find_conflicts, waivers_in
from truthdeck.core.board.events import DENIALS, NO_TERMINAL, Event, Log
from truthdeck.core.errors import Problem

NO_TERMINAL_REF = f"truthdeck:{NO_TERMINAL}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Store:
    folder: Path
    name: str
    """The folder's path from the project."""
    records: Records = field(default_factory=Records)
    log: Log = field(default_factory=Log)
    config: Config = field(default_factory=Config)
    journal: Journal | Problem | None = None
    hooked: bool = False
    """Whether scorekeeper's hooks are installed for the folder that holds the store."""
    scoreboard_only: bool = False
    """Whether all it holds is a `scoreboard.md`, kept by hand or checked in without its records."""

    @cached_property
    def label(self) -> str:
        """The folder that the store guards, for telling several apart."""
        return str(PurePosixPath(self.name).parent)

    @property
    def root(self) -> Path:
        """The project's folder, or that of the enclosing project whose store this is."""
        depth = 0 if self.encloses_project else len(PurePosixPath(self.label).parts)
        return self.folder.parents[depth]

    @property
    def encloses_project(self) -> bool:
        return set(PurePosixPath(self.label).parts) == {".."}

    @cached_property
    def live(self) -> list[Commitment]:
        return [record for record in self.records.by_id.values() if record.status in LIVE]

    @cached_property
    def conflicts(self) -> tuple[Conflict, ...]:
        return find_conflicts(self.records.by_id, self.log, waivers_in(self.log))

    @cached_property
    def conflict_of(self) -> Mapping[str, Conflict]:
        return {member.id: conflict for conflict in self.conflicts for member in conflict.members}

    @cached_property
    def stale(self) -> tuple[Commitment, ...]:
        """Records still `conflicted` with no live rival. scorekeeper never clears the status."""
        unreadable = {PurePosixPath(problem.path).stem for problem in self.records.malformed}
        return tuple(
            record
            for record in self.records.by_id.values()
            if record.status == "conflicted"
            and record.id not in self.conflict_of
            and unreadable.isdisjoint(record.incompatible_with)
        )

    @cached_property
    def unattended(self) -> frozenset[str]:
        """The ids changed in the user's name by a command with no terminal."""
        events = [event for event in self.log.ours if event.via == NO_TERMINAL]
        return frozenset(id_ for event in events for id_ in (event.commitment_id, event.against))

    @cached_property
    def unattended_writes(self) -> int:
        return len({event.text("write") for event in self.log.ours if event.via == NO_TERMINAL})

    @property
    def problems(self) -> tuple[Problem, ...]:
        faults = (self.config.fault, self.journal)
        return (
            *self.records.malformed,
            *(self.stray_problem(name) for name in self.records.strays),
            *(fault for fault in faults if isinstance(fault, Problem)),
            *self.log.problems,
        )

    def stray_problem(self, name: str) -> Problem:
        stray = self.records.strays[name]
        if self.records.by_id[stray.id] is stray:
            message = (
                f"holds {stray.id}, so scorekeeper cannot update it; rename it {stray.id}.yaml"
            )
        else:
            message = f"is a second record of {stray.id}, and scorekeeper loads both; remove one"
        return Problem(f"{self.name}/commitments/{name}", None, message)

    def path_of(self, commitment: Commitment) -> Path:
        names = (name for name, stray in self.records.strays.items() if stray is commitment)
        return self.folder / "commitments" / next(names, f"{commitment.id}.yaml")

    def events_of(self, commitment: Commitment) -> tuple[Event, ...]:
        return self.log.by_id.get(commitment.id, ())

    def replaced_by(self, commitment: Commitment) -> Sequence[Commitment]:
        """Taken from the old records, since `supersedes` keeps only the last of several."""
        return self._predecessors.get(commitment.id, ())

    def short(self, id_: str) -> str:
        """`c-0008`, unless a merge has left two records with that counter."""
        counter = id_.rpartition("-")[2]
        unique = counter.isdigit() and counter not in self._repeated_counters
        return f"c-{counter}" if unique and id_.startswith("c-") else id_

    def marks(self, commitment: Commitment) -> Sequence[str]:
        """The warnings about a commitment, the most serious first."""
        return self._marks.get(commitment.id) or []

    @cached_property
    def _marks(self) -> Mapping[str, Sequence[str]]:
        records, live = self.records.by_id.values(), {record.id for record in self.live}
        users = (r for r in records if r.source == "user_utterance" and r.status == "superseded")
        overriding = {old.superseded_by for old in users}
        marked = {
            "conflict": [id_ for c in self.conflicts if c.recorded for id_ in c.ids],
            "rival pin": [id_ for c in self.conflicts if not c.recorded for id_ in c.ids],
            "no live rival": [record.id for record in self.stale],
            "overrode the user": [
                r.id for r in self.live if r.id in overriding and r.source != "user_utterance"
            ],
            "unbacked": [record.id for record in self.live if record.source == "none"],
            "challenged": live & self.log.subjects(["CHALLENGE"]),
            "denied": live & self.log.subjects(DENIALS),
            NO_TERMINAL: self.unattended | {r.id for r in records if NO_TERMINAL_REF in r.refs},
        }
        marks: dict[str, list[str]] = {}
        for mark, ids in marked.items():
            for id_ in ids:
                marks.setdefault(id_, []).append(mark)
        return marks

    @cached_property
    def _predecessors(self) -> Mapping[str, Sequence[Commitment]]:
        found: dict[str, list[Commitment]] = {}
        for record in self.records.by_id.values():
            if record.superseded_by:
                found.setdefault(record.superseded_by, []).append(record)
        return found

    @cached_property
    def _repeated_counters(self) -> frozenset[str]:
        counters = Counter([id_.rpartition("-")[2] for id_ in self.records.by_id])
        return frozenset(counter for counter, uses in counters.items() if uses > 1)
