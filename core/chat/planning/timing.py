"""Which dates a question is about, and whether it compares one period with another."""

from calendar import day_name
from itertools import pairwise

from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.concepts import concept_words
from truthdeck.core.chat.linking.cues import COMPARING, SOFT, Cue
from truthdeck.core.chat.linking.date_phrases import Range, Shift
from truthdeck.core.chat.linking.dates_in_digits import EitherDate
from truthdeck.core.chat.linking.periods import Span, spanning
from truthdeck.core.chat.linking.senses import (
    Computed,
    Dated,
    Every,
    Field,
    Hint,
    Measure,
    More,
    Operation,
    Rank,
    Trend,
    Unit,
    Weekdays,
)
from truthdeck.core.chat.linking.terms import Term, has, senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.word_senses import link
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.chat.planning.query_draft import Doubt, Draft, Placed
from truthdeck.core.chat.planning.year_columns import place_periods
from truthdeck.core.tables.query.parts import Filter, all_of

_SERIES = (Every, Unit, Cue.STEPWISE)


def settle_periods(draft: Draft) -> None:
    place_periods(draft)
    if not draft.glossary.table.date:
        return
    _settle_date_column(draft)
    if draft.first(Cue.ALL_TIME):
        draft.set(period=None, against=None)
    _weekdays(draft)
    for term in draft.find(EitherDate):
        why = f"“{term.text}” can be read day first or month first"
        draft.set(period=draft.choose(term[EitherDate].spans, why).period)
        draft.take(term)
    terms = []
    for term in draft.find(Span, Shift):
        if term.has(Span) and draft.before(term, Cue.IN).has(Cue.NOT | Cue.EXCEPT):
            _place(draft, term, term[Span])
        else:
            terms.append(term)
    if draft.says(Trend) and draft.says(Rank) and draft.says(Unit) and not has(terms, Span):
        draft.take(*terms)  # `The day with the biggest jump over the day before`.
        terms = []
    spans = _resolved(draft, terms)
    if len(spans) == 1:
        draft.take(*terms)
        _one(draft, spans[0], terms[0])
    elif spans:
        _several(draft, spans, terms)
    elif draft.says(COMPARING) and not draft.says(Named, *_SERIES) and (own := _earlier(draft)):
        _compare(draft, own, own.previous())


def _date_name(draft: Draft) -> str:
    assert draft.glossary.table.date
    return draft.query.date_column or draft.glossary.table.date.name


def _place(draft: Draft, term: Term, span: Span) -> None:
    ends = ((">=", span.period.start), ("<=", span.period.end))
    name = _date_name(draft)
    tests = ({"column": name, "op": op, "values": [str(day)]} for op, day in ends if day)
    draft.placed.append(Placed(term, all_of(map(Filter.model_validate, tests))))
    draft.take(term)


def _earlier(draft: Draft) -> Span | None:
    period = draft.earlier.period if draft.earlier else None
    return Span(period.start, period.end) if period and period.start and period.end else None


def _weekdays(draft: Draft) -> None:
    grouping = Cue.BY | Cue.PER | Cue.EACH | Cue.WHICH
    terms = [
        t for t in draft.find(Weekdays) if not (t.has(Unit) and draft.before(t).has(grouping, Rank))
    ]
    if not terms or draft.before(terms[0]).has(Cue.COUNT):  # No row is a weekend.
        return
    draft.take(*terms)
    opening = draft.before(terms[0], Cue.IN)
    if draft.says(COMPARING | Cue.SHARE, More) or opening.has(Cue.EXCEPT | Cue.NOT):
        for term in terms:
            names = tuple(day_name[day - 1] for day in term[Weekdays].days)
            draft.placed.append(Placed(term, Filter(column=_date_name(draft), values=names)))
    else:
        draft.take(*(term for term in draft.between(terms[0], terms[-1]) if term.has(Cue.OR)))
        draft.set(weekdays=tuple(sorted({day for t in terms for day in t[Weekdays].days})))


def _resolved(draft: Draft, terms: list[Term]) -> list[Span]:
    """Each term as days: a shift is relative to its neighbour, and a year is shared."""
    told, earlier = senses_of(terms, Span), _earlier(draft)
    base = told[0] if told else earlier
    dated = [span for span in (*told, earlier) if span and span.has_year]
    spans: list[Span] = []
    for term in terms:
        span = term.get(Span)
        if span is None:
            now = base or draft.calendar.relative(term[Shift].unit or "month", 0)
            span = term[Shift].of(now, draft.calendar)
        elif span.months == 12 and draft.says(Cue.SAME) and earlier and earlier.days < 360:
            span = _counterpart(earlier, span)
        elif span.yearless and dated and not dated[0].relative:
            moved = span.in_year(dated[0].start.year)
            fits = moved.start <= draft.calendar.today and not any(map(moved.same, told))
            span = moved if fits and not _turns_the_year(draft, span, moved) else span
        spans.append(span)
    return spans


def _turns_the_year(draft: Draft, span: Span, moved: Span) -> bool:
    """`And January?` after December is the next month, as is any whose year before has no data."""
    earlier, covered = _earlier(draft), draft.glossary.table.date_range
    if not earlier or any(each.has_year for each in senses_of(draft.terms, Span)):
        return False
    return (span.start - earlier.end).days == 1 or bool(covered and moved.end < covered[0])


def asks_change(draft: Draft) -> bool:
    """`Did sales fall` asks about a change, and `how much rain fell` does not."""
    trend = draft.first(Trend)
    if trend is None or trend.has(Cue.CHANGE):
        return draft.says(Cue.CHANGE)
    helped = any(term.has(Cue.VERB) for term in draft.terms if term.end <= trend.start)
    return helped or draft.says(Rank, Cue.SHARE | Cue.WHICH, Range, Shift)


def _one(draft: Draft, span: Span, term: Term) -> None:
    """One period is named. With a word of comparison, the other is understood."""
    draft.set(period=span.period, against=_kept_gap(draft, span))
    own_step = [t for t in draft.find(Every) if span.closed and _is_one(draft, span, t[Every])]
    other_sides = len(list(draft.find(Named))) > 1 or (
        len(list(draft.find(Measure))) > 1 and draft.says(Cue.VERSUS | Cue.THAN | Cue.AND)
    )
    series = draft.says(*_SERIES) and not own_step
    rival = draft.before(term, Cue.IN).has(Cue.VERSUS | Cue.THAN | Cue.COMPARE)
    is_part = draft.says(Cue.SHARE) and draft.before(term, Cue.IN).has(Cue.VERB | Cue.FILLER)
    if is_part and not draft.says(Named, Test, Cue.BY | Cue.CHANGE, Trend, Computed, Every):
        draft.set(period=None)  # `What share of all visits came in May`.
        _place(draft, term, span)
        return
    if not span.closed:
        return
    if draft.before(term).has(Cue.EACH) and (units := senses_of(link(term.text), Unit)):
        draft.groups.append(units[-1])  # `In each of the last three months`.
    elif draft.first(Cue.YEAR_ON_YEAR):
        _compare(draft, span, span.moved("year", -1))
    elif other_sides or series:
        return
    elif isinstance(span, Range) and (asks_change(draft) or draft.says(COMPARING)):
        _compare(draft, span.ends[1], span.ends[0])
    elif rival or (draft.earlier and draft.says(Cue.COMPARE)):
        own = _earlier(draft) or _present(draft, span)
        if own and not own.same(span):
            _compare(draft, own, span)
    elif asks_change(draft) and has(link(term.text), Cue.SINCE) and span.days > 31:
        draft.groups.append("month")
    elif asks_change(draft):
        draft.take(*own_step)
        _compare(draft, span, span.previous())


def _is_one(draft: Draft, span: Span, grain: str) -> bool:
    return grain not in ("hour", "weekday") and span.same(draft.calendar.around(span.start, grain))


def _kept_gap(draft: Draft, span: Span) -> object:
    """`And in March?` after a comparison with the month before compares March with February."""
    own = _earlier(draft)
    if own and draft.earlier and span.closed:
        for step in (Span.previous, lambda each: each.moved("year", -1)):
            if draft.earlier.against == step(own).period:
                return step(span).period
    return None


def _present(draft: Draft, other: Span) -> Span | None:
    """The period of today that is as long as another."""
    unit = {1: "month", 3: "quarter", 12: "year"}.get(other.months)
    unit = unit or {1: "day", 7: "week"}.get(other.days)
    return draft.calendar.relative(unit, 0) if unit else None


def _several(draft: Draft, spans: list[Span], terms: list[Term]) -> None:
    first, second, *more = spans
    gaps = [draft.between(a, b) for a, b in pairwise(terms)]
    linking = Cue.AND | Cue.OR | Cue.COMMA
    listed = all(
        has(gap, linking) and all(term.has(linking | Cue.IN | Cue.GLUE) for term in gap)
        for gap in gaps
    )
    compared = draft.says(COMPARING, Trend, More)
    if not more and compared:
        if second.months == 12 and second.start.month == 1 and 0 < first.days < 360:
            second = _counterpart(first, second)
        onward = draft.says(Cue.CHANGE, Trend) and not draft.says(Cue.VERSUS | Cue.THAN)
        onward = onward and first.start < second.start
        if onward or has(gaps[0], Cue.BASELINE) or draft.before(terms[0]).has(Cue.VERSUS):
            first, second = second, first
        _compare(draft, first, second)
    elif listed or compared:
        _listed(draft, spans, terms)
    elif not more and (inner := _inside(first, second) or _inside(second, first)):
        # `What share of 2024 came in Q4` is about both periods; anything else, about the inner.
        of_share = draft.says(Cue.SHARE) and not draft.says(Named, Cue.BY)
        outer = max(spans, key=lambda span: span.days)
        draft.set(period=(outer if of_share else inner).period, against=None)
        if of_share:
            _place(draft, terms[spans.index(outer) - 1], inner)
    else:
        draft.set(period=first.period, against=None)
        terms = terms[:1]
    draft.take(*terms)


def _counterpart(part: Span, year: Span) -> Span:
    """`March vs last year` and `Q2 2025 vs 2024` compare like with like."""
    if year.relative and (part.yearless or part.relative):
        return part.moved("year", -1)
    return year if part.start.year == year.start.year else part.in_year(year.start.year)


def _inside(inner: Span, outer: Span) -> Span | None:
    """`In 2024, how many in March`."""
    if outer.months == 12 and inner.yearless and inner.days != 7:
        return inner.in_year(outer.start.year)
    return inner if outer.start <= inner.start and inner.end <= outer.end else None


def _listed(draft: Draft, spans: list[Span], terms: list[Term]) -> None:
    """`March and April` is one total or a figure for each, and unless it says which, both."""
    ordered = sorted(spans, key=lambda span: span.start)
    adjoining = all((b.start - a.end).days == 1 for a, b in pairwise(ordered))
    together = draft.says(Cue.TOGETHER)
    apart = draft.says(Cue.SPLIT | COMPARING) and not together
    apart = apart or (draft.says(Cue.OR) and not draft.says(Cue.COUNT))
    whole = spanning(ordered[0], ordered[-1]) if adjoining and not apart else None
    own_layout = draft.says(Cue.BY | Cue.PER | Cue.LIST | Cue.SHARE, Every, Rank)
    each = [{"period": span.period} for span in spans]
    draft.set(against=None)
    draft.take(
        *(
            term
            for term in draft.between(terms[0], terms[-1])
            if term.has(Cue.OR) and (apart or whole)
        )
    )
    if whole and (together or own_layout or draft.says(Operation, Cue.OR)):
        draft.set(period=whole.period)
    elif whole:
        draft.vary([*each, {"period": whole.period}])
    elif together or (draft.says(Cue.OR) and not apart):
        for term, span in zip(terms, spans, strict=True):
            _place(draft, term, span)
    elif len(spans) == 2 and not (own_layout and not draft.says(Cue.BY)):
        _compare(draft, *spans)
    else:
        draft.take_all(COMPARING)
        draft.vary(each)


def _compare(draft: Draft, span: Span, against: Span) -> None:
    draft.take_all(Cue.YEAR_ON_YEAR)
    draft.set(period=span.period, against=against.period, versus=None)


def _settle_date_column(draft: Draft) -> None:
    """`Closed in March` dates rows by their closing, and not by the table's usual date."""
    own = draft.glossary.table.date
    timed = draft.says(Span, Shift, Every, Unit, Weekdays, EitherDate, Cue.WHEN) or (
        draft.earlier and draft.earlier.period
    )
    for term in draft.find(Dated) if timed else ():
        dates = [column for column in term[Dated].columns if column.dated]
        following = draft.after(term, SOFT)
        is_noun = draft.before(term).has(Cue.WHICH | Cue.SHOW | Cue.AND | Cue.COMMA | Cue.BY)
        asked = is_noun or draft.after(term).has(Cue.AND | Cue.COMMA) or "date" in term.text.lower()
        if dates and (following.has(Span, Shift) or not asked):
            draft.set(date_column=None if own in dates else dates[0].name)
            if not term.has(Hint) or term[Hint].columns == term[Field].columns:
                draft.take(None if term.has(Named) and own in dates else term)
    for term in draft.find(Named) if own in draft.glossary.about("created") else ():
        ending = "closed" in concept_words("names").get(keys(term.text))
        if ending and draft.after(term, Cue.IN).has(Span):
            if closing := draft.glossary.about("closed"):
                draft.set(date_column=closing[0].name)
            else:
                draft.doubt = Doubt(
                    f"the data says when rows began, not when they were {term.text}"
                )
