"""Walk the folders, and decide for each file whether it is searched or why it is skipped.

Both engines search what this lists, so they cannot disagree about which files there are.
"""

import os
import stat
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from truthdeck.core.errors import Problem
from truthdeck.core.search.cache import Cache
from truthdeck.core.search.deadline import Budget
from truthdeck.core.search.files import ignore_files, skip_reasons
from truthdeck.core.search.files.allowed_paths import AllowedPaths, Start
from truthdeck.core.search.files.folder_listing import Listing, list_folder
from truthdeck.core.search.files.globs import GlobFilter, glob_filter
from truthdeck.core.search.files.ignore_rules import Rule, Rules
from truthdeck.core.search.request import Request

Barriers = frozenset[str]
_NO_BARRIERS: Barriers = frozenset()


class Group(NamedTuple):
    """Files of one folder that are all searched, or all skipped for the same reasons."""

    folder: str
    """Relative to the project folder. It ends in a slash unless it is empty."""
    names: Sequence[str]
    barriers: Barriers = _NO_BARRIERS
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
    barriers: Barriers = _NO_BARRIERS
    rule: Rule | None = None


class FileWalk:
    """Lists the files to search before most skipped ones, so that searching starts early."""

    def __init__(self, root: Path, request: Request, cache: Cache | None = None) -> None:
        self._allowed = AllowedPaths(root, request)
        self._request = request
        self._list = cache.listing if cache else list_folder
        self._globs = glob_filter(request.globs)
        self._wanted: list[_Place] = []
        self._skipped: list[_Place] = []
        self._links: deque[_Place] = deque()
        self._unfollowed: list[_Place] = []
        self._ignore_files = (ignore_files.IGNORE_FILE, *request.ignore_files)
        self._visited: set[str] = set()
        self.root = self._allowed.root
        self.starts = self._allowed.starts()
        self.git_folders: list[str] = []
        self.unreadable_folders: list[Problem] = []
        self.linked_folders: list[str] = []
        """Links whose files are not in the count."""
        self.links_out: set[str] = set()
        """Links that a confined search may not follow."""

    def groups(self, budget: Budget) -> Iterator[Group]:
        for start in self.starts:
            yield from self._begin(start)
            while self._wanted:
                budget.check()
                yield from self._visit(self._wanted.pop())
        yield from self._rest(budget, follow=self._request.follow)

    def beyond_links(self, budget: Budget) -> Iterator[Group]:
        """After `groups`, the files that following links would add."""
        self._links.extend(
            link._replace(barriers=link.barriers | {skip_reasons.LINK}) for link in self._unfollowed
        )
        self._unfollowed = []
        return self._rest(budget, follow=True)

    def _rest(self, budget: Budget, *, follow: bool) -> Iterator[Group]:
        # A link to be searched goes before skipped folders, since it may lead into one of them.
        while self._wanted or self._links or self._skipped:
            budget.check()
            if self._wanted:
                yield from self._visit(self._wanted.pop())
            elif self._links and not (self._links[0].barriers and self._skipped):
                yield from self._link(self._links.popleft(), follow)
            else:
                yield from self._visit(self._skipped.pop())

    def _begin(self, start: Start) -> Iterator[Group]:
        """A path that is asked for by name is neither hidden nor ignored."""
        barriers = self._withholding(start.real)
        if not start.real.is_dir():
            yield _one_file(start.shown, barriers | _special(str(start.real)))
            return
        globs = self._globs
        for name in Path(start.shown).parts if not start.shown.startswith("..") else ():
            globs = globs.below(name)
        rules = (
            Rules()
            if self._request.ignored
            else ignore_files.inherited_rules(start.real, self.root, self._ignore_files)
        )
        self._wanted.append(_Place(start.shown, str(start.real), rules, globs, barriers))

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
        for (barriers, rule), names in self._by_barriers(place, listing.files).items():
            sealed = skip_reasons.WITHHELD in barriers
            yield Group(folder, names, barriers, rule, listing.files, sealed)
        for (barriers, rule), names in self._by_barriers(place, listing.special).items():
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
        if names := [name for name in self._ignore_files if name in listing.files]:
            rules = ignore_files.with_own_rules(place.rules, Path(place.real), self.root, names)
            place = place._replace(rules=rules)
        return place

    def _by_barriers(
        self, place: _Place, names: list[str], *, folders: bool = False
    ) -> dict[tuple[Barriers, Rule | None], list[str]]:
        """Group a folder's sorted names by their reasons to be skipped, and their ignore rule."""
        if not names:
            return {}
        matched = place.rules.matching(names, folders=folders)
        skipped: dict[str, Collection[str]] = {}
        ignored = {name: rule for name, rule in matched.items() if not rule.negated}
        if ignored:
            skipped[skip_reasons.IGNORED] = ignored
        if not self._request.hidden and names[0] < "/":  # A dot sorts before a slash.
            skipped[skip_reasons.HIDDEN] = {name for name in names if name[0] == "."}
        if self._request.globs and not folders:
            skipped[skip_reasons.GLOB] = set(place.globs.excluded(names))
        if self._allowed.withholds_any:
            withholds, prefix = self._allowed.withholds, os.path.join(place.real, "")
            skipped[skip_reasons.WITHHELD] = {name for name in names if withholds(prefix + name)}
        if not any(skipped.values()):
            return {(place.barriers, place.rule): names}
        groups: dict[tuple[Barriers, Rule | None], list[str]] = {}
        for name in names:
            barriers = place.barriers.union([why for why, some in skipped.items() if name in some])
            groups.setdefault((barriers, ignored.get(name, place.rule)), []).append(name)
        return groups

    def _children(self, place: _Place, names: list[str], *, folders: bool) -> Iterator[_Place]:
        shown, real = place.shown and f"{place.shown}/", place.real.rstrip("/")
        for (barriers, rule), some in self._by_barriers(place, names, folders=folders).items():
            for name in some:
                rules = Rules() if rule else place.rules.below(name)
                globs = place.globs.below(name) if self._request.globs else place.globs
                yield _Place(shown + name, f"{real}/{name}", rules, globs, barriers, rule)

    def _queue_folders(self, place: _Place, names: list[str]) -> None:
        if ignore_files.GIT in names:
            self.git_folders.append(os.path.join(place.shown, ignore_files.GIT))
            names = [name for name in names if name != ignore_files.GIT]
        for child in reversed(list(self._children(place, names, folders=True))):
            (self._skipped if child.barriers else self._wanted).append(child)

    def _queue_links(self, place: _Place, names: list[str]) -> None:
        for link in self._children(place, names, folders=False):
            if link.barriers:
                self._links.append(link)
            else:
                self._links.appendleft(link)

    def _link(self, link: _Place, follow: bool) -> Iterator[Group]:
        target = Path(os.path.realpath(link.real))
        allowed = self._allowed.allows(target)
        if not allowed:
            self.links_out.add(link.shown)
        barriers = link.barriers | self._withholding(target)
        if not (follow and allowed and os.path.exists(target)) or str(target) in self._visited:
            if not follow:
                self._unfollowed.append(link)
            if os.path.isdir(target) and self._hides_files(link, str(target), follow):
                self.linked_folders.append(link.shown)
            group = _one_file(link.shown, barriers | {skip_reasons.LINK}, link.rule)
            yield group._replace(sealed=True)
        elif target.is_dir():
            # The globs apply to the files inside, not to the link's own name.
            inside = link._replace(real=str(target), barriers=barriers - {skip_reasons.GLOB})
            self._wanted.append(inside)
        else:
            yield _one_file(link.shown, barriers | _special(str(target)), link.rule)

    def _hides_files(self, link: _Place, target: str, follow: bool) -> bool:
        """False for a skipped link to files that are counted anyway, like a virtualenv's lib64."""
        return target not in self._visited or not (follow or link.barriers)

    def _withholding(self, real: Path) -> Barriers:
        return (
            frozenset({skip_reasons.WITHHELD})
            if self._allowed.withholds_within(real)
            else _NO_BARRIERS
        )


def _one_file(path: str, barriers: Barriers, rule: Rule | None = None) -> Group:
    folder, slash, name = path.rpartition("/")
    sealed = not barriers.isdisjoint(skip_reasons.NEVER_READ)
    return Group(folder + slash, [name], barriers, rule, sealed=sealed)


def _special(real: str) -> Barriers:
    try:
        regular = stat.S_ISREG(os.stat(real).st_mode)
    except OSError:
        return frozenset({skip_reasons.UNREADABLE})
    return _NO_BARRIERS if regular else frozenset({skip_reasons.SPECIAL})
