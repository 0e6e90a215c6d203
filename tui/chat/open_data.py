"""The data files that the chat has open: read them, read them again, open and close them."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.settings import Settings
from truthdeck.core.settings.data_source import SUFFIXES
from truthdeck.core.tables.catalog import Catalog, Tables
from truthdeck.core.text import byte_size, relative
from truthdeck.core.workspace.discovery import discover
from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.widgets.dialogs import Choose, Option
from truthdeck.tui.widgets.form import Entry, Form, Values

_REMEMBERED = "chat.data"
_ELSEWHERE = ""
_POLL_SECONDS = 1


def _remembered(session: Session) -> tuple[str, ...]:
    with suppress(ValueError, TypeError):
        paths = map(str, json.loads(session.memory.recall(_REMEMBERED) or "[]"))
        return tuple(
            p for p in paths if "*" in p or (session.root / os.path.expanduser(p)).exists()
        )
    return ()


def _data_files(root: Path, settings: Settings) -> dict[str, int]:
    """The size of each file in the project that may hold a table, the likeliest first."""
    sizes = {}
    for folder in discover(root, settings).folders:
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if Path(entry.name).suffix.lower() in SUFFIXES and entry.is_file():
                    sizes[relative(Path(entry.path), root)] = entry.stat().st_size
    visible = (
        path for path in sizes if not any(p.startswith((".", "~$")) for p in path.split("/"))
    )
    # Most JSON files in a project are settings.
    ranked = sorted(visible, key=lambda path: (path.endswith(".json"), path.count("/"), path))
    return {path: sizes[path] for path in ranked}


class OpenData:
    def __init__(self, pane: Pane, changed: Callable[[], object]) -> None:
        """Opens the paths named by --data, or else those that were open last time."""
        session, settings = pane.session, pane.snapshot.settings
        start = session.start if session.data else session.root
        self.catalog = Catalog(
            session.root, settings, session.data or _remembered(session), start=start
        )
        self.tables: Tables | None = None
        """None while they are being read for the first time."""
        self.files: list[str] = []
        """The project's data files, to offer while no table is open."""
        self._pane = pane
        self._changed = changed

    def start_polling(self) -> None:
        """Data files can be anywhere, and named by globs, so the watcher does not cover them."""

        def poll() -> None:
            if self._pane.display and not self._pane.jobs.busy("data"):
                self._load()

        self._pane.set_interval(_POLL_SECONDS, poll)

    def use_settings(self, settings: Settings) -> None:
        self.catalog.settings = settings
        self._load()

    def pick(self) -> None:
        self._find_files(self._list, "picker")

    def toggle(self, path: str) -> None:
        paths = self.catalog.extra_paths
        self._use([p for p in paths if p != path] if path in paths else [path, *paths])

    def ask_for_path(self) -> None:
        def checked(values: Values) -> str:
            path = values["path"].strip()
            if not path:
                raise TruthdeckError("name a file, a folder or a glob")
            root, settings, start = (
                self.catalog.root,
                self.catalog.settings,
                self._pane.session.start,
            )
            trial = Catalog(root, settings, [path], with_configured=False, start=start)
            read = trial.load()
            if not read.tables:
                raise TruthdeckError("; ".join(map(str, read.problems)) or f"{path} has no table")
            return trial.extra_paths[0]

        def opened(path: str) -> None:
            if path not in self.catalog.extra_paths:
                self.toggle(path)

        entry = Entry("path", "Path", placeholder="~/exports/hours-*.csv")
        Form("Open a file, a folder or a glob", [entry], checked).open(opened)

    def _list(self, files: dict[str, int]) -> None:
        named = self.catalog.extra_paths
        configured = [source.path for source in self.catalog.settings.data]
        options = [
            *(Option(path, f"✓ {path}", "open; enter closes it") for path in named),
            *(Option(p, f"✓ {p}", "from truthdeck.toml") for p in configured if p not in named),
            *(
                Option(path, f"  {path}", byte_size(size))
                for path, size in files.items()
                if path not in (*named, *configured)
            ),
            Option(_ELSEWHERE, "Another file, a folder or a glob…"),
        ]

        def chosen(path: str) -> None:
            if path == _ELSEWHERE:
                self.ask_for_path()
            elif path in configured and path not in named:
                self._pane.tell(f"{path} is open for as long as truthdeck.toml names it.")
            else:
                self.toggle(path)

        Choose("Data", options).open(chosen)

    def _use(self, paths: Sequence[str]) -> None:
        self.catalog.extra_paths = tuple(paths)
        self._pane.session.memory.keep(_REMEMBERED, json.dumps(paths))
        self.tables = None
        self._changed()
        self._load()

    def _find_files(self, found: Callable[[dict[str, int]], None], group: str) -> None:
        root, settings = self.catalog.root, self.catalog.settings
        self._pane.jobs.start(lambda job: _data_files(root, settings), found, group=group)

    def _load(self) -> None:
        def failed(cause: str) -> None:
            # Shown as a problem, because a toast would come back at every poll.
            problems = (Problem("the data", None, cause),)
            if not self.tables or self.tables.problems != problems:
                self._loaded(Tables(problems=problems))

        self._pane.jobs.start(lambda job: self.catalog.load(), self._loaded, failed, group="data")

    def _loaded(self, tables: Tables) -> None:
        def found(files: dict[str, int]) -> None:
            self.files = [path for path in files if path not in self.catalog.extra_paths]
            self._changed()

        if tables is not self.tables:
            self.tables = tables
            self._changed()
            if not tables.tables:
                self._find_files(found, "files")
