"""Let the user say what a word means, and answer a table's open question."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from textual import events
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.chat.linking.links import Link
from truthdeck.core.settings import load_settings
from truthdeck.core.tables.catalog import Catalog, Tables
from truthdeck.core.tables.save_settings import save_answer
from truthdeck.core.tables.schema import Ambiguity, Option
from truthdeck.core.text import relative
from truthdeck.tui.chat.runner import Runner
from truthdeck.tui.chat.thread import Thread
from truthdeck.tui.chat.turn import Turn
from truthdeck.tui.pane import Pane
from truthdeck.tui.text import KEY, MUTED, hanging, line, lines, text
from truthdeck.tui.widgets import dialogs
from truthdeck.tui.widgets.detail import Detail


class TableQuestion(dialogs.Dialog[Option]):
    """A question whose options are each picked by a digit."""

    def __init__(self, table: str, ambiguity: Ambiguity) -> None:
        super().__init__(f"A question about {table}")
        self._question = ambiguity.question
        self._options = {str(n): option for n, option in enumerate(ambiguity.options, 1)}

    def body(self) -> Iterable[Widget]:
        yield Detail(self._draw)

    def on_key(self, event: events.Key) -> None:
        if option := self._options.get(event.key):
            event.stop()
            self.dismiss(option)

    def _draw(self, width: int) -> Content:
        options = (
            hanging(text((f"{key}  ", KEY)), line(option.label), width)
            for key, option in self._options.items()
        )
        note = text(("Press a number. Your answer is saved in the settings.", MUTED))
        return lines(line(self._question, "bold"), "", *options, "", note)


class Corrections:
    def __init__(self, pane: Pane, thread: Thread, runner: Runner, catalog: Catalog) -> None:
        self._pane = pane
        self._thread = thread
        self._runner = runner
        self._catalog = catalog
        self._asked: set[tuple[str, str]] = set()

    def correct(self, turn: Turn) -> None:
        def chosen(link: Link) -> None:
            self._runner.conversation.correct(link)
            self._runner.ask(turn.followed_by("corrected"), again=True)

        def offer_meanings(link: Link) -> None:
            assert turn.tables
            others = link.others(turn.tables.table(link.table))
            options = [dialogs.Option(other, other.meaning, other.kind) for other in others]
            dialogs.Choose(f"Take “{link.phrase}” as", options).open(chosen)

        self._pick("Correct which word?", turn.links, offer_meanings)

    def keep(self, turn: Turn) -> None:
        def save(link: Link) -> tuple[str, Tables, Tables]:
            catalog = self._catalog
            before, path = catalog.load(), self._runner.conversation.keep(link)
            catalog.settings = replace(catalog.settings, data=load_settings(catalog.root)[0].data)
            kept = f"Kept “{link.phrase}” as a synonym in {relative(path, catalog.root)}"
            return kept, before, catalog.load()

        def saved(outcome: tuple[str, Tables, Tables]) -> None:
            message, before, after = outcome
            # The table is read again, but a synonym changes no figure.
            for card in self._thread.cards:
                if card.turn.tables is before:
                    self._thread.change(card, replace(card.turn, tables=after, outdated=False))
            self._pane.tell(message)

        def start(link: Link) -> None:
            self._pane.jobs.start(lambda job: save(link), saved)

        self._pick("Keep which word?", turn.synonyms, start)

    def ask_once(self, turn: Turn) -> None:
        """Open the turn's question, unless the user has seen it already."""
        if (found := turn.open_question) and (found[0].name, found[1].question) not in self._asked:
            self.ask(turn)

    def ask(self, turn: Turn) -> None:
        assert turn.open_question
        table, ambiguity = turn.open_question
        self._asked.add((table.name, ambiguity.question))

        def answered(option: Option) -> None:
            def saved(path: Path) -> None:
                self._pane.tell(f"Saved in {relative(path, self._catalog.root)}")
                repeated = turn.followed_by(f"→ {option.label}")
                if turn.result and len(turn.results) == 1:
                    self._runner.run(repeated, turn.result.call)
                else:
                    self._runner.ask(repeated, again=True)

            self._pane.jobs.start(lambda job: save_answer(self._catalog, table, option), saved)

        TableQuestion(table.name, ambiguity).open(answered)

    def _pick(self, title: str, links: Sequence[Link], then: Callable[[Link], None]) -> None:
        if len(links) == 1:
            then(links[0])
        else:
            options = [dialogs.Option(link, link.phrase, link.meaning) for link in links]
            dialogs.Choose(title, options).open(then)
