"""What repeating a search showed."""

from dataclasses import dataclass, field

from truthdeck.core.text import counted, printable

_NAMED_PATHS = 3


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
        named = self.paths[:_NAMED_PATHS]
        more = f" and {self.files - len(named):,} more" if self.files > len(named) else ""
        return printable(f"{self.summary} ({', '.join(named)}{more})")

    @property
    def summary(self) -> str:
        return f"{counted(self.count, 'match', 'matches')} {self.wording}"


@dataclass
class Outcome:
    searched: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    complete: bool = True
    hits: dict[str, int] = field(default_factory=dict)
    """Matches by file, where the agent's tool should have found them too."""
    leads: list[Lead] = field(default_factory=list)
    looked_further: bool = False
    """Whether the second look got to its end."""

    @property
    def present(self) -> int:
        return self.searched + sum(self.skipped.values())
