"""Progress on standard error: one moving bar on a terminal, a few lines in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from truthdeck.cli.output import say
from truthdeck.cli.signals import on_termination
from truthdeck.core.models.model import OnProgress, Progress
from truthdeck.core.text import printable

_LOGGED_STEPS = 10


@contextmanager
def progress_shown() -> Iterator[OnProgress]:
    if not sys.stderr.isatty():
        yield _Log().report
        return
    from rich import progress as bars
    from rich.console import Console

    on_termination(sys.exit)  # The bar hides the cursor until it is closed.
    with bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[amount]}"),
        bars.TimeRemainingColumn(compact=True),
        console=Console(stderr=True),
        transient=True,
    ) as bar:

        def report(progress: Progress) -> None:
            label = printable(progress.label)
            if [task.description for task in bar.tasks] != [label]:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(
                    label, total=progress.total or None, completed=progress.done, amount=""
                )
            bar.update(bar.task_ids[0], completed=progress.done, amount=progress.amount)

        yield report


class _Log:
    def __init__(self) -> None:
        self._last = ("", 0)

    def report(self, progress: Progress) -> None:
        step = (progress.label, progress.done * _LOGGED_STEPS // (progress.total or 1))
        if step != self._last:
            self._last = step
            say(str(progress), err=True)
