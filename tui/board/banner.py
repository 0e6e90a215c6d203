"""The lines at the top of the pane: whether the agent is guarded, alarms, and things to fix."""

from collections.abc import Callable, Iterator

from textual.content import Content

from truthdeck.core.board import labels
from truthdeck.core.board.guard_status import Alarm
from truthdeck.core.board.state import Board
from truthdeck.core.crosscheck import outdated_copies, unpinned
from truthdeck.core.text import counted
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.board.glyphs import TONES
from truthdeck.tui.text import (
    BAD,
    INFO,
    MUTED,
    WARN,
    fitted,
    hanging,
    joined,
    line,
    lines,
    offer,
    spread,
    text,
)

KeyOf = Callable[[str], str]
"""Gives the key of one of the pane's actions."""

ALARMS_SHOWN = 2
_ALARM_LINES = 3
# The sign before a path, and the line number after it.
_AROUND_A_PATH = 6


def banner(snapshot: Snapshot, key_of: KeyOf, width: int) -> Content:
    rows = [_protection(snapshot, key_of, width)]
    rows += (alarm_text(a, width, _ALARM_LINES) for a in snapshot.board.alarms[:ALARMS_SHOWN])
    for said, action, effect in _chores(snapshot):
        rows.append(spread(said, offer(key_of(action), effect), width))
    return lines(*rows)


def past_banner(past: Board, now: Board, key_of: KeyOf, width: int) -> Content:
    assert past.as_of is not None
    place = (
        f"event {len(past.events):,} of {len(now.events):,}, {labels.clock(past.as_of.ts, True)}"
    )
    title = text(("◀ REBUILT FROM THE LOG", f"bold {INFO}"))
    words = {"earlier": "back", "later": "forward", "now": "now"}
    keys = joined("  ", (offer(key_of(action), word) for action, word in words.items()))
    if title.cell_length + len(place) + keys.cell_length + 5 <= width:
        return spread(text(title, (" · ", MUTED), place), keys, width)
    return lines(spread(title, keys, width), fitted(text(place), width))


def alarm_text(alarm: Alarm, width: int, most: int | None = None) -> Content:
    glyph, style = ("✗ ", BAD) if alarm.grave else ("! ", WARN)
    detail = alarm.detail
    if alarm.problem and len(alarm.problem.path) + _AROUND_A_PATH > width:
        detail = detail.replace(".scorekeeper/commitments/", "…/", 1)
    body = text((f"{alarm.title}: ", f"bold {style}"), line(detail, style))
    rows = hanging(text((glyph, f"bold {style}")), body, width).split("\n")
    if most and len(rows) > most:
        rows[most - 1 :] = [fitted(rows[most - 1].rstrip() + " …", width)]
    return lines(*rows)


def _protection(snapshot: Snapshot, key_of: KeyOf, width: int) -> Content:
    """The key that fixes a gap always stays. The reason is shortened if it must be."""
    state = snapshot.protection
    sign, gap = state.sign, next(iter(state.gaps), None)
    if any(alarm.problem for alarm in snapshot.board.alarms):
        key = offer(key_of("open"), "opens the file")
    elif gap and gap.needs_setup:
        key = offer(key_of("install"), "sets it up")
    else:
        key = offer(key_of("guard"), "says more" if gap else "guard")
    start = text((f"{sign.glyph} {sign.word.capitalize()}", f"bold {TONES[sign.tone]}"), " ")
    reason = line(f"· {state.summary}", WARN if gap else MUTED)
    if gap and (start + reason + key).cell_length >= width:
        reason = line(f"· {gap.brief}", WARN)
    return spread(start + reason, key, width)


def _chores(snapshot: Snapshot) -> Iterator[tuple[Content, str, str]]:
    """Each thing to fix, with the action that fixes it and the words for its key."""
    board, library = snapshot.board, snapshot.library
    if (more := len(board.alarms) - ALARMS_SHOWN) > 0:
        yield line(f"! {counted(more, 'more alarm')}", WARN), "guard", "shows all"
    if any(guard.unfinished for guard in board.guards):
        yield line("! A write has not finished", WARN), "finish", "finishes it"
    if stale := len(board.stale):
        yield line(f"! {stale:,} conflicted with no live rival", WARN), "repair", "repairs"
    if unattended := sum(store.unattended_writes for store in board.stores):
        said = f"⚑ {counted(unattended, 'write')} as the user with no terminal"
        yield line(said, WARN), "unattended", "lists"
    if outdated := sum(len(outdated_copies(store, library)) for store in board.stores):
        said = f"! {counted(outdated, 'pinned truth is', 'pinned truths are')} no longer current"
        yield line(said, WARN), "pin", "retracts"
    elif missing := _unpinned_count(snapshot):
        said = f"§ {counted(missing, 'truth has', 'truths have')} pins not on the board"
        yield line(said, MUTED), "pin", "adds them"


def _unpinned_count(snapshot: Snapshot) -> int:
    """Pinning is offered only once nothing is left to resolve."""
    board = snapshot.board
    if not board.stores or board.conflicts or snapshot.contradictions:
        return 0
    return len(unpinned(board.stores[0], snapshot.library))
