"""A commitment record, and the values that scorekeeper allows in it."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

KINDS = ("decision", "assertion", "promise", "assumption")
STATUSES = ("active", "conflicted", "refined", "superseded", "retracted")
SOURCES = ("user_utterance", "tool_output", "document", "prior_inference", "none")
LIVE = frozenset({"active", "conflicted"})
"""The statuses of commitments that are in force."""
ENTITLING = frozenset({"user_utterance", "tool_output", "document"})
"""The sources outside the agent, which entitle a revision and make a `path:` pin a grant."""


class Commitment(NamedTuple):
    """A tuple for speed: a large store has ten thousand."""

    store: str
    id: str
    ts: datetime
    session: str
    claim: str
    kind: str
    scope: tuple[str, ...]
    pins: Mapping[str, str]
    """The `attr:key=value` entries of the scope."""
    source: str
    refs: tuple[str, ...] = ()
    note: str = ""
    consequences: tuple[str, ...] = ()
    incompatible_with: tuple[str, ...] = ()
    status: str = "active"
    supersedes: str | None = None
    superseded_by: str | None = None

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def key(self) -> tuple[str, str]:
        """Unique across stores, which an id is not."""
        return self.store, self.id

    @property
    def live(self) -> bool:
        return self.status in LIVE

    @property
    def backed(self) -> bool:
        return self.source in ENTITLING

    @property
    def topics(self) -> list[str]:
        return [entry[6:] for entry in self.scope if entry.startswith("topic:")]

    @property
    def paths(self) -> list[str]:
        return [entry[5:] for entry in self.scope if entry.startswith("path:")]

    def to_record(self) -> dict[str, object]:
        """The fields as scorekeeper names and nests them."""
        return {
            "id": self.id,
            "ts": self.ts.isoformat(),
            "session": self.session,
            "claim": self.claim,
            "kind": self.kind,
            "scope": self.scope,
            "entitlement": {"source": self.source, "refs": self.refs, "note": self.note},
            "consequences": self.consequences,
            "incompatible_with": self.incompatible_with,
            "status": self.status,
            "supersedes": self.supersedes,
            "superseded_by": self.superseded_by,
        }


def pins_in(scope: Iterable[str]) -> dict[str, str]:
    pins = {}
    for entry in scope:
        if entry.startswith("attr:"):
            key, equals, value = entry[5:].partition("=")
            if equals:
                pins[key.strip()] = value.strip()
    return pins


def oldest_first(commitment: Commitment) -> tuple[datetime, int, str]:
    """A sort key. The length comes before the id, since counters grow past 9999."""
    return commitment.ts, len(commitment.id), commitment.id


def aware_time(ts: datetime) -> datetime:
    """A time that can be compared and shown in any zone. One with no zone is taken as UTC."""
    if not 1 < ts.year < 9999:
        return datetime(min(max(ts.year, 2), 9998), 1, 1, tzinfo=UTC)
    return ts if ts.tzinfo else ts.replace(tzinfo=UTC)
