"""The conversation and its model, worked from the pane's jobs one at a time."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from truthdeck.core.chat.answer import Answer, Call, Result
from truthdeck.core.chat.conversation import Conversation
from truthdeck.core.chat.sources import Sources
from truthdeck.core.evaluation.active import Choice, choose
from truthdeck.core.models.load import missing, open_model
from truthdeck.core.models.model import Cancelled, Model, ModelError, Progress
from truthdeck.core.tables.catalog import Tables


@dataclass(frozen=True)
class Standing:
    choice: Choice
    missing: str | None
    """What keeps it from running."""


@dataclass(frozen=True)
class Listener:
    """Who hears of one question's work, on the thread that does it."""

    cancelled: threading.Event
    progress: Callable[[Progress], object]
    result: Callable[[Result, Tables], object]
    trouble: Callable[[str], object]
    """The model has failed, and the work starts again without it."""


class Respondent:
    """`cancel`, `close`, `forget` and `spec` belong to the screen's thread, the rest to jobs."""

    def __init__(self, sources: Callable[[], Sources], spec: str | None) -> None:
        self.spec = spec
        """The model that the user asked for, or None for the active one."""
        self._sources = sources
        self._conversation = Conversation(sources(), None)
        self._turn = threading.Lock()
        self._listener: Listener | None = None
        self._model: Model | None = None
        self._opened: str | None = None

    def standing(self) -> Standing:
        """Worked out afresh, since a model can be pulled or promoted from another terminal."""
        choice = choose(self.spec)
        return Standing(choice, missing(choice.spec))

    def ask(self, question: str, listener: Listener) -> Answer:
        with self._working(listener) as conversation:
            try:
                self._seat_model()
                return conversation.ask(question, self._on_result)
            except ModelError as error:
                listener.trouble(str(error))
                conversation.model = None
                return conversation.ask(question, self._on_result)

    def run(self, call: Call, listener: Listener | None = None) -> Answer:
        with self._working(listener) as conversation:
            return conversation.run(call, self._on_result)

    def forget(self) -> None:
        self._conversation.forget()

    def cancel(self) -> None:
        if self._model:
            self._model.cancel()

    def close(self) -> None:
        """End the model's process. The next question starts it again."""
        model, self._opened = self._model, None
        if model:
            model.close()

    @contextmanager
    def _working(self, listener: Listener | None) -> Iterator[Conversation]:
        with self._turn:
            self._listener = listener
            self._go_on()
            sources = self._sources()

            def tables() -> Tables:
                read = sources.tables()
                # A call that ran after its question was stopped would be followed up unseen.
                self._go_on()
                return read

            self._conversation.sources = replace(sources, tables=tables)
            yield self._conversation

    def _seat_model(self) -> None:
        standing, conversation = self.standing(), self._conversation
        choice = standing.choice
        wanted = choice.spec if choice.has_model and not standing.missing else None
        if wanted is None or wanted != self._opened:
            self.close()
            self._model = open_model(wanted, self._on_progress) if wanted else None
            self._opened = wanted
        conversation.model = self._model
        conversation.gated, conversation.model_words = choice.gated, choice.model_words
        if standing.missing:
            raise ModelError(standing.missing)

    def _go_on(self) -> None:
        if self._listener and self._listener.cancelled.is_set():
            raise Cancelled

    def _on_progress(self, progress: Progress) -> None:
        # This comes before a process is started, so none is started once the app is quitting.
        self._go_on()
        if self._listener:
            self._listener.progress(progress)

    def _on_result(self, result: Result) -> None:
        if self._listener:
            self._listener.result(result, self._conversation.sources.tables())
