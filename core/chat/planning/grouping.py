"""What the rows are grouped by."""

from collections.abc import Iterator, Sequence
from typing import Any

from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.draft import RANKS, UNLIKELY, Draft, is_plural
from truthdeck.core.tables.schema import Column

_PRONOUNS = {
    "who": ("person", "customer", "payee"),
    "where": ("payee", "store", "region", "city", "country", "category", "project"),
    "which": ("project", "category", "product", "task"),
}
"""The concepts that a question word may ask for, the likeliest first."""
_GRAINS = ("per_unit", "habit", "every", "unit")
_OFFERED = 5


def settle_groups(draft: Draft) -> Iterator[Draft]:
    """`By project`, `per client and task`."""
    if draft.says("together"):  # `Every channel, added together`.
        draft = draft.taking(*(term for term in draft.find("spanning") if term.has("groups")))
    terms = draft.find("groups")
    drafts = [_regrouped(draft).taking(*terms) if terms else draft]
    for columns in (columns for term in terms for columns in term.senses["groups"]):
        drafts = [new for each in drafts for new in _grouped(each, columns)]
    yield from drafts


def _regrouped(draft: Draft) -> Draft:
    """A follow-up's grouping replaces the one before. `And which project?` keeps the ranking."""
    fresh: dict[str, Any] = {"group_by": (), "every": None, "having": (), "per": None}
    fresh |= {} if draft.says("which", "who") else {"limit": None, "order": None}
    stale = {name: value for name, value in fresh.items() if draft.inherits(name)}
    return draft.taking(**stale)


def _grouped(draft: Draft, columns: Sequence[Column]) -> Iterator[Draft]:
    varied = [column for column in columns if len(column.values) != 1] or columns[:1]
    if len(varied) > 1:
        draft = draft.doubting("more than one column could be meant for the grouping")
    for column in varied[:_OFFERED]:
        yield draft.taking(group_by=tuple(dict.fromkeys((*draft.get("group_by"), column.name))))


def settle_dimensions(draft: Draft) -> Iterator[Draft]:
    """A column that is only named: `which project`, `how many clients`, `all customers`."""
    drafts = [draft]
    for term in draft.find("dimension"):
        drafts = [new for each in drafts for new in _named_column(each, term)]
    yield from drafts


def _named_column(draft: Draft, term: Term) -> Iterator[Draft]:
    columns, taken = term.senses["dimension"], draft.taking(term)
    names = {column.name for column in columns}
    before = draft.before(term, ("glue", "distinct", "all"))
    asked = _is_asked_for(draft, term)
    if term.has("measure", "rows", "hint") and not asked:  # `Items` is mostly a quantity.
        yield draft
    elif (
        before.has("count") or draft.after(term).has("count") or draft.before(term).has("distinct")
    ):
        if draft.says("test"):  # `How many clients had over 10 hours` lists them.
            yield from _grouped(taken.taking("count"), columns)
        else:
            yield taken.taking("count", "distinct", operation="distinct", column=columns[0].name)
    elif draft.before(term).has("all") and not asked:
        yield taken.taking(filters=draft.filters_but(names, inherited=True))
    elif (draft.is_pinned(names) and not asked) or draft.is_one_row:
        yield taken
    elif before.has("most") and is_plural(term) and _is_possession(draft, term):
        yield taken.taking(operation="distinct", column=columns[0].name)
    elif asked:
        yield from _grouped(_regrouped(taken), columns) if not draft.is_pinned(names) else [taken]
    elif _only_describes(draft, term):
        yield taken
        yield from (each.taking(weight=UNLIKELY) for each in _grouped(taken, columns))
    elif draft.before(term, ()).has(
        "it", "this", "same"
    ):  # Which one `that client` is, is unknown.
        yield draft
    else:
        yield from _grouped(_regrouped(taken), columns)


def _only_describes(draft: Draft, term: Term) -> bool:
    """`Corporate customers`, `the cost of goods` and `the team` ask for no grouping."""
    owned = draft.before(term).has("measure") and draft.before(term, ()).has("of")
    acts = draft.before(term).has("verb") and _asks_which(draft)  # `What topic do people raise`.
    return owned or acts or draft.before(term).has("names") or term.has("filler", "thing")


def _is_possession(draft: Draft, term: Term) -> bool:
    """`Who has the most clients` counts them, and `who are the top clients` does not."""
    owner = _asks_which(draft) or (draft.says("who") and not draft.says("copula"))
    return owner and not term.has("measure", "rows") and not draft.says("number")


def _asks_which(draft: Draft) -> bool:
    """Whether `which client`, say, has already given the grouping."""
    taken = (term for term in draft.terms if term.has("dimension") and term not in draft.left)
    return any(draft.before(term).has("which") for term in taken)


def _is_asked_for(draft: Draft, term: Term) -> bool:
    before = draft.before(term, ("glue", "number", "hint", "names", "all"))
    if draft.before(term).has("all") and draft.says(*RANKS, "compare") and not draft.earlier:
        return not draft.grouped and len(draft.find("dimension", "unit", "who")) == 1
    ranked = before.has(*RANKS) and not (term.has("measure") and draft.says("who", "which"))
    ranked |= draft.after(term).has("with") and draft.after(term, ("glue", "with")).has("most")
    return ranked or before.has("which", "show", "list") or draft.after(term).has("split")


def settle_grain(draft: Draft) -> Iterator[Draft]:
    """`By month`, `which week`, `how many days`."""
    terms, dates = draft.find(*_GRAINS), draft.glossary.table.date
    if not terms or not dates:
        yield draft
        return
    term, grain = terms[0], terms[0].sense(*_GRAINS)
    taken = draft.taking(*(each for each in terms if each.sense(*_GRAINS) == grain))
    before = draft.before(term, ("glue", "distinct", "hint"))
    series = draft.says(*RANKS, "test", "groups", "split", "operation", "list") or before.has(
        "which"
    )
    if term.has("unit") and before.has("count") and not draft.says("test"):
        column = draft.get("date_column") or dates.name
        days = taken.taking("count", "distinct", operation="distinct", column=column)
        yield days if grain == "day" and not draft.before(term, ()).has("whole") else draft
    elif grain == "half" or (term.has("unit") and not series) or _is_one_period(draft, term):
        yield draft
    else:
        taken = taken.taking(before) if before.has("count") else taken
        yield (taken if draft.says("groups") else _regrouped(taken)).taking(every=grain)


def _is_one_period(draft: Draft, term: Term) -> bool:
    """`In the week of the launch` names a week that nothing has dated."""
    within = term.has("unit") and draft.before(term).has("during") and not is_plural(term)
    return within and draft.first("operation") == "sum" and not draft.says(*RANKS, "test")


def settle_pronouns(draft: Draft) -> Iterator[Draft]:
    """`Who worked most` and `what did I spend most on` name no column, yet ask for one."""
    of_rows = draft.says("number", "single") and draft.says("rows")
    of_totals = draft.says("most", "commonest") and not of_rows
    ranked = of_totals or (draft.says(*RANKS) and not draft.says("rows"))
    asking = next((kind for kind in ("who", "where") if draft.find(kind)), None)
    if draft.grouped:
        yield draft.taking("who", "when", "where")
    elif draft.get("against") and of_totals and draft.says("which") and draft.says("change"):
        yield from _any_label(draft, "which")
    elif of_totals and any(draft.before(t).has("which") for t in draft.terms if t.has("dated")):
        yield draft.taking(every="day")
    elif draft.compared and not (asking and ranked and draft.get("against")):
        yield draft.taking("who")
    elif (record := draft.first("record")) and draft.says(*RANKS):
        yield draft.taking(group_by=(record.name,))
    elif draft.find("when") and of_totals:
        unsure = draft.doubting("a day, a week or a month could be meant")
        yield from (unsure.taking("when", every=grain) for grain in ("month", "week", "day"))
    elif asking and (ranked or not draft.says("latest", *RANKS)) and not draft.is_one_row:
        yield from _any_label(draft, asking)
    elif of_totals or _asks_what_on(draft) or (draft.find("split") and not draft.says("names")):
        yield from _any_label(draft, "which")
    else:
        yield draft


def _asks_what_on(draft: Draft) -> bool:
    """`What did I work on last week`: the question word is what `on` lacks."""
    following = (draft.after(term) for term in draft.find("on"))
    dangling = any(not term.text or term.has("period", "shift", "in") for term in following)
    return (dangling or draft.says("what_on")) and draft.says("which") and draft.says("hint")


def _any_label(draft: Draft, pronoun: str) -> Iterator[Draft]:
    labels = draft.glossary.table.labels
    free = [c for c in labels if not draft.is_pinned({c.name}) and len(c.values) > 1]
    fitting = (c for concept in _PRONOUNS[pronoun] for c in draft.glossary.about(concept))
    if column := next((column for column in fitting if column in free), None):
        yield from _grouped(draft.taking(pronoun), (column,))
    elif free:
        yield from _grouped(draft.taking(pronoun), free)
    else:
        yield draft
