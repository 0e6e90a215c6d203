"""The Chat pane: questions about the user's tables, truths, commitments and files."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input

from truthdeck.core.chat.answer import Answer, Call, Choice, Result
from truthdeck.core.chat.sources import Sources
from truthdeck.core.tables.export import as_csv
from truthdeck.core.text import counted
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.actions import keys_of
from truthdeck.tui.chat.actions import ACTIONS
from truthdeck.tui.chat.corrections import Corrections
from truthdeck.tui.chat.dialogs import AllRows, CallForm, save_form
from truthdeck.tui.chat.download import ModelNotice
from truthdeck.tui.chat.model import ModelStatus
from truthdeck.tui.chat.open_data import OpenData
from truthdeck.tui.chat.runner import Runner
from truthdeck.tui.chat.suggestions import first_questions, follow_up
from truthdeck.tui.chat.table import Table
from truthdeck.tui.chat.thread import Offer, Prompt, Thread
from truthdeck.tui.chat.turn import Turn
from truthdeck.tui.chat.turn_view import as_text
from truthdeck.tui.chat.welcome import welcome
from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.text import GOOD, KEY, line, text
from truthdeck.tui.widgets.detail import Drawn
from truthdeck.tui.widgets.scope_line import ScopeLine

_FILES_OFFERED = 4


class ChatPane(Pane):
    NAME = "chat"
    ACTIONS = ACTIONS
    DEFAULT_CSS = """
    ChatPane {
        & > .panel { height: 1fr; }
        & #prompt { height: 1; background: $surface; }
        & #prompt:focus-within { background: $panel; }
        & #prompt > Drawn { width: 2; padding-left: 1; }
        & #prompt > Prompt { width: 1fr; }
    }
    """

    def __init__(self, session: Session, snapshot: Snapshot) -> None:
        super().__init__(session, snapshot)
        self._data = OpenData(self, self._data_changed)
        self._examples: list[str] = []
        self._suggested_after: Result | None = None
        self._status: ModelStatus | None = None
        self._panel, self._scope = Vertical(classes="panel"), ScopeLine()
        self._thread = Thread(self.key)
        self._prompt = Prompt(self._thread, session.memory)
        self._notice = ModelNotice(self.key, self._check_model)
        self._runner = Runner(self.jobs, self._thread, self._sources, session.model)
        self._corrections = Corrections(self, self._thread, self._runner, self._data.catalog)

    def compose(self) -> ComposeResult:
        with self._panel:
            yield from (self._thread, self._notice)
            yield Horizontal(Drawn(text(("›", KEY))), self._prompt, id="prompt")
        yield self._scope

    def on_mount(self) -> None:
        self._data.start_polling()

    def on_unmount(self) -> None:
        self._runner.close()

    def redraw(self, previous: Snapshot | None) -> None:
        if previous is None or previous.settings != self.snapshot.settings:
            self._data.use_settings(self.snapshot.settings)
        self._show()

    def enter(self) -> None:
        self.action_ask()
        self._check_model()

    def key(self, action_name: str) -> str:
        """The last of an action's keys, which also works while typing."""
        action = next(action for action in ACTIONS if action.name == action_name)
        return next(reversed(keys_of(self.app, self.NAME, action)), "the palette")

    def _sources(self) -> Sources:
        snapshot = self.snapshot
        return Sources(
            root=snapshot.root,
            settings=snapshot.settings,
            library=lambda: snapshot.library,
            board=lambda: snapshot.board,
            tables=self._data.catalog.load,
        )

    def _data_changed(self) -> None:
        def suggested(questions: list[str]) -> None:
            self._examples = questions
            self._show()

        suggested([])
        if tables := self._data.tables:
            for card in self._thread.cards:
                if card.turn.is_behind(tables) != card.turn.outdated:
                    self._thread.change(card, replace(card.turn, outdated=not card.turn.outdated))
            work = partial(first_questions, self._sources(), date.today())
            self.jobs.start(lambda job: work(), suggested, lambda cause: None, group="examples")

    def _check_model(self) -> None:
        def checked(status: ModelStatus) -> None:
            first, self._status = self._status is None, status
            self._show()
            if first and self.session.demo and (status.missing or not self.session.model):
                self._notice.toggle(unasked=True)

        self.jobs.start(lambda job: self._runner.model.status(), checked, group="model")

    @property
    def _turn(self) -> Turn | None:
        return self._thread.selected.turn if self._thread.selected else None

    @property
    def _result(self) -> Result | None:
        return self._turn.result if self._turn else None

    def _show(self) -> None:
        tables, status, turn = self._data.tables, self._status, self._turn
        names = ", ".join(table.name for table in tables.tables) if tables else ""
        self._panel.border_title = line(f"Chat about {names}" if names else "Chat")
        self._panel.border_subtitle = _model_label(status) if status else None
        self._thread.welcome.show(partial(welcome, tables, self.snapshot, self.key))
        self._thread.offer(list(self._next_steps() if turn else self._first_steps()))
        self._notice.update(status, advise=not turn or bool(turn.answer and not turn.results))
        if tables:
            own = turn.answer.problems if turn and turn.answer else ()
            problems = (*tables.problems, *own, *(status.choice.problems if status else ()))
            scope = self._result.scope if self._result else tables.scope
            self._scope.update(scope, list(dict.fromkeys(problems)))
        self.refresh_bindings()

    def _first_steps(self) -> Iterator[Offer]:
        if self._data.tables is None:
            return
        if not self._data.tables.tables:
            for path in self._data.files[:_FILES_OFFERED]:
                yield Offer(f"Open {path}", partial(self._data.toggle, path))
            yield Offer("Open a file by its path…", self._data.ask_for_path)
        questions = list(self._examples)
        if self.snapshot.board.stores:
            questions.append("which commitments are in conflict?")
        if self.snapshot.library.truths:
            questions.append("which truths are stale?")
        yield from (Offer(question, partial(self._ask, question)) for question in questions)

    def _next_steps(self) -> Iterator[Offer]:
        latest = self._thread.cards[-1].turn
        if found := latest.open_question:
            yield Offer(f"Answer: {found[1].question}", partial(self._corrections.ask, latest))
        for choice in latest.answer.choices if latest.answer else ():
            if choice is not latest.draft:
                yield Offer(choice.label, partial(self._pick, latest, choice))

    def _suggest_follow_up(self, result: Result | None) -> None:
        show = self._prompt.suggest
        if result is not self._suggested_after:
            self._suggested_after, sources = result, self._sources()
            show(None)
            self.jobs.start(
                lambda job: follow_up(sources, date.today(), result.call) if result else None,
                show,
                lambda cause: show(None),
                group="follow-up",
            )

    def on_thread_changed(self) -> None:
        self._show()
        latest = self._thread.cards[-1].turn if self._thread.cards else None
        self._suggest_follow_up(latest.result if latest else None)
        # A dialog must not take the keys of someone who is typing, or is somewhere else.
        if latest and self.has_focus_within and self.screen.is_active and not self._prompt.value:
            self._corrections.ask_once(latest)

    def on_input_changed(self) -> None:
        if self._prompt.value and self._status and not self._status.missing:
            self._runner.warm(self._status.choice.spec)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        under_way = self._thread.under_way
        if not event.value.strip():
            self.action_open()
        elif under_way and not under_way.answer:
            # A follow-up needs the answer that it builds on.
            self.tell(f"Still working on the last question. {self.key('stop')} stops it.")
        else:
            self._prompt.clear()
            self._ask(event.value.strip())

    def _ask(self, question: str) -> None:
        self.session.memory.record(self.NAME, question)
        turns = [card.turn for card in self._thread.cards]
        earlier = next((turn.questions for turn in reversed(turns) if turn.results), ())
        previous = turns[-1].call if turns else None
        self._runner.ask(Turn(question=question, earlier=earlier, previous_call=previous))
        self._check_model()

    def _pick(self, asked: Turn, choice: Choice) -> None:
        if choice.call:
            self._runner.run(asked.followed_by(f"→ {choice.label}"), choice.call)
        else:
            self._ask(choice.label)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        turn = self._turn or Turn(question="")
        rows = turn.result and turn.result.rows
        needs = {
            **dict.fromkeys(("copy", "save"), rows),
            **dict.fromkeys(("confirm", "copy_answer"), turn.answer),
            "stop": self._thread.under_way,
            "open": rows or turn.draft,
            "edit": turn.call,
            "again": turn.result,
            "correct": turn.links,
            "keep": turn.synonyms,
            "download": self._notice.can_toggle,
            "new": self._turn,
        }
        return bool(needs.get(action, True))

    def action_stop(self) -> None:
        self._runner.stop()

    def action_ask(self) -> None:
        self.screen.set_focus(self._prompt)

    def action_open(self) -> None:
        if (turn := self._turn) and turn.draft and turn.call:
            self._runner.run(turn.followed_by("→ the model's draft"), turn.call)
        elif (result := self._result) and result.rows:
            self.jobs.start(
                lambda job: Table(result, result.rows),
                lambda table: self.app.push_screen(AllRows(result, table)),
                group="rows",
            )

    def action_edit(self) -> None:
        if not ((turn := self._turn) and turn.call):
            return

        def ran(answer: Answer) -> None:
            edited = turn.followed_by("edited")
            self._thread.add(replace(edited, answer=answer, tables=self._data.tables))

        self._runner.stop()
        CallForm(turn.call, self._data.tables, self._runner.run_now).open(ran)

    def action_again(self) -> None:
        if self._turn and self._result:
            self._runner.run(self._turn.followed_by("run again"), self._result.call)

    def action_correct(self) -> None:
        if self._turn:
            self._corrections.correct(self._turn)

    def action_keep(self) -> None:
        if self._turn:
            self._corrections.keep(self._turn)

    def action_describe(self) -> None:
        self._runner.run(Turn(question="", via="how the data was read"), Call("describe", {}))

    def action_download(self) -> None:
        self._notice.toggle()

    def action_data(self) -> None:
        self._data.pick()

    def action_models(self) -> None:
        from truthdeck.core.evaluation.active import choose
        from truthdeck.tui.models.dialog import ModelsDialog

        def chosen(spec: str | None) -> None:
            if spec:
                self._runner.stop()
                self._runner.close()
                self._runner.model.spec = spec
            self._check_model()

        choice = self._status.choice if self._status else choose(self._runner.model.spec)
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
            form = save_form(self.session.start, self._result)
            form.open(lambda name: self.tell(f"Saved {name}"))

    def action_confirm(self) -> None:
        from truthdeck.core.evaluation.save_confirmed import confirm

        if (turn := self._turn) and turn.answer:
            answer = replace(turn.answer, question=turn.question)
            self.jobs.start(
                lambda job: confirm(self._data.catalog, answer, turn.questions[:-1]),
                lambda confirmed: self.tell(str(confirmed)),
            )

    def action_new(self) -> None:
        self._runner.stop()
        self._runner.conversation.forget()
        self._thread.clear()
        self.action_ask()


def _model_label(status: ModelStatus) -> Content:
    if status.missing or not status.choice.has_model:
        return text("no model")
    gate = ("✓ gated", GOOD) if status.choice.gated else "ungated"
    return text(line(status.choice.name), " · ", gate)
