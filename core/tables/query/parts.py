"""The parts that a query is built from: conditions on rows, totals, and arithmetic."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

Aggregate = Literal["sum", "count", "distinct", "average", "median", "min", "max", "deviation"]
Relation = Literal[">", ">=", "<", "<=", "=", "!="]
Match = Literal["is", "is_not", "contains", "lacks", "starts", "ends", "empty", "not_empty"]
Arithmetic = Literal["+", "-", "*", "/", "%"]

Listed = BeforeValidator(lambda value: [value] if isinstance(value, str | int | float) else value)

_AGGREGATE_WORDS = {
    "sum": "total",
    "min": "lowest",
    "max": "highest",
    "distinct": "number of different",
    "deviation": "standard deviation of",
}
_ARITHMETIC_WORDS = {"*": "×", "%": "as a percentage of"}
_MATCH_WORDS = {
    "is_not": "is not",
    "starts": "starts with",
    "ends": "ends with",
    "empty": "is empty",
    "not_empty": "is not empty",
}
_OPPOSITES = [("is", "is_not"), ("contains", "lacks"), ("empty", "not_empty")]
_OPPOSITES += [(">", "<="), ("<", ">="), ("=", "!=")]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Period(Part):
    """A run of days, both ends included. An end that is left out is open."""

    start: date | None = None
    end: date | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError(f"the period starts on {self.start}, after its end on {self.end}")
        return self

    @property
    def label(self) -> str:
        """`2025`, `2025-Q1`, `2025-03`, `2025-W10`, `2025-03-04`, or else its two ends."""
        start, end = self.start, self.end
        if start is None or end is None:
            return f"from {start}" if start else f"until {end}" if end else "all dates"
        if start == end:
            return start.isoformat()
        if start.weekday() == 0 and (end - start).days == 6:
            return f"{start:%G-W%V}"
        whole_months = start.day == 1 and (end == date.max or (end + timedelta(1)).day == 1)
        if whole_months and start.year == end.year:
            match end.month - start.month + 1:
                case 1:
                    return f"{start:%Y-%m}"
                case 3 if start.month % 3 == 1:
                    return f"{start.year}-Q{end.month // 3}"
                case 12:
                    return str(start.year)
        return f"{start} to {end}"


class Filter(Part):
    """A condition on rows. With several values, any of them matches (or none, when negated).

    A date column also takes a time of day (`18:00`), a weekday or a month (`Saturday`, `March`).
    """

    column: str | Formula
    op: Match | Relation = "is"
    values: Annotated[tuple[str | float, ...], Listed] = ()
    than: str | Total | Formula | None = None
    """In place of values: another column, or a total such as the average."""

    @model_validator(mode="after")
    def _has_its_values(self) -> Self:
        if self.op in ("empty", "not_empty"):
            if self.values or self.than:
                raise ValueError(f"`{self.op}` takes no values")
        elif bool(self.values) == bool(self.than):
            raise ValueError(f"`{self.op}` needs a value")
        elif self.op in (">", ">=", "<", "<=") and len(self.values) > 1:
            raise ValueError(f"`{self.op}` takes one value")
        return self

    def __str__(self) -> str:
        values = describe(self.than) if self.than else " or ".join(map(describe, self.values))
        return f"{self.column} {_MATCH_WORDS.get(self.op, self.op)} {values}".rstrip()


class Combined(Part):
    """Conditions of which any, all or none must hold."""

    combine: Literal["any", "all", "none"]
    filters: tuple[Condition, ...]

    def __str__(self) -> str:
        joined = (" and " if self.combine == "all" else " or ").join(map(str, self.filters))
        return f"not ({joined})" if self.combine == "none" else f"({joined})"


class Total(Part):
    """One figure over many rows."""

    operation: Aggregate = "sum"
    column: str | Formula | None = None
    filters: tuple[Condition, ...] = ()
    """Narrows the rows for this figure alone."""
    per: str | None = None
    """A grain or a label to total by first: `average` per `day` is the mean of daily totals."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if not (self.column or self.per or self.operation == "count"):
            raise ValueError(f"`{self.operation}` needs a column")
        if self.per and self.operation in ("sum", "count", "distinct"):
            raise ValueError("`per` goes with average, median, min or max")
        return self

    def __str__(self) -> str:
        column = _operand(self.column or "rows")
        if self.operation == "count":
            words = f"number of rows with {column}" if self.column else "number of rows"
        elif self.operation == "sum" and column.lower().startswith("total"):
            words = column
        else:
            words = f"{_AGGREGATE_WORDS.get(self.operation, self.operation)} {column}"
        words += f" per {self.per}" if self.per else ""
        return f"{words} where {describe_all(self.filters)}" if self.filters else words


class Formula(Part):
    """Arithmetic on columns, row by row, or on totals. `%` is left as a percentage of right."""

    left: Expression
    op: Arithmetic
    right: Expression

    def __str__(self) -> str:
        word = _ARITHMETIC_WORDS.get(self.op, self.op)
        return f"{_operand(self.left)} {word} {_operand(self.right)}"


Condition = Filter | Combined
Expression = str | float | Total | Formula
"""Text is the name of a column."""


def describe(value: Expression) -> str:
    return f"{value:.15g}" if isinstance(value, int | float) else str(value)


def describe_all(conditions: Iterable[Condition]) -> str:
    return " and ".join(map(str, conditions))


def _operand(value: Expression) -> str:
    return f"({value})" if isinstance(value, Formula) else describe(value)


def all_of(conditions: Iterable[Condition]) -> Condition:
    first, *rest = conditions
    return Combined(combine="all", filters=(first, *rest)) if rest else first


def negated(condition: Condition) -> Condition:
    if isinstance(condition, Combined):
        if condition.combine == "all":
            return Combined(combine="none", filters=(condition,))
        opposite = "any" if condition.combine == "none" else "none"
        return condition.model_copy(update={"combine": opposite})
    for pair in _OPPOSITES:
        if condition.op in pair:
            return condition.model_copy(update={"op": pair[pair.index(condition.op) - 1]})
    return Combined(combine="none", filters=(condition,))


def filters_in(conditions: Iterable[Condition]) -> Iterator[Filter]:
    for each in conditions:
        yield from filters_in(each.filters) if isinstance(each, Combined) else (each,)


def columns_of(*conditions: Condition) -> set[str]:
    """The names of the columns that conditions test."""
    return {name for each in filters_in(conditions) for name in columns_in(each.column)}


def totals_in(expression: Expression | None) -> Iterator[Total]:
    if isinstance(expression, Formula):
        yield from (*totals_in(expression.left), *totals_in(expression.right))
    elif isinstance(expression, Total):
        yield expression


def columns_in(expression: Expression | None) -> Iterator[str]:
    if isinstance(expression, Formula):
        yield from (*columns_in(expression.left), *columns_in(expression.right))
    elif isinstance(expression, Total):
        yield from columns_in(expression.column)
    elif isinstance(expression, str):
        yield expression
