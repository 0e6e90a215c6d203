"""What is worked out, and of which column. Where the words leave that open, each way is offered."""

from collections.abc import Iterator
from dataclasses import replace

from truthdeck.core.chat.linking.glossary import Columns, unique
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.draft import RANKS, SECOND, UNLIKELY, Draft
from truthdeck.core.tables.query import Filter
from truthdeck.core.tables.schema import Column

_EXTREMES = ("largest", "longest", "dearest")


def settle_column(draft: Draft) -> Iterator[Draft]:
    """Sets `column` to the measure that is asked about, or to None where the rows are counted."""
    if draft.get("operation") == "distinct" and not draft.earlier:
        yield draft
        return
    draft = _units_read(draft)
    terms = [term for term in draft.find("measure") if not _counts_rows(draft, term)]
    if draft.find("often") or (draft.find("commonest") and not terms) or _counted(draft, terms):
        yield from _counting(draft)
    elif terms:
        yield from _named(draft, terms)
    elif draft.earlier and not draft.says("rows", "hint", "how_much"):
        yield draft
    else:
        yield from _implied(draft)


def _units_read(draft: Draft) -> Draft:
    """`In euros` and `how many minutes` name a measure by its unit."""
    left = []
    for term in draft.left:
        columns: Columns = ()
        if term.has("currency"):
            columns = draft.glossary.priced_in(term.senses["currency"])
        elif term.has("clock") and not term.has("measure"):
            columns = tuple(c for c in draft.glossary.table.measures if c.type == "duration")
            draft = draft.noting(*["durations are given in hours"] * (term.senses["clock"] > 1))
        left.append(replace(term, senses={"measure": columns}) if columns else term)
    return replace(draft, left=tuple(left))


def _counts_rows(draft: Draft, term: Term) -> bool:
    """`How many expenses` counts rows, though `expenses` names an amount too."""
    whole = term.senses["measure"][0] in draft.glossary.about("quantity")
    return term.has("rows") and not whole and _is_counted(draft, term)


def _is_counted(draft: Draft, term: Term) -> bool:
    before = draft.before(
        term, ("glue", "names", "distinct", "operation", "single", "fresh", "more")
    )
    return before.has("count") or draft.after(term).has("count")


def _counted(draft: Draft, measures: list[Term]) -> bool:
    if any(_is_counted(draft, term) for term in draft.find("rows") if term not in measures):
        return True
    return bool(draft.find("count")) and not measures


def _counting(draft: Draft) -> Iterator[Draft]:
    """`How many tents` are units in a table that has a quantity, and rows in any other."""
    nouns = [term for term in draft.find("measure") if term.has("rows")]
    taken = draft.taking("count", "often", *nouns)
    quantity = draft.glossary.about("quantity")
    of_things = quantity and not draft.says("rows", "often", "test")
    others = [term for term in taken.find("measure") if term not in nouns]
    if record := draft.first("record"):
        yield taken.taking(column=record.name, operation="distinct")
        return
    if others and draft.says("and"):  # `How many entries and how many hours`.
        stated = draft.first("operation") or "sum"
        each = [{"operation": stated, "column": term.senses["measure"][0].name} for term in others]
        yield taken.taking(*others, "operation", column=None, operation=None).varying([{}, *each])
        return
    if of_things:
        yield taken.taking(column=quantity[0].name, operation=None)
    yield taken.taking(column=None, operation=None, weight=SECOND if of_things else 1)


def _named(draft: Draft, terms: list[Term]) -> Iterator[Draft]:
    draft = draft.taking(
        "count",
        operation=None
        if draft.get("operation") in ("count", "distinct")
        else draft.get("operation"),
    )
    specific = [term for term in terms if not term.has("rows")] or terms
    shared = [
        c for c in specific[0].senses["measure"] if all(c in t.senses["measure"] for t in specific)
    ]
    joined = len(terms) > 1 and any(
        term.has("and", "comma", "versus", "than") for term in draft.between(terms[0], terms[-1])
    )
    if joined and (not shared or len({term.senses.get("flow") for term in terms}) > 1):
        each = [
            {"column": term.senses["measure"][0].name, "flow": term.senses.get("flow")}
            for term in terms
        ]
        first = draft.taking(*terms, column=each[0]["column"]).varying(each)
        yield first if draft.compared else first.taking("versus", "compare", "than", "more")
        return
    if not shared:  # In `sales volume`, the last word says what is measured.
        adjoining = len(specific) == 2 and not draft.between(*specific)
        shared = list(specific[-1 if adjoining else 0].senses["measure"])
        terms = terms if adjoining else [t for t in terms if t == specific[0] or t not in specific]
    hinted = [c for c in shared if any(c in term.senses["hint"] for term in draft.find("hint"))]
    shared = hinted or shared
    if len(shared) > 1 and all(_in_header(specific[0], column) for column in shared[:2]):
        draft = draft.doubting(
            f"“{specific[0].text}” could be {' or '.join(c.name for c in shared)}"
        )
    for at, column in enumerate(shared):
        yield _measuring(draft.taking(*terms), column, SECOND if at else 1)


def _in_header(term: Term, column: Column) -> bool:
    word, header = term.text.lower().removesuffix("s"), column.name.lower()
    return word in header and not term.has("named")


def _measuring(draft: Draft, column: Column, weight: float = 1) -> Draft:
    hints = [term for term in draft.find("hint") if column in term.senses["hint"]]
    operation = draft.get("operation")
    kept = None if operation in ("count", "distinct") else operation
    return draft.taking(*hints, column=column.name, operation=kept, weight=weight)


def _implied(draft: Draft) -> Iterator[Draft]:
    """No measure is named, so a verb, a threshold or the kind of table has to tell."""
    glossary = draft.glossary
    pointed = [c for term in draft.find("hint") for c in term.senses["hint"]]
    for kind, concepts in (("longest", ("duration",)), ("dearest", ("cost", "price", "money"))):
        pointed = [*glossary.first(*concepts), *pointed] if draft.find(kind) else pointed
    wants_figure = draft.says("how_much", *_EXTREMES) or (
        draft.says("operation")
        and (glossary.main or draft.first("operation") != "sum")
        and not (draft.get("every") and draft.says("rows"))
    )
    if (
        draft.says("rows")
        and not wants_figure
        and not (draft.says("number") and draft.says("most"))
    ):
        yield draft.taking(column=None, operation=None)
        if glossary.main and draft.grouped:
            yield _measuring(draft, glossary.main, SECOND)
        return
    tested = [c for term in draft.find("test") for c in term.senses["test"].columns or ()]
    columns = unique(pointed or tested or filter(None, [glossary.main]))
    if columns:
        for at, column in enumerate(columns[:2]):
            yield _measuring(draft, column, SECOND if at else 1)
    elif wants_figure and (
        numbers := [c for c in glossary.columns if c.role in ("measure", "rate")]
    ):
        unsure = (
            draft.doubting("the question does not say what to measure") if numbers[1:] else draft
        )
        yield from (_measuring(unsure, column) for column in numbers)
    else:
        yield draft.taking(column=None, operation=None)


def settle_operation(draft: Draft) -> Iterator[Draft]:
    column = draft.glossary.table.column(draft.get("column")) if draft.get("column") else None
    stated = list(dict.fromkeys(term.senses["operation"] for term in draft.find("operation")))
    averages = [operation for operation in stated if operation != "sum"]
    if draft.get("operation") == "distinct":
        yield draft.taking(*(["operation"] * (not averages)))
    elif (
        averages
        or draft.find("per_row")
        or (draft.says("habit") and not draft.says("test", *RANKS))
    ):
        yield from _averaged(draft, column, averages or ["average"])
    elif _lists(draft) and not draft.grouped and not draft.compared:
        yield from _listed(draft, column)
    elif column and draft.find(*_EXTREMES) and not draft.grouped:
        yield from _extreme(draft)
    elif draft.get("operation") and not stated:
        yield draft
    elif column is None:
        yield draft.taking("operation", operation="count", per=None)
        if not draft.says("count", "often", "operation", "share") and not draft.grouped:
            yield draft.taking(operation="list", weight=SECOND)
    else:
        yield from _unstated(draft.taking("operation", per=None), column, bool(stated))


def _averaged(draft: Draft, column: Column | None, operations: list[str]) -> Iterator[Draft]:
    """`Average hours per month` is one figure; `average price per month` is one for each month."""
    both = "sum" in (term.senses["operation"] for term in draft.find("operation")) and draft.says(
        "and"
    )
    taken = draft.taking("operation", "per_row", operation=operations[0], per=None)
    if both or operations[1:]:
        taken = taken.varying([{"operation": each} for each in (*["sum"] * both, *operations)])
    of_rows = draft.says("per_row") or (
        column and draft.says("rows") and not _rows_are_measure(draft)
    )
    adds_up = column is None or _adds_up(draft, column)
    grain, groups = draft.get("every"), draft.get("group_by")
    record = next((term.senses["record"] for term in draft.terms if term.has("record")), None)
    if record and column and adds_up:
        yield taken.taking(per=record.name, group_by=tuple(g for g in groups if g != record.name))
    elif not adds_up or of_rows or grain == "weekday":
        yield taken
    elif grain:
        by_period = any(
            term.text.lower().startswith(("by", "for each"))
            for term in draft.terms
            if term.has("per_unit")
        )
        yield taken.taking(per=grain, every=None, weight=SECOND if by_period and column else 1)
        if column:
            yield taken.taking(weight=1 if by_period else UNLIKELY)
    elif groups and (column is None or _is_id(draft, groups[-1])):
        yield taken.taking(per=groups[-1], group_by=groups[:-1])
    else:
        yield taken
        if groups and not draft.says(*RANKS):
            yield taken.taking(per=groups[-1], group_by=groups[:-1], weight=UNLIKELY)


def _is_id(draft: Draft, name: str) -> bool:
    return draft.glossary.is_record(draft.glossary.table.column(name))


def _rows_are_measure(draft: Draft) -> bool:
    return all(term.has("measure") for term in draft.terms if term.has("rows"))


def _adds_up(draft: Draft, column: Column) -> bool:
    apart = (*draft.glossary.about("wait"), *draft.glossary.about("rating"))
    return column.role == "measure" and column not in apart


def _lists(draft: Draft) -> bool:
    if draft.says("count", "often", "how_much", "share") or draft.find("operation"):
        return False
    if draft.find("list", "latest", "when") or draft.is_one_row:
        return True
    nouns = [term for term in draft.terms if term.has("rows")]
    if (
        not nouns
        or any(term.has("measure") and not term.has("rows") for term in draft.terms)
        and not draft.says(*RANKS)
    ):
        return False
    plain = any(not term.has("measure") for term in nouns)
    return draft.says(*RANKS, "test") or (plain and draft.says("show", "which"))


def _listed(draft: Draft, column: Column | None) -> Iterator[Draft]:
    ranked = column and draft.says(*RANKS)
    yield draft.taking(
        "list",
        "when",
        "who",
        "where",
        operation="list",
        column=column.name if column and ranked else None,
        per=None,
        tested=column,
    )
    if not draft.says("list", "when", "latest", "show", "which", *RANKS):
        yield draft.taking(
            operation="sum" if column and _adds_up(draft, column) else "count", weight=0.6
        )


def _extreme(draft: Draft) -> Iterator[Draft]:
    """The largest amount, or the row that has it."""
    rank = draft.find(*_EXTREMES)[0]
    order = next(rank.senses[kind] for kind in _EXTREMES if rank.has(kind))
    wants_row = (
        draft.says("who", "when", "where", "number")
        or draft.says("flow")
        and draft.glossary.two_way
    )
    if not wants_row:
        yield draft.taking(rank, operation="max" if order == "highest" else "min")
    if not draft.compared:
        yield draft.taking(
            "who", "when", "where", operation="list", weight=1 if wants_row else SECOND
        )


def _unstated(draft: Draft, column: Column, total: bool) -> Iterator[Draft]:
    if column in draft.glossary.about("balance") and not draft.grouped:
        yield draft.taking("end", "latest", operation="list", column=None, order="highest", limit=1)
    elif column.role != "measure":
        yield draft.taking(operation="average")
    elif total or draft.says("together", "share", "count"):
        yield draft.taking(operation="sum")
    else:
        usual, other = ("sum", "average") if _adds_up(draft, column) else ("average", "sum")
        yield draft.taking(operation=usual)
        yield draft.taking(operation=other, weight=UNLIKELY)


def settle_flow(draft: Draft) -> Iterator[Draft]:
    """Where one column holds both income and spending, `spent` keeps only what went out."""
    flows = {term.senses["flow"] for term in draft.terms if term.has("flow")}
    variants = [dict(variant) for variant in draft.variants]
    own = [variant.pop("flow", None) for variant in variants]
    if not draft.glossary.two_way:
        yield replace(draft, variants=tuple(variants))
    elif any(own):
        for variant, flow in zip(variants, own, strict=True):
            variant["filters"] = (
                _flowing(draft, flow).get("filters") if flow else draft.get("filters")
            )
        yield replace(draft, variants=tuple(variants))
    elif len(flows) > 1:
        yield from (
            _flowing(draft, flow).doubting("money in or money out could be meant")
            for flow in sorted(flows)
        )
    else:
        yield _flowing(draft, flows.pop()) if flows else draft


def _flowing(draft: Draft, flow: str) -> Draft:
    glossary = draft.glossary
    amount = glossary.about("money")[0]
    if draft.get("operation") in ("sum", "average") and draft.get("column") != amount.name:
        return draft
    if glossary.signed(amount):
        wanted = Filter(column=amount.name, op="<" if flow == "out" else ">", values=(0,))
        draft = draft.noting(*["money going out is negative"] * (flow == "out"))
    elif label := glossary.direction(flow):
        wanted = Filter(column=label[0], values=(label[1],))
    else:
        return draft
    others = [each for each in draft.get("filters") if each.column != wanted.column]
    return draft.taking(filters=(*others, wanted))


def is_negative(draft: Draft) -> bool:
    """Whether the amounts are spending with a minus sign, so that more of it is lower."""
    column = draft.get("column") or (draft.get("tested") and draft.get("tested").name)
    return Filter(column=column or "", op="<", values=(0,)) in draft.get("filters")
