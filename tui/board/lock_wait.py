"""Write in the background, showing progress and a way to cancel while scorekeeper has the lock."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import ProgressBar

from truthdeck.core import limits
from truthdeck.core.board.store_writer import OnWait
from truthdeck.core.errors import TruthdeckError
from truthdeck.tui.jobs import Job, Jobs
from truthdeck.tui.text import MUTED, lines, text
from truthdeck.tui.widgets.detail import Drawn
from truthdeck.tui.widgets.dialogs import Dialog

T = TypeVar("T")

_QUIET_SECONDS = 0.3
_WHY = "scorekeeper locks the store while its model reads the agent's last turn."


class LockWait(Dialog[None]):
    """Escape only asks to cancel. The write closes the dialog, since it may already have begun."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "cancel")]
    DEFAULT_CSS = """
    LockWait {
        & Drawn, & ProgressBar { padding: 0 1; width: 1fr; }
        & Bar { width: 1fr; }
    }
    """

    def __init__(self) -> None:
        super().__init__("Waiting for scorekeeper's lock")
        self.cancelled = threading.Event()
        self._text = Drawn()
        self._bar = ProgressBar(limits.BOARD_LOCK_SECONDS, show_percentage=False, show_eta=False)

    def body(self) -> Iterable[Widget]:
        return self._text, self._bar

    def show(self, waited: float) -> None:
        elapsed = f"Waited {waited:.0f} of at most {limits.BOARD_LOCK_SECONDS} s."
        self._text.show(lines(text((_WHY, MUTED)), elapsed))
        self._bar.update(progress=waited)

    def action_cancel(self) -> None:
        self.cancelled.set()


def start_write(
    owner: Widget,
    work: Callable[[OnWait], T],
    done: Callable[[T], object],
    failed: Callable[[str], object],
) -> None:
    dialog = LockWait()

    def show(waited: float) -> None:
        if dialog not in owner.app.screen_stack:
            owner.app.push_screen(dialog)
        dialog.show(waited)

    def on_wait(job: Job, waited: float) -> None:
        if dialog.cancelled.is_set() or job.cancelled.is_set():
            raise TruthdeckError("Cancelled. Nothing was written")
        if waited > _QUIET_SECONDS:
            job.report(show, waited)

    def close(then: Callable[..., object], result: object) -> None:
        if dialog in owner.app.screen_stack:
            dialog.dismiss(None)
        then(result)

    Jobs(owner).start(
        lambda job: work(partial(on_wait, job)), partial(close, done), partial(close, failed)
    )
