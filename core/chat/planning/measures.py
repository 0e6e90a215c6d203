"""Which column is measured, and how, where the question does not say."""

from collections.abc import Sequence

from truthdeck.core.chat.linking.columns import yes_of
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.formulas import SUM
from truthdeck.core.chat.linking.senses import Clock, Currency, Field, Hint, More, Physical, Rank
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.planning.query_draft import Draft
from truthdeck.core.chat.planning.row_conditions import present
from truthdeck.core.tables.query.parts import Aggregate, Expression, Formula, Total, columns_in
from truthdeck.core.tables.query.plan import Figure
from truthdeck.core.tables.schema import Column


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


def _total_of(draft: Draft, side: Expression) -> Figure | float:
    if isinstance(side, str):
        column = draft.glossary.table.column(side)
        return figure_of(draft, column, "sum" if column.role == "measure" else None)
    return figure_of(draft, side, None) if isinstance(side, Formula) else side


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
    if any(draft.after(term).has(Named) for term in draft.terms if term.has(More)):
        found += glossary.about("quantity")  # `More tents than kettles`.
    found = [column for column in found if column in hinted] or found or hinted
    if found:
        return found[0]
    sides = [side for side in (glossary.table.money_out, glossary.table.money_in) if side]
    if sides and not glossary.has_one_amount:
        return _used_side(draft, sides)
    return glossary.main or glossary.level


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


def money_side(draft: Draft) -> Column | None:
    """Money out or money in, if the words say which. A noun says more than a verb."""
    sides = (draft.glossary.table.money_out, draft.glossary.table.money_in)
    for term in sorted(draft.terms, key=lambda term: not term.has(Cue.ROWS, Field)):
        named = (s.columns for s in term.senses if isinstance(s, Field | Hint))
        if side := next((c for columns in named for c in columns if c in sides), None):
            return side
    return None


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
