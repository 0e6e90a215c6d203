"""What the rows are grouped by."""

from truthdeck.core.chat.linking.columns import is_unique
from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import LISTING, SOFT, Cue
from truthdeck.core.chat.linking.senses import (
    DAY,
    Clock,
    Dated,
    Every,
    Field,
    Hint,
    Label,
    Measure,
    Operation,
    Record,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term, is_exact, senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.planning.query_draft import Draft
from truthdeck.core.tables.schema import Column

_PRONOUNS = {
    Cue.WHO: ("person", "customer", "payee"),
    Cue.WHERE: (
        "payee",
        "store",
        "region",
        "city",
        "country",
        "destination",
        "category",
        "project",
    ),
    Cue.WHICH: ("project", "category", "product", "task"),
}
"""The concepts that a question word may ask for, the likeliest first."""
_BY = Cue.BY | Cue.EACH | Cue.PER
_KEYS = (Field, Unit, Record, Clock(1))


def settle_groups(draft: Draft) -> None:
    """`By project`, `for each client and month`, `monthly`, `hours a week`."""
    for cue in draft.find(_BY | Cue.BY_LAST | Cue.ONE, Every, Cue.YEAR_ON_YEAR):
        term = draft.before(cue) if cue.has(Cue.BY_LAST) else _key_after(draft, cue)
        if cue.has(Every("day")) and draft.before(cue).has(Operation) and _is_daily(draft):
            draft.take(cue)  # `The average daily high`.
        elif cue.has(Every, Cue.YEAR_ON_YEAR):
            keys = _grain_keys(draft, cue.get(Every) or "year")
            draft.groups += keys
            draft.take(cue if keys else None)
        elif cue.has(Cue.EACH) and draft.says(Cue.TOGETHER) and draft.says(Cue.BUT | Cue.EXCEPT):
            draft.take(cue, term)  # `Every channel but one, added together`.
        elif (
            cue.text == "by"
            and term.plural
            and draft.before(cue, Cue.IN).text.endswith("ed")
            and draft.says(Cue.COPULA)
        ):
            draft.take(cue, term if term.has(Cue.ROWS) else None)  # `Are taken by students`.
        elif not cue.has(Cue.ONE) or (
            term.has(Unit) and draft.before(cue).has(Measure, Hint, Cue.ROWS)
        ):
            _group_by(draft, cue, term)


def _is_daily(draft: Draft) -> bool:
    """Whether each row is a day, and the question's figures are no amounts."""
    table = draft.glossary.table
    first, last = table.date_range or (None, None)
    is_daily = first and last and table.rows == (last - first).days + 1
    figures = [*(each.column for each in senses_of(draft.terms, Measure)), *draft.hinted()]
    return bool(is_daily and figures) and not draft.glossary.adds_up(figures[0])


def _group_by(draft: Draft, cue: Term, term: Term) -> None:
    has_figure = draft.says(Operation, Cue.COUNT) or draft.extremes
    if cue.has(Cue.EACH | Cue.BY) and term.has(Cue.TITLE) and has_figure:
        _group_by_row(draft, cue, term)
    while draft.is_free(term, *_KEYS) and (keys := keys_of(draft, term)):
        draft.groups += keys
        draft.take(cue, term, *draft.between(cue, term))
        joint = draft.after(term)
        term = draft.after(joint, _BY) if joint.has(LISTING) else NOTHING
        if term.has(Measure) or draft.after(term, SOFT).has(Named, Test):
            break


def _group_by_row(draft: Draft, cue: Term, noun: Term) -> None:
    """`The total for each manufacturer`, in the table of manufacturers."""
    name = draft.glossary.name_column
    repeats = noun.has(Label) and noun[Label].exact and not is_unique(noun[Label].column)
    if name and is_unique(name) and not (noun.plural or repeats or draft.after(noun).has(Field)):
        draft.groups.append(name.name)
        draft.take(cue, noun)
    elif not noun.has(Field) and not noun.plural and not draft.after(noun).has(Field):
        # A table of stocks has many rows for each stock, so some label must tell them apart.
        labels = draft.glossary.table.labels
        if len(labels) == 1:
            draft.groups.append(labels[0].name)
            draft.take(cue, noun)
        elif cue.has(Cue.EACH) and draft.extremes:
            draft.rejected.add(noun)


def _key_after(draft: Draft, cue: Term) -> Term:
    term = draft.after(cue, Cue.SINGLE | Cue.DISTINCT | Cue.EACH)
    following = draft.after(term, Cue.KIND)
    if term.has(Cue.KIND) and not term.has(Field):
        return draft.after(term)
    modifies = (
        term.has(Cue.ROWS, Dated) and following.has(Label) and following.start == term.end + 1
    )
    return following if modifies else term


def keys_of(draft: Draft, term: Term) -> list[str]:
    """The column or the grain that a term groups by. Empty if it only names the rows."""
    glossary = draft.glossary
    if record := term.get(Record):
        return [record.column.name]
    # A column called Month, or a Day that holds weekdays, is meant before the calendar.
    literal = term.has(Label, Measure) and is_exact(term)
    is_weekday = term.has(DAY) and bool(glossary.weekdays) and not draft.before(term).has(Cue.PER)
    literal = literal and (not glossary.table.date or is_weekday)
    if (
        term.has(Unit, Clock(1))
        and not literal
        and (keys := _grain_keys(draft, term.get(Unit) or "hour"))
    ):
        return keys
    if not term.has(Field):
        return []
    column = draft.column_of(term, Label if term.has(Label) else Field)
    if term.has(Cue.ROWS) and (is_unique(column) or not term.has(Label)):
        return []
    return [column.grain if column is glossary.table.date else column.name]


def _grain_keys(draft: Draft, grain: str) -> list[str]:
    """A grain of time, or the column that stands for it in a table with no dates."""
    glossary = draft.glossary
    if glossary.table.date:
        return [] if grain == "half" or (grain == "hour" and not glossary.times) else [grain]
    if grain == "year":
        return [column.name for column in glossary.years[:1]]
    named = {"month": glossary.months, "weekday": glossary.weekdays, "day": glossary.weekdays}
    return [str(each.column) for each in named.get(grain, {}).values()][:1]


def label_for(draft: Draft, pronoun: Cue) -> Column | None:
    """The column that `who`, `where` or `what` asks for."""
    glossary = draft.glossary
    free = [c for c in glossary.table.labels if not draft.is_pinned(c) and len(c.values) > 1]
    hinted = [c for c in draft.hinted() if c in free]
    fitting = [c for concept in _PRONOUNS[pronoun] for c in glossary.about(concept)]
    if pronoun is not Cue.WHERE and (title := draft.first(Cue.TITLE)):
        fitting += glossary.holding(title.text)  # `Which guests`, with a column Guest List.
    name = glossary.name_column
    if name and pronoun is not Cue.WHERE and is_unique(name) and not draft.is_pinned(name):
        fitting.append(name)
    usable = (c for c in (*hinted, *fitting) if c in free or (c is name and not draft.is_pinned(c)))
    if column := next(usable, None):
        return column
    return draft.choose(free, "more than one column could be meant") if free else None
