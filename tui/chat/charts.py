"""Figures as bars and as columns. Both start from zero, so that lengths can be compared."""

from collections.abc import Sequence
from datetime import date

from textual.content import Content

from truthdeck.tui.text import ACCENT, INFO, MUTED, line, lines, spread, text

_BAR = "▆"
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_HEIGHT = 4
_WIDEST_COLUMN = 4


def bars(values: Sequence[float | None], width: int) -> list[Content]:
    """One bar for each value. Negative ones run to the left of an axis."""
    known = [0, *(value for value in values if value is not None)]
    low, high = min(known), max(known)
    # The axis and rounding take up to three cells.
    scale = (width - 3 * (low < 0)) / ((high - low) or 1)

    def length(value: float) -> int:
        return max(round(value * scale), 1) if value > 0 else 0

    drawn = []
    for value in values:
        left = (_BAR * length(-(value or 0))).rjust(length(-low))
        drawn.append(
            text((left, INFO), ("│" * (low < 0), MUTED), (_BAR * length(value or 0), ACCENT))
        )
    return drawn


def columns(labels: Sequence[str], values: Sequence[float], peak: str, width: int) -> Content:
    """Values over the periods in `labels`, with `peak` on the axis. Empty periods stay empty."""
    room = max(width - len(peak) - 2, 1)
    places = [_place(label) for label in labels]
    first_place = min(places)
    periods = max(places) - first_place + 1
    step = max(min(room // periods, _WIDEST_COLUMN), 1)
    # Where there are more periods than cells, a cell shows the highest of those that share it.
    heights = [0.0] * min(periods, room)
    for place, value in zip(places, values, strict=True):
        cell = (place - first_place) * len(heights) // periods
        heights[cell] = max(heights[cell], value)
    top = max(heights) or 1
    eighths = [max(round(8 * _HEIGHT * value / top), 1) if value else 0 for value in heights]
    rows = []
    for level in reversed(range(_HEIGHT)):
        blocks = (_EIGHTHS[min(max(height - 8 * level, 0), 8)] for height in eighths)
        drawn = "".join((block * max(step - 1, 1)).ljust(step) for block in blocks)
        mark = {_HEIGHT - 1: f"{peak} ┤", 0: "0 ┤"}.get(level, "│")
        rows.append(text((mark.rjust(len(peak) + 2), MUTED), (drawn, ACCENT)))
    first, last = line(labels[0], MUTED), line(labels[-1], MUTED)
    length = max(step * len(heights) - (step > 1), first.cell_length + last.cell_length + 1)
    return lines(*rows, spread(first, last, min(length, room)).pad_left(len(peak) + 2))


def _place(period: str) -> int:
    """The position of an hour, day, week, month, quarter or year in its sequence."""
    if period.endswith(":00"):
        return int(period.removesuffix(":00"))
    year, _, part = period.partition("-")
    if "-" in part:
        return date.fromisoformat(period).toordinal()
    if part.startswith("W"):
        return date.fromisoformat(period).toordinal() // 7
    if part.startswith("Q"):
        return 4 * int(year) + int(part[1:])
    return 12 * int(year) + int(part) if part else int(year)
