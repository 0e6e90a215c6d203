"""Answer questions in the background, one at a time, and keep their cards up to date."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from truthdeck.core.chat.answer import Answer, Call
from truthdeck.core.chat.conversation import Conversation
from truthdeck.core.chat.sources import Sources
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.models.model import Cancelled, ModelError, Progress
from truthdeck.core.tables.catalog import Tables
from truthdeck.tui.chat.model import ChatModel
from truthdeck.tui.chat.thread import Card, Thread
from truthdeck.tui.chat.turn import Turn
from truthdeck.tui.jobs import Job, Jobs

_ANSWER, _WARM = "answer", "warm"
_WORKING = Progress("Working on it")
_WORDING = Progress("The model is wording it")


class Runner:
    def __init__(
        self, jobs: Jobs, thread: Thread, sources: Callable[[], Sources], spec: str | None
    ) -> None:
        self.model = ChatModel(spec)
        self.conversation = Conversation(sources(), None)
        self._jobs = jobs
        self._thread = thread
        self._sources = sources
        self._lock = threading.Lock()
        self._warmed: str | None = None

    def ask(self, turn: Turn, *, again: bool = False) -> None:
        """With `again`, the question builds on the call that it followed the first time."""

        def work(job: Job, card: Card) -> Answer:
            def show(progress: Progress) -> None:
                self._change(card, doing=_WORDING if card.turn.answer else progress)

            with self._exclusive(job) as conversation:
                if again:
                    _rewind(conversation, turn.previous_call)
                try:
                    conversation.model, choice = self.model.open(job.progress(show))
                    conversation.gated, conversation.trust_sql = choice.gated, choice.trust_sql
                    conversation.model_words = choice.model_words
                    answer = conversation.answer(turn.question)
                except ModelError as error:
                    job.report(self._change, card, error=str(error))
                    conversation.model = None
                    answer = conversation.answer(turn.question)
                tables = conversation.sources.tables()
            doing = _WORDING if conversation.model and answer.calls else None
            job.report(self._change, card, answer=answer, tables=tables, doing=doing)
            return conversation.worded(answer)

        self._start(turn, work)

    def run(self, turn: Turn, call: Call) -> None:
        def work(job: Job, card: Card) -> Answer:
            job.report(self._change, card, tables=self._sources().tables())
            return self.run_now(call, job)

        self._start(turn, work)

    def run_now(self, call: Call, job: Job | None = None) -> Answer:
        """Run a call in this thread. Raises TruthdeckError."""
        with self._exclusive(job) as conversation:
            return conversation.run(call)

    def warm(self, spec: str) -> None:
        if spec != self._warmed:
            self._warmed = spec
            self._jobs.start(
                lambda job: self.model.warm(job.progress(_ignore)), _ignore, _ignore, group=_WARM
            )

    def stop(self) -> None:
        if self._thread.under_way:
            self._jobs.cancel(_ANSWER)
            self.model.cancel()
            self._change(self._thread.cards[-1], doing=None, stopped=True)

    def close(self) -> None:
        self._jobs.cancel(_ANSWER)
        self._jobs.cancel(_WARM)
        self.model.close()
        self._warmed = None

    def _start(self, turn: Turn, work: Callable[[Job, Card], Answer]) -> None:
        self.stop()
        card = self._thread.add(replace(turn, doing=_WORKING))
        self._jobs.start(
            lambda job: work(job, card),
            lambda answer: self._change(card, answer=answer, doing=None),
            lambda cause: self._change(card, error=cause, doing=None),
            group=_ANSWER,
        )

    @contextmanager
    def _exclusive(self, job: Job | None) -> Iterator[Conversation]:
        sources = self._sources()

        def tables() -> Tables:
            read = sources.tables()
            # Otherwise the next question would build on a call that the user stopped.
            if job and job.cancelled.is_set():
                raise Cancelled
            return read

        with self._lock:
            self.conversation.sources = replace(sources, tables=tables)
            try:
                yield self.conversation
            finally:
                self.conversation.sources = sources

    def _change(self, card: Card, **changes: Any) -> None:
        self._thread.change(card, replace(card.turn, **changes))


def _rewind(conversation: Conversation, call: Call | None) -> None:
    conversation.forget()
    if call and call.tool == "query":
        with suppress(TruthdeckError):  # Its table may have been closed since.
            conversation.run(call)


def _ignore(_: object) -> None:
    pass
