"""Read unknown words as values that are misspelled, inflected or given in part."""

from collections.abc import Sequence
from itertools import pairwise

from truthdeck.core.chat.linking.countries import spellings_of_country
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.senses import (
    WEAK,
    Dated,
    Field,
    Hint,
    Label,
    Measure,
    Month,
    Number,
    Operation,
    Quoted,
    Rank,
    Refusal,
    Unit,
)
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.terms import NOTHING, Term, has, is_exact, joined
from truthdeck.core.chat.linking.value_names import Named, loose_name
from truthdeck.core.chat.linking.vocabulary import Language
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.tables.query.parts import filters_in

_WORDS_OF_A_NAME, _FEW_VALUES = 4, 100


def with_loose_names(
    question: str, terms: list[Term], glossary: Glossary, speech: Language
) -> list[Term]:
    """Try each unknown word, with its neighbours if need be."""
    at = 0
    while at < len(terms):
        term = terms[at]
        if term.has(Named) and not _if_plausible(term[Named], terms, at, at, glossary):
            term = terms[at] = term.without(Named)
        unknown = term.only(*WEAK, Quoted) and not term.has(Cue.THING | Cue.KIND, Refusal("future"))
        general = (
            term.has(Label, Dated) and term.only(Label, Dated, Cue.ROWS) and not is_exact(term)
        )
        general = general and (term.has(Dated) or not term.has(Cue.ROWS))
        if not term.notes and (unknown or general or _is_first_name(terms, at, glossary)):
            for first, last in _spans(terms, at):
                whole = joined(question, terms[first : last + 1])
                named = loose_name(
                    whole.text,
                    glossary,
                    speech,
                    noun=_is_noun(terms, first, last),
                    typos=not has(terms[first : last + 1], Named),
                )
                named = named and _if_plausible(named, terms, first, last, glossary)
                # A general word such as `engineers` gives way only to a whole value.
                if named and not (general and first == last and named.in_part):
                    quoted = filter(None, [term.get(Quoted)])
                    terms[first : last + 1], at = [whole.meaning(named, *quoted)], first
                    break
        at += 1
    for at, (one, other) in enumerate(pairwise(terms)):
        if _are_one_name(question, one, other):
            terms[at : at + 2] = one.meaning(), other.meaning()
    return terms


def _if_plausible(
    named: Named, terms: Sequence[Term], first: int, last: int, glossary: Glossary
) -> Named | None:
    """`The bank` is not Mrs Banks, and `which game` not a title with that word in it."""
    term, before = terms[first], terms[first - 1] if first else NOTHING
    columns = [glossary.table.column(name) for name in named.columns]
    others = [column for column in columns if not glossary.holds_names(column)]
    if first == last and named.in_part and spellings_of_country(term.text):
        return named.within(others)
    if (first > 0 and not term.text.islower()) or term.has(Quoted):
        return named
    after_article = before.has(Cue.GLUE) and not before.has(Cue.OF | Cue.COMMA)
    if not named.in_part:
        is_surname = any("surname" in glossary.words_of(column) for column in columns)
        is_doubtful = first == last and " " not in term.text and (named.loose or is_surname)
        return named.within(others) if is_doubtful and after_article else named
    if (
        term.has(Cue.COUNT | Cue.IN)
        or before.text.lower() == "how"
        or (before.has(Named) and term.plural)
    ):
        return None
    governed = before.has(Cue.IN | Cue.MENTIONS | Cue.CALLED | Cue.EXCEPT | Cue.VERSUS | Cue.THAN)
    if governed or (has(terms[last + 1 : last + 2], Cue.ROWS, Measure) and not after_article):
        return named
    values = [str(value) for each in filters_in(named.options) for value in each.values]
    if all(value.count(" ") > _WORDS_OF_A_NAME for value in values):
        return None
    is_head = before.has(Cue.WHICH | Cue.COUNT | Cue.EACH | Cue.ANY, Operation, Rank, Named, Field)
    return named.within(c for c in others if not is_head or len(c.values) <= _FEW_VALUES)


def _are_one_name(question: str, first: Term, last: Term) -> bool:
    """`Sweet Potatoes` is a name that the data lacks, and not Sweet Corn with New Potatoes."""
    one, other = first.get(Named), last.get(Named)
    if not (one and other) or question[first.end : last.start] != " ":
        return False
    return one.columns == other.columns and not one.in_prose and (one.loose or other.loose)


def _is_first_name(terms: Sequence[Term], at: int, glossary: Glossary) -> bool:
    """`Rose`, `Will` and `June` are people where the table has them and a person would stand."""
    term, before, after = terms[at], terms[max(at - 1, 0) : at], terms[at + 1 : at + 2]
    if term.has(Named, Field, Number, Cue.GLUE | Cue.IN | Cue.VERB | Cue.ROWS | Cue.WHICH | Cue.IT):
        return False
    people = {column.name for column in glossary.about("person")}
    held = glossary.labels.holding(term.text) if people else ()
    if not any(column in people and keys(name)[:1] == keys(term.text) for column, name in held):
        return False
    if term.has(Month):
        return has(before, Cue.VERB) and has(after, Hint)
    placed = has(before, Cue.VERB | Cue.IN | Cue.VERSUS | Cue.THAN)
    listed = term.text.istitle() and (at > 0 or has(after, Cue.VERSUS | Cue.AND | Cue.OR))
    return placed or listed or any(each.text == "s" for each in after)


def _spans(terms: Sequence[Term], at: int) -> list[tuple[int, int]]:
    """The stretches of up to four terms that hold this one, the longest first."""
    grammar = Cue.GLUE | Cue.IN | Cue.VERB | Cue.SUBJECT | Cue.AND | Cue.OR | Cue.BY | Cue.STOP
    near = range(max(at - 3, 0), min(at + 4, len(terms)))
    edges = [n for n in near if n == at or not terms[n].has(grammar, Month, Unit, Quoted)]
    spans = [(first, last) for first in edges for last in edges if first <= at <= last < first + 4]
    return sorted(spans, key=lambda span: span[0] - span[1])


def _is_noun(terms: Sequence[Term], first: int, last: int) -> bool:
    """Whether the words stand where a condition would: `on hosting`, `hosting costs`."""
    before = [term for term in terms[:first] if not term.has(Cue.GLUE)][-1:]
    marked = not terms[first].text[0].islower() and first > 0
    governed = has(before, Cue.IN | Cue.MENTIONS | Cue.EXCEPT | Cue.CALLED)
    return marked or governed or has(terms[last + 1 : last + 2], Cue.ROWS, Measure)
