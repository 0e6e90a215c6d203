"""What the chat asks of a model, wherever it runs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import byte_size

CAPABLE_PARAMETERS = 3_000_000_000


class ModelError(TruthdeckError):
    """The model is missing, cannot be loaded, or stopped while it was answering."""


class UnusableReply(ModelError):
    """This one request failed: it was too long, or its reply broke the grammar."""


class Cancelled(TruthdeckError):
    def __init__(self) -> None:
        super().__init__("cancelled")


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True)
class Traits:
    capable: bool = False
    """Large enough to plan over a wide schema and to chain several calls."""
    gives_probabilities: bool = True
    """False for a server whose `weigh` can only give 1 to its choice and 0 to the others."""


@dataclass(frozen=True)
class Progress:
    """One step of slow work. Each report replaces the one before."""

    label: str
    done: int = 0
    total: int = 0
    """Zero when the length is unknown."""
    in_bytes: bool = False

    @property
    def amount(self) -> str:
        if self.in_bytes:
            return f"{byte_size(self.done)} of {byte_size(self.total)}"
        return f"{self.done:,} of {self.total:,}" if self.total else ""

    def __str__(self) -> str:
        return f"{self.label}: {self.amount}" if self.total else self.label


OnProgress = Callable[[Progress], None]
"""Called from the working thread. It may raise `Cancelled` to stop the work."""


def unreported(_: Progress) -> None:
    """The `OnProgress` of a caller that shows nothing."""


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def traits(self) -> Traits:
        """Starts the model if it is not running yet."""

    def generate(self, messages: Sequence[Message], *, max_tokens: int) -> str:
        """The most likely reply (temperature 0, thinking off), cut off at `max_tokens`."""

    def weigh(self, messages: Sequence[Message], choices: Sequence[str]) -> list[float]:
        """How likely the model is to reply with each choice. The weights add up to one."""

    def cancel(self) -> None:
        """From any thread, make the call under way raise `Cancelled`. The model stays usable."""

    def close(self) -> None: ...
