"""The dialog that previews and installs the hooks."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.agents.setup.installer import Plan, plan_setup
from truthdeck.core.agents.setup.scorekeeper_config import destination
from truthdeck.core.agents.setup.scorekeeper_options import BACKENDS, GATES, LOCAL_URL, Recording
from truthdeck.core.workspace.project import Project
from truthdeck.tui.board.write_dialog import PreviewedForm
from truthdeck.tui.jobs import Jobs
from truthdeck.tui.text import BAD, GOOD, HEADING, KEY, MUTED, WARN, hanging, line, lines, text
from truthdeck.tui.widgets.detail import Detail
from truthdeck.tui.widgets.dialogs import Choose, Dialog, Option
from truthdeck.tui.widgets.form import Entry, Values

_DIFF_STYLES = {"+": GOOD, "-": BAD}


class InstallDialog(Dialog[Plan]):
    """Closes with the plan once it has been applied."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "install", "install"),
        Binding("enter", "pick_first_backend", "pick a backend"),
        Binding("b", "pick_backend", "backend"),
        Binding("t", "pick_gate", "gate"),
        Binding("escape", "cancel", "cancel"),
    ]

    def __init__(self, root: Path, gate: str) -> None:
        super().__init__("Install the hooks")
        self._root = root
        self._recording = Recording(gate=gate)
        self._plan: Plan | None = None
        self._writing = self._needs_backend = False
        self._detail = Detail(text(("Looking at the agents' settings…", MUTED)))
        self._jobs = Jobs(self)

    def body(self) -> Iterable[Widget]:
        yield self._detail

    def on_mount(self) -> None:
        self._preview(self._recording)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        ready = self._plan is not None and bool(self._plan.changes or self._plan.store)
        allowed = {
            "install": ready and not self._needs_backend,
            "pick_first_backend": self._needs_backend,
        }
        return not self._writing and allowed.get(action, True)

    def action_install(self) -> None:
        plan, self._writing = self._plan, True
        assert plan is not None
        plan.problems.clear()  # Those were shown. Any that remain are failures to write.
        self._jobs.start(lambda job: plan.apply(), lambda _: self.dismiss(plan), self._failed)

    def action_pick_gate(self) -> None:
        options = [Option(name, meaning, name) for name, meaning in GATES.items()]
        dialog = Choose("scorekeeper's gate", options, self._recording.gate)
        dialog.open(lambda gate: self._preview(replace(self._recording, gate=gate)))

    def action_pick_first_backend(self) -> None:
        """With no backend scorekeeper would record nothing, so Enter asks for one first."""
        self.action_pick_backend(without="auto")

    def action_pick_backend(self, without: str = "") -> None:
        now = self._recording

        def local(values: Values) -> Recording:
            recording = replace(now, backend="local", url=values["url"], model=values["model"])
            recording.config()  # Raises if the address is wrong.
            return recording

        def chosen(backend: str) -> None:
            if backend == "local":
                entries = [
                    Entry("model", "Model", now.model, "its name on the server"),
                    Entry("url", "Address", now.url or LOCAL_URL),
                ]
                PreviewedForm("Local server", entries, local).open(self._preview)
            else:
                self._preview(Recording(backend, gate=now.gate))

        options = [
            Option(name, meaning, name) for name, meaning in BACKENDS.items() if name != without
        ]
        Choose("Where scorekeeper sends turns", options, now.backend).open(chosen)

    def _preview(self, recording: Recording) -> None:

        def work(_: object) -> tuple[Plan, bool]:
            plan = plan_setup(Project(self._root), hooks=recording)
            records = recording.backend != "auto" or destination(self._root, recording)[0]
            return plan, not records

        self._recording, self._plan = recording, None
        self._jobs.start(work, lambda result: self._show(*result), self._failed, group="plan")

    def _show(self, plan: Plan, needs_backend: bool) -> None:
        self._plan, self._needs_backend = plan, needs_backend
        self._detail.show(partial(_plan_text, plan, self._recording))
        self.refresh_bindings()

    def _failed(self, message: str) -> None:
        self._writing, self._plan = False, None
        self._detail.show(line(f"✗ {message}", BAD))
        self.refresh_bindings()


def _plan_text(plan: Plan, recording: Recording, width: int) -> Content:
    def item(head: str, style: str, body: Content) -> Content:
        return hanging(text((head, style)), body, width)

    rows = [item("Backend  ", KEY, line(BACKENDS[recording.backend]))]
    if recording.backend != "none":
        rows.append(item("Gate     ", KEY, line(f"{recording.gate}: {GATES[recording.gate]}")))
    rows.append(text())
    rows += (item("✗ ", BAD, line(str(problem), BAD)) for problem in plan.problems)
    rows += (item("! ", WARN, line(warning, WARN)) for warning in plan.warnings)
    rows += (item("· ", MUTED, line(note)) for note in plan.notes)
    rows += [
        text(),
        text(("Will be written" if plan.changes else "No file needs to change", HEADING)),
    ]
    for change in plan.changes:
        rows.append(
            item("  ", "", text(line(change.path, "bold"), " ", line(change.summary, MUTED)))
        )
    for change in (change for change in plan.changes if change.diff):
        rows += [text(), line(change.path, HEADING)]
        rows += (text((each, _DIFF_STYLES.get(each[:1], MUTED))) for each in change.diff)
    return lines(*rows)
