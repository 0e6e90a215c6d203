"""The Truths pane: a search over every registry, one truth in full, and the keys that edit it."""

from collections.abc import Callable
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input

from truthdeck.core import limits
from truthdeck.core.truths.editing.operations import Edited
from truthdeck.core.truths.health.findings import Finding
from truthdeck.core.truths.registry.library import Truth
from truthdeck.core.truths.search.run import Found, Mode, search
from truthdeck.core.truths.search.score import index_of
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.pane import Session
from truthdeck.tui.text import WARN, line, lines, offer, text
from truthdeck.tui.truths import actions
from truthdeck.tui.truths.detail import TruthView
from truthdeck.tui.truths.edit_actions import EditActions
from truthdeck.tui.truths.empty import empty_list, rule_files
from truthdeck.tui.truths.filters import MODES, NEEDS_LOOK, ListFilters
from truthdeck.tui.truths.health_lookup import TruthStatus
from truthdeck.tui.truths.review import Review
from truthdeck.tui.truths.rows import truth_row
from truthdeck.tui.widgets.detail import Detail, Drawn, Split
from truthdeck.tui.widgets.dialogs import Choose, Option
from truthdeck.tui.widgets.field import Field
from truthdeck.tui.widgets.rows import RowList
from truthdeck.tui.widgets.scope_line import ScopeLine


class TruthsPane(EditActions):
    DEFAULT_CSS = """
    TruthsPane {
        & #chips { padding: 0 1; }
        &.-empty .split-detail { display: none; }
    }
    """

    def __init__(self, session: Session, snapshot: Snapshot) -> None:
        super().__init__(session, snapshot)
        self._status = TruthStatus(snapshot)
        self._filters = ListFilters()
        self._found = Found(truths=(), scope=snapshot.library.scope)
        self._view: TruthView | None = None
        self._awaited: str | None = None
        """The key of a truth to select once a snapshot holds it."""
        self._review_waits = False
        self._rule_files: list[str] = []
        """What an import would read. It is looked up only while there are no truths."""
        self._drawn_rows: dict[str, Content] = {}
        """By key, until the search or the snapshot changes. The list asks once for each line."""
        self._rows: RowList[Truth] = RowList(self._row, lambda truth: truth.key, row_height=2)
        history = session.memory, "truths"
        self._field = Field(
            "/ Search truths", rows=self._rows, leave_to=self._rows, history=history
        )
        self._field.max_length = limits.PATTERN_CHARACTERS
        self._chips, self._detail, self._scope = Drawn(id="chips"), Detail(), ScopeLine()
        self._list = Vertical(self._field, self._chips, self._rows)
        self._split = Split(self._list, self._detail)
        self._review = Review(self.key)

    def compose(self) -> ComposeResult:
        yield from (self._split, self._review, self._scope)

    @property
    def selected(self) -> Truth | None:
        return self._review.current(self._status) if self._review.display else self._rows.selected

    def redraw(self, previous: Snapshot | None) -> None:
        library = self.snapshot.library
        self._status = TruthStatus(self.snapshot)
        self._drawn_rows.clear()
        is_new = previous is None or previous.library is not library
        if is_new:
            self._filters = self._filters.within(library)
            # So that the first keystroke need not wait for it.
            self.jobs.start(lambda job: index_of(library), lambda index: None, group="index")
        if not library.truths:
            self.jobs.start(lambda job: rule_files(library), self._found_rule_files, group="rules")
        if is_new or NEEDS_LOOK in self._filters.chosen:
            self._search()
        if self._awaited and self._awaited in library.by_key:
            self._select(self._awaited)
        self._rows.refresh()
        self._show()
        if self._review_waits:
            self.action_review()

    def _found_rule_files(self, names: list[str]) -> None:
        self._rule_files = names
        self._search()

    def enter(self) -> None:
        if self._review.display:
            self._review.enter()
        else:
            self._split.action_close_detail()
            self.screen.set_focus(self._rows)

    def reveal(self, target: str) -> None:
        library = self.snapshot.library
        named = [
            *library.with_id(target),
            *(t for t in library.truths if target in (t.key, t.name)),
        ]
        self._leave_review()
        if named:
            self._select(named[0].key)

    def _search(self, *, from_top: bool = False) -> None:
        library, chosen = self._status.library, self._filters
        filters = chosen.filters(self._status.needing_look)
        self._found = search(library, self._field.value, filters, mode=chosen.mode, typing=True)
        self._drawn_rows.clear()
        listed = self._found.truths
        empty = None if listed else empty_list(library, self._found, self._rule_files, self._keys)
        self._rows.show(listed, empty, from_top=from_top)
        self._field.display = bool(library.truths) or self._field.has_focus
        self._list.border_title = text("Truths")
        self.set_class(not self._found.truths, "-empty")

    def _keys(self, action: str) -> str:
        """What to press from where the focus is: in the search field, a letter would be typed."""
        key = self.key(action)
        return f"esc {key}" if self.screen.focused is self._field and "+" not in key else key

    def _narrow(self, chosen: ListFilters) -> None:
        self._leave_review()
        self._filters = chosen
        self._search()
        self._rows.move_by(0)
        self._show()

    def _select(self, key: str) -> None:
        """Select a truth, dropping the search and the filters if they hide it."""
        self._awaited = None
        if not self._rows.select(key):
            with self.prevent(Input.Changed):
                self._field.value = ""
            self._filters = ListFilters()
            self._search()
            self._rows.select(key)

    def _row(self, truth: Truth, width: int) -> Content:
        if truth.key not in self._drawn_rows:
            self._drawn_rows[truth.key] = truth_row(truth, self._status, self._found)
        return self._drawn_rows[truth.key]

    def _show(self) -> None:
        """Draw the selected truth now, and again once its evidence has been read."""
        reviewing, truth, before = self._review.display, self.selected, self._view
        self._chips.show(lines(self._filters.chips() or None, self._outdated_notice()))
        scope = self._status.scope if reviewing else self._found.scope
        self._scope.update(scope, (*self.snapshot.problems, *self._status.library.problems))
        at, count = self._rows.index, len(self._rows.items)
        self._list.border_subtitle = text("" if at is None else f"{at + 1:,} of {count:,}")
        self.refresh_bindings()
        if truth is None:
            self.jobs.cancel("evidence")
            self._draw(None)
            return
        view = TruthView(truth, self._status, self.key, self._found.terms)
        if before and before.truth.key == truth.key:
            self._draw(replace(view, excerpts=before.excerpts, diffs=before.diffs))
        else:
            self._draw(view)
        self.jobs.start(lambda job: view.with_files_read(), self._draw, group="evidence")

    def _outdated_notice(self) -> Content | None:
        findings = self.snapshot.health.findings if self.snapshot.health else ()
        if paths := [each.path for each in findings if each.kind == "outdated_rendering"]:
            notice = line(f"! Agents read an outdated {', '.join(paths)}", WARN)
            return text(notice, "  ", offer(self.key("sync"), "render again"))
        return None

    def _draw(self, view: TruthView | None) -> None:
        self._view, detail = view, self._detail
        if self._review.display:
            self._review.show(self._status, view)
        elif view:
            detail.border_title = view.title
            detail.show(lambda width: view.whole(width, detail.size.height), view.truth.key)

    def after_edit(self, edited: Edited, settles: bool) -> None:
        key = edited.truths[0].key if edited.truths else None
        is_under_review = self._review.display and self.selected and self.selected.key == key
        if key not in self._status.library.by_key:
            self._awaited = key
        # A truth that still has something wrong with it stays under review.
        elif is_under_review and settles and not edited.warnings:
            self.action_next()

    def on_input_changed(self) -> None:
        self._search(from_top=True)
        self._show()

    def on_descendant_focus(self) -> None:
        if not self._found.truths:
            self._search()

    def on_input_submitted(self) -> None:
        self.screen.set_focus(self._rows)

    def on_row_list_highlighted(self) -> None:
        self._show()

    def on_row_list_chosen(self) -> None:
        self._split.open_detail()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return actions.applies(action, self.selected, self._status, self._review.display)

    def _on_selected(self, act: Callable[[Truth], object]) -> None:
        if truth := self.selected:
            act(truth)

    def action_search(self) -> None:
        self._leave_review()
        self.enter()
        self.screen.set_focus(self._field)

    def action_filter(self) -> None:
        options = self._filters.options(self._status.library, self._status.needing_look)
        dialog = Choose("Turn a filter on or off", options)
        dialog.open(lambda one: self._narrow(self._filters.toggled(one)))

    def action_needs_look(self) -> None:
        self._narrow(self._filters.toggled(NEEDS_LOOK))

    def action_match(self) -> None:
        options = [Option(mode, meaning, mode) for mode, meaning in MODES.items()]
        start: Mode = "similar" if self._filters.mode == "words" else "words"
        dialog = Choose("How words match", options, start)
        dialog.open(lambda mode: self._narrow(replace(self._filters, mode=mode)))

    def action_clear(self) -> None:
        if self._review.display:
            self._leave_review()
        elif self._filters != ListFilters():
            self._narrow(ListFilters())
        else:
            self._field.value = ""

    def action_review(self) -> None:
        self._review_waits = not self._status.is_checked
        if self._review_waits:
            self.tell("Checking the truths…")
        elif not self._status.needing_look:
            self.tell(f"No truth needs a look: {self._status.scope.parts()[0]}.")
        else:
            self.app.clear_notifications()
            self._review.begin(self._status.needing_look)
            self._split.display = False
            self._show()

    def _leave_review(self) -> None:
        if self._review.display:
            truth = self.selected
            self._review.display, self._split.display = False, True
            self.enter()
            self._rows.select(truth.key if truth else "")
            self._show()

    def action_next(self) -> None:
        self._step(1)

    def action_previous(self) -> None:
        self._step(-1)

    def _step(self, by: int) -> None:
        if self._review.display:
            self._review.step(by)
            self._show()
            return
        listed, at = self._found.truths, self._rows.index or 0
        around = (listed[(at + by * step) % len(listed)] for step in range(1, len(listed) + 1))
        if truth := next((each for each in around if each.key in self._status.needing_look), None):
            self._rows.select(truth.key)
        else:
            self.tell("None of the listed truths needs a look.")

    def action_successor(self) -> None:
        self._on_selected(lambda truth: self.reveal(truth.successors[0]))

    def action_across(self) -> None:
        for pin in self._status.shared_pins(self.selected)[:1] if self.selected else ():
            self.jump("board", pin.commitment.id)

    def action_copy(self) -> None:
        self._on_selected(lambda truth: self.copy(f"{truth.summary} ({truth.name})", truth.name))

    def action_open(self) -> None:
        problems = self._status.library.problems
        if truth := self.selected:
            self.open_in_editor(self.session.root / truth.registry, truth.line)
        elif problems:
            self.open_in_editor(self.session.root / problems[0].path, problems[0].line)

    def action_open_evidence(self) -> None:
        places = self._status.places(self.selected) if self.selected else {}
        if len(places) == 1:
            self.open_in_editor(*next(iter(places.values())))
        else:
            options = [Option(place, label) for label, place in places.items()]
            Choose("Open which file?", options).open(lambda place: self.open_in_editor(*place))

    def action_findings(self) -> None:
        from truthdeck.tui.truths.reports import findings_dialog

        def chosen(finding: Finding) -> None:
            if finding.truth:
                self.reveal(finding.truth.key)
            elif finding.kind == "outdated_rendering":
                self.action_sync()
            else:
                self.open_in_editor(self.session.root / finding.path, finding.line)

        if self.snapshot.health and self.snapshot.health.findings:
            findings_dialog(self.snapshot.health).open(chosen)
        else:
            self.action_review()

    def action_context(self) -> None:
        from truthdeck.tui.truths.reports import offer_context

        offer_context(self)
