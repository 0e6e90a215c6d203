"""Choose what kind of query a question is, and put its parts together."""

from collections.abc import Sequence

from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import COMPARING, Cue
from truthdeck.core.chat.linking.senses import (
    DAY,
    Clock,
    Computed,
    Currency,
    Every,
    Hint,
    Measure,
    More,
    Number,
    Operation,
    Physical,
    Rank,
    Ranks,
    Record,
    Unit,
)
from truthdeck.core.chat.linking.terms import senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.planning import row_questions
from truthdeck.core.chat.planning.counts import COUNT, counted
from truthdeck.core.chat.planning.grouping import label_for
from truthdeck.core.chat.planning.measures import (
    any_column,
    figure_of,
    implied_column,
    in_own_unit,
    money_side,
)
from truthdeck.core.chat.planning.order_and_series import settle_order, settle_steps
from truthdeck.core.chat.planning.query_draft import Draft
from truthdeck.core.chat.planning.row_conditions import present
from truthdeck.core.tables.query.parts import (
    Aggregate,
    Arithmetic,
    Formula,
    Total,
    columns_in,
    totals_in,
)
from truthdeck.core.tables.query.plan import Figure, Threshold
from truthdeck.core.tables.query.selection import GRAINS
from truthdeck.core.tables.schema import Column

Having = Sequence[tuple[Figure, Threshold]]

_OWN_GROUPING = {"group_by": (), "every": None, "having": (), "within": (), "series": None}
_MANY = 20
_WANTS_FIGURE = (Cue.HOW_MUCH | Cue.TOGETHER, Operation, Currency, Clock, Physical)


def lay_out(draft: Draft, having: Having) -> None:
    if not having and row_questions.wants_rows(draft):
        row_questions.list_rows(draft)
        return
    subjects = _subjects(draft, having)
    operation = _loose_operation(draft)
    figures = _figures(draft, operation, having, bool(subjects))
    with_per = [_with_per(draft, figure, operation) for figure in figures]
    if all(isinstance(figure, Total) and figure.per for figure in with_per):
        figures = with_per
    inner = {total.per for figure in figures for total in totals_in(figure)}
    keys = list(dict.fromkeys((*(key for key in draft.groups if key not in inner), *subjects)))
    if keys:
        draft.set(**_OWN_GROUPING, share=False)
        if not (draft.ranking or draft.says(Cue.WHICH | Cue.WHO)):
            draft.set(order=None, limit=None, order_by="value")
        grains = [key for key in keys if key in GRAINS and draft.glossary.table.date]
        if len(grains) > 1 and {"weekday", "hour"}.isdisjoint(grains):
            # `Year and month` is months, and so is `per month by order date`.
            kept = min((g for g in grains if g != "day"), key=GRAINS.index)
            keys, grains = [key for key in keys if key == kept or key not in grains], [kept]
        draft.set(group_by=tuple(k for k in keys if k not in grains[-1:]), every=None)
        draft.set(every=grains[-1] if grains else None)
    figures = _thresholds(draft, figures, having)
    if figures:
        _set_figures(draft, [*figures, *in_own_unit(draft, figures)])
    settle_order(draft, subjects)
    settle_steps(draft)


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
    if ranking and any(
        c is column and draft.before(t, Number) is ranking.term and t.plural for t, c in draft.asked
    ):
        return ranking.key not in (None, column.name)  # `The top 3 sizes by sales`.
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


def _figures(
    draft: Draft, operation: Aggregate | None, having: Having, has_subject: bool
) -> list[Figure]:
    """Empty where a follow-up keeps the figures of the question before."""
    named: list[Column | Formula] = [column for _, column in draft.asked]
    named += (term[Computed].formula for term in draft.find(Computed))
    draft.take_all(Computed)
    figures = [*draft.figures, *(figure_of(draft, each, operation) for each in named)]
    figures[:0] = _ranked_figure(draft, figures, operation)
    if not figures and not having:
        figures = _implied(draft, operation, has_subject)
    if draft.quotient and figures and isinstance(figures[0], Total):
        left, right = (figures[0].model_copy(update={"filters": (c,)}) for c in draft.quotient)
        op: Arithmetic = "%" if draft.says(Cue.SHARE) else "/"
        figures = [left, right, Formula(left=left, op=op, right=right)]
        draft.take_all(Cue.SHARE | Cue.RATIO)
    elif (
        len(named) == len(figures) == 2
        and not draft.query.compares
        and draft.first(COMPARING, More)
    ):
        figures.append(
            Formula(left=figures[0], op="-", right=figures[1])
        )  # `Revenue against cost`.
        draft.take_all(COMPARING, More)
    return list(dict.fromkeys(figures))


def _ranked_figure(
    draft: Draft, figures: list[Figure], operation: Aggregate | None
) -> list[Figure]:
    """The figure that groups are ranked by, which goes first."""
    key = draft.ranking.key if draft.ranking else None
    if not (draft.ranking and key) or isinstance(key, float):
        return []
    if isinstance(key, Total) or (isinstance(key, Formula) and any(totals_in(key))):
        return [key]
    subject = draft.glossary.table.column(key) if isinstance(key, str) else key
    if key in draft.groups or (isinstance(subject, Column) and not subject.numeric):
        draft.ranking.by_label = True
        return [] if figures else [COUNT]
    stated = [each for each in figures if isinstance(each, Total) and each.column == key]
    return [stated[0] if stated and not operation else figure_of(draft, subject, operation)]


def _loose_operation(draft: Draft) -> Aggregate | None:
    """One that stands apart from its column: `on average`, `in total`, `per entry`, `a week`."""
    stated = [term[Operation].name for term in draft.find(Operation)]
    per_row = [t for t in draft.find(Cue.PER) if draft.after(t, Cue.SINGLE).has(Cue.ROWS, Named)]
    draft.take(*per_row, *draft.find(Operation))
    if averaged := [name for name in stated if name != "sum"]:
        return averaged[0]
    habits = (t for t in draft.terms if t.has(Cue.ONE) and t in draft.taken)
    if per_row or (any(draft.after(t).has(Unit) for t in habits) and not draft.says(Test, Rank)):
        return "average"
    adds_up = all(column.role == "measure" for _, column in draft.asked)  # `The overall rating`.
    together = draft.says(Cue.TOGETHER) and adds_up and not draft.says(Rank)
    return "sum" if stated or together else None


def _implied(draft: Draft, operation: Aggregate | None, has_subject: bool) -> list[Figure]:
    """No figure is stated. A noun for the rows counts them; otherwise a column is measured."""
    rank = draft.ranking.rank if draft.ranking else None
    rows = next((term for term in draft.find(Cue.ROWS) if not term.has(Measure)), None)
    if days := next((term for term in draft.find(DAY) if term.plural), None):
        draft.take(days)
        return [counted(draft, days)]
    adjectives: list[More | Rank] = [*senses_of(draft.terms, More), *filter(None, [rank])]
    pointed = draft.says(Hint) or any(adjective.columns for adjective in adjectives)
    if draft.earlier and draft.earlier.operation != "list" and not (rows or pointed):
        own = (each for each in draft.earlier.wanted if isinstance(each, Total) and each.column)
        return [
            each.model_copy(update={"operation": operation, "per": None})
            for each in own
            if operation
        ]
    wants_figure = bool(
        operation or draft.says(*_WANTS_FIGURE) or (rank and rank.of is Ranks.VALUES)
    )
    if rank and rank.concepts and not rank.columns:  # `The busiest zone`.
        return [COUNT]
    if any(term.text.lower() == "rate" for term in draft.terms) and draft.query.part:
        return [COUNT]
    if rows and (not wants_figure or _counts_rows(draft, operation)):
        return [counted(draft, rows) if rows.has(Record) else COUNT]
    only_named = has_subject and not (wants_figure or pointed or draft.query.period or rank)
    if only_named or (draft.is_question_of_fact and not (draft.query.compares or rank)):
        return [COUNT]
    must = operation or (wants_figure and not has_subject)
    column = any_column(draft) if must else implied_column(draft)
    return [figure_of(draft, column, operation) if column else COUNT]


def _counts_rows(draft: Draft, operation: Aggregate | None) -> bool:
    """`Total orders` and `average orders per month` do. A statement's `total payments` do not."""
    if operation != "sum":
        return bool(operation and draft.groups and draft.says(Cue.PER | Cue.ONE, Every))
    of_events = draft.glossary.first("quantity", "duration") or not draft.glossary.main
    is_valued = any(term.text in ("value", "amount") for term in draft.terms)
    return bool(of_events) and not (is_valued or draft.says(Cue.HOW_MUCH, Hint, Currency))


def _with_per(draft: Draft, figure: Figure, operation: Aggregate | None) -> Figure:
    """`Average hours per month` is one figure; `average price per month` is one for each month."""
    if not isinstance(figure, Total):
        return figure
    glossary = draft.glossary
    grains = [key for key in draft.groups if key in GRAINS and key not in ("weekday", "hour")]
    if figure == COUNT and operation not in (None, "sum") and draft.groups:
        return Total(operation=operation or "average", per=(grains or draft.groups)[-1])
    adds_up = all(glossary.adds_up(glossary.table.column(name)) for name in columns_in(figure))
    if figure.operation in ("sum", "count", "distinct") or not adds_up:
        return figure
    averages = figure.operation in ("average", "median")
    records = [record.column.name for record in senses_of(draft.terms, Record) if averages]
    # `Average revenue per customer` is one figure too, where there are many customers.
    labels = (glossary.table.column(key) for key in draft.groups if key not in GRAINS)
    many = [column.name for column in labels if averages and len(column.values) > _MANY]
    of_rows = any(term.has(Cue.ROWS) and not term.has(Measure) for term in draft.terms)
    is_series = any(term.has(Every) and " " in term.text for term in draft.terms)  # `Year by year`.
    each = not draft.says(Cue.PER | Cue.ONE, Every) or of_rows or is_series
    per = next(iter(records or ([] if each else grains or many)), None)
    return figure.model_copy(update={"per": per})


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
