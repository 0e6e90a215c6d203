"""`truthdeck demo`: the workbench on a sample project, beside a scripted agent."""

import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from truthdeck.cli.output import FOLDER
from truthdeck.cli.signals import on_termination
from truthdeck.cli.status import status
from truthdeck.core.activity.activity_writer import Record
from truthdeck.core.demo.sample import HIDDEN_WORD, write_sample

_STEP_SECONDS = 1.6
TOUR = {
    "board": "Watch a scripted agent go wrong. Press r on its conflict, then 1.",
    "truths": "Facts for agents. Press r to review those in doubt, then 3.",
    "search": f"Type {HIDDEN_WORD}. Most tools say 0 and stop there. Then press F4.",
    "chat": "Ask: hours by project last month. The answer comes from hours.csv.",
}


@click.command()
@click.option("--model", metavar="NAME|PATH|URL|none", help="The model for the chat.")
@click.option(
    "--into",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write the sample to this new folder and keep it.",
)
@click.pass_context
def demo(context: click.Context, model: str | None, into: Path | None) -> None:
    """Open the workbench on a sample project in a temporary folder."""
    from truthdeck.core.demo.agent import open_store, replay

    with nullcontext(into) if into else _temporary_project() as root:
        write_sample(root, date.today())
        open_store(root, record=not into)
        if sys.stdout.isatty():
            _show_live(root, model or context.find_root().params["model"])
        else:
            replay(root, pause_seconds=0)
            context.meta[FOLDER] = root
            context.invoke(status)


@contextmanager
def _temporary_project() -> Iterator[Path]:
    """A folder that is removed with its activity record, also if the terminal is closed."""
    on_termination(sys.exit)
    with TemporaryDirectory(prefix="truthdeck-") as scratch:
        root = Path(scratch) / "sample-shop"
        try:
            yield root
        finally:
            shutil.rmtree(Record(root).folder, ignore_errors=True)


def _show_live(root: Path, model: str | None) -> None:
    from truthdeck.cli.workbench import open_workbench
    from truthdeck.core.demo.agent import replay
    from truthdeck.core.workspace.project import Project

    stop = threading.Event()
    agent = threading.Thread(target=replay, args=(root, _STEP_SECONDS, stop))
    agent.start()
    try:
        open_workbench(Project(root), pane="board", model=model, tour=TOUR)
    finally:
        stop.set()
        agent.join()
