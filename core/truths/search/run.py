"""Search truths by words and filters. An empty result says why it is empty."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from truthdeck.core import limits
from truthdeck.core.errors import Problem, TruthdeckError
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted, fold
from truthdeck.core.truths.registry.library import NO_REGISTRY, Library, Truth
from truthdeck.core.truths.search.score import Scores, index_of
from truthdeck.core.word_match import ID, comparable, subjects_of, terms_of

Mode = Literal["words", "exact", "similar", "any"]
"""Every word; the query as one phrase; every word or one like it; any word of a question."""

_MODE_NOTES = {"exact": "exact phrase", "similar": "similar words too", "any": "any of the words"}


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A truth must pass every filter that is set, by having any one of its values."""

    statuses: Collection[str] = ()
    scopes: Collection[str] = ()
    tags: Collection[str] = ()
    registries: Collection[str] = ()
    needs_look: Collection[str] | None = None
    """The keys of the truths that need a look, to show only those."""
    paths: Collection[str] = ()
    """Files or folders that a truth's evidence or checks must cover."""


@dataclass(frozen=True, kw_only=True)
class Found:
    truths: tuple[Truth, ...]
    """The best first."""
    scope: Scope
    problems: tuple[Problem, ...] = ()
    terms: tuple[str, ...] = ()
    """What matched, for highlighting."""
    unmatched: tuple[str, ...] = ()
    """In the mode `any`, the words that no truth contains."""
    scores: Sequence[float] = ()
    """One for each truth, where there was a query."""
    similar: Collection[str] = ()
    """The keys of the truths that contain only something like the query."""
    hidden: int = 0
    """How many more would have matched without the filters."""
    hint: str = ""
    """If nothing was found: why, then a semicolon, then what to try on the command line."""

    @property
    def cause(self) -> str:
        """The hint without its advice, for a view that has keys in place of flags."""
        return self.hint.rsplit("; ", 1)[0]

    def to_json(self) -> dict[str, object]:
        truths = [truth.to_json() for truth in self.truths]
        for printed, truth, score in zip(truths, self.truths, self.scores, strict=False):
            match = "similar" if truth.key in self.similar else "exact"
            printed |= {"score": round(score, 2), "match": match}
        return {"truths": truths, "hidden_by_filters": self.hidden, "hint": self.hint or None}


def search(
    library: Library,
    query: str = "",
    filters: Filters | None = None,
    *,
    mode: Mode = "words",
    limit: int | None = None,
    typing: bool = False,
) -> Found:
    """The truths that match, or all that pass the filters if the query is empty.

    `typing` says that the query may be unfinished, so the start of an id matches.
    """
    if len(query) > limits.PATTERN_CHARACTERS:
        raise TruthdeckError(f"the query is over {limits.PATTERN_CHARACTERS:,} characters long")
    truths = library.truths
    excluded = _excluded(library, filters or Filters())
    matches = _matches(library, query, mode, typing) if terms_of(query) else None
    order = range(len(truths)) if matches is None else _ranked(library, matches)
    kept = [at for at in order if at not in excluded] if excluded else order
    shown = kept[:limit]
    hidden = len(order) - len(kept)
    notes = [_MODE_NOTES[mode]] if matches and mode in _MODE_NOTES else []
    if matches and hidden:
        notes.append(f"filters hid {counted(hidden, 'match', 'matches')}")
    skipped = Counter(excluded.values())
    found = Found(
        truths=tuple(map(truths.__getitem__, shown)),
        scope=library.scope_of(len(kept), shown=len(shown), skipped=skipped, notes=tuple(notes)),
        problems=library.problems,
        hidden=hidden,
        hint="" if kept else _hint(library, query, mode, hidden),
    )
    if matches is None:
        return found if excluded else replace(found, scope=replace(found.scope, hit=""))
    return replace(
        found,
        terms=matches.terms,
        unmatched=matches.unmatched,
        scores=[matches.scores[at] for at in shown],
        similar={truths[at].key for at in matches.similar},
    )


def show(library: Library, truth_id: str) -> Found:
    """The truth with an id, or each of them if it was taken twice."""
    truths = library.with_id(truth_id)
    hint = "" if truths else unknown_id(library, truth_id)
    scope = library.scope_of(len(truths))
    return Found(truths=tuple(truths), scope=scope, problems=library.problems, hint=hint)


def unknown_id(library: Library, truth_id: str) -> str:
    if not library.registries:
        return NO_REGISTRY
    among = counted(len(library.truths), "truth")
    broken = [str(each.problems[0]) for each in library.registries if not each.readable]
    advice = f"it may be in a file that cannot be read ({'; '.join(broken)})"
    if not broken:
        advice = "list the ids with `truthdeck truths list`, or search with --similar"
    return f"no truth has the id {truth_id} among {among}; {advice}"


@dataclass(frozen=True)
class _Matches:
    scores: Scores
    terms: tuple[str, ...]
    similar: Collection[int] = ()
    unmatched: tuple[str, ...] = ()


def _matches(library: Library, query: str, mode: Mode, typing: bool) -> _Matches:
    index = index_of(library)
    if mode == "any":
        subjects = subjects_of(query)
        scores, taken = index.with_any(subjects)
        return _Matches(scores, tuple(taken), (), tuple(s for s in subjects if s not in taken))
    terms = (comparable(query.strip().strip('"') or query),) if mode == "exact" else terms_of(query)
    scores = index.with_all(terms, typing=typing)
    if mode != "similar":
        return _Matches(scores, terms)
    alike, taken = index.like_all(terms)
    return _Matches(alike | scores, (*terms, *taken), alike.keys() - scores.keys())


def _ranked(library: Library, matches: _Matches) -> list[int]:
    """By score, with similar results last; ties go to current truths, then to the file's order."""
    order = list(filter(matches.scores.__contains__, index_of(library).by_standing))
    order.sort(key=matches.scores.__getitem__, reverse=True)
    if matches.similar:
        order.sort(key=matches.similar.__contains__)
    return order


def _excluded(library: Library, filters: Filters) -> dict[int, str]:
    """The positions of the truths that the filters hide, each with the first that does."""
    statuses, scopes, tags = (
        {fold(value.strip()) for value in values}
        for values in (filters.statuses, filters.scopes, filters.tags)
    )
    names = {each.name for name in filters.registries for each in library.registries_named(name)}
    looks, bearing = filters.needs_look, set[str]()
    if filters.paths:
        from truthdeck.core.truths.evidence.paths import truths_for

        bearing = {truth.key for truth in truths_for(library, *filters.paths)}
    tests: list[tuple[object, str, Callable[[Truth], bool]]] = [
        (names, "in other registries", lambda truth: truth.registry in names),
        (statuses, "by status", lambda truth: truth.status in statuses),
        (scopes, "by scope", lambda truth: truth.scope in scopes),
        (tags, "by tag", lambda truth: not tags.isdisjoint(map(fold, truth.tags))),
        (filters.paths, "about other paths", lambda truth: truth.key in bearing),
        (looks is not None, "needing no look", lambda truth: truth.key in (looks or ())),
    ]
    excluded: dict[int, str] = {}
    for wanted, reason, passes in reversed(tests):
        if wanted:
            excluded |= {at: reason for at, truth in enumerate(library.truths) if not passes(truth)}
    return excluded


def _hint(library: Library, query: str, mode: Mode, hidden: int) -> str:
    if not library.registries:
        return NO_REGISTRY
    if hidden:
        return f"the filters hid {counted(hidden, 'truth')} that would have matched"
    if not library.truths:
        if library.problems:
            return "no truth could be read; fix the problems listed"
        return "the registries contain no truths yet; add one with `truthdeck truths add`"
    terms, index = terms_of(query), index_of(library)
    if len(terms) == 1 and ID.fullmatch(terms[0]) and mode != "similar":
        return unknown_id(library, query.strip())
    if mode == "any":
        return "no truth contains any of these words"
    if absent := [term for term in terms if not index.with_all([term])]:
        advice = (
            " or anything like it; try another word"
            if mode == "similar"
            else "; --similar allows for typos"
        )
        return f"no truth contains {', '.join(f'`{term}`' for term in absent)}{advice}"
    if mode == "exact":
        return "each word occurs, but not as this phrase; try without --exact"
    return "each word occurs, but no truth contains them all; try fewer words, or --any"
