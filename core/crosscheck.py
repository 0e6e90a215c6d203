"""Commitments against truths: where a pin on the board meets a pin in a registry."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.labels import BACKING, Sign
from truthdeck.core.board.state import Board
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import fold, one_line

if TYPE_CHECKING:
    from truthdeck.core.truths.editing.operations import Edited
    from truthdeck.core.truths.registry.library import Library, Truth


@dataclass(frozen=True)
class Meeting:
    """A live commitment and a current truth that pin the same key."""

    commitment: Commitment
    truth: Truth
    key: str
    committed: str
    """The commitment's value."""
    pinned: str
    """The truth's value."""

    @property
    def agrees(self) -> bool:
        return _plain(self.committed) == _plain(self.pinned)

    @property
    def sign(self) -> Sign:
        if self.agrees:
            return Sign("=", f"agrees with {self.truth.name}", "good")
        return Sign("≠", f"contradicts {self.truth.name}", "bad")

    def __str__(self) -> str:
        return (
            f"{self.commitment.id} pins {self.key}={self.committed},"
            f" and {self.truth.name} says {self.pinned}"
        )

    def to_json(self) -> dict[str, object]:
        return {
            "commitment": self.commitment.id,
            "store": self.commitment.store,
            "truth": self.truth.name,
            "registry": self.truth.registry,
            "key": self.key,
            "commitment_value": self.committed,
            "truth_value": self.pinned,
        }


Contradiction = Meeting
"""One in which the two values differ."""


def crosscheck(board: Board, library: Library) -> tuple[Contradiction, ...]:
    return tuple(meeting for meeting in meetings(board.commitments, library) if not meeting.agrees)


def meetings(commitments: Iterable[Commitment], library: Library) -> Iterator[Meeting]:
    pinned: dict[str, list[tuple[Truth, str]]] = {}
    for truth in library.truths:
        if truth.status == "current":
            for key, value in truth.pins.items():
                pinned.setdefault(_plain(key).removeprefix("attr:"), []).append((truth, value))
    if not pinned:
        return
    for commitment in commitments:
        if commitment.pins and commitment.live:
            for key, committed in commitment.pins.items():
                for truth, value in pinned.get(_plain(key), ()):
                    yield Meeting(commitment, truth, key, committed, value)


def propose_truth(commitment: Commitment, library: Library, registry: str | None = None) -> Edited:
    """Add a backed commitment to a registry as a tentative truth, with its record as evidence."""
    from truthdeck.core.truths.editing.operations import add_truth

    return add_truth(library, truth_fields(commitment, library), registry=registry)


def truth_fields(commitment: Commitment, library: Library) -> dict[str, object]:
    if not commitment.live:
        raise TruthdeckError(f"{commitment.id} is {commitment.status}, so it cannot become a truth")
    if not commitment.backed:
        raise TruthdeckError(f"nothing outside the agent backs {commitment.id}; back it first")
    record = f"{commitment.store}/commitments/{commitment.id}.yaml"
    for truth in library.truths:
        if record in truth.evidence and truth.status != "deprecated":
            raise TruthdeckError(f"{commitment.id} is already the truth {truth.name}")
    return {
        "status": "tentative",
        "statement": one_line(commitment.claim),
        "rationale": one_line(commitment.note),
        "source": f"Commitment {commitment.id}: {BACKING[commitment.source].word}",
        "evidence": [record],
        "tags": commitment.topics,
        "pins": dict(commitment.pins),
    }


def _plain(text: str) -> str:
    """People write truths and a model writes commitments, so case is not a disagreement."""
    return fold(one_line(text))
