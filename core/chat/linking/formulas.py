"""Read arithmetic on columns: `price times quantity`, `tips as a percentage of fares`."""

from truthdeck.core.chat.linking.columns import yes_of
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.senses import (
    DAY,
    Bound,
    Clock,
    Computed,
    Dated,
    Field,
    Measure,
    More,
    Number,
    Operation,
    Operator,
)
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.terms import Maybe, Rule
from truthdeck.core.tables.query.parts import Arithmetic, Expression, Formula

SUM = Operation("sum")


def formula_rules(glossary: Glossary) -> list[Rule]:
    def of(left: Field | Computed, op: Arithmetic, right: object) -> Computed | None:
        sides = _operand(left), _operand(right)
        if sides[0] == sides[1]:
            return None
        return Computed(Formula(left=sides[0], op=op, right=sides[1]))

    def per(left: Measure, right: Measure) -> Computed | None:
        return of(left, "/", right) if right.column.role == "measure" else None

    def per_many(left: Measure, count: float, right: Measure) -> Computed | None:
        scaled = of(left, "*", count)
        return scaled and of(scaled, "/", right)

    def elapsed(unit: Clock, first: Dated, last: Dated) -> Computed | None:
        days = of(last, "-", first)
        return days and of(days, "*", 24.0 * unit)

    def rate(part: Measure) -> Computed | None:
        """`The tax rate` is the tax as a percentage of the table's main amount."""
        if part.column.role != "measure":
            return None
        bases = [c for c in glossary.first("money", "revenue") if c != part.column]
        is_base = part.column in glossary.about("revenue")
        return of(part, "%", Measure((bases[0],))) if bases and not is_base else None

    def is_a_rate(named: Measure) -> Measure | None:
        """`The pass percentage` is the column Pass, if that holds percentages."""
        column = named.column
        fits = isinstance(column.max, int | float) and column.max <= 100 and not yes_of(column)
        return named if fits and (column.role == "rate" or not glossary.table.date) else None

    def margin(profit: Measure | None) -> Computed | None:
        """`Budget profit margin` is a share of the budget revenue."""
        formula = glossary.computed("margin")
        if profit and profit.exact and profit.column in glossary.about("profit") and formula:
            own = set(glossary.words_of(profit.column))
            alike = (c for c in glossary.about("revenue") if own & set(glossary.words_of(c)))
            return of(profit, "%", next((Measure((c,)) for c in alike), None) or formula.right)
        return Computed(formula) if formula else None

    figure, total = (Measure, Computed), Maybe(SUM)
    difference = Cue.COMPARE | Cue.RANGE | Cue.GAP
    return [
        Rule([Maybe(Measure), Cue.MARGIN], margin, tight=True, unless=[Measure]),
        Rule([Measure, Cue.PER, Measure], per, tight=True),
        Rule([Measure, Cue.PER, Number, Measure], per_many),
        Rule(
            [figure, Operator, Maybe(Cue.ALL), total, (*figure, Number)],
            lambda a, op, b: of(a, op.op, b),
        ),
        Rule(
            [figure, Maybe(Cue.FILLER | Cue.VERB), Cue.SHARE, Cue.OF, total, figure],
            lambda part, whole: of(part, "%", whole),
        ),
        Rule(
            [Cue.SHARE, Cue.OF, total, figure, Cue.VERB, Maybe(Cue.IN), figure],
            lambda whole, part: of(part, "%", whole),
        ),
        Rule(
            [Cue.RATIO, Maybe(Cue.BETWEEN), total, figure, Cue.TO | Cue.AND, total, figure],
            lambda left, right: of(left, "/", right),
        ),
        Rule([figure, Cue.TO, figure, Cue.RATIO], lambda left, right: of(left, "/", right)),
        Rule(
            [difference, Cue.BETWEEN, total, figure, Cue.AND, total, figure],
            lambda left, right: of(left, "-", right),
        ),
        Rule(
            [(difference | Cue.SPAN, DAY), Cue.BETWEEN | Cue.FROM, Dated, Cue.AND | Cue.TO, Dated],
            lambda first, last: of(last, "-", first),
        ),
        Rule(
            [Maybe(Cue.COUNT), Clock, Cue.BETWEEN | Cue.FROM, Dated, Cue.AND | Cue.TO, Dated],
            elapsed,
        ),
        Rule([Measure, Cue.RATE], rate, tight=True, unless=[Cue.OF]),
        Rule([Measure, Cue.RATE], is_a_rate, tight=True),
        Rule([Cue.RATE, Cue.OF, Measure], is_a_rate, unless=[Bound, More]),
    ]


def _operand(sense: object) -> Expression:
    if isinstance(sense, Field):
        return sense.column.name
    if isinstance(sense, Computed):
        return sense.formula
    assert isinstance(sense, str | float | Formula)
    return sense
