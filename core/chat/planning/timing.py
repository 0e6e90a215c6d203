"""Which dates a question is about, and whether it sets one period against another."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import pairwise

from truthdeck.core.chat.linking.dates import Range, Shift
from truthdeck.core.chat.linking.glossary import concept_words
from truthdeck.core.chat.linking.link import link
from truthdeck.core.chat.linking.periods import Period, span
from truthdeck.core.chat.linking.terms import Term, has, senses_of
from truthdeck.core.chat.linking.words import keys
from truthdeck.core.chat.planning.draft import COMPARING, RANKS, Draft
from truthdeck.core.tables.query import plan
from truthdeck.core.tables.query.plan import Filter


def settle_periods(draft: Draft) -> Iterator[Draft]:
    if not draft.glossary.table.date:
        yield draft
        return
    if days := draft.find("weekdays"):
        draft = _weekdays(draft, days)
    if draft.find("all_time"):
        draft = draft.taking(period=None, against=None)
    if unclear := draft.find("dates"):
        for period in unclear[0].senses["dates"]:
            one = draft.taking(unclear[0], period=as_argument(period))
            yield one.doubting(f"“{unclear[0].text}” can be read day first or month first")
        if unclear[0].senses["dates"]:
            return
    terms = draft.find("period", "shift")
    periods = _resolved(draft, terms)
    if len(periods) == 1:
        yield from _one(draft.taking(*terms), periods[0], terms[0])
    elif periods:
        yield from _several(draft, periods, terms)
    elif draft.find("year_on_year"):
        yield draft.taking("year_on_year", every="year")
    elif draft.says(*COMPARING) and not draft.says("names", "every", "per_unit"):
        yield _compared(draft, own, own.previous()) if (own := _earlier(draft)) else draft
    else:
        yield draft


def as_argument(period: Period) -> plan.Period:
    return plan.Period(
        start=None if period.start == date.min else period.start,
        end=None if period.end == date.max else period.end,
    )


def _earlier(draft: Draft) -> Period | None:
    period = draft.earlier.get("period")
    return Period(period.start, period.end) if period and period.start and period.end else None


def _weekdays(draft: Draft, terms: list[Term]) -> Draft:
    days = [set(term.senses["weekdays"]) for term in terms]
    before = draft.before(terms[0], ("glue", "in"))
    if before.has("count"):  # `How many weekends` counts something that no row is.
        return draft
    if before.has("except", "not"):
        rest = set(range(1, 8)).difference(*days)
        return draft.taking(*terms, before, weekdays=tuple(sorted(rest)))
    if len(terms) > 1 and draft.says(*COMPARING):
        apart = [{"weekdays": tuple(sorted(each))} for each in days]
        return draft.taking(*terms, *COMPARING).varying(apart)
    return draft.taking(*terms, weekdays=tuple(sorted(set.union(*days))))


def _resolved(draft: Draft, terms: list[Term]) -> list[Period]:
    """Each term as days: a shift is told from its neighbour, and a year is shared."""
    told = [term.senses["period"] for term in terms if term.has("period")]
    base = next(iter(told), None) or _earlier(draft)
    dated = [period for period in (*told, _earlier(draft)) if period and period.has_year]
    periods: list[Period] = []
    for term in terms:
        period = term.senses.get("period")
        if period is None:
            shift: Shift = term.senses["shift"]
            now = base or draft.calendar.relative(shift.unit or "month", 0)
            period = shift.of(now, draft.calendar)
        elif period.months == 12 and draft.says("same") and (own := _earlier(draft)):
            period = _counterpart(own, period) if own.days < 360 else period
        elif period.yearless and dated and not dated[0].relative:
            moved = period.in_year(dated[0].start.year)
            fits = moved.start <= draft.calendar.today and not any(map(moved.same, told))
            period = moved if fits and not _turns_the_year(draft, period, moved) else period
        periods.append(period)
    return periods


def _turns_the_year(draft: Draft, period: Period, moved: Period) -> bool:
    """`And January?` after December is the next month, as is any whose year before has no data."""
    earlier, covered = _earlier(draft), draft.glossary.table.date_range
    if not earlier or any(each.has_year for each in senses_of(draft.terms, "period")):
        return False
    return (period.start - earlier.end).days == 1 or bool(covered and moved.end < covered[0])


def _one(draft: Draft, period: Period, term: Term) -> Iterator[Draft]:
    """One period is named. With a word of comparison, the other is understood."""
    alone = draft.taking(period=as_argument(period), against=_kept_gap(draft, period))
    around = partial(draft.calendar.around, period.start)
    own_step = [
        t for t in draft.find("every") if period.closed and period.same(around(t.sense("every")))
    ]
    names = sum(len(listed.each) for listed in senses_of(draft.left, "names"))
    other_sides = names > 1 or (
        len(draft.find("measure")) > 1 and draft.says("versus", "than", "and")
    )
    series = draft.says("every", "per_unit", "unit") and not own_step
    rival = draft.before(term, ("glue", "in")).has("versus", "than", "compare")
    if not period.closed:
        yield alone
    elif draft.before(term).has("each_of") and (units := senses_of(link(term.text), "unit")):
        yield alone.taking("each_of", every=units[-1])  # `In each of the last three months`.
    elif draft.find("year_on_year"):
        yield _compared(draft.taking("year_on_year"), period, period.moved("year", -1))
    elif not draft.says(*COMPARING) or other_sides or series:
        yield alone
    elif isinstance(period, Range):
        yield _compared(draft, period.ends[1], period.ends[0])
    elif rival or (draft.earlier and draft.says("compare")):
        own = _earlier(draft) or _present(draft, period)
        yield _compared(draft, own, period) if own and not own.same(period) else alone
    elif draft.says("change") and has(link(term.text), "since") and period.days > 31:
        yield alone.taking(every="month")
    elif draft.says("change"):
        yield _compared(draft.taking(*own_step), period, period.previous())
    else:
        yield alone


def _kept_gap(draft: Draft, period: Period) -> plan.Period | None:
    """`And in March?` after a comparison with the month before compares March with February."""
    own, against = _earlier(draft), draft.earlier.get("against")
    if not own or not period.closed:
        return None
    for step in (Period.previous, lambda each: each.moved("year", -1)):
        if against == as_argument(step(own)):
            return as_argument(step(period))
    return None


def _present(draft: Draft, other: Period) -> Period | None:
    """The period of today that is as long as another."""
    unit = {1: "month", 3: "quarter", 12: "year"}.get(other.months)
    unit = unit or {1: "day", 7: "week"}.get(other.days)
    return draft.calendar.relative(unit, 0) if unit else None


def _several(draft: Draft, periods: list[Period], terms: list[Term]) -> Iterator[Draft]:
    first, second, *more = periods
    gap = draft.between(terms[0], terms[1])
    listed = all(
        all(term.has("and", "or", "comma", "in", "glue") for term in draft.between(a, b))
        and any(term.has("and", "or", "comma") for term in draft.between(a, b))
        for a, b in pairwise(terms)
    )
    taken = draft.taking(*terms)
    if not more and draft.says(*COMPARING) and not any(t.has("except", "not") for t in gap):
        if second.months == 12 and second.start.month == 1 and 0 < first.days < 360:
            second = _counterpart(first, second)
        onward = draft.says("change") and not draft.says("versus") and first.start < second.start
        if onward or has(gap, "baseline") or draft.before(terms[0]).has("versus"):
            first, second = second, first
        yield _compared(taken.taking("year_on_year"), first, second)
    elif listed or (more and draft.says(*COMPARING)):
        yield from _listed(taken, periods)
    elif not more and (inner := _inside(first, second) or _inside(second, first)):
        outer = max(periods, key=lambda period: period.days)
        yield _within(taken.taking(against=None), inner, outer)
    else:
        yield draft.taking(terms[0], period=as_argument(first), against=None)


def _counterpart(part: Period, year: Period) -> Period:
    """`March vs last year` and `Q2 2025 vs 2024` compare like with like."""
    if year.relative and (part.yearless or part.relative):
        return part.moved("year", -1)
    return year if part.start.year == year.start.year else part.in_year(year.start.year)


def _within(draft: Draft, inner: Period, outer: Period) -> Draft:
    """`What share of 2024 came in Q4` is about both periods; anything else, about the inner."""
    dates = draft.glossary.table.date
    if not dates or not draft.find("share") or draft.says("names", "groups", "test"):
        return draft.taking(period=as_argument(inner))
    first = Filter(column=dates.name, op=">=", values=(inner.start.isoformat(),))
    last = Filter(column=dates.name, op="<=", values=(inner.end.isoformat(),))
    return draft.taking("share", period=as_argument(outer), part=(first, last))


def _inside(inner: Period, outer: Period) -> Period | None:
    """`In 2024, how many in March`."""
    if outer.months == 12 and inner.yearless and inner.days != 7:
        return inner.in_year(outer.start.year)
    return inner if outer.start <= inner.start and inner.end <= outer.end else None


def _listed(draft: Draft, periods: list[Period]) -> Iterator[Draft]:
    """`March and April` is one total or a figure for each, and unless it says which, both."""
    ordered = sorted(periods, key=lambda period: period.start)
    adjoining = all((b.start - a.end).days == 1 for a, b in pairwise(ordered))
    apart = draft.says("split", "or", *COMPARING) and not draft.says("together")
    whole = span(ordered[0], ordered[-1]) if adjoining and not apart else None
    each = [{"period": as_argument(period)} for period in periods]
    draft = draft.taking(against=None)
    if whole and draft.says("together", "operation", "groups", "every", "per_unit", "list", *RANKS):
        yield draft.taking(period=as_argument(whole))
    elif whole:
        yield draft.varying([*each, {"period": as_argument(whole)}])
    elif draft.says("together"):
        yield draft.varying(each).doubting("periods that do not adjoin cannot be totalled as one")
    elif len(periods) == 2 and not draft.says("every", "per_unit", "share", "list", *RANKS):
        yield _compared(draft, *periods)
    else:
        yield draft.taking(*COMPARING).varying(each)


def _compared(draft: Draft, period: Period, against: Period) -> Draft:
    return draft.taking(period=as_argument(period), against=as_argument(against), versus=None)


def settle_date_column(draft: Draft) -> Iterator[Draft]:
    """`Closed in March` dates rows by their closing; `closed` alone keeps those that have one."""
    own = draft.glossary.table.date
    timed = draft.get("period") or draft.says("every", "per_unit", "unit", "when")
    for term in draft.find("dated"):
        column = term.senses["dated"][0]
        negation = draft.before(term, ("glue", "verb"))
        if own in term.senses["dated"]:
            draft = draft if term.has("hint") else draft.taking(term)
        elif timed:
            draft = draft.taking(term, date_column=column.name)
        elif negation.has("not"):
            draft = draft.taking(term, negation).filtered(Filter(column=column.name, op="empty"))
        elif not term.has("hint"):
            draft = draft.taking(term).filtered(Filter(column=column.name, op="not_empty"))
    for term in draft.find("names") if own in draft.glossary.about("created") else ():
        ending = "closed" in concept_words("names").get(keys(term.text))
        if ending and draft.after(term, ("glue", "in")).has("period"):
            closing = draft.glossary.about("closed")
            unsure = draft.doubting(
                f"the data says when rows began, not when they were {term.text}"
            )
            draft = draft.taking(date_column=closing[0].name) if closing else unsure
    yield draft
