"""Join terms into amounts, thresholds, times of day and formulas."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import time

from truthdeck.core.chat.linking.dates import DAY, HALF, YEAR
from truthdeck.core.chat.linking.glossary import Glossary, yes_of
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.senses import (
    Bound,
    Clock,
    Columns,
    Computed,
    Cue,
    Currency,
    Dated,
    Field,
    Label,
    Measure,
    Meridiem,
    More,
    Number,
    Operation,
    Operator,
    OrMore,
    PartOfDay,
    Physical,
    Scale,
    Sign,
    TimeOfDay,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Maybe, Rule, Term, has, joined, rewrite
from truthdeck.core.tables.query.parts import (
    Arithmetic,
    Combined,
    Condition,
    Expression,
    Filter,
    Formula,
    Relation,
)

SUM = Operation("sum")
_STRICT_OR_EQUAL: dict[Relation, Relation] = {">": ">=", "<": "<="}


@dataclass(frozen=True)
class Percent:
    """The unit of `20%`, which a column may hold as 0.2."""


AmountUnit = Clock | Physical | Percent | None


@dataclass(frozen=True)
class Amount:
    value: float
    columns: Columns | None = None
    """The columns that its unit fits. None when it has no unit."""
    unit: AmountUnit = None


@dataclass(frozen=True)
class Test:
    """`Over 6 hours`, `between 10 and 20`, `above average`. It may be about rows or groups."""

    bounds: tuple[tuple[Relation, float | Operation | Field], ...]
    columns: Columns | None = None
    unit: AmountUnit = None


def read_clauses(question: str, terms: Sequence[Term], glossary: Glossary) -> list[Term]:
    rules = [*_times(glossary), *_amounts(glossary), *_formulas(glossary), *_tests(glossary)]
    return _by_neighbours(rewrite(question, _one_noun_for_rows(question, terms), rules))


def _one_noun_for_rows(question: str, terms: Sequence[Term]) -> list[Term]:
    """`Faculty members`, `train stations` and `authors or tutors` each name the rows once."""
    kept: list[Term] = []
    for term in terms:
        either = len(kept) > 1 and kept[-1].has(Cue.OR) and kept[-2].has(Cue.TITLE)
        first = kept[-2] if either else kept[-1] if kept else NOTHING
        lookup = first.has(Label) and first[Label].column.origin and not first.has(Named)
        titled = term.has(Cue.TITLE) and (either or (lookup and not first.plural))
        vague = term.has(Cue.ROWS) or (term.has(Label) and not term[Label].exact and term.plural)
        if titled or (
            first.has(Cue.TITLE)
            and not first.plural
            and vague
            and not either
            and not first.has(Measure)
        ):
            del kept[kept.index(first) :]
            term = joined(question, [first, term], *(term if titled else first).senses)
        kept.append(term)
    return kept


def _by_neighbours(terms: list[Term]) -> list[Term]:
    """Words whose sense the words beside them settle."""
    for at, (before, term, after) in enumerate(
        zip(terms, terms[1:], [*terms[2:], NOTHING], strict=False), 1
    ):
        is_noun = not before.senses or before.has(Cue.ROWS, Field, Unit)
        relative = is_noun and term.has(Cue.WHO | Cue.WHEN | Cue.WHERE) and term.text.isascii()
        ends_header = term.text in ("number", "name", "names") and before.has(Field)
        if relative or (ends_header and not before.has(Cue.ROWS, Named)):
            terms[at] = term.meaning(Cue.FILLER)  # `Students who`, `phone number`, `party name`.
        has_so_many = before.has(Cue.VERB | Cue.FILLER) and not before.has(Cue.SHOW | Cue.COPULA)
        if term.has(Number) and after.has(Cue.ROWS) and has_so_many and has(terms[:at], Label):
            terms[at] = term.meaning(Test((("=", term[Number]),)))
    return terms


def _times(glossary: Glossary) -> list[Rule]:
    def named(*bounds: tuple[Relation, float]) -> Named | None:
        """Bounds that cross midnight are alternatives."""
        wraps = len(bounds) == 2 and bounds[0][1] > bounds[1][1]
        options: list[Condition] = []
        for column in glossary.times:
            tests = [Filter(column=column.name, op=op, values=(_hhmm(at),)) for op, at in bounds]
            both = Combined(combine="any" if wraps else "all", filters=tuple(tests))
            options.append(both if len(tests) > 1 else tests[0])
        return Named(tuple(options), usual_first=True) if options else None

    def between(first: float, last: float) -> Named | None:
        if not isinstance(first, TimeOfDay) and first + 12 < last:  # `6 to 9pm`.
            first += 12
        return named((">=", first), ("<", last)) if first <= 24 else None

    def part(said: PartOfDay) -> Named | None:
        found = between(TimeOfDay(said.start), said.end)
        return found and replace(found, loose=True)

    def on_the_clock(hour: float, added: int) -> TimeOfDay | None:
        return TimeOfDay(hour % 12 + added) if hour < 13 else None

    later = (Cue.ONWARDS, OrMore(">="))
    rules = [
        Rule([Number, Meridiem], on_the_clock, tight=True),
        Rule(
            [Cue.BETWEEN | Cue.FROM, (TimeOfDay, Number), Cue.AND | Cue.TO | Cue.UNTIL, TimeOfDay],
            between,
        ),
        Rule([Cue.AFTER | Cue.SINCE, TimeOfDay], lambda at: named((">=", at))),
        Rule([TimeOfDay, later], lambda at: named((">=", at))),
        Rule([Cue.BEFORE | Cue.UNTIL, TimeOfDay], lambda at: named(("<", at))),
        Rule([TimeOfDay, Cue.UP_TO], lambda at: named(("<=", at))),
        Rule([TimeOfDay], lambda at: between(at, (int(at) + 1) % 24), after=[Cue.IN]),
        Rule([PartOfDay], part),
    ]
    return rules if glossary.times else []


def _hhmm(hours: float) -> str:
    return f"{time(*divmod(round(hours * 60) % 1440, 60)):%H:%M}"


def _amounts(glossary: Glossary) -> list[Rule]:
    def money(number: float, currency: str) -> Amount:
        return Amount(number, glossary.priced_in(currency) or None)

    def duration(number: float, unit: Clock) -> Amount:
        timed = tuple(c for c in glossary.columns if c.type == "duration")
        return Amount(number, timed or _with_unit(Clock) or None, unit)

    def physical(number: float, unit: Physical) -> Amount:
        alike = (c for c in _with_unit(Physical) if glossary.unit_of(c, Physical).kind == unit.kind)
        return Amount(number, tuple(alike) or glossary.about(unit.kind) or None, unit)

    def _with_unit(kind: type) -> Columns:
        return tuple(c for c in glossary.columns if c.numeric and glossary.unit_of(c, kind))

    def calendar(number: float, unit: str) -> Amount | None:
        held = [column for column in glossary.holding(unit) if column.numeric]
        found = [c for c in held if c not in glossary.years]
        found += glossary.about("age") if unit == "year" else ()
        return Amount(number, tuple(found)) if found else None

    bounded = [Bound, Cue.THAN | Cue.BETWEEN | Cue.AND | Cue.TO]
    return [
        Rule([Cue.DASH, Number], lambda n: Number(operator.neg(n)), tight=True, after=bounded),
        Rule([Number, Scale], lambda number, scale: Number(number * scale), tight=True),
        Rule([Currency, Number], lambda unit, number: money(number, unit), tight=True),
        Rule([Number, Currency], money, tight=True),
        Rule([Number, Physical], physical, tight=True),
        Rule([Number, Cue.SHARE], lambda n: Amount(n, None, Percent()), tight=True, after=bounded),
        Rule([HALF, Clock(1)], lambda: duration(0.5, Clock(1))),
        Rule([Number, Clock], duration, tight=True),
        Rule([Cue.ONE, Clock], lambda unit: duration(1.0, unit), tight=True, after=bounded),
        Rule([Number, YEAR], lambda number: calendar(number, "year"), tight=True),
        Rule([Number, DAY], lambda number: calendar(number, "day"), tight=True, after=bounded),
    ]


def _formulas(glossary: Glossary) -> list[Rule]:
    def of(left: Field | Computed, op: Arithmetic, right: object) -> Computed | None:
        sides = _operand(left), _operand(right)
        if sides[0] == sides[1]:
            return None
        return Computed(Formula(left=sides[0], op=op, right=sides[1]))

    def per(left: Measure, right: Measure) -> Computed | None:
        return of(left, "/", right) if right.column.role == "measure" else None

    def rate(part: Measure) -> Computed | None:
        """`The tax rate` is the tax as a percentage of the table's main amount."""
        if part.column.role != "measure":
            return None
        bases = [c for c in glossary.first("money", "revenue") if c != part.column]
        is_base = part.column in glossary.about("revenue")
        return of(part, "%", Measure((bases[0],))) if bases and not is_base else None

    def is_a_rate(named: Measure) -> Measure | None:
        column = named.column
        is_percent = isinstance(column.max, int | float) and column.max <= 100
        return (
            named
            if is_percent
            and (column.role == "rate" or not glossary.table.date)
            and not yes_of(column)
            else None
        )

    def margin(_: object) -> Computed | None:
        formula = glossary.computed("margin")
        return formula and Computed(formula)

    figure, total = (Measure, Computed), Maybe(SUM)
    difference = Cue.COMPARE | Cue.RANGE | Cue.GAP
    return [
        Rule([Maybe(Measure), Cue.MARGIN], margin, tight=True, unless=[Measure]),
        Rule([Measure, Cue.PER, Measure], per, tight=True),
        Rule([figure, Operator, total, (*figure, Number)], lambda a, op, b: of(a, op.op, b)),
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
        Rule([Measure, Cue.RATE], rate, tight=True, unless=[Cue.OF]),
        Rule([Measure, Cue.RATE], is_a_rate, tight=True),
        Rule([Cue.RATE, Cue.OF, Measure], is_a_rate, unless=[Test, Bound, More]),
    ]


def _operand(sense: object) -> Expression:
    if isinstance(sense, Field):
        return sense.column.name
    return sense.formula if isinstance(sense, Computed) else float(str(sense))


def _tests(glossary: Glossary) -> list[Rule]:
    def test(
        said: Bound | More | OrMore | Sign, amount: object, op: Relation | None = None
    ) -> Test:
        own = said.columns or None if isinstance(said, More) else None
        if isinstance(amount, Amount):
            return Test(((op or said.op, amount.value),), own or amount.columns, amount.unit)
        assert isinstance(amount, float | Operation | Field)
        return Test(((op or said.op, amount),), own)

    def between(low: Amount | float, high: Amount | float) -> Test:
        first, last = test(Bound(">="), low), test(Bound("<="), high)
        return replace(last if last.columns else first, bounds=first.bounds + last.bounds)

    def usual(said: Bound | More, operation: Operation) -> Test | None:
        return test(said, operation) if operation.name in ("average", "median") else None

    def of_measure(more: More, named: Measure, other: object) -> Test | None:
        return None if other == SUM else test(replace(more, columns=named.columns), other)

    def in_years(op: Relation, year: float) -> Test | None:
        return Test(((op, year),), glossary.years or None)

    figure, comparing = (Amount, Number), (More, Bound)
    or_equal = [More, Maybe(Cue.THAN), Cue.OR, Bound("="), figure]
    return [
        Rule(or_equal, lambda more, amount: test(more, amount, _STRICT_OR_EQUAL[more.op])),
        Rule([More, Maybe(Cue.THAN), Maybe(SUM), figure], test),
        Rule([More, Measure, Cue.THAN, (Operation, *figure)], of_measure),
        Rule([Bound, figure], test, unless=[YEAR]),
        Rule([figure, OrMore], lambda amount, said: test(said, amount)),
        Rule([Cue.BETWEEN, figure, Cue.AND | Cue.TO | Cue.DASH, figure], between),
        Rule([Maybe(Cue.OF | Cue.FROM), Number, Cue.TO | Cue.DASH, figure], between),
        Rule([comparing, Maybe(Cue.THAN), Maybe(Cue.TOGETHER | Cue.THING), Operation], usual),
        Rule([More, Cue.THAN, Measure], test, after=[Measure, Cue.VERB], unless=[Cue.IN]),
        Rule([Bound, Measure], lambda said, other: test(said, other), after=[Measure, Cue.VERB]),
        Rule([Sign], lambda sign: test(sign, 0.0)),
        Rule([Cue.COMMA, Cue.AND], lambda: [Cue.AND, Cue.COMMA], tight=True),
        Rule([Cue.COMMA, Cue.OR], lambda: Cue.OR, tight=True),
        Rule([YEAR, Number], Number, after=[Cue.DURING]),
        Rule([Cue.AFTER, Number], lambda year: in_years(">", year)),
        Rule([Cue.SINCE, Number], lambda year: in_years(">=", year)),
        Rule([Cue.BEFORE, Number], lambda year: in_years("<", year)),
    ]
