"""Repeat a search for file names, and look for near misses."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from truthdeck.core.hooks.searches.agent_search import AgentSearch
from truthdeck.core.hooks.searches.outcome import Lead, Outcome
from truthdeck.core.search.deadline import Budget, Stopped
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.files.walk import FileWalk
from truthdeck.core.search.request import Request
from truthdeck.core.truths.paths.coverage import alternatives, matches, name_matches

_WORDING = {
    skip_reasons.HIDDEN: "among hidden files",
    skip_reasons.IGNORED: "among ignored files",
    skip_reasons.GLOB: "among excluded files",
    "case": "in another case",
    "depth": "at another depth",
    "file": "as a file",
    "folder": "as a folder",
}


def search_names(root: Path, search: AgentSearch, request: Request, seconds: float) -> Outcome:
    walk = FileWalk(root, replace(request, pattern="^"))
    starts = [f"{start.shown}/".lstrip("/") for start in walk.starts]
    globs = [each for name in search.names for each in alternatives(name)]
    last_parts = [glob.rpartition("/")[2].lower() for glob in globs]
    outcome = Outcome()
    missed: dict[tuple[str, ...], list[str]] = {}
    folders = {start.rstrip("/") for start in starts} | {""}
    try:
        for group in walk.groups(Budget(seconds)):
            start = next((start for start in starts if group.folder.startswith(start)), "")
            barriers = sorted(group.barriers & _WORDING.keys(), key=list(_WORDING).index)
            if skip_reasons.WITHHELD in group.barriers:
                outcome.skipped[group.barriers] += len(group.names)
                continue
            if barriers or _too_deep(search, f"{group.folder[len(start) :]}name"):
                outcome.skipped[frozenset(barriers or ["too deep"])] += len(group.names)
            else:
                outcome.searched += len(group.names)
            for path, kind in _entries(group.folder, group.paths(), folders):
                name = path.rpartition("/")[2].lower()
                if not any(name_matches(name, part) for part in last_parts):
                    continue
                if (needs := _needs(search, globs, path[len(start) :], kind)) is not None:
                    missed.setdefault((*barriers, *needs), []).append(path)
    except Stopped:
        outcome.complete = False
    outcome.looked_further = outcome.complete
    outcome.hits = dict.fromkeys(missed.pop((), ()), 1)
    for reasons, paths in sorted(missed.items(), key=lambda item: len(item[0])):
        wording = ", ".join(_WORDING[reason] for reason in reasons)
        reason = " + ".join(reasons)
        outcome.leads.append(Lead(len(paths), wording, sorted(paths), len(paths), reason))
    return outcome


def _entries(folder: str, files: list[str], seen: set[str]) -> Iterator[tuple[str, str]]:
    """The files, and the folders above them that have not come up before."""
    yield from ((file, "file") for file in files)
    folder = folder.rstrip("/")
    while folder not in seen:
        seen.add(folder)
        yield folder, "folder"
        folder = os.path.dirname(folder)


def _needs(search: AgentSearch, globs: list[str], path: str, kind: str) -> list[str] | None:
    """What the search would have to allow to find a path, or None if it is no near miss."""
    if kind not in search.kinds and all(re.search(r"(^|/)\*+$", glob) for glob in globs):
        return None
    for needs in ([], ["case"], ["depth"], ["case", "depth"]):
        fold = str.lower if "case" in needs or "ignore_case" in search.switches else str
        tried = [re.sub(r"(.*/)?(.+)", r"**/\1**/\2", g) if "depth" in needs else g for g in globs]
        if "depth" not in needs and _too_deep(search, path):
            continue
        if any(_matches_itself(fold(glob), fold(path)) for glob in tried):
            return needs if kind in search.kinds else [*needs, kind]
    return None


def _matches_itself(glob: str, path: str) -> bool:
    name_fits = name_matches(path.rpartition("/")[2], glob.rpartition("/")[2])
    return name_fits and matches(("/", glob), f"/{path}")


def _too_deep(search: AgentSearch, path: str) -> bool:
    return search.depth is not None and path.count("/") >= search.depth
