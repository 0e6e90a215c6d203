"""The dialogs that list every finding, and that compose an agent's context."""

from truthdeck.core.text import counted
from truthdeck.core.truths.health.findings import Finding
from truthdeck.core.truths.health.report import Health
from truthdeck.core.truths.rendering.agent_context import Context, compose
from truthdeck.tui.pane import Pane
from truthdeck.tui.text import text
from truthdeck.tui.truths.rows import kind_of, mark_of
from truthdeck.tui.widgets.dialogs import Choose, Confirm, Option
from truthdeck.tui.widgets.form import Entry, Form, Values

_PREVIEWED_CHARACTERS = 20_000
_LAST_AGENT = "truths.agent"


def findings_dialog(health: Health) -> Choose[Finding]:
    options = [
        Option(
            each,
            f"{mark_of(each)[0]} {each.truth.name if each.truth else each.path} {each.message}",
            kind_of(each),
        )
        for each in sorted(health.findings, key=lambda each: each.severity)
    ]
    return Choose(
        f"{counted(health.errors, 'error')}, {counted(health.warnings, 'warning')}", options
    )


def offer_context(pane: Pane) -> None:
    root, memory = pane.session.root, pane.session.memory
    typed = ""

    def submit(values: Values) -> Context:
        nonlocal typed
        typed = values["agent"].strip()
        return compose(root / typed, root)

    def preview(context: Context) -> None:
        memory.keep(_LAST_AGENT, typed)
        whole = context.document
        shown = whole[:_PREVIEWED_CHARACTERS] + ("…" if len(whole) > _PREVIEWED_CHARACTERS else "")
        question = Confirm("Copy this context?", text(shown, "\n", str(context.scope)))
        question.open(lambda _: pane.copy(whole, "the context"))

    entry = Entry("agent", "Agent's file", memory.recall(_LAST_AGENT) or "", "agents/reviewer.yaml")
    Form("Compose an agent's context", [entry], submit).open(preview)
