"""The preview beside the list: a hit in its file, or the files where skipped hits are."""

from functools import lru_cache

from textual.content import Content

from truthdeck.core.search.excerpt import Line
from truthdeck.core.search.hits import Hit
from truthdeck.core.search.matching.pattern import Pattern
from truthdeck.core.search.result import Lead
from truthdeck.core.text import counted
from truthdeck.tui.code import listing
from truthdeck.tui.search.rows import path_label, spans_in
from truthdeck.tui.text import HEADING, INFO, MUTED, WARN, line, lines, marked, text


@lru_cache(4)
def in_context(
    hit: Hit, around: tuple[Line, ...], pattern: Pattern | None, width: int, height: int
) -> Content:
    """A hit is shown a third of the way down, and a section at the top."""
    now = next((one for one in around if one.number == hit.line), None)
    is_same = now and (hit.heading is not None or "…" in hit.text or now.text == hit.text)
    warning = None if is_same else text(("! The file has changed since the search.", WARN))

    def mark(code: Content) -> Content:
        return marked(code, spans_in(code.plain, hit, pattern))

    above = 0 if hit.heading is not None else height // 3
    first = max(sum(one.number < hit.line for one in around) - above, 0)
    return lines(warning, *listing(around, hit.path, width, [hit.line], mark)[first:])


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
