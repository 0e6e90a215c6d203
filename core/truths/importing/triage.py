"""The user's decisions on the candidates, and writing them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from truthdeck.core.truths.editing.operations import Edited, add_truths
from truthdeck.core.truths.importing.candidates import Candidate
from truthdeck.core.truths.importing.placement import with_registries
from truthdeck.core.truths.importing.skip_list import remember_skipped
from truthdeck.core.truths.registry.library import Library


@dataclass
class Triage:
    candidates: Sequence[Candidate]
    decided: dict[int, dict[str, Any] | None] = field(default_factory=dict)
    """Candidates' indexes to the fields of the truth to add, or to None for a skip."""

    @property
    def taken(self) -> list[tuple[Candidate, dict[str, Any]]]:
        return [(self.candidates[at], fields) for at, fields in self.decided.items() if fields]

    def take_all(self) -> None:
        """Take what is undecided. A check that fails today is left out."""
        for at, candidate in enumerate(self.candidates):
            self.decided.setdefault(at, candidate.fields(with_check=candidate.check_holds))

    def save(self, library: Library) -> Edited:
        """Add what was taken as one undo step, starting registries where needed."""
        root, taken = library.root, self.taken
        names = [candidate.registry for candidate, _ in taken]
        library = with_registries(library, names)
        edited = add_truths(library, [fields for _, fields in taken], registry=names)
        skipped = [self.candidates[at].key for at, fields in self.decided.items() if not fields]
        remember_skipped(root, skipped)
        return edited
