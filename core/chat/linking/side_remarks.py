"""Remarks around a question, such as `I am writing my invoices`, which set no condition."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.date_phrases import Shift
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import (
    NOT_ABOUT_TABLES,
    Computed,
    Every,
    Field,
    Measure,
    Number,
    Operation,
    Rank,
    Weekdays,
)
from truthdeck.core.chat.linking.terms import Term, has, joined
from truthdeck.core.chat.linking.value_names import Named

_ASKS = Cue.COUNT | Cue.HOW_MUCH | Cue.WHICH | Cue.WHO | Cue.WHEN | Cue.SHOW | Cue.LIST | Cue.OFTEN
_NARROWS = (Named, Span, Shift, Test, Every, Weekdays, Cue.ONLY | Cue.EXCEPT)
_REQUEST = re.compile(
    r"\b(need|want|like) to know\b|\b(I|we) (need|want)\b|\b(wondering|curious)\b|(?<=, )so\b"
)
_WITH_FIGURES = re.compile(
    r",? (along )?(with|and|show)( the| their| its)? "
    r"(total|sum|amount|number|figure|value|hour)s\W*$"
)


def read_asides(question: str, terms: Sequence[Term]) -> list[Term]:
    read = list(terms)
    for start, end in _remarks(question, terms):
        own = [term for term in read if start <= term.start and term.end <= end]
        if own:
            remark = joined(question, own, Cue.FILLER, Cue.STOP)
            note = f"ignored “{remark.text.strip(',.: ')}”"
            at = read.index(own[0])
            read[at : at + len(own)] = [replace(remark, notes=(note,) if _is_odd(own) else ())]
    return read


def _remarks(question: str, terms: Sequence[Term]) -> Iterator[tuple[int, int]]:
    """Where each remark starts and ends. None of them may narrow the rows."""
    if (request := _REQUEST.search(question)) and has(terms, _ASKS, Field):
        opening = _within(terms, 0, request.start())
        if _is_odd(opening) and not has(
            opening, Named, Span, Test, Operation, Cue.WHICH | Cue.COUNT
        ):
            yield 0, request.start()
    yield from _in_brackets(question, terms)
    if (found := _WITH_FIGURES.search(question)) and has(terms, Rank):
        yield found.span()
    sentences = _split(terms, Cue.STOP)
    for sentence, following in pairwise(sentences):
        is_told = question[sentence[-1].start] in ".!" and has(following, _ASKS | Cue.VERB, Field)
        if is_told and _is_odd(sentence) and not has(sentence, _ASKS, *_NARROWS, Operation):
            yield sentence[0].start, sentence[-1].end
    clauses = _split(terms, Cue.COMMA | Cue.STOP | Cue.DASH)
    asks = [has(clause, _ASKS, Field, *_NARROWS, Number, Operation) for clause in clauses]
    for clause, asking in zip(clauses, asks, strict=True):
        if any(asks) and not asking and _is_about_the_asker(clause, clause is clauses[0]):
            yield clause[0].start, clause[-1].end


def _in_brackets(question: str, terms: Sequence[Term]) -> Iterator[tuple[int, int]]:
    for found in re.finditer(r"\([^)]* [^)]*\)", question):
        own = _within(terms, *found.span())
        named = [term for term in terms if term.end == found.start() - 1 and not term.senses]
        if named and len(own) == 1 and own[0].has(Computed):  # `Volume (weight x reps)`.
            yield named[0].start, named[0].end
        if has(_within(terms, 0, found.start()), Computed) and all(
            t.has(Measure, Test, Computed) for t in own
        ):
            yield found.span()  # It spells out the formula.
        if (_is_odd(own) or has(own, Cue.NOT)) and not has(own, *_NARROWS, Number):
            yield found.span()


def _within(terms: Sequence[Term], start: int, end: int) -> list[Term]:
    return [term for term in terms if start <= term.start < end]


def _split(terms: Sequence[Term], ends: Cue) -> list[list[Term]]:
    parts: list[list[Term]] = [[]]
    for term in terms:
        parts[-1].append(term)
        if term.has(ends):
            parts.append([])
    return [part for part in parts if part]


def _is_odd(terms: Sequence[Term]) -> bool:
    """Whether some word means nothing in the table."""
    return any(term.only(*NOT_ABOUT_TABLES) for term in terms)


def _is_about_the_asker(clause: Sequence[Term], opens: bool) -> bool:
    unknown = [term for term in clause if not term.senses]
    named = any(word[0].isupper() for term in unknown for word in term.text.split())
    personal = has(clause[:2], Cue.SUBJECT | Cue.MINE) or (
        opens and clause[0].text == "Out of" and len(clause) < 4
    )
    return bool(unknown) and personal and not named
