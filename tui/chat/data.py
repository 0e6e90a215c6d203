"""The data files that the chat reads, and the picker that opens and closes them."""

import json
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.settings import Settings
from truthdeck.core.settings.data_source import SUFFIXES
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.text import byte_size, relative
from truthdeck.core.workspace.discovery import discover
from truthdeck.tui.pane import Pane, Session
from truthdeck.tui.widgets.dialogs import Choose, Option
from truthdeck.tui.widgets.form import Entry, Form, Values

_REMEMBERED = "chat.data"
_ELSEWHERE = ""


def first_paths(session: Session) -> tuple[str, ...]:
    """Those named with --data, or else those that were open last time and are still there."""
    if session.data:
        return session.data
    with suppress(ValueError, TypeError):
        paths = map(str, json.loads(session.memory.recall(_REMEMBERED) or "[]"))
        return tuple(
            p for p in paths if "*" in p or (session.root / os.path.expanduser(p)).exists()
        )
    return ()


def data_files(root: Path, settings: Settings) -> dict[str, int]:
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


class Picker:
    """Changes which files the catalog reads besides those in the settings."""

    def __init__(self, pane: Pane, catalog: Catalog, changed: Callable[[], object]) -> None:
        self._pane = pane
        self._catalog = catalog
        self._changed = changed

    def show(self) -> None:
        root, settings = self._catalog.root, self._catalog.settings
        self._pane.jobs.start(lambda job: data_files(root, settings), self._list, group="picker")

    def toggle(self, path: str) -> None:
        paths = self._catalog.extra_paths
        self._use([p for p in paths if p != path] if path in paths else [path, *paths])

    def ask_for_path(self) -> None:
        def checked(values: Values) -> str:
            path = values["path"].strip()
            if not path:
                raise TruthdeckError("name a file, a folder or a glob")
            catalog = self._catalog
            read = Catalog(catalog.root, catalog.settings, [path], with_configured=False).load()
            if not read.tables:
                raise TruthdeckError("; ".join(map(str, read.problems)) or f"{path} holds no table")
            return path

        def opened(path: str | None) -> None:
            if path and path not in self._catalog.extra_paths:
                self.toggle(path)

        entry = Entry("path", "Path", placeholder="~/exports/hours-*.csv")
        self._pane.app.push_screen(
            Form("Open a file, a folder or a glob", [entry], checked), opened
        )

    def _list(self, files: dict[str, int]) -> None:
        named = self._catalog.extra_paths
        configured = [source.path for source in self._catalog.settings.data]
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

        def chosen(path: str | None) -> None:
            if path == _ELSEWHERE:
                self.ask_for_path()
            elif path in configured and path not in named:
                self._pane.tell(f"{path} is open for as long as truthdeck.toml names it.")
            elif path:
                self.toggle(path)

        self._pane.app.push_screen(Choose("Data", options), chosen)

    def _use(self, paths: Sequence[str]) -> None:
        self._catalog.extra_paths = tuple(paths)
        self._pane.session.memory.keep(_REMEMBERED, json.dumps(paths))
        self._changed()
