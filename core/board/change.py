"""A planned change to a store, and the journal file that holds it during the write."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.conflicts import live_rivals
from truthdeck.core.errors import FileError
from truthdeck.core.files.safe_read import read_bytes

JOURNAL = "truthdeck-unfinished.json"
_FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class Change:
    title: str
    """What was asked for, such as `keep c-2026-07-21-0002`."""
    added: tuple[Commitment, ...] = ()
    superseded: Mapping[str, str] = field(default_factory=dict)
    """An old id, to the id of the added record that replaces it."""
    retracted: tuple[str, ...] = ()
    supported: tuple[str, ...] = ()
    challenged: tuple[str, ...] = ()
    settled: tuple[str, ...] = ()
    """Live records from which ended rivals are to be removed."""
    waived: tuple[tuple[str, str], ...] = ()
    """COEXIST pairs that an added record takes over from the one it replaces."""
    reason: str = ""

    def applied_to(self, records: Mapping[str, Commitment]) -> dict[str, Commitment]:
        """The records after the change. Applying it again changes nothing more."""
        after = {**records, **{new.id: new for new in self.added if new.id not in records}}
        for id_ in (*self.superseded, *self.retracted):
            if id_ in after and after[id_].live:
                successor = self.superseded.get(id_)
                status = "superseded" if successor else "retracted"
                after[id_] = after[id_]._replace(status=status, superseded_by=successor)
        for id_ in self.settled:
            if id_ in after and after[id_].live:
                rivals = tuple(live_rivals(after[id_], after))
                status = after[id_].status if rivals else "active"
                after[id_] = after[id_]._replace(status=status, incompatible_with=rivals)
        return after

    def renumbered(self, ids: Mapping[str, str]) -> "Change":
        """The same change, with other ids for some of the records that it adds."""
        return replace(
            self,
            added=tuple(new._replace(id=ids.get(new.id, new.id)) for new in self.added),
            superseded={old: ids.get(new, new) for old, new in self.superseded.items()},
            waived=tuple((ids.get(new, new), other) for new, other in self.waived),
        )


@dataclass(frozen=True, kw_only=True)
class Journal:
    """A change that has begun. It is on disk from before the first write until after the last."""

    change: Change
    token: str
    """Goes into each log line, so that finishing never writes one twice."""
    via: str
    tell: bool

    def to_bytes(self) -> bytes:
        change = {**vars(self.change), "added": [new.to_record() for new in self.change.added]}
        return json.dumps({"format": _FORMAT, **vars(self), "change": change}, indent=1).encode()


def read_journal(path: Path, store: str) -> Journal:
    import scorekeeper
    from pydantic import TypeAdapter

    from truthdeck.core.board.yaml_loader import from_model

    try:
        saved = json.loads(read_bytes(path, limits.YAML_BYTES))
        if saved.pop("format") > _FORMAT:
            raise FileError(path, "was left by a newer truthdeck; finish the write with that one")
        records = map(scorekeeper.Commitment.model_validate, saved["change"]["added"])
        saved["change"]["added"] = [from_model(record, store) for record in records]
        return TypeAdapter(Journal).validate_python(saved)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        message = "is damaged, so the write that it describes cannot be finished; remove it"
        raise FileError(path, message) from error
