"""Compare the pins of commitments with those of truths, and copy one kind to the other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from truthdeck.core.board import plan
from truthdeck.core.board.change import Change
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.labels import BACKING, Sign
from truthdeck.core.board.new_claim import Draft, clean
from truthdeck.core.board.state import Board
from truthdeck.core.board.store import Store
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import fold, one_line

if TYPE_CHECKING:
    from truthdeck.core.truths.editing.operations import Edited
    from truthdeck.core.truths.health.report import Health
    from truthdeck.core.truths.registry.library import Library, Truth

_CLAIM_LENGTH = 500
"""The longest claim that scorekeeper accepts."""


@dataclass(frozen=True)
class SharedPin:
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


Contradiction = SharedPin
"""One in which the two values differ."""


def crosscheck(board: Board, library: Library) -> tuple[Contradiction, ...]:
    return tuple(pin for pin in shared_pins(board.commitments, library) if not pin.agrees)


def needing_a_look(
    health: Health | None, contradictions: Iterable[Contradiction]
) -> dict[str, list[str]]:
    """The keys of the truths that need a look, each with its reasons, the most pressing first."""
    reasons: dict[str, list[str]] = {}
    for contradiction in contradictions:
        reasons.setdefault(contradiction.truth.key, []).append(str(contradiction))
    for key, findings in health.by_truth.items() if health else ():
        reasons.setdefault(key, []).extend(finding.message for finding in findings)
    return reasons


def shared_pins(commitments: Iterable[Commitment], library: Library) -> Iterator[SharedPin]:
    pinned = _by_key(library.truths)
    if not pinned:
        return
    for commitment in commitments:
        if commitment.pins and commitment.live:
            for key, committed in commitment.pins.items():
                for truth, value in pinned.get(_plain(key), ()):
                    yield SharedPin(commitment, truth, key, committed, value)


def unpinned(store: Store, library: Library) -> list[Truth]:
    """The current truths with a pin that no backed, live commitment holds yet."""
    pinned = _by_key(library.truths)
    if not pinned:
        return []
    held = {
        (_plain(key), _plain(value))
        for commitment in store.live
        if commitment.backed
        for key, value in commitment.pins.items()
    }
    missing = {
        truth.key: truth
        for key, holders in pinned.items()
        for truth, value in holders
        if (key, _plain(value)) not in held
    }
    return list(missing.values())


def outdated_copies(store: Store, library: Library) -> list[Commitment]:
    """Live copies of truths that have since been deprecated or made tentative."""
    ended = {_copy_note(truth) for truth in library.truths if truth.status != "current"}
    return [commitment for commitment in store.live if commitment.note in ended] if ended else []


def pin_truths(store: Store, library: Library) -> Change:
    """Copy the truths whose pins are not on the board, and retract outdated copies."""
    missing, outdated = unpinned(store, library), outdated_copies(store, library)
    if not (missing or outdated):
        raise TruthdeckError("no current truth has a pin that is missing from the board")
    change = Change(title="pin the current truths", retracted=tuple(c.id for c in outdated))
    return plan.add(store, change, _copies(store, library, missing))


def uphold(store: Store, library: Library, truths: Sequence[Truth], reason: str = "") -> Change:
    """Copy truths to the board, in place of the commitments that contradict them."""
    title = clean(f"uphold {', '.join(truth.name for truth in truths)}")
    return plan.add(
        store, Change(title=title, reason=clean(reason)), _copies(store, library, truths)
    )


def tell_upheld(root: Path, contradictions: Iterable[Contradiction]) -> None:
    """Tell a running agent at its next hook event. scorekeeper would wait for a prompt."""
    from truthdeck.core.activity.activity_writer import Record

    try:
        for each in contradictions:
            truth, commitment = each.truth, each.commitment
            note = (
                f"The user confirmed the truth {truth.name}: {truth.summary} The commitment"
                f" {commitment.id} ('{commitment.claim}') contradicted it and was replaced."
            )
            Record(root).queue_note(clean(note))
    except OSError as error:
        cause = f"cannot queue a note for the agent in {error.filename}: {error.strerror}"
        raise TruthdeckError(f"the board was changed, but truthdeck {cause}") from error


def _copies(store: Store, library: Library, truths: Sequence[Truth]) -> list[plan.Addition]:
    """Each truth as a claim of the user's, with the commitments that it replaces."""
    pinned = _by_key(library.truths)
    against = [pin for pin in shared_pins(store.live, library) if not pin.agrees]
    # scorekeeper compares pins exactly, and writes its own in lower case.
    spellings = {_plain(key): key for commitment in store.live for key in commitment.pins}
    copies: list[plan.Addition] = []
    for truth in truths:
        _require_agreement(truth, pinned)
        pins = {spellings.get(_key(key), _key(key)): v.lower() for key, v in truth.pins.items()}
        scope = tuple(clean(f"attr:{key}={value}") for key, value in pins.items())
        claim, note = clean(f"{truth.name}: {truth.summary}")[:_CLAIM_LENGTH], _copy_note(truth)
        wrong = {pin.commitment.id for pin in against if pin.truth.key == truth.key}
        replaced = [old for old in store.live if old.id in wrong or old.note == note]
        copies.append((plan.with_tags(Draft(claim, scope, "decision", note), replaced), replaced))
    return copies


def _copy_note(truth: Truth) -> str:
    return clean(f"Copied from the truth {truth.name} in {truth.registry}")


def propose_truth(commitment: Commitment, library: Library, registry: str | None = None) -> Edited:
    """Add a backed commitment to a registry as a tentative truth, with its record as evidence."""
    from truthdeck.core.truths.editing.operations import add_truth

    return add_truth(library, truth_fields(commitment, library), registry=registry)


def truth_fields(commitment: Commitment, library: Library) -> dict[str, object]:
    if not commitment.live:
        raise TruthdeckError(f"{commitment.id} is {commitment.status}, so it cannot become a truth")
    if not commitment.backed:
        raise TruthdeckError(f"{commitment.id} is unbacked; supersede it with your own claim first")
    record = f"{commitment.store}/commitments/{commitment.id}.yaml"
    for truth in library.truths:
        same = record in truth.evidence or commitment.note == _copy_note(truth)
        if same and truth.status != "deprecated":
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


def _by_key(truths: Iterable[Truth]) -> dict[str, list[tuple[Truth, str]]]:
    """Each key that current truths pin, with those truths and their values."""
    pinned: dict[str, list[tuple[Truth, str]]] = {}
    for truth in truths:
        if truth.status == "current":
            for key, value in truth.pins.items():
                pinned.setdefault(_key(key), []).append((truth, value))
    return pinned


def _require_agreement(truth: Truth, pinned: dict[str, list[tuple[Truth, str]]]) -> None:
    """Two truths with rival pins would make the gate deny both values."""
    for key, value in truth.pins.items():
        for other, rival in pinned[_key(key)]:
            if _plain(rival) != _plain(value):
                raise TruthdeckError(
                    f"{truth.name} pins {key}={value}, but {other.name} pins it to {rival};"
                    " edit or deprecate one of the two first"
                )


def _key(written: str) -> str:
    return _plain(written).removeprefix("attr:")


def _plain(text: str) -> str:
    """People write truths and a model writes commitments, so case is not a disagreement."""
    return fold(one_line(text))
