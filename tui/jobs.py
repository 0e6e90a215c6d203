"""Run slow work in background threads, and drop the results of outdated requests.

Textual's own thread workers cannot be stopped, hold up the exit, and end the app on an error.
"""

import threading
import time
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from textual.widget import Widget

from truthdeck.core.files.error_log import explain
from truthdeck.core.models.model import Cancelled
from truthdeck.core.text import printable

T = TypeVar("T")
P = ParamSpec("P")

_running: set["Job"] = set()


class Job:
    """One piece of work. Long work watches `cancelled` and sends progress through `report`."""

    def __init__(self, owner: Widget, group: str | None) -> None:
        self.owner = owner
        self.group = group
        self.cancelled = threading.Event()
        self.finished = threading.Event()

    def report(self, callback: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> None:
        """From the job's thread: run `callback` on the UI thread, unless cancelled by then."""

        def deliver() -> None:
            if not self.cancelled.is_set():
                callback(*args, **kwargs)

        if not self.cancelled.is_set():
            self.owner.call_later(deliver)

    def progress(self, show: Callable[[T], object]) -> Callable[[T], None]:
        """A callback for slow work. It reports to `show`, or raises once the job is cancelled."""

        def on_progress(step: T) -> None:
            if self.cancelled.is_set():
                raise Cancelled
            self.report(show, step)

        return on_progress


class Jobs:
    """The jobs of one widget."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self._latest: dict[str, Job] = {}

    def start(
        self,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        failed: Callable[[str], object] | None = None,
        *,
        group: str | None = None,
    ) -> Job:
        """Run `work` in a thread, then `done` or `failed` (by default a toast) on the UI thread.

        A new job cancels the previous one of its group. Give writes no group.
        """
        job = Job(self._owner, group)
        if group:
            self.cancel(group)
            self._latest[group] = job

        def run() -> None:
            try:
                job.report(done, work(job))
            except Exception as error:  # A bug in a job must not crash the app.
                job.report(failed or self._toast, explain(error))
            finally:
                job.finished.set()
                _running.discard(job)

        _running.add(job)
        threading.Thread(target=run, name=f"job-{group}", daemon=True).start()
        return job

    def cancel(self, group: str) -> None:
        if job := self._latest.pop(group, None):
            job.cancelled.set()

    def busy(self, group: str) -> bool:
        return group in self._latest and not self._latest[group].finished.is_set()

    def _toast(self, message: str) -> None:
        self._owner.notify(printable(message), severity="error", markup=False, timeout=10)


def any_running() -> bool:
    return bool(_running)


def stop_all(seconds: float = 3) -> None:
    """Cancel every job, and give them a moment to end their processes and finish their writes."""
    jobs = list(_running)
    for job in jobs:
        job.cancelled.set()
    deadline = time.monotonic() + seconds
    for job in jobs:
        job.finished.wait(max(deadline - time.monotonic(), 0))
