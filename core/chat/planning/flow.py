"""Where one column holds both income and spending, `spent` keeps only what went out."""

from collections.abc import Iterator
from dataclasses import replace

from truthdeck.core.chat.linking.terms import senses_of
from truthdeck.core.chat.planning.draft import Draft
from truthdeck.core.tables.query import Filter


def settle_flow(draft: Draft) -> Iterator[Draft]:
    flows = sorted(set(senses_of(draft.terms, "flow")))
    if not flows or not draft.glossary.two_way:
        yield draft
    elif any(variant.get("flow") for variant in draft.variants):
        own = [_flowing(draft, variant.get("flow")).get("filters") for variant in draft.variants]
        variants = (
            {**each, "filters": kept} for each, kept in zip(draft.variants, own, strict=True)
        )
        yield replace(draft, variants=tuple(variants))
    else:
        unsure = draft.doubting("money in or money out could be meant" * (len(flows) > 1))
        yield from (_flowing(unsure, flow) for flow in flows)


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
