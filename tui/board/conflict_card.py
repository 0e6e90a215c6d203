"""A conflict with its sides next to each other."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from textual.content import Content

from truthdeck.core.board import labels
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.labels import BACKING
from truthdeck.core.board.scorekeeper_api import denies_every_side
from truthdeck.tui.board.glyphs import signed
from truthdeck.tui.board.view import View
from truthdeck.tui.text import BAD, MUTED, fitted, joined, line, lines, spread, text

_SIDE_WIDTH = 38
"""The least that a third or fourth side is given."""


def card(
    view: View,
    conflict: Conflict,
    width: int,
    *,
    depth: int,
    chosen: Commitment | None = None,
    corner: str = "",
    hint: Content | None = None,
) -> Content:
    """`depth` is the most lines that a claim may take. From 3, notes are shown too."""
    sides = _sides(conflict, chosen, max(width // _SIDE_WIDTH, 2))
    inner = max(width - 4, 8)
    each, spare = divmod(inner - 3 * (len(sides) - 1), len(sides))
    widths = [each + spare, *[each] * (len(sides) - 1)]
    columns = map(partial(_sections, view, conflict, depth), sides, widths)
    rows = [
        joined((" ║ ", BAD), map(fitted, cells, widths))
        for section in zip(*columns, strict=True)
        for cells in zip_longest(*section, fillvalue=text())
    ]
    store = view.board.store_of(conflict)
    if depth > 1:
        rows += _clipped(line(labels.conflict_reason(conflict), MUTED), inner, depth - 1)
    title = labels.conflict_title(conflict) + (f" in {store.label}" if store.label != "." else "")
    hidden = len(conflict.members) - len(sides)
    corner = " · ".join(filter(None, (f"+{hidden:,} more" if hidden else "", corner)))
    every = "both" if len(conflict.members) == 2 else "them all"
    denial = f"the gate denies {every}" if denies_every_side(conflict, store) else ""
    return lines(
        _edge("╭╮", line(f"✗ {title}", f"bold {BAD}"), text((corner, MUTED)), inner),
        *(text(("│ ", BAD), fitted(row, inner), (" │", BAD)) for row in rows),
        _edge("╰╯", hint or text(), text((denial, MUTED)), inner),
    )


def _sides(conflict: Conflict, chosen: Commitment | None, most: int) -> list[Commitment]:
    """As many as fit, in their order, and always two that oppose each other."""
    first = next(
        (m for m in conflict.members if chosen and m.key == chosen.key), conflict.members[0]
    )
    wanted = dict.fromkeys((first, *conflict.rivals(first)[:1], *conflict.members[:most]))
    shown = {member.id for member in list(wanted)[:most]}
    return [member for member in conflict.members if member.id in shown]


def _sections(
    view: View, conflict: Conflict, depth: int, side: Commitment, width: int
) -> list[Sequence[Content]]:
    """One side, in parts that line up with the other sides' parts."""
    store = view.board.store_of(conflict)
    values = ", ".join(side.pins[key] for key in conflict.keys if key in side.pins)
    when = f" · {labels.clock(side.ts)}" if width >= 32 else ""
    name = line(store.short(side.id) + when, MUTED)
    standing = [_backing(side, drifted=side.id != conflict.members[0].id, width=width)]
    if met := next(iter(view.truths_met(side)), None):
        brief = signed(met.sign._replace(word=met.truth.name))
        if depth < 3 and standing[0].cell_length + brief.cell_length + 2 <= width:
            standing = [spread(standing[0], brief, width)]
        else:
            standing.append(signed(met.sign) if len(str(met.sign)) <= width else brief)
    note = _clipped(line(f"“{side.note}”", MUTED), width, 2) if side.note and depth >= 3 else []
    return [
        [spread(line(values or side.kind, "bold"), name, width)],
        _clipped(line(side.claim), width, depth),
        [standing[0], *note],
        standing[1:],
    ]


def _backing(side: Commitment, drifted: bool, width: int) -> Content:
    """The fullest wording that fits."""
    sign = BACKING[side.source]
    words = [sign.word, sign.word.removeprefix("the agent's ")]
    if drifted and not side.backed:
        words = [*(f"{word}: drift" for word in words), "drift"]
    return signed(sign._replace(word=next((w for w in words if len(w) + 2 <= width), words[-1])))


def _clipped(content: Content, width: int, most: int) -> list[Content]:
    # A claim may be a megabyte, and wrapping is slow.
    wrapped = content[: (most + 1) * width].wrap(max(width, 2))
    if len(wrapped) > most:
        rest = wrapped[most - 1].rstrip() + " " + wrapped[most]
        wrapped[most - 1 :] = [fitted(rest + "…", width)]
    return wrapped


def _edge(corners: str, left: Content, right: Content, inner: int) -> Content:
    right = text(" ", right, " ") if right and right.cell_length <= inner // 2 else text()
    room = inner - right.cell_length
    left = text(" ", fitted(left, min(left.cell_length, room - 2)), " ") if left else left
    rule = "─" * (room - left.cell_length)
    return text((f"{corners[0]}─", BAD), left, (rule, BAD), right, (f"─{corners[1]}", BAD))
