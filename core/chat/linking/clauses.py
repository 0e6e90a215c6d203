"""Joining terms into the clauses of a query: conditions, thresholds and groupings."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace

from truthdeck.core.chat.linking.glossary import Columns, Glossary, per_hour_of
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.terms import Rule, Term, rewrite
from truthdeck.core.tables.query.plan import Filter, Relation
from truthdeck.core.tables.schema import Column

_OPPOSITE: dict[Relation, Relation] = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "=": "!="}


@dataclass(frozen=True)
class Amount:
    value: float
    columns: Columns | None = None
    """The columns that its unit fits. None when it has no unit."""
    per_hour: int | None = None
    """For a length of time, how many of the unit that was said make an hour."""


@dataclass(frozen=True)
class Test:
    """`Over 6 hours`, or `between 10 and 20`. It may be about rows or about groups."""

    bounds: tuple[tuple[Relation, float], ...]
    columns: Columns | None = None
    in_hours: bool = False

    def on(self, column: Column) -> "Test":
        """A bare number is in the header's unit, and durations are held in hours."""
        step = 1 if self.in_hours else per_hour_of(column)
        return replace(self, bounds=tuple((op, value / step) for op, value in self.bounds))


@dataclass(frozen=True)
class Names:
    """Names that are listed together."""

    each: tuple[Named, ...]
    either: bool = False
    """An `or` stands between them."""


def read_clauses(question: str, terms: Sequence[Term], glossary: Glossary) -> list[Term]:
    rules = [*_amounts(glossary), *_tests(), *_names(), *_groupings()]
    return rewrite(question, terms, rules, "glue")


def _amounts(glossary: Glossary) -> list[Rule]:
    def money(number: float, currency: str) -> Amount:
        return Amount(number, glossary.priced_in(currency))

    def time(number: float, per_hour: int) -> Amount:
        timed = glossary.about("duration")
        return Amount(number / per_hour, tuple(c for c in timed if c.type == "duration"), per_hour)

    return [
        Rule("dash NUMBER", "number", operator.neg, tight=True, after="relation than between and"),
        Rule("NUMBER SCALE", "number", lambda number, scale: number * scale, tight=True),
        Rule("CURRENCY NUMBER", "amount", lambda unit, number: money(number, unit), tight=True),
        Rule("NUMBER CURRENCY", "amount", money, tight=True),
        Rule("unit=half clock=1", "amount", lambda: time(0.5, 1)),
        Rule("NUMBER CLOCK", "amount", time, tight=True),
        Rule(
            "one CLOCK",
            "amount",
            lambda per_hour: time(1, per_hour),
            tight=True,
            after="than relation",
        ),
        Rule("NUMBER MEASURE", "amount", Amount, tight=True, after="than relation and to"),
    ]


def _tests() -> list[Rule]:
    def test(relation: Relation, amount: Amount | float) -> Test:
        amount = amount if isinstance(amount, Amount) else Amount(amount)
        return Test(((relation, amount.value),), amount.columns, bool(amount.per_hour))

    def between(low: Amount | float, high: Amount | float) -> Test:
        if isinstance(high, Amount) and not isinstance(low, Amount):  # `10 to 20 minutes`.
            low = replace(high, value=low / (high.per_hour or 1))
        first, last = test(">=", low), test("<=", high)
        return replace(last if last.columns else first, bounds=first.bounds + last.bounds)

    def of_measure(columns: Columns, test: Test) -> Test | None:
        shared = tuple(c for c in columns if test.columns is None or c in test.columns)
        return replace(test, columns=shared) if shared else None

    def negated(test: Test) -> Test | None:
        (relation, value), *more = test.bounds
        return None if more else replace(test, bounds=((_OPPOSITE[relation], value),))

    figure = "AMOUNT|NUMBER"
    return [
        Rule(f"MORE than {figure}", "test", test),
        Rule(f"RELATION {figure}", "test", test, unless="unit"),
        Rule(f"{figure} OR_MORE", "test", lambda amount, relation: test(relation, amount)),
        Rule(f"between {figure} and|to|dash {figure}", "test", between),
        Rule("of|from NUMBER to|dash AMOUNT", "test", between),
        Rule("SIGN", "test", lambda relation: test(relation, 0)),
        Rule(
            "with one MEASURE",
            "test",
            lambda of: test(">", Amount(0, of)),
            tight=True,
            unless="test number",
        ),
        Rule("times", "rows often", after="test"),
        Rule("not|except TEST", "test", negated),
        Rule("TEST in? MEASURE", "test", lambda test, columns: of_measure(columns, test)),
        Rule("MEASURE verb? TEST", "test", of_measure, after="in which glue verb"),
    ]


def _names() -> list[Rule]:
    def of_column(columns: Columns, named: Named) -> Named | None:
        return named.within(column.name for column in columns)

    def column_last(named: Named, columns: Columns) -> Named | None:
        return of_column(columns, named)

    def listed(first: Names, last: Names, either: bool = False) -> Names:
        return Names(first.each + last.each, either or first.either or last.either)

    def alike(first: Names, last: Names) -> Names | None:
        shared = first.each[-1].columns & last.each[0].columns
        return listed(first, last) if shared else None

    def negated(names: Names) -> Names:
        return Names(tuple(replace(each, negated=not each.negated) for each in names.each))

    def empty(columns: Columns) -> Named:
        return Named((Filter(column=columns[0].name, op="empty"),))

    return [
        Rule("DIMENSION verb? relation==? VALUE|CODE", "value", of_column),
        Rule("VALUE|CODE in? DIMENSION", "value", column_last),
        Rule("empty|lacking all? DIMENSION", "value", empty, unless="value"),
        Rule("DIMENSION verb? empty", "value", empty),
        Rule("VALUE", "names", lambda named: Names((named,))),
        Rule("non NAMES", "names", negated),
        Rule("except MEASURE hint? in? NAMES", "names", lambda _, names: negated(names)),
        Rule("NAMES comma NAMES", "names", alike, tight=True),
        Rule("NAMES and in? NAMES", "names", listed),
        Rule("NAMES or in? NAMES", "names", lambda first, last: listed(first, last, True)),
        Rule("not|except subject? verb? hint|filler? in? NAMES", "names", negated),
        Rule("but NAMES", "names", negated, after="dimension rows measure", unless="only"),
        Rule("NAMES not_last", "names", negated),
    ]


def _groupings() -> list[Rule]:
    def grain(unit: str) -> str | None:
        return None if unit == "half" else unit

    def more(first: tuple[Columns, ...], last: Columns) -> tuple[Columns, ...]:
        return (*first, last)

    return [
        Rule("per single? UNIT", "per_unit", grain),
        Rule("by single? UNIT", "per_unit by_unit", grain),
        Rule("number=1.0? UNIT by_last", "per_unit", grain),
        Rule("one single? UNIT", "unit", grain, tight=True, after="in"),
        Rule("one UNIT", "habit", grain, tight=True),
        Rule("spanning DIMENSION", "groups spanning", lambda columns: (columns,)),
        Rule("by|per single? DIMENSION", "groups", lambda columns: (columns,)),
        Rule("DIMENSION by_last", "groups", lambda columns: (columns,)),
        Rule("GROUPS and|comma DIMENSION", "groups", more),
        Rule("by|per DATED", "per_unit", lambda _: "day"),
        Rule("per RECORD", "groups", lambda column: ((column,),)),
        Rule("per single? rows", "per_row"),
    ]
