"""A conflict, or a commitment that contradicts a truth, with its sides next to each other."""

from collections.abc import Sequence
from functools import partial
from itertools import zip_longest

from textual.content import Content

from truthdeck.core.board import labels
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.labels import BACKING
from truthdeck.core.board.scorekeeper_api import denies_every_side, pins_of
from truthdeck.core.crosscheck import Contradiction
from truthdeck.tui.board.glyphs import signed
from truthdeck.tui.board.view_model import Dispute, View, sides
from truthdeck.tui.text import BAD, GOOD, MUTED, fitted, joined, line, lines, spread, text
from truthdeck.tui.widgets.detail import Drawn

_Column = list[Sequence[Content]]
"""One side, in parts that line up with the other sides' parts."""

_SIDE_WIDTH = 38
"""The least that a third or fourth side is given."""


class DisputeCard(Drawn):
    DEFAULT_CSS = """
    DisputeCard { padding: 0 1; border: round $error; border-subtitle-align: left; }
    """

    def present(
        self,
        view: View,
        dispute: Dispute,
        depth: int,
        chosen: Commitment | None = None,
        keys: Sequence[Content] = (),
    ) -> None:
        """`depth` is the most lines that a claim may take. From 3, notes are shown too."""
        store = view.board.store_of(sides(dispute)[0])
        denial = ""
        if isinstance(dispute, Conflict):
            title, count = f"✗ {labels.conflict_title(dispute)}", len(dispute.members)
            if denies_every_side(dispute, store):
                denial = f"the gate denies {'both' if count == 2 else 'them all'}"
            notes = [f"{count:,} sides"] if count > 2 else []
        else:
            title, notes = f"≠ AGAINST A TRUTH on {dispute.key}", []
            pins, pin = pins_of(dispute.commitment, store), f"{dispute.key}={dispute.committed}"
            if any(each.in_force and each.text == pin for each in pins):
                denial = f"the gate defends {dispute.committed}"
        if store.label != ".":
            title += f" in {store.label}"
        if len(view.disputes) > 1:
            notes.append(f"{view.disputes.index(dispute) + 1:,} of {len(view.disputes):,}")
        dot = (" · ", MUTED)
        self.border_title = joined(dot, (line(title, f"bold {BAD}"), *((n, MUTED) for n in notes)))
        self.border_subtitle = joined(dot, filter(None, (*keys, line(denial, MUTED))))
        self.show(partial(side_by_side, view, dispute, depth, chosen))


def side_by_side(
    view: View, dispute: Dispute, depth: int, chosen: Commitment | None, width: int
) -> Content:
    if isinstance(dispute, Conflict):
        shown = _shown_sides(dispute, chosen, max(width // _SIDE_WIDTH, 2))
        draws = [partial(_commitment, view, dispute, side) for side in shown]
    else:
        draws = [partial(_truth, dispute), partial(_commitment, view, dispute, dispute.commitment)]
    each, spare = divmod(max(width, 8) - 3 * (len(draws) - 1), len(draws))
    widths = [each + spare, *[each] * (len(draws) - 1)]
    columns = [draw(depth, room) for draw, room in zip(draws, widths, strict=True)]
    rows = [
        joined((" ║ ", BAD), map(fitted, cells, widths))
        for section in zip(*columns, strict=True)
        for cells in zip_longest(*section, fillvalue=text())
    ]
    if depth > 1 and isinstance(dispute, Conflict):
        rows += _clipped(line(labels.conflict_reason(dispute), MUTED), width, depth - 1)
    return lines(*rows)


def _shown_sides(conflict: Conflict, chosen: Commitment | None, most: int) -> list[Commitment]:
    """As many as fit, in their order, and always two that oppose each other."""
    first = next(
        (m for m in conflict.members if chosen and m.key == chosen.key), conflict.members[0]
    )
    wanted = dict.fromkeys((first, *conflict.rivals(first)[:1], *conflict.members[:most]))
    shown = {member.id for member in list(wanted)[:most]}
    return [member for member in conflict.members if member.id in shown]


def _truth(against: Contradiction, depth: int, width: int) -> _Column:
    return [
        [spread(line(against.pinned, "bold"), line(against.truth.name, MUTED), width)],
        _clipped(line(against.truth.summary), width, depth),
        [text(("§ a current truth", GOOD))],
        [],
    ]


def _commitment(view: View, dispute: Dispute, side: Commitment, depth: int, width: int) -> _Column:
    keys = dispute.keys if isinstance(dispute, Conflict) else [dispute.key]
    values = ", ".join(side.pins[key] for key in keys if key in side.pins)
    when = f" · {labels.clock(side.ts)}" if width >= 32 else ""
    name = line(view.board.store_of(side).short(side.id) + when, MUTED)
    standing = [_backing(side, drifted=side.id != sides(dispute)[0].id, width=width)]
    if isinstance(dispute, Conflict) and (met := next(iter(view.truths_met(side)), None)):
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
