"""Thresholds, rankings and shares: what is done with the figures once they are chosen."""

from collections.abc import Iterator

from truthdeck.core.chat.linking.clauses import Test
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.draft import COMPARING, RANKS, Draft
from truthdeck.core.chat.planning.figures import is_negative
from truthdeck.core.tables.query import Filter, Relation, Threshold

_MIRRORED: dict[Relation, Relation] = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_REVERSED = {"highest": "lowest", "lowest": "highest"}
_SEVERAL = 5
"""How many rows `the largest expenses` lists."""


def settle_tests(draft: Draft) -> Iterator[Draft]:
    terms = draft.find("test")
    if not terms:
        yield draft
        return
    for option in _tested(draft, terms[0]):
        yield from settle_tests(option) if terms[0] not in option.left else [option]


def _tested(draft: Draft, term: Term) -> Iterator[Draft]:
    """`Over 6 hours` is said of each row, or of each group's figure."""
    test: Test = term.senses["test"]
    nouns = [t for t in draft.terms if t.has("rows", "dimension", "groups", "unit", "who")]
    subject = next((t for t in nouns[::-1] if t.start < term.start), None)
    counts_rows = test.columns is None and draft.after(term).has("rows")
    measured = [c.name for c in test.columns] if test.columns is not None else [draft.get("column")]
    of_groups = draft.grouped and (counts_rows or draft.get("column") in measured)
    about_rows = (
        bool(subject and subject.has("rows") and not subject.has("measure")) and not counts_rows
    )
    if of_groups and not about_rows:
        having = [Threshold(op=op, value=value) for op, value in _bounds(test, is_negative(draft))]
        yield draft.taking(term, having=tuple(having))
    if counts_rows:
        yield from [] if of_groups else [draft]
        return
    own = draft.get("tested") or draft.glossary.main
    columns = measured if any(measured) or test.columns is not None else [own.name] if own else []
    if not columns:
        yield draft
        return
    column = draft.get("column") if draft.get("column") in columns else columns[0]
    negative = Filter(column=column, op="<", values=(0,)) in draft.get("filters")
    wanted = [Filter(column=column, op=op, values=(v,)) for op, v in _bounds(test, negative)]
    kept = [
        f
        for f in draft.get("filters")
        if f not in draft.earlier.get("filters", ()) or f.column != column or f.values == (0,)
    ]
    measure = draft.glossary.table.column(column)
    unsigned = all(value > 0 for _, value in test.bounds) and not draft.says("flow", "names")
    if (
        unsigned
        and not of_groups
        and measure in draft.glossary.about("money")
        and draft.glossary.signed(measure)
    ):
        unsure = draft.doubting(
            "money going out is negative here, so either direction could be meant"
        )
        out = [Filter(column=column, op=op, values=(v,)) for op, v in _bounds(test, True)]
        yield from (unsure.taking(term, filters=(*kept, *each)) for each in (out, wanted))
    elif draft.find("share") and not draft.compared and not of_groups:
        yield draft.taking(term, "share", part=tuple(wanted))
    else:
        weight = 0.2 if of_groups and not about_rows else 1
        yield draft.taking(term, filters=(*kept, *wanted), weight=weight)


def _bounds(test: Test, negative: bool) -> list[tuple[Relation, float]]:
    if negative and all(value > 0 for _, value in test.bounds):
        return [(_MIRRORED.get(op, op), -value) for op, value in test.bounds]
    return list(test.bounds)


def settle_ranking(draft: Draft) -> Iterator[Draft]:
    listing = draft.get("operation") == "list"
    kinds = (*RANKS, *["latest"] * listing)
    ranks = draft.find(*kinds)
    trend = draft.first("change") if draft.compared and draft.get("group_by") else None
    if not ranks or not (draft.grouped or listing):
        yield draft
        return
    rank = next((term for term in ranks if not term.has("sorted")), ranks[0])
    order = next(rank.senses[kind] for kind in kinds if rank.has(kind))
    # `Top three by the most hours` says one thing twice. Two opposite ranks are two questions.
    same = [term for term in ranks if order in term.senses.values() or term.has("sorted")]
    if trend in _REVERSED:
        order = trend if order == "highest" else _REVERSED[trend]
    if is_negative(draft) and draft.get("column"):
        order = _REVERSED[order]
    by = "value" if not trend else "change" if draft.says("share") else "difference"
    number, limit = _limit(draft, rank)
    ranked = draft.taking(*same, *number, order=order, order_by=by, limit=limit)
    keys = len(draft.get("group_by")) + bool(draft.get("every"))
    if limit and keys > 1:
        ranked = ranked.doubting("it ranks over two groupings at once")
    elif trend is True:
        ranked = ranked.doubting("a change could be a rise or a fall")
    yield ranked
    if trend is True:
        yield ranked.taking(order=_REVERSED[order])


def _limit(draft: Draft, rank: Term) -> tuple[list[Term], int | None]:
    beside = [t for t in draft.find("number") if t.senses["number"] in range(1, 10_000)]
    nouns = ("dimension", "unit", "rows", *RANKS, "latest", "counter")
    beside = [t for t in beside if draft.after(t).has(*nouns) or draft.before(t).has(*nouns)]
    if beside:
        return beside[:1], int(beside[0].senses["number"])
    if rank.has("sorted"):
        return [], None
    if draft.earlier.get("limit") and not draft.says("dimension", "unit", "rows"):
        return [], draft.earlier["limit"]
    listing = draft.get("operation") == "list"
    kinds = ("rows",) if listing else ("dimension", "unit")
    plural = any(_is_plural(term.text) for term in draft.terms if term.has(*kinds))
    return [], 1 if not plural else _SEVERAL if listing else None


def _is_plural(word: str) -> bool:
    return word.lower().endswith(("s", "people")) and not word.lower().endswith(("ss", "us"))


def settle_layout(draft: Draft) -> Iterator[Draft]:
    """Takes the words that a comparison, a share or a series has answered."""
    if draft.compared:
        rising = draft.first("change")
        if rising in _REVERSED and draft.get("group_by") and not draft.get("order"):
            draft = draft.taking(
                order=_REVERSED[rising] if is_negative(draft) else rising, order_by="difference"
            )
        draft = draft.taking(*COMPARING, "share")
        draft = draft if draft.grouped else draft.taking(*RANKS[:3], "unit")
    elif draft.grouped:
        draft = draft.taking("compare", *["change"] * bool(draft.get("every")))
        if draft.find("share"):
            draft = draft.taking("share", share=True)
    if (
        is_negative(draft)
        and draft.get("group_by")
        and not (draft.get("order") or draft.get("every"))
    ):
        draft = draft.taking(order="lowest")
    if not draft.grouped and draft.get("operation") != "list":
        draft = draft.taking(order=None, limit=None, having=(), share=False)
    yield draft
