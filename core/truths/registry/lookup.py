"""Finding the one truth or registry that an edit is for."""

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import fold
from truthdeck.core.truths.editing.defaults import prefix_of
from truthdeck.core.truths.registry.library import NO_REGISTRY, Library, Registry, Truth
from truthdeck.core.truths.search.run import unknown_id
from truthdeck.core.truths.search.score import index_of
from truthdeck.core.word_match import comparable

_NEAR_DUPLICATE = 80


def one_truth(library: Library, named: Truth | str) -> Truth:
    """The truth with an id, or at a `path:line`, which tells apart two that share an id."""
    if isinstance(named, Truth):
        return named
    found = library.with_id(named)
    path, _, line = named.rpartition(":")
    if not found and path and line.isdecimal():
        truths = one_registry(library, path).truths
        found = [truth for truth in truths if truth.line <= int(line)][-1:]
    if not found:
        raise TruthdeckError(unknown_id(library, named))
    if len(found) > 1:
        places = " or ".join(truth.place for truth in found)
        raise TruthdeckError(
            f"{len(found)} truths have the id {named}; name one as {places},"
            " or run `truthdeck truths renumber` to give each its own id"
        )
    return found[0]


def one_registry(library: Library, name: str | None, id_like: str | None = None) -> Registry:
    """The registry that is named, or the only one, or the only one with ids like `id_like`."""
    if not library.registries:
        raise TruthdeckError(NO_REGISTRY)
    found = library.registries_named(name) if name else list(library.registries)
    if id_like and len(found) > 1:
        prefix = fold(prefix_of(id_like) or f"{id_like.rstrip('-')}-")
        using = [each for each in found if any(fold(t.id).startswith(prefix) for t in each.truths)]
        found = using or found
    if len(found) > 1:
        names = ", ".join(registry.name for registry in found)
        raise TruthdeckError(f"name the registry with --registry: {names}")
    return found[0]


def main_registry(library: Library) -> Registry:
    """Where a truth goes when nobody can be asked: the readable registry nearest the top."""
    if not library.registries:
        raise TruthdeckError(NO_REGISTRY)
    return min(
        library.registries,
        key=lambda each: (not each.readable, each.name.count("/"), -len(each.truths)),
    )


def near_duplicates(library: Library, statement: str) -> list[Truth]:
    """The truths that say much the same, the closest first."""
    from rapidfuzz import fuzz, process, utils

    statements = index_of(library).statements
    likeness: dict[int, float] = {}
    for scorer in (fuzz.ratio, fuzz.token_sort_ratio):
        for _, score, at in process.extract(
            comparable(statement),
            statements,
            scorer=scorer,
            processor=utils.default_process,
            score_cutoff=_NEAR_DUPLICATE,
            limit=3,
        ):
            likeness[at] = max(score, likeness.get(at, 0))
    return [library.truths[at] for at in sorted(likeness, key=lambda at: -likeness[at])[:3]]
