"""Stretches of a question with what they may mean, and the rewriting that joins them.

A word starts with every sense that it could have: `last` may open `last month` or ask for the
latest row. A rule consumes the senses that fit it and leaves one larger term. Whatever no rule
consumes stays in view, which is how no word can be dropped unnoticed.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Senses = Mapping[str, Any]


@dataclass(frozen=True)
class Term:
    start: int
    end: int
    text: str
    senses: Senses
    """A kind of meaning, to its value. Empty for a word that nothing has linked."""
    notes: tuple[str, ...] = ()
    """What was assumed in reading it, for the user to see."""

    def has(self, *kinds: str) -> bool:
        return any(kind in self.senses for kind in kinds)

    def sense(self, *kinds: str) -> Any:
        """The value of the first of these kinds that it has."""
        return next((self.senses[kind] for kind in kinds if kind in self.senses), None)


@dataclass(frozen=True)
class Rule:
    """`Rule("last NUMBER UNIT", "period", make)`: kinds in a row become a term of another kind.

    The values of the kinds in capitals are passed to `make`, which returns None to decline.
    `a|b` takes either kind, `a?` may be missing, and `unit=month` asks for that value.
    """

    pattern: str
    makes: str
    """The kind of the new term, or several."""
    make: Callable[..., object] = lambda: True
    tight: bool = False
    """Nothing at all may stand between the parts."""
    after: str = ""
    """Kinds, one of which must come just before."""
    unless: str = ""
    """Kinds, none of which may come next."""


def rewrite(question: str, terms: Sequence[Term], rules: Iterable[Rule], skip: str) -> list[Term]:
    """Apply each rule in turn wherever it fits. Terms of the kind `skip` may stand in between."""
    current = list(terms)
    for rule in rules:
        parts = rule.pattern.split()
        at = 0
        while at < len(current):
            end, values = _match(current, at, parts, "" if rule.tight else skip)
            fits = end > at and _in_place(rule, current[:at], current[end:][:1], skip)
            value = rule.make(*values) if fits else None
            if value is not None:
                current[at:end] = [
                    joined(question, current[at:end], dict.fromkeys(rule.makes.split(), value))
                ]
            # A term that has grown may grow again, as in a list of names.
            if value is None or end - at == 1:
                at += 1
    return current


def has(terms: Iterable[Term], *kinds: str) -> bool:
    return any(term.has(*kinds) for term in terms)


def senses_of(terms: Iterable[Term], kind: str) -> list[Any]:
    return [term.senses[kind] for term in terms if term.has(kind)]


def joined(question: str, terms: Sequence[Term], senses: Senses) -> Term:
    start, end = terms[0].start, terms[-1].end
    notes = tuple(note for term in terms for note in term.notes)
    return Term(start, end, question[start:end], senses, notes)


def _in_place(rule: Rule, before: list[Term], following: list[Term], skip: str) -> bool:
    nearest = [*before[-1:], *[term for term in before if not term.has(skip)][-1:]]
    if rule.after and not has(nearest, *rule.after.split()):
        return False
    return not has(following, *rule.unless.split())


def _match(terms: list[Term], start: int, parts: list[str], skip: str) -> tuple[int, list[Any]]:
    """Where a match that begins at `start` ends, and its values. No match ends at `start`."""
    end, values = start, []
    for part in parts:
        at, value = end, None
        while at < len(terms):
            value = _sense(terms[at], part)
            if value is not None or end == start or not terms[at].has(skip):
                break
            at += 1
        if value is not None:
            end = at + 1
        elif not part.endswith("?"):
            return start, []
        if part[0].isupper():
            values.append(value)
    return end, values


def _sense(term: Term, part: str) -> Any:
    for option in part.rstrip("?").lower().split("|"):
        kind, _, wanted = option.partition("=")
        if kind in term.senses and wanted in ("", str(term.senses[kind])):
            return term.senses[kind]
    return None
