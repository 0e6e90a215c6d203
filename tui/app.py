"""The workbench: a header, the panes, and the actions that work everywhere."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import App, ComposeResult
from textual.binding import BindingType
from textual.message import Message

from truthdeck.core.errors import Problem
from truthdeck.core.settings import Settings
from truthdeck.core.text import printable
from truthdeck.core.workspace.project import Project
from truthdeck.tui import jobs
from truthdeck.tui.actions import APP_ACTIONS, bindings
from truthdeck.tui.header import Header, Tabs
from truthdeck.tui.keymap import read_keymap
from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.pane_loader import PANES
from truthdeck.tui.pane_switcher import PaneSwitcher
from truthdeck.tui.saved_state import Memory
from truthdeck.tui.text import sentence
from truthdeck.tui.themes import DEFAULT_THEME, load_themes, user_theme_stamps
from truthdeck.tui.widgets.key_hints import KeyHints

if TYPE_CHECKING:
    from truthdeck.core.workspace.snapshot import Snapshot
    from truthdeck.core.workspace.watcher import Watcher, WatchState

_INTERRUPTS = ("ctrl+c", "ctrl+q")
_THEME_CHECK_SECONDS = 1
_SILENCE_CHECK_SECONDS = 60
"""Hooks that fall silent change no file, so the header checks by the clock."""


class Workbench(App[None], inherit_bindings=False):
    TITLE = "truthdeck"
    CSS_PATH = "workbench.tcss"
    AUTO_FOCUS = "*"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = bindings("app", APP_ACTIONS)

    class ProjectChanged(Message):
        """The watcher has a new snapshot. It waits in `_latest`, so that a burst is drawn once."""

    def __init__(
        self,
        project: Project,
        *,
        pane: str | None = None,
        data: Sequence[str] = (),
        model: str | None = None,
        tour: Mapping[str, str] | None = None,
    ) -> None:
        """`tour` marks the project as a sample, and has a line to show above each pane."""
        super().__init__()
        self.animation_level = "none"
        self._project = project
        self._preferences = Memory.of_user()
        memory = Memory(None) if tour else Memory.of_project(project.root)
        self.session = Session(
            project.root, tuple(data), model, memory, self.action_rescan, project.start, bool(tour)
        )
        start = next(name for name in (pane, memory.recall("pane"), PANES[0]) if name in PANES)
        self.deck = PaneSwitcher(self.session, start, project.settings.screen.board_beside)
        self._header, self._tabs = Header(project.root.name), Tabs(tour or {})
        self._watcher: Watcher | None = None
        self._latest: tuple[Snapshot | None, WatchState] | None = None
        self.snapshot: Snapshot | None = None
        self._watch_state: WatchState | None = None
        self.keymap: dict[str, str] = {}
        self._typed_ahead: list[events.Key | events.Paste] | None = []
        """Input that waits for a pane to load. None when no pane is loading."""
        self._own_problems: dict[str, Sequence[Problem]] = {}
        self._theme_stamps = user_theme_stamps()
        self._apply_themes(project.settings)

    def compose(self) -> ComposeResult:
        yield self._header
        yield self._tabs
        yield self.deck
        yield KeyHints()

    def on_mount(self) -> None:
        self._tabs.show(self.deck.current)
        self.set_interval(_THEME_CHECK_SECONDS, self._reload_changed_themes)
        self.set_interval(_SILENCE_CHECK_SECONDS, self._show_attention)
        self.call_after_refresh(self._start_watching)

    def on_unmount(self) -> None:
        if self._watcher:
            self._watcher.stop()
        jobs.stop_all()

    async def on_event(self, event: events.Event) -> None:
        """Keep what is typed while a pane loads. It would be lost, or act on the previous pane."""
        if not isinstance(event, events.Key | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif self._typed_ahead is not None and getattr(event, "key", "") not in _INTERRUPTS:
            self._typed_ahead.append(event)
        elif isinstance(event, events.Key) and (name := self._pane_opened_by(event.key)):
            self._typed_ahead = []
            await self.go_to(name)
            self.call_after_refresh(self.call_later, self._deliver_typed_ahead)
        else:
            await super().on_event(event)

    def _pane_opened_by(self, key: str) -> str | None:
        for action in APP_ACTIONS:
            keys = self.keymap.get(f"app.{action.name}", action.keys).split(",")
            if action.name in PANES and key in keys:
                # A dialog or a text field may keep the key for itself.
                active = self.screen.active_bindings.get(key)
                return action.name if active and active.node is self else None
        return None

    async def _deliver_typed_ahead(self) -> None:
        waiting, self._typed_ahead = self._typed_ahead or [], None
        for event in waiting:
            await self.on_event(event)

    @property
    def crash(self) -> Exception | None:
        """The unexpected error that closed the workbench, for the caller to report."""
        return self._exception

    def _print_error_renderables(self) -> None:
        if not self.crash:  # Textual would print every local variable, users' data included.
            super()._print_error_renderables()

    def _start_watching(self) -> None:
        from truthdeck.core.workspace.watcher import Watcher

        def publish(snapshot: Snapshot | None, state: WatchState) -> None:
            self._latest = snapshot, state
            self.post_message(self.ProjectChanged())

        self._watcher = Watcher(self._project, publish)
        self._watcher.start()

    async def on_workbench_project_changed(self) -> None:
        assert self._latest is not None
        snapshot, state = self._latest
        if state != self._watch_state and state.cause:
            self._warn(sentence(state.cause))
        is_first = self._watch_state is None
        previous, self.snapshot, self._watch_state = self.snapshot, snapshot, state
        if snapshot and snapshot is not previous:
            if previous is None or previous.settings != snapshot.settings:
                self._apply_settings(snapshot.settings, previous.settings if previous else None)
            if previous:
                self._alert(previous, snapshot)
            await self.deck.present(snapshot)
        if is_first:
            self.call_after_refresh(self.call_later, self._deliver_typed_ahead)
        self._show_attention()

    def _alert(self, previous: Snapshot, snapshot: Snapshot) -> None:
        from truthdeck.core.board.state import new_conflicts

        if news := new_conflicts(previous.board, snapshot.board):
            board = self.deck.panes.get("board")
            if snapshot.settings.board.toast and not (board and board.display):
                more = f" (and {len(news) - 1} more)" if len(news) > 1 else ""
                message = f"✗ New conflict: {printable(news[0].summary)}{more}"
                self.notify(message, severity="error", markup=False)
            if snapshot.settings.board.bell:
                self.bell()

    def _show_attention(self) -> None:
        from truthdeck.core.workspace.attention import concerns

        if self._watch_state:
            found = concerns(self.snapshot, self._problems()) if self.snapshot else ()
            self._header.show(found, self._watch_state.mode)
            current = self.snapshot if self._watch_state.mode in ("live", "polling") else None
            self._tabs.show_protection(current.protection if current else None)

    def _problems(self) -> list[Problem]:
        own = [problem for problems in self._own_problems.values() for problem in problems]
        return [*(self.snapshot.all_problems if self.snapshot else ()), *own]

    def clear_notifications(self) -> None:
        # Textual leaves each toast's holder behind, which would push later toasts down.
        for screen in self.screen_stack:
            screen.query("ToastHolder").remove()
        super().clear_notifications()

    def _warn(self, message: str) -> None:
        self.notify(printable(message), severity="warning", markup=False, timeout=10)

    def _apply_settings(self, settings: Settings, previous: Settings | None) -> None:
        self.keymap, self._own_problems["keys"] = read_keymap(self._project.root, settings)
        self.set_keymap(self.keymap)
        if previous and previous.screen != settings.screen:
            self.deck.beside = settings.screen.board_beside
            self._apply_themes(settings)

    def _reload_changed_themes(self) -> None:
        if (stamps := user_theme_stamps()) != self._theme_stamps:
            self._theme_stamps = stamps
            self._apply_themes(self._project.settings)
            self._show_attention()

    def _apply_themes(self, settings: Settings) -> None:
        self._themes, self._own_problems["themes"] = load_themes(self._project.root, settings)
        for theme in self._themes.values():
            self.register_theme(theme)
        choices = (settings.screen.theme, self._preferences.recall("theme"), DEFAULT_THEME)
        self.theme = next(name for name in choices if name in self._themes)
        # The name may be the same while its colours are not.
        self.mutate_reactive(App.theme)

    async def on_resize(self, event: events.Resize) -> None:
        self.call_after_refresh(self.deck.settle)

    async def on_pane_jump_requested(self, request: Pane.JumpRequested) -> None:
        if pane := await self.go_to(request.pane):
            if isinstance(request.target, str):
                pane.reveal(request.target)
            else:
                pane.search_for(request.target)
            if request.then:
                await self.run_action(request.then, pane)

    async def go_to(self, name: str) -> Pane | None:
        self._tabs.show(name)
        self.session.memory.keep("pane", name)
        return await self.deck.go_to(name)

    async def action_truths(self) -> None:
        await self.go_to("truths")

    async def action_board(self) -> None:
        await self.go_to("board")

    async def action_search(self) -> None:
        await self.go_to("search")

    async def action_chat(self) -> None:
        await self.go_to("chat")

    @property
    def _pane_name(self) -> str:
        pane = self.deck.focused_pane
        return pane.NAME if pane else self.deck.current

    def action_help(self) -> None:
        from truthdeck.tui.help import help_dialog

        self.push_screen(help_dialog(self, self._pane_name))

    def action_palette(self) -> None:
        from truthdeck.tui.help import palette_dialog

        self.push_screen(palette_dialog(self, self._pane_name), self.run_anywhere)

    async def run_anywhere(self, chosen: tuple[str, str] | None) -> None:
        """Run a (group, action), going to its pane first."""
        if chosen is None:
            return
        group, action = chosen
        if group == "app":
            await self.run_action(action)
            return
        pane = self.deck.focused_pane if group == self._pane_name else await self.go_to(group)
        if pane and not await self.run_action(action, pane):
            self._warn("That does not apply to what is selected.")

    def action_scope(self) -> None:
        from truthdeck.tui.widgets.dialogs import Reader
        from truthdeck.tui.widgets.scope_line import ScopeLine, whole_scope

        pane = self.deck.focused_pane
        line = next(iter(pane.query(ScopeLine)), None) if pane else None
        problems = list(dict.fromkeys((*(line.problems if line else ()), *self._problems())))
        scope = line.scope if line else None
        self.push_screen(Reader("Scope", lambda width: whole_scope(scope, problems, width)))

    async def action_zoom(self) -> None:
        self.deck.zoomed = not self.deck.zoomed
        self._tabs.display = not self.deck.zoomed
        self.screen.query_one(KeyHints).display = not self.deck.zoomed
        self._header.zoomed = self.deck.zoomed
        if self._pane_name != self.deck.current:
            await self.go_to(self._pane_name)
        await self.deck.settle()

    async def action_beside(self) -> None:
        self.deck.beside = not self.deck.beside
        await self.go_to(self.deck.current)

    def action_choose_theme(self) -> None:
        from truthdeck.tui.widgets.dialogs import Choose, Option

        def chosen(name: str) -> None:
            self.theme = name
            self._preferences.keep("theme", name)

        options = [Option(name, name) for name in self._themes]
        Choose("Theme", options, self.theme).open(chosen)

    def action_rescan(self) -> None:
        if self._watcher:
            self._watcher.rescan()
