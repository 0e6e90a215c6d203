"""A search's result: its hits, the files that it skipped, and warnings and hints."""

from collections.abc import Iterator
from dataclasses import dataclass

from truthdeck.core.errors import Problem
from truthdeck.core.scope import Scope
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.files.ignore_rules import Rule
from truthdeck.core.search.files.walk import Group
from truthdeck.core.search.hits import Hit, legible
from truthdeck.core.search.request import Request
from truthdeck.core.text import counted, first_few

SMALL_SHARE = 0.5


@dataclass(frozen=True)
class Lead:
    """Hits that the search missed and another request gets. It holds none of their text."""

    reason: str
    """Why they were missed: `hidden`, `case`, `hidden + case`."""
    wording: str
    """The same, to follow a count: `in hidden files, in another case`."""
    hits: int
    files: int
    paths: tuple[str, ...]
    """The first of the files."""
    request: Request
    rerun: str

    def summary(self) -> str:
        return f"{counted(self.hits, 'hit')} {self.wording}"

    def __str__(self) -> str:
        paths = legible(first_few(self.paths, total=self.files))
        return f"{self.summary()}: {paths}. To get them: {self.rerun}"

    def to_json(self) -> dict[str, object]:
        return {
            "reason": self.reason,
            "hits": self.hits,
            "files": self.files,
            "paths": list(map(legible, self.paths)),
            "rerun": self.rerun,
        }


@dataclass(frozen=True)
class Probe:
    """The second look that a search with no hits takes."""

    leads: tuple[Lead, ...] = ()
    tried: tuple[str, ...] = ()
    uncovered: tuple[str, ...] = ()
    """What it could not look at."""
    finished: bool = True

    def sentences(self) -> list[str]:
        """What the second look tried, if it found nothing, and what it could not cover."""
        outcome = "found nothing" if self.finished else "did not finish, and had found nothing"
        said = [] if self.leads else [f"A second look {outcome}: {', '.join(self.tried)}."]
        if self.uncovered:
            said.append(f"Not covered: {'; '.join(self.uncovered)}.")
        return said

    def to_json(self) -> dict[str, object]:
        return {
            "tried": list(self.tried),
            "uncovered": list(self.uncovered),
            "finished": self.finished,
        }


@dataclass(frozen=True)
class Result:
    request: Request
    hits: tuple[Hit, ...]
    scope: Scope
    problems: tuple[Problem, ...] = ()
    skipped: tuple[Group, ...] = ()
    stopped: str = ""
    """Why the search ended early, if it did."""
    probe: Probe | None = None
    caveat: str = ""
    """How the hits fall short of the query, if they do."""

    @property
    def elsewhere(self) -> tuple[Lead, ...]:
        return self.probe.leads if self.probe else ()

    def warnings(self) -> list[str]:
        """What a reader must not miss, with hits or without."""
        scope = self.scope
        said = [f"{self.caveat[:1].upper()}{self.caveat[1:]}."] if self.caveat else []
        if self.stopped:
            said.append(f"The search did not finish: {self.stopped}. There may be more hits.")
        elif not scope.present:
            said.append(f"There are no {scope.unit} to search in {scope.where}.")
        elif not scope.searched:
            why = ", ".join(f"{count:,} {reason}" for reason, count in scope.reasons.items())
            said.append(f"Nothing was searched. Every file was skipped: {why}.")
        elif share := small_share(scope):
            why, count = next(iter(scope.reasons.items()))
            said.append(
                f"Only {scope.searched:,} of {scope.present:,} {scope.unit} ({share}) were "
                f"searched; {count:,} {'was' if count == 1 else 'were'} skipped as {why}."
            )
        if slow := scope.skipped.get(skip_reasons.TOO_SLOW):
            said.append(f"The pattern backtracks too much to finish in {counted(slow, 'file')}.")
        return said

    def advice(self) -> list[str]:
        """The warnings, leads and second look, as plain sentences."""
        probed = self.probe.sentences() if self.probe else []
        return [*self.warnings(), *map(str, self.elsewhere), *probed]

    def skipped_files(self) -> Iterator[tuple[str, str, Rule | None]]:
        """Reason, path and ignore rule, in the order of the reasons."""
        order = sorted(
            self.skipped, key=lambda g: (skip_reasons.IN_ORDER.index(g.reason), g.folder)
        )
        for group in order:
            yield from ((group.reason, path, group.rule) for path in group.paths())

    def to_json(self) -> dict[str, object]:
        return {
            "hits": [hit.to_json() for hit in self.hits],
            "elsewhere": [lead.to_json() for lead in self.elsewhere],
            "probe": self.probe.to_json() if self.probe else None,
            "advice": self.advice(),
        }


def small_share(scope: Scope) -> str:
    """The share of the files that was searched, if it is small enough to mislead."""
    is_small = scope.searched < scope.present * SMALL_SHARE
    return percent(scope.searched, scope.present) if is_small else ""


def percent(part: int, whole: int) -> str:
    """Rounded down, so that only all of it is 100%."""
    share = part * 100 // (whole or 1)
    return "under 1%" if part and not share else f"{share}%"
