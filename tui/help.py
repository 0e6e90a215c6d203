"""The help and the command palette, both drawn from the action tables."""

from textual.app import App
from textual.content import Content

from truthdeck.tui.actions import keys_of
from truthdeck.tui.pane_loader import PANES, actions_of
from truthdeck.tui.text import HEADING, KEY, MUTED, fitted, hanging, lines, text
from truthdeck.tui.widgets.dialogs import Choose, Option, Reader

_KEY_COLUMN = 16
_IN_A_FIELD = "In a text field, letters and digits are typed. Esc leaves it, and other keys work."


def help_dialog(app: App[None], pane: str) -> Reader:
    def draw(width: int) -> Content:
        rows = []
        for group, title in ((pane, pane.title()), ("list", "Lists"), ("app", "Everywhere")):
            rows.append(text((title, HEADING)))
            for action in actions_of(group):
                keys = keys_of(app, group, action)
                label = text((" ".join(keys), KEY) if keys else ("palette", MUTED))
                column = fitted(label, max(min(_KEY_COLUMN, width // 4), label.cell_length + 1))
                rows.append(hanging(column, text(action.help), width))
            rows.append(text())
        return lines(*rows, text((_IN_A_FIELD, MUTED)))

    return Reader("Keys", draw)


def palette_dialog(app: App[None], pane: str) -> Choose[tuple[str, str]]:
    """Every action as (group, name), those of the current pane first."""
    groups = (pane, "app", *(name for name in PANES if name != pane))
    options = [
        Option(
            (group, action.name),
            action.help if group == "app" else f"{group.title()}: {action.help}",
            next(iter(keys_of(app, group, action)), ""),
        )
        for group in groups
        for action in actions_of(group)
        if (group, action.name) != ("app", "palette")
    ]
    return Choose("Commands", options)
