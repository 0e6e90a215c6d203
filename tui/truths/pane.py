"""The Truths pane: a search over every registry, one truth in full, and the keys that curate it."""

from collections.abc import Callable
from dataclasses import replace

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input

from truthdeck.core import limits
from truthdeck.core.truths.editing.operations import Edited
from truthdeck.core.truths.evidence.resolve import Evidence, excerpts
from truthdeck.core.truths.health.findings import Finding
from truthdeck.core.truths.registry.library import Truth
from truthdeck.core.truths.search.run import Found, Mode, search
from truthdeck.core.truths.search.score import index_of
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.text import text
from truthdeck.tui.truths import actions
from truthdeck.tui.truths.detail import Portrait
from truthdeck.tui.truths.edit_actions import Curation
from truthdeck.tui.truths.filters import MODES, NEEDS_LOOK, Filter, Narrowing
from truthdeck.tui.truths.reports import findings_dialog, offer_context
from truthdeck.tui.truths.review import Review
from truthdeck.tui.truths.row_status import Standing
from truthdeck.tui.truths.rows import empty_list, truth_row
from truthdeck.tui.widgets.detail import Detail, Drawn, Split
from truthdeck.tui.widgets.dialogs import Choose, Option
from truthdeck.tui.widgets.field import Field
from truthdeck.tui.widgets.rows import RowList
from truthdeck.tui.widgets.scope_line import ScopeLine

_EXCERPT_LINES = 5
_REVIEW_EXCERPT_LINES = 15


class TruthsPane(Pane):
    NAME = "truths"
    ACTIONS = actions.ACTIONS
    DEFAULT_CSS = """
    TruthsPane {
        & #chips { padding: 0 1; }
        &.-empty .split-detail { display: none; }
    }
    """

    def __init__(self, session: Session, snapshot: Snapshot) -> None:
        super().__init__(session, snapshot)
        self._standing = Standing(snapshot)
        self._narrowing = Narrowing()
        self._found = Found(truths=(), scope=snapshot.library.scope)
        self._portrait: Portrait | None = None
        self._awaited: str | None = None
        """The key of a truth to select once a snapshot holds it."""
        self._curation = Curation(self, self._edited)
        self._drawn_rows: dict[str, Content] = {}
        """By key, until the search or the snapshot changes. The list asks once for each line."""
        self._rows: RowList[Truth] = RowList(self._row, lambda truth: truth.key, row_height=2)
        history = session.memory, "truths"
        self._field = Field(
            "/ Search truths", rows=self._rows, leave_to=self._rows, history=history
        )
        self._field.max_length = limits.PATTERN_CHARACTERS
        self._chips, self._detail, self._scope = Drawn(id="chips"), Detail(), ScopeLine()
        self._split = Split(Vertical(self._field, self._chips, self._rows), self._detail)
        self._review = Review(self.key)

    def compose(self) -> ComposeResult:
        yield from (self._split, self._review, self._scope)

    @property
    def _selected(self) -> Truth | None:
        return self._review.current(self._standing) if self._review.display else self._rows.selected

    def redraw(self, previous: Snapshot | None) -> None:
        library = self.snapshot.library
        self._standing = Standing(self.snapshot)
        self._drawn_rows.clear()
        is_new = previous is None or previous.library is not library
        if is_new:
            self._narrowing = self._narrowing.within(library)
            # So that the first keystroke need not wait for it.
            self.jobs.start(lambda job: index_of(library), lambda index: None, group="index")
        if is_new or NEEDS_LOOK in self._narrowing.chosen:
            self._search()
        if self._awaited and self._awaited in library.by_key:
            self._select(self._awaited)
        self._rows.refresh()
        self._show()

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
        library, narrowing = self._standing.library, self._narrowing
        filters = narrowing.filters(self._standing.needing_look)
        self._found = search(library, self._field.value, filters, mode=narrowing.mode, typing=True)
        self._drawn_rows.clear()
        empty = None if self._found.truths else empty_list(library, self._found, self._keys)
        self._rows.show(self._found.truths, empty, from_top=from_top)
        self._chips.show(narrowing.chips())
        self.set_class(not self._found.truths, "-empty")

    def _keys(self, action: str) -> str:
        """What to press from where the focus is: in the search field, a letter would be typed."""
        key = self.key(action)
        return f"esc {key}" if self.screen.focused is self._field and "+" not in key else key

    def _narrow(self, narrowing: Narrowing) -> None:
        self._leave_review()
        self._narrowing = narrowing
        self._search()
        self._rows.move_by(0)
        self._show()

    def _select(self, key: str) -> None:
        """Select a truth, dropping the search and the filters if they hide it."""
        self._awaited = None
        if not self._rows.select(key):
            with self.prevent(Input.Changed):
                self._field.value = ""
            self._narrowing = Narrowing()
            self._search()
            self._rows.select(key)

    def _row(self, truth: Truth, width: int) -> Content:
        if truth.key not in self._drawn_rows:
            self._drawn_rows[truth.key] = truth_row(truth, self._standing, self._found)
        return self._drawn_rows[truth.key]

    def _show(self) -> None:
        """Draw the selected truth now, and again once its evidence has been read."""
        reviewing, truth, before = self._review.display, self._selected, self._portrait
        scope = self._standing.scope if reviewing else self._found.scope
        self._scope.update(scope, (*self.snapshot.problems, *self._standing.library.problems))
        self.refresh_bindings()
        if truth is None:
            self.jobs.cancel("evidence")
            self._draw(None)
            return
        kept = before.excerpts if before and before.truth.key == truth.key else {}
        portrait = Portrait(truth, self._standing, self.key, self._found.terms, kept)
        self._draw(portrait)
        evidence = self._standing.evidence(truth)
        size = _REVIEW_EXCERPT_LINES if reviewing else _EXCERPT_LINES
        self.jobs.start(
            lambda job: excerpts(evidence, size),
            lambda read: self._draw(replace(portrait, excerpts=read)),
            group="evidence",
        )

    def _draw(self, portrait: Portrait | None) -> None:
        self._portrait = portrait
        if self._review.display:
            self._review.show(self._standing, portrait)
        else:
            self._detail.show(
                portrait.whole if portrait else text(), portrait and portrait.truth.key
            )

    def _edited(self, edited: Edited, settles: bool) -> None:
        key = edited.truths[0].key if edited.truths else None
        is_under_review = self._review.display and self._selected and self._selected.key == key
        if key not in self._standing.library.by_key:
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
        return actions.applies(action, self._selected, self._standing, self._review.display)

    def _on_selected(self, act: Callable[[Truth], object]) -> None:
        if truth := self._selected:
            act(truth)

    def action_search(self) -> None:
        self._leave_review()
        self.enter()
        self.screen.set_focus(self._field)

    def action_filter(self) -> None:
        def chosen(one: Filter | None) -> None:
            if one:
                self._narrow(self._narrowing.toggled(one))

        options = self._narrowing.options(self._standing.library, self._standing.needing_look)
        self.app.push_screen(Choose("Turn a filter on or off", options), chosen)

    def action_needs_look(self) -> None:
        self._narrow(self._narrowing.toggled(NEEDS_LOOK))

    def action_match(self) -> None:
        def chosen(mode: Mode | None) -> None:
            if mode:
                self._narrow(replace(self._narrowing, mode=mode))

        options = [Option(mode, meaning, mode) for mode, meaning in MODES.items()]
        start: Mode = "similar" if self._narrowing.mode == "words" else "words"
        self.app.push_screen(Choose("How words match", options, start), chosen)

    def action_clear(self) -> None:
        if self._review.display:
            self._leave_review()
        elif self._narrowing != Narrowing():
            self._narrow(Narrowing())
        else:
            self._field.value = ""

    def action_review(self) -> None:
        if self.snapshot.health is None:
            self.tell("The truths are still being checked.")
        elif not self._standing.needing_look:
            self.tell(f"No truth needs a look. {self.snapshot.health.scope}")
        else:
            self._review.begin(self._standing.needing_look)
            self._split.display = False
            self._show()

    def _leave_review(self) -> None:
        if self._review.display:
            truth = self._selected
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
        if truth := next(
            (each for each in around if each.key in self._standing.needing_look), None
        ):
            self._rows.select(truth.key)
        else:
            self.tell("None of the listed truths needs a look.")

    def action_successor(self) -> None:
        self._on_selected(lambda truth: self.reveal(truth.successors[0]))

    def action_across(self) -> None:
        for meeting in self._standing.meetings(self._selected)[:1] if self._selected else ():
            self.jump("board", meeting.commitment.id)

    def action_copy(self) -> None:
        self._on_selected(lambda truth: self.copy(f"{truth.summary} ({truth.name})", truth.name))

    def action_open(self) -> None:
        problems = self._standing.library.problems
        if truth := self._selected:
            self.open_in_editor(self.session.root / truth.registry, truth.line)
        elif problems:
            self.open_in_editor(self.session.root / problems[0].path, problems[0].line)

    def action_open_evidence(self) -> None:
        def chosen(evidence: Evidence | None) -> None:
            if evidence and evidence.path:
                self.open_in_editor(evidence.path, evidence.line)

        followed = self._standing.evidence(self._selected) if self._selected else []
        options = [Option(each, each.written) for each in followed if each.path]
        if len(options) == 1:
            chosen(options[0].value)
        else:
            self.app.push_screen(Choose("Open which evidence?", options), chosen)

    def action_findings(self) -> None:
        def chosen(finding: Finding | None) -> None:
            if finding and finding.truth:
                self.reveal(finding.truth.key)
            elif finding:
                self.open_in_editor(self.session.root / finding.path, finding.line)

        if self.snapshot.health and self.snapshot.health.findings:
            self.app.push_screen(findings_dialog(self.snapshot.health), chosen)
        else:
            self.action_review()

    def action_add(self) -> None:
        self._curation.add(self._selected)

    def action_edit(self) -> None:
        self._on_selected(self._curation.edit)

    def action_verify(self) -> None:
        self._on_selected(self._curation.verify)

    def action_promote(self) -> None:
        self._on_selected(self._curation.promote)

    def action_deprecate(self) -> None:
        self._on_selected(self._curation.deprecate)

    def action_renumber(self) -> None:
        self._on_selected(self._curation.renumber)

    def action_undo(self) -> None:
        self._curation.undo()

    def action_init(self) -> None:
        self._curation.init()

    def action_sync(self) -> None:
        self._curation.sync()

    def action_context(self) -> None:
        offer_context(self)
