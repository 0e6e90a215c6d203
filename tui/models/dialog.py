"""Download, evaluate, promote and switch models without leaving the app."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.evaluation.gate_checks import Decision
from truthdeck.core.evaluation.overview import Listing, Overview, overview
from truthdeck.core.evaluation.report import Report
from truthdeck.core.evaluation.sets import own_file
from truthdeck.core.evaluation.suite import Inputs, Suite, own_suite, shipped_suite
from truthdeck.core.models import catalogue, pull
from truthdeck.core.models.load import missing, pinned
from truthdeck.core.models.model import OnProgress, Progress
from truthdeck.core.settings import Settings
from truthdeck.core.text import relative
from truthdeck.core.workspace.discovery import discover
from truthdeck.tui.jobs import Jobs
from truthdeck.tui.models import display
from truthdeck.tui.text import BAD, GOOD, WARN, joined, line, lines, offer, text
from truthdeck.tui.widgets.detail import Drawing, Drawn
from truthdeck.tui.widgets.dialogs import Confirm, Dialog, Reader
from truthdeck.tui.widgets.form import Entry, Form, Values
from truthdeck.tui.widgets.rows import RowList

T = TypeVar("T")

_WORK = "work"
_ROWS_SHOWN = 7


class ModelsDialog(Dialog[str]):
    """Closes with the model that the chat should use from now on, or None for no change."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "use", "use", priority=True),
        Binding("enter,d", "download", "download", priority=True),
        Binding("e", "evaluate", "evaluate"),
        Binding("p", "promote", "promote"),
        Binding("a", "add", "add"),
        Binding("u", "rollback", show=False),
        Binding("s", "switch_set", show=False),
        Binding("escape", "stop", "stop"),
        Binding("escape", "cancel", "close"),
    ]
    DEFAULT_CSS = """
    ModelsDialog {
        & #detail { padding: 0 1; min-height: 7; }
        & #status { padding: 0 1; min-height: 2; }
    }
    """

    def __init__(self, root: Path, settings: Settings, current_spec: str) -> None:
        super().__init__("Models")
        self._root = root
        self._settings = settings
        self._current = catalogue.canonical(current_spec)
        self._changed = False
        self._named = [catalogue.NO_MODEL, self._current]
        self._own_file = own_file(root, settings)
        self._uses_own_set = False
        self._working = False
        self._promoted = False
        self._message: Content | None = None
        self._rows: RowList[Listing] = RowList(self._draw_row, lambda listing: listing.choice.spec)
        self._detail, self._status = Drawn(id="detail"), Drawn(id="status")
        self._detail.add_class("panel")
        self._jobs = Jobs(self)

    def body(self) -> Iterable[Widget]:
        return self._rows, self._detail, self._status

    def on_mount(self) -> None:
        self._rows.styles.height = len(catalogue.CATALOGUE) + 1
        self._finish()
        self._list(self._current)

    def on_unmount(self) -> None:
        self._jobs.cancel(_WORK)

    def on_row_list_highlighted(self) -> None:
        if listing := self._rows.selected:
            in_use = listing.choice.spec == self._current
            self._detail.border_title = line(listing.choice.name)
            self._detail.show(partial(display.detail, listing, in_use))
        self.refresh_bindings()

    def on_row_list_chosen(self) -> None:
        for name, act in (("use", self.action_use), ("download", self.action_download)):
            if self.check_action(name, ()):
                act()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if self._working or action == "stop":
            return self._working and action == "stop"
        listing = self._rows.selected
        if action == "rollback":
            return self._promoted
        if action == "download":
            return bool(listing and listing.download_bytes)
        return action not in ("use", "evaluate", "promote") or bool(listing and listing.here)

    def action_use(self) -> None:
        if cause := missing(self._spec):
            self._fail(cause)
        else:
            self.dismiss(self._spec)

    def action_cancel(self) -> None:
        self.dismiss(self._current if self._changed else None)

    def action_stop(self) -> None:
        self._jobs.cancel(_WORK)
        self._finish(text(("Stopped.", WARN)))

    def action_switch_set(self) -> None:
        if os.path.exists(self._own_file):
            self._uses_own_set = not self._uses_own_set
            self._finish()
        else:
            name = relative(self._own_file, self._root)
            self._fail(f"There is no {name} yet. Confirming an answer in the chat starts it")

    def action_download(self) -> None:
        spec = self._spec
        self._work("Asking the hub", lambda _: pull.plan(spec), self._confirm_download)

    def action_add(self) -> None:
        def found(values: Values) -> pull.Pull | str:
            spec = values["model"].strip()
            if catalogue.is_server(spec) and not pull.is_on_the_hub(spec):
                return pinned(spec)
            return pull.plan(str(self._root / spec) if os.path.isfile(self._root / spec) else spec)

        def added(model: pull.Pull | str) -> None:
            if isinstance(model, str):
                self._named.append(model)
                self._list(model)
            else:
                self._confirm_download(model)

        example = "OWNER/REPOSITORY, FILE.gguf or http://localhost:11434"
        entries = [Entry("model", "Model", placeholder=example)]
        Form("Add a model", entries, found).open(added)

    def action_evaluate(self) -> None:
        spec, bar = self._spec, self._settings.model

        def run(on_progress: OnProgress) -> Report:
            from truthdeck.core.evaluation import results
            from truthdeck.core.evaluation.run import Trial, evaluate

            report = evaluate(Trial(pinned(spec)), self._suite("dev"), on_progress)
            results.store(report)
            return report

        def show(report: Report) -> None:
            self._read(report, partial(display.report_text, report, bar))

        self._work("Reading the golden set", run, show)

    def action_promote(self) -> None:
        spec, bar = self._spec, self._settings.model

        def run(on_progress: OnProgress) -> Decision:
            from truthdeck.core.evaluation import gate

            return gate.promote(spec, self._suite("test"), bar, on_progress=on_progress)

        def show(decision: Decision) -> None:
            if decision.promoted:
                self._current, self._changed = decision.report.model, True
            self._read(decision.report, partial(display.decision_text, decision))

        self._work("Reading the golden set", run, show)

    def action_rollback(self) -> None:
        def run(_: OnProgress) -> tuple[str, str]:
            from truthdeck.core.evaluation import active, gate

            return gate.rollback(), active.choose().spec

        def show(undone: tuple[str, str]) -> None:
            said, self._current = undone
            self._changed = True
            self._finish(line(f"✓ {said}", GOOD))
            self._list(self._current)

        question = text("Undo the last promotion, and use the model that was active before it?")
        Confirm("Roll back", question).open(lambda _: self._work("Rolling back", run, show))

    @property
    def _spec(self) -> str:
        assert self._rows.selected
        return self._rows.selected.choice.spec

    def _draw_row(self, listing: Listing, width: int) -> Content:
        return display.row(listing, listing.choice.spec == self._current, width)

    def _list(self, select: str | None = None) -> None:
        def show(found: Overview) -> None:
            self._rows.styles.height = min(len(found.models), _ROWS_SHOWN)
            self._rows.show(found.models)
            self._rows.select(select)
            self._promoted = found.promoted
            if found.problems:
                self._message = line(f"▲ {found.problems[0]}", WARN)
            if not self._working:
                self._show_status()

        self._jobs.start(lambda _: overview(*self._named), show, self._fail, group="list")

    def _suite(self, split: str) -> Suite:
        if not self._uses_own_set:
            return shipped_suite(split)
        layout = discover(self._root, self._settings)
        project = Inputs(self._root, self._settings, layout.registries, layout.stores)
        return own_suite([self._own_file], project)

    def _confirm_download(self, planned: pull.Pull) -> None:
        def fetched(_: Path) -> None:
            self._changed |= planned.name == self._current
            self._finish(line(f"✓ {planned.name} is ready", GOOD))
            self._list(planned.name)

        def start() -> None:
            self._work(f"Getting {planned.name}", partial(pull.carry_out, planned), fetched)

        if planned.remotes:
            Confirm("Download", display.download_question(planned)).open(lambda _: start())
        else:
            start()

    def _read(self, report: Report, drawing: Drawing) -> None:
        self._list()
        self.app.push_screen(Reader(f"{report.name} on {report.golden}", drawing))

    def _work(self, label: str, work: Callable[[OnProgress], T], done: Callable[[T], None]) -> None:
        def finish(result: T) -> None:
            self._finish()
            done(result)

        self._working = True
        self._show_progress(Progress(label))
        self.refresh_bindings()
        self._jobs.start(
            lambda job: work(job.progress(self._show_progress)), finish, self._fail, group=_WORK
        )

    def _show_progress(self, progress: Progress) -> None:
        self._status.show(partial(display.progress_line, progress, offer("esc", "stops")))

    def _fail(self, message: str) -> None:
        self._finish(line(f"✗ {message}", BAD))

    def _finish(self, message: Content | None = None) -> None:
        """Accept keys again, and show how the work ended."""
        self._working, self._message = False, message
        self._show_status()

    def _show_status(self) -> None:
        used = relative(self._own_file, self._root) if self._uses_own_set else "shipped"
        more = [offer("s", f"golden set: {used}")]
        if self._promoted:
            more.append(offer("u", "roll back"))
        self._status.show(lines(self._message or text(), joined("  ", more)))
        self.refresh_bindings()
