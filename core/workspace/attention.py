"""What needs attention, as the header and `status` count it."""

from collections.abc import Sequence
from dataclasses import dataclass

from truthdeck.core.crosscheck import needing_a_look
from truthdeck.core.errors import Problem
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted
from truthdeck.core.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class Concern:
    kind: str
    mark: str
    singular: str
    plural: str
    items: Sequence[str]
    """One line for each."""
    command: str
    """The command that shows them in full."""
    urgent: bool = False

    def __str__(self) -> str:
        return f"{self.mark} {counted(len(self.items), self.singular, self.plural)}"

    @property
    def brief(self) -> str:
        return f"{self.mark} {len(self.items):,}"

    def to_json(self) -> dict[str, object]:
        return {
            "kind": self.kind,
            "count": len(self.items),
            "urgent": self.urgent,
            "items": list(self.items),
        }


def concerns(snapshot: Snapshot, problems: Sequence[Problem]) -> list[Concern]:
    """Those that apply, the most urgent first."""
    board, library = snapshot.board, snapshot.library
    flagged = needing_a_look(snapshot.health, snapshot.contradictions)
    findings = snapshot.health.findings if snapshot.health else ()
    outdated = [finding.path for finding in findings if finding.kind == "outdated_rendering"]
    conflicts = [conflict.summary for conflict in board.conflicts]
    alarms = [str(alarm) for alarm in board.alarms if alarm.grave]
    alarms += [event.text for event in snapshot.activity.failures[-1:]]
    against = [str(contradiction) for contradiction in snapshot.contradictions]
    unreadable = [str(problem) for problem in problems]
    unbacked = [f"{commitment.id} {commitment.claim}" for commitment in board.unbacked]
    to_review = [
        f"{truth.name} {truth.summary}" for truth in library.truths if truth.key in flagged
    ]
    every = (
        Concern("conflicts", "✗", "conflict", "conflicts", conflicts, "board", urgent=True),
        Concern("guard", "⊘", "guard alarm", "guard alarms", alarms, "board", urgent=True),
        Concern("contradictions", "≠", "against a truth", "against truths", against, "board", True),
        Concern("problems", "▲", "file problem", "file problems", unreadable, "doctor", True),
        Concern("unbacked", "?", "unbacked", "unbacked", unbacked, "board"),
        Concern(
            "truths", "!", "truth needs a look", "truths need a look", to_review, "truths check"
        ),
        Concern("renderings", "!", "outdated rendering", "outdated renderings", outdated, "sync"),
    )
    return [concern for concern in every if concern.items]


def attention_scope(snapshot: Snapshot, found: Sequence[Concern]) -> Scope:
    board, library = snapshot.board, snapshot.library
    hits = sum(len(concern.items) for concern in found)
    registries = counted(len(library.registries), "registry", "registries")
    return Scope(
        unit="truths and commitments",
        searched=len(library.truths) + len(board.commitments),
        hits=hits,
        shown=hits,
        complete=library.scope.complete and not board.problems,
        where=f"{registries} and {counted(len(board.stores), 'store')}",
        notes=library.notes,
        details={"truths": len(library.truths), "commitments": len(board.commitments)},
        verb="checked",
        hit="concern",
    )
