"""A turn from its start to its end: the job that answers it, and the news that changes its card."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from truthdeck.core.chat.answer import Answer, Result
from truthdeck.core.models.model import Progress
from truthdeck.core.tables.catalog import Tables
from truthdeck.tui.chat.respondent import Listener, Respondent
from truthdeck.tui.chat.thread import Card, Thread
from truthdeck.tui.chat.turn import Turn
from truthdeck.tui.jobs import Job, Jobs

_GROUP = "answer"
_PLANNING = Progress("Working out the call")
_WORDING = Progress("Putting it into words")


class Asking:
    def __init__(
        self, jobs: Jobs, thread: Thread, respondent: Respondent, changed: Callable[[], object]
    ) -> None:
        self._jobs = jobs
        self._thread = thread
        self._respondent = respondent
        self._changed = changed

    def start(self, turn: Turn, work: Callable[[Listener], Answer]) -> None:
        self.stop()
        card = self._thread.add(replace(turn, doing=_PLANNING))

        def answer(job: Job) -> Answer:
            listener = Listener(
                job.cancelled,
                progress=lambda progress: job.report(self._progressed, card, progress),
                result=lambda result, tables: job.report(self._found, card, result, tables),
                trouble=lambda cause: job.report(self._change, card, trouble=cause, results=()),
            )
            return work(listener)

        self._jobs.start(
            answer,
            lambda done: self._change(card, answer=done, results=done.calls, doing=None),
            lambda cause: self._change(card, trouble=cause, doing=None),
            group=_GROUP,
        )
        self._changed()

    def stop(self) -> None:
        if self._thread.under_way:
            self.abandon()
            self._change(self._thread.cards[-1], doing=None, stopped=True)

    def abandon(self) -> None:
        """Stop the work, and draw nothing."""
        self._jobs.cancel(_GROUP)
        self._respondent.cancel()

    def _progressed(self, card: Card, progress: Progress) -> None:
        wording = card.turn.results and progress.total
        self._change(card, doing=_WORDING if wording else progress)

    def _found(self, card: Card, result: Result, tables: Tables) -> None:
        self._change(card, results=(*card.turn.results, result), tables=tables, doing=_WORDING)

    def _change(self, card: Card, **changes: Any) -> None:
        self._thread.change(card, replace(card.turn, **changes))
        self._changed()
