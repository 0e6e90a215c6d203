"""Periods in a table that holds years and months in columns of their own."""

from datetime import date, timedelta

from truthdeck.core.chat.linking.cues import COMPARING, SOFT, Cue
from truthdeck.core.chat.linking.date_phrases import Range, Shift
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import Field, Hint, Trend
from truthdeck.core.chat.linking.terms import Term, senses_of
from truthdeck.core.chat.planning.query_draft import Draft, Placed
from truthdeck.core.tables.query.parts import Combined, Condition, Filter, all_of
from truthdeck.core.tables.schema import Column


def place_periods(draft: Draft) -> None:
    """Each period that such columns can hold becomes a condition on them."""
    glossary = draft.glossary
    named = senses_of(draft.terms, Span)
    for term in draft.find(Span, Shift):
        span = term.get(Span)
        if span is None and named:
            span = term[Shift].of(named[0], draft.calendar)
        years = _named_years(draft, term)
        if span and years:
            span = _bounded(draft, term, span)
        if span is None or (glossary.table.date and not years):
            continue
        options = years or list(glossary.years)
        if [("year" in column.name.lower()) for column in options[:2]] == [True, False]:
            options = options[:1]
        year = draft.choose(options, "more than one column holds years") if options else None
        changes = isinstance(span, Range) and draft.says(COMPARING, Trend)
        ends = span.ends if isinstance(span, Range) and changes else (span,)
        conditions = [_condition(draft, each, year) for each in ends]
        if all(conditions):
            draft.placed += (Placed(term, condition) for condition in conditions if condition)
            draft.take(term)


def _bounded(draft: Draft, term: Term, span: Span) -> Span:
    """In `after season 2007`, the column stands between the year and its bound."""
    cue = draft.before(draft.before(term))
    if not draft.is_free(cue, Cue.AFTER | Cue.BEFORE) or not span.closed:
        return span
    draft.take(cue)
    if cue.has(Cue.AFTER):
        return Span(span.end + timedelta(1), date.max)
    return Span(date.min, span.start - timedelta(1))


def _named_years(draft: Draft, term: Term) -> list[Column]:
    """The columns of years that stand beside the period: `founded after 1990`."""
    for near in (draft.before(term, SOFT), draft.after(term)):
        pointed = draft.pointed(near) if near.has(Field, Hint) else ()
        if found := [column for column in draft.glossary.years if column in pointed]:
            if not draft.before(near).has(Cue.WHICH | Cue.BY | Cue.PER | Cue.EACH):
                draft.take(near)
            return found
    return []


def _condition(draft: Draft, span: Span, year: Column | None) -> Condition | None:
    period, months = span.period, draft.glossary.months
    start, end = period.start, period.end
    starts_year = not start or (start.month, start.day) == (1, 1)
    ends_year = not end or (end.month, end.day) == (12, 31) or end == draft.calendar.today
    if year and starts_year and ends_year and not span.yearless:
        return _years(year, start.year if start else None, end.year if end else None)
    if not (months and span.months and span.start.year == span.end.year):
        return None
    numbers = range(span.start.month, span.end.month + 1)
    values = tuple(value for number in numbers for value in months[number].values)
    wanted = Filter(column=months[1].column, values=values)
    if span.yearless or not year:
        return wanted if span.yearless or span.relative else None
    return Combined(combine="all", filters=(_years(year, span.start.year, span.end.year), wanted))


def _years(column: Column, first: int | None, last: int | None) -> Condition:
    if first and first == last:
        return Filter(column=column.name, values=(str(first),))
    tests = [Filter(column=column.name, op=">=", values=(first,))] if first else []
    tests += [Filter(column=column.name, op="<=", values=(last,))] if last else []
    return all_of(tests)
