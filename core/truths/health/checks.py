"""Running a truth's `checks` through the file search. Nothing else is ever run."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.files.safe_read import stamp
from truthdeck.core.search.request import Request
from truthdeck.core.settings import SearchSettings
from truthdeck.core.text import counted, relative
from truthdeck.core.truths.evidence.paths import Place, Places
from truthdeck.core.truths.registry.library import Truth
from truthdeck.core.truths.registry.schema import Check


@dataclass(frozen=True)
class Proof:
    check: Check
    holds: bool
    detail: str
    """What was found, out of how much."""


def prove(truth: Truth, places: Places, settings: SearchSettings) -> list[Proof]:
    proofs = []
    for check in truth.checks:
        found = places.named(check.path.replace("\\", "/") or ".", truth.registry)
        if not found:
            proofs.append(Proof(check, False, f"it searched no file: nothing is at {check.path}"))
            continue
        stamps = hash(tuple(map(stamp, found[0].files)))
        proofs.append(_search(check, found[0], stamps, places.top, places.own_files, settings))
    return proofs


@lru_cache(2_000)
def _search(
    check: Check,
    place: Place,
    _: int,
    top: Path,
    own_files: frozenset[Path],
    settings: SearchSettings,
) -> Proof:
    from truthdeck.core.search.matching.pattern import PatternError
    from truthdeck.core.search.run import search

    paths = tuple(relative(path, top) for path in (place.files if place.is_glob else [place.path]))
    request = Request(check.pattern, paths, limit=1, confined=True, withheld=own_files)
    try:
        result = search(top, request, settings, probe=False) if paths else None
    except TruthdeckError as error:
        # A check has no flag for literal text, which is the search's own remedy.
        why = error.cause if isinstance(error, PatternError) and error.fine_as_literal else error
        return Proof(check, False, f"it could not run: {why}")
    if result is None or not result.scope.searched:
        return Proof(check, False, f"it searched no file {result.scope if result else ''}".strip())
    scope = result.scope
    extent = scope.parts()[0]
    if result.hits:
        hit = result.hits[0]
        detail = f"{counted(scope.hits, 'hit')}, first at {hit.path}:{hit.line}; {extent}"
        return Proof(check, check.expect == "present", detail)
    if result.stopped or result.problems:
        return Proof(check, False, f"it did not finish: {result.stopped or result.problems[0]}")
    return Proof(check, check.expect == "absent", f"no hit; {extent}")
