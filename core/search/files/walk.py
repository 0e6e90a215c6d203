"""The walk that meets every file once and decides whether it is to be searched.

Both engines search what this lists, so they cannot disagree about which files there are.
"""

import os
import stat
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from truthdeck.core.errors import Problem
from truthdeck.core.search.cache import Cache
from truthdeck.core.search.deadline import Budget
from truthdeck.core.search.files import ignore_files, skip_reasons
from truthdeck.core.search.files.allowed_paths import Bounds, Start
from truthdeck.core.search.files.folder_listing import Listing, list_folder
from truthdeck.core.search.files.globs import GlobFilter, glob_filter
from truthdeck.core.search.files.ignore_rules import Rule, Rules
from truthdeck.core.search.request import Request

Barriers = frozenset[str]
_OPEN: Barriers = frozenset()


class Group(NamedTuple):
    """Files of one folder that fare alike."""

    folder: str
    """From the project folder, and ending in a slash unless it is empty."""
    names: Sequence[str]
    barriers: Barriers = _OPEN
    """Every reason not to search them."""
    rule: Rule | None = None
    """The rule that ignores them."""
    siblings: Sequence[str] | None = None
    """All the folder's regular files, if an engine may be given the folder in place of names."""
    sealed: bool = False
    """No request can read these: they are withheld, special, or links that were not followed."""

    @property
    def reason(self) -> str:
        return min(self.barriers, key=skip_reasons.IN_ORDER.index)

    def paths(self) -> list[str]:
        return [self.folder + name for name in self.names]


class _Place(NamedTuple):
    """A folder or link that is yet to be visited, with what it inherits."""

    shown: str
    real: str
    rules: Rules
    globs: GlobFilter
    barriers: Barriers = _OPEN
    rule: Rule | None = None


class Inventory:
    """Iterating gives the files to search before most others, so that searching starts early."""

    def __init__(self, root: Path, request: Request, cache: Cache | None = None) -> None:
        self._bounds = Bounds(root, request)
        self._request = request
        self._list = cache.listing if cache else list_folder
        self._globs = glob_filter(request.globs)
        self._open: list[_Place] = []
        self._barred: list[_Place] = []
        self._links: deque[_Place] = deque()
        self._unfollowed: list[_Place] = []
        self._visited: set[str] = set()
        self.root = self._bounds.root
        self.starts = self._bounds.starts()
        self.git_folders: list[str] = []
        self.unreadable_folders: list[Problem] = []
        self.linked_folders: list[str] = []
        """Links whose files are not in the count."""
        self.links_out: set[str] = set()
        """Links that a confined search may not follow."""

    def groups(self, budget: Budget) -> Iterator[Group]:
        for start in self.starts:
            yield from self._begin(start)
            while self._open:
                budget.check()
                yield from self._visit(self._open.pop())
        yield from self._rest(budget, follow=self._request.follow)

    def beyond_links(self, budget: Budget) -> Iterator[Group]:
        """After `groups`, the files that following links would add."""
        self._links.extend(
            link._replace(barriers=link.barriers | {skip_reasons.LINK}) for link in self._unfollowed
        )
        self._unfollowed = []
        return self._rest(budget, follow=True)

    def _rest(self, budget: Budget, *, follow: bool) -> Iterator[Group]:
        # A link to be searched goes before barred folders, since it may lead into one of them.
        while self._open or self._links or self._barred:
            budget.check()
            if self._open:
                yield from self._visit(self._open.pop())
            elif self._links and not (self._links[0].barriers and self._barred):
                yield from self._link(self._links.popleft(), follow)
            else:
                yield from self._visit(self._barred.pop())

    def _begin(self, start: Start) -> Iterator[Group]:
        """A path that is asked for by name is neither hidden nor ignored."""
        barriers = self._withholding(start.real)
        if not start.real.is_dir():
            yield _single(start.shown, barriers | _special(str(start.real)))
            return
        globs = self._globs
        for name in Path(start.shown).parts if not start.shown.startswith("..") else ():
            globs = globs.below(name)
        rules = (
            Rules()
            if self._request.ignored
            else ignore_files.inherited_rules(start.real, self.root)
        )
        self._open.append(_Place(start.shown, str(start.real), rules, globs, barriers))

    def _visit(self, place: _Place) -> Iterator[Group]:
        if place.real in self._visited:
            return
        self._visited.add(place.real)
        try:
            listing = self._list(place.real)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            message = f"this folder cannot be read: {error.strerror}"
            self.unreadable_folders.append(Problem(place.shown or ".", None, message))
            return
        place = self._with_rules(place, listing)
        folder = place.shown and f"{place.shown}/"
        for (barriers, rule), names in self._sorted_out(place, listing.files).items():
            siblings = None if self._bounds.withholds_any else listing.files
            yield Group(folder, names, barriers, rule, siblings, skip_reasons.WITHHELD in barriers)
        for (barriers, rule), names in self._sorted_out(place, listing.special).items():
            yield Group(folder, names, barriers | {skip_reasons.SPECIAL}, rule, sealed=True)
        if listing.links:
            self._queue_links(place, listing.links)
        if listing.folders:
            self._queue_folders(place, listing.folders)

    def _with_rules(self, place: _Place, listing: Listing) -> _Place:
        if self._request.ignored or place.rule:
            return place
        if ignore_files.GIT in listing.folders or ignore_files.GIT in listing.files:
            place = place._replace(rules=ignore_files.repository_rules(Path(place.real), self.root))
        if ignore_files.IGNORE_FILE in listing.files:
            rules = ignore_files.with_own_rules(place.rules, Path(place.real), self.root)
            place = place._replace(rules=rules)
        return place

    def _sorted_out(
        self, place: _Place, names: list[str], *, folders: bool = False
    ) -> dict[tuple[Barriers, Rule | None], list[str]]:
        """Names by what bars them. Most folders have nothing to tell apart, and return early."""
        if not names:
            return {}
        matched = place.rules.matching(names, folders=folders)
        ignored = {name: rule for name, rule in matched.items() if not rule.negated}
        barred: dict[str, Barriers] = {}
        for reason, some in (
            *self._barred_names(place, names, folders),
            (skip_reasons.IGNORED, ignored),
        ):
            for name in some:
                barred[name] = barred.get(name, place.barriers) | {reason}
        if not barred:
            return {(place.barriers, place.rule): names}
        sorted_out: dict[tuple[Barriers, Rule | None], list[str]] = {}
        for name in names:
            fate = barred.get(name, place.barriers), ignored.get(name, place.rule)
            sorted_out.setdefault(fate, []).append(name)
        return sorted_out

    def _barred_names(
        self, place: _Place, names: list[str], folders: bool
    ) -> Iterator[tuple[str, list[str]]]:
        # The names are sorted, so the first tells whether any can start with a dot.
        if not self._request.hidden and names[0] < "/":
            yield skip_reasons.HIDDEN, [name for name in names if name[0] == "."]
        if self._request.globs and not folders:
            yield skip_reasons.GLOB, place.globs.shut_out(names)
        if self._bounds.withholds_any:
            withholds = self._bounds.withholds
            yield (
                skip_reasons.WITHHELD,
                [n for n in names if withholds(os.path.join(place.real, n))],
            )

    def _children(self, place: _Place, names: list[str], *, folders: bool) -> Iterator[_Place]:
        shown, real = place.shown and f"{place.shown}/", place.real.rstrip("/")
        for (barriers, rule), some in self._sorted_out(place, names, folders=folders).items():
            for name in some:
                rules = Rules() if rule else place.rules.below(name)
                globs = place.globs.below(name) if self._request.globs else place.globs
                yield _Place(shown + name, f"{real}/{name}", rules, globs, barriers, rule)

    def _queue_folders(self, place: _Place, names: list[str]) -> None:
        if ignore_files.GIT in names:
            self.git_folders.append(os.path.join(place.shown, ignore_files.GIT))
            names = [name for name in names if name != ignore_files.GIT]
        for child in reversed(list(self._children(place, names, folders=True))):
            (self._barred if child.barriers else self._open).append(child)

    def _queue_links(self, place: _Place, names: list[str]) -> None:
        for link in self._children(place, names, folders=False):
            if link.barriers:
                self._links.append(link)
            else:
                self._links.appendleft(link)

    def _link(self, link: _Place, follow: bool) -> Iterator[Group]:
        target = Path(os.path.realpath(link.real))
        allowed = self._bounds.allows(target)
        if not allowed:
            self.links_out.add(link.shown)
        barriers = link.barriers | self._withholding(target)
        if not (follow and allowed and os.path.exists(target)) or str(target) in self._visited:
            if not follow:
                self._unfollowed.append(link)
            if os.path.isdir(target) and self._hides_files(link, str(target), follow):
                self.linked_folders.append(link.shown)
            yield _single(link.shown, barriers | {skip_reasons.LINK}, link.rule)._replace(
                sealed=True
            )
        elif target.is_dir():
            # The globs have yet to judge the files inside, as they would in any folder.
            inside = link._replace(real=str(target), barriers=barriers - {skip_reasons.GLOB})
            self._open.append(inside)
        else:
            yield _single(link.shown, barriers | _special(str(target)), link.rule)

    def _hides_files(self, link: _Place, target: str, follow: bool) -> bool:
        """A skipped link to files that are counted anyway, like a virtualenv's lib64, does not."""
        return target not in self._visited or not (follow or link.barriers)

    def _withholding(self, real: Path) -> Barriers:
        return frozenset({skip_reasons.WITHHELD}) if self._bounds.withholds_within(real) else _OPEN


def _single(path: str, barriers: Barriers, rule: Rule | None = None) -> Group:
    folder, slash, name = path.rpartition("/")
    sealed = not barriers.isdisjoint(
        {skip_reasons.WITHHELD, skip_reasons.SPECIAL, skip_reasons.UNREADABLE}
    )
    return Group(folder + slash, [name], barriers, rule, sealed=sealed)


def _special(real: str) -> Barriers:
    try:
        regular = stat.S_ISREG(os.stat(real).st_mode)
    except OSError:
        return frozenset({skip_reasons.UNREADABLE})
    return _OPEN if regular else frozenset({skip_reasons.SPECIAL})
