"""Where one column holds both income and spending, `spent` keeps only what went out."""

from collections.abc import Iterator
from dataclasses import replace

from truthdeck.core.chat.linking.terms import senses_of
from truthdeck.core.chat.planning.draft import Draft
from truthdeck.core.tables.query.plan import Filter
from truthdeck.core.tables.schema import Column

_UNDIRECTED = "money in or money out could be meant"


def settle_flow(draft: Draft) -> Iterator[Draft]:
    nouns = [term for term in draft.terms if term.has("rows", "measure")]
    flows = sorted(set(senses_of(nouns, "flow") or senses_of(draft.terms, "flow")))
    side = draft.glossary.side(flows[0]) if len(flows) == 1 else None
    if side and len(draft.variants) == 1 and not _names_a_column(draft):
        draft = _on_side(draft, side)
    if side and draft.get("operation") != "sum":  # The rows of the other side hold zeros.
        used = Filter(column=side.name, op=">", values=(0,))
        yield draft if used in draft.get("filters") else draft.filtered(used)
    elif not flows and (draft.measured or _tests_any_amount(draft)) and not draft.earlier:
        yield from _either_side(draft)
    elif not flows or not draft.glossary.two_way:
        yield draft
    elif any(variant.get("flow") for variant in draft.variants):
        own = [_flowing(draft, variant.get("flow")).get("filters") for variant in draft.variants]
        variants = (
            {**each, "filters": kept} for each, kept in zip(draft.variants, own, strict=True)
        )
        yield replace(draft, variants=tuple(variants))
    else:
        unsure = draft.doubting(_UNDIRECTED * (len(flows) > 1))
        yield from (_flowing(unsure, flow) for flow in flows)


def _either_side(draft: Draft) -> Iterator[Draft]:
    """`How much on food`, of a statement with a column for each direction."""
    glossary = draft.glossary
    sides = [side for side in map(glossary.side, ("out", "in")) if side]
    used = [
        side
        for side in sides
        if glossary.count((*draft.get("filters"), Filter(column=side.name, op=">", values=(0,))))
    ]
    if draft.measured not in (*sides, None) or not used or _names_a_column(draft):
        yield draft
    else:
        unsure = draft.doubting(_UNDIRECTED * (len(used) > 1))
        yield from (_on_side(unsure, side) for side in used)


def _tests_any_amount(draft: Draft) -> bool:
    return any(len(test.columns or ()) != 1 for test in senses_of(draft.left, "test"))


def _names_a_column(draft: Draft) -> bool:
    return any(term.has("named") for term in draft.terms if term.has("measure"))


def _on_side(draft: Draft, side: Column) -> Draft:
    """Amounts, and thresholds on them, are those of this column and not of its opposite."""
    opposed = draft.measured and draft.measured in map(draft.glossary.side, ("out", "in"))
    return replace(draft.taking(column=side.name) if opposed else draft, side=side)


def _flowing(draft: Draft, flow: str | None) -> Draft:
    glossary = draft.glossary
    amounts = glossary.about("money")
    if not flow or not amounts or (draft.measured and draft.measured not in amounts):
        return draft
    amount = draft.measured or amounts[0]
    if glossary.signed(amount):
        wanted = Filter(column=amount.name, op="<" if flow == "out" else ">", values=(0,))
        draft = draft.noting(*["money going out is negative"] * (flow == "out"))
    elif label := glossary.direction(flow):
        wanted = Filter(column=label[0], values=(label[1],))
    else:
        return draft
    return draft.taking(filters=(*draft.filters_but([wanted.column]), wanted))


def is_negative(draft: Draft, column: str | None) -> bool:
    """Whether the column's amounts are spending with a minus sign, so that more is lower."""
    return bool(column) and Filter(column=column or "", op="<", values=(0,)) in draft.get("filters")
