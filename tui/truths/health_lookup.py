"""Each truth's findings, evidence, check results and related commitments in one snapshot."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from truthdeck.core.crosscheck import SharedPin, needing_a_look, shared_pins
from truthdeck.core.scope import Scope
from truthdeck.core.truths.evidence.resolve import Evidence
from truthdeck.core.truths.health.findings import Finding
from truthdeck.core.truths.health.run_checks import Proof
from truthdeck.core.truths.registry.library import Truth
from truthdeck.core.workspace.snapshot import Snapshot


class TruthStatus:
    """One snapshot, looked up by truth. Health is empty until it has first been checked."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.library = snapshot.library
        self._snapshot = snapshot
        self._health = snapshot.health

    @property
    def is_checked(self) -> bool:
        """Whether health covers every truth. It lags for a moment after a write."""
        live = (truth.key for truth in self.library.truths if truth.status != "deprecated")
        return self._health is not None and all(key in self._health.evidence for key in live)

    def findings(self, truth: Truth) -> list[Finding]:
        return self._health.by_truth.get(truth.key, []) if self._health else []

    def evidence(self, truth: Truth) -> list[Evidence]:
        return self._health.evidence.get(truth.key, []) if self._health else []

    def proofs(self, truth: Truth) -> list[Proof]:
        return self._health.proofs.get(truth.key, []) if self._health else []

    def places(self, truth: Truth) -> dict[str, tuple[Path, int | None]]:
        """Labels to files and lines: those that fail a check, or else the evidence."""
        hits = [hit for proof in self.proofs(truth) if proof.fails for hit in proof.hits]
        failing = {f"{h.path}:{h.line}": (self.library.root / h.path, h.line) for h in hits}
        cited = {each.written: (each.path, each.line) for each in self.evidence(truth) if each.path}
        return {**failing} if failing else cited

    def shared_pins(self, truth: Truth) -> list[SharedPin]:
        """The live commitments on the keys that it pins, those that contradict it first."""
        return self._shared_pins.get(truth.key, [])

    def contradictions(self, truth: Truth) -> list[SharedPin]:
        return [pin for pin in self.shared_pins(truth) if not pin.agrees]

    def predecessors(self, truth: Truth) -> list[Truth]:
        return self._predecessors.get(truth.key, [])

    @cached_property
    def needing_look(self) -> dict[str, None]:
        """Truths' keys, the most pressing first: an agent is acting against a contradicted one."""
        keys = needing_a_look(self._health, self._snapshot.contradictions)
        return dict.fromkeys(key for key in keys if key in self.library.by_key)

    @property
    def scope(self) -> Scope:
        """What the health check looked at, with the truths that need a look as its hits."""
        scope = self._health.scope if self._health else self.library.scope
        count = len(self.needing_look)
        return replace(scope, hits=count, shown=count, hit="flagged truth")

    @cached_property
    def _shared_pins(self) -> dict[str, list[SharedPin]]:
        found: dict[str, list[SharedPin]] = {}
        met = shared_pins(self._snapshot.board.commitments, self.library)
        for pin in sorted(met, key=lambda pin: pin.agrees):
            found.setdefault(pin.truth.key, []).append(pin)
        return found

    @cached_property
    def _predecessors(self) -> dict[str, list[Truth]]:
        found: dict[str, list[Truth]] = {}
        for truth in self.library.truths:
            for successor_id in truth.successors:
                for successor in self.library.with_id(successor_id):
                    found.setdefault(successor.key, []).append(truth)
        return found
