"""What a user can do in the Truths pane."""

from collections.abc import Callable

from truthdeck.core.truths.registry.library import Truth
from truthdeck.tui.actions import Action
from truthdeck.tui.truths.health_lookup import TruthStatus

ACTIONS = (
    Action("search", "slash", "Search as you type", "search"),
    Action("review", "r", "Review each truth that needs a look", "review"),
    Action("follow", "M", "Follow evidence that has moved", "follow", yields=True),
    Action("confirm", "P", "Verify a tentative truth and promote it", "confirm", yields=True),
    Action("verify", "v", "Verify: it still holds today", "verify"),
    Action("next", "n", "Go to the next truth that needs a look", "next"),
    Action("edit", "e", "Edit the truth in a form", "edit"),
    Action("add", "a", "Add a truth", "add"),
    Action(
        "import",
        "I",
        "Import rules from AGENTS.md, decision records and the like",
        "import",
        yields=True,
    ),
    Action("promote", "p", "Promote a tentative truth to current", "promote"),
    Action("across", "x", "Go to the commitment on the same pin", "board"),
    Action("deprecate", "d", "Deprecate the truth, and name its successor", "deprecate"),
    Action("filter", "f", "Filter by status, scope, tag, registry or health", "filter"),
    Action("undo", "u", "Undo the latest edit", "undo"),
    Action("open", "o", "Open the truth in $EDITOR", "open"),
    Action("open_evidence", "O", "Open its evidence, or the line that fails a check, in $EDITOR"),
    Action("previous", "N", "Go to the previous truth that needs a look"),
    Action("successor", "s", "Go to the truth that replaces this one"),
    Action("needs_look", "l", "List only what needs a look, or all again"),
    Action("match", "ctrl+t,m", "Choose how words match: typos, a phrase, any word"),
    Action("renumber", "R", "Give the truth a new id"),
    Action("findings", "c", "List every finding of the health check"),
    Action("sync", "S", "Render the registries as Markdown for agents"),
    Action("context", "C", "Compose an agent's context"),
    Action("copy", "y", "Copy the truth with its id"),
    Action("init", "i", "Start a registry"),
    Action("clear", "escape", "Leave the review, or clear the filters, then the search"),
)

_ON_A_TRUTH: dict[str, Callable[[Truth, TruthStatus], object]] = {
    "verify": lambda truth, _: truth.status != "deprecated",
    "promote": lambda truth, _: truth.status in ("tentative", None),
    "deprecate": lambda truth, _: truth.status != "deprecated" or not truth.superseded_by,
    "successor": lambda truth, _: truth.successors,
    "across": lambda truth, status: status.shared_pins(truth),
    "open_evidence": lambda truth, status: status.places(truth),
    "follow": lambda truth, status: any(each.moved_to for each in status.evidence(truth)),
    "confirm": lambda truth, _: truth.status in ("tentative", None),
    **dict.fromkeys(("edit", "renumber", "copy"), lambda truth, _: True),
}


def applies(action: str, truth: Truth | None, status: TruthStatus, reviewing: bool) -> bool:
    """Whether an action has anything to act on. The hints show only those that have."""
    library = status.library
    if action in _ON_A_TRUTH:
        return bool(truth and _ON_A_TRUTH[action](truth, status))
    if action == "open":
        return bool(truth or library.problems)
    if action == "next" and reviewing:
        return truth is not None
    if action in ("next", "previous"):
        return reviewing or bool(status.needing_look)
    if action in ("add", "import"):
        return not reviewing
    if action in ("search", "review", "filter"):
        return bool(library.truths) and not reviewing
    return bool(library.registries) or action not in ("undo", "sync", "findings")
