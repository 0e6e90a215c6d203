"""The figures that a question asks for: totals, counts, averages and formulas."""

from collections.abc import Sequence

from truthdeck.core.chat.linking.clauses import SUM, Test
from truthdeck.core.chat.linking.glossary import is_unique, yes_of
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.senses import (
    Clock,
    Computed,
    Cue,
    Currency,
    Dated,
    Field,
    Hint,
    Label,
    Measure,
    More,
    Number,
    Operation,
    Physical,
    Rank,
    Ranks,
    Record,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term
from truthdeck.core.chat.planning.conditions import present
from truthdeck.core.chat.planning.draft import Draft
from truthdeck.core.tables.query.parts import Aggregate, Expression, Formula, Total, columns_in
from truthdeck.core.tables.query.plan import Figure
from truthdeck.core.tables.schema import Column

COUNT = Total(operation="count")
_MODIFIERS = (
    More,
    Named,
    Test,
    Cue.DISTINCT | Cue.SINGLE | Cue.FILLER | Cue.ALL | Cue.KIND | Cue.NON | Cue.THING,
)
_LISTING = Cue.AND | Cue.COMMA


def figure_of(draft: Draft, subject: Column | Formula, operation: Aggregate | None) -> Figure:
    """With no operation: the total of what adds up, and otherwise the average."""
    if isinstance(subject, Column):
        usual: Aggregate = "sum" if draft.glossary.adds_up(subject) else "average"
        operation = operation or usual
        if subject is draft.glossary.table.money_out and subject.negative:
            swapped: dict[Aggregate, Aggregate] = {"min": "max", "max": "min"}
            operation = swapped.get(operation, operation)
        return Total(operation=operation, column=subject.name)
    if operation not in (None, "sum"):
        return Total(operation=operation or "sum", column=subject)
    columns = map(draft.glossary.table.column, columns_in(subject))
    adding = [column.role == "measure" for column in columns]
    if subject.op == "*" or not any(adding):
        return Total(operation="sum" if any(adding) or operation else "average", column=subject)
    left, right = (_total_of(draft, side) for side in (subject.left, subject.right))
    return Formula(left=left, op=subject.op, right=right)


def _total_of(draft: Draft, side: object) -> Figure | float:
    if isinstance(side, str):
        column = draft.glossary.table.column(side)
        return figure_of(draft, column, "sum" if column.role == "measure" else None)
    return figure_of(draft, side, None) if isinstance(side, Formula) else float(str(side))


def is_extreme(draft: Draft, term: Term) -> bool:
    """Whether a superlative asks for the value itself, and not for the row that has it."""
    rank = term[Rank]
    following, before = draft.after(term, Cue.COUNT, Named), draft.before(term)
    if any(near.has(Number) and not near.has(Cue.FILLER) for near in (before, following)):
        return False
    if before.has(_LISTING) and draft.before(before).has(Operation, Rank, Field, Cue.ROWS):
        paired = draft.before(before).has(Rank) and bool(rank.columns)
        return (
            paired
            or following.has(Measure)
            or (rank.of is Ranks.VALUES and not following.has(Cue.ROWS))
        )
    if following.has(_LISTING) and draft.after(following).has(Operation, Rank):
        return True
    if rank.of not in (Ranks.VALUES, Ranks.DATES) or draft.before(draft.before(term)).has(Rank):
        return False
    valued = Dated if rank.of is Ranks.DATES else Measure
    if not following.has(valued, Computed) or following.has(Cue.ROWS):
        return False
    others = [
        other
        for other in draft.find(Field, Unit, Cue.WHO | Cue.WHEN | Cue.WHERE | Cue.ROWS)
        if other is not following and not _is_operand(draft, other, term)
    ]
    return not others


def _is_operand(draft: Draft, other: Term, rank: Term) -> bool:
    """Whether a noun only says what is totalled, grouped by or kept."""
    before = draft.before(other, Cue.COUNT, Cue.ALL, Cue.TITLE)
    if before.has(Operation, Rank, Cue.BY | Cue.EACH | Cue.PER | Cue.COUNT):
        return True
    if other.start > rank.start:
        return other.has(Cue.ROWS, Measure) or draft.before(other, Cue.IN).has(Named)
    return draft.after(other, Cue.IN | Cue.VERB).has(Named, Test) and not other.has(Cue.ROWS)


def settle_figures(draft: Draft) -> None:
    """Operations apply to the next column, and then to those listed after it."""
    pending: list[tuple[Term, Aggregate]] = []
    applied: list[Aggregate] = []
    for term in draft.find(Operation, Rank, Measure, Computed, Dated, Cue.COUNT | Cue.OFTEN, Label):
        following = draft.after(term, Named, Cue.ALL | Cue.DISTINCT)
        is_word = following.has(Measure, Computed, Cue.COUNT) or not term.has(Field)
        is_word = is_word or (
            following.has(_LISTING) and draft.after(following).has(Operation, Rank)
        )
        is_word = is_word or following.has(Cue.ROWS) or draft.before(term).has(Measure)
        if term.has(Operation) and is_word:
            pending.append((term, term[Operation].name))
        elif term in draft.extremes and is_word:
            if term[Rank].concepts and not term[Rank].columns and not following.has(Measure):
                continue
            pending.append((term, "max" if term[Rank].order == "highest" else "min"))
        elif term.has(Cue.COUNT | Cue.OFTEN) and not (term.has(Field) and pending):
            pending = _count(draft, term, pending)
        elif pending and (subject := _subject(draft, term, [name for _, name in pending])):
            applied = [name for _, name in pending]
            # `The average total` and `the highest total` say one thing about a column.
            if len(applied) > 1 and not draft.says(_LISTING):
                applied = [name for name in applied if name != "sum"] or ["sum"]
            draft.take(term, *(own for own, _ in pending))
            for own, name in pending if len(applied) == len(pending) else [(term, applied[0])]:
                adjective = own[Rank].columns if own.has(Rank) and not _is_exact(term) else ()
                draft.figures.append(figure_of(draft, adjective[0] if adjective else subject, name))
            pending = []
        elif applied and term.has(Measure, Computed) and draft.before(term).has(_LISTING):
            subject = _subject(draft, term, applied)
            draft.figures += (figure_of(draft, subject, name) for name in applied if subject)
            draft.take(term)
    # `How many, their total and the biggest` leaves the column unsaid.
    if len(pending) + len(draft.figures) > 1 and draft.says(_LISTING):
        named = [t for t in draft.terms if t.has(Measure) and not t.has(Operation)]
        for own, name in (
            pending if any(own.has(Rank) for own, _ in pending) or len(pending) > 1 else ()
        ):
            columns = own[Rank].columns if own.has(Rank) else ()
            if column := next(iter(columns), None) or (
                draft.column_of(named[0], Measure) if named else implied_column(draft)
            ):
                draft.figures.append(figure_of(draft, column, name))
                draft.take(own, *named[:1])
    if range_ := draft.first(Cue.RANGE):
        _range(draft, range_)


def _is_exact(term: Term) -> bool:
    return not term.has(Field) or term[Field].exact


def _subject(draft: Draft, term: Term, operations: list[Aggregate]) -> Column | Formula | None:
    if term.has(Computed):
        return term[Computed].formula
    if term.has(Measure):
        return draft.column_of(term, Measure)
    if not set(operations) <= {"min", "max"}:
        flags = [column for column in term[Field].columns if column.in_digits]
        return flags[0] if flags and "sum" not in operations and not term.has(Cue.ROWS) else None
    comparable = term.has(Dated) or (term[Field].column.in_digits and not term.has(Cue.ROWS))
    return draft.column_of(term) if comparable else None


def _count(
    draft: Draft, cue: Term, pending: list[tuple[Term, Aggregate]]
) -> list[tuple[Term, Aggregate]]:
    """Count what the cue is followed by. Returns the operations that are still pending."""
    noun = NOTHING if cue.has(Cue.OFTEN) else _counted_noun(draft, cue)
    quantity = draft.glossary.about("quantity")
    is_amount = noun.has(Measure, Computed) and (
        not noun.has(Cue.ROWS)
        or noun[Field].column in quantity
        or _names_whole(noun)
        or noun.has(Clock)
    )
    if is_amount and not draft.before(noun).has(Cue.DISTINCT):
        draft.take(cue)
        if pending or not draft.glossary.adds_up(noun[Measure].column) if noun.has(Measure) else 0:
            return pending
        return [(cue, "sum")] if cue.text.lower() != "number of" else pending
    if noun is NOTHING and cue.has(Cue.HOW_MUCH) and not draft.after(cue).has(Named):
        return pending  # Slovak `koľko` is both `how many` and `how much`.
    if noun.has(Clock, Currency, Physical) and not noun.has(Cue.ROWS):
        draft.take(cue)
        return pending
    draft.take(cue, *(own for own, name in pending if name == "sum"))
    pending = [(own, name) for own, name in pending if name != "sum"]
    distinct = draft.first(Cue.DISTINCT)
    figure = counted(draft, noun, distinct is not None)
    hinted = [column for column in draft.hinted() if column in quantity]
    if noun is NOTHING and not cue.has(Cue.OFTEN) and draft.after(cue).has(Named):
        named = draft.after(cue)[Named].columns
        products = {column.name for column in draft.glossary.about("product")}
        if quantity and (hinted or named & products):  # `How many tents`.
            figure = figure_of(draft, quantity[0], "sum")
    elif noun is NOTHING and hinted and not draft.says(Cue.ROWS):
        figure = figure_of(draft, hinted[0], "sum")
    draft.figures.append(figure)
    draft.take(noun, distinct)
    return pending


def _names_whole(noun: Term) -> bool:
    """In a table of flights, `passengers` is the column even if the file has that name."""
    return noun[Field].exact and noun.has(Cue.TITLE)


def _counted_noun(draft: Draft, cue: Term) -> Term:
    """The last of the nouns that follow: `transaction types`, `faculty members`."""
    kinds = (Field, Computed, Cue.ROWS, Unit, Clock, Currency, Physical)
    noun = draft.after(cue, *_MODIFIERS)
    if (
        (skipped := draft.before(noun)).has(Field)
        and skipped.start > cue.start
        and not (noun.has(Label) and noun[Label].exact and not noun.has(Cue.ROWS))
    ):
        noun = skipped  # `Types of accounts` counts the types.
    draft.take(*(term for term in draft.between(cue, noun) if term.has(Cue.KIND | Cue.THING)))
    for near in (noun, draft.before(cue)):
        if draft.is_free(near, *kinds) and (near is noun or not near.has(Measure)):
            following = next((t for t in draft.terms if t.start >= near.end), NOTHING)
            compound = near is noun and near.has(Cue.ROWS) and (not near.plural or following.plural)
            if compound and draft.is_free(following, Label, Cue.ROWS):
                draft.take(near)
                return following
            return near
    return NOTHING


def counted(draft: Draft, noun: Term, distinct: bool = False) -> Total:
    """The count of what a noun names: rows, records, days or different values."""
    glossary = draft.glossary
    if record := noun.get(Record):
        return Total(operation="distinct", column=record.column.name)
    if noun.has(Unit("day")) and glossary.table.date and not noun.has(Measure):
        name = draft.query.date_column or glossary.table.date.name
        return Total(operation="distinct", column=name)
    if noun.has(Unit) and not noun.has(Field):
        draft.groups.append(noun[Unit])
        draft.set(summary="count")
        return COUNT
    label = noun.get(Label) or noun.get(Dated) or (noun.get(Measure) if distinct else None)
    if label is None or (noun.has(Cue.ROWS) and not distinct and not _repeats(noun, label)):
        return COUNT
    return Total(operation="distinct", column=draft.column_of(noun, type(label)).name)


def _repeats(noun: Term, label: Field) -> bool:
    """`Countries` is not the rows of a table that has each country once a year."""
    own = label.column.name.lower().rstrip("sy")
    is_header = noun.text.lower().startswith(own) or not noun.has(Cue.TITLE)
    return label.exact and is_header and not is_unique(label.column)


def _range(draft: Draft, cue: Term) -> None:
    """`The range of prices`, `the difference between the highest and the lowest price`."""
    term = draft.first(Measure)
    if term and not draft.figures:
        column = draft.column_of(term, Measure)
        high, low = figure_of(draft, column, "max"), figure_of(draft, column, "min")
        draft.figures += [low, high, Formula(left=high, op="-", right=low)]
        draft.take(cue, term)


def implied_column(draft: Draft) -> Column | None:
    """No measure is named, so an adjective, a verb, a unit or the kind of table has to tell."""
    glossary = draft.glossary
    said = [s for term in draft.terms for s in term.senses if isinstance(s, Rank | More)]
    found = [column for sense in said for column in sense.columns]
    for term in draft.find(Currency, Clock, Physical):
        timed = [column for column in glossary.columns if column.type == "duration"]
        priced = glossary.priced_in(term[Currency]) if term.has(Currency) else ()
        sized = glossary.about(term[Physical].kind) if term.has(Physical) else ()
        found += timed if term.has(Clock) else (*priced, *sized)
    hinted = [column for column in draft.hinted() if column.numeric and not yes_of(column)]
    found = [column for column in found if column in hinted] or found or hinted
    if found:
        return found[0]
    sides = [side for side in (glossary.table.money_out, glossary.table.money_in) if side]
    if sides and not glossary.has_one_amount:
        return _used_side(draft, sides)
    return glossary.main


def _used_side(draft: Draft, sides: list[Column]) -> Column:
    """`How much on food`, of a statement with a column for each direction."""
    kept = [*draft.query.filters, *(each.condition for each in draft.placed)]
    used = [side for side in sides if draft.glossary.count([*kept, present(side)])]
    return draft.choose(used or sides[:1], "money in or money out could be meant")


def any_column(draft: Draft) -> Column | None:
    """What to measure where a figure is surely wanted, asking if nothing tells."""
    if column := implied_column(draft):
        return column
    numbers = [c for c in draft.glossary.columns if c.role in ("measure", "rate") and c.filled]
    money = draft.glossary.about("money") if draft.says(Cue.HOW_MUCH, SUM, Cue.ROWS) else ()
    options = list(money[:1]) or numbers
    return draft.choose(options, "the question does not say what to measure") if options else None


def in_own_unit(draft: Draft, shown: Sequence[Expression]) -> list[Formula]:
    """Durations are held in hours. Where the question or the header says minutes, add those."""
    said = [term[Clock] for term in draft.terms if term.has(Clock)]
    found = []
    for each in shown:
        name = each.column if isinstance(each, Total) and each.operation != "count" else each
        column = draft.glossary.table.column(name) if isinstance(name, str) else None
        if column and column.type == "duration" and not (draft.query.part or draft.says(Cue.SHARE)):
            per_hour = said[0] if said else draft.glossary.unit_of(column, Clock) or 1
            found += [Formula(left=each, op="*", right=per_hour)] if per_hour > 1 else []
    return found


def money_side(draft: Draft) -> Column | None:
    """Money out or money in, if the words say which. A noun says more than a verb."""
    sides = (draft.glossary.table.money_out, draft.glossary.table.money_in)
    for term in sorted(draft.terms, key=lambda term: not term.has(Cue.ROWS, Field)):
        named = (s.columns for s in term.senses if isinstance(s, Field | Hint))
        if side := next((c for columns in named for c in columns if c in sides), None):
            return side
    return None
