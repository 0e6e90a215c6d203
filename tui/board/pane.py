"""The Board pane: which board is shown, through which filter, and what each key does."""

from __future__ import annotations

import gc
import time
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

from textual.app import ComposeResult

from truthdeck.core.activity.activity_reader import Event as HookEvent
from truthdeck.core.board.commitment import Commitment
from truthdeck.core.board.events import NO_TERMINAL
from truthdeck.core.board.query import Filter, parse_filter
from truthdeck.core.board.state import Board
from truthdeck.core.board.store import Store
from truthdeck.core.board.time_travel import rebuild
from truthdeck.core.errors import TruthdeckError
from truthdeck.tui.board import descriptions, reports, writes
from truthdeck.tui.board.actions import ACTIONS, NEED_A_STORE, WRITES
from truthdeck.tui.board.banner import ALARMS_SHOWN
from truthdeck.tui.board.filters import filter_options, toggled
from truthdeck.tui.board.glyphs import legend
from truthdeck.tui.board.layout import Display
from truthdeck.tui.board.sessions import AgentSession, session_key
from truthdeck.tui.board.view_model import View, sides, view_of
from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.text import BAD, line, text
from truthdeck.tui.widgets.detail import Drawn
from truthdeck.tui.widgets.dialogs import Choose, Option, Reader
from truthdeck.tui.widgets.field import Field
from truthdeck.tui.widgets.rows import RowList
from truthdeck.tui.widgets.scope_line import ScopeLine

if TYPE_CHECKING:
    from truthdeck.core.workspace.snapshot import Snapshot

_MANY_EVENTS = 20_000
_LEAST_REST_SECONDS = 0.01
_DRAWN_FROM = attrgetter("board", "library", "activity", "hooks", "settings", "problems")


class BoardPane(Pane):
    NAME = "board"
    ACTIONS = ACTIONS
    DEFAULT_CSS = "BoardPane > Field, BoardPane > #fault { margin: 0 1; }"

    def __init__(self, session: Session, snapshot: Snapshot) -> None:
        super().__init__(session, snapshot)
        self._display, self._fault, self._scope = Display(self.key), Drawn(id="fault"), ScopeLine()
        self._timeline, self._feed = self._display.timeline, self._display.feed
        self._field = Field(
            "Filter: words, status:live, topic:…, source:…",
            rows=self._timeline,
            leave_to=self._leave_field,
            history=(session.memory, "board"),
        )
        self._field.display = False
        self._view = view_of(Board(), snapshot.library, snapshot.activity, Filter())
        self._at: int | None = None
        """How many events the board shown takes in. None follows the present."""
        self._updating = self._outdated = False
        self._began = 0.0
        self._hidden_keys: set[str] = set()
        self._revealing: Commitment | None = None

    def compose(self) -> ComposeResult:
        yield from (self._field, self._fault, self._display, self._scope)

    def enter(self) -> None:
        self.screen.set_focus(self._timeline)

    def redraw(self, previous: Snapshot | None) -> None:
        known = len(previous.board.events) if previous else 0
        if len(self.snapshot.board.events) > known + _MANY_EVENTS:
            # Each garbage collection of a long history would delay a frame, and free nothing.
            gc.freeze()
        if previous is None or _DRAWN_FROM(previous) != _DRAWN_FROM(self.snapshot):
            self._update()

    def reveal(self, target: str) -> None:
        against = [c.commitment for c in self.snapshot.contradictions if c.commitment.id == target]
        if found := against or self.snapshot.board.matching(target):
            self._at, self._field.value, self._revealing = None, "", found[0]
            self._update()

    def _update(self) -> None:
        """Build the view again. Updates run one at a time, so a fast writer cannot block keys."""
        self._outdated = self._updating
        if self._updating:
            return
        snapshot = self.snapshot
        board, library, activity = snapshot.board, snapshot.library, snapshot.activity
        if self._at and self._at > len(board.events):  # The log was truncated meanwhile.
            self._at = None
        self._updating, self._began = True, time.thread_time()
        wanted, at = self._wanted(), self._at
        if wanted or at:
            self.jobs.start(
                lambda job: view_of(rebuild(board, at) if at else board, library, activity, wanted),
                self._present,
                self._failed,
            )
        elif self._view.lanes:
            # New events go on screen first, since a large timeline takes longer to lay out.
            self._feed.present(view := view_of(board, library, activity, wanted))
            self.call_after_refresh(self._present, view)
        else:
            self._present(view_of(board, library, activity, wanted))

    def _wanted(self) -> Filter:
        self._field.display = bool(self._field.value) or self._field.has_focus
        try:
            wanted = parse_filter(self._field.value)
            for name in wanted.store:
                self.snapshot.board.store_named(name)
        except TruthdeckError as error:
            self._fault.show(line(f"✗ Not filtered: {error}", BAD))
            return Filter()
        self._fault.show(text())
        return wanted

    def _present(self, view: View) -> None:
        self._view = view
        self._display.present(view, self.snapshot)
        if self._revealing and not self._outdated:
            self._timeline.select(self._revealing.key)
            self._revealing = None
        # The banner already names the files that switch the guard off.
        named = [a.problem for a in view.board.alarms[:ALARMS_SHOWN] if not view.board.as_of]
        others = (problem for problem in view.board.problems if problem not in named)
        self._scope.update(view.scope, (*self.snapshot.problems, *others))
        self._refresh_keys()
        # Pause for as long as this update took, so that keys get half of the time.
        rest = max(time.thread_time() - self._began, _LEAST_REST_SECONDS)
        self.set_timer(rest, partial(self._display.call_later, self._updated))

    def _failed(self, message: str) -> None:
        self._fault.show(line(f"✗ {message}", BAD))
        self._updated()

    def _updated(self) -> None:
        self._updating = False
        if self._outdated:
            self._update()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in self._unavailable()

    def _refresh_keys(self) -> None:
        if (unavailable := self._unavailable()) != self._hidden_keys:
            self._hidden_keys = unavailable
            self.refresh_bindings()

    def _unavailable(self) -> set[str]:
        board, chosen = self._view.board, self._timeline.commitment
        live, past = bool(chosen and chosen.live), self._at or board.as_of
        applies = {
            "resolve": self._display.dispute,
            "next_conflict": self._view.disputes,
            "switch": self._feed.display,
            "earlier": self.snapshot.board.events,
            "later": self._at,
            "now": self._at or self._field.value,
            "supersede": live,
            "retract": live,
            "challenge": live,
            "propose": live,
            "repair": board.stale,
            "finish": any(guard.unfinished for guard in board.guards),
            "truth": chosen and self._view.truths_met(chosen),
            "copy": chosen,
            "open": board.stores or self._hook_event,
        }
        applies |= dict.fromkeys(NEED_A_STORE, board.stores)
        return {action for action in applies if not applies[action]}.union(WRITES if past else ())

    def on_input_changed(self) -> None:
        self._update()

    def on_input_submitted(self) -> None:
        self._leave_field()

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        if event.rows is self._timeline:
            self._refresh_keys()
        elif event.item and self._feed.has_focus and self._feed.unseen is not None:
            if isinstance(event.item, HookEvent):
                self._timeline.select(session_key(event.item))
            else:
                self._timeline.select((event.item.store, event.item.commitment_id))

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        view, chosen = self._view, self._timeline.commitment
        if isinstance(event.item, HookEvent):
            reports.open_hook_event(self, event.item)
        elif isinstance(event.item, AgentSession):
            self.app.push_screen(Reader("Session", partial(descriptions.of_session, event.item)))
        elif event.rows is self._feed:
            self._travel(self._feed.count_until(event.item))
        elif chosen:
            reports.show_lineage(self, view, chosen)

    @property
    def _hook_event(self) -> HookEvent | None:
        event = self._feed.selected if self._feed.has_focus else None
        return event if isinstance(event, HookEvent) else None

    def action_next_conflict(self) -> None:
        disputes, shown = self._view.disputes, self._display.dispute
        step = 1 if shown and self._timeline.commitment in sides(shown) else 0
        place = next(place for place, dispute in enumerate(disputes) if dispute is shown)
        for side in sides(disputes[(place + step) % len(disputes)]):
            if self._timeline.select(side.key):
                return

    def action_filter(self) -> None:
        self._field.display = True
        self.screen.set_focus(self._field)

    def action_pick_filter(self) -> None:
        Choose("Add or remove a filter", filter_options(self._view.board)).open(self._toggle)

    def action_live_only(self) -> None:
        self._toggle("status:live")

    def action_unattended(self) -> None:
        self._toggle(f'mark:"{NO_TERMINAL}"')

    def _toggle(self, term: str) -> None:
        self._field.value = toggled(self._field.value, term)

    def _leave_field(self) -> None:
        self.enter()
        self._field.display = bool(self._field.value)

    def action_switch(self) -> None:
        order = [
            part for part in (self._timeline, self._feed, self._display.detail) if part.display
        ]
        place = next((place for place, part in enumerate(order) if part.has_focus), -1)
        self.screen.set_focus(order[(place + 1) % len(order)])

    def action_earlier(self) -> None:
        self._travel(max((self._at or len(self.snapshot.board.events)) - 1, 1))

    def action_later(self) -> None:
        following = (self._at or 0) + 1
        self._travel(following if following < len(self.snapshot.board.events) else None)

    def action_now(self) -> None:
        if self._at:
            self._travel(None)
        else:
            self._field.value = ""
            self.enter()

    def _travel(self, count: int | None) -> None:
        self._at = count
        self._update()

    def action_resolve(self) -> None:
        if dispute := self._display.dispute:
            writes.resolve(self, self._view, dispute)

    def action_install(self) -> None:
        writes.install(self)

    def action_pin(self) -> None:
        self._with_store("Pin in which store?", partial(writes.pin_truths, self))

    def action_assert(self) -> None:
        self._with_store("Assert in which store?", partial(writes.assert_claim, self))

    def action_supersede(self) -> None:
        writes.supersede(self, *self._chosen())

    def action_retract(self) -> None:
        writes.retract(self, *self._chosen())

    def action_challenge(self) -> None:
        writes.challenge(self, *self._chosen())

    def action_repair(self) -> None:
        writes.repair(self, [store for store in self._view.board.stores if store.stale])

    def action_finish(self) -> None:
        writes.finish_write(self, next(g.store for g in self._view.board.guards if g.unfinished))

    def action_propose(self) -> None:
        writes.propose(self, self._chosen()[1])

    def action_truth(self) -> None:
        self.jump("truths", self._view.truths_met(self._chosen()[1])[0].truth.key)

    def action_guard(self) -> None:
        reports.show_guard(self)

    def action_digest(self) -> None:
        title = "Digest, rebuilt from the log" if self._at else "Digest"
        self._with_store("The digest of which store?", partial(reports.show_digest, self, title))

    def action_legend(self) -> None:
        self.app.push_screen(Reader("Legend", legend))

    def action_open(self) -> None:
        board, chosen = self.snapshot.board, self._timeline.commitment
        if (event := self._hook_event) and event.path and not event.worktree:
            self.open_in_editor(self.session.root / event.path, event.line)
        elif fault := next((alarm.problem for alarm in board.alarms if alarm.problem), None):
            self.open_in_editor(self.session.root / fault.path, fault.line)
        elif chosen:
            self.open_in_editor(self._view.board.store_of(chosen).path_of(chosen))
        elif only := next((store for store in board.stores if store.scoreboard_only), None):
            self.open_in_editor(only.folder / "scoreboard.md")

    def action_copy(self) -> None:
        _, chosen = self._chosen()
        self.copy(f"{chosen.id} {chosen.claim}", chosen.id)

    def _chosen(self) -> tuple[Store, Commitment]:
        chosen = self._timeline.commitment
        assert chosen is not None
        return self._view.board.store_of(chosen), chosen

    def _with_store(self, question: str, act: Callable[[Store], None]) -> None:
        stores = self._view.board.stores
        if len(stores) == 1:
            act(stores[0])
            return
        start = self._chosen()[0] if self._timeline.commitment else None
        Choose(question, [Option(store, store.name) for store in stores], start).open(act)
