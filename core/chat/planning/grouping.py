"""What the rows are grouped by, and which columns a question only names."""

import re

from truthdeck.core.chat.linking.clauses import Test
from truthdeck.core.chat.linking.glossary import is_unique
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.senses import (
    SOFT,
    Clock,
    Cue,
    Dated,
    Every,
    Field,
    Hint,
    Label,
    Measure,
    Number,
    Operation,
    Rank,
    Record,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term
from truthdeck.core.chat.planning.conditions import present
from truthdeck.core.chat.planning.draft import Draft, Placed
from truthdeck.core.tables.query.parts import columns_in
from truthdeck.core.tables.schema import Column

_PRONOUNS = {
    Cue.WHO: ("person", "customer", "payee"),
    Cue.WHERE: ("payee", "store", "region", "city", "country", "category", "project"),
    Cue.WHICH: ("project", "category", "product", "task"),
}
"""The concepts that a question word may ask for, the likeliest first."""
_BY = Cue.BY | Cue.EACH | Cue.PER
_LISTING = Cue.AND | Cue.COMMA
_KEYS = (Field, Unit, Record, Clock(1))


def settle_groups(draft: Draft) -> None:
    """`By project`, `for each client and month`, `monthly`."""
    for cue in draft.find(_BY | Cue.BY_LAST | Cue.ONE, Every, Cue.YEAR_ON_YEAR):
        if cue.has(Every, Cue.YEAR_ON_YEAR):
            if add_grain(draft, cue.get(Every) or "year"):
                draft.take(cue)
            continue
        term = draft.before(cue) if cue.has(Cue.BY_LAST) else _key_after(draft, cue)
        if cue.has(Cue.ONE) and not (
            term.has(Unit) and draft.before(cue).has(Measure, Hint, Cue.ROWS)
        ):
            continue
        if (
            cue.has(Cue.EACH) and draft.says(Cue.TOGETHER) and draft.says(Cue.BUT | Cue.EXCEPT)
        ):  # `Every channel, added together`.
            draft.take(cue, term)
        if cue.has(Cue.EACH | Cue.BY) and term.has(Cue.TITLE) and draft.says(Operation, Cue.COUNT):
            _group_by_row(draft, cue, term)
        while draft.is_free(term, *_KEYS) and _add_key(draft, term):
            draft.take(cue, term, *draft.between(cue, term))
            joint = draft.after(term)
            term = draft.after(joint, _BY) if joint.has(_LISTING) else NOTHING
            if term.has(Measure) or draft.after(term, SOFT).has(Named, Test):
                break


def _group_by_row(draft: Draft, cue: Term, noun: Term) -> None:
    """`The total for each manufacturer`, in the table of manufacturers."""
    name = draft.glossary.name_column
    repeats = noun.has(Label) and noun[Label].exact and not is_unique(noun[Label].column)
    if name and is_unique(name) and not (noun.plural or repeats or draft.after(noun).has(Field)):
        draft.groups.append(name.name)
        draft.take(cue, noun)


def _key_after(draft: Draft, cue: Term) -> Term:
    term = draft.after(cue, Cue.SINGLE | Cue.DISTINCT | Cue.EACH)
    following = draft.after(term, Cue.KIND)
    if term.has(Cue.KIND) and not term.has(Field):
        return draft.after(term)
    modifies = (
        term.has(Cue.ROWS, Dated) and following.has(Label) and following.start == term.end + 1
    )
    return following if modifies else term


def _add_key(draft: Draft, term: Term) -> bool:
    if record := term.get(Record):
        draft.groups.append(record.column.name)
        return True
    literal = term.has(Label, Measure) and term[Field].exact
    if term.has(Unit, Clock(1)) and not (literal and not draft.glossary.table.date):
        is_weekday = literal and draft.glossary.weekdays.get(1, NOTHING) is not NOTHING
        if not (is_weekday and term.has(Unit("day"))) and add_grain(
            draft, term.get(Unit) or "hour"
        ):
            return True
    if not term.has(Field):
        return False
    column = draft.column_of(term, Label if term.has(Label) else Field)
    if term.has(Cue.ROWS) and (is_unique(column) or not term.has(Label)):
        return False
    if column is draft.glossary.table.date:
        return add_grain(draft, column.grain)
    draft.groups.append(column.name)
    return True


def add_grain(draft: Draft, grain: str) -> bool:
    """Group by a grain of time, or by the columns that stand for it in a table with no dates."""
    glossary = draft.glossary
    if grain == "hour":
        keys = ["hour"] if glossary.times and glossary.table.date else []
    elif glossary.table.date:
        keys = [] if grain == "half" else [grain]
    else:
        named = {"month": glossary.months, "weekday": glossary.weekdays, "day": glossary.weekdays}
        keys = [str(each.column) for each in named.get(grain, {}).values()][:1]
        keys = [column.name for column in glossary.years[:1]] if grain == "year" else keys
    draft.groups += keys
    return bool(keys)


def settle_asked(draft: Draft) -> None:
    """The columns and grains that are still untaken, unless they only repeat a condition."""
    for term in draft.find(Field, Unit, Clock(1)):
        before = draft.before(term, Number, Cue.DISTINCT | Cue.SINGLE)
        wanted = before.has(Cue.WHICH, Rank) or draft.says(Test, Rank, Cue.SPLIT | Cue.LIST)
        is_hour = term.has(Clock(1)) and before.has(Cue.WHICH, Rank) and not term.plural
        if is_hour or (term.has(Unit) and wanted and not _is_one_period(draft, term)):
            count = len(draft.groups)
            if _add_key(draft, term.without(Measure)):
                draft.subjects += draft.groups[count:]
                del draft.groups[count:]
                draft.take(term)
                continue
        if term.has(Field) and not (term.has(Cue.ROWS) and _is_only_rows(draft, term)):
            _ask(draft, term)


def _is_one_period(draft: Draft, term: Term) -> bool:
    """`In the week of the launch` names a week that nothing has dated."""
    within = draft.before(term).has(Cue.DURING) and not term.plural
    return within and not draft.says(Rank, Test)


def _is_only_rows(draft: Draft, term: Term) -> bool:
    """Whether a noun that names both the rows and a column means the rows here."""
    if term.has(Measure):
        return draft.says(Test, Rank, Cue.LIST) and not term[Measure].exact and not draft.subjects
    column = term[Field].column
    named = term[Field].exact and term.text.lower().startswith(column.name.lower().rstrip("sy"))
    owned = draft.before(term, Cue.ALL, Named).has(Field) and draft.follows(term, Cue.OF)
    owns = owned or draft.after(term).has(Field)
    owns = owns or bool((draft.asked or draft.figures) and draft.follows(term, Cue.IN | Cue.OF))
    if named and not owns:
        return False
    return (
        is_unique(column) or not term[Field].exact or owns or draft.glossary.identifies_rows(column)
    )


def _ask(draft: Draft, term: Term) -> None:
    following = next((t for t in draft.terms if t.start >= term.end), NOTHING)
    if draft.is_free(following, Field) and not following.has(Cue.ROWS):
        shared = set(map(id, draft.pointed(term))) & set(map(id, following[Field].columns))
        if shared or (term.has(Measure) and following.has(Measure) and not term[Field].exact):
            return draft.take(term)  # `Sales volume` names one column.
    leading = next((t for t in reversed(draft.terms) if t.end <= term.start), NOTHING)
    if not term[Field].exact and draft.figures and term.has(Measure):
        if leading.has(Measure) or draft.before(term).has(Measure):
            return draft.take(term)  # `The total amount of tips`.
    if _is_full_name(term):
        draft.asked += ((term, column) for column in term[Label].columns)
        return draft.take(term)
    column = draft.column_of(term, Measure if term.has(Measure) else Field)
    before = draft.before(term, Cue.DISTINCT, Number)
    is_asked = before.has(Cue.WHICH | Cue.SHOW | Cue.LIST | Cue.BY | _LISTING, Rank)
    owner = draft.after(term, Cue.EACH | Cue.ALL | Cue.DISTINCT)
    is_name = term.text.lower() in ("name", "names") and following.has(Cue.OF)
    if column.name in draft.groups or (is_name and owner.has(Label) and not owner.has(Cue.ROWS)):
        return draft.take(term)  # `The names of the directors` are the directors.
    if term.has(Measure) and draft.figures and not is_asked and not _leads_a_list(draft, term):
        return (
            draft.take(term) if any(column.name in columns_in(f) for f in draft.figures) else None
        )
    if before.has(Cue.ALL) and draft.earlier and not column.numeric:  # `And for all projects?`
        kept = (f for f in draft.query.filters if getattr(f, "column", "") != column.name)
        draft.set(filters=tuple(kept))
    elif _is_predicate(draft, term, column):
        draft.placed.append(Placed(term, present(column)))
    elif any(column.name in each.columns for each in draft.placed) and not is_asked:
        if not term.has(Measure):
            return draft.take(term)
        draft.asked.append((term, column))
    elif column.dated and not is_asked and _is_event(term):
        draft.set(date_column=None if column is draft.glossary.table.date else column.name)
    elif term.has(Label) and not is_asked and _only_describes(draft, term):
        return draft.take(term) if not draft.before(term).has(Cue.IT | Cue.THIS) else None
    else:
        draft.asked.append((term, column))
    return draft.take(term)


def _is_full_name(term: Term) -> bool:
    """`Names`, where a first and a last name have a column each."""
    names = [column.name.lower() for column in term[Label].columns] if term.has(Label) else []
    parts = [name for name in names if re.search("(first|last|given|family|sur|^f|^l).?name", name)]
    return 1 < len(parts) == len(names) < 4 and "name" in term.text.lower()


def _leads_a_list(draft: Draft, term: Term) -> bool:
    return draft.after(term).has(_LISTING) or draft.says(Cue.EACH)


def _is_event(term: Term) -> bool:
    """`Pickups` are rows, though a column of times has that name."""
    return not any(word in term.text.lower() for word in ("date", "day", "time", "birth"))


def _is_predicate(draft: Draft, term: Term, column: Column) -> bool:
    """`How many were resolved`, `orders with a discount`."""
    nearest = next((t for t in reversed(draft.terms) if t.end <= term.start), NOTHING)
    has_one = nearest.has(Cue.ONE | Cue.ANY) and draft.before(nearest).has(Cue.WITH | Cue.VERB)
    if has_one and not draft.before(nearest).has(Cue.COPULA):
        return True
    partial = column.filled < draft.glossary.table.rows * (1 if column.dated else 0.8)
    is_verb = term.text.lower().endswith("ed") or (column.dated and _is_event(term))
    counts = draft.says(Cue.COUNT | Cue.SHARE | Cue.ROWS) or draft.is_question_of_fact
    return partial and is_verb and counts and not draft.before(term).has(Cue.WHICH | Cue.BY)


def _only_describes(draft: Draft, term: Term) -> bool:
    """`Corporate customers`, `the cost of goods` and `do people raise` ask for no grouping."""
    before = draft.before(term)
    owned = before.has(Measure) and bool(draft.between(before, term)) and not term[Field].exact
    acts = before.has(Cue.VERB) and not before.has(Cue.COPULA)
    acts = acts and bool(draft.asked or draft.figures or draft.says(Cue.HOW_MUCH | Cue.WHEN))
    is_verb = term.text.endswith(("ed", "ing")) and (not term[Field].exact or bool(term.notes))
    is_verb = is_verb and not (before.has(Cue.COPULA) and not draft.after(term).has(Cue.IN))
    named = before.has(Named) and not draft.between(before, term) and not term[Field].exact
    # With a figure, `of all products` and `in courses` say what the rows are.
    owned = owned or bool(
        draft.figures
        and term.plural
        and draft.follows(term, Cue.IN | Cue.OF)
        and not draft.first(Cue.EACH)
        and not (draft.ranking or draft.says(Cue.SPLIT))
        and (draft.asked or draft.follows(term, Cue.ALL) or not term[Field].exact)
    )
    return owned or acts or named or is_verb or before.has(Cue.IT | Cue.THIS)


def label_for(draft: Draft, pronoun: Cue) -> Column | None:
    """The column that `who`, `where` or `what` asks for."""
    glossary = draft.glossary
    free = [c for c in glossary.table.labels if not draft.is_pinned(c) and len(c.values) > 1]
    hinted = [c for c in draft.hinted() if c in free]
    fitting = [c for concept in _PRONOUNS[pronoun] for c in glossary.about(concept)]
    name = glossary.name_column
    if name and pronoun is not Cue.WHERE and is_unique(name) and not draft.is_pinned(name):
        fitting.append(name)
    usable = (c for c in (*hinted, *fitting) if c in free or c is name)
    if column := next(usable, None):
        return column
    return draft.choose(free, "more than one column could be meant") if free else None
