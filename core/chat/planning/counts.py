"""What `how many` counts: rows, records, days, different values, or a column of amounts."""

from truthdeck.core.chat.linking.columns import is_unique
from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.senses import (
    DAY,
    Clock,
    Computed,
    Currency,
    Dated,
    Field,
    Label,
    Measure,
    More,
    Physical,
    Record,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term, is_exact
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.planning.measures import figure_of
from truthdeck.core.chat.planning.query_draft import Draft
from truthdeck.core.tables.query.parts import Total
from truthdeck.core.tables.query.plan import Figure

COUNT = Total(operation="count")
_SKIPPED = Cue.DISTINCT | Cue.SINGLE | Cue.FILLER | Cue.ALL | Cue.KIND | Cue.NON | Cue.THING
_NOUNS = (Field, Computed, Cue.ROWS, Unit, Clock, Currency, Physical)


def read_count(draft: Draft, cue: Term) -> Figure | None:
    """None where the noun is itself a figure, as in `how many hours`."""
    noun = NOTHING if cue.has(Cue.OFTEN) else _counted_noun(draft, cue)
    if noun is NOTHING and cue.has(Cue.HOW_MUCH) and not draft.after(cue).has(Named):
        return None  # Slovak `koľko` is both `how many` and `how much`.
    draft.take(cue)
    if _is_amount(draft, noun):
        return None
    beside = [draft.before(cue), *draft.between(cue, noun), draft.after(cue)]
    distinct = next((term for term in beside if draft.is_free(term, Cue.DISTINCT)), None)
    draft.take(noun, distinct)
    quantity = draft.glossary.about("quantity")
    if quantity and noun is NOTHING and not draft.says(Cue.ROWS | Cue.OFTEN):
        named = draft.after(cue).get(Named)
        if quantity[0] in draft.hinted() or (
            named and named.within(draft.glossary.about("product"))
        ):
            return figure_of(draft, quantity[0], "sum")  # `How many tents`.
    tally = draft.glossary.tally
    if tally and not (noun.has(Label, Unit) or draft.says(Cue.OFTEN, Test) or noun.has(Cue.ROWS)):
        return figure_of(draft, tally, "sum")  # `How many were born`.
    return counted(draft, noun, distinct is not None)


def _is_amount(draft: Draft, noun: Term) -> bool:
    """`How many expenses` counts rows, though `expenses` is an amount too. `Items` are summed."""
    if draft.before(noun).has(Cue.DISTINCT):
        return False
    if not noun.has(Cue.ROWS):
        return noun.has(Measure, Computed, Clock, Currency, Physical)
    measure = noun.get(Measure)
    is_quantity = measure and measure.column in draft.glossary.about("quantity")
    # The items of a catalogue are its rows, and those of a list of sales are their quantities.
    is_quantity = is_quantity and (is_exact(noun) or draft.glossary.table.date is not None)
    return bool(
        measure and (is_quantity or noun.has(Clock) or (measure.exact and noun.has(Cue.TITLE)))
    )


def _counted_noun(draft: Draft, cue: Term) -> Term:
    """The last of the nouns that follow the cue, or else the one before it: `ticket count`."""
    noun = draft.after(cue, _SKIPPED, More, Named, Test)
    if any(term.has(Named) and term.plural for term in draft.between(cue, noun)):
        return (
            noun if noun.has(Cue.ROWS, Measure) and noun.plural else NOTHING
        )  # `How many condos`.
    kinds = draft.before(noun)
    is_column = noun.has(Label) and is_exact(noun) and not noun.has(Cue.ROWS)
    if kinds.has(Field) and kinds.start > cue.start and not is_column:
        noun = kinds  # `Types of accounts` counts the types.
    draft.take(*(term for term in draft.between(cue, noun) if term.has(Cue.KIND | Cue.THING)))
    if not draft.is_free(noun, *_NOUNS):
        before = draft.before(cue)
        return before if draft.is_free(before, *_NOUNS) and not before.has(Measure) else NOTHING
    head = draft.next_to(noun)
    if (
        noun.has(Cue.ROWS)
        and draft.is_free(head, Label, Cue.ROWS)
        and (head.plural or not noun.plural)
    ):
        draft.take(noun)
        return head  # `Transaction types`.
    return noun


def counted(draft: Draft, noun: Term, distinct: bool = False) -> Total:
    """The count of what a noun names: rows, records, days or different values."""
    glossary = draft.glossary
    if record := noun.get(Record):
        return Total(operation="distinct", column=record.column.name)
    if noun.has(DAY) and glossary.table.date and not noun.has(Measure):
        name = draft.query.date_column or glossary.table.date.name
        return Total(operation="distinct", column=name)
    if noun.has(Unit) and not noun.has(Field):
        draft.groups.append(noun[Unit])
        draft.set(summary="count")
        return COUNT
    label = noun.get(Label) or noun.get(Dated) or (noun.get(Measure) if distinct else None)
    if isinstance(label, Dated) and (noun.has(Cue.ROWS) or not noun.plural):  # `How many sold`.
        return COUNT
    if label is None or (noun.has(Cue.ROWS) and not distinct and not _repeats(noun, label)):
        return COUNT
    return Total(operation="distinct", column=draft.column_of(noun, type(label)).name)


def _repeats(noun: Term, label: Field) -> bool:
    """`Countries` is not the rows of a table that has each country once a year."""
    own = label.column.name.lower().rstrip("sy")
    is_header = noun.text.lower().startswith(own) or not noun.has(Cue.TITLE)
    is_number = noun.has(Cue.TITLE) and label.column.role == "id"  # A flight's number recurs.
    return label.exact and is_header and not is_unique(label.column) and not is_number
