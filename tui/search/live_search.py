"""Run searches in the background, reporting progress as hits arrive."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from truthdeck.core.scope import Scope
from truthdeck.core.search.cache import Cache
from truthdeck.core.search.count_files import survey
from truthdeck.core.search.hits import Hit
from truthdeck.core.search.markdown.fts_index import SectionIndex
from truthdeck.core.search.markdown.sections import search_sections
from truthdeck.core.search.matching.pattern import Pattern, PatternError, compile_pattern
from truthdeck.core.search.request import Request
from truthdeck.core.search.result import Result
from truthdeck.core.search.run import search
from truthdeck.core.settings import SearchSettings
from truthdeck.tui.jobs import Job

# Drawing takes time from the search, so only the first hits are drawn the moment they come.
_REDRAW_SECONDS = 0.5
_CLEAR_SECONDS = 0.15


@dataclass(frozen=True)
class State:
    result: Result
    pattern: Pattern | None = None
    running: bool = False
    probing: bool = False
    error: str = ""
    fine_as_text: bool = False
    """The error is one of a regex."""


def unsearched(root: Path, request: Request, why: str) -> Result:
    scope = Scope(
        unit="files", searched=0, hits=0, shown=0, complete=False, where=str(root), notes=(why,)
    )
    return Result(request, (), scope)


class Searcher:
    """It keeps the folders' listings and the index of sections from one search to the next."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._cache = Cache()
        self._index: SectionIndex | None = None

    def run(
        self, job: Job, request: Request, settings: SearchSettings, tell: Callable[[State], None]
    ) -> State:
        """Returns the last state. Raises TruthdeckError."""
        if not request.pattern:
            listed = survey(self._root, request, settings, cancel=job.cancelled, cache=self._cache)
            return State(listed)
        if request.sections:
            return self._sections(job, request, settings, tell)
        try:
            pattern = compile_pattern(request)
        except PatternError as error:
            result = unsearched(self._root, request, "the query cannot run")
            message = error.cause if error.fine_as_literal else str(error)
            return State(result, error=message, fine_as_text=error.fine_as_literal)
        hits: list[Hit] = []
        # The hits of the query before must not linger.
        due = time.monotonic() + _CLEAR_SECONDS

        def progress(more: Sequence[Hit], scope: Scope) -> None:
            nonlocal due
            are_first = more and not hits
            hits.extend(more)
            if are_first or time.monotonic() > due:
                due = time.monotonic() + _REDRAW_SECONDS
                job.report(tell, State(Result(request, tuple(hits), scope), pattern, running=True))

        result = search(
            self._root,
            request,
            settings,
            cancel=job.cancelled,
            on_progress=progress,
            on_answer=lambda first: job.report(tell, State(first, pattern, probing=True)),
            cache=self._cache,
        )
        return State(replace(result, hits=tuple(hits)), pattern)

    def _sections(
        self, job: Job, request: Request, settings: SearchSettings, tell: Callable[[State], None]
    ) -> State:
        if self._index is None:
            self._index = SectionIndex()
        result = search_sections(
            self._root,
            request,
            settings,
            cancel=job.cancelled,
            on_answer=lambda first: job.report(tell, State(first, probing=True)),
            cache=self._cache,
            index=self._index,
        )
        return State(result)
