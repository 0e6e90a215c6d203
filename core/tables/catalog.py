"""The user's tables, read when first needed and again when their files change."""

import os
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.files.safe_read import stamp
from truthdeck.core.scope import Scope
from truthdeck.core.settings import DataSource, Settings, Weekday
from truthdeck.core.settings.data_source import side_files, source_files
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.query.result import Result
from truthdeck.core.tables.schema import Table
from truthdeck.core.text import counted, fold, relative


@dataclass(frozen=True, eq=False)
class Tables:
    """Every table as it was at one moment. It stays usable after its files change."""

    tables: tuple[Table, ...] = ()
    problems: tuple[Problem, ...] = ()
    week_start: Weekday = "monday"

    def table(self, name: str) -> Table:
        for table in self.tables:
            if fold(table.name) == fold(name):
                return table
        known = ", ".join(table.name for table in self.tables) or "none; name a file with --data"
        raise TruthdeckError(f"there is no table `{name}`; the tables are: {known}")

    def run(self, query: Query, today: date | None = None) -> Result:
        """Raises TruthdeckError for a query that does not fit its table."""
        from truthdeck.core.tables.query.run import run_query

        return run_query(self.table(query.table), query, self.week_start, today)

    @property
    def scope(self) -> Scope:
        rows = sum(table.rows for table in self.tables)
        flawed = Counter({"with an unreadable cell": sum(table.flawed for table in self.tables)})
        return Scope(
            unit="rows",
            searched=rows - flawed.total(),
            hits=rows - flawed.total(),
            shown=rows - flawed.total(),
            skipped=sum((Counter(table.skipped) for table in self.tables), flawed),
            where=counted(len(self.tables), "table"),
            hit="",
        )

    def to_json(self) -> dict[str, object]:
        return {"tables": [table.to_json() for table in self.tables]}


class Catalog:
    """The sources in the settings, and any more that were named. Any thread may call it."""

    def __init__(
        self,
        root: Path,
        settings: Settings,
        extra_paths: Iterable[str | Path] = (),
        *,
        with_configured: bool = True,
        start: Path | None = None,
    ) -> None:
        """`extra_paths` are relative to `start`, the user's folder, or else to the project."""
        self.root = root
        self.settings = settings
        self.extra_paths = tuple(_from_root(str(path), root, start or root) for path in extra_paths)
        self.with_configured = with_configured
        self._lock = threading.Lock()
        self._read: dict[str, Tables] = {}
        self._tables = Tables()

    def sources(self) -> list[DataSource]:
        """The sources: first those that the user named, with any settings that cover them."""
        configured = [(source, self._files(source)) for source in self.settings.data]
        named: dict[frozenset[Path] | str, DataSource] = {}
        for path in self.extra_paths:
            source = DataSource(path=path)
            files = self._files(source)
            if same := [each for each, own in configured if files and files == own]:
                source = same[0]
            elif wider := [each for each, own in configured if files and files < own]:
                source = replace(wider[0], path=path, name=None)
            named.setdefault(files or path, source)
        rest = [source for source in self.settings.data if source not in named.values()]
        return [*named.values(), *(rest if self.with_configured else ())]

    def _files(self, source: DataSource) -> frozenset[Path]:
        return frozenset(Path(os.path.realpath(file)) for file in source_files(self.root, source))

    def load(self) -> Tables:
        """The same object for as long as no file and no setting changes."""
        with self._lock:
            calendar = self.settings.calendar
            read = {}
            for source in self.sources():
                files = source_files(self.root, source)
                key = repr((source, calendar, [_state(file) for file in files]))
                read[key] = self._read.get(key) or self._load(source, files)
            if list(read) != list(self._read):
                self._read = read
                tables = tuple(_with_distinct_names(read.values()))
                problems = (problem for each in read.values() for problem in each.problems)
                self._tables = Tables(tables, tuple(problems), calendar.week_start)
            return self._tables

    def _load(self, source: DataSource, files: list[Path]) -> Tables:
        from truthdeck.core.tables.load_source import load_source

        tables, problems = load_source(self.root, source, files, self.settings.calendar)
        entry = self._entry_for(source)
        return Tables(tuple(replace(table, entry=entry) for table in tables), problems)

    def _entry_for(self, source: DataSource) -> DataSource:
        """The configured entry that covers a source's files, or else a new one."""
        if source in self.settings.data:
            return source
        files = self._files(source)
        covering = (each for each in self.settings.data if files <= self._files(each))
        path = Path(os.path.normpath(self.root / os.path.expanduser(source.path)))
        inside = path.is_relative_to(self.root)
        new = replace(source, path=relative(path, self.root)) if inside else source
        return next(covering, new)


def _from_root(path: str, root: Path, start: Path) -> str:
    if start == root or os.path.isabs(os.path.expanduser(path)):
        return path
    return relative(start / path, root)


def _state(file: Path) -> object:
    return file, *map(stamp, (file, *side_files(file)))


def _with_distinct_names(sources: Iterable[Tables]) -> Iterator[Table]:
    """The tables of all sources. A second `log` becomes `log 2`."""
    seen: Counter[str] = Counter()
    for source in sources:
        names = []
        for table in source.tables:
            seen[fold(table.name)] += 1
            count = seen[fold(table.name)]
            names.append(table.name if count == 1 else f"{table.name} {count}")
        new = {table.name: name for table, name in zip(source.tables, names, strict=True)}
        unchanged = names == [table.name for table in source.tables]
        for table, name in zip(source.tables, names, strict=True):
            yield table if unchanged else table.renamed(name, new)
