"""Stop a search when it is cancelled or runs out of time."""

import threading
import time

CANCELLED = "cancelled"


class Stopped(Exception):
    """Raised by `Budget.check` once the search must stop."""


class Budget:
    """Checked often by everything that loops, in any thread."""

    def __init__(self, seconds: float, cancel: threading.Event | None = None) -> None:
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        self._cancel = cancel or threading.Event()
        self.stopped = ""
        """Why work was cut short, if it was."""

    def stop(self, why: str) -> None:
        self.stopped = self.stopped or why

    def extend(self, seconds: float) -> None:
        self._deadline += seconds

    def check(self) -> None:
        if self._cancel.is_set():
            self.stop(CANCELLED)
        elif time.monotonic() > self._deadline:
            self.stop(f"timed out after {self._seconds:g} s")
        if self.stopped:
            raise Stopped
