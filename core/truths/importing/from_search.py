"""A new truth's fields, from a file search or from one of its hits."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from truthdeck.core.search.hits import Hit
from truthdeck.core.search.request import Request
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.importing.placement import cite, cite_lines, registry_for
from truthdeck.core.truths.importing.proposed_checks import escaped
from truthdeck.core.truths.paths.coverage import EXCEPT, is_within
from truthdeck.core.truths.registry.library import Library


class Draft(NamedTuple):
    registry: str
    fields: dict[str, Any]


def from_hit(library: Library, hit: Hit) -> Draft:
    coverage, file = Places(library).coverage, library.root / hit.path
    registry = registry_for(os.path.normpath(file.parent), library, coverage)
    return Draft(registry, {"evidence": [cite_lines(file, hit.line, hit.line, registry, coverage)]})


def from_search(library: Library, request: Request, hit: Hit | None) -> Draft:
    """The check expects what the search found: the pattern is present if there is a hit."""
    coverage = Places(library).coverage
    places = [os.path.normpath(library.root / path) for path in request.paths or (".",)]
    registry = registry_for(os.path.commonpath(places), library, coverage)
    names = [cite(place, registry, coverage) for place in places]
    globs = [g if "/" in g else f"**/{g}" for g in request.globs if not g.startswith("!")]
    paths = [
        os.path.normpath(f"{name}/{glob}")
        for name, place in zip(names, places, strict=True)
        for glob in (globs if globs and os.path.isdir(place) else [""])
    ]
    path = paths[0] if len(paths) == 1 else f"{{{','.join(paths)}}}"
    where = "the project" if path == "." else path
    base = coverage.targets(registry, path)[0][0]
    if os.path.isdir(base) and (excepted := list(_excepted(request, coverage.root, base))):
        path = EXCEPT.join([path, *excepted])
        where += f", outside {', '.join(f'`{glob}`' for glob in excepted)}"
    pattern = escaped(request.pattern) if request.literal else request.pattern
    if request.word:
        pattern = rf"\b(?:{pattern})\b"
    if request.ignore_case:
        pattern = f"(?i){pattern}"
    if hit:
        evidence = [cite_lines(library.root / hit.path, hit.line, hit.line, registry, coverage)]
    else:
        evidence = [f"{name} (exists)" for name in names]
    fields = {
        "statement": f"`{request.pattern}` {'appears' if hit else 'does not appear'} in {where}.",
        "evidence": evidence,
        "checks": [{"pattern": pattern, "path": path, "expect": "present" if hit else "absent"}],
    }
    return Draft(registry, fields)


def _excepted(request: Request, root: str, base: str) -> Iterator[str]:
    """A search's `!globs` start at the project folder, and a check's at its own."""
    for glob in (each[1:] for each in request.globs if each.startswith("!")):
        if "/" not in glob.rstrip("/") or glob.startswith("**/"):
            yield glob
        elif is_within(path := os.path.join(root, glob.lstrip("/")), base):
            yield path.removeprefix(base)
