"""What the rows are grouped by."""

from collections.abc import Iterator

from truthdeck.core.chat.linking.glossary import Columns
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.draft import Draft

RANKS = ("most", "largest", "longest", "dearest", "commonest", "sorted")
_PRONOUNS = {
    "who": ("person", "customer", "payee"),
    "where": ("payee", "region", "city", "country", "category", "project"),
    "which": ("project", "category", "product", "task"),
}
_OFFERED = 5


def settle_groups(draft: Draft) -> Iterator[Draft]:
    terms = draft.find("groups")
    drafts = [_regrouped(draft) if terms else draft]
    for columns in (columns for term in terms for columns in term.senses["groups"]):
        drafts = [new for each in drafts for new in _grouped(each.taking(*terms), columns)]
    yield from drafts


def _regrouped(draft: Draft) -> Draft:
    """A follow-up's grouping replaces the one before, and with it any ranking."""
    fresh = {"group_by": (), "every": None, "having": (), "limit": None, "order": None, "per": None}
    kept = {
        name: value for name, value in fresh.items() if draft.get(name) == draft.earlier.get(name)
    }
    return draft.taking(**kept) if draft.earlier else draft


def _grouped(draft: Draft, columns: Columns) -> Iterator[Draft]:
    varied = [column for column in columns if len(column.values) != 1] or list(columns)
    if len(varied) > 1:
        draft = draft.doubting("more than one column could be meant for the grouping")
    for column in varied[:_OFFERED]:
        yield draft.taking(group_by=tuple(dict.fromkeys((*draft.get("group_by"), column.name))))


def settle_dimensions(draft: Draft) -> Iterator[Draft]:
    """A column that is only named: `which project`, `how many clients`, `from customers`."""
    terms = [term for term in draft.find("dimension") if not _is_other_noun(draft, term)]
    if not terms:
        yield draft
        return
    term, columns = terms[0], terms[0].senses["dimension"]
    before, taken = draft.before(term, ("glue", "distinct", "all")), draft.taking(term)
    named = {each.column for each in draft.get("filters") if each.op == "is"}
    named |= {*draft.get("group_by"), draft.get("versus") and draft.get("versus").column}
    counting = (
        before.has("count") or draft.after(term).has("count") or draft.before(term).has("distinct")
    )
    if counting and not draft.says("test"):
        options = [taken.taking("count", "distinct", operation="distinct", column=columns[0].name)]
    elif named & {*(column.name for column in columns), *_ids(draft)}:
        options = [taken]
    elif before.has("names") and not _is_asked_for(draft, term):  # `Corporate customers`.
        options = [taken]
    elif counting:
        options = list(_grouped(taken.taking(before), columns))
    elif _is_asked_for(draft, term):
        options = list(_grouped(_regrouped(taken), columns))
    elif term.has("filler", "thing") or draft.before(term).has("all") or before.has("in"):
        options = (
            [taken] if term.has("filler", "thing") or draft.before(term).has("all") else [draft]
        )
        options += (each.taking(weight=0.3) for each in _grouped(taken, columns))
    else:
        options = list(_grouped(_regrouped(taken), columns))
    for option in options:
        yield from settle_dimensions(option) if term not in option.left else [option]


def _ids(draft: Draft) -> list[str]:
    return [column.name for column in draft.glossary.columns if column.role == "id"]


def _is_other_noun(draft: Draft, term: Term) -> bool:
    """`Items` and `sales` may also name a measure or the rows, and mostly do."""
    return term.has("measure", "rows", "hint") and not _is_asked_for(draft, term)


def _is_asked_for(draft: Draft, term: Term) -> bool:
    before = draft.before(term, ("glue", "number", "hint", "names"))
    ranked = before.has(*RANKS) and not (term.has("measure") and draft.says("who", "which"))
    return ranked or before.has("which", "show", "list") or draft.after(term).has("split")


def settle_grain(draft: Draft) -> Iterator[Draft]:
    terms = draft.find("per_unit", "every", "unit")
    if not terms or not draft.glossary.table.date:
        yield draft
        return
    term = terms[0]
    grain = next(term.senses[kind] for kind in ("per_unit", "every", "unit") if term.has(kind))
    taken = draft.taking(*(each for each in terms if grain in each.senses.values()))
    before = draft.before(term, ("glue", "distinct", "hint"))
    if term.has("unit") and before.has("count") and not draft.says("test"):
        dates = draft.get("date_column") or draft.glossary.table.date.name
        counted = taken.taking("count", "distinct", operation="distinct", column=dates)
        yield counted if grain == "day" else draft
    elif grain == "half" or (term.has("unit") and not _wants_series(draft)):
        yield draft
    else:
        taken = taken.taking(before) if before.has("count") else taken
        yield (taken if draft.says("groups") else _regrouped(taken)).taking(every=grain)


def _wants_series(draft: Draft) -> bool:
    return draft.says(*RANKS, "which", "test", "groups", "split", "operation", "list")


def settle_pronouns(draft: Draft) -> Iterator[Draft]:
    """`Who worked most` and `what did I spend most on` name no column, yet ask for one."""
    ranked = draft.says("most", "commonest", "sorted") or (
        draft.says(*RANKS) and not draft.says("rows")
    )
    record = draft.first("record")
    if record and draft.says(*RANKS) and not draft.grouped:
        yield draft.taking(group_by=(record.name,))
    elif draft.grouped or draft.compared:
        yield draft.taking("who", "when", "where") if draft.grouped else draft.taking("who")
    elif draft.find("when") and ranked:
        for grain in ("month", "week", "day"):
            yield draft.taking("when", every=grain).doubting(
                "a day, a week or a month could be meant"
            )
    elif draft.find("who", "where") and (ranked or not draft.says("latest", *RANKS)):
        kind = "who" if draft.find("who") else "where"
        yield from _any_label(draft, kind)
    elif draft.says("most", "commonest") and not (draft.says("number") and draft.says("rows")):
        yield from _any_label(draft, "which")
    elif draft.find("which") and draft.says("hint") and _ends_open(draft):
        yield from _any_label(draft, "which")
    elif any(
        not draft.before(term).has("every") for term in draft.find("split")
    ) and not draft.says("names"):
        yield from _any_label(draft, "which")
    else:
        yield draft


def _ends_open(draft: Draft) -> bool:
    """`What did I work on`: a preposition that nothing follows."""
    return any(
        draft.after(term).has("period", "shift", "in")
        and term.text == "on"
        or not draft.after(term).text
        for term in draft.find("in")
    )


def _any_label(draft: Draft, pronoun: str) -> Iterator[Draft]:
    fixed = {each.column for each in draft.get("filters") if each.op == "is"}
    free = [c for c in draft.glossary.table.labels if c.name not in fixed and len(c.values) > 1]
    concepts = (draft.glossary.about(concept) for concept in _PRONOUNS[pronoun])
    fitting = next(filter(None, ([c for c in each if c in free] for each in concepts)), [])
    if fitting:
        yield from _grouped(draft.taking(pronoun), (fitting[0],))
    elif free:
        unsure = draft.taking(pronoun).doubting("the question does not say what to group by")
        yield from _grouped(unsure, tuple(free))
    else:
        yield draft
