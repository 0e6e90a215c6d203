"""Count the files that a search reads and skips, and build its scope."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from truthdeck.core.errors import Problem
from truthdeck.core.scope import Scope
from truthdeck.core.search.deadline import Stopped
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.files.walk import FileWalk, Group
from truthdeck.core.search.hits import legible
from truthdeck.core.search.matching.builtin import Skip
from truthdeck.core.search.request import Request
from truthdeck.core.search.result import Result, small_share
from truthdeck.core.text import counted, first_few

_MOST_PROBLEMS = 100


class ScopeCounter:
    def __init__(self, walk: FileWalk, request: Request, unit: str = "files") -> None:
        self._unit = unit
        self._walk = walk
        self._request = request
        self._problems: list[Problem] = []
        self._reasons: Counter[str] = Counter()
        self.searched = 0
        self.hits = 0
        self.listed: list[Group] = []
        """Every group that the walk listed."""
        self.skipped: list[Group] = []
        self.bulky: set[str] = set()
        """The files that turned out binary or too large when they were read."""

    def to_search(self, groups: Iterable[Group]) -> Iterator[Group]:
        """Count the skipped groups, and yield the others."""
        for group in groups:
            self.listed.append(group)
            if group.barriers:
                self.skipped.append(group)
                self._reasons[group.reason] += len(group.names)
            else:
                yield group

    def skip(self, path: str, skip: Skip) -> None:
        """Count a file that turned out not to be searchable when it was read."""
        self._reasons[skip.reason] += 1
        self.skipped.append(Group("", [path], frozenset({skip.reason})))
        if skip.reason in (skip_reasons.BINARY, skip_reasons.TOO_LARGE):
            self.bulky.add(path)
        if skip.detail and len(self._problems) < _MOST_PROBLEMS:
            self._problems.append(Problem(path, None, skip.detail))

    def survey(self, groups: Iterable[Group]) -> Result:
        """Count the files without reading them, as before a query is typed."""
        stopped = ""
        try:
            for group in self.to_search(groups):
                self._reasons[skip_reasons.AWAITING] += len(group.names)
        except Stopped:
            stopped = "the count was cut short"
        scope = self.scope(shown=0, engine="none", stopped=stopped)
        return Result(self._request, (), scope, self.problems(), tuple(self.skipped))

    def problems(self) -> tuple[Problem, ...]:
        found = (*self._walk.unreadable_folders[:_MOST_PROBLEMS], *self._problems)
        return tuple(replace(problem, path=legible(problem.path)) for problem in found)

    def scope(self, *, shown: int, engine: str, stopped: str = "", running: bool = False) -> Scope:
        walk, request = self._walk, self._request
        places = [str(walk.root / s.shown if s.shown[:2] != ".." else s.real) for s in walk.starts]
        unreadable = [problem.path for problem in walk.unreadable_folders]
        gaps = [stopped] if stopped else []
        gaps += _not_counted("unreadable folder", unreadable)
        gaps += _not_counted("linked folder", walk.linked_folders)
        scope = Scope(
            unit=self._unit,
            searched=self.searched,
            hits=self.hits,
            shown=shown,
            skipped=dict(self._reasons),
            complete=not (gaps or running or self._reasons[skip_reasons.TOO_SLOW]),
            where=_listed(places),
            details={
                "root": places[0] if len(places) == 1 else str(walk.root),
                "paths": [start.shown or "." for start in walk.starts],
                "mode": request.mode(),
                "globs": list(request.globs),
                "engine": engine,
                "stopped": stopped or None,
            },
        )
        notes = [*gaps, request.mode()]
        if self.searched and not (running or stopped) and (share := small_share(scope)):
            notes.insert(0, f"only {share} of the files")
        if walk.git_folders:
            notes.append(f"{_listed(walk.git_folders)} not counted")
        return replace(scope, notes=tuple(notes))


def _not_counted(kind: str, paths: Sequence[str]) -> list[str]:
    return [f"{counted(len(paths), kind)} not counted ({_listed(paths)})"] if paths else []


def _listed(paths: Sequence[str]) -> str:
    return legible(first_few(paths))
