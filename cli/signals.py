"""Clean up on SIGTERM and SIGHUP: restore the terminal and remove temporary files."""

import signal
from collections.abc import Callable

_CLEANUP_SECONDS = 5


def on_termination(stop: Callable[[int], object]) -> None:
    """Call `stop` with the usual exit code for the signal. A cleanup that hangs is cut short."""

    def handle(number: int, _: object) -> None:
        # A closing terminal sends SIGHUP twice, and the second must not interrupt the cleanup.
        if not signal.alarm(_CLEANUP_SECONDS):
            stop(128 + number)

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, handle)
