"""Stretches of a question with their senses, and the rules that join them into larger ones.

A word starts with every sense that it could have: `last` may open `last month` or ask for the
latest row. A rule consumes the senses that fit it and leaves one larger term. Whatever no rule
consumes stays in view, so no word can be dropped unnoticed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.senses import Field

_Sense = TypeVar("_Sense")
Kind = object
"""What a term is tested for: cues (any of them), a class of senses, or one exact sense."""


@dataclass(frozen=True, eq=False)
class Term:
    start: int
    end: int
    text: str
    senses: tuple[object, ...] = ()
    """Empty for a word that nothing has linked."""
    notes: tuple[str, ...] = ()
    """What was assumed in reading it, for the user to see."""

    def has(self, *kinds: Kind) -> bool:
        return any(_is(sense, kind) for kind in kinds for sense in self.senses)

    def get(self, kind: type[_Sense]) -> _Sense | None:
        return next((sense for sense in self.senses if isinstance(sense, kind)), None)

    def __getitem__(self, kind: type[_Sense]) -> _Sense:
        return next(sense for sense in self.senses if isinstance(sense, kind))

    def only(self, *kinds: Kind) -> bool:
        """Whether it has no sense of another kind."""
        return all(any(_is(sense, kind) for kind in kinds) for sense in self.senses)

    def meaning(self, *senses: object) -> "Term":
        return replace(self, senses=senses)

    def without(self, *kinds: Kind) -> "Term":
        return self.meaning(*(s for s in self.senses if not any(_is(s, kind) for kind in kinds)))

    @property
    def plural(self) -> bool:
        words = self.text.lower().split(" of ")[0]
        return words.endswith(("s", "people", "men")) and not words.endswith(("ss", "us"))


NOTHING = Term(0, 0, "")


def _is(sense: object, kind: Kind) -> bool:
    if isinstance(kind, Cue):
        return isinstance(sense, Cue) and bool(sense._value_ & kind._value_)
    if isinstance(kind, type):
        return isinstance(sense, kind)
    return type(sense) is type(kind) and sense == kind


def has(terms: Iterable[Term], *kinds: Kind) -> bool:
    return any(term.has(*kinds) for term in terms)


def neighbours(terms: Sequence[Term]) -> Iterator[tuple[Term, Term, Term]]:
    """Each term between the one before it and the one after it."""
    return zip([NOTHING, *terms], terms, [*terms[1:], NOTHING], strict=False)


def senses_of(terms: Iterable[Term], kind: type[_Sense]) -> list[_Sense]:
    return [term[kind] for term in terms if term.has(kind)]


def joined(question: str, terms: Sequence[Term], *senses: object) -> Term:
    start, end = terms[0].start, terms[-1].end
    notes = tuple(note for term in terms for note in term.notes)
    return Term(start, end, question[start:end], senses, notes)


@dataclass(frozen=True)
class Maybe:
    """A part of a rule that may be missing."""

    part: Kind


@dataclass(frozen=True)
class Rule:
    """Terms in a row that become one: `Rule([Cue.LAST, Number, Unit], make)`.

    A part is a kind, or a tuple of kinds of which one must fit. Parts that are classes pass
    their sense to `make`, which returns the new sense, a list of them, or None to decline.
    """

    parts: Sequence[Kind]
    make: Callable[..., object]
    tight: bool = False
    """Not even `GLUE` may stand between the parts."""
    after: Sequence[Kind] = ()
    """One of these must come just before."""
    unless: Sequence[Kind] = ()
    """None of these may come next."""


def rewrite(question: str, terms: Sequence[Term], rules: Iterable[Rule]) -> list[Term]:
    """Apply each rule in turn, wherever it fits."""
    current = list(terms)
    for rule in rules:
        at = 0
        while at < len(current):
            end, values = _match(current, at, rule)
            fits = end > at and _in_place(rule, current[:at], current[end:][:1])
            made = rule.make(*values) if fits else None
            if made is not None:
                senses = made if isinstance(made, list) else [made]
                current[at:end] = [joined(question, current[at:end], *senses)]
            # A term that has grown may grow again, as in a list of names.
            if made is None or end - at == 1:
                at += 1
    return current


def _in_place(rule: Rule, before: list[Term], following: list[Term]) -> bool:
    nearest = [*before[-1:], *[term for term in before if not term.has(Cue.GLUE)][-1:]]
    return (not rule.after or has(nearest, *rule.after)) and not has(following, *rule.unless)


def _match(terms: list[Term], start: int, rule: Rule) -> tuple[int, list[object]]:
    """Where a match that begins at `start` ends, and its values. No match ends at `start`."""
    end, values = start, []
    for part in rule.parts:
        wanted = part.part if isinstance(part, Maybe) else part
        kinds = wanted if isinstance(wanted, tuple) else (wanted,)
        found = None
        for at in range(end, len(terms)):
            found = next((s for kind in kinds for s in terms[at].senses if _is(s, kind)), None)
            if found is not None:
                end = at + 1
            if found is not None or end == start or rule.tight or not terms[at].has(Cue.GLUE):
                break
        if found is None and not isinstance(part, Maybe):
            return start, []
        if isinstance(kinds[0], type):
            values.append(found)
    return end, values


def is_exact(term: Term) -> bool:
    return any(isinstance(sense, Field) and sense.exact for sense in term.senses)
