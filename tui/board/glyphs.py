"""The board's signs in the theme's colours."""

from datetime import datetime

from textual.content import Content

from truthdeck.core.board import labels
from truthdeck.core.board.events import NO_TERMINAL, Event
from truthdeck.core.board.labels import BACKING, MARKS, Sign
from truthdeck.core.board.store import Store
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    HEADING,
    INFO,
    MUTED,
    WARN,
    fitted,
    hanging,
    line,
    lines,
    text,
)

TONES = {"good": GOOD, "warn": WARN, "bad": BAD, "info": INFO, "muted": MUTED, "plain": ""}
RULE = "$border-blurred"

HOOK_SIGNS = {
    "start": Sign("▸", "STARTED", "muted"),
    "denied": Sign("⊘", "DENIED", "info"),
    "warned": Sign("!", "WARNED", "warn"),
    "asked": Sign("?", "ASKED YOU", "warn"),
    "truth": Sign("§", "TRUTH", "good"),
    "search": Sign("∅", "NO HITS", "plain"),
    "stop": Sign("✗", "BROKEN", "bad"),
    "note": Sign("»", "TOLD", "good"),
    "error": Sign("✗", "FAILED", "bad"),
}
FALSE_ZERO = Sign("∅", "FALSE ZERO", "bad")

_ROOM_FOR_WORDS = 66
_ROOM_FOR_DATES = 80
_KIND_WIDTH = 12
_LEGEND = {
    "Lines": (
        (("●━━━▶", ACCENT), "in force, and backed"),
        (("○╍╍╍▶", WARN), "in force, with only the agent's word for it"),
        (("●───╮", MUTED), "replaced by the line below"),
        (("╰●━━▶", GOOD), "a backed revision; ◆ if it only refines"),
        (("━━✗═▶", BAD), "in conflict from here on"),
        (("╚○══▶", BAD), "its rival, which has no backing (drift)"),
        (("●───■", MUTED), "retracted"),
        (("+ ⊘ !", ""), "supported; denied a write; warned of one"),
    ),
    "Sessions": (
        (("⊘", INFO), "an edit was denied, for breaking a truth or a pin"),
        (("§", GOOD), "the agent was given a truth"),
        (("∅", ""), "its search found nothing"),
        (("∅", f"bold {BAD}"), "a false zero: the text is in files that its search skipped"),
        (("✗", BAD), "it stopped with a truth broken, or our hook failed"),
        (("? »", WARN), "an edit needed your approval; it was told of your decision"),
    ),
    "Backing": tuple(((s.glyph, TONES[s.tone]), s.word) for s in BACKING.values()),
    "Marks": (
        (("≠", BAD), "contradicts a current truth"),
        (("!", WARN), "conflicted with no live rival, or overrode the user"),
        (("¿", WARN), "challenged"),
        (("⚑", WARN), "written as the user by a command with no terminal"),
    ),
}


def signed(sign: Sign) -> Content:
    return line(str(sign), TONES[sign.tone])


def glyph(sign: Sign) -> Content:
    return text((sign.glyph, TONES[sign.tone]))


def event_head(ts: datetime, sign: Sign, width: int) -> Content:
    """An event's time and kind, in columns. When narrow, only serious kinds keep their word."""
    when = text((labels.clock(ts, in_full=width >= _ROOM_FOR_DATES), MUTED), " ")
    if width >= _ROOM_FOR_WORDS:
        return when + signed(sign).pad_right(max(_KIND_WIDTH - len(str(sign)), 0)) + " "
    return when + (signed(sign) if sign.tone in ("bad", "info") else glyph(sign)) + " "


def event_parts(event: Event, store: Store, width: int) -> tuple[Content, Content]:
    """When and what kind, in columns; and what happened."""
    sign, roomy = labels.op_sign(event), width >= _ROOM_FOR_WORDS
    head = event_head(event.ts, sign, width)
    told = line(labels.event_text(event, store), MUTED if sign.tone == "muted" else "")
    if event.via == NO_TERMINAL:
        told = (signed if roomy else glyph)(MARKS[NO_TERMINAL]) + " " + told
    return head, told


def legend(width: int) -> Content:
    rows = []
    for title, entries in _LEGEND.items():
        rows += [text(), text((title, HEADING))]
        rows += [hanging(fitted(text(sign), 7), text(meaning), width) for sign, meaning in entries]
    return lines(*rows[1:])
