"""Columns that a question names with nothing to be done to them: `which project`, `the ages`."""

import re

from truthdeck.core.chat.linking.columns import is_unique
from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import LISTING, Cue
from truthdeck.core.chat.linking.senses import (
    Clock,
    Computed,
    Field,
    Hint,
    Label,
    Measure,
    Number,
    Operation,
    Rank,
    Record,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term, has, is_exact
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.planning.grouping import keys_of
from truthdeck.core.chat.planning.query_draft import Doubt, Draft, Placed
from truthdeck.core.chat.planning.row_conditions import present
from truthdeck.core.tables.query.parts import columns_in, columns_of
from truthdeck.core.tables.schema import Column

_ASKING = Cue.WHICH | Cue.SHOW | Cue.LIST | Cue.BY | LISTING


def settle_asked(draft: Draft) -> None:
    """Each is asked for, or is a condition, or only describes the rows. Any other stays unread."""
    for term in draft.find(Field, Unit, Clock(1)):
        if _is_asked_grain(draft, term) and (keys := keys_of(draft, term.without(Measure))):
            draft.subjects += keys
            draft.take(term)
        elif not term.has(Field) or (term.has(Cue.ROWS) and _is_only_rows(draft, term)):
            continue
        elif _is_part_of_a_name(draft, term):
            draft.take(term)
        elif _is_full_name(term):
            draft.asked += ((term, column) for column in term[Label].columns)
            draft.take(term)
        elif _read(draft, term, draft.column_of(term, Measure if term.has(Measure) else Field)):
            draft.take(term)
    for _, column in draft.asked:
        if column.role == "empty":
            draft.doubt = Doubt(f"{column.name} is empty in every row", 0)


def _read(draft: Draft, term: Term, column: Column) -> bool:
    """False if the query has no use for the column."""
    before = draft.before(term, Cue.DISTINCT, Number)
    is_asked = before.has(_ASKING, Rank) or (
        before is NOTHING and term.plural and not draft.figures
    )
    if column.name in draft.groups:
        return True
    is_listed = is_asked or draft.after(term).has(LISTING) or draft.says(Cue.EACH)
    is_measured = any(column.name in columns_in(figure) for figure in draft.figures)
    is_spare = term.has(Measure) and draft.figures and not is_listed
    if is_spare and (is_measured or not _is_predicate(draft, term, column)):
        return is_measured
    if before.has(Cue.ALL) and draft.earlier and not column.numeric:  # `And for all projects?`
        kept = (each for each in draft.query.filters if column.name not in columns_of(each))
        draft.set(filters=tuple(kept))
    elif _is_predicate(draft, term, column):
        draft.placed.append(Placed(term, present(column)))
    elif is_asked or term.has(Measure):
        draft.asked.append((term, column))
    elif any(column.name in each.columns for each in draft.placed):
        return True
    elif column.dated and _is_event(term):
        draft.set(date_column=None if column is draft.glossary.table.date else column.name)
    elif before.has(Cue.IT | Cue.THIS) and not before.has(Cue.GLUE):
        return False  # Which one `that client` is, is unknown.
    elif _is_verb(term):  # `Directed by` says no more than `by`, but `were graded` is a condition.
        return not before.has(Cue.COPULA) or draft.after(term).has(Cue.IN)
    elif not (term.has(Label) and _only_describes(draft, term)):
        draft.asked.append((term, column))
        return not draft.figures or is_listed or _may_group(draft, term)
    return True


def _may_group(draft: Draft, term: Term) -> bool:
    """Beside a figure, a column is grouped by only where the question's form calls for it."""
    asks = draft.says(Test, Rank, Cue.SPLIT | Cue.WHICH | Cue.SHOW | Cue.LIST) and not draft.says(
        Cue.COUNT
    )
    leads = not any(t.has(Operation, Cue.COUNT) for t in draft.terms if t.start < term.start)
    listed = draft.before(term, Cue.ALL | Cue.DISTINCT).has(LISTING)
    return asks or leads or listed or draft.ranking is not None or draft.says(Cue.SPLIT)


def _is_asked_grain(draft: Draft, term: Term) -> bool:
    """`Which month`, `the busiest hour`, `days with over 8 hours`."""
    asked = draft.before(term, Number, Cue.DISTINCT | Cue.SINGLE).has(Cue.WHICH, Rank)
    if term.has(Clock(1)):
        return asked and not term.plural
    # `In the week of the launch` names a week that nothing has dated.
    listed = draft.says(Cue.SPLIT | Cue.LIST) and (
        term.plural or not draft.before(term).has(Cue.DURING)
    )
    return term.has(Unit) and (asked or listed or draft.says(Test, Rank))


def _is_only_rows(draft: Draft, term: Term) -> bool:
    """Whether a noun that names both the rows and a column means the rows here."""
    if term.has(Measure):
        return draft.says(Test, Rank, Cue.LIST) and not is_exact(term) and not draft.subjects
    owner = draft.before(term, Cue.ALL, Named).has(Field) and draft.follows(term, Cue.OF)
    described = bool(draft.asked or draft.figures) and draft.follows(term, Cue.IN | Cue.OF)
    if (
        owner
        or described
        or draft.after(term).has(Field)
        or draft.before(term, Named).has(Cue.PER | Cue.ANY)
    ):
        return True
    column = term[Field].column
    if term.has(Cue.TITLE) and column.role == "id" and not term.has(Record):
        return True
    if is_exact(term) and term.text.lower().startswith(column.name.lower().rstrip("sy")):
        return False
    return is_unique(column) or not is_exact(term) or draft.glossary.identifies_rows(column)


def _is_part_of_a_name(draft: Draft, term: Term) -> bool:
    """`Sales volume`, `the amount of tips` and `the names of the directors` name one column."""
    head = draft.next_to(term)
    general = term.has(Measure) and not is_exact(term)
    if draft.is_free(head, Field) and not head.has(Cue.ROWS):
        shared = any(column in head[Field].columns for column in draft.pointed(term))
        return shared or (general and head.has(Measure))
    if head.has(Computed):
        return general
    if term.text.lower() in ("name", "names") and head.has(Cue.OF):
        owner = draft.after(term, Cue.EACH | Cue.ALL | Cue.DISTINCT)
        return owner.has(Label) and not owner.has(Cue.ROWS)
    return general and bool(draft.figures) and draft.before(term).has(Measure)


def _is_verb(term: Term) -> bool:
    return term.text.endswith(("ed", "ing")) and (not is_exact(term) or bool(term.notes))


def _is_predicate(draft: Draft, term: Term, column: Column) -> bool:
    """`How many were resolved`, `orders with a discount`."""
    before = draft.before(term, Cue.ANY)
    has_it = before.has(Cue.WITH | Cue.VERB) and not before.has(Cue.COPULA)
    if has_it and has(draft.between(before, term), Cue.ONE | Cue.ANY):
        return True
    if term.has(Measure) and column.min == 0 and draft.figures and term.notes:
        return before.has(Cue.COPULA, Hint)  # `Were paid late`, with a column of days late.
    partial = column.filled < draft.glossary.table.rows * (1 if column.dated else 0.8)
    is_verb = term.text.lower().endswith("ed") or (column.dated and _is_event(term))
    counts = draft.says(Cue.COUNT | Cue.SHARE | Cue.ROWS) or draft.is_question_of_fact
    return partial and is_verb and counts and not before.has(Cue.WHICH | Cue.BY)


def _only_describes(draft: Draft, term: Term) -> bool:
    """`Corporate customers`, `the cost of goods` and `do people raise` ask for no grouping."""
    before = draft.before(term)
    if before.has(Cue.VERB) and not before.has(Cue.COPULA):
        return bool(draft.asked or draft.figures or draft.says(Cue.HOW_MUCH | Cue.WHEN))
    adjacent = draft.next_to(before) is term
    if not is_exact(term) and before.has(Named if adjacent else Measure):
        return True
    is_part = term.plural and draft.says(Cue.SHARE) and draft.before(before).has(Cue.IN)
    if (
        adjacent
        and before.has(Named)
        and (is_part or (draft.figures and is_unique(term[Field].column)))
    ):
        return True
    # With a figure, `of all products` and `in courses` say what the rows are.
    splits = draft.ranking or draft.first(Cue.EACH | Cue.SPLIT)
    general = draft.asked or draft.follows(term, Cue.ALL) or not is_exact(term)
    placed = term.plural and draft.follows(term, Cue.IN | Cue.OF)
    return bool(draft.figures and placed and general and not splits)


def _is_full_name(term: Term) -> bool:
    """`Names`, where a first and a last name have a column each."""
    names = [column.name.lower() for column in term[Label].columns] if term.has(Label) else []
    parts = [name for name in names if re.search("(first|last|given|family|sur|^f|^l).?name", name)]
    return 1 < len(parts) == len(names) < 4 and "name" in term.text.lower()


def _is_event(term: Term) -> bool:
    """`Pickups` are rows, though a column of times has that name."""
    return not any(word in term.text.lower() for word in ("date", "day", "time", "birth"))
