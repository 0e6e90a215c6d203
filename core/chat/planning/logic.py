"""How a question's conditions combine: and, or, not, two sides, or a part of a whole."""

from collections.abc import Sequence
from itertools import pairwise

from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import COMPARING, SOFT, Cue
from truthdeck.core.chat.linking.date_phrases import Shift
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import Field, Hint, Measure, More, Operation, Rank, Trend
from truthdeck.core.chat.linking.terms import Term, has
from truthdeck.core.chat.planning.query_draft import Draft, Placed
from truthdeck.core.tables.query.parts import (
    Combined,
    Condition,
    Filter,
    Total,
    columns_of,
    filters_in,
    negated,
)
from truthdeck.core.tables.query.plan import Versus

_LISTING = Cue.AND | Cue.OR | Cue.COMMA
_NEGATING = Cue.NOT | Cue.EXCEPT | Cue.NON | Cue.LACKING


def combine(draft: Draft) -> None:
    """Turn the placed conditions into the query's filters, its sides or its part."""
    placed = _negated(draft, sorted(draft.placed, key=lambda each: each.term.start))
    placed = _replacing_earlier(draft, placed)
    if claim := _claim(draft, placed):
        placed.remove(claim)
    sides = _sides(draft, placed)
    rest = _alternatives(draft, [each for each in placed if each not in sides])
    if sides:
        rest += _with_sides(draft, sides)
    elif rest and _asks_share(draft):
        part = _part(draft, rest)
        if part:
            draft.take_all(Cue.SHARE | Cue.RATE)
            draft.set(part=tuple(each.condition for each in part), share=False)
        rest = [each for each in rest if each not in part]
    filters = [*draft.query.filters, *(f for each in rest for f in _flat(each.condition))]
    draft.set(filters=tuple(_scoped(draft, each, filters) for each in dict.fromkeys(filters)))


def _claim(draft: Draft, placed: list[Placed]) -> Placed | None:
    """In `is Gentoo the heaviest species`, Gentoo is what the ranking is tested for."""
    if not (draft.is_question_of_fact and draft.ranking):
        return None
    ends = (draft.after(draft.terms[0]), draft.terms[-1])
    for each in sorted(placed, key=lambda each: each.term is not ends[0]):
        if each.term in ends and isinstance(each.condition, Filter) and each.condition.op == "is":
            column = draft.glossary.table.column(str(each.condition.column))
            draft.asked += [] if any(c is column for _, c in draft.asked) else [(each.term, column)]
            draft.set(whether=each.condition)
            return each
    return None


def _flat(condition: Condition) -> Sequence[Condition]:
    is_all = isinstance(condition, Combined) and condition.combine == "all"
    return condition.filters if isinstance(condition, Combined) and is_all else [condition]


def _negated(draft: Draft, placed: list[Placed]) -> list[Placed]:
    """`Not` reaches over a list of names: `without Travel and Lodging`."""
    lists: list[list[Placed]] = []
    for each in placed:
        gap = draft.between(lists[-1][-1].term, each.term) if lists else []
        joined = has(gap, _LISTING) and all(t.has(_LISTING | Cue.GLUE | Cue.IN) for t in gap)
        same = joined and (each.columns == lists[-1][-1].columns or not has(gap, Cue.COMMA))
        lists.append([*lists.pop(), each] if same else [each])
    for own in lists:
        cue = _negation(draft, own)
        for each in own if cue else ():
            # In `not Adelie and from Biscoe`, only the first is negated.
            if cue and (each.columns == own[0].columns or not cue.has(Cue.NOT)):
                each.condition = negated(each.condition)
        draft.take(cue)
    return placed


def _negation(draft: Draft, own: list[Placed]) -> Term | None:
    for term in reversed([t for t in draft.terms if t.end <= own[0].term.start]):
        if draft.is_free(term, _NEGATING):
            return term
        if term.has(Cue.BUT) and draft.before(term).has(Field, Cue.ROWS | Cue.ALL):
            return None if draft.after(term).has(Cue.ONLY) else term
        passable = term.has(SOFT | Cue.ROWS | Cue.MENTIONS, Hint, Field) or term in draft.taken
        if not passable or term.has(Cue.COMMA) or any(term is p.term for p in draft.placed):
            break
    following = draft.after(own[-1].term)
    return following if draft.is_free(following, Cue.NOT_LAST) else None


def _replacing_earlier(draft: Draft, placed: list[Placed]) -> list[Placed]:
    """A follow-up's names replace what the question before said of the same columns."""
    query = draft.query
    kept = {c for each in placed if _is_positive(each.condition) for c in each.columns}
    old = [each for each in query.filters if kept & columns_of(each)]
    if len(placed) == len(old) == 1 and draft.says(COMPARING) and not query.compares:
        placed = [Placed(placed[0].term, old[0]), *placed]  # `How does that compare with Cinder?`
    draft.set(
        filters=tuple(each for each in query.filters if each not in old),
        group_by=tuple(name for name in query.group_by if name not in kept),
        versus=None
        if isinstance(query.versus, Versus) and query.versus.column in kept
        else query.versus,
        part=tuple(each for each in query.part if not kept & columns_of(each)),
    )
    return placed


def _is_positive(condition: Condition) -> bool:
    return all(each.op not in ("is_not", "lacks", "!=") for each in filters_in([condition]))


def _sides(draft: Draft, placed: list[Placed]) -> list[Placed]:
    """Conditions that cannot hold at once, or that the question sets against each other."""
    for first in placed:
        alike = [each for each in placed if each.columns == first.columns]
        if sum(map(_is_a_value, alike)) > 1:
            return list(filter(_is_a_value, alike))
        if len(alike) == 2 and alike[0].condition == negated(alike[1].condition):
            return alike
    for first, last in pairwise(placed):
        if (
            has(draft.between(first.term, last.term), Cue.VERSUS | Cue.THAN)
            and not draft.query.against
        ):
            return [first, last]
    if len(placed) == 1 and not draft.query.against:  # `Smokers against the rest`.
        (only,) = placed
        if any(draft.after(t).text.lower() in ("rest", "others") for t in draft.find(COMPARING)):
            draft.take(*(draft.after(t) for t in draft.find(COMPARING)))
            return [only, Placed(only.term, negated(only.condition))]
    return []


def _is_a_value(placed: Placed) -> bool:
    ops = {each.op for each in filters_in([placed.condition])}
    return ops <= {"is", "=", "contains"} or (placed.term.has(Span, Shift) and ops == {">=", "<="})


def _alternatives(draft: Draft, placed: list[Placed]) -> list[Placed]:
    """Join neighbours that have an `or` between them. Negated ones are all left out."""
    joined: list[Placed] = []
    for each in placed:
        gap = draft.between(joined[-1].term, each.term) if joined else []
        ors = [term for term in gap if draft.is_free(term, Cue.OR)]
        draft.take(*ors)
        shared_not = not has(gap, _NEGATING) and not _is_positive(each.condition)
        if ors and not shared_not:
            joined.append(Placed(each.term, _any_of([joined.pop().condition, each.condition])))
        else:
            joined.append(each)
    return joined


def _any_of(conditions: Sequence[Condition]) -> Condition:
    first = conditions[0]
    plain = [each for each in conditions if isinstance(each, Filter) and each.values]
    same = len({(each.column, each.op) for each in plain}) == 1 and len(plain) == len(conditions)
    if same and plain[0].op in ("is", "=", "contains"):
        values = dict.fromkeys(value for each in plain for value in each.values)
        return first.model_copy(update={"values": tuple(values)})
    is_any = isinstance(first, Combined) and first.combine == "any"
    start = first.filters if isinstance(first, Combined) and is_any else (first,)
    return Combined(combine="any", filters=(*start, *conditions[1:]))


def _with_sides(draft: Draft, sides: list[Placed]) -> list[Placed]:
    """Several values of one column: against each other, each by itself, or all as one."""
    conditions = [each.condition for each in sides]
    gaps = [t for a, b in pairwise(sides) for t in draft.between(a.term, b.term)]
    either = has(gaps, Cue.OR)
    draft.take(*(term for term in gaps if term.has(Cue.OR)))
    column = next(iter(sides[0].columns)) if len(sides[0].columns) == 1 else None
    simple = all(
        isinstance(c, Filter) and len(c.values) == 1 and c.op in ("is", "=") for c in conditions
    )
    simple = simple and len(columns_of(*conditions)) == 1
    union = Placed(sides[0].term, _any_of(conditions))
    contest = draft.says(COMPARING | Cue.BETWEEN, Trend) or bool(draft.first(More))
    if has(gaps, Cue.SHARE | Cue.RATIO) or (draft.first(Cue.RATIO) and len(sides) == 2):
        draft.quotient = (conditions[0], conditions[1])
        return []
    if contest and len(sides) == 2 and not draft.query.against:
        dated = all(each.term.has(Span, Shift) for each in sides)
        if dated and draft.says(Cue.CHANGE, Trend) and not draft.says(Cue.VERSUS | Cue.THAN):
            conditions.sort(key=str, reverse=True)  # Growth is the later against the earlier.
        values = [str(f.values[0]) for f in filters_in(conditions)] if simple else []
        textual = simple and column and not draft.glossary.table.column(column).numeric
        pair = (
            Versus(column=column, first=values[0], second=values[1]) if textual and column else None
        )
        draft.set(versus=pair or tuple(conditions), part=(), share=False)
        return []
    if _asks_share(draft) and not contest and not draft.says(Cue.EACH | Cue.SPLIT):
        draft.take_all(Cue.SHARE)
        draft.set(part=(union.condition,))
        return []
    ranked = draft.says(Rank) and not (draft.asked or draft.groups or draft.says(Cue.ROWS))
    apart = contest or ranked or draft.says(Cue.SPLIT) or bool(draft.first(Cue.EACH))
    held = draft.glossary.table.column(column).values if column and simple else ()
    apart = apart or (len(held) == len(sides) and not either)  # `Male and female` is everyone.
    apart = apart and not draft.says(Cue.TOGETHER)
    apart = apart or (not either and draft.says(Operation("average")) and not draft.groups)
    if column and (apart or not all(map(_is_positive, conditions))):
        draft.groups.append(column)
        draft.take_all(COMPARING, More)
    elif column and not either and _is_bare_total(draft):
        draft.vary([{"group_by": (column,)}, {}])  # Each by itself, and then their total.
    return [union]


def _is_bare_total(draft: Draft) -> bool:
    laid_out = draft.groups or draft.ranking or draft.query.against or draft.query.group_by
    labels = any(not column.numeric for _, column in draft.asked)
    listed = draft.says(Cue.TOGETHER | Cue.LIST | Cue.SHOW | Cue.WHICH | Cue.DISTINCT, Operation)
    return not (laid_out or labels or listed or draft.is_question_of_fact)


def _asks_share(draft: Draft) -> bool:
    was_part = bool(draft.earlier and draft.earlier.part and not draft.query.part)
    portion = draft.says(Cue.PORTION) and not draft.says(Operation)
    every = draft.is_question_of_fact and draft.after(draft.terms[0]).has(Cue.ALL)
    asked = draft.first(Cue.SHARE | Cue.RATE) or portion or was_part or every
    return bool(asked) and not draft.query.compares


def _part(draft: Draft, placed: list[Placed]) -> list[Placed]:
    """In `what share of Atlas hours were billable`, one name is the part and one the whole."""
    cue = draft.first(Cue.SHARE | Cue.RATE | Cue.PORTION) or draft.terms[0]
    named = [each for each in placed if not each.term.has(Span, Shift)] or placed
    if own := [each for each in named if draft.after(each.term) is cue]:
        return own
    verbs = [t for t in draft.terms if t.start >= cue.end and t.has(Cue.VERB | Cue.WITH, Hint)]
    verbs += (each.term for each in named[1:] if each.term.text.endswith("ed"))
    stated = [each for each in named if verbs and each.term.start >= verbs[0].start]
    leading = [each for each in named if each.term.start < cue.start]
    of_rows = draft.says(Cue.ROWS) or (named[0].term.plural and not draft.says(Measure))
    if not stated and not leading and draft.groups and not of_rows:
        return []  # `Share of Atlas hours by task`.
    if cue is draft.terms[0] and not cue.has(Cue.SHARE | Cue.PORTION):
        return named[-1:]
    is_last = (draft.says(Cue.ROWS) and verbs) or named[0].term.plural  # `Of the men smoke`.
    return stated or leading or (named[-1:] if is_last else named[:1])


def _scoped(draft: Draft, condition: Condition, filters: list[Condition]) -> Condition:
    """`Above average` is the average of the rows that the question's other conditions keep."""
    if not (isinstance(condition, Filter) and isinstance(condition.than, Total)):
        return condition
    said = (term.text.lower() for term in draft.terms if term.has(Test))
    if draft.says(Cue.TOGETHER) or any(
        len(text.split("the ")[-1].split()) > 1 and "the " in text for text in said
    ):
        return condition  # `The overall average`, `the company average`.
    own = [each for each in filters if not (isinstance(each, Filter) and each.than)]
    period, dates = draft.query.period, draft.glossary.table.date
    if period and dates:
        name = draft.query.date_column or dates.name
        own += [Filter(column=name, op=">=", values=(str(period.start),))] if period.start else []
        own += [Filter(column=name, op="<=", values=(str(period.end),))] if period.end else []
    scoped = condition.than.model_copy(update={"filters": tuple(own)})
    return condition.model_copy(update={"than": scoped})
