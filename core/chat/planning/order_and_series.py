"""What is done with the figures: their order, shares, series, and a yes or no."""

from truthdeck.core.chat.linking.cues import COMPARING, SOFT, Cue
from truthdeck.core.chat.linking.senses import Every, Measure, More, Ranks, Trend
from truthdeck.core.chat.linking.terms import senses_of
from truthdeck.core.chat.planning.query_draft import Draft
from truthdeck.core.tables.query.parts import Filter, Total
from truthdeck.core.tables.query.plan import Order, Threshold

_REVERSED: dict[Order, Order] = {"highest": "lowest", "lowest": "highest"}


def settle_order(draft: Draft, subjects: list[str]) -> None:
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
    elif ranking and (ranking.by_label or (ranking.sorts and draft.says(Cue.ALPHABETICAL))):
        draft.set(order_by="label", order=order or "lowest")
        return
    elif ranking and ranking.rank.of is Ranks.DATES:
        draft.set(order_by="label")
    if order or ranking or (negative and not query.every and not query.order):
        order = order or "highest"
        draft.set(order=_REVERSED[order] if negative else order)
    if ranking and not ranking.sorts:
        draft.set(limit=ranking.limit or _usual_limit(draft))
        blank = (
            c
            for c in draft.glossary.columns
            if c.name in subjects and c.filled < draft.glossary.table.rows
        )
        if query.limit is None and not (query.share or query.part):  # No name is not the top name.
            draft.set(
                filters=(*query.filters, *(Filter(column=c.name, op="not_empty") for c in blank))
            )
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


def settle_steps(draft: Draft) -> None:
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
        _with_extreme(draft)


def _with_extreme(draft: Draft) -> None:
    """`Is any over 35` is answered with how many are, and with the highest there is."""
    filters = draft.query.filters
    bounds = [f for f in filters if isinstance(f, Filter) and f.op[0] in "<>" and f.values]
    numbers = [f for f in bounds if isinstance(f.values[0], float) and f.values[0]]
    if len(numbers) == 1:
        (bound,) = numbers
        extreme = Total(operation="max" if bound.op[0] == ">" else "min", column=bound.column)
        others = tuple(each for each in filters if each is not bound)
        count = Total(operation="count", filters=(bound,))
        draft.set(operation="sum", figures=(count, extreme), filters=others)
