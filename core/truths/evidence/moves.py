"""Finding where a file or folder that a truth cites has been moved to."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from truthdeck.core.errors import FileError
from truthdeck.core.truths.evidence.hashes import content_hash, hashes_agree
from truthdeck.core.truths.evidence.parts import Source, read_source
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.versions import verified_version
from truthdeck.core.truths.paths.coverage import is_within, split_glob
from truthdeck.core.truths.registry.library import Truth

_MOST_CANDIDATES = 200
_SIMILAR = 0.6
"""The share of its lines that an edited file must keep to count as the same file."""


def new_path(path: str, truth: Truth, places: Places) -> str:
    """A path that names nothing, as it should now be written. Empty if that is not known."""
    if places.library.hides:  # An agent could learn of withheld files from this search.
        return ""
    key = path, truth.registry, truth.verified_hashes.get(path)
    if key not in places.moves:
        places.moves[key] = _new_path(*key, places)
    return places.moves[key]


def _new_path(path: str, registry: str, recorded: str | None, places: Places) -> str:
    starts = places.coverage.start_folders(registry)
    for start in starts:
        old, glob = split_glob(start, path)
        if new := _renamed_in_git(old, places.history.renames):
            return _spelled(os.path.join(new, glob) if glob else new, path, [start, *starts])
    old, glob = split_glob(starts[0], path)
    if recorded and (new := _with_same_content(Path(old), glob, recorded, places)):
        return _spelled(os.path.join(new, glob) if glob else new, path, starts)
    return ""


def _spelled(new: str, written: str, starts: list[str]) -> str:
    start = next((start for start in starts if is_within(new, start)), starts[0])
    return os.path.relpath(new, start) + ("/" if written.endswith("/") else "")


def _renamed_in_git(old: str, renames: dict[str, str]) -> str:
    def latest(path: str) -> str:
        seen = set()
        while path in renames and path not in seen and not os.path.exists(path):
            seen.add(path)
            path = renames[path]
        return path

    if os.path.exists(old):
        return ""
    # A folder has gone where most of its files have gone. A file is a folder with one empty name.
    inside = ((path[len(old) :], latest(path)) for path in renames if is_within(path, old))
    votes = Counter(new.removesuffix(name) for name, new in inside if new.endswith(name))
    return next((new for new, _ in votes.most_common(1) if os.path.exists(new)), "")


def _with_same_content(old: Path, glob: str, recorded: str, places: Places) -> str:
    """Among paths of the same name and those changed last, the only one with this content."""
    may_be_folder = glob or not old.suffix
    named = [path for path in places.newest_first if path.name == old.name]
    alike = [p for p in places.newest_first[:_MOST_CANDIDATES] if may_be_folder or p.is_file()]
    candidates = list(dict.fromkeys(named[:_MOST_CANDIDATES] + alike))

    def is_same(path: Path) -> bool:
        place = places.place((str(path), glob))
        return bool(place and hashes_agree(recorded, content_hash(path, place.files)))

    found = list(filter(is_same, candidates))
    if not found and (verified := verified_version(old, recorded, places.history)):
        found = [path for path in candidates if _is_similar(verified, path)]
    found = [path for path in found if path.name == old.name] or found
    return str(found[0]) if len(found) == 1 else ""


def _is_similar(verified: Source, path: Path) -> bool:
    from rapidfuzz.distance import Indel

    with suppress(FileError):
        old, new = ([*filter(str.strip, s.lines)] for s in (verified, read_source(path)))
        return bool(old and Indel.normalized_similarity(old, new, score_cutoff=_SIMILAR))
    return False
