"""Draw a commitment or a session as a line through time, and the time axis under the lines."""

from collections.abc import Sequence
from datetime import datetime
from itertools import groupby
from math import ceil

from textual.content import Content

from truthdeck.core.activity.activity_reader import Event as HookEvent
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.events import DENIALS
from truthdeck.core.board.labels import op_sign
from truthdeck.core.board.timeline_layout import Axis, Family, ending, is_mark
from truthdeck.tui.board.glyphs import RULE, TONES
from truthdeck.tui.board.sessions import sign_of
from truthdeck.tui.text import ACCENT, BAD, GOOD, MUTED, WARN, text

Cell = tuple[str, str]

# Room on the left for a link to arrive, and on the right for a live line to run on.
_LEFT, _RIGHT = 1, 2
_TICK_GAP = 3
_LINK_STYLES = {"past conflict": MUTED, "revision": GOOD, "conflict": BAD}
# Where a link leaves a line, passes a row and arrives; then leaving and arriving on a passing one.
_SINGLE, _DOUBLE = tuple("╮│╰┤├"), tuple("✗║╚✗╠")
_SERIOUSNESS = ("muted", "plain", "good", "warn", "info", "bad")
_MOST_MARKS = 500


def column(axis: Axis, ts: datetime, width: int) -> int:
    return _LEFT + round(axis.position(ts) * (width - 1 - _LEFT - _RIGHT))


def track_below(family: Family, row: int, axis: Axis, width: int) -> Content:
    """Under a track whose label is wrapped: only the links that go on to a later row."""
    cells: list[Cell] = [(" ", "")] * width
    for kind, earlier, later in family.links:
        if family.rows[earlier] <= row < family.rows[later]:
            at = column(axis, family.members[family.rows[later]].ts, width) - 1
            cells[at] = "│" if kind == "revision" else "║", BAD if kind == "conflict" else MUTED
    return _joined(cells)


def session_track(events: Sequence[HookEvent], axis: Axis, width: int) -> Content:
    start, end = sorted(column(axis, event.ts, width) for event in (events[0], events[-1]))
    cells: list[Cell] = [("┄" if start <= at <= end else " ", MUTED) for at in range(width)]
    marks = ((sign_of(event), column(axis, event.ts, width)) for event in events[-_MOST_MARKS:])
    # Where several share a cell, the most serious is drawn last.
    for sign, at in sorted(marks, key=lambda mark: _SERIOUSNESS.index(mark[0].tone)):
        cells[at] = sign.glyph, TONES[sign.tone]
    return _joined(cells)


def _joined(cells: list[Cell]) -> Content:
    runs = groupby(cells, key=lambda cell: cell[1])
    return text(*(("".join(glyph for glyph, _ in run), style) for style, run in runs))


def track(family: Family, row: int, axis: Axis, width: int) -> Content:
    commitment = family.members[row]
    start = column(axis, commitment.ts, width)
    cells: list[Cell] = [(" ", "")] * width
    end = _draw_life(cells, family, commitment, axis, start)
    marks = [event for event in family.store.events_of(commitment) if is_mark(event)]
    for event in sorted(marks, key=lambda event: event.op in DENIALS):
        at, sign = max(column(axis, event.ts, width), start + 1), op_sign(event)
        if at < end and event.op != "RETRACT":
            cells[at] = sign.glyph, (TONES[sign.tone] or MUTED) if commitment.live else MUTED
    # An open conflict is drawn last, so that nothing hides it.
    for kind in _LINK_STYLES:
        _draw_links(cells, family, row, axis, kind)
    cells[start] = _beginning(family, commitment)
    return _joined(cells)


def ruler(axis: Axis, width: int, edge: str) -> Content:
    """Times at the places where things happened, and `edge` at the right end."""
    parts: list[Cell] = []
    drawn, earliest, room = 0, _LEFT, width - len(edge) - 1
    day, previous = datetime.now().date(), ""
    while axis.moments:
        share = (earliest - _LEFT - 0.5) / (width - 1 - _LEFT - _RIGHT)
        index = max(ceil(share * (len(axis.moments) - 1)), 0)
        if index >= len(axis.moments):
            break
        at = max(column(axis, axis.moments[index], width), earliest)
        local = axis.moments[index].astimezone()
        label = f"{local:%H:%M}" if local.date() == day else f"{local:%d %b}"
        if at + len(label) + 2 > room:
            break
        earliest = at + 1
        if label != previous:
            parts += [("─" * (at - drawn), RULE), (f"╵{label}", MUTED)]
            drawn, day, previous = at + 1 + len(label), local.date(), label
            earliest = drawn + _TICK_GAP
    return text(*parts, ("─" * (room - drawn), RULE), (f" {edge}", MUTED))


def _draw_life(
    cells: list[Cell], family: Family, commitment: Commitment, axis: Axis, start: int
) -> int:
    """Draw the line itself, and return the column where it ends."""
    width = len(cells)
    if not commitment.live:
        ended = ending(family.store, commitment)
        end = column(axis, ended, width) if ended else start + 2
        if commitment.superseded_by in family.rows:
            end -= 1
        else:
            end = max(end, start + 1)
        cells[start:end] = [("─", MUTED)] * (end - start)
        if end > start:
            cells[end] = "■" if commitment.status == "retracted" else "↻", MUTED
        return end
    stroke = ("━", ACCENT) if commitment.backed else ("╍", WARN)
    cells[start:] = [stroke] * (width - start)
    if conflict := family.store.conflict_of.get(commitment.id):
        rival = next((m for m in conflict.members if conflict.opposed(commitment, m)), commitment)
        since = max(column(axis, rival.ts, width) - 1, start)
        cells[since:] = [("═", BAD)] * (width - since)
    cells[-1] = "▶", cells[-1][1]
    return width - 1


def _draw_links(cells: list[Cell], family: Family, row: int, axis: Axis, kind: str) -> None:
    touching: dict[int, set[str]] = {}
    for link_kind, earlier, later in family.links:
        top, bottom = family.rows[earlier], family.rows[later]
        if link_kind == kind and top <= row <= bottom and top < bottom:
            at = column(axis, family.members[bottom].ts, len(cells)) - 1
            role = "leaves" if row == top else "arrives" if row == bottom else "passes"
            touching.setdefault(at, set()).add(role)
    for at, roles in touching.items():
        leaves, passes, arrives, joins, forks = _SINGLE if kind == "revision" else _DOUBLE
        style = _LINK_STYLES[kind]
        if kind == "revision" and not family.members[row].live:
            style = MUTED
        if "arrives" in roles:
            cells[at] = arrives if len(roles) == 1 else forks, style
        elif "leaves" in roles:
            cells[at] = leaves if len(roles) == 1 else joins, style
        else:
            cells[at] = passes, style


def _beginning(family: Family, commitment: Commitment) -> Cell:
    replaced = family.store.replaced_by(commitment)
    refines = any(old.status == "refined" for old in replaced)
    glyph = "○" if not commitment.backed else "◆" if refines else "●"
    if not commitment.live:
        return glyph, MUTED
    if not commitment.backed:
        return glyph, BAD if commitment.id in family.store.conflict_of else WARN
    return glyph, GOOD if replaced else ACCENT
