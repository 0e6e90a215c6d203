"""The detail text for a commitment, a session or a hook event."""

from collections.abc import Iterable

from textual.content import Content

from truthdeck.core.activity.activity_reader import Event as HookEvent
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.commitment_details import Fact, facts
from truthdeck.core.board.labels import full_time
from truthdeck.core.board.timeline_layout import Family, axis
from truthdeck.tui.board.glyphs import TONES, event_parts, signed
from truthdeck.tui.board.sessions import AgentSession, hook_event_parts, sign_of
from truthdeck.tui.board.timeline import label
from truthdeck.tui.board.track import ruler, track
from truthdeck.tui.board.view_model import View
from truthdeck.tui.text import HEADING, MUTED, fitted, hanging, line, lines, text

_NAME_WIDTH = 9
_EVENTS_BESIDE = 30
_MOST_LISTED = 300


def of_commitment(view: View, commitment: Commitment, width: int) -> Content:
    store = view.board.store_of(commitment)
    return lines(
        text((commitment.claim, "bold")),
        _facts(view, commitment, width),
        _events(Family(store, [commitment]), width, _EVENTS_BESIDE),
    )


def of_session(session: AgentSession, width: int) -> Content:
    events, first = session.events[-_EVENTS_BESIDE:], session.events[0]
    return lines(
        text((session.tally, "bold")),
        _table([*_origin(first), Fact("began", full_time(first.ts))], width),
        text(),
        _heading("Events", len(events), len(session.events)),
        *(hanging(*hook_event_parts(event, width), width) for event in events),
    )


def of_hook_event(event: HookEvent, width: int) -> Content:
    place = f"{event.path}:{event.line}" if event.line else event.path
    about = [Fact("truth", event.truth), Fact("file", place)]
    if search := event.search:
        files = f"{search.searched:,} of {search.present:,} files" if search.present else ""
        about += [
            Fact("tool", search.tool),
            Fact("pattern", search.pattern),
            Fact("searched", files),
        ]
    about += [Fact("time", full_time(event.ts)), *_origin(event)]
    said = [text(), text(("The agent was told", HEADING)), text(event.said)] if event.said else []
    return lines(signed(sign_of(event)), line(event.text, "bold"), _table(about, width), *said)


def _origin(event: HookEvent) -> list[Fact]:
    worktree = Fact("worktree", event.worktree, "info")
    return [Fact("agent", event.agent), worktree, Fact("session", event.session)]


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
    return _table(facts(commitment, view.board.store_of(commitment), truths), width)


def _table(rows: Iterable[Fact], width: int) -> Content:
    cells = ((text((name, MUTED)), line(value, TONES[tone])) for name, value, tone in rows if value)
    return lines(text(), *(hanging(fitted(name, _NAME_WIDTH), v, width) for name, v in cells))


def _drawn(view: View, commitment: Commitment, family: Family, width: int) -> Content:
    own, here = axis(view.board, family.members), family.rows[commitment.id]
    places = range(len(family.members))[max(here - _MOST_LISTED // 2, 0) :][:_MOST_LISTED]
    drawn = max(width // 4, 8)
    room = width - drawn - 3
    rows = [
        text(
            "▸ " if place == here else "  ",
            fitted(label(view, family.members[place], room), room) + " ",
            track(family, place, own, drawn),
        )
        for place in places
    ]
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
