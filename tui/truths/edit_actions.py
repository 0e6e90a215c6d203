"""The pane's actions that write. Each asks what it must, then runs one operation of the core."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from truthdeck.core.text import counted
from truthdeck.core.truths.editing import operations
from truthdeck.core.truths.editing.new_registry import DEFAULT_NAME, start_registry, started
from truthdeck.core.truths.editing.operations import Edited
from truthdeck.core.truths.editing.renumber import renumber
from truthdeck.core.truths.registry.library import Library, Registry, Truth
from truthdeck.core.truths.registry.lookup import main_registry, near_duplicates
from truthdeck.core.truths.rendering.sync import Rendering, sync
from truthdeck.core.workspace.discovery import discover
from truthdeck.tui.jobs import Job
from truthdeck.tui.text import MUTED, line, lines
from truthdeck.tui.truths.forms import add_form, edit_form
from truthdeck.tui.widgets.dialogs import Choose, Confirm, Option
from truthdeck.tui.widgets.form import Entry, Form, Values

if TYPE_CHECKING:
    from truthdeck.tui.pane import Pane


class Curation:
    def __init__(self, pane: Pane, edited: Callable[[Edited, bool], None]) -> None:
        """`edited` hears of each edit, and whether it settles the truth for a review."""
        self._pane = pane
        self._edited = edited
        self._last_write: Job | None = None

    @property
    def _library(self) -> Library:
        return self._pane.snapshot.library

    def add(self, near: Truth | None) -> None:
        library = self._library

        def open_form(registry: Registry | None) -> None:
            if registry:
                self._pane.app.push_screen(add_form(library, registry), self._report)

        if len(library.registries) == 1:
            open_form(library.registries[0])
            return
        options = [
            Option(
                each,
                " · ".join(dict.fromkeys([each.title, each.name])),
                counted(len(each.truths), "truth"),
            )
            for each in library.registries
        ]
        start = library.registry_of(near) if near else main_registry(library)
        self._pane.app.push_screen(Choose("Add to which registry?", options, start), open_form)

    def edit(self, truth: Truth) -> None:
        self._pane.app.push_screen(edit_form(self._library, truth), self._report)

    def verify(self, truth: Truth) -> None:
        self._write(lambda library: operations.verify(library, truth), settles=True)

    def promote(self, truth: Truth) -> None:
        self._write(lambda library: operations.promote(library, truth))

    def deprecate(self, truth: Truth) -> None:
        def chosen(successor: str | None) -> None:
            if successor is not None:
                self._write(
                    lambda library: operations.deprecate(library, truth, successor), settles=True
                )

        likely = near_duplicates(self._library, truth.statement)
        candidates = {
            each.id: Option(each.id, f"{each.id}  {each.summary[:200]}")
            for each in (*likely, *self._library.truths)
            if each.id not in ("", truth.id) and each.status != "deprecated"
        }
        options = [Option("", "Nothing replaces it"), *candidates.values()]
        self._pane.app.push_screen(
            Choose(f"Deprecate {truth.name}: what replaces it?", options), chosen
        )

    def renumber(self, truth: Truth) -> None:
        library = self._library
        entry = Entry("to", "New id", placeholder="Leave empty for the next free one")

        def submit(values: Values) -> Edited:
            return renumber(library, truth, values["to"].strip() or None)

        self._pane.app.push_screen(Form(f"Renumber {truth.name}", [entry], submit), self._report)

    def undo(self) -> None:
        self._write(operations.undo)

    def init(self) -> None:
        root = self._pane.session.root
        name = "registries/new.yaml" if self._library.registries else DEFAULT_NAME
        entries = [Entry("path", "File", name), Entry("title", "Title", placeholder="Optional")]

        def submit(values: Values) -> Edited:
            path = start_registry(root, values["path"].strip(), values["title"].strip())
            return started(path, root, discover(root, self._pane.snapshot.settings).registries)

        self._pane.app.push_screen(Form("Start a registry", entries, submit), self._report)

    def sync(self, overwrite: bool = False) -> None:
        library = self._library
        self._pane.jobs.start(lambda job: sync(library, overwrite=overwrite), self._synced)

    def _synced(self, renderings: list[Rendering]) -> None:
        for problem in filter(None, (each.problem for each in renderings)):
            self._pane.tell(f"Not rendered: {problem}", "error")
        if written := [each.path for each in renderings if each.state == "written"]:
            self._pane.tell(f"Wrote {', '.join(written)}")
        elif all(each.is_current for each in renderings):
            self._pane.tell(f"{counted(len(renderings), 'rendering')} up to date")
        if foreign := [line(each.path, "bold") for each in renderings if each.state == "foreign"]:
            warning = ("truthdeck did not generate this. Its text would be lost.", MUTED)
            question = Confirm("Replace it with the rendered truths?", lines(*foreign, warning))
            self._pane.app.push_screen(question, lambda yes: self.sync(True) if yes else None)

    def _write(self, operation: Callable[[Library], Edited], *, settles: bool = False) -> None:
        library, earlier = self._library, self._last_write

        def work(job: Job) -> Edited:
            # In the order of their keys: an undo must not overtake the edit that it is meant for.
            if earlier:
                earlier.finished.wait()
            return operation(library)

        self._last_write = self._pane.jobs.start(work, lambda edited: self._report(edited, settles))

    def _report(self, edited: Edited | None, settles: bool = False) -> None:
        if edited is None:
            return
        message = edited.message[:1].upper() + edited.message[1:]
        if edited.changed and edited.truths:
            message += f"  ({self._pane.key('undo')} undoes)"
        # A run of edits would otherwise bury the screen under their toasts.
        self._pane.app.clear_notifications()
        self._pane.tell(
            "\n".join([message, *edited.warnings[:3]]),
            "warning" if edited.warnings else "information",
        )
        self._edited(edited, settles)
        self._pane.session.rescan()
