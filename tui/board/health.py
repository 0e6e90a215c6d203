"""The guard's health: the lines at the top of the pane, and the two dialogs behind them."""

from collections.abc import Callable

from textual.content import Content

from truthdeck.core.board import labels
from truthdeck.core.board.guard import Alarm, Guard
from truthdeck.core.board.scorekeeper_api import Digest, Pin
from truthdeck.core.board.state import Board
from truthdeck.core.board.store import Store
from truthdeck.core.text import counted
from truthdeck.tui.board.glyphs import signed
from truthdeck.tui.text import (
    BAD,
    GOOD,
    HEADING,
    INFO,
    KEY,
    MUTED,
    WARN,
    fitted,
    hanging,
    joined,
    line,
    lines,
    spread,
    text,
)

KeyOf = Callable[[str], str]

ALARMS_SHOWN = 2
_ALARM_LINES = 3
# The sign before a path, and the line number after it.
_AROUND_A_PATH = 6
_LISTED = 200
_DOT = (" · ", MUTED)


def hint(key_of: KeyOf, action: str, word: str) -> Content:
    return text((key_of(action), KEY), (f" {word}", MUTED))


def banner(board: Board, key_of: KeyOf, width: int) -> Content:
    """Alarms, chores, and the gate's mode with the time since the last event."""
    if not board.stores:
        return text()
    rows = [_alarm(alarm, width, _ALARM_LINES) for alarm in board.alarms[:ALARMS_SHOWN]]
    chores = []
    if more := len(board.alarms) - len(rows):
        chores.append((f"! {counted(more, 'more alarm')}", hint(key_of, "guard", "shows all")))
    if any(guard.unfinished for guard in board.guards):
        chores.append(("! A write has not finished", hint(key_of, "finish", "finishes it")))
    if stale := len(board.stale):
        chores.append(
            (f"! {stale:,} conflicted with no live rival", hint(key_of, "repair", "repairs"))
        )
    if unattended := sum(store.unattended_writes for store in board.stores):
        said = f"⚑ {counted(unattended, 'write')} as the user with no terminal"
        chores.append((said, hint(key_of, "unattended", "lists")))
    rows += [spread(text((said, WARN)), key, width) for said, key in chores]
    return lines(*rows, _gates(board, key_of, width))


def past_banner(past: Board, now: Board, key_of: KeyOf, width: int) -> Content:
    assert past.as_of is not None
    place = (
        f"event {len(past.events):,} of {len(now.events):,}, {labels.clock(past.as_of.ts, True)}"
    )
    title = text(("◀ REBUILT FROM THE LOG", f"bold {INFO}"))
    keys = joined(
        "  ",
        (hint(key_of, "earlier", "back"), hint(key_of, "later", "on"), hint(key_of, "now", "now")),
    )
    if title.cell_length + len(place) + keys.cell_length + 5 <= width:
        return spread(text(title, _DOT, place), keys, width)
    return lines(spread(title, keys, width), fitted(text(place), width))


def guard_report(board: Board, pins: list[Pin], width: int) -> Content:
    rows = []
    for guard in board.guards:
        rows += [line(guard.store.name, "bold"), _status(guard)]
        rows += [_alarm(alarm, width) for alarm in guard.alarms]
        own = [pin for pin in pins if pin.commitment.store == guard.store.name]
        enforced = sum(pin.enforced for pin in own)
        rows += [text(), text((f"Pins: {enforced:,} of {len(own):,} enforced", HEADING))]
        for pin in sorted(own, key=lambda pin: not pin.enforced)[:_LISTED]:
            mark = text(("● ", GOOD) if pin.enforced else ("○ ", MUTED))
            name = line(guard.store.short(pin.commitment.id), MUTED)
            rows.append(hanging(mark, text(line(pin.text, "bold"), " ", name), width))
            rows.append(hanging(text("  "), line(pin.verdict, MUTED), width))
        rows.append(_rest(len(own), "truthdeck board guard"))
        if errors := guard.store.log.by_op.get("ERROR", ()):
            rows.append(text((f"The recorder's errors: {len(errors):,}, the last first", HEADING)))
            for error in errors[:-6:-1]:
                when = text((labels.clock(error.ts, True), MUTED), " ")
                rows.append(hanging(when, line(error.detail), width))
            rows.append(text())
    return lines(*rows, text((labels.GATE_LIMITS, MUTED)))


def digest_report(store: Store, digest: Digest, width: int) -> Content:
    rows = [text(("The agent gets this only at its start and after compaction.", MUTED))]
    rows += [_alarm(alarm, width) for alarm in Guard(store).alarms if alarm.grave]
    if digest.dropped:
        left_out = counted(len(digest.dropped), "live commitment")
        rows.append(text((f"! It leaves out {left_out}, listed at the end.", WARN)))
    rows.append(text())
    for entry in digest.text.split("\n") if digest.text else ["(The digest is empty.)"]:
        style = {"! ": BAD, "? ": WARN, "- ": ""}.get(entry[:2])
        if style is None:
            rows.append(line(entry))
        else:
            rows.append(hanging(text((entry[:2], style)), line(entry[2:], style), width))
    if digest.dropped:
        rows += [text(), text(("Fell off its end", HEADING))]
        for commitment in digest.dropped[:_LISTED]:
            name = line(store.short(commitment.id), MUTED) + " "
            rows.append(hanging(name, line(commitment.claim), width))
        rows.append(_rest(len(digest.dropped), "truthdeck board digest"))
    return lines(*rows)


def _gates(board: Board, key_of: KeyOf, width: int) -> Content:
    guards = board.guards
    status = _status(guards[0])
    if len(guards) > 1:
        on = sum(guard.gate != "off" for guard in guards)
        heard = [guard for guard in guards if guard.last_event] or guards
        latest = max(heard, key=lambda guard: guard.last_event or 0)
        gates = (f"● {on} of {len(guards)} gates on", GOOD if on == len(guards) else WARN)
        status = text(gates, " ", signed(labels.last_heard(latest)))
    hints = [hint(key_of, "guard", "guard"), hint(key_of, "digest", "digest")]
    if any(alarm.problem for alarm in board.alarms):
        hints.insert(0, hint(key_of, "open", "opens the file"))
    while hints and status.cell_length + sum(each.cell_length + 2 for each in hints) > width:
        hints.pop()
    return spread(status, joined("  ", hints), width) if hints else fitted(status, width)


def _status(guard: Guard) -> Content:
    return text(signed(labels.gate_sign(guard)), " ", signed(labels.last_heard(guard)))


def _alarm(alarm: Alarm, width: int, most: int | None = None) -> Content:
    glyph, style = ("✗ ", BAD) if alarm.grave else ("! ", WARN)
    detail = alarm.detail
    if alarm.problem and len(alarm.problem.path) + _AROUND_A_PATH > width:
        detail = detail.replace(".scorekeeper/commitments/", "…/", 1)
    body = text((f"{alarm.title}: ", f"bold {style}"), line(detail, style))
    rows = hanging(text((glyph, f"bold {style}")), body, width).split("\n")
    if most and len(rows) > most:
        rows[most - 1 :] = [fitted(rows[most - 1].rstrip() + " …", width)]
    return lines(*rows)


def _rest(count: int, command: str) -> Content:
    more = f"and {count - _LISTED:,} more: `{command}` lists all\n" if count > _LISTED else ""
    return text((more, MUTED))
