"""One commitment in full, with its lineage."""

from textual.content import Content

from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.details import facts
from truthdeck.core.board.timeline import Family, axis
from truthdeck.tui.board.glyphs import TONES, event_parts
from truthdeck.tui.board.timeline import life, track_width
from truthdeck.tui.board.track import ruler
from truthdeck.tui.board.view import View
from truthdeck.tui.text import HEADING, MUTED, fitted, hanging, line, lines, text

_NAME_WIDTH = 9
_EVENTS_BESIDE = 12
_MOST_LISTED = 300


def about(view: View, commitment: Commitment, width: int) -> Content:
    """What stands beside the timeline: the facts, and the commitment's own last events."""
    store = view.board.store_of(commitment)
    return lines(
        text((commitment.id, HEADING)),
        text((commitment.claim, "bold")),
        _facts(view, commitment, width),
        _events(Family(store, [commitment], []), width, _EVENTS_BESIDE),
    )


def whole_lineage(view: View, commitment: Commitment, family: Family, width: int) -> Content:
    return lines(
        text((commitment.claim, "bold")),
        _drawn(view, commitment, family, width),
        _facts(view, commitment, width),
        _events(family, width, _MOST_LISTED),
    )


def _facts(view: View, commitment: Commitment, width: int) -> Content:
    truths = (
        met.sign._replace(word=f"{met.sign.word}: {met.truth.summary}")
        for met in view.truths_met(commitment)
    )
    rows = [
        hanging(
            fitted(text((fact.name, MUTED)), _NAME_WIDTH), line(fact.text, TONES[fact.tone]), width
        )
        for fact in facts(commitment, view.board.store_of(commitment), truths)
    ]
    return lines(text(), *rows)


def _drawn(view: View, commitment: Commitment, family: Family, width: int) -> Content:
    own, here = axis(view.board, family.members), family.rows[commitment.id]
    places = range(len(family.members))[max(here - _MOST_LISTED // 2, 0) :][:_MOST_LISTED]
    rows = [
        text("▸ " if p == here else "  ") + life(view, family, p, own, width, 2) for p in places
    ]
    drawn = track_width(width)
    scale = ruler(own, drawn, "then" if view.board.as_of else "now").pad_left(width - drawn)
    return lines(text(), _heading("Lineage", len(places), len(family.members)), *rows, scale)


def _events(family: Family, width: int, most: int) -> Content:
    events = family.events
    rows = [hanging(*event_parts(event, family.store, width), width) for event in events[-most:]]
    if not events:
        rows = [text(("No log line names it: it was added by hand, or the log was cut.", MUTED))]
    return lines(text(), _heading("Events", min(most, len(events)), len(events)), *rows)


def _heading(title: str, shown: int, total: int) -> Content:
    return text((title if shown == total else f"{title} ({shown:,} of {total:,})", HEADING))
