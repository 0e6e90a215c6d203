"""What is done with the measure: a total, an average, an extreme, a count or a list of rows."""

from collections.abc import Iterator
from typing import Any

from truthdeck.core.chat.linking.glossary import identifies_rows
from truthdeck.core.chat.linking.terms import has, senses_of
from truthdeck.core.chat.planning.draft import EXTREMES, RANKS, SECOND, UNLIKELY, Draft
from truthdeck.core.tables.schema import Column

_ROW_WORDS = ("who", "when", "where")


def settle_operation(draft: Draft) -> Iterator[Draft]:
    column = draft.measured
    stated = list(dict.fromkeys(senses_of(draft.left, "operation")))
    usual = draft.find("per_row") or (draft.says("habit") and not draft.says("test", *RANKS))
    if draft.get("operation") == "distinct":
        yield draft.taking("operation") if stated == ["sum"] else draft
    elif draft.find("per_row") and draft.says("show", "list") and not (stated or draft.grouped):
        yield from _listed(draft.taking("per_row"), column)  # `Show each entry`.
    elif usual or set(stated) - {"sum"}:
        yield from _averaged(draft, column, stated)
    elif _wants_rows(draft) and not draft.grouped and not draft.compared:
        yield from _listed(draft, column)
    elif column and draft.find(*EXTREMES) and not draft.grouped:
        yield from _extreme(draft)
    elif draft.get("operation") and not stated:
        yield draft
    elif column:
        yield from _unstated(draft.taking("operation", per=None), column, bool(stated))
    else:
        yield draft.taking("operation", operation="count", per=None)
        if not draft.says("count", "often", "operation", "share") and not draft.grouped:
            yield draft.taking(operation="list", weight=SECOND)


def _averaged(draft: Draft, column: Column | None, stated: list[str]) -> Iterator[Draft]:
    """`Average hours per month` is one figure; `average price per month` is one for each month."""
    operation = next((each for each in stated if each != "sum"), "average")
    taken = draft.taking("operation", "per_row", operation=operation, per=None)
    if len(stated) > 1 and draft.says("and"):
        taken = taken.varying([{"operation": each} for each in stated])
    grain, groups = draft.get("every"), draft.get("group_by")
    records = [record.name for record in senses_of(draft.terms, "record")]
    records += (name for name in groups if identifies_rows(draft.glossary.table.column(name)))
    of_rows = any(term.has("per_row", "rows") and not term.has("measure") for term in draft.terms)
    if column and not draft.glossary.adds_up(column):
        yield taken
    elif column and records:  # `Average order value`, where an order takes several rows.
        yield taken.taking(per=records[0], group_by=tuple(g for g in groups if g not in records))
    elif (column and of_rows) or grain == "weekday":
        yield taken
    elif grain:
        series = column and has(draft.terms, "by_unit")
        yield taken.taking(per=grain, every=None, weight=SECOND if series else 1)
        yield from [taken] if series else []
    else:
        yield taken
        if groups and not draft.says(*RANKS):
            yield taken.taking(per=groups[-1], group_by=groups[:-1], weight=UNLIKELY)


def _wants_rows(draft: Draft) -> bool:
    if draft.says("count", "often", "how_much", "share") or draft.find("operation"):
        return False
    if draft.find("list", "latest", "when") or draft.is_one_row:
        return True
    nouns = [term for term in draft.terms if term.has("rows")]
    if nouns and draft.says(*RANKS):
        return True
    if draft.says("any") and draft.says("test") and not draft.says("measure"):
        return True  # `Anything over six hours?`
    if not nouns or any(term.has("measure") for term in draft.terms if term not in nouns):
        return False
    # `Show my expenses` may well mean their total, and `show the entries` cannot.
    return draft.says("test") or (draft.says("show", "which") and not has(nouns, "measure"))


def _listed(draft: Draft, column: Column | None) -> Iterator[Draft]:
    by = column.name if column and draft.says(*RANKS) else None
    yield draft.taking("list", *_ROW_WORDS, operation="list", column=by, per=None)
    if not draft.says("list", "when", "latest", "show", "which", *RANKS) and not draft.is_one_row:
        summed = column and draft.glossary.adds_up(column)
        yield draft.taking(operation="sum" if summed else "count", weight=SECOND)


def _extreme(draft: Draft) -> Iterator[Draft]:
    """The largest amount, or the row that has it."""
    ranks = draft.find(*EXTREMES)
    each: list[dict[str, Any]] = [
        {"operation": "max" if t.sense(*EXTREMES) == "highest" else "min"} for t in ranks
    ]
    signed = draft.says("flow") and draft.glossary.two_way
    wants_row = signed or draft.says("number", *_ROW_WORDS)
    if not wants_row:
        yield draft.taking(*ranks, **each[0]).varying(each)
    if not draft.compared:
        yield draft.taking(*_ROW_WORDS, operation="list", weight=1 if wants_row else SECOND)


def _unstated(draft: Draft, column: Column, total: bool) -> Iterator[Draft]:
    if column in draft.glossary.about("balance") and not draft.grouped:
        yield draft.taking("end", "latest", operation="list", column=None, order="highest", limit=1)
    elif column.role != "measure":
        yield draft.taking(operation="average")
    elif total or draft.says("together", "share", "count"):
        yield draft.taking(operation="sum")
    else:
        usual, other = ("sum", "average") if draft.glossary.adds_up(column) else ("average", "sum")
        yield draft.taking(operation=usual)
        yield draft.taking(operation=other, weight=UNLIKELY)
