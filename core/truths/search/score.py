"""Scoring truths against terms, field by field."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress
from operator import contains
from weakref import WeakKeyDictionary

from truthdeck.core.text import one_line
from truthdeck.core.truths.registry.library import Library, Registry, Truth
from truthdeck.core.word_match import ID, comparable, is_unspaced, spans, stem_pattern, words_of

# A field's name, to its weight and its text.
_FIELDS: dict[str, tuple[float, Callable[[Truth], Iterable[str]]]] = {
    "id": (6, lambda truth: [truth.id]),
    "statement": (5, lambda truth: [truth.statement]),
    "rationale": (4, lambda truth: [truth.rationale]),
    "tags": (3, lambda truth: truth.tags),
    "evidence": (2, lambda truth: truth.evidence),
    "guidance": (1, lambda truth: truth.agent_guidance.do + truth.agent_guidance.avoid),
    "pins": (0.5, lambda truth: map("=".join, truth.pins.items())),
    "notes": (0.5, lambda truth: [truth.notes]),
    "source": (0.5, lambda truth: [truth.source]),
}
# Breaks ties for `log` in favour of "log" over "catalogue"; too small to outweigh any field.
_WORD_START = 0.25
_WEIGHTS = (*(weight for weight, _ in _FIELDS.values()), _WORD_START)
_ID, _STATEMENT = 0, 1
_OWN_ID = 100
_KEPT_TERMS = 32
_STANDINGS = ("current", "tentative", None, "deprecated")
_LIKENESS = 0.75
_LEAD = 12

Scores = dict[int, float]
"""Positions in the library's truths, to their scores."""

_Row = tuple[str, ...]
"""A truth's fields in comparable form, each after a space; then its statement again."""

_rows: WeakKeyDictionary[Registry, list[_Row]] = WeakKeyDictionary()
_indexes: WeakKeyDictionary[Library, "Index"] = WeakKeyDictionary()


def index_of(library: Library) -> "Index":
    """The library's index, built on first use from what is kept of unchanged registries."""
    if library not in _indexes:
        _indexes[library] = Index(library)
    return _indexes[library]


def match_elsewhere(truth: Truth, terms: Sequence[str]) -> tuple[str, str] | None:
    """The field and text where a term matched, if the id and the statement do not show it."""
    shown = comparable(f"{truth.id} {truth.summary}")
    unseen = [term for term in terms if term not in shown]
    for name, (_, texts) in _FIELDS.items() if unseen else ():
        for text in map(one_line, texts(truth)):
            if any(map(comparable(text).__contains__, unseen)) and (found := spans(text, unseen)):
                start = text.rfind(" ", 0, max(found[0][0] - _LEAD, 0)) + 1
                start = max(start, found[0][0] - 2 * _LEAD)
                return name, f"…{text[start:]}" if start else text
    return None


def _rows_of(registry: Registry) -> list[_Row]:
    if registry not in _rows:
        rows = (
            [" " + "\n ".join(map(comparable, texts(truth))) for _, texts in _FIELDS.values()]
            for truth in registry.truths
        )
        _rows[registry] = [(*row, row[_STATEMENT]) for row in rows]
    return _rows[registry]


class Index:
    """Every truth's text in comparable form."""

    def __init__(self, library: Library) -> None:
        self._rows = [row for registry in library.registries for row in _rows_of(registry)]
        self._whole = ["\n".join(row[:-1]) for row in self._rows]
        standings = [_STANDINGS.index(truth.status) for truth in library.truths]
        self.by_standing = sorted(range(len(standings)), key=standings.__getitem__)
        """Every position, current truths first."""
        # A keystroke changes one term of a query, so the others' scores are kept.
        self._scores = lru_cache(_KEPT_TERMS)(self._score)
        self._stem_scores = lru_cache(_KEPT_TERMS)(self._score_stem)
        self._likenesses = lru_cache(_KEPT_TERMS)(self._words_like)

    @cached_property
    def _vocabulary(self) -> list[str]:
        return sorted(set(words_of(" ".join(set(" ".join(self._whole).split())))))

    @property
    def statements(self) -> list[str]:
        return [row[_STATEMENT] for row in self._rows]

    def with_all(self, terms: Sequence[str], *, typing: bool = False) -> Scores:
        """The truths that contain every term. While typing, the start of an id matches too."""
        return _in_all(self._scores(term, not typing) for term in terms)

    def like_all(self, terms: Sequence[str]) -> tuple[Scores, list[str]]:
        """The truths that contain every term or a word like it, and the words that were taken."""
        taken = []

        def best(term: str) -> Scores:
            scores: Scores = {}
            for word, likeness in [(term, 1.0), *self._likenesses(term)]:
                found = self._scores(word, True)
                scores |= {at: max(scores.get(at, 0), found[at] * likeness) for at in found}
                taken.extend([word] if found else [])
            return scores

        return _in_all(map(best, terms)), taken

    def with_any(self, stems: Sequence[str]) -> tuple[Scores, list[str]]:
        """The truths that contain any stem, rare stems counting most, and the stems found."""
        scores: Scores = {}
        parts = {stem: part for stem in stems if (part := self._stem_scores(stem))}
        for part in parts.values():
            scores |= {at: scores.get(at, 0) + score for at, score in part.items()}
        return scores, list(parts)

    def _score_stem(self, stem: str) -> Scores:
        starts_word = stem_pattern(stem).search
        scores: Scores = {}
        for at in self._containing(stem, True):
            row = self._rows[at]
            if weights := list(compress(_WEIGHTS, map(starts_word, row[:-1]))):
                own_id = _OWN_ID if row[_ID] == f" {stem}" else 0
                # Further fields add little, so matching another word counts for more.
                scores[at] = weights[0] + sum(weights) / 10 + own_id
        rarity = math.log1p(len(self._rows) / max(len(scores), 1))
        return {at: score * rarity for at, score in scores.items()}

    def _containing(self, term: str, whole_id: bool) -> list[int]:
        found = [at for at, text in enumerate(self._whole) if term in text]
        if whole_id and ID.fullmatch(term):
            ends_there = re.compile(re.escape(term) + r"(?!\d)").search
            return [at for at in found if ends_there(self._whole[at])]
        return found

    def _score(self, term: str, whole_id: bool) -> Scores:
        rows, spaced = self._rows, f" {term}"
        sought = [term] * len(_FIELDS) + [spaced]
        return {
            at: sum(compress(_WEIGHTS, map(contains, rows[at], sought)))
            + (_OWN_ID if rows[at][_ID] == spaced else 0)
            for at in self._containing(term, whole_id)
        }

    def _words_like(self, term: str) -> list[tuple[str, float]]:
        from rapidfuzz import fuzz, process
        from rapidfuzz.distance import OSA

        if is_unspaced(term) or not (term.isalnum() or ID.fullmatch(term)):
            # This text has no word boundaries, so take the stretch that is most like the term.
            cutoff = _LIKENESS * 100
            places = (
                (text, fuzz.partial_ratio_alignment(term, text, score_cutoff=cutoff))
                for text in self._whole
            )
            like = {text[at.dest_start : at.dest_end]: at.score / 100 for text, at in places if at}
            return sorted(like.items(), key=lambda item: -item[1])[:10]
        ids = [row[_ID].strip() for row in self._rows]
        words = ids if ID.fullmatch(term) else self._vocabulary
        scorer = OSA.normalized_similarity
        # A mistyped start of a longer word counts too: `postgers` for "postgresql".
        starts = [word[: len(term)] for word in words]
        like = {
            words[at]: likeness
            for choices in (starts, words)
            for _, likeness, at in process.extract(
                term, choices, scorer=scorer, score_cutoff=_LIKENESS, limit=10
            )
        }
        return list(like.items())


def _in_all(parts: Iterator[Scores]) -> Scores:
    """The truths that are in every part, with summed scores. Stops early if none are left."""
    total = next(parts)
    while total and (part := next(parts, None)) is not None:
        total = {at: score + part[at] for at, score in total.items() if at in part}
    return total
