"""Ranked search over the sections of Markdown files: decision records, patterns, notes."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from truthdeck.core import limits
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.search.cache import Cache
from truthdeck.core.search.deadline import CANCELLED, Budget, Stopped
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.files.walk import FileWalk, Group
from truthdeck.core.search.markdown.fts_index import Ranked, SectionIndex, Term, terms
from truthdeck.core.search.markdown.split import SUFFIXES
from truthdeck.core.search.matching.builtin import Skip
from truthdeck.core.search.request import Request
from truthdeck.core.search.result import Lead, Probe, Result
from truthdeck.core.search.run import search
from truthdeck.core.search.scope_counter import ScopeCounter
from truthdeck.core.search.zero_hits.retry_hints import Findings
from truthdeck.core.text import counted

if TYPE_CHECKING:
    from truthdeck.core.settings import SearchSettings

UNIT = "Markdown files"


def search_sections(
    root: Path,
    request: Request,
    settings: SearchSettings,
    *,
    cancel: threading.Event | None = None,
    on_answer: Callable[[Result], None] | None = None,
    cache: Cache | None = None,
    index: SectionIndex | None = None,
) -> Result:
    """The best sections first. The arguments are those of `search`, and an index to keep."""
    request = replace(request, sections=True, literal=False, ignore_case=False, word=False)
    if len(request.pattern) > limits.PATTERN_CHARACTERS:
        most = limits.PATTERN_CHARACTERS
        raise TruthdeckError(f"the query is over the limit of {most:,} characters; shorten it")
    wanted = terms(request.pattern)
    walk = FileWalk(root, request, cache)
    counter = ScopeCounter(walk, request, UNIT)
    budget = Budget(settings.timeout_seconds, cancel)
    with ExitStack() as stack:
        index = stack.enter_context(closing(SectionIndex())) if index is None else index
        stack.enter_context(index.lock)
        indexed = _index_files(index, walk, counter, budget)
        # Each key press cancels a search, which must not empty the index.
        if budget.stopped == CANCELLED:
            ranked, caveats = Ranked([], ""), list[str]()
            for path in indexed:
                counter.skip(path, Skip(skip_reasons.NOT_REACHED))
        else:
            index.keep_only(indexed)
            counter.searched = len(indexed)
            ranked, caveats = _best(index, wanted)
        hits = tuple(index.hit(row, ranked.expression) for row in ranked.rows[: request.limit])
        sections = len(index)
    counter.hits = len(ranked.rows)
    scope = counter.scope(shown=len(hits), engine="SQLite FTS5", stopped=budget.stopped)
    scope = replace(
        scope,
        where=f"{counted(sections, 'section')} under {scope.where}",
        notes=(*caveats, *scope.notes),
        details={**scope.details, "sections": sections},
    )
    skipped = tuple(counter.skipped)
    result = Result(request, hits, scope, counter.problems(), skipped, budget.stopped)
    result = replace(result, caveat="; ".join(caveats))
    if (scope.hits and not caveats) or budget.stopped:
        return result
    if on_answer:
        on_answer(result)
    budget = Budget(settings.probe_seconds, cancel)
    looked = _in_skipped_files(walk, counter.listed, request, wanted, budget)
    if not (scope.hits or looked.leads or budget.stopped):
        looked = _as_lines(looked, walk.root, request, settings, cancel)
    return replace(result, probe=looked) if looked.leads or not scope.hits else result


def only_markdown(groups: Iterable[Group], walk: FileWalk) -> Iterator[Group]:
    """A file that is asked for by name is taken as Markdown, whatever it is called."""
    named = {start.shown for start in walk.starts}
    for group in groups:
        names = [
            n for n in group.names if n.lower().endswith(SUFFIXES) or group.folder + n in named
        ]
        if names:
            yield group._replace(names=names)


def _index_files(
    index: SectionIndex, walk: FileWalk, counter: ScopeCounter, budget: Budget
) -> list[str]:
    indexed = []
    with suppress(Stopped):
        for group in counter.to_search(only_markdown(walk.groups(budget), walk)):
            for path in group.paths():
                try:
                    budget.check()
                    index.update(walk.root, path)
                    indexed.append(path)
                except Skip as skip:
                    counter.skip(path, skip)
                except Stopped:
                    counter.skip(path, Skip(skip_reasons.NOT_REACHED))
    return indexed


def _best(index: SectionIndex, wanted: list[Term]) -> tuple[Ranked, list[str]]:
    """Sections with every word, or failing that with some, and then the notes that say so."""
    ranked = index.ranked(wanted, every=True)
    if ranked.rows or len(wanted) == 1:
        return ranked, []
    ranked = index.ranked(wanted, every=False)
    if not ranked.rows:
        return ranked, []
    absent = [term.text for term in wanted if not index.ranked([term], every=True).rows]
    caveats = ["no section has every word, so these have some"]
    if absent:
        caveats.append(f"found nowhere: {', '.join(absent)}")
    return ranked, caveats


def _in_skipped_files(
    walk: FileWalk, listed: list[Group], request: Request, wanted: list[Term], budget: Budget
) -> Probe:
    barriers: dict[str, frozenset[str]] = {}
    unread = 0
    with closing(SectionIndex()) as index:
        with suppress(Stopped):
            for groups in (listed, only_markdown(walk.beyond_links(budget), walk)):
                for group in (group for group in groups if group.barriers):
                    barriers.update(dict.fromkeys(group.paths(), group.barriers))
                    unread += _add(index, walk.root, group, budget)
        paths = [index.path(row) for row in index.ranked(wanted, every=True).rows]
    findings = Findings(walk.root, request)
    for path, count in Counter(paths).items():
        findings.add(path, barriers[path], count)
    uncovered = []
    if budget.stopped:
        uncovered.append(f"some skipped files, as the second look {budget.stopped}")
    if unread:
        uncovered.append(f"{counted(unread, 'Markdown file')} that cannot be read")
    tried = ("in the skipped Markdown files",)
    return Probe(findings.leads(), tried, tuple(uncovered), finished=not budget.stopped)


def _add(index: SectionIndex, root: Path, group: Group, budget: Budget) -> int:
    """Returns the number of files that could not be added."""
    if group.sealed:
        return 0 if skip_reasons.LINK in group.barriers else len(group.names)
    failed = 0
    for path in group.paths():
        budget.check()
        try:
            index.update(root, path)
        except Skip:
            failed += 1
    return failed


def _as_lines(
    looked: Probe,
    root: Path,
    request: Request,
    settings: SearchSettings,
    cancel: threading.Event | None,
) -> Probe:
    """The same text may stand inside a longer word, or in a file that is not Markdown."""
    text = " ".join(request.pattern.replace('"', " ").split())
    lines = replace(request, pattern=text, sections=False, literal=True, ignore_case=True)
    brief = replace(settings, timeout_seconds=settings.probe_seconds)
    found = search(root, lines, brief, cancel=cancel)
    leads = found.elsewhere
    if found.hits:
        paths = tuple(dict.fromkeys(hit.path for hit in found.hits))
        wording, hits = "as lines of text, in files of any kind", found.scope.hits
        leads = (Lead("lines", wording, hits, len(paths), paths[:20], lines, lines.command(root)),)
    uncovered = found.probe.uncovered if found.probe else ()
    if found.stopped:
        uncovered = (f"some other files, as the second look {found.stopped}",)
    tried = (*looked.tried, "as lines of text in all files")
    finished = found.probe.finished if found.probe else not found.stopped
    return Probe(leads, tried, (*looked.uncovered, *uncovered), finished)
