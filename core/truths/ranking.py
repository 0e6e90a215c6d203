"""Scoring truths against terms, field by field."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

from truthdeck.core.text import one_line
from truthdeck.core.truths.library import Library, Registry, Truth
from truthdeck.core.truths.words import ID, comparable, is_unspaced, spans, words_of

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
_OWN_ID = 100
_LIKENESS = 0.75
_PREFIX_LETTERS = 3
_LEAD = 12

Scores = dict[int, float]
"""Positions in the library's truths, to their scores."""

_columns: WeakKeyDictionary[Registry, dict[str, list[str]]] = WeakKeyDictionary()
_indexes: WeakKeyDictionary[Library, "Index"] = WeakKeyDictionary()


def index_of(library: Library) -> "Index":
    """The library's index, built on first use from what is kept of unchanged registries."""
    if library not in _indexes:
        _indexes[library] = Index(library)
    return _indexes[library]


def match_elsewhere(truth: Truth, terms: Sequence[str]) -> tuple[str, str] | None:
    """The field and the text that hold a term which the id and the statement do not show."""
    unseen = [term for term in terms if not spans(f"{truth.id} {truth.summary}", [term])]
    for name, (_, texts) in _FIELDS.items() if unseen else ():
        for text in map(one_line, texts(truth)):
            if found := spans(text, unseen):
                start = text.rfind(" ", 0, max(found[0][0] - _LEAD, 0)) + 1
                start = max(start, found[0][0] - 2 * _LEAD)
                return name, "…" * bool(start) + text[start:]
    return None


def _columns_of(registry: Registry) -> dict[str, list[str]]:
    if registry not in _columns:
        _columns[registry] = {
            name: [" " + "\n ".join(map(comparable, texts(truth))) for truth in registry.truths]
            for name, (_, texts) in _FIELDS.items()
        }
    return _columns[registry]


class Index:
    """Every truth's text in comparable form, a column for each field."""

    def __init__(self, library: Library) -> None:
        parts = [_columns_of(registry) for registry in library.registries]
        self._fields = {name: [text for part in parts for text in part[name]] for name in _FIELDS}
        self._whole = ["\n".join(texts) for texts in zip(*self._fields.values(), strict=True)]

    @cached_property
    def _vocabulary(self) -> list[str]:
        return sorted(set(words_of(" ".join(set(" ".join(self._whole).split())))))

    @property
    def statements(self) -> list[str]:
        return self._fields["statement"]

    def holding_all(self, terms: Sequence[str], *, typing: bool = False) -> Scores:
        """The truths that hold every term. While typing, the start of an id matches too."""
        found: Sequence[int] = range(len(self._whole))
        for term in terms:
            found = self._holding(term, found, whole_id=not typing)
        scores: Scores = dict.fromkeys(found, 0)
        for term in terms:
            self._add_weights(scores, term, found)
        return scores

    def like_all(self, terms: Sequence[str]) -> tuple[Scores, list[str]]:
        """The truths that hold every term or a word like it, and the words that were taken."""
        scores: Scores = dict.fromkeys(range(len(self._whole)), 0)
        taken = []
        for term in terms:
            best: Scores = {}
            for word, likeness in [(term, 1.0), *self._words_like(term)]:
                found = self._holding(word, scores)
                weights: Scores = dict.fromkeys(found, 0)
                self._add_weights(weights, word, found)
                best |= {at: max(best.get(at, 0), weights[at] * likeness) for at in found}
                taken += [word] if found else []
            scores = {at: scores[at] + score for at, score in best.items()}
        return scores, taken

    def holding_any(self, stems: Sequence[str]) -> tuple[Scores, list[str]]:
        """The truths that hold any stem, rare stems counting most, and the stems found."""
        scores: Scores = {}
        taken = []
        for stem in stems:
            starts_word = _word_start(stem).search
            holders = self._holding(stem, range(len(self._whole)))
            found = [at for at in holders if starts_word(self._whole[at])]
            taken += [stem] if found else []
            for at in found:
                weights = [
                    weight
                    for name, (weight, _) in _FIELDS.items()
                    if starts_word(self._fields[name][at])
                ]
                # Meeting another of the question's words says more than repeating one.
                weight = max(weights) + sum(weights) / 10
                weight += _OWN_ID * (self._fields["id"][at] == f" {stem}")
                scores[at] = scores.get(at, 0) + weight * math.log1p(len(self._whole) / len(found))
        return scores, taken

    def _holding(self, term: str, among: Iterable[int], *, whole_id: bool = True) -> list[int]:
        whole = self._whole
        found = [at for at in among if term in whole[at]]
        if whole_id and ID.fullmatch(term):
            ends_there = re.compile(re.escape(term) + r"(?!\d)").search
            return [at for at in found if ends_there(whole[at])]
        return found

    def _add_weights(self, scores: Scores, term: str, found: Sequence[int]) -> None:
        spaced, ids = f" {term}", self._fields["id"]
        weighted = [(weight, term, self._fields[name]) for name, (weight, _) in _FIELDS.items()]
        for weight, sought, column in [*weighted, (_WORD_START, spaced, self._fields["statement"])]:
            for at in [at for at in found if sought in column[at]]:
                scores[at] += weight
        for at in [at for at in found if ids[at] == spaced]:
            scores[at] += _OWN_ID

    def _words_like(self, term: str) -> list[tuple[str, float]]:
        from rapidfuzz import fuzz, process
        from rapidfuzz.distance import OSA

        if is_unspaced(term) or not (term.isalnum() or ID.fullmatch(term)):
            # No word borders to go by: take the stretch of text that is most like the term.
            cutoff = _LIKENESS * 100
            places = (
                (text, fuzz.partial_ratio_alignment(term, text, score_cutoff=cutoff))
                for text in self._whole
            )
            like = {text[at.dest_start : at.dest_end]: at.score / 100 for text, at in places if at}
            return sorted(like.items(), key=lambda item: -item[1])[:10]
        ids = [text.strip() for text in self._fields["id"]]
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


def _word_start(stem: str) -> re.Pattern[str]:
    if is_unspaced(stem):
        return re.compile(re.escape(stem))
    end = "" if len(stem) >= _PREFIX_LETTERS and not stem.isdigit() else "(?![a-z0-9])"
    return re.compile(f"(?<![a-z0-9]){re.escape(stem)}{end}")
