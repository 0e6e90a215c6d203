"""The board's signs in the theme's colours."""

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

_ROOM_FOR_WORDS = 60
_LEGEND = {
    "Lines": (
        (("●━━━▶", ACCENT), "binds the agent, and is backed"),
        (("○╍╍╍▶", WARN), "binds the agent, on its own word alone"),
        (("●───╮", MUTED), "replaced by the line below"),
        (("╰●━━▶", GOOD), "a backed revision; ◆ if it only refines"),
        (("━━✗═▶", BAD), "in conflict from here on"),
        (("╚○══▶", BAD), "its rival: drift, with no backing to revise"),
        (("●───■", MUTED), "retracted"),
        (("+ ⊘ !", ""), "supported; denied a write; warned of one"),
    ),
    "The gate": ((("⊘", INFO), "scorekeeper's hook that denies edits against a pin"),),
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


def event_parts(event: Event, store: Store, width: int) -> tuple[Content, Content]:
    """When and what kind, in columns; and what happened."""
    sign, roomy = labels.op_sign(event), width >= _ROOM_FOR_WORDS
    kind = signed(sign) if roomy else glyph(sign)
    when = text((labels.clock(event.ts, in_full=roomy), MUTED))
    head = when + " " + fitted(kind, max(kind.cell_length, 11 * roomy)) + " "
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
