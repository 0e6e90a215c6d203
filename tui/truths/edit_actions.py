"""The Truths pane's actions that write. Each asks what it must, then runs one core operation."""

from collections.abc import Callable

from truthdeck.core.text import counted
from truthdeck.core.truths.editing import operations
from truthdeck.core.truths.editing.new_registry import DEFAULT_NAME, start_registry, started
from truthdeck.core.truths.editing.operations import Edited
from truthdeck.core.truths.editing.renumber import renumber
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.truths.registry.lookup import main_registry, near_duplicates
from truthdeck.core.truths.rendering.sync import Rendering, sync
from truthdeck.core.workspace.discovery import discover
from truthdeck.tui.jobs import Job
from truthdeck.tui.pane import Pane
from truthdeck.tui.text import MUTED, line, lines, sentence
from truthdeck.tui.truths.actions import ACTIONS
from truthdeck.tui.widgets.dialogs import Choose, Confirm, Option


class EditActions(Pane):
    """The base class of the Truths pane. Forms are imported on first use, as they load slowly."""

    NAME = "truths"
    ACTIONS = ACTIONS

    _last_write: Job | None = None

    @property
    def selected(self) -> Truth | None:
        raise NotImplementedError

    def after_edit(self, edited: Edited, settles: bool) -> None:
        """`settles` is whether the edit finishes the review of its truth."""
        raise NotImplementedError

    def action_add(self) -> None:
        from truthdeck.tui.truths.forms import add_form

        library = self.snapshot.library

        def open_form(registry: str) -> None:
            add_form(library, registry, {}).open(self._report)

        if len(library.registries) < 2:
            open_form(library.registries[0].name if library.registries else DEFAULT_NAME)
            return
        options = [
            Option(
                each.name,
                " · ".join(dict.fromkeys([each.title, each.name])),
                counted(len(each.truths), "truth"),
            )
            for each in library.registries
        ]
        start = self.selected.registry if self.selected else main_registry(library).name
        Choose("Add to which registry?", options, start).open(open_form)

    def action_import(self) -> None:
        from truthdeck.core.truths.importing.candidates import Candidates, find_candidates
        from truthdeck.tui.truths.import_dialog import ImportDialog

        library = self.snapshot.library

        def show(found: Candidates) -> None:
            if found.listed:
                ImportDialog(library, found).open(self._report)
            else:
                self.tell(" ".join([found.why_none, str(found.scope), *map(str, found.problems)]))

        self.tell("Reading the project's rules and decisions…")
        self.jobs.start(lambda job: find_candidates(library), show, group="import")

    def action_edit(self) -> None:
        from truthdeck.tui.truths.forms import edit_form

        if truth := self.selected:
            edit_form(self.snapshot.library, truth).open(self._report)

    def action_verify(self) -> None:
        self._write_selected(operations.verify, settles=True)

    def action_promote(self) -> None:
        self._write_selected(operations.promote)

    def action_confirm(self) -> None:
        self._write_selected(operations.confirm, settles=True)

    def action_follow(self) -> None:
        self._write_selected(lambda library, truth: operations.fix_evidence(library, [truth]))

    def action_deprecate(self) -> None:
        if not (truth := self.selected):
            return

        def chosen(successor: str) -> None:
            self._write(lambda library: operations.deprecate(library, truth, successor), True)

        library = self.snapshot.library
        candidates = {
            each.id: Option(each.id, f"{each.id}  {each.summary[:200]}")
            for each in (*near_duplicates(library, truth.statement), *library.truths)
            if each.id not in ("", truth.id) and each.status != "deprecated"
        }
        options = [Option("", "Nothing replaces it"), *candidates.values()]
        Choose(f"Deprecate {truth.name}: what replaces it?", options).open(chosen)

    def action_renumber(self) -> None:
        from truthdeck.tui.widgets.form import Entry, Form, Values

        if not (truth := self.selected):
            return
        library = self.snapshot.library
        entry = Entry("to", "New id", placeholder="Leave empty for the next free one")

        def submit(values: Values) -> Edited:
            return renumber(library, truth, values["to"].strip() or None)

        Form(f"Renumber {truth.name}", [entry], submit).open(self._report)

    def action_undo(self) -> None:
        self._write(operations.undo)

    def action_init(self) -> None:
        from truthdeck.tui.widgets.form import Entry, Form, Values

        root = self.session.root
        name = "registries/new.yaml" if self.snapshot.library.registries else DEFAULT_NAME
        entries = [Entry("path", "File", name), Entry("title", "Title", placeholder="Optional")]

        def submit(values: Values) -> Edited:
            path = start_registry(root, values["path"].strip(), values["title"].strip())
            return started(path, root, discover(root, self.snapshot.settings).registries)

        Form("Start a registry", entries, submit).open(self._report)

    def action_sync(self, overwrite: bool = False) -> None:
        library = self.snapshot.library
        self.jobs.start(lambda job: sync(library, overwrite=overwrite), self._synced)

    def _synced(self, renderings: list[Rendering]) -> None:
        if problems := [f"Not rendered: {each.problem}" for each in renderings if each.problem]:
            self.tell("\n".join(problems), "error")
        elif written := [each.path for each in renderings if each.state == "written"]:
            self.tell(f"Wrote {', '.join(written)}")
        elif all(each.is_current for each in renderings):
            self.tell(f"{counted(len(renderings), 'rendering')} up to date")
        if foreign := [line(each.path, "bold") for each in renderings if each.state == "foreign"]:
            warning = ("truthdeck did not generate this. Its text would be lost.", MUTED)
            question = Confirm("Replace it with the rendered truths?", lines(*foreign, warning))
            question.open(lambda _: self.action_sync(overwrite=True))
        self.session.rescan()

    def _write_selected(
        self, operation: Callable[[Library, Truth], Edited], *, settles: bool = False
    ) -> None:
        if truth := self.selected:
            self._write(lambda library: operation(library, truth), settles)

    def _write(self, operation: Callable[[Library], Edited], settles: bool = False) -> None:
        library, earlier = self.snapshot.library, self._last_write

        def work(job: Job) -> Edited:
            # Writes run in the order of the key presses, so that an undo follows its edit.
            if earlier:
                earlier.finished.wait()
            return operation(library)

        self._last_write = self.jobs.start(work, lambda edited: self._report(edited, settles))

    def _report(self, edited: Edited, settles: bool = False) -> None:
        message = sentence(edited.message)
        if len(edited.truths) > 1 and all(not truth.last_verified for truth in edited.truths):
            message += f"  ({self.key('review')} reviews them, {self.key('undo')} undoes)"
        elif edited.changed and edited.truths:
            message += f"  ({self.key('undo')} undoes)"
        message = "\n".join([message, *edited.warnings[:3]])
        self.tell(message, "warning" if edited.warnings else "information")
        self.after_edit(edited, settles)
        self.session.rescan()
