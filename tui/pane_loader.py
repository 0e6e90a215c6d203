"""The four panes by name. Each is imported on first use, which keeps the first frame quick."""

from importlib import import_module

from truthdeck.tui.actions import APP_ACTIONS, LIST_ACTIONS, Action
from truthdeck.tui.pane import Pane

PANES = ("truths", "board", "search", "chat")


def pane_class(name: str) -> type[Pane]:
    found: type[Pane] = getattr(import_module(f"truthdeck.tui.{name}.pane"), f"{name.title()}Pane")
    return found


def actions_of(group: str) -> tuple[Action, ...]:
    """The action table of a pane, of `app` or of `list`. Empty for any other name."""
    if group in PANES:
        return pane_class(group).ACTIONS
    return {"app": APP_ACTIONS, "list": LIST_ACTIONS}.get(group, ())
