"""Keep a snapshot up to date.

File events trigger a read. A slow periodic scan backs them up, since events are lost in new
folders, on network drives and when watches run out. The pause after a scan is proportional to its
cost, so an idle watcher uses little CPU on a project of any size.
"""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Literal

from truthdeck.core.boundary.root import STORE, YAML_SUFFIXES
from truthdeck.core.files.error_log import explain
from truthdeck.core.settings import PROJECT_FILE, home, user_file
from truthdeck.core.truths.health.report import check
from truthdeck.core.workspace.file_events import FolderWatch
from truthdeck.core.workspace.project import Project
from truthdeck.core.workspace.snapshot import Snapshot, take_snapshot

# The shallowest folders are watched too, so that most new registries and stores show at once.
_SPARE_WATCHES = 200
_EVIDENCE_WATCHES = 1_000


@dataclass(frozen=True)
class WatchState:
    mode: Literal["starting", "live", "polling", "stalled", "missing"]
    cause: str = ""


class _Schedule:
    """When a repeated scan is next due."""

    def __init__(self, shortest: float, longest: float) -> None:
        self._shortest, self._longest = shortest, longest
        self._ended = self._cost = 0.0
        self.wanted = True

    @contextmanager
    def scanning(self) -> Iterator[None]:
        self.wanted, start = False, time.thread_time()
        try:
            yield
        finally:
            self._ended, self._cost = time.monotonic(), time.thread_time() - start

    def due_in(self, polling: bool = False) -> float:
        if self.wanted:
            rest = min(self._cost, self._shortest)
        elif polling:
            rest = min(max(20 * self._cost, self._shortest / 2), self._longest)
        else:
            rest = min(max(600 * self._cost, self._shortest), self._longest)
        return max(self._ended + rest - time.monotonic(), 0)


class Watcher:
    """Calls `publish`, from its own threads, with each new snapshot or state of the watch."""

    def __init__(
        self, project: Project, publish: Callable[[Snapshot | None, WatchState], None]
    ) -> None:
        self._project = project
        self._publish = publish
        self._watch = FolderWatch(self._on_events)
        self._discovery, self._reading = _Schedule(2, 60), _Schedule(1, 15)
        self._checking = _Schedule(5, 120)
        self._wake_reader, self._wake_checker = threading.Event(), threading.Event()
        self._stopped = False
        self._lock = threading.Lock()
        self._snapshot: Snapshot | None = None
        self._state = WatchState("starting")
        self._faults: dict[str, str] = {}
        self._folders: frozenset[Path] = frozenset()
        self._registries: frozenset[Path] = frozenset()
        self._evidence_folders: frozenset[str] = frozenset()
        self._activity_folders = project.activity_reader.folders
        self._touched: set[Path] | None = None
        """What events have named in stores since the last read. None if anything may differ."""
        self._reader = threading.Thread(target=self._keep_reading, name="reader", daemon=True)

    def start(self) -> None:
        self._reader.start()
        threading.Thread(target=self._keep_checking, name="checker", daemon=True).start()

    def stop(self) -> None:
        self._stopped = True
        self._wake_reader.set()
        self._wake_checker.set()
        self._watch.close()

    def rescan(self) -> None:
        self._add_touched(None)
        self._discovery.wanted = self._reading.wanted = self._checking.wanted = True
        self._wake_reader.set()
        self._wake_checker.set()

    def _on_events(self, paths: set[Path]) -> None:
        kinds = {self._kind(path) for path in paths} or {"layout"}
        if kinds - {"contents"}:  # It may be some truth's evidence.
            self._checking.wanted = True
            self._wake_checker.set()
        if kinds - {"other"}:
            self._add_touched(None if "layout" in kinds else paths)
            self._discovery.wanted |= "layout" in kinds
            self._reading.wanted = True
            self._wake_reader.set()

    def _add_touched(self, paths: set[Path] | None) -> None:
        with self._lock:
            self._touched = (
                None if paths is None or self._touched is None else self._touched | paths
            )

    def _kind(self, path: Path) -> Literal["layout", "contents", "other"]:
        if path in self._folders or path.name == PROJECT_FILE or path == user_file():
            return "layout"
        if path.parent in self._activity_folders:
            return "contents"
        if STORE in path.parts[-3:-1] and path.name != "commitments":
            return "contents"
        if path in self._registries or path.name.endswith(YAML_SUFFIXES) or os.path.isdir(path):
            return "layout"
        return "other"

    def _keep_reading(self) -> None:
        while not self._stopped:
            self._wake_reader.clear()
            polling = bool(self._watch.failure)
            with self._reporting("reading"):
                if self._discovery.due_in(polling) == 0:
                    with self._discovery.scanning():
                        self._rediscover()
                if self._reading.due_in(polling) == 0:
                    with self._reading.scanning():
                        self._read()
            self._wake_reader.wait(min(p.due_in(polling) for p in (self._discovery, self._reading)))
        self._watch.close()

    def _rediscover(self) -> None:
        project = self._project
        before = self._registries, self._folders
        project.rediscover()
        layout = project.layout
        self._registries = frozenset(
            {*layout.registries, *(p.resolve() for p in layout.registries)}
        )
        folders = {home(), *layout.folders[:_SPARE_WATCHES], *(p.parent for p in self._registries)}
        folders.update(
            map(Path, sorted(sorted(self._evidence_folders), key=len)[:_EVIDENCE_WATCHES])
        )
        for store in layout.stores:
            folders |= {store.parent, store, store / "commitments"}
        self._folders = frozenset({*folders, *self._activity_folders})
        self._watch.set_folders(self._folders)
        self._reading.wanted |= before != (self._registries, self._folders)

    def _read(self) -> None:
        previous = self._snapshot
        with self._lock:
            touched, self._touched = self._touched, set()
        snapshot = take_snapshot(self._project, previous, touched or set())
        if snapshot is not previous:
            # The checker may have finished meanwhile, so its result is taken under the lock.
            self._announce(lambda old: replace(snapshot, health=old.health if old else None))
        if not previous or (
            previous.library is not snapshot.library or previous.settings != snapshot.settings
        ):
            self._checking.wanted = True
            self._wake_checker.set()

    def _keep_checking(self) -> None:
        while not self._stopped:
            self._wake_checker.clear()
            if self._snapshot and self._checking.due_in() == 0:
                with self._reporting("checking"), self._checking.scanning():
                    self._check(self._snapshot)
            self._wake_checker.wait(self._checking.due_in() if self._snapshot else None)

    def _check(self, snapshot: Snapshot) -> None:
        health = check(snapshot.library, snapshot.settings, date.today())
        if health.folders != self._evidence_folders:
            self._evidence_folders, self._discovery.wanted = health.folders, True
            self._wake_reader.set()
        if health != snapshot.health:
            self._announce(lambda old: old and replace(old, health=health))

    @contextmanager
    def _reporting(self, task: str) -> Iterator[None]:
        """Report an unexpected error and go on. A dead watcher would look like a quiet project."""
        try:
            yield
            self._faults.pop(task, None)
        except Exception as error:
            if task not in self._faults:  # It may fail at every scan, and one log is enough.
                self._faults[task] = f"{task} failed: {explain(error)}"
        self._announce(lambda old: old)

    def _announce(self, change: Callable[[Snapshot | None], Snapshot | None]) -> None:
        with self._lock:
            snapshot = change(self._snapshot)
            if not os.path.isdir(root := self._project.root):
                state = WatchState("missing", f"the project folder {root} was deleted or moved")
            elif faults := list(self._faults.values()):
                state = WatchState("stalled", faults[0])
            else:
                state = WatchState(
                    "polling" if self._watch.failure else "live", self._watch.failure
                )
            if snapshot is not self._snapshot or state != self._state:
                self._snapshot, self._state = snapshot, state
                self._publish(snapshot, state)
