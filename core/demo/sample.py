"""Writing the sample project, with dates that count back from today."""

import csv
import random
import re
from collections.abc import Iterator
from datetime import date, timedelta
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from truthdeck.core.errors import FileError

HIDDEN_WORD = "zephyr"
"""The sample has this word only in a hidden folder."""

_DAYS_AGO = re.compile(r"\{\{(\d+) days ago\}\}")
_LOGGED_DAYS = 430
_CLIENTS = {
    "Checkout": "Northmill",
    "Catalogue": "Northmill",
    "Warehouse": "Oakport",
    "Docs": "Internal",
}
_TASKS = ("Development", "Review", "Meeting", "Support")


def write_sample(root: Path, today: date) -> None:
    try:
        if root.exists() and any(root.iterdir()):
            raise FileError(root, "is not empty; name a new folder for the sample project")
        _copy(files("truthdeck.registries") / "demo", root, today)
        with (root / "hours.csv").open("w", newline="", encoding="utf-8") as log:
            csv.writer(log).writerows(_time_log(today))
    except OSError as error:
        raise FileError(root, f"cannot hold the sample project: {error.strerror}") from error


def _copy(source: Traversable, target: Path, today: date) -> None:
    """Shipped files end in `.sample` and start with `dot-` for a dot, so that tools skip them."""
    target.mkdir(parents=True, exist_ok=True)
    for entry in source.iterdir():
        path = target / re.sub("^dot-", ".", entry.name).removesuffix(".sample")
        if entry.is_dir():
            _copy(entry, path, today)
        else:
            dated = _DAYS_AGO.sub(
                lambda ago: str(today - timedelta(int(ago[1]))), entry.read_text("utf-8")
            )
            path.write_text(dated, encoding="utf-8")


def _time_log(today: date) -> Iterator[tuple[object, ...]]:
    yield "Date", "Client", "Project", "Task", "Hours"
    generator = random.Random(0)
    for ago in range(_LOGGED_DAYS, -1, -1):
        day = today - timedelta(ago)
        if day.weekday() < 5 or day == today:
            for project in generator.choices(
                list(_CLIENTS), (5, 3, 3, 1), k=generator.randint(2, 3)
            ):
                task = generator.choices(_TASKS, (6, 2, 2, 1))[0]
                yield day, _CLIENTS[project], project, task, generator.randint(3, 16) / 4
