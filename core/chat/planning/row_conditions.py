"""Find the conditions on rows that a question states in names, text, numbers and blanks."""

from collections.abc import Sequence

from truthdeck.core.chat.linking.columns import yes_of
from truthdeck.core.chat.linking.comparisons import Amount, Test
from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.senses import (
    Bound,
    Dated,
    Field,
    Hint,
    Label,
    Measure,
    Number,
    Operation,
    Ordinal,
    Quoted,
    Rank,
    Record,
    TextTest,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term, senses_of
from truthdeck.core.chat.linking.value_names import Code, Named
from truthdeck.core.chat.planning.query_draft import Draft, Placed
from truthdeck.core.tables.query.parts import Combined, Condition, Filter, columns_of, negated
from truthdeck.core.tables.schema import Column
from truthdeck.core.text import fold

_EQUALS = Bound("=")
_ASKING = Cue.WHICH | Cue.BY | Cue.EACH | Cue.PER | Cue.SHOW | Cue.LIST | Cue.DISTINCT


def settle_conditions(draft: Draft) -> None:
    for term in draft.find(Cue.MENTIONS, TextTest):
        _text(draft, term)
    for term in draft.find(Quoted, Named):
        _in_its_text(draft, term)
    for term in draft.find(Code, Number, Ordinal, Amount):
        _beside_its_column(draft, term)
    for term in draft.find(Named):
        _name(draft, term)
    for term in draft.find(Cue.EMPTY | Cue.LACKING | Cue.NOT):
        _blank(draft, term)


def _place(draft: Draft, term: Term, condition: Condition, *also: Term) -> None:
    draft.placed.append(Placed(term, condition))
    draft.take(term, *also)


def _text(draft: Draft, cue: Term) -> None:
    """`Whose name contains "ALA"`, `with "Database" in the title`, `starting with S`."""
    following = [
        t for t in draft.terms if t.start >= cue.end and not t.has(Cue.MENTIONS | Cue.COPULA)
    ]
    literal = next((t for t in following if not t.has(Cue.GLUE) or t.text.isupper()), NOTHING)
    if following and draft.before(following[0]).text == "letter" and len(following[0].text) == 1:
        literal = following[0]
    is_text = (
        len(literal.text) == 1
        or literal.has(Quoted, Named, Number)
        or not literal.senses
        or literal.text.isupper()
    )
    if literal is NOTHING or literal in draft.taken or not is_text:
        return
    near = (draft.before(cue, SOFT, Cue.MENTIONS | Cue.NOT | Cue.WHICH), draft.after(literal, SOFT))
    label = next(
        (t for t in near if draft.is_free(t, Label) and not t.has(Cue.TITLE, Record)), None
    )
    column = draft.column_of(label, Label) if label else None
    if cue.has(TextTest):
        column = column or draft.glossary.name_column
    elif not column and literal.has(Quoted, Named) and not cue.has(Cue.FILLER):
        text = literal.get(Quoted) or literal.text
        held = draft.glossary.labels.holding(text) + draft.glossary.prose.holding(text)
        names = list(dict.fromkeys(name for name, _ in held))
        columns = draft.narrowed(literal, list(map(draft.glossary.table.column, names)))
        column = draft.choose(columns, f"“{text}” is in more than one column") if names else None
    if column and not column.numeric:
        op = cue[TextTest].op if cue.has(TextTest) else "contains"
        wanted = Filter(column=column.name, op=op, values=(literal.get(Quoted) or literal.text,))
        only_named = label and label is not draft.terms[0] and not draft.before(label).has(_ASKING)
        draft.take(*draft.between(cue, literal))
        _place(draft, literal, wanted, cue, *([label] if label and only_named else []))


def _in_its_text(draft: Draft, term: Term) -> None:
    """`With "Chips" in the name`."""
    joint = draft.next_to(term)
    label = draft.after(joint)
    is_owned = draft.next_to(joint).has(Cue.GLUE) and draft.before(term).has(Cue.WITH | Cue.VERB)
    if joint.text == "in" and is_owned and draft.is_free(label, Label) and not label.has(Cue.ROWS):
        column, text = draft.column_of(label, Label), term.get(Quoted) or term.text
        if any(fold(text) in fold(value) for value in column.values):
            _place(draft, term, Filter(column=column.name, op="contains", values=(text,)), label)


def _beside_its_column(draft: Draft, term: Term) -> None:
    """`Room 111`, `3 bedrooms`, `aged 18`, `grade A`, `first class`."""
    before = draft.before(term, SOFT, _EQUALS, Cue.NOT)
    if before.has(Cue.OR | Cue.AND | Cue.COMMA) and draft.placed:  # `Room 111 or 112`.
        last = draft.placed[-1]
        if draft.before(before) is last.term and isinstance(last.condition, Filter):
            column = draft.glossary.table.column(str(last.condition.column))
            if wanted := _equal(term, [column]):
                return _place(draft, term, wanted)
    if term.has(Amount) and (own := term[Amount].columns) and not term[Amount].unit:
        return _place(draft, term, Filter(column=own[0].name, op="=", values=(term[Amount].value,)))
    if term.text == "a":
        return None
    after = draft.after(term)
    is_word = term.has(Cue.FILLER | Cue.GLUE | Cue.IN | Cue.VERB | Cue.SUBJECT, Rank)
    leads = is_word or after.has(Measure) or (term.has(Ordinal) and after.has(Label))
    if term.has(Code) and before.has(Label) and term[Code].named.within(before[Label].columns):
        leads = is_word  # `Ad 1314 clicked`.
    for near in (after, before) if leads else (before, after):
        if is_word and near is before and not term.text[0].isupper() and not term.has(Cue.NOT):
            continue
        columns = list(draft.pointed(near)) if draft.is_free(near, Field, Hint) else []
        columns = [] if near is after and near.has(Cue.ROWS) and not near.has(Measure) else columns
        if near.has(Cue.ROWS) and near is before and term.has(Code):
            columns += filter(draft.glossary.identifies_rows, draft.glossary.columns)
        if draft.before(near).has(Operation) and near.has(Measure):
            continue
        if wanted := _equal(term, columns):
            label = NOTHING if near.has(Cue.ROWS) else near
            return _place(
                draft,
                term,
                wanted,
                label,
                *(t for t in draft.between(before, term) if t.has(_EQUALS)),
            )
    return None


def _equal(term: Term, columns: Sequence[Column]) -> Condition | None:
    if term.has(Code) and (named := term[Code].named.within(columns)):
        return named.options[0]
    number = term[Amount].value if term.has(Amount) else term.get(Number) or term.get(Ordinal)
    number = 0 if term.has(Number) and not number else number
    for column in columns if number is not None else ():
        if column.numeric or f"{number:.15g}" in column.values:
            return Filter(column=column.name, op="=" if column.numeric else "is", values=(number,))
    return None


def _name(draft: Draft, term: Term) -> None:
    named = term[Named]
    if term.has(Field) and _is_column_here(draft, term):
        return None
    # `Region West`, `the West region`: the column's name settles which column, and is no more.
    for near in (draft.before(term, SOFT, _EQUALS, Cue.NOT), draft.after(term, Cue.IN)):
        own = [c for sense in near.senses if isinstance(sense, Field) for c in sense.columns]
        is_value = near.has(Named) and not near.has(Field)
        if near not in draft.taken and not is_value and (found := named.within(own)):
            named = found
            if not draft.before(near).has(_ASKING) or near.start > term.start:
                draft.take(near, *(t for t in draft.between(near, term) if t.has(_EQUALS)))
            break
    options = _options(draft, term, named)
    if either := _either_column(draft, named):
        options = [either]
    wanted = draft.choose(options, f"“{term.text}” fits more than one thing in the data")
    wanted = negated(wanted) if named.negated else wanted
    if named.loose:
        draft.notes.append(f"took “{term.text}” as {wanted}")
    repeated = any(each.condition == wanted for each in draft.placed)
    if repeated and not draft.before(term).has(Cue.NOT | Cue.NON):  # `Male (sex is M)`.
        return draft.take(term)
    return _place(draft, term, wanted)


def _either_column(draft: Draft, named: Named) -> Condition | None:
    """`Started or ended in Queens`, `home or away`: two words that each point to one column."""
    for joint in draft.find(Cue.OR) if len(named.columns) > 1 else ():
        ends = (draft.before(joint), draft.after(joint))
        found = [named.within(draft.pointed(term)) for term in ends if not term.has(Named)]
        options = [option for each in found if each for option in each.options]
        if len(set(options)) == len(options) == 2:
            draft.take(joint, *ends)
            return Combined(combine="any", filters=tuple(options))
    return None


def _is_column_here(draft: Draft, term: Term) -> bool:
    """A yes-or-no column is mostly its yes, but not in `by billable` or `billable is No`."""
    valued = draft.after(term, SOFT, _EQUALS)
    has_value = valued.has(Test) or any(
        each.within(term[Field].columns)
        for each in (*senses_of([valued], Named), *(c.named for c in senses_of([valued], Code)))
        if not valued.has(Field)
    )
    return has_value or draft.before(term).has(Cue.BY | Cue.EACH | Cue.PER, Operation("average"))


def _options(draft: Draft, term: Term, named: Named) -> Sequence[Condition]:
    """A name that several columns hold goes with the words around it, or with its companions."""
    table = draft.glossary.table
    if len(named.columns) > 1:
        columns = [column for column in table.columns if column.name in named.columns]
        lead = draft.before(term)
        ends = "origin" if lead.has(Cue.FROM) else "destination" if lead.has(Cue.TO) else ""
        placed = [c for c in columns if c in draft.glossary.about(ends)] if ends else []
        others = (each for each in senses_of(draft.terms, Named) if len(each.columns) == 1)
        company = {name for each in others for name in each.columns}
        company |= columns_of(*draft.query.filters)
        listed = draft.says(Cue.AND | Cue.OR | Cue.VERSUS | Cue.THAN) or draft.earlier
        named = named.within(placed or draft.narrowed(term, columns)) or named
        named = (named.within(company) if listed else None) or named
        named = named.within(c for c in columns if not c.origin) or named
    options = named.options
    if named.usual_first or len(options) == 1:
        return options[:1]
    if named.in_part and term.plural and len(named.columns) == 1:
        return options[-1:]  # `Bowls` are all the values with that word.
    if len(named.columns) == len(options):
        # A client and a project of one name may hold the same rows.
        shared = draft.glossary.count(options)
        # A category may hold all the rows of a subcategory of the same name.
        counts = [draft.glossary.count([option]) for option in options]
        if all(count == shared for count in sorted(counts)[:-1]):
            return [options[counts.index(max(counts))]]
        return (*options, Combined(combine="any", filters=options))
    return options


def _blank(draft: Draft, cue: Term) -> None:
    """`With no client`, `the age is missing`, `without a tip`."""
    following = draft.after(cue, Cue.ALL | Cue.ANY)
    if following.has(Cue.THING) and not following.has(Field):  # `No value for the age`.
        following = draft.after(following, Cue.IN)
    near = following if draft.is_free(following, Field) else NOTHING
    if cue.has(Cue.EMPTY) and near is NOTHING:
        near = draft.before(cue, SOFT, Cue.NOT)
    elif not cue.has(Cue.EMPTY | Cue.LACKING):  # `Not resolved`, `does not have a tip`.
        near = draft.after(cue, Cue.VERB)
        near = near if near.has(Dated) or draft.after(cue).has(Cue.VERB) else NOTHING
    if not draft.is_free(near, Field) or near.has(Cue.ROWS, Unit):
        return
    if draft.after(near, SOFT).has(Test, Named) and not draft.after(near).has(Cue.IN):
        return
    column = draft.column_of(near)
    wanted: Condition = Filter(column=column.name, op="empty")
    if yes := yes_of(column):
        wanted = wanted if cue.has(Cue.EMPTY) else negated(yes)
    elif no := [value for value in column.values if fold(value) in ("no", "none")]:
        wanted = wanted if cue.has(Cue.EMPTY) else Filter(column=column.name, values=tuple(no))
    elif near.has(Measure) and not cue.has(Cue.EMPTY):
        zero = Filter(column=column.name, op="=", values=(0,))
        whole = column.filled == draft.glossary.table.rows
        wanted = zero if whole else Combined(combine="any", filters=(zero, wanted))
    _place(draft, cue, wanted, near)


def present(column: Column) -> Condition:
    """That a row has this: a date of closing, a tip."""
    if column.numeric and column.role in ("measure", "rate") and not column.negative:
        return Filter(column=column.name, op=">", values=(0,))
    return Filter(column=column.name, op="not_empty")
