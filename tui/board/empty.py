"""The timeline's empty-state message."""

from textual.content import Content

from truthdeck.core.text import counted
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.board.banner import KeyOf
from truthdeck.tui.board.view_model import View
from truthdeck.tui.text import MUTED, line, lines, offer, text

_WHAT_HOOKS_DO = (
    "Hooks let truthdeck deny an agent's edit that breaks a truth, check its empty searches, and"
    " record what it commits to. All of that shows here as it happens."
)
_NO_STORE = "No scorekeeper store was found in this project."


def empty_message(view: View, snapshot: Snapshot, key_of: KeyOf) -> Content:
    title, why, action, effect = _explain(view, snapshot)
    return lines(line(title, "bold"), line(why, MUTED), text(), offer(key_of(action), effect))


def _explain(view: View, snapshot: Snapshot) -> tuple[str, str, str, str]:
    board = view.board
    if view.wanted and (board.commitments or view.activity.events):
        title = f"None of the {counted(len(board.commitments), 'commitment')} matches the filter."
        return title, f"Filter: {view.wanted}", "now", "clears it"
    if only := next((store for store in board.stores if store.scoreboard_only), None):
        why = "It was kept by hand, or checked in without its records. truthdeck never replaces it."
        return f"{only.name} holds only scoreboard.md.", why, "open", "opens it"
    if board.as_of:
        return "Nothing had been committed to yet.", "", "later", "steps forward"
    folders = ", ".join(f"{store.name}/commitments/" for store in board.stores)
    if any(store.records.malformed for store in board.stores):
        return "No record could be read.", f"Looked in {folders}", "open", "opens the first"
    if not (snapshot.hooks.agents or snapshot.hooks.scorekeeper):
        title = "Nothing is committed to yet." if board.stores else _NO_STORE
        return title, _WHAT_HOOKS_DO, "install", "previews and installs the hooks"
    if not board.stores:
        why = f"What the hooks do will show here. {_NO_STORE}"
        return "Waiting for an agent session.", why, "install", "sets up scorekeeper too"
    return "Nothing is committed to yet.", f"Watching {folders}", "assert", "asserts a claim"
