"""A commitment's fields as label and value pairs, for the Board pane and `board show`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.events import DENIALS, NO_TERMINAL
from truthdeck.core.board.labels import BACKING, MARKS, Sign, Tone, full_time, standing
from truthdeck.core.board.scorekeeper_api import pins_of
from truthdeck.core.board.store import Store
from truthdeck.core.text import counted


class Fact(NamedTuple):
    name: str
    text: str
    tone: Tone = "plain"


def facts(commitment: Commitment, store: Store, truths: Iterable[Sign] = ()) -> list[Fact]:
    backing = BACKING[commitment.source]
    every = (
        Fact("status", f"{standing(commitment, store)} · {commitment.kind}"),
        Fact("backing", str(backing), backing.tone),
        Fact("note", commitment.note),
        *(Fact("truth", str(sign), sign.tone) for sign in truths),
        *_explained_marks(commitment, store),
        *(Fact("pin", f"{pin.text}: {pin.verdict}") for pin in pins_of(commitment, store)),
        Fact("unpinned", ", ".join(_dropped_pins(commitment, store)), "warn"),
        *(Fact("implies", consequence) for consequence in commitment.consequences),
        Fact("topics", ", ".join(commitment.topics)),
        Fact("made", full_time(commitment.ts)),
        Fact("session", commitment.session),
        Fact("refs", ", ".join(commitment.refs)),
        Fact("file", f"{store.name}/commitments/{store.path_of(commitment).name}", "muted"),
    )
    return [fact for fact in every if fact.text.strip()]


def _explained_marks(commitment: Commitment, store: Store) -> Iterator[Fact]:
    events = store.events_of(commitment)
    conflict = store.conflict_of.get(commitment.id)
    rivals = [rival.id for rival in conflict.rivals(commitment)] if conflict else []
    named = ", ".join(map(store.short, rivals[:5])) + (", …" if len(rivals) > 5 else "")
    users = (old.id for old in store.replaced_by(commitment) if old.source == "user_utterance")
    challenges = [event.detail for event in events if event.op == "CHALLENGE"]
    explanations = {
        "conflict": f"with {named}",
        "rival pin": f"with {named}, which no status records",
        "no live rival": "its rivals have ended, but the agent is still told of a conflict",
        "overrode the user": f"it replaced {', '.join(map(store.short, users))} with no conflict",
        "challenged": challenges[-1] if challenges else "",
        "denied": counted(sum(event.op in DENIALS for event in events), "write"),
        NO_TERMINAL: "written as the user by a command with no terminal, such as an agent's",
    }
    for mark in store.marks(commitment):
        if mark in explanations:
            yield Fact("mark", f"{MARKS[mark]}: {explanations[mark]}", MARKS[mark].tone)


def _dropped_pins(commitment: Commitment, store: Store) -> list[str]:
    """A record is replaced whole, so pins that its successor does not repeat end with it."""
    dropped = []
    for old in store.replaced_by(commitment):
        dropped += [f"{k}={value}" for k, value in old.pins.items() if k not in commitment.pins]
        dropped += [f"path:{path}" for path in old.paths if path not in commitment.paths]
    return list(dict.fromkeys(dropped))
