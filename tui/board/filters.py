"""The filter terms that the pane offers for a board."""

from collections import Counter

from truthdeck.core.board.state import Board
from truthdeck.core.text import one_line
from truthdeck.tui.widgets.dialogs import Option


def filter_options(board: Board) -> list[Option[str]]:
    """Each term that would find something, with how much."""
    names = ("status", "mark", "kind", "source", "topic", "session", "store")
    counts: dict[str, Counter[str]] = {name: Counter() for name in names}
    for c in board.commitments:
        store = board.store_of(c)
        status = [c.status, "live"] if c.live else [c.status]
        values = status, store.marks(c), [c.kind], [c.source], c.topics, [c.session], [store.label]
        for name, found in zip(names, values, strict=True):
            counts[name].update(filter(None, found))
    terms = ((_term(name, value), n) for name in names for value, n in counts[name].most_common())
    return [Option(term, term, f"{count:,}") for term, count in terms]


def toggled(typed: str, term: str) -> str:
    """The typed filter with a term added, or without it if it was there."""
    padded = f" {typed} "
    return one_line(padded.replace(f" {term} ", " ") if f" {term} " in padded else padded + term)


def _term(name: str, value: str) -> str:
    return f'{name}:"{value}"' if " " in value else f"{name}:{value}"
