"""What stands beside the list: a hit among its neighbouring lines, or a lead in full."""

from functools import lru_cache

from textual.content import Content

from truthdeck.core.search.excerpt import Line
from truthdeck.core.search.hits import Hit
from truthdeck.core.search.matching.pattern import Pattern
from truthdeck.core.search.result import Lead
from truthdeck.core.text import counted
from truthdeck.tui.search.rows import path_label, spans_in
from truthdeck.tui.text import HEADING, INFO, KEY, MUTED, WARN, hanging, line, lines, marked, text

_TAB = 4


@lru_cache(4)
def in_context(
    hit: Hit, around: tuple[Line, ...], pattern: Pattern | None, width: int, height: int
) -> Content:
    """The hit stands a third of the way down, and a section at the top."""
    digits = len(str(around[-1].number if around else hit.line))

    def drawn(one: Line) -> list[Content]:
        start = len(one.text) - len(one.text.lstrip(" \t"))
        indent = one.text[:start].expandtabs(_TAB)[: width // 2]
        is_hit = one.number == hit.line
        margin = (f"{'▶' if is_hit else ' '}{one.number:>{digits}} ", KEY if is_hit else MUTED)
        content = marked(text((one.text, "bold" * is_hit)), spans_in(one.text, hit, pattern))
        return hanging(text(margin, indent), content[start:], width).split("\n")

    place = text((f":{hit.line}", MUTED))
    title = path_label(hit.path, width - place.cell_length) + place
    now = next((one for one in around if one.number == hit.line), None)
    if now is None or not (hit.heading is not None or "…" in hit.text or now.text == hit.text):
        title = lines(title, text(("! The file has changed since the search.", WARN)))
    before = [row for one in around if one.number < hit.line for row in drawn(one)]
    after = [row for one in around if one.number >= hit.line for row in drawn(one)]
    room = 0 if hit.heading is not None else height // 3
    return lines(title, *before[max(len(before) - room, 0) :], *after)


def lead_in_full(lead: Lead, width: int) -> Content:
    more = lead.files - len(lead.paths)
    return lines(
        line(lead.summary(), f"bold {INFO}"),
        *(path_label(path, width, style="") for path in lead.paths),
        text((f"and {counted(more, 'more file')}", MUTED)) if more else None,
        text(),
        text(("The same search as a command", HEADING)),
        text(lead.rerun),
    )
