"""Search files for matching lines."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from truthdeck.core.scope import Scope
from truthdeck.core.search.cache import Cache
from truthdeck.core.search.deadline import Budget, Stopped
from truthdeck.core.search.files.walk import FileWalk
from truthdeck.core.search.hits import Hit
from truthdeck.core.search.matching.engine import Engine, choose_ripgrep
from truthdeck.core.search.matching.pattern import compile_pattern
from truthdeck.core.search.request import Request
from truthdeck.core.search.result import Result
from truthdeck.core.search.scope_counter import ScopeCounter

if TYPE_CHECKING:
    from truthdeck.core.settings import SearchSettings

_HITS_AT_ONCE = 1_000


def search(
    root: Path,
    request: Request,
    settings: SearchSettings,
    *,
    cancel: threading.Event | None = None,
    probe: bool = True,
    on_progress: Callable[[Sequence[Hit], Scope], None] | None = None,
    on_answer: Callable[[Result], None] | None = None,
    cache: Cache | None = None,
) -> Result:
    """Search, and on zero hits take a second look. Raises TruthdeckError for a bad request.

    `on_progress` gets the hits as they come, with the counts so far; the result then keeps none.
    `on_answer` gets a result with no hits before the second look starts.
    """
    pattern = compile_pattern(request)
    walk = FileWalk(root, request, cache)
    budget = Budget(settings.timeout_seconds, cancel)
    program = choose_ripgrep(settings.engine)
    # ripgrep counts matches across lines differently, so then only the second look uses it.
    ripgrep = None if pattern.spans_lines else program
    engine = Engine(walk.root, request, pattern, budget, ripgrep)
    counter = ScopeCounter(walk, request)
    kept: list[Hit] = []
    shown = 0

    def deliver(hits: list[Hit]) -> None:
        nonlocal shown
        shown += len(hits)
        if on_progress is None:
            kept.extend(hits)
            return
        before = time.monotonic()
        on_progress(hits, counter.scope(shown=shown, engine=engine.name, running=True))
        budget.extend(time.monotonic() - before)  # Time spent in a pager does not count.

    with closing(engine.tallies(counter.to_search(walk.groups(budget)))) as tallies:
        for tally in tallies:
            counter.searched += tally.searched
            counter.hits += sum(tally.counts.values())
            for path, skip in tally.skipped.items():
                counter.skip(path, skip)
            room = None if request.limit is None else request.limit - shown
            with suppress(Stopped), closing(engine.hits(tally, room)) as found:
                while hits := list(islice(found, _HITS_AT_ONCE)):
                    deliver(hits)
            if not (tally.counts and room != 0):
                deliver([])

    counter.hits = max(counter.hits, shown)  # A file may have grown since it was counted.
    scope = counter.scope(shown=shown, engine=engine.name, stopped=budget.stopped)
    result = Result(
        request, tuple(kept), scope, counter.problems(), tuple(counter.skipped), budget.stopped
    )
    if scope.hits or budget.stopped or not probe:
        return result
    if on_answer:
        on_answer(result)

    from truthdeck.core.search.zero_hits.probe import second_look

    budget = Budget(settings.probe_seconds, cancel)
    return replace(result, probe=second_look(walk, counter, request, budget, program))
