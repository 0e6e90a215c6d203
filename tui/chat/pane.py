"""The Chat pane: questions about the user's tables, truths, commitments and files."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Input

from truthdeck.core.chat.answer import Answer, Call, Choice, Result
from truthdeck.core.chat.sources import Sources
from truthdeck.core.errors import Problem
from truthdeck.core.tables.catalog import Catalog, Tables
from truthdeck.core.tables.export import as_csv
from truthdeck.core.text import counted
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.actions import keys_of
from truthdeck.tui.chat.actions import ACTIONS
from truthdeck.tui.chat.asking import Asking
from truthdeck.tui.chat.data import Picker, data_files, first_paths
from truthdeck.tui.chat.dialogs import AllRows, CallForm, save_form
from truthdeck.tui.chat.examples import example_questions
from truthdeck.tui.chat.offers import Offer
from truthdeck.tui.chat.respondent import Respondent, Standing
from truthdeck.tui.chat.table import Table
from truthdeck.tui.chat.thread import Prompt, Thread
from truthdeck.tui.chat.turn import Turn, as_text
from truthdeck.tui.chat.welcome import masthead, welcome
from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.text import KEY, text
from truthdeck.tui.widgets.detail import Drawn
from truthdeck.tui.widgets.scope_line import ScopeLine

_LOOK_SECONDS = 1
_FILES_OFFERED = 4


class ChatPane(Pane):
    NAME = "chat"
    ACTIONS = ACTIONS
    DEFAULT_CSS = """
    ChatPane {
        & #masthead { padding: 0 1; }
        & #prompt { height: 1; background: $surface; }
        & #prompt:focus-within { background: $panel; }
        & #prompt > Drawn { width: 2; padding-left: 1; }
        & #prompt > Prompt { width: 1fr; }
    }
    """

    def __init__(self, session: Session, snapshot: Snapshot) -> None:
        super().__init__(session, snapshot)
        self._catalog = Catalog(session.root, snapshot.settings, first_paths(session))
        self._tables: Tables | None = None
        """None while they are being read for the first time."""
        self._files: list[str] = []
        """What the project holds, while no table is open."""
        self._standing: Standing | None = None
        self._respondent = Respondent(self._sources, session.model)
        self._picker = Picker(self, self._catalog, self._data_changed)
        self._masthead, self._scope = Drawn(id="masthead"), ScopeLine()
        self._thread = Thread(self.key)
        self._prompt = Prompt(self._thread, session.memory)
        self._asking = Asking(self.jobs, self._thread, self._respondent, self._show)

    def compose(self) -> ComposeResult:
        yield from (self._masthead, self._thread)
        yield Horizontal(Drawn(text(("›", KEY))), self._prompt, id="prompt")
        yield self._scope

    def on_mount(self) -> None:
        # Data files may lie anywhere, behind globs too, so they are looked at and not watched.
        self.set_interval(_LOOK_SECONDS, self._look_again)

    def on_unmount(self) -> None:
        self._asking.abandon()
        self._respondent.close()

    def redraw(self, previous: Snapshot | None) -> None:
        if previous is None or previous.settings != self.snapshot.settings:
            self._catalog.settings = self.snapshot.settings
            self._look()
        self._show()

    def enter(self) -> None:
        self.action_ask()
        self._weigh_model()

    def key(self, action_name: str) -> str:
        """Of an action's keys the last, which is the one that also works while typing."""
        action = next(action for action in ACTIONS if action.name == action_name)
        return next(reversed(keys_of(self.app, self.NAME, action)), "the palette")

    def _sources(self) -> Sources:
        snapshot = self.snapshot
        return Sources(
            root=snapshot.root,
            settings=snapshot.settings,
            library=lambda: snapshot.library,
            board=lambda: snapshot.board,
            tables=self._catalog.load,
        )

    def _data_changed(self) -> None:
        self._tables = None
        self._show()
        self._look()

    def _look_again(self) -> None:
        if self.display and not self.jobs.busy("data"):
            self._look()

    def _look(self) -> None:
        self.jobs.start(lambda job: self._catalog.load(), self._loaded, self._unread, group="data")

    def _unread(self, cause: str) -> None:
        """Shown as a problem, since a toast would come again at every look."""
        problems = (Problem("the data", None, cause),)
        if not self._tables or self._tables.problems != problems:
            self._loaded(Tables(problems=problems))

    def _loaded(self, tables: Tables) -> None:
        if tables is self._tables:
            return
        self._tables = tables
        for card in self._thread.cards:
            if card.turn.is_behind(tables) != card.turn.outdated:
                self._thread.change(card, replace(card.turn, outdated=not card.turn.outdated))
        if not tables.tables:
            root, settings = self.session.root, self.snapshot.settings
            self.jobs.start(lambda job: data_files(root, settings), self._listed, group="files")
        self._show()

    def _listed(self, files: dict[str, int]) -> None:
        self._files = [path for path in files if path not in self._catalog.extra_paths]
        self._show()

    def _weigh_model(self) -> None:
        def weighed(standing: Standing) -> None:
            self._standing = standing
            self._show()

        self.jobs.start(lambda job: self._respondent.standing(), weighed, group="standing")

    @property
    def _turn(self) -> Turn | None:
        return self._thread.selected.turn if self._thread.selected else None

    @property
    def _result(self) -> Result | None:
        return self._turn.result if self._turn else None

    def _show(self) -> None:
        tables, standing, turn = self._tables, self._standing, self._turn
        self._masthead.show(partial(masthead, tables, standing))
        self._thread.welcome.show(partial(welcome, tables, self.snapshot, standing, self.key))
        self._thread.offer(list(self._next_steps() if turn else self._first_steps()))
        self._prompt.placeholder = _placeholder(self._thread.cards[-1].turn if turn else None)
        if tables:
            own = turn.answer.problems if turn and turn.answer else ()
            problems = (*tables.problems, *own, *(standing.choice.problems if standing else ()))
            scope = self._result.scope if self._result else tables.scope
            self._scope.update(scope, list(dict.fromkeys(problems)))
        self.refresh_bindings()

    def _first_steps(self) -> Iterator[Offer]:
        if self._tables is None:
            return
        if main := next((table for table in self._tables.tables if not table.lookup), None):
            questions = list(example_questions(main, date.today()))
        else:
            questions = []
            for path in self._files[:_FILES_OFFERED]:
                yield Offer(f"Open {path}", partial(self._picker.toggle, path))
            yield Offer("Open a file by its path…", self._picker.ask_for_path)
        questions += ["which commitments are in conflict?"] * bool(self.snapshot.board.stores)
        questions += ["which truths are stale?"] * bool(self.snapshot.library.truths)
        yield from (Offer(question, partial(self._ask, question)) for question in questions)

    def _next_steps(self) -> Iterator[Offer]:
        latest = self._thread.cards[-1].turn
        for choice in latest.answer.choices if latest.answer else ():
            yield Offer(choice.label, partial(self._pick, latest, choice))

    def on_thread_moved(self) -> None:
        self._show()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        under_way = self._thread.under_way
        if not event.value.strip():
            self.action_open()
        elif under_way and not under_way.results:
            # A follow-up typed ahead must not be put to the question before the one it follows.
            self.tell(f"Still working on the last question. {self.key('stop')} stops it.")
        else:
            self._prompt.clear()
            self._ask(event.value.strip())

    def _ask(self, question: str) -> None:
        self.session.memory.record(self.NAME, question)
        answered = [card.turn for card in self._thread.cards if card.turn.results]
        earlier = answered[-1].line_of_questions if answered else ()
        turn = Turn(question=question, earlier=earlier)
        self._asking.start(turn, partial(self._respondent.ask, question))
        self._weigh_model()

    def _pick(self, asked: Turn, choice: Choice) -> None:
        if choice.call:
            self._run(asked.followed_by(f"→ {choice.label}"), choice.call)
        else:
            self._ask(choice.label)

    def _run(self, turn: Turn, call: Call) -> None:
        self._asking.start(turn, partial(self._respondent.run, call))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        turn, result = self._turn, self._result
        if action == "stop":
            return self._thread.under_way is not None
        if action in ("open", "copy", "save"):
            return bool(result and result.rows)
        if action in ("edit", "again"):
            return result is not None
        if action in ("confirm", "copy_answer"):
            return bool(turn and turn.answer)
        return action != "new" or turn is not None

    def action_stop(self) -> None:
        self._asking.stop()

    def action_ask(self) -> None:
        self.screen.set_focus(self._prompt)

    def action_open(self) -> None:
        if (result := self._result) and result.rows:
            self.jobs.start(
                lambda job: Table(result, result.rows),
                lambda table: self.app.push_screen(AllRows(result, table)),
                group="rows",
            )

    def action_edit(self) -> None:
        turn, result = self._turn, self._result
        if not (turn and result):
            return

        def ran(answer: Answer | None) -> None:
            if answer:
                edited = turn.followed_by("edited")
                self._thread.add(
                    replace(edited, answer=answer, results=answer.calls, tables=self._tables)
                )

        self._asking.stop()
        self.app.push_screen(CallForm(result.call, self._tables, self._respondent.run), ran)

    def action_again(self) -> None:
        if self._turn and self._result:
            self._run(self._turn.followed_by("run again"), self._result.call)

    def action_describe(self) -> None:
        self._run(Turn(question="", via="how the data was read"), Call("describe", {}))

    def action_data(self) -> None:
        self._picker.show()

    def action_models(self) -> None:
        from truthdeck.core.evaluation.active import choose
        from truthdeck.tui.models.dialog import ModelsDialog

        def chosen(spec: str | None) -> None:
            if spec:
                self._asking.stop()
                self._respondent.close()
                self._respondent.spec = spec
                self._weigh_model()

        choice = self._standing.choice if self._standing else choose(self._respondent.spec)
        dialog = ModelsDialog(self.session.root, self.snapshot.settings, choice.spec)
        self.app.push_screen(dialog, chosen)

    def action_copy(self) -> None:
        if result := self._result:
            self.copy(as_csv(result.columns, result.rows), counted(len(result.rows), "row"))

    def action_copy_answer(self) -> None:
        if self._turn:
            self.copy(as_text(self._turn), "the answer with its call and scope")

    def action_save(self) -> None:
        if self._result:
            form = save_form(self.session.root, self._result)
            self.app.push_screen(form, lambda name: self.tell(f"Saved {name}") if name else None)

    def action_confirm(self) -> None:
        from truthdeck.core.evaluation.confirm import confirm

        if (turn := self._turn) and turn.answer:
            answer = replace(turn.answer, question=turn.question)
            self.jobs.start(
                lambda job: confirm(self._catalog, answer, turn.line_of_questions[:-1]),
                lambda confirmed: self.tell(str(confirmed)),
            )

    def action_new(self) -> None:
        self._asking.stop()
        self._respondent.forget()
        self._thread.clear()
        self.action_ask()


def _placeholder(latest: Turn | None) -> str:
    dated = latest and latest.result and "period" in latest.result.call.arguments
    return "Ask, or follow up: and last year?" if dated else "Ask a question"
