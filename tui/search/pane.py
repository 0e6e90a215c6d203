"""The Search pane: hits as you type, one of them in context, and what was not searched."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Input

from truthdeck.core.search.deadline import CANCELLED
from truthdeck.core.search.excerpt import Line, lines_around
from truthdeck.core.search.hits import Hit
from truthdeck.core.search.request import DEFAULT_LIMIT, EVERYTHING, Request
from truthdeck.core.search.result import Lead
from truthdeck.core.search.zero_hits.retry_hints import allowing
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.actions import keys_of
from truthdeck.tui.code import language_of
from truthdeck.tui.jobs import Job
from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.search.actions import ACTIONS
from truthdeck.tui.search.controls import SWITCHES, Controls, toggled
from truthdeck.tui.search.coverage import Coverage, SkippedFiles
from truthdeck.tui.search.empty import empty_list
from truthdeck.tui.search.live_search import Searcher, State, unsearched
from truthdeck.tui.search.preview import in_context, lead_in_full
from truthdeck.tui.search.rows import (
    File,
    Row,
    Rows,
    advice_rows,
    draw_row,
    hit_rows,
    path_label,
)
from truthdeck.tui.text import text
from truthdeck.tui.widgets.detail import Detail, Split
from truthdeck.tui.widgets.scope_line import ScopeLine

_SECTIONS_SHOWN = 100
_MOST_SHOWN = 100_000
_OUTSIDE = ("/", "~", "..")


class SearchPane(Pane):
    NAME = "search"
    ACTIONS = ACTIONS
    DEFAULT_CSS = "SearchPane Split > .split-detail.-idle { display: none; }"

    def __init__(self, session: Session, snapshot: Snapshot) -> None:
        super().__init__(session, snapshot)
        self._searcher = Searcher(session.root)
        self._request = Request("")
        """The latest one. `_state` may still be that of the one before."""
        self._state = State(unsearched(session.root, self._request, "counting"), running=True)
        self._is_current = False
        self._rows = Rows(self._row, self._draw)
        self._detail, self._coverage, self._scope = Detail(), Coverage(), ScopeLine()
        self._controls = Controls(session.root, session.memory, self._rows, self._coverage)
        self._split = Split(self._rows, self._detail)

    def compose(self) -> ComposeResult:
        yield from (self._controls, self._split, self._scope)

    @property
    def _hit(self) -> Hit | None:
        return self._rows.selected if isinstance(self._rows.selected, Hit) else None

    @property
    def _lead(self) -> Lead | None:
        row, leads = self._rows.selected, self._state.result.elsewhere
        if not (leads and self._is_current):
            return None
        return row if isinstance(row, Lead) else leads[0]

    def redraw(self, previous: Snapshot | None) -> None:
        if previous is None:
            self._draw(from_top=True)
            self._search(self._request)
        elif previous.settings.search != self.snapshot.settings.search:
            self.action_again()

    def enter(self) -> None:
        self._split.action_close_detail()
        self.screen.set_focus(self._rows if self._rows.selected else self._controls.pattern)
        if self._is_current and not self.jobs.busy("search"):
            self.action_again()

    def _search(self, request: Request, *, in_place: bool = False) -> None:
        """`in_place` keeps the old list until the new one is complete, and keeps the selection."""
        if not in_place:
            request = replace(request, limit=_SECTIONS_SHOWN if request.sections else DEFAULT_LIMIT)
            self._is_current = False
        self._request, settings = request, self.snapshot.settings.search
        self._controls.switches.update(request)
        self._coverage.update(self._state.result.scope, True, "", "")
        tell = (lambda state: None) if in_place else self._show
        self.jobs.start(
            lambda job: self._searcher.run(job, request, settings, tell),
            self._show,
            self._refuse,
            group="search",
        )

    def search_for(self, request: Request) -> None:
        self._controls.show(request)
        self._search(request)

    def _refuse(self, error: str) -> None:
        result = unsearched(self.session.root, self._request, "the search cannot run")
        self._show(State(result, error=error))

    def _show(self, state: State) -> None:
        from_top, self._state, self._is_current = not self._is_current, state, True
        self._draw(from_top=from_top)

    def _draw(self, *, from_top: bool = False) -> None:
        state, result = self._state, self._state.result
        rows = hit_rows(result.hits)
        self._detail.set_class(not (rows or result.elsewhere), "-idle")
        if result.request.pattern and not (state.running or state.error):
            width = self._rows.size.width - 3
            rows[:0] = advice_rows(result, state.probing, width, self.key("again"))
        self._rows.show(rows, empty_list(state, self._key_while_typing), from_top=from_top)
        self._rows.border_title = text("Sections" if result.request.sections else "Hits")
        key = self._key_while_typing("skipped")
        self._coverage.update(result.scope, state.running, result.stopped, key)
        self._scope.update(result.scope, result.problems)
        self.refresh_bindings()

    def _row(self, row: Row, width: int) -> Content:
        return draw_row(row, width, self._state.pattern, row is self._rows.selected)

    def _preview(self) -> None:
        row, state, detail = self._rows.selected, self._state, self._detail
        self.refresh_bindings()
        self.jobs.cancel("preview")
        if isinstance(row, Hit):

            def read(job: Job) -> tuple[Line, ...]:
                language_of(PurePath(row.path).name)
                return lines_around(self.session.root, state.result.request, row, job.cancelled)

            def show(around: tuple[Line, ...]) -> None:
                detail.border_title = path_label(f"{row.path}:{row.line}", detail.size.width - 2)
                detail.show(
                    lambda width: in_context(row, around, state.pattern, width, detail.size.height),
                    row,
                )

            self.jobs.start(read, show, group="preview")
        elif isinstance(row, Lead):
            detail.border_title = text("Found elsewhere")
            detail.show(lambda width: lead_in_full(row, width), row)
        else:
            detail.show(text())

    def _key_while_typing(self, name: str) -> str:
        action = next(action for action in ACTIONS if action.name == name)
        return (keys_of(self.app, self.NAME, action) or ["the palette"])[-1]

    def on_input_changed(self) -> None:
        request = self._controls.typed_into(self._request)
        if request.paths != self._request.paths and any(
            path.startswith(_OUTSIDE) for path in request.paths
        ):
            # Typing `/srv/app` passes through `/`, which must not be searched.
            self.jobs.cancel("search")
            self._refuse("that path may be outside the project; enter searches it")
        elif request != self._request or self._state.error:
            self._search(request)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        request = self._controls.typed_into(self._request)
        if request != self._request:
            self._search(request)
        elif event.input is self._controls.pattern and isinstance(self._rows.selected, Lead):
            self.action_follow()
        self.screen.set_focus(self._rows if request.pattern else self._controls.pattern)

    def on_row_list_highlighted(self) -> None:
        self._preview()

    def on_row_list_chosen(self) -> None:
        if self._hit:
            self._split.open_detail()
        else:
            self.action_follow()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        result = self._state.result
        if action in ("open", "evidence", "truth_from_hit", "copy", "next_file", "previous_file"):
            return self._hit is not None
        if action in SWITCHES:
            return SWITCHES[action].for_sections or not self._request.sections
        is_answered = (
            self._is_current and not self._state.error and (self._hit or not self._state.running)
        )
        applies = {
            "follow": self._lead,
            "more": result.scope.shown < min(result.scope.hits, _MOST_SHOWN),
            "skipped": result.skipped,
            "copy_command": self._request.pattern,
            "new_truth": self._request.pattern and is_answered and not self._request.sections,
        }
        return bool(applies.get(action, True))

    def action_search(self) -> None:
        self.screen.set_focus(self._controls.pattern)
        self._controls.pattern.select_all()

    def action_path(self) -> None:
        self.screen.set_focus(self._controls.paths)

    def action_glob(self) -> None:
        self.screen.set_focus(self._controls.globs)

    def action_regex(self) -> None:
        self._search(toggled(self._request, "regex"))

    def action_case(self) -> None:
        self._search(toggled(self._request, "case"))

    def action_word(self) -> None:
        self._search(toggled(self._request, "word"))

    def action_hidden(self) -> None:
        self._search(toggled(self._request, "hidden"))

    def action_ignored(self) -> None:
        self._search(toggled(self._request, "ignored"))

    def action_sections(self) -> None:
        self._search(toggled(self._request, "sections"))

    def action_everything(self) -> None:
        is_on = all(getattr(self._request, field) for field in EVERYTHING)
        change: dict[str, Any] = dict.fromkeys(EVERYTHING, not is_on)
        self._search(replace(self._request, **change))

    def action_follow(self) -> None:
        if lead := self._lead:
            self.search_for(lead.request)

    def action_again(self) -> None:
        self._search(self._request, in_place=self._is_current)

    def action_more(self) -> None:
        limit = min((self._request.limit or 0) * 10, _MOST_SHOWN)
        self._search(replace(self._request, limit=limit), in_place=True)

    def action_clear(self) -> None:
        plain = Request(self._request.pattern, limit=self._request.limit)
        if self._coverage.running:
            self.jobs.cancel("search")
            result = self._state.result
            if not self._is_current:
                result = unsearched(self.session.root, self._request, self._request.mode())
            scope = replace(result.scope, complete=False, notes=(CANCELLED, *result.scope.notes))
            result = replace(result, scope=scope, stopped=CANCELLED)
            self._show(State(result, self._state.pattern))
        elif self._request != plain:
            self.search_for(plain)
        else:
            self.search_for(Request(""))
            self.action_search()

    def action_skipped(self) -> None:
        dialog = SkippedFiles(self._state.result)
        dialog.open(lambda reason: self.search_for(allowing(self._request, {reason})))

    def action_next_file(self) -> None:
        self._to_file(1)

    def action_previous_file(self) -> None:
        self._to_file(-1)

    def _to_file(self, step: int) -> None:
        starts = [at for at, row in enumerate(self._rows.items) if isinstance(row, File)]
        current = sum(at < (self._rows.index or 0) for at in starts) - 1
        self._rows.move_to(starts[(current + step) % len(starts)])

    def action_open(self) -> None:
        if hit := self._hit:
            self.open_in_editor(self.session.root / hit.path, hit.line)
            self.action_again()

    def action_evidence(self) -> None:
        from truthdeck.tui.search.to_truth import offer_as_evidence

        if hit := self._hit:
            offer_as_evidence(self, hit)

    def action_new_truth(self) -> None:
        from truthdeck.core.truths.importing.from_search import from_search
        from truthdeck.tui.search.to_truth import offer_new_truth

        request, hit = self._state.result.request, self._hit
        offer_new_truth(self, lambda library: from_search(library, request, hit))

    def action_truth_from_hit(self) -> None:
        from truthdeck.core.truths.importing.from_search import from_hit
        from truthdeck.tui.search.to_truth import offer_new_truth

        if hit := self._hit:
            offer_new_truth(self, lambda library: from_hit(library, hit))

    def action_copy(self) -> None:
        if hit := self._hit:
            self.copy(f"{hit.path}:{hit.line}", f"{hit.path}:{hit.line}")

    def action_copy_command(self) -> None:
        self.copy(self._request.command(self.session.root), "the command")
