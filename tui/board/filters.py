"""The filters on offer for a board, and what to say when nothing is left to show."""

from collections import Counter
from functools import partial

from textual.content import Content

from truthdeck.core.board.state import Board
from truthdeck.core.text import counted, one_line
from truthdeck.tui.board.health import KeyOf, hint
from truthdeck.tui.board.view import View
from truthdeck.tui.text import MUTED, line, lines, text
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


def emptiness(view: View, key_of: KeyOf) -> Content:
    board, offer = view.board, partial(hint, key_of)

    if not board.stores:
        title = "No scorekeeper store was found."
        why = (
            "Looked for .scorekeeper/ in this folder, below it, and above it in this repository."
            " `scorekeeper init` makes one, and its hooks then record what an agent commits to."
            " It shows here as soon as it exists."
        )
        return _said(title, why, offer("legend", "explains what will be drawn"))
    if board.commitments:
        title = f"None of the {counted(len(board.commitments), 'commitment')} matches the filter."
        return _said(title, f"Filter: {view.wanted}", offer("now", "clears it"))
    if only := next((store for store in board.stores if store.scoreboard_only), None):
        title = f"{only.name} holds only scoreboard.md."
        why = "It was kept by hand, or checked in without its records. truthdeck never replaces it."
        return _said(title, why, offer("open", "opens it"))
    if board.as_of:
        return _said("Nothing had been committed to yet.", "", offer("later", "steps on"))
    folders = ", ".join(f"{store.name}/commitments/" for store in board.stores)
    if any(store.records.malformed for store in board.stores):
        return _said(
            "No record could be read.", f"Looked in {folders}", offer("open", "opens the first")
        )
    return _said(
        "Nothing is committed to yet.", f"Watching {folders}", offer("assert", "asserts a claim")
    )


def _said(title: str, why: str, offer: Content) -> Content:
    return lines(line(title, "bold"), line(why, MUTED) if why else None, text(), offer)


def _term(name: str, value: str) -> str:
    return f'{name}:"{value}"' if " " in value else f"{name}:{value}"
