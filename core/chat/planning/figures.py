"""The figures that a question states: `total hours`, `min and max price`, `how many`."""

from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import LISTING, Cue
from truthdeck.core.chat.linking.senses import (
    Computed,
    Dated,
    Field,
    Label,
    Measure,
    More,
    Number,
    Operation,
    Operator,
    Ordinal,
    Rank,
    Ranks,
    Record,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term, has, is_exact
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.planning.counts import read_count
from truthdeck.core.chat.planning.measures import figure_of, implied_column
from truthdeck.core.chat.planning.query_draft import Draft
from truthdeck.core.tables.query.parts import Aggregate, Formula
from truthdeck.core.tables.schema import Column


def is_extreme(draft: Draft, term: Term) -> bool:
    """Whether a superlative asks for the value itself, and not for the row that has it."""
    rank = term[Rank]
    following, before = draft.after(term, Cue.COUNT, Named), draft.before(term)
    counts = any(near.has(Number) and not near.has(Cue.FILLER) for near in (before, following))
    if counts or (before.has(Ordinal) and not before.has(Rank)):
        return False
    if before.has(LISTING) and draft.before(before).has(Operation, Rank, Field, Cue.ROWS):
        paired = draft.before(before).has(Rank) and bool(rank.columns)  # `Oldest and youngest`.
        alone = rank.of is Ranks.VALUES and not following.has(Cue.ROWS)
        return paired or alone or following.has(Measure)
    if _opens_a_list(draft, term):
        return True
    if rank.of not in (Ranks.VALUES, Ranks.DATES) or draft.before(before).has(Rank):
        return False
    valued = Dated if rank.of is Ranks.DATES else Measure
    if not following.has(valued, Computed) or following.has(Cue.ROWS):
        return False
    nouns = draft.find(Field, Unit, Cue.WHO | Cue.WHEN | Cue.WHERE | Cue.ROWS)
    return all(noun is following or _is_operand(draft, noun, term) for noun in nouns)


def _opens_a_list(draft: Draft, term: Term) -> bool:
    """`Min` in `min and max price`."""
    joint = draft.after(term)
    return joint.has(LISTING) and draft.after(joint).has(Operation, Rank)


def _is_operand(draft: Draft, other: Term, rank: Term) -> bool:
    """Whether a noun only says what is totalled, grouped by or kept."""
    before = draft.before(other, Cue.COUNT, Cue.ALL, Cue.TITLE)
    if before.has(Operation, Rank, Cue.BY | Cue.EACH | Cue.PER | Cue.COUNT):
        return True
    if other.start > rank.start:
        return other.has(Cue.ROWS, Measure) or draft.before(other, Cue.IN).has(Named)
    return draft.after(other, Cue.IN | Cue.VERB).has(Named, Test) and not other.has(Cue.ROWS)


def settle_figures(draft: Draft) -> None:
    """Operations apply to the next column, and then to those listed after it."""
    pending: list[Term] = []
    applied: list[Term] = []
    for term in draft.find(Operation, Rank, Field, Computed, Cue.COUNT | Cue.OFTEN):
        listed = term.has(Measure, Computed) and draft.before(term).has(LISTING)
        if _is_operation(draft, term):
            pending.append(term)
        elif term.has(Cue.COUNT | Cue.OFTEN) and not (term.has(Field) and pending):
            pending = _count(draft, term, pending)
        elif pending and (subject := _subject(draft, term, pending)):
            # `The average total` says one thing about a column, and `total and average` two.
            others = [each for each in pending if _operation(each) != "sum"]
            applied = pending if draft.says(LISTING) else others or pending[:1]
            draft.take(*pending)
            pending = []
            _apply(draft, applied, term, subject)
        elif applied and listed and (subject := _subject(draft, term, applied)):
            _apply(draft, applied, term, subject)
    _with_no_column(draft, pending)
    _differences(draft)


def _is_operation(draft: Draft, term: Term) -> bool:
    """`Total` may also be the name of a column."""
    following = draft.after(term, Named, Cue.ALL | Cue.DISTINCT)
    if term in draft.extremes:
        return bool(term[Rank].columns or not term[Rank].concepts or following.has(Measure))
    leads = following.has(Measure, Computed, Cue.COUNT | Cue.ROWS) or _opens_a_list(draft, term)
    return term.has(Operation) and (leads or not term.has(Field) or draft.before(term).has(Measure))


def _operation(term: Term) -> Aggregate:
    if rank := term.get(Rank):
        return "max" if rank.order == "highest" else "min"
    return term[Operation].name if term.has(Operation) else "sum"


def _apply(draft: Draft, operations: list[Term], term: Term, subject: Column | Formula) -> None:
    for each in operations:
        # In `hottest and coldest temperature`, each adjective has a column of its own.
        own = each[Rank].columns if each.has(Rank) and not is_exact(term) else ()
        draft.figures.append(figure_of(draft, own[0] if own else subject, _operation(each)))
    draft.take(term, *operations)


def _count(draft: Draft, cue: Term, pending: list[Term]) -> list[Term]:
    """The operations that are still pending afterwards."""
    if figure := read_count(draft, cue):
        draft.figures.append(figure)
        draft.take(*(each for each in pending if _operation(each) == "sum"))
        return [each for each in pending if each not in draft.taken]
    measure = draft.after(cue, Named, More).get(Measure)
    of_one_row = draft.ranking and draft.ranking.rank.of is Ranks.DATES and not draft.ranking.limit
    of_one_row = of_one_row or (draft.ranking and _is_of_one_row(draft, draft.ranking.term))
    adds_up = measure and draft.glossary.adds_up(measure.column) and not of_one_row
    return pending or ([cue] if adds_up and cue.text.lower() != "number of" else [])


def _is_of_one_row(draft: Draft, rank: Term) -> bool:
    """`How many clicks did the ad with the most sales get`."""
    noun = draft.before(rank, Cue.WITH | Cue.VERB)
    return noun.has(Cue.ROWS) and not noun.plural and not noun.has(Record)


def _with_no_column(draft: Draft, pending: list[Term]) -> None:
    """`How many, their total and the biggest` leaves the column unsaid."""
    if draft.figures:
        pending += (
            t
            for t in draft.find(Cue.HOW_MUCH)
            if draft.before(t).has(LISTING) and t is draft.terms[-1]
        )
    listed = (
        has(pending, Cue.HOW_MUCH)
        or len(pending) > 1
        or (has(pending, Rank) and bool(draft.figures))
    )
    if listed and draft.says(LISTING):
        named = next((t for t in draft.terms if t.has(Measure) and not t.has(Operation)), NOTHING)
        column = draft.column_of(named, Measure) if named.senses else implied_column(draft)
        if column:
            _apply(draft, pending, named, column)


def _differences(draft: Draft) -> None:
    """`The range of prices`, `the difference between the highest and the lowest price`."""
    cue, term = draft.first(Cue.RANGE), draft.first(Measure)
    if cue and term and not draft.figures:
        column = draft.column_of(term, Measure)
        draft.figures += figure_of(draft, column, "max"), figure_of(draft, column, "min")
        draft.take(term)
    cue = cue or draft.first(Cue.COMPARE, Operator("-"))
    sided = draft.query.compares or len(draft.placed) > 1
    if cue and len(draft.figures) == 2 and not sided:
        draft.figures.append(Formula(left=draft.figures[0], op="-", right=draft.figures[1]))
        draft.take(cue)


def _subject(draft: Draft, term: Term, operations: list[Term]) -> Column | Formula | None:
    """Dates have only a lowest and a highest. Numbers that label rows have no total."""
    if term.has(Computed):
        return term[Computed].formula
    if term.has(Measure):
        return draft.column_of(term, Measure)
    names = set(map(_operation, operations))
    if term.has(Dated):
        return draft.column_of(term, Dated) if names <= {"min", "max"} else None
    numbers = [c for c in term[Label].columns if c.in_digits] if term.has(Label) else []
    return numbers[0] if numbers and "sum" not in names and not term.has(Cue.ROWS) else None
