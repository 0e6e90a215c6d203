"""Thresholds, rankings and shares: what is done with the figures once they are chosen."""

from collections.abc import Iterator

from truthdeck.core.chat.linking.clauses import Test
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.draft import COMPARING, RANKS, UNLIKELY, Draft, is_plural
from truthdeck.core.chat.planning.flow import is_negative
from truthdeck.core.tables.query.plan import Filter, Relation, Threshold
from truthdeck.core.tables.schema import Column

NESTED = "it ranks within two groupings at once, which takes two questions"
"""A doubt that a capable model can settle by chaining queries."""

_MIRRORED: dict[Relation, Relation] = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_REVERSED = {"highest": "lowest", "lowest": "highest"}
_SEVERAL = 5
"""How many rows `the largest expenses` lists."""


def settle_tests(draft: Draft) -> Iterator[Draft]:
    drafts = [draft]
    for term in draft.find("test"):
        drafts = [new for each in drafts for new in list(_tested(each, term)) or [each]]
    yield from drafts


def _tested(draft: Draft, term: Term) -> Iterator[Draft]:
    """`Over 6 hours` is said of each row, or of each group's figure."""
    test: Test = term.senses["test"]
    measured = draft.measured
    meant = measured or draft.side
    own = [meant or draft.glossary.main] if test.columns is None else test.columns
    column = meant if meant in own else next(iter(own), None)
    test = test.on(column) if column and not draft.after(term).has("rows") else test
    nouns = ("rows", "dimension", "groups", "unit", "who")
    subject = [t for t in draft.terms if t.start < term.start and t.has(*nouns)][-1:]
    about_rows = any(t.has("rows") and not t.has("measure") for t in subject)
    counts_rows = test.columns is None and draft.after(term).has("rows")
    fits_figure = measured is None if counts_rows else column == measured and not about_rows
    of_groups = draft.grouped and fits_figure
    if of_groups:
        bounds = _bounds(test, is_negative(draft, draft.get("column")))
        having = [*(() if draft.inherits("having") else draft.get("having") or ())]
        having += (Threshold(op=op, value=value) for op, value in bounds)
        yield draft.taking(term, having=tuple(having))
    if column and not counts_rows and not (of_groups and subject):
        yield from _on_rows(draft.taking(term, weight=UNLIKELY if of_groups else 1), test, column)


def _on_rows(draft: Draft, test: Test, column: Column) -> Iterator[Draft]:
    def filters(negative: bool) -> tuple[Filter, ...]:
        bounds = _bounds(test, negative)
        return tuple(Filter(column=column.name, op=op, values=(value,)) for op, value in bounds)

    stale = [
        f for f in draft.earlier.get("filters", ()) if f.column == column.name and any(f.values)
    ]
    draft = draft.taking(filters=tuple(f for f in draft.get("filters") if f not in stale))
    negative = is_negative(draft, column.name)
    undirected = not draft.says("flow") and filters(True) != filters(False) and not negative
    if undirected and column in draft.glossary.about("money") and draft.glossary.signed(column):
        unsure = draft.doubting("money going out is negative here, so either way could be meant")
        yield from (unsure.filtered(*filters(sign)) for sign in (True, False))
    elif draft.find("share") and not draft.compared:
        yield draft.taking("share", part=filters(negative))
    else:
        yield draft.filtered(*filters(negative))


def _bounds(test: Test, negative: bool) -> list[tuple[Relation, float]]:
    if negative and all(value > 0 for _, value in test.bounds):
        return [(_MIRRORED.get(op, op), -value) for op, value in test.bounds]
    return list(test.bounds)


def settle_ranking(draft: Draft) -> Iterator[Draft]:
    listing = draft.get("operation") == "list"
    kinds = (*RANKS, *["latest"] * listing)
    ranks = draft.find(*kinds)
    if not ranks or not (draft.grouped or listing):
        yield draft
        return
    rank = next((term for term in ranks if not term.has("sorted")), ranks[0])
    order = rank.sense(*kinds)
    # `Top three by the most hours` says one thing twice. Opposite ranks are two questions.
    same = [term for term in ranks if term.sense(*kinds) == order or term.has("sorted")]
    if rank.has("slack") and draft.get("every") and draft.get("operation") in ("sum", "count"):
        order = "lowest"  # The slowest month has the least, and the slowest ticket the most.
    if degree := draft.first("degree"):  # Japanese `最も時間が少ない` is `most`, `time`, `little`.
        order, same = degree, [*same, *draft.find("degree")]
    trend = draft.first("change") if draft.compared else None
    if trend in _REVERSED:
        order = trend if order == "highest" else _REVERSED[trend]
    if is_negative(draft, draft.get("column")):
        order = _REVERSED[order]
    by = "value" if not trend else "change" if draft.says("share") else "difference"
    number, limit = _limit(draft, rank)
    if (place := draft.before(rank, ())).has("ordinal") and not number and not place.has(*kinds):
        number, limit = [place], place.senses["ordinal"]
        draft = draft.noting(f"the {place.text} {rank.text} is number {limit} of these")
    ranked = draft.taking(*same, *number, order=order, order_by=by, limit=limit)
    if limit and len(draft.get("group_by")) + bool(draft.get("every")) > 1:
        yield ranked.doubting(NESTED)
    elif trend is True:
        unsure = ranked.doubting("a change could be a rise or a fall")
        yield from (unsure.taking(order=each) for each in _REVERSED)
    else:
        yield ranked


def _limit(draft: Draft, rank: Term) -> tuple[list[Term], int | None]:
    nouns = ("dimension", "unit", "rows")
    for term in draft.find("number"):
        beside = (draft.before(term), draft.after(term))
        ranked = any(each.has(*nouns, *RANKS, "latest", "counter") for each in beside)
        if ranked and term.senses["number"] in range(1, 10_000):
            return [term], int(term.senses["number"])
    if rank.has("sorted"):
        return [], None
    if draft.earlier.get("limit") and not draft.says(*nouns):
        return [], draft.earlier["limit"]
    listing = draft.get("operation") == "list"
    named = [term for term in draft.terms if term.has(*(nouns[2:] if listing else nouns[:2]))]
    named = [term for term in named if draft.before(term).has("which")] or named
    if not any(map(is_plural, named)):
        return [], 1
    return [], _SEVERAL if listing else None


def settle_layout(draft: Draft) -> Iterator[Draft]:
    """Takes the words that a comparison, a share or a series has answered."""
    negative = is_negative(draft, draft.get("column"))
    unordered = draft.get("group_by") and not draft.get("order") and not draft.get("every")
    if unordered and draft.compared and (trend := draft.first("change")) in _REVERSED:
        draft = draft.taking(order=_REVERSED[trend] if negative else trend, order_by="difference")
    elif unordered and negative:
        draft = draft.taking(order="lowest")
    if draft.compared:
        draft = draft.taking(*COMPARING, "share", *(() if draft.grouped else (*RANKS, "unit")))
    elif draft.grouped:
        draft = draft.taking("compare", "list", *["change"] * bool(draft.get("every")))
        draft = draft.taking("share", share=True) if draft.find("share") else draft
    draft = draft if draft.get("every") else draft.taking("running")
    if not draft.grouped and draft.get("operation") != "list":
        draft = draft.taking(order=None, limit=None, having=(), share=False)
    yield draft
