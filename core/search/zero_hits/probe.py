"""After zero hits, search again: in the skipped files, and with a looser pattern.

One pass relaxes every option at once to find candidate files. Each is then tried again to learn
which options it needs, so that every lead names a request that is known to work.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from truthdeck.core.search.deadline import Budget, Stopped
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.files.walk import FileWalk, Group
from truthdeck.core.search.matching.builtin import Matcher, Skip
from truthdeck.core.search.matching.engine import Engine
from truthdeck.core.search.matching.pattern import Pattern, PatternError, compile_pattern
from truthdeck.core.search.matching.ripgrep import Ripgrep
from truthdeck.core.search.request import EVERYTHING, Request
from truthdeck.core.search.result import Probe
from truthdeck.core.search.scope_counter import ScopeCounter
from truthdeck.core.search.zero_hits.retry_hints import ALLOWANCES, Findings, Needs, allowing
from truthdeck.core.text import counted

_PACKED = (
    *(".7z", ".bz2", ".gz", ".jar", ".tgz", ".whl", ".xz", ".zip", ".zst"),
    *(".docx", ".epub", ".odp", ".ods", ".odt", ".parquet", ".pdf", ".pptx", ".xlsx"),
)


def second_look(
    walk: FileWalk,
    counter: ScopeCounter,
    request: Request,
    budget: Budget,
    program: Ripgrep | None,
) -> Probe:
    trials = _Trials(walk.root, request, budget)
    findings = Findings(walk.root, request)
    coverage = _Coverage(walk, counter, budget)
    everything: dict[str, Any] = dict.fromkeys(EVERYTHING, True)
    engine = Engine(walk.root, replace(request, **everything), trials.loosest(), budget, program)
    with closing(engine.tallies(coverage.groups())) as tallies:
        for tally in tallies:
            coverage.waiting -= tally.searched - len(tally.counts)
            for skip in tally.skipped.values():
                coverage.failed(skip)
            for path in tally.counts:
                try:
                    if found := trials.explain(path):
                        findings.add(path, coverage.barriers_of(path) | found[0], found[1])
                    coverage.waiting -= 1
                except Skip as skip:
                    coverage.failed(skip)
                except Stopped:
                    break
    return Probe(
        findings.leads(), trials.tried(), coverage.uncovered(), finished=not budget.stopped
    )


class _Coverage:
    """Lists the files for the second look, and counts those that it does not cover."""

    def __init__(self, walk: FileWalk, counter: ScopeCounter, budget: Budget) -> None:
        self._walk = walk
        self._budget = budget
        self._readable = [group for group in counter.listed if not group.sealed]
        self._bulky = counter.bulky
        self._gaps = _sealed(counter.listed)
        self._packed = 0
        self._barriers: dict[str, Needs] = {}
        self.waiting = sum(len(group.names) for group in self._readable)

    def groups(self) -> Iterator[Group]:
        """Binary and oversized files come last: they take longest and are least often meant."""
        bulky = (Group("", [path]) for path in sorted(self._bulky))
        texts = map(self._without_bulky, _smallest_first(self._readable))
        for group in chain(texts, self._beyond_links(), bulky):
            self._budget.check()
            if group.barriers:
                self._barriers.update(dict.fromkeys(group.paths(), group.barriers))
            self._packed += sum(name.endswith(_PACKED) for name in group.names)
            yield group

    def _without_bulky(self, group: Group) -> Group:
        if not self._bulky:
            return group
        return group._replace(names=[n for n in group.names if group.folder + n not in self._bulky])

    def _beyond_links(self) -> Iterator[Group]:
        for group in self._walk.beyond_links(self._budget):
            if group.sealed:
                self._gaps += _sealed([group])
            else:
                self.waiting += len(group.names)
                yield group

    def barriers_of(self, path: str) -> Needs:
        return self._barriers.get(path, frozenset())

    def failed(self, skip: Skip) -> None:
        if skip.reason != skip_reasons.NOT_REACHED:
            self._gaps[skip.reason] += 1
            self.waiting -= 1

    def uncovered(self) -> tuple[str, ...]:
        walk, said = self._walk, []
        if stopped := self._budget.stopped:
            left = f"at least {counted(self.waiting, 'file')}" if self.waiting else "linked folders"
            said.append(f"{left}, as the second look {stopped}")
        said += [counted(count, f"{why} file") for why, count in self._gaps.items()]
        if self._packed:
            said.append(f"the insides of {counted(self._packed, 'compressed file')}")
        if walk.unreadable_folders:
            said.append(counted(len(walk.unreadable_folders), "unreadable folder"))
        if walk.links_out:
            said.append(f"{counted(len(walk.links_out), 'link')} out of the project")
        if walk.git_folders:
            said.append("git's history")
        return tuple(said)


def _smallest_first(groups: Iterable[Group]) -> list[Group]:
    """Sort, so that a large node_modules cannot use up the time for a small hidden folder."""
    groups = list(groups)
    sizes: Counter[tuple[frozenset[str], str]] = Counter()

    def kind(group: Group) -> tuple[frozenset[str], str]:
        return group.barriers, group.folder.partition("/")[0] if group.barriers else ""

    for group in groups:
        sizes[kind(group)] += len(group.names)
    return sorted(groups, key=lambda group: sizes[kind(group)])


def _sealed(groups: Iterable[Group]) -> Counter[str]:
    """Count the files that no request can read, by reason."""
    counts: Counter[str] = Counter()
    for group in groups:
        if group.sealed and skip_reasons.LINK not in group.barriers:
            reason = next(why for why in skip_reasons.NEVER_READ if why in group.barriers)
            counts[reason] += len(group.names)
    return counts


class _Trials:
    """Searches one file with different options relaxed."""

    def __init__(self, root: Path, request: Request, budget: Budget) -> None:
        self._root = root
        self._request = request
        self._budget = budget
        self._matchers: dict[Needs, Matcher] = {}
        self._offered = [name for name in ALLOWANCES if self._changes_something(name)]
        loose = frozenset(self._offered) - {"literal", "regex"}
        self._readings = [loose, *(loose | {name} for name in set(self._offered) - loose)]

    def _changes_something(self, name: str) -> bool:
        allowed = allowing(self._request, {name})
        if allowed == self._request:
            return False
        if name in ("case", "word", "encoding"):
            return True
        try:
            return compile_pattern(allowed).python != compile_pattern(self._request).python
        except PatternError:
            return False

    def tried(self) -> tuple[str, ...]:
        return ("in the skipped files", *(ALLOWANCES[name].wording for name in self._offered))

    def loosest(self) -> Pattern:
        first, *others = (compile_pattern(allowing(self._request, r)) for r in self._readings)
        return first.either(others[0]) if others else first

    def explain(self, path: str) -> tuple[Needs, int] | None:
        """The fewest options to relax for a file to have hits, and the number of hits."""
        if found := self._try(path, frozenset()):
            return found
        for relaxed in self._readings:
            if found := self._try(path, relaxed):
                for name in self._offered:
                    if name in relaxed and (fewer := self._try(path, relaxed - {name})):
                        relaxed, found = relaxed - {name}, fewer
                return found
        return None

    def _try(self, path: str, needs: Needs) -> tuple[Needs, int] | None:
        self._budget.check()
        if needs not in self._matchers:
            request = allowing(self._request, needs)
            matcher = Matcher(self._root, request, compile_pattern(request), self._budget)
            self._matchers[needs] = matcher
        try:
            count = self._matchers[needs].count(path)
        except Skip as skip:
            if skip.reason not in (skip_reasons.BINARY, skip_reasons.TOO_LARGE):
                raise
            return self._try(path, needs | {skip.reason})
        return (needs, count) if count else None
