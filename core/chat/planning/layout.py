"""Choose what kind of query a question is, and put its parts together."""

from collections.abc import Sequence

from truthdeck.core.chat.linking.clauses import Test
from truthdeck.core.chat.linking.senses import (
    COMPARING,
    SOFT,
    Clock,
    Computed,
    Cue,
    Currency,
    Every,
    Hint,
    Measure,
    More,
    Operation,
    Physical,
    Rank,
    Ranks,
    Record,
    Trend,
    Unit,
)
from truthdeck.core.chat.linking.terms import senses_of
from truthdeck.core.chat.planning import listing
from truthdeck.core.chat.planning.conditions import present
from truthdeck.core.chat.planning.draft import Draft
from truthdeck.core.chat.planning.figures import (
    COUNT,
    any_column,
    counted,
    figure_of,
    implied_column,
    in_own_unit,
    money_side,
)
from truthdeck.core.chat.planning.grouping import label_for
from truthdeck.core.tables.query.parts import Aggregate, Formula, Total, columns_in
from truthdeck.core.tables.query.plan import Figure, Order, Threshold
from truthdeck.core.tables.query.selection import GRAINS
from truthdeck.core.tables.schema import Column

Having = Sequence[tuple[Figure, Threshold]]

_REVERSED: dict[Order, Order] = {"highest": "lowest", "lowest": "highest"}
_OWN_GROUPING = {"group_by": (), "every": None, "having": (), "within": (), "series": None}
_WANTS_FIGURE = (Cue.HOW_MUCH | Cue.TOGETHER, Operation, Currency, Clock, Physical)


def lay_out(draft: Draft, having: Having) -> None:
    if not having and listing.wants_rows(draft):
        listing.list_rows(draft)
        return
    subjects = _subjects(draft, having)
    figures = _figures(draft, having, bool(subjects))
    keys = list(dict.fromkeys((*draft.groups, *subjects)))
    figures, keys = _per(draft, figures, keys, subjects)
    if keys:
        draft.set(**_OWN_GROUPING, share=False)
        if not (draft.ranking or draft.says(Cue.WHICH | Cue.WHO)):
            draft.set(order=None, limit=None, order_by="value")
        grains = [key for key in keys if key in GRAINS and draft.glossary.table.date]
        draft.set(group_by=tuple(k for k in keys if k not in grains[-1:]), every=None)
        draft.set(every=grains[-1] if grains else None)
    figures = _thresholds(draft, figures, having)
    if figures:
        _set_figures(draft, [*figures, *in_own_unit(draft, figures)])
    _order(draft, subjects)
    _steps(draft)


def _subjects(draft: Draft, having: Having) -> list[str]:
    """What the answer's rows are about, besides what `by` names."""
    labels = [c for term, c in draft.asked if not term.has(Measure) or _is_key(draft, c)]
    draft.asked = [(term, column) for term, column in draft.asked if column not in labels]
    dates = draft.glossary.table.date
    found = [
        *draft.subjects,
        *(column.grain if column is dates else column.name for column in labels),
    ]
    if having and not draft.is_question_of_fact:
        distinct = [f for f in draft.figures if isinstance(f, Total) and f.operation == "distinct"]
        if distinct and not found and not draft.groups:  # `How many clients had over 10 hours`.
            draft.figures.remove(distinct[0])
            draft.set(summary="count")
            return [
                "day" if dates and distinct[0].column == dates.name else str(distinct[0].column)
            ]
    ranked = draft.ranking and not draft.ranking.sorts
    if found or (draft.groups and not draft.first(Cue.WHO)) or (draft.earlier and not ranked):
        return found
    if (records := senses_of(draft.terms, Record)) and (ranked or having) and not draft.groups:
        return [records[0].column.name]
    if ranked and draft.first(Cue.WHEN) and dates:
        grains = ("month", "week", "day")
        return [draft.choose(grains, "a day, a week or a month could be meant")]
    pronoun = next((cue for cue in (Cue.WHO, Cue.WHERE) if draft.first(cue)), None)
    if pronoun is Cue.WHERE and not ranked and (draft.asked or draft.figures):
        pronoun = None  # `Where am I on hours`.
    inherited = draft.query.group_by or draft.query.every
    sided = draft.query.versus or (draft.query.against and not ranked)
    if not pronoun and (ranked or having or _asks_what_on(draft) or _asks_split(draft)):
        pronoun = None if inherited or draft.is_question_of_fact else Cue.WHICH
    column = label_for(draft, pronoun) if pronoun and not sided else None
    return [column.name] if column else []


def _is_key(draft: Draft, column: Column) -> bool:
    """`The most common age` and `each grade and its number of students` group by a number."""
    ranking = draft.ranking
    by_count = bool(ranking and ranking.key == COUNT) or draft.figures == [COUNT]
    labelled = any(not term.has(Measure) for term, _ in draft.asked) or draft.groups
    each = draft.says(Cue.EACH | Cue.DISTINCT) and draft.figures
    return bool((by_count and draft.says(Rank, Cue.EACH | Cue.AND)) or each) and not (
        labelled or draft.subjects or (draft.glossary.adds_up(column) and not ranking)
    )


def _asks_what_on(draft: Draft) -> bool:
    """`What did I work on last week`: the question word is what `on` lacks."""
    following = (draft.after(term) for term in draft.find(Cue.ON))
    dangling = any(not term.text or term.has(Cue.IN) or term in draft.taken for term in following)
    named = any(draft.before(each.term).has(Cue.ON) for each in draft.placed)
    asks = draft.says(Cue.WHAT_ON) or (dangling and not named and draft.says(Cue.SUBJECT))
    return asks and draft.says(Cue.WHICH) and draft.says(Hint) and not draft.figures


def _asks_split(draft: Draft) -> bool:
    return draft.first(Cue.SPLIT) is not None and not draft.first(Cue.EACH) and not draft.groups


def _figures(draft: Draft, having: Having, has_subject: bool) -> list[Figure]:
    """Empty where a follow-up keeps the figures of the question before."""
    ranking = draft.ranking
    operation = _loose_operation(draft)
    named: list[Column | Formula] = [column for _, column in draft.asked]
    named += (term[Computed].formula for term in draft.find(Computed))
    draft.take_all(Computed)
    figures = [*draft.figures, *(figure_of(draft, each, operation) for each in named)]
    if ranking and (key := ranking.key):
        subject = draft.glossary.table.column(key) if isinstance(key, str) else key
        if isinstance(subject, Column) and not subject.numeric or key in draft.groups:
            ranking.key, subject = "", COUNT  # Sorted by a label.
        is_total = isinstance(subject, Total) or any(map(_has_total, [subject]))
        own = [f for f in figures if isinstance(f, Total) and f.column == key and not operation]
        if isinstance(subject, Column | Formula) and not is_total:
            subject = own[0] if own else figure_of(draft, subject, operation)
        if isinstance(subject, Total | Formula) and (ranking.key or not figures):
            figures.insert(0, subject)
    if not figures and not having:
        figures = _implied(draft, operation, has_subject)
    elif operation and not named and len(figures) == 1 and figures[0] == COUNT:
        figures = (
            [COUNT.model_copy(update={"operation": operation})] if operation != "sum" else figures
        )
    if draft.quotient and figures and isinstance(figures[0], Total):
        left, right = (figures[0].model_copy(update={"filters": (c,)}) for c in draft.quotient)
        figures = [
            left,
            right,
            Formula(left=left, op="%" if draft.says(Cue.SHARE) else "/", right=right),
        ]
        draft.take_all(Cue.SHARE | Cue.RATIO)
    return list(dict.fromkeys(figures))


def _has_total(subject: object) -> bool:
    return isinstance(subject, Formula) and isinstance(subject.left, Total)


def _loose_operation(draft: Draft) -> Aggregate | None:
    """One that stands apart from its column: `on average`, `in total`, `hours per entry`."""
    stated = [term[Operation].name for term in draft.find(Operation)]
    draft.take_all(Operation)
    per_row = [t for t in draft.find(Cue.PER) if draft.after(t, Cue.SINGLE).has(Cue.ROWS)]
    draft.take(*per_row)
    averaged: list[Aggregate] = [name for name in stated if name != "sum"]
    if per_row or (draft.says(Cue.ONE) and _is_habit(draft)):
        averaged.append("average")
    together: list[Aggregate] = ["sum"] if draft.says(Cue.TOGETHER) and not draft.says(Rank) else []
    summed = [name for name in (*stated, *together) if name == "sum"]
    named = [column for _, column in draft.asked]
    if together and not stated and not all(column.role == "measure" for column in named):
        summed = []  # `The overall rating`.
    return next(iter((*averaged, *summed)), None)


def _is_habit(draft: Draft) -> bool:
    """`How many hours a week`."""
    habits = (t for t in draft.terms if t.has(Cue.ONE) and t in draft.taken)
    return any(draft.after(term).has(Unit) for term in habits) and not draft.says(Test, Rank)


def _implied(draft: Draft, operation: Aggregate | None, has_subject: bool) -> list[Figure]:
    rows = next((term for term in draft.find(Cue.ROWS) if not term.has(Measure)), None)
    if days := next((term for term in draft.find(Unit("day")) if term.plural), None):
        draft.take(days)
        return [counted(draft, days)]
    pointed = draft.says(Hint) or any(s.columns for s in senses_of(draft.terms, More))
    pointed = pointed or bool(draft.ranking and draft.ranking.rank.columns)
    if draft.earlier and not rows and not pointed and draft.earlier.operation != "list":
        earlier = draft.earlier.wanted
        own = (each for each in earlier if isinstance(each, Total) and each.column)
        changed = [each.model_copy(update={"operation": operation, "per": None}) for each in own]
        return changed if operation and changed else []
    wants = draft.says(*_WANTS_FIGURE) or bool(
        draft.ranking and draft.ranking.rank.of is Ranks.VALUES
    )
    per_time = any(key in GRAINS for key in draft.groups) and operation not in (None, "sum")
    is_total = operation == "sum" and rows and not draft.says(Cue.HOW_MUCH, Hint, Currency)
    of_events = draft.glossary.first("quantity", "duration") or not draft.glossary.main
    busiest = draft.ranking and draft.ranking.rank.concepts and not draft.ranking.rank.columns
    if (rows and (not wants or per_time)) or (is_total and of_events) or busiest:
        figure = counted(draft, rows) if rows and rows.has(Record) else COUNT
        return [figure.model_copy(update={"operation": operation}) if per_time else figure]
    only_named = has_subject and not (wants or pointed or draft.query.period or draft.ranking)
    column = any_column(draft) if wants and not has_subject or operation else implied_column(draft)
    if column is None or only_named or (draft.is_question_of_fact and not draft.query.compares):
        return [COUNT]
    return [figure_of(draft, column, operation)]


def _per(
    draft: Draft, figures: list[Figure], keys: list[str], subjects: list[str]
) -> tuple[list[Figure], list[str]]:
    """`Average hours per month` is one figure; `average price per month` is one for each month."""
    figure = figures[0] if len(figures) == 1 else None
    if not isinstance(figure, Total) or figure.operation in ("sum", "count", "distinct"):
        if figure == COUNT and (stated := _stated_average(draft)):
            figure = figure.model_copy(update={"operation": stated})
        else:
            return figures, keys
    assert isinstance(figure, Total)
    names = list(columns_in(figure))
    adds_up = all(draft.glossary.adds_up(draft.glossary.table.column(name)) for name in names)
    records = [record.column.name for record in senses_of(draft.terms, Record)]
    of_rows = any(t.has(Cue.ROWS) and not t.has(Measure) for t in draft.terms) and bool(names)
    by_each = any(
        draft.before(t).has(Cue.BY | Cue.EACH) and not draft.before(t).has(Cue.PER)
        for t in draft.terms
        if t.has(Unit)
    )
    grains = [k for k in draft.groups if k in GRAINS and k not in ("weekday", "hour")]
    per = None
    if not names:
        per = next(iter(grains or draft.groups[-1:]), None)
    elif adds_up and records and figure.operation in ("average", "median"):
        per = records[0]
    elif adds_up and grains and not of_rows and not by_each:
        per = grains[0]
    if per is None:
        return ([COUNT] if not names else figures), keys
    keys = [key for key in keys if key != per or key in subjects]
    return [figure.model_copy(update={"per": per})], keys


def _stated_average(draft: Draft) -> Aggregate | None:
    stated = (term[Operation].name for term in draft.terms if term.has(Operation))
    return next((name for name in stated if name != "sum"), None)


def _thresholds(draft: Draft, figures: list[Figure], having: Having) -> list[Figure]:
    if not having:
        return figures
    figures = list(dict.fromkeys((*figures, *(figure for figure, _ in having))))
    tests = [test.model_copy(update={"figure": figures.index(f)}) for f, test in having]
    if draft.is_question_of_fact and not (draft.query.group_by or draft.query.every):
        draft.set(whether=tests[0])
    else:
        draft.set(having=tuple(tests))
    return figures


def _set_figures(draft: Draft, figures: list[Figure]) -> None:
    """One plain total is written in the short form: `operation` and `column`."""
    first = figures[0]
    draft.set(show=(), unique=False)
    if len(figures) == 1 and isinstance(first, Total) and not first.filters:
        draft.set(figures=(), operation=first.operation, column=first.column, per=first.per)
    else:
        draft.set(figures=tuple(figures), operation="sum", column=None, per=None)
    # `How many expenses` counts only the rows where money went out.
    side = money_side(draft)
    used = {name for figure in figures for name in columns_in(figure)}
    used |= {name for each in draft.placed for name in each.columns}
    table = draft.glossary.table
    if side and used.isdisjoint(c.name for c in (table.money_out, table.money_in) if c):
        draft.set(filters=(*draft.query.filters, present(side)))


def _order(draft: Draft, subjects: list[str]) -> None:
    query, ranking = draft.query, draft.ranking
    spent = draft.glossary.table.money_out
    negative = bool(spent and spent.negative and query.column == spent.name)
    if not (query.group_by or query.every):
        draft.set(order=None, limit=None, having=(), share=False)
        if ranking and not query.compares:
            draft.taken.discard(ranking.term)
        return
    trend = next(iter(senses_of(draft.terms, Trend)), None)
    changes = query.compares or query.every is not None
    order = ranking.rank.order if ranking and ranking.directed else None
    if changes and (trend or (ranking and draft.says(Cue.CHANGE))) and (ranking or query.compares):
        directions = [trend.order] if trend else list(_REVERSED)
        own = draft.choose(directions, "a change could be a rise or a fall")
        order = _REVERSED[own] if order == "lowest" else own
        draft.set(order_by="change" if draft.says(Cue.SHARE) else "difference")
        draft.set(series=None if query.compares else "change")
    elif ranking and (ranking.key == "" or ranking.sorts and draft.says(Cue.ALPHABETICAL)):
        draft.set(order_by="label", order=order or "lowest")
        return
    elif ranking and ranking.rank.of is Ranks.DATES:
        draft.set(order_by="label")
    if order or ranking or (negative and not query.every and not query.order):
        order = order or "highest"
        draft.set(order=_REVERSED[order] if negative else order)
    if ranking and not ranking.sorts:
        draft.set(limit=ranking.limit or _usual_limit(draft))
        outer = [key for key in draft.groups if key not in subjects]
        draft.set(within=tuple(outer) if subjects and draft.query.limit else ())


def _usual_limit(draft: Draft) -> int | None:
    """One, unless the question asks for several and does not say how many."""
    if draft.earlier and draft.earlier.limit and not draft.says(Cue.WHICH):
        return draft.earlier.limit
    assert draft.ranking
    rank = draft.ranking.term
    nouns = [draft.after(rank), *(draft.after(term) for term in draft.terms if term.has(Cue.WHICH))]
    ranked = [t for t in nouns if t.plural and not t.has(Measure, Cue.ROWS | Cue.VERB)]
    is_key = isinstance(draft.ranking.key, Total) and draft.ranking.rank.of is not Ranks.COUNTS
    return None if any(not (is_key and t is nouns[0]) for t in ranked) else 1


def _steps(draft: Draft) -> None:
    """Shares, series and a yes or no, and the words that the layout has answered."""
    query = draft.query
    grouped = query.group_by or query.every
    years = {column.name for column in draft.glossary.years}
    in_time = query.every or years & set(query.group_by[:1])
    if query.compares:
        draft.take_all(COMPARING | Cue.SHARE | Cue.RATE, More, Trend)
    elif grouped:
        if share := draft.first(Cue.SHARE) if not draft.says(Cue.CHANGE, Trend) else None:
            draft.take(share)
            draft.set(share=True)
        if in_time and draft.first(Cue.RUNNING):
            draft.set(series="running")
        elif in_time and draft.says(Cue.CHANGE, Trend) and _asks_each_change(draft):
            draft.set(series="change")
        draft.take_all(Cue.COMPARE | Cue.LIST | Cue.VERSUS)
        if in_time:
            draft.take_all(Cue.RUNNING | Cue.CHANGE | Cue.SHARE, Trend)
    elif draft.glossary.table.date and (running := draft.first(Cue.RUNNING)):
        draft.take(running)
        draft.set(every="day", series="running")
    if draft.is_question_of_fact and not query.whether:
        _whether(draft)


def _asks_each_change(draft: Draft) -> bool:
    stepwise = draft.says(Cue.STEPWISE | Cue.YEAR_ON_YEAR | Cue.SHARE)
    return stepwise or (draft.says(Trend) and draft.says(Every, Cue.BY | Cue.PER | Cue.EACH))


def _whether(draft: Draft) -> None:
    query = draft.query
    spent = draft.glossary.table.money_out
    negative = bool(spent and spent.negative and query.column == spent.name)
    said = [s for t in draft.terms for s in t.senses if isinstance(s, More | Trend)]
    if query.compares and len(said) == 1 and not query.group_by and not draft.says(Cue.OR):
        rises = said[0].op == ">" if isinstance(said[0], More) else said[0].order == "highest"
        draft.set(whether=Threshold(op=">" if rises != negative else "<", value=0))
    elif query.part and draft.after(draft.terms[0], SOFT & ~Cue.FILLER).has(Cue.ALL):
        draft.set(whether=Threshold(op="=", value=100))
    elif query.operation == "count" and not (query.figures or query.group_by or query.compares):
        draft.set(whether=Threshold(op=">", value=0))
