"""Figures as bars and as columns. Both start from zero, so that lengths can be compared."""

from collections.abc import Sequence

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
    """A series of values from zero up, with `peak` at the top of the axis and its ends named."""
    room = width - len(peak) - 2
    step = max(min(room // len(values), _WIDEST_COLUMN), 1)
    # Where there are more values than cells, a cell shows the highest of those that share it.
    shared = -(-len(values) // max(room, 1))
    heights = [max(values[at : at + shared]) for at in range(0, len(values), shared)]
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
