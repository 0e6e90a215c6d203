"""Call scorekeeper's own code for the digest and the gate, so that we report what it does."""

from collections.abc import Iterable
from dataclasses import dataclass

import scorekeeper
from scorekeeper.detect import tier0_content

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.guard_status import Guard
from truthdeck.core.board.store import Store
from truthdeck.core.board.yaml_loader import to_model

_EVERY_TECHNOLOGY = " ".join(word for family in tier0_content.FAMILIES for word in family)


class ScorekeeperStore(scorekeeper.Store):
    """scorekeeper's store, fed the records that we have read. Its own loading is far slower."""

    def __init__(self, store: Store) -> None:
        super().__init__(store.folder.parent)
        self.dir = store.folder
        self.commitments_dir = self.dir / self.commitments_dir.name
        self.log_path = self.dir / self.log_path.name
        self.scoreboard_path = self.dir / self.scoreboard_path.name
        self.records: Iterable[Commitment] = (*store.records.by_id.values(), *store.records.copies)

    def all(self) -> list[scorekeeper.Commitment]:
        return sorted(map(to_model, self.records), key=lambda model: model.id)


@dataclass(frozen=True)
class Digest:
    """What the agent is told at its start and after each compaction, and at no other time."""

    text: str
    dropped: tuple[Commitment, ...]
    """Live commitments that it leaves out, oldest first."""

    def to_json(self) -> dict[str, object]:
        return {"digest": self.text, "dropped": [commitment.id for commitment in self.dropped]}


def digest(store: Store) -> Digest:
    live = store.live
    if Guard(store).broken:
        return Digest("", tuple(live))
    keeper = ScorekeeperStore(store)
    keeper.records = [commitment for commitment in keeper.records if commitment.live]
    text = keeper.render_digest()
    starts = ("\n- {} [", "\n! CONFLICT {} [", "\n? UNBACKED {} [")
    dropped = (c for c in live if not any(start.format(c.id) in text for start in starts))
    return Digest(text, tuple(dropped))


@dataclass(frozen=True)
class Pin:
    """A pin of a commitment, and what the guard does about it."""

    commitment: Commitment
    text: str
    enforced: bool
    """Whether the store's settings enforce it. That takes effect only through the hooks."""
    why: str
    hooked: bool

    @property
    def in_force(self) -> bool:
        return self.enforced and self.hooked

    @property
    def verdict(self) -> str:
        if self.enforced and not self.hooked:
            return f"not enforced; once scorekeeper's hooks are installed, {self.why}"
        return f"{'enforced' if self.enforced else 'only recorded'}; {self.why}"

    def to_json(self) -> dict[str, object]:
        return {
            "id": self.commitment.id,
            "store": self.commitment.store,
            "pin": self.text,
            "enforced": self.enforced,
            "hooks_installed": self.hooked,
            "why": self.why,
        }


def pins_of(commitment: Commitment, store: Store) -> list[Pin]:
    guard, pins = Guard(store), []
    ended = "" if commitment.live else f"it is {commitment.status}"
    for key, value in commitment.pins.items():
        rivals = denied_words(commitment._replace(scope=(f"attr:{key}={value}",)))
        unknown = "" if rivals else f"the gate knows no rivals of {value}"
        unenforced = ended or unknown or ("the gate is off" if guard.gate == "off" else "")
        why = unenforced or f"the gate denies {', '.join(rivals)}"
        pins.append(Pin(commitment, f"{key}={value}", not unenforced, why, store.hooked))
    for path in commitment.paths:
        unbacked = "" if commitment.backed else "an unbacked claim grants nothing"
        unenforced = ended or unbacked or ("" if guard.wall else "the write-scope wall is off")
        why = unenforced or "writes outside the granted paths are denied"
        pins.append(Pin(commitment, f"path:{path}", not unenforced, why, store.hooked))
    return pins


def denies_every_side(conflict: Conflict, store: Store) -> bool:
    """An open conflict keeps each side's pin in force, so the user's own choice is denied too."""
    if Guard(store).gate == "off" or not store.hooked or not conflict.keys:
        return False
    sides = {member.pins.get(conflict.keys[0], ""): member for member in conflict.members}
    models = [to_model(member) for member in sides.values()]
    return all(tier0_content.scan(value, models) for value in sides if value)


def denied_words(commitment: Commitment) -> list[str]:
    """The technologies that the gate keeps out of code while this commitment is live."""
    warnings = tier0_content.scan(_EVERY_TECHNOLOGY, [to_model(commitment)], exhaustive=True)
    return [warning.rival_found for warning in warnings]
