"""Print the board as text. The signs and words say everything without colour too."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from truthdeck.cli.output import Styled, say, styled
from truthdeck.core.board import labels
from truthdeck.core.board.guard_status import Guard
from truthdeck.core.board.labels import BACKING, EFFECTS, MARKS, Sign, Tone
from truthdeck.core.board.state import NO_STORE
from truthdeck.core.board.timeline_layout import lanes
from truthdeck.core.text import counted, one_line

if TYPE_CHECKING:
    from truthdeck.core.board.commitment import Commitment
    from truthdeck.core.board.commitment_details import Fact
    from truthdeck.core.board.conflicts import Conflict
    from truthdeck.core.board.events import Event
    from truthdeck.core.board.preview import Preview
    from truthdeck.core.board.query import Selection
    from truthdeck.core.board.scorekeeper_api import Digest, Pin
    from truthdeck.core.board.state import Board
    from truthdeck.core.board.store import Store
    from truthdeck.core.board.timeline_layout import Family
    from truthdeck.core.crosscheck import Contradiction

_COLOURS = {"good": "green", "warn": "yellow", "bad": "red", "info": "magenta"}
_LINES_AT_ONCE = 1000


def say_board(selection: Selection, against: Sequence[Contradiction], ended: int | None) -> int:
    """Print the board with at most `ended` of the ended commitments. Returns how many it showed."""
    board = selection.board
    _say_top(board)
    for conflict in selection.conflicts:
        _say_conflict(conflict, board)
    if against:
        _heading("Against the truths", "bad")
        for contradiction in against:
            say("  ", _toned(contradiction.sign.glyph, "bad"), " ", one_line(str(contradiction)))
        if not board.as_of:
            say(_toned("  If the truth holds: truthdeck board resolve --truth ID", "muted"))
    live = [commitment for commitment in selection.commitments if commitment.live]
    for lane in lanes(board, live):
        _heading(one_line(lane.name))
        for family in lane.families:
            for commitment in family.members:
                _say_commitment(commitment, family.store)
    if board.stale and not board.as_of:
        left = counted(len(board.stale), "record")
        say(
            "\n",
            _toned(f"! {left} left conflicted with no live rival: truthdeck board repair", "warn"),
        )
    over = [commitment for commitment in selection.commitments if not commitment.live]
    listed = over[-ended:] if ended else over
    if over:
        _heading("Ended" if listed == over else f"Ended (the last {len(listed)}; --all lists all)")
        for commitment in listed:
            _say_ended(commitment, board.store_of(commitment))
    say()
    return len(live) + len(listed)


def say_verdict(conflicts: int, contradictions: int, unread: int, checkable: bool) -> None:
    counts = (
        (conflicts, "open conflict"),
        (contradictions, "contradicted truth"),
        (unread, "unreadable file"),
    )
    if faults := [counted(count, name) for count, name in counts if count]:
        say(_toned(f"✗ Check failed: {', '.join(faults)}", "bad"))
    elif not checkable:
        say(_toned("✗ Check failed: there is no store of records to check", "bad"))
    else:
        say(_toned("✓ No open conflict and no contradicted truth", "good"))


def say_events(board: Board, events: Sequence[Event]) -> None:
    numbers = {id(event): number for number, event in enumerate(board.events, 1)}
    width = len(str(len(numbers)))
    # Each `say` flushes, which for each line of a long log would take seconds.
    for start in range(0, len(events), _LINES_AT_ONCE):
        parts: list[str] = []
        for event in events[start : start + _LINES_AT_ONCE]:
            store = board.store_of(event)
            when = f"{numbers[id(event)]:>{width}}  {labels.full_time(event.ts)}  "
            where = f"{store.label}: " if len(board.stores) > 1 else ""
            told = f"  {where}{labels.event_text(event, store)}"
            parts += (_toned(when, "muted"), _op_column(labels.op_sign(event)), told)
            if via := event.via:
                parts.append(_toned(f"  ({one_line(via)})", "warn" if via in MARKS else "muted"))
            parts.append("\n")
        say(*parts[:-1])


def say_lineage(
    board: Board, commitment: Commitment, family: Family, facts: Sequence[Fact]
) -> None:
    store = family.store
    say(styled(f"{commitment.id}  {one_line(commitment.claim)}", bold=True))
    for fact in facts:
        say(_toned(f"  {fact.name:<9}", "muted"), _toned(one_line(fact.text), fact.tone))
    if len(family.members) > 1:
        _heading("Lineage")
        for member in family.members:
            (_say_commitment if member.live else _say_ended)(member, store)
    _heading("Events" if family.events else "No log line names it.")
    say_events(board, family.events)
    say()


def say_guards(guards: Sequence[Guard], pins: Sequence[Pin]) -> None:
    if not guards:
        say(NO_STORE.capitalize(), ".")
    for guard in guards:
        _say_health(guard)
        for pin in pins:
            if pin.commitment.store == guard.store.name:
                glyph = _toned("●", "good") if pin.in_force else "○"
                say("  ", glyph, " ", one_line(f"{pin.commitment.id} {pin.text}: {pin.verdict}"))
        say()
    if guards:
        say(_toned(labels.GATE_LIMITS, "muted"))


def say_digest(store: Store, digest: Digest) -> None:
    for alarm in Guard(store).alarms:
        say(_toned(f"! {one_line(str(alarm))}", "warn"), err=True)
    say(digest.text or "The agent gets no digest.")
    if digest.dropped:
        _heading(
            f"The agent is not told of {counted(len(digest.dropped), 'live commitment')}", "warn"
        )
        for commitment in digest.dropped:
            say(f"  {commitment.id}  {one_line(commitment.claim)}")


def say_preview(preview: Preview, err: bool = False) -> None:
    for effect in preview.effects:
        sign = EFFECTS[effect.verb]
        say(_toned(f"{sign!s:<12}", sign.tone), f"{effect.id}  {one_line(effect.detail)}", err=err)
    for pin in preview.pins:
        say(_toned("  pin       ", "muted"), one_line(pin), err=err)
    for warning in preview.warnings:
        say(_toned(f"! {one_line(warning)}", "warn"), err=err)


def _say_top(board: Board) -> None:
    if not board.stores:
        say(NO_STORE.capitalize(), ".")
    if board.as_of:
        at = f"{labels.full_time(board.as_of.ts)}, event {len(board.events):,}"
        say(_toned(f"As it stood at {at}: rebuilt from the log.", "info"))
    else:
        for guard in board.guards:
            _say_health(guard)


def _say_health(guard: Guard) -> None:
    name = styled(guard.store.name, bold=True)
    say(name, "  ", _signed(labels.gate_sign(guard)), " ", _signed(labels.last_heard(guard)))
    for alarm in guard.alarms:
        glyph, tone = ("✗", "red") if alarm.grave else ("!", "yellow")
        say(styled(f"{glyph} {one_line(str(alarm))}", tone))
    if not guard.store.hooked:
        say("  Nothing is recorded or denied until you run: truthdeck setup --hooks")
    if guard.unfinished:
        say("  Finish it with: truthdeck board finish")


def _say_conflict(conflict: Conflict, board: Board) -> None:
    store = board.store_of(conflict)
    where = f" in {store.label}" if len(board.stores) > 1 else ""
    _heading(f"✗ {one_line(labels.conflict_title(conflict))}{where}", "bad")
    for member in conflict.members:
        values = ", ".join(member.pins[key] for key in conflict.keys if key in member.pins)
        pinned = styled(f"{one_line(values)}  ", bold=True) if values else ""
        say(f"  {member.id}  ", pinned, _signed(BACKING[member.source]))
        say(f"      {one_line(member.claim)}")
    say(_toned(f"  {one_line(labels.conflict_reason(conflict))}", "muted"))
    if not board.as_of:
        say(_toned("  Resolve it with: truthdeck board resolve --keep ID", "muted"))


def _say_commitment(commitment: Commitment, store: Store) -> None:
    say(f"  {commitment.id}  {one_line(commitment.claim)}")
    pins = [f"{key}={value}" for key, value in commitment.pins.items()]
    facts = " · ".join([commitment.kind, *pins, *(f"path:{path}" for path in commitment.paths)])
    marks = (MARKS[mark] for mark in store.marks(commitment) if mark != "unbacked")
    flags = (part for sign in marks for part in ("  ", _signed(sign)))
    say(
        "      ",
        _signed(BACKING[commitment.source]),
        _toned(f" · {one_line(facts)}", "muted"),
        *flags,
    )


def _say_ended(commitment: Commitment, store: Store) -> None:
    ending = (
        f"{commitment.id}  {one_line(commitment.claim)}  ({labels.standing(commitment, store)})"
    )
    flags = (part for mark in store.marks(commitment) for part in ("  ", _signed(MARKS[mark])))
    say(_toned(f"  {ending}", "muted"), *flags)


@cache
def _op_column(sign: Sign) -> Styled:
    return _toned(f"{sign!s:<11}", sign.tone)


def _heading(title: str, tone: Tone = "plain") -> None:
    say("\n", styled(title, _COLOURS.get(tone), bold=True))


def _signed(sign: Sign) -> Styled:
    return _toned(str(sign), sign.tone)


def _toned(text: str, tone: Tone) -> Styled:
    return styled(text, _COLOURS.get(tone), dim=tone == "muted")
