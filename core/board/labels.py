"""The signs and words for what is on a board, shared by the pane and the command."""

import re
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.events import NO_TERMINAL, UNENTITLED, Event
from truthdeck.core.board.guard_status import Guard, is_recent
from truthdeck.core.board.store import Store
from truthdeck.core.text import counted, one_line

Tone = Literal["good", "warn", "bad", "info", "muted", "plain"]


class Sign(NamedTuple):
    glyph: str
    word: str
    tone: Tone

    def __str__(self) -> str:
        return f"{self.glyph} {self.word}"


BACKING = {
    "user_utterance": Sign("★", "the user said so", "good"),
    "tool_output": Sign("$", "a tool's output", "good"),
    "document": Sign("¶", "a document", "good"),
    "prior_inference": Sign("~", "the agent's inference", "warn"),
    "none": Sign("?", "no backing", "warn"),
}
MARKS = {
    "conflict": Sign("✗", "conflict", "bad"),
    "rival pin": Sign("✗", "rival pin", "bad"),
    "no live rival": Sign("!", "no live rival", "warn"),
    "overrode the user": Sign("!", "overrode the user", "warn"),
    "unbacked": Sign("?", "unbacked", "warn"),
    "challenged": Sign("¿", "challenged", "warn"),
    "denied": Sign("⊘", "denied a write", "info"),
    NO_TERMINAL: Sign("⚑", "no terminal", "warn"),
}
EFFECTS = {
    "add": Sign("●", "add", "good"),
    "keep": Sign("+", "keep", "good"),
    "supersede": Sign("↻", "supersede", "warn"),
    "retract": Sign("■", "retract", "bad"),
    "challenge": Sign("¿", "challenge", "warn"),
    "settle": Sign("✓", "settle", "good"),
}
_OPS = {
    "ASSERT": Sign("●", "ASSERTED", "plain"),
    "SUPPORT": Sign("+", "SUPPORTED", "muted"),
    "SUPERSEDE": Sign("↻", "REPLACED", "good"),
    "REFINE": Sign("◆", "REFINED", "good"),
    "BRANCH-CONFLICT": Sign("✗", "CONFLICT", "bad"),
    "COEXIST": Sign("≈", "COEXIST", "info"),
    "CHALLENGE": Sign("¿", "CHALLENGE", "warn"),
    "RETRACT": Sign("■", "RETRACTED", "plain"),
    "SETTLE": Sign("✓", "SETTLED", "good"),
    "TIER0-GATE-DENY": Sign("⊘", "DENIED", "info"),
    "TIER0-SCOPE-DENY": Sign("⊘", "DENIED", "info"),
    "TIER0-CONTENT-WARNING": Sign("!", "WARNED", "warn"),
    "TIER0-SCOPE-WARNING": Sign("!", "WARNED", "warn"),
    "TIER0-SHELL-AUDIT": Sign("!", "SHELL", "muted"),
    "PRECOMPACT-BACKUP": Sign("·", "BACKUP", "muted"),
    "ASYNC-FINDINGS": Sign("·", "FINDINGS", "muted"),
    "ERROR": Sign("✗", "ERROR", "bad"),
}
GATE_LIMITS = (
    "The mode is that of config.yaml, where `tier0_gate: block` switches the gate on;"
    " SCOREKEEPER_TIER0_GATE or SCOREKEEPER_SCOPE_GATE in the agent's environment overrides it."
    " The gate never denies a shell command, or a rival that is named in a .md, .rst or .txt file."
)
_ID = re.compile(r"\bc-\d{4}-\d\d-\d\d-\d+\b")
_PINNED_RIVAL = re.compile(r"\S+=(.+) vs '(.+)' in (.+)")


def op_sign(event: Event) -> Sign:
    return _OPS.get(event.op) or Sign("·", one_line(event.op), "muted")


def event_text(event: Event, store: Store) -> str:
    """What happened, with short ids, and with the claim where the log line has only an id."""
    subject = store.records.by_id.get(event.commitment_id)
    claim = subject.claim if subject else "(its record is not on disk)"
    id_, against = store.short(event.commitment_id), store.short(event.against)
    if event.op in ("SUPERSEDE", "REFINE") and against:
        told = f"{against} → {id_} {claim}"
    elif event.op == "BRANCH-CONFLICT" and against:
        told = f"{id_} vs {against} {claim}"
    elif event.detail == UNENTITLED:
        told = f"{id_} has nothing to back it"
    elif event.op.startswith("TIER0") and (rival := _PINNED_RIVAL.fullmatch(event.detail)):
        place = rival[3].removeprefix(f"{store.folder.parent}/")
        told = f"{rival[2]} in {place}, as {id_} pins {rival[1]}"
    else:
        told = f"{id_} {_ID.sub(lambda found: store.short(found[0]), event.detail)}"
    return one_line(told)


def conflict_title(conflict: Conflict) -> str:
    title = "CONFLICT" if conflict.recorded else "RIVAL PINS"
    return f"{title} on {', '.join(conflict.keys)}" if conflict.keys else f"{title} of claims"


def conflict_reason(conflict: Conflict) -> str:
    if conflict.reasons:
        logged = "; ".join(conflict.reasons).replace("tier1: ", "a model judged: ")
        # The title has named the key.
        if len(conflict.keys) == 1:
            logged = logged.replace(f" {conflict.keys[0]} —", "")
        return "Logged: " + logged.replace("tier0: ", "")
    if conflict.recorded:
        return "The records name each other; the log gives no reason."
    return "No status records this: it comes from a hand edit or a merge."


def standing(commitment: Commitment, store: Store) -> str:
    """`active`, or `superseded by c-0007`."""
    successor = commitment.superseded_by
    by = f" by {store.short(successor)}" if successor and not commitment.live else ""
    return commitment.status + by


def gate_sign(guard: Guard) -> Sign:
    if guard.broken or guard.store.config.fault:
        return Sign("✗", "gate off", "bad")
    if not guard.store.hooked:
        mode = "gate off" if guard.gate == "off" else f"gate set to {guard.gate}"
        return Sign("○", f"hooks not installed, {mode}", "warn")
    if guard.gate == "off":
        return Sign("○", "gate off, path wall on" if guard.wall else "gate off", "warn")
    if not guard.guarding:
        return Sign("◐", f"gate set to {guard.gate}, not seen working", "warn")
    return Sign("●", f"gate on ({guard.gate})", "good")


def last_heard(guard: Guard) -> Sign:
    """A long silence is a warning, since a recorder that never runs logs no error either."""
    last = guard.last_event
    words = f"last event {ago(last)}" if last else "nothing logged yet"
    return Sign("·", words, "muted" if is_recent(last) else "warn")


def ago(ts: datetime) -> str:
    seconds = (datetime.now(UTC) - ts).total_seconds()
    for unit, size in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * size:
            return f"{counted(int(seconds // size), unit)} ago"
    return "just now"


def clock(ts: datetime, in_full: bool = False) -> str:
    """The local time for today. For another day, that day, and `in_full` the time as well."""
    local = ts.astimezone()
    if local.date() == datetime.now().date():
        return f"{local:%H:%M}"
    return f"{local:%d %b %H:%M}" if in_full else f"{local:%d %b}"


def full_time(ts: datetime) -> str:
    return f"{ts.astimezone():%Y-%m-%d %H:%M:%S}"
