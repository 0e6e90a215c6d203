"""Settle a word that has several senses by the words beside it."""

from collections.abc import Sequence

from truthdeck.core.chat.linking.cues import LISTING, Cue
from truthdeck.core.chat.linking.senses import (
    Bound,
    Clock,
    Computed,
    Field,
    Hint,
    Label,
    Measure,
    Number,
    Operation,
    Rank,
    Ranks,
    Unit,
)
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.terms import NOTHING, Term, has, is_exact, neighbours
from truthdeck.core.chat.linking.value_names import Named

_ALSO_NOUNS = ("report", "show", "return", "check", "view", "display")
_EXCEEDS = ("top", "topped", "pass", "passed")
_CLASSES = ("group", "range", "bracket", "category", "section")
_ALSO_ADJECTIVES = ("main", "leading", "winning")


def in_context(terms: Sequence[Term], glossary: Glossary) -> list[Term]:
    settled = []
    for at, (before, term, after) in enumerate(neighbours(terms)):
        lead = next((t for t in reversed(terms[:at]) if not t.has(Cue.GLUE)), NOTHING)
        head = next((t for t in terms[at + 1 :] if not t.has(Cue.GLUE)), NOTHING)
        term = _column_or_operation(lead, term, head)
        term = _as_operation(lead, term, head, terms)
        term = _as_noun(before, term, after, glossary)
        settled.append(_as_grammar(before, term, has(terms[max(at - 2, 0) : at - 1], Cue.ROWS)))
    return settled


def _column_or_operation(lead: Term, term: Term, head: Term) -> Term:
    """A table may have a column called Total or Count."""
    if term.has(Operation) and term.has(Field, Computed):
        if head.has(Measure, Computed, Cue.COUNT) and not head.has(Operation):
            return term.without(Field, Computed)
        is_column = is_exact(term) and not head.has(Cue.ROWS | LISTING)
        return term.without(Operation) if is_column else term
    if term.has(Cue.COUNT) and is_exact(term) and lead.has(Cue.RUNNING | Cue.BY, Rank):
        return term.without(Cue.COUNT)
    return term


def _as_operation(lead: Term, term: Term, head: Term, terms: Sequence[Term]) -> Term:
    """`By max weight` and `min max avg price` rank nothing."""
    rank = term.get(Rank)
    if not rank or rank.of is not Ranks.VALUES or rank.concepts:
        return term
    is_listed = {"min", "max"} <= {each.text for each in terms} and not has(terms, LISTING)
    is_key = lead.text == "by" and head.has(Measure) and sum(t.has(Rank) for t in terms) > 1
    operation = Operation("max" if rank.order == "highest" else "min")
    return term.meaning(operation) if is_listed or is_key else term


def _as_noun(before: Term, term: Term, after: Term, glossary: Glossary) -> Term:
    """A word of the lexicon, or a part of a header, that stands where it cannot be meant so."""
    is_noun = before.text == "the" or before.has(Operation, Rank)
    if term.has(Cue.SHOW | Cue.FILLER) and term.text in _ALSO_NOUNS and is_noun:
        return term.meaning()  # `On the report`.
    if term.text == "shares" and before.has(Rank, Cue.COUNT) and not term.has(Field):
        return term.meaning()
    if term.text in _ALSO_ADJECTIVES and before.text == "whose" and not term.has(Field):
        return term.meaning(Cue.FILLER)  # `Whose main office`.
    if term.has(Label) and before.has(Cue.SUBJECT) and (term.has(Hint) or not is_exact(term)):
        return term.without(Label)  # `Did we bill` has a verb.
    is_subject = before.has(Cue.SUBJECT | Cue.ROWS, Operation) and not term.has(Field)
    if term.text in _EXCEEDS and is_subject and after.has(Number, Cue.ONE):
        return term.meaning(Bound(">"))  # `Did we top 5000`.
    is_hourly = glossary.times and not glossary.about("duration") and not term.has(Field)
    if term.has(Clock(1)) and is_hourly and before.has(Cue.COUNT | Cue.ONE):
        return term.meaning(Cue.ROWS) if after.has(Cue.WITH | Cue.VERB | Cue.FILLER) else term
    return term


def _as_grammar(before: Term, term: Term, is_after_noun: bool) -> Term:
    follows_noun = before is not NOTHING and (
        not before.senses
        or before.has(Cue.ROWS | Cue.ANY, Field, Unit)
        or (before.has(Named) and before.plural)
        or before.text.lower() == "those"
    )
    if term.text == "which" and before.has(Cue.IN) and before.start and is_after_noun:
        return term.meaning(Cue.FILLER)  # `Polls in which`.
    if term.text == "ones" and before.has(Cue.WHICH):
        return term.meaning(*term.senses, Cue.ROWS)
    if follows_noun and term.has(Cue.WHO | Cue.WHEN | Cue.WHERE) and term.text.isascii():
        return term.meaning(Cue.FILLER)  # `Students who`.
    is_column = before.has(Field) and not before.has(Cue.ROWS, Named)
    if is_column and term.text in ("number", "name", "names"):
        return term.meaning(Cue.FILLER)  # `Phone number`, `party name`.
    is_anyone = (
        term.text == "people" and before.has(Cue.WHEN | Cue.VERB) and not before.has(Cue.COPULA)
    )
    is_particle = term.text == "off" and before.text.endswith("ed")
    if term.has(Cue.KIND) and before.has(Label) and is_exact(before) and not is_exact(term):
        return term if before.has(Cue.ROWS, Named) else term.meaning(Cue.FILLER)  # `Fuel type`.
    if term.text in _CLASSES and before.has(Named) and not term.has(Field):
        return term.meaning(Cue.FILLER)  # `The 45-49 group`.
    if not term.senses and (is_anyone or is_particle):
        return term.meaning(Cue.FILLER)  # `When people pay`, `dropped off`.
    return term
