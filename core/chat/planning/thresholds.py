"""Thresholds such as `over 6 hours`, which test each row or each group's figure."""

from dataclasses import dataclass, replace

from truthdeck.core.chat.linking.columns import is_unique
from truthdeck.core.chat.linking.comparisons import Percent, Test
from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.formulas import SUM
from truthdeck.core.chat.linking.senses import (
    Clock,
    Computed,
    Field,
    Hint,
    Label,
    Measure,
    Operation,
    Physical,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term, is_exact
from truthdeck.core.chat.planning.counts import COUNT, counted
from truthdeck.core.chat.planning.measures import figure_of, implied_column
from truthdeck.core.chat.planning.query_draft import Draft, Placed
from truthdeck.core.tables.query.parts import (
    Aggregate,
    Filter,
    Formula,
    Relation,
    Total,
    all_of,
    columns_in,
)
from truthdeck.core.tables.query.plan import Figure, Threshold
from truthdeck.core.tables.schema import Column

_MIRRORED: dict[Relation, Relation] = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_OPPOSITE: dict[Relation, Relation] = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!="}
_NOUNS = (Cue.ROWS | Cue.WHO | Cue.ANY, Label, Unit)


@dataclass(frozen=True)
class Tested:
    """A threshold with what it tests: a value of each row, or a total."""

    term: Term
    subject: Column | Formula | None = None
    total: Figure | None = None


def find_thresholds(draft: Draft) -> list[Tested]:
    found: list[Tested] = []
    for term in draft.find(Test):
        tested = _with_subject(draft, term)
        if tested is None and found and draft.before(term, SOFT).has(Cue.AND | Cue.OR | Cue.BUT):
            tested = replace(found[-1], term=term)
        found.append(tested or Tested(term))
        # `Below 40 in reading or in writing`.
        joint = draft.after(draft.after(term, Cue.IN))
        other = draft.after(joint, Cue.IN)
        is_bare = draft.is_free(other, Measure) and draft.after(other) is NOTHING
        if tested and tested.subject and joint.has(Cue.OR | Cue.AND) and is_bare:
            draft.take(other)
            found.append(Tested(other.meaning(term[Test]), draft.column_of(other, Measure)))
    return found


def _with_subject(draft: Draft, term: Term) -> Tested | None:
    """What stands beside the threshold: `price over 5`, `over 5 orders`."""
    test, direct = term[Test], draft.after(term)
    before = draft.before(term, SOFT, Cue.NOT | Cue.WHICH, Hint)
    if term.has(Cue.TIMES) and not before.has(Measure):
        return Tested(term, total=COUNT)
    if isinstance(test.bounds[0][1], Operation) and draft.is_free(direct, Measure):
        test = replace(test, columns=None)  # `Longer than the average distance`.
    after = (
        direct
        if direct.has(Cue.TIMES)
        else draft.after(term, Cue.DISTINCT | Cue.FILLER | Cue.COUNT)
    )
    after = draft.after(after) if after.has(Cue.IN, SUM) and not after.has(Field) else after
    names_unit = direct.has(Cue.ROWS | Cue.TIMES | Cue.COUNT, Measure)
    for near in (before, after) if before.has(Field) and not names_unit else (after, before):
        if draft.is_free(near, Computed) or _holds_numbers(draft, near, test):
            subject = near[Computed].formula if near.has(Computed) else _column(draft, near, test)
            repeated = draft.is_free(after, Field) and subject in after[Field].columns
            draft.take(near, after if repeated else None)
            stated = draft.before(near, Cue.COUNT) if near is before else NOTHING
            if not draft.is_free(stated, Operation):
                return Tested(term, subject)
            draft.take(stated, *draft.between(stated, near))
            return Tested(term, subject, figure_of(draft, subject, stated[Operation].name))
        counts = isinstance(test.bounds[0][1], float) and not (
            test.columns or test.unit or direct.has(Cue.IN)
        )
        if near is after and counts and draft.is_free(near, Cue.ROWS | Cue.TIMES, Label):
            distinct = draft.first(Cue.DISTINCT) in draft.between(term, near)
            draft.take(near, *draft.between(term, near))
            return Tested(term, total=counted(draft, near, distinct))
    cue = draft.before(before)  # `Clients with a number of orders above 5`.
    if before.has(Cue.ROWS) and cue.has(Cue.COUNT) and draft.before(cue).has(Cue.WITH | Cue.VERB):
        draft.take(before, cue)
        return Tested(term, total=COUNT)
    return None


def _holds_numbers(draft: Draft, near: Term, test: Test) -> bool:
    if not draft.is_free(near, Field) or (draft.before(near).has(Cue.COUNT) and near.has(Cue.ROWS)):
        return False
    numbers = [c for s in near.senses if isinstance(s, Field) for c in s.columns]
    numbers = [column for column in numbers if column.numeric or column.in_digits]
    if near.has(Cue.ROWS) and not near.has(Measure):
        return False
    takes_any = not test.columns or isinstance(test.unit, Clock | Percent)
    return any(
        takes_any or c in (test.columns or ()) or (test.unit and not c.unit and c.role == "measure")
        for c in numbers
    )


def _column(draft: Draft, near: Term, test: Test) -> Column:
    kind = Measure if near.has(Measure) else Label
    fitting = [column for column in near[kind].columns if column in (test.columns or ())]
    return fitting[0] if len(fitting) == 1 else draft.column_of(near, kind)


def settle_thresholds(draft: Draft, found: list[Tested]) -> list[tuple[Figure, Threshold]]:
    """Place those that test rows. The others are returned, each with the figure that it tests."""
    of_figures: list[tuple[Figure, Threshold]] = []
    for tested in found:
        term, test = tested.term, tested.term[Test]
        subject = tested.subject or (None if tested.total else _implied(draft, test))
        total = tested.total
        if subject and not total and _is_of_totals(draft, term, subject):
            total = figure_of(draft, subject, _operation(draft, subject))
        if _is_within_groups(draft, term):
            continue
        if total and isinstance(other := test.bounds[0][1], Field):  # `Is revenue above cost?`
            draft.figures += total, figure_of(draft, other.column, None)
            difference = Formula(left=total, op="-", right=draft.figures[-1])
            of_figures.append((difference, Threshold(op=test.bounds[0][0], value=0)))
            draft.take(term)
        elif total:
            opposite = draft.before(term, SOFT)
            draft.take(term, opposite if opposite.has(Cue.NOT) else None)
            for op, value in _bounds(draft, test, subject):
                op = _OPPOSITE[op] if opposite.has(Cue.NOT) else op
                bound = value if isinstance(value, float) else "average"
                of_figures.append((total, Threshold(op=op, value=bound)))
        elif subject:
            draft.take(term)
            name = subject.name if isinstance(subject, Column) else subject
            tests = [_on_rows(draft, name, *each) for each in _bounds(draft, test, subject)]
            draft.placed.append(Placed(term, all_of(tests)))
    return of_figures


def _is_within_groups(draft: Draft, term: Term) -> bool:
    """`Above the average for their species` needs an average for each group, so it stays unread."""
    following = draft.after(term, SOFT)
    owned = any(each.text in ("their", "its") for each in draft.between(term, following))
    return isinstance(term[Test].bounds[0][1], Operation) and following.has(Label) and owned


def _operation(draft: Draft, subject: Column | Formula) -> Aggregate | None:
    name = subject.name if isinstance(subject, Column) else subject
    own = (f for f in draft.figures if isinstance(f, Total) and f.column == name)
    stated = draft.first(Operation)
    return next((each.operation for each in own), stated[Operation].name if stated else None)


def _implied(draft: Draft, test: Test) -> Column | None:
    measured = [name for each in (*draft.figures, *draft.query.wanted) for name in columns_in(each)]
    named = [draft.glossary.table.column(name) for name in measured]
    named = [c for c in (*named, *(column for _, column in draft.asked)) if c.numeric]
    known = [*(c for c in draft.hinted() if c.numeric), *named]
    if test.columns:
        fitting = [column for column in known if column in test.columns] or test.columns
        years = all(column in draft.glossary.years for column in fitting)
        return draft.choose(fitting, "more than one column holds years") if years else fitting[0]
    if not known:
        return implied_column(draft) or _age(draft, test) or _only_fit(draft, test)
    if _is_far_above(test, known[0]):  # `3 bedrooms, under 200k`.
        return _only_fit(draft, test) or known[0]
    return known[0]


def _is_far_above(test: Test, column: Column) -> bool:
    """Whether even a total of all rows could not come near the bound."""
    value = test.bounds[0][1]
    return isinstance(value, float) and value > 10 * abs(float(column.sum or column.max or value))


def _only_fit(draft: Draft, test: Test) -> Column | None:
    """The one column whose values reach the bound."""
    value = test.bounds[0][1]
    fitting = [
        column
        for column in draft.glossary.table.measures
        if isinstance(value, float) and float(column.min or 0) <= value <= float(column.max or 0)
    ]
    return fitting[0] if len(fitting) == 1 else None


def _age(draft: Draft, test: Test) -> Column | None:
    """`Who is over 40` is about an age."""
    value = test.bounds[0][1]
    is_age = isinstance(value, float) and 0 < value < 120
    return next(iter(draft.glossary.about("age")), None) if is_age else None


def _is_of_totals(draft: Draft, term: Term, subject: Column | Formula) -> bool:
    """`Clients with over 100 hours` tests totals, and `entries over 4 hours` tests rows."""
    nouns = [t for t in draft.terms if t.end <= term.start and t.has(*_NOUNS)]
    noun = nouns[-1] if nouns else NOTHING
    is_label = noun.has(Label) and is_exact(noun) and not is_unique(noun[Label].column)
    if noun.has(Cue.ROWS | Cue.ANY) and not is_label:
        return False
    if draft.first(Operation) and not draft.figures:  # `Which teams earn over 50 on average`.
        return True
    is_column = isinstance(subject, Column)
    additive = draft.glossary.adds_up(subject) if isinstance(subject, Column) else True
    if draft.is_question_of_fact:
        return additive and not draft.says(Cue.ALL_TIME | Cue.ALL) and not noun.has(Unit)
    labels = [column for own, column in draft.asked if own is noun and not is_unique(column)]
    counted = [f for f in draft.figures if isinstance(f, Total) and f.operation == "distinct"]
    grouped = labels or counted or draft.groups or draft.subjects or noun.has(Cue.WHO)
    if isinstance(term[Test].bounds[0][1], Operation) and is_column:
        return bool(labels or draft.subjects) and not draft.says(Cue.ROWS)
    by_noun = bool(nouns) or not draft.figures
    return bool(grouped and by_noun and additive and (draft.glossary.table.date or not is_column))


def _bounds(
    draft: Draft, test: Test, subject: Column | Formula | None
) -> list[tuple[Relation, float | Operation | Field]]:
    """In the column's own unit. More spending is a lower number where spending is negative."""
    column = subject if isinstance(subject, Column) else None
    factor = _factor(draft, test, column) if column else 1
    spent = column and column is draft.glossary.table.money_out and column.negative
    bounds: list[tuple[Relation, float | Operation | Field]] = []
    for op, value in test.bounds:
        mirrored = spent and not (isinstance(value, float) and value < 0)
        if isinstance(value, float):
            value = float(f"{value * (-factor if mirrored else factor):.15g}")
        bounds.append((_MIRRORED.get(op, op) if mirrored else op, value))
    return bounds


def _factor(draft: Draft, test: Test, column: Column) -> float:
    unit_of = draft.glossary.unit_of
    if isinstance(test.unit, Percent):
        return 0.01 if isinstance(column.max, int | float) and column.max <= 1 else 1
    if isinstance(test.unit, Physical) and (own := unit_of(column, Physical)):
        return float(test.unit.size / own.size) if own.kind == test.unit.kind else 1
    per_hour = unit_of(column, Clock)
    if column.type == "duration":  # A bare number is in the header's unit, and the cells in hours.
        return 1 / (test.unit if isinstance(test.unit, Clock) else per_hour or 1)
    return per_hour / test.unit if per_hour and isinstance(test.unit, Clock) else 1


def _on_rows(
    draft: Draft, name: str | Formula, op: Relation, value: float | Operation | Field
) -> Filter:
    if isinstance(value, float):
        return Filter(column=name, op=op, values=(value,))
    if isinstance(value, Field) and value.column.name != name:
        return Filter(column=name, op=op, than=value.column.name)
    if isinstance(value, Field):  # `Faster than my average speed`, in a column of that name.
        value = Operation("average")
    return Filter(column=name, op=op, than=Total(operation=value.name, column=name))
