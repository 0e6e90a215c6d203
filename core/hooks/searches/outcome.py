"""The result of repeating an agent's search."""

from collections import Counter
from dataclasses import dataclass, field

from truthdeck.core.search.files.skip_reasons import IN_ORDER
from truthdeck.core.text import counted, first_few, printable


@dataclass(frozen=True)
class Lead:
    """Matches that the agent's search missed. It holds none of their text."""

    count: int
    wording: str
    """To follow the count: `in hidden files`."""
    paths: list[str]
    files: int
    reason: str = ""

    def __str__(self) -> str:
        return printable(f"{self.summary} ({first_few(self.paths, total=self.files)})")

    @property
    def summary(self) -> str:
        return f"{counted(self.count, 'match', 'matches')} {self.wording}"


@dataclass
class Outcome:
    searched: int = 0
    skipped: Counter[frozenset[str]] = field(default_factory=Counter)
    """The other files, by all the reasons that keep them out."""
    complete: bool = True
    hits: dict[str, int] = field(default_factory=dict)
    """Matches by file, where the agent's tool should have found them too."""
    leads: list[Lead] = field(default_factory=list)
    looked_further: bool = False
    """Whether the second look got to its end."""

    @property
    def present(self) -> int:
        return self.searched + self.skipped.total()

    def count_as_searched(self, reason: str) -> int:
        """Drop one reason to skip files, and return how many had no other."""
        count = self.skipped.pop(frozenset({reason}), 0)
        self.searched += count
        for reasons in [each for each in self.skipped if reason in each]:
            self.skipped[reasons - {reason}] += self.skipped.pop(reasons)
        return count

    def describe_skipped(self) -> str:
        """Each file is counted once, under its first reason."""
        counts = Counter[str]()
        for reasons, count in self.skipped.items():
            counts[next((r for r in IN_ORDER if r in reasons), min(reasons))] += count
        return ", ".join(f"{count:,} {why}" for why, count in counts.most_common() if count)
