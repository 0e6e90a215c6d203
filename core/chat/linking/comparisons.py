"""Join terms into the clauses of a question, such as amounts and thresholds."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.formulas import SUM, formula_rules
from truthdeck.core.chat.linking.senses import (
    DAY,
    HALF,
    YEAR,
    Bound,
    Clock,
    Columns,
    Currency,
    Dated,
    Field,
    Label,
    Measure,
    More,
    Number,
    Operation,
    OrMore,
    Physical,
    Scale,
    Sign,
    Unit,
)
from truthdeck.core.chat.linking.table_glossary import Glossary
from truthdeck.core.chat.linking.terms import (
    NOTHING,
    Maybe,
    Rule,
    Term,
    has,
    is_exact,
    joined,
    neighbours,
    rewrite,
)
from truthdeck.core.chat.linking.times import time_rules
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.word_context import in_context
from truthdeck.core.tables.query.parts import (
    Filter,
    Relation,
)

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
    rules = [
        *time_rules(glossary),
        *_amounts(glossary),
        *formula_rules(glossary),
        *_tests(glossary),
    ]
    terms = in_context(_one_noun_for_rows(question, terms), glossary)
    return [*_with_counts(rewrite(question, terms, rules))]


def _one_noun_for_rows(question: str, terms: Sequence[Term]) -> list[Term]:
    """`Faculty members`, `train stations` and `authors or tutors` each name the rows once."""
    kept: list[Term] = []
    for term in terms:
        last = kept[-1] if kept else NOTHING
        joined_in = last.has(Label) and last[Label].column.origin and not last.has(Named)
        vague = term.has(Cue.ROWS) or (term.has(Label) and not is_exact(term) and term.plural)
        if term.has(Cue.TITLE) and last.has(Cue.OR) and has(kept[-2:-1], Cue.TITLE):
            kept[-2:] = [joined(question, [kept[-2], term], *term.senses)]
        elif term.has(Cue.TITLE) and joined_in and not last.plural:
            kept[-1] = joined(question, [last, term], *term.senses)
        elif last.has(Cue.TITLE) and vague and not (last.plural or last.has(Measure)):
            kept[-1] = joined(question, [last, term], *last.senses)
        else:
            kept.append(term)
    return kept


def _with_counts(terms: Sequence[Term]) -> Iterator[Term]:
    """`Directors who made one movie` tests how many rows each has."""
    for at, (before, term, after) in enumerate(neighbours(terms)):
        having = before.has(Cue.VERB | Cue.FILLER) and not before.has(Cue.SHOW | Cue.COPULA)
        counts = having and term.has(Number) and after.has(Cue.ROWS) and has(terms[:at], Label)
        is_once = term.has(Cue.TIMES) and term.has(Number) and has(terms[:at], Cue.ONLY)
        if counts or is_once:
            term = term.meaning(Test((("=", term[Number]),)))
        is_times = term.has(Test) and term.text.endswith(("once", "twice"))
        yield term.meaning(*term.senses, Cue.TIMES) if is_times else term


def _amounts(glossary: Glossary) -> list[Rule]:
    def money(number: float, currency: str) -> Amount:
        return Amount(number, glossary.priced_in(currency) or None)

    def duration(number: float, unit: Clock) -> Amount:
        timed = tuple(c for c in glossary.columns if c.type == "duration")
        return Amount(number, timed or with_unit(Clock) or None, unit)

    def physical(number: float, unit: Physical) -> Amount:
        alike = (c for c in with_unit(Physical) if glossary.unit_of(c, Physical).kind == unit.kind)
        return Amount(number, tuple(alike) or glossary.about(unit.kind) or None, unit)

    def with_unit(kind: type) -> Columns:
        return tuple(c for c in glossary.columns if c.numeric and glossary.unit_of(c, kind))

    def calendar(number: float, unit: str) -> Amount | None:
        held = [column for column in glossary.holding(unit) if column.numeric]
        found = [c for c in held if c not in glossary.years]
        found += glossary.about("age") if unit == "year" else ()
        return Amount(number, tuple(found)) if found else None

    bounded = [Bound, Cue.THAN | Cue.BETWEEN | Cue.AND | Cue.TO]
    return [
        Rule([Cue.DASH, Number], lambda n: Number(operator.neg(n)), tight=True, after=bounded),
        Rule([Cue.ONE, Scale], Number, tight=True),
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


def _at_a_loss(glossary: Glossary) -> Test | None:
    profit = glossary.about("profit")
    return Test((("<", 0.0),), profit[:1]) if profit else None


def _tests(glossary: Glossary) -> list[Rule]:
    def test(
        said: Bound | More | OrMore | Sign, amount: object, op: Relation | None = None
    ) -> Test:
        own = (said.columns or None) if isinstance(said, More) else None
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

    def between_columns(first: Field, op: Relation, second: Field) -> Named:
        return Named((Filter(column=first.column.name, op=op, than=second.column.name),))

    figure, comparing = (Amount, Number), (More, Bound)
    or_equal = [More, Maybe(Cue.THAN), Cue.OR, Bound("="), figure]
    return [
        Rule(or_equal, lambda more, amount: test(more, amount, _STRICT_OR_EQUAL[more.op])),
        Rule([More, Maybe(Cue.THAN), Maybe(SUM), figure], test),
        Rule(
            [More, Maybe(SUM), Measure, Cue.THAN, Operation, Label],
            lambda more, named, usual, _: of_measure(more, named, usual),
        ),
        Rule([More, Measure, Cue.THAN, (Operation, *figure)], of_measure),
        Rule(
            [Label, Maybe(Cue.VERB), Cue.DISTINCT, Cue.FROM, Label],
            lambda a, b: between_columns(a, "!=", b),
        ),
        Rule([Cue.LOSS], lambda: _at_a_loss(glossary)),
        Rule(
            [More, Cue.ROWS, Cue.THAN, Operation, Maybe(Label)],
            lambda more, op, _: [test(more, op), Cue.TIMES],
        ),
        Rule([Number, Measure, OrMore], lambda n, own, said: test(said, Amount(n, own.columns))),
        Rule([Bound, figure], test, unless=[YEAR]),
        Rule([figure, OrMore], lambda amount, said: test(said, amount)),
        Rule([Cue.BETWEEN, figure, Cue.AND | Cue.TO | Cue.DASH, figure], between),
        Rule([Maybe(Cue.OF | Cue.FROM), Number, Cue.TO | Cue.DASH, figure], between),
        Rule(
            [
                comparing,
                Maybe(Cue.THAN),
                Maybe(Cue.TOGETHER | Cue.THING | Cue.ROWS | Cue.FILLER),
                Operation,
            ],
            usual,
        ),
        Rule(
            [More, Maybe(Cue.IN), Measure, Cue.THAN, Maybe(Cue.IN), Measure],
            of_measure,
            after=[Label, Cue.ROWS | Cue.FILLER | Cue.VERB],
        ),
        Rule(
            [More, Cue.THAN, Maybe(Cue.IT), Measure],
            test,
            after=[Measure, Cue.VERB],
            unless=[Cue.IN],
        ),
        Rule([Dated, Maybe(Cue.VERB), Cue.AFTER, Dated], lambda a, b: between_columns(a, ">", b)),
        Rule([Dated, Maybe(Cue.VERB), Cue.BEFORE, Dated], lambda a, b: between_columns(a, "<", b)),
        Rule(
            [Bound, Maybe(Cue.COUNT), Measure],
            lambda said, other: test(said, other),
            after=[Measure, Cue.VERB],
        ),
        Rule([Sign], lambda sign: test(sign, 0.0)),
        Rule(
            [Cue.ALL, Unit], lambda _: Cue.FILLER, after=[Cue.IN | Cue.COMMA], unless=[Test, Cue.IN]
        ),
        Rule([Cue.ALL, Label, Maybe(Cue.AND), Maybe(Label), Cue.TOGETHER], lambda *_: Cue.FILLER),
        Rule([Cue.COMMA, Cue.AND], lambda: [Cue.AND, Cue.COMMA], tight=True),
        Rule([Cue.COMMA, Cue.OR], lambda: Cue.OR, tight=True),
        Rule([YEAR, Number], Number, after=[Cue.DURING]),
        Rule([Cue.AFTER, Number], lambda year: in_years(">", year)),
        Rule([Cue.SINCE, Number], lambda year: in_years(">=", year)),
        Rule([Cue.BEFORE, Number], lambda year: in_years("<", year)),
    ]
