"""A question that one table answers. It holds names and values, never SQL."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from truthdeck.core.tables.query.parts import (
    Aggregate,
    Condition,
    Filter,
    Formula,
    Listed,
    Part,
    Period,
    Relation,
    Total,
    columns_in,
    columns_of,
)

Grain = Literal["hour", "day", "week", "month", "quarter", "year", "weekday"]
Order = Literal["highest", "lowest"]
Days = Literal["streaks", "gaps", "empty"]
Figure = Total | Formula


class Threshold(Part):
    """A condition on a figure: projects with more than 10 hours."""

    op: Relation
    value: float | Literal["average"]
    """`average` is the mean over all the groups."""
    figure: int = Field(0, ge=0)
    """Which of `figures`, counted from 0."""


class Versus(Part):
    """One value of a label against another. The difference is `first` minus `second`."""

    column: str
    first: str
    second: str


class Query(Part):
    """What to work out, over which rows, and how to lay it out."""

    table: str
    operation: Literal[Aggregate, "list"] = "sum"
    column: str | Formula | None = None
    """What is summed, averaged or counted distinctly. For `list`, what the rows are sorted by."""
    per: str | None = None
    """A grain or a label to total by first: `average` per `day` is the mean of daily totals.
    With no `column`, the totals are counts of rows."""
    figures: tuple[Figure, ...] = ()
    """In place of `operation` and `column`: several figures, or arithmetic on totals."""
    show: Annotated[tuple[str | Formula, ...], Listed] = ()
    """For `list`, the columns to show. By default, all."""
    unique: bool = False
    """For `list`, show equal rows once."""

    filters: tuple[Condition, ...] = ()
    period: Period | None = None
    weekdays: Annotated[tuple[Annotated[int, Field(ge=1, le=7)], ...], Listed] = ()
    """Only these days of the week, with Monday as 1."""
    date_column: str | None = None
    """The column that periods apply to, when it is not the table's own date."""

    group_by: Annotated[tuple[str, ...], Listed] = ()
    every: Grain | None = None
    """Group by time as well. `hour` is the hour of the day."""
    days: Days | None = None
    """In place of a figure: runs of days with rows, runs without, or each day without."""

    part: tuple[Condition, ...] = ()
    """Give the percentage that these rows make up of those that `filters` keep.
    Groups are then ordered, and `having` is tested, by that percentage."""
    against: Period | None = None
    """Compare `period` with this one. The difference is `period` minus `against`."""
    versus: Versus | tuple[Condition, Condition] | None = None

    share: bool = False
    """Add each group's percentage of the total."""
    series: Literal["running", "change"] | None = None
    """Add a running total, or the change from the period before."""
    having: tuple[Threshold, ...] = ()
    order: Order | None = None
    """By default labels come highest first, and periods and listed rows oldest first."""
    order_by: Literal["value", "difference", "change", "label"] = "value"
    limit: int | None = Field(None, ge=1)
    """The top or bottom N. Groups that tie with the last one are kept."""
    within: Annotated[tuple[str, ...], Listed] = ()
    """Apply the limit within each value of these labels or grains: the top N in each group."""
    summary: Aggregate | None = None
    """Reduce the resulting rows to one figure: `count` gives how many groups there are."""
    whether: Threshold | Filter | None = None
    """Answer yes or no. A threshold tests the figure, the share, or a comparison's difference.
    A filter tests whether its value is among the resulting rows."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        added = (self.share or self.part, self.against, self.versus, self.series)
        layouts = sum(map(bool, added))
        grouped = self.group_by or self.every
        tests = [each for each in (*self.having, self.whether) if isinstance(each, Threshold)]
        shares = self.share or self.part
        for wrong, why in (
            (
                not (self.column or self.per or self.figures or self.days)
                and self.operation not in ("count", "list"),
                f"`{self.operation}` needs a column",
            ),
            (self.figures and (self.column or self.per), "give `figures` or `column`, not both"),
            (layouts > 1, "ask for one of a share, `against`, `versus` and `series` at a time"),
            (self.against and not self.period, "`against` needs a `period` to compare"),
            (
                self.against and self.every not in (None, "weekday", "hour"),
                "two periods have no dates in common to group by; leave out `every`",
            ),
            (
                shares and self.operation not in ("sum", "count", "distinct"),
                "a share is of a sum or a count",
            ),
            (self.share and not (grouped or self.part), "a share needs a grouping or a `part`"),
            (self.series and not grouped, "`series` needs a grouping by time"),
            (
                self.operation == "list" and (grouped or layouts or tests or self.figures),
                "`list` shows rows as they are, with no grouping or comparison",
            ),
            (
                self.operation != "list" and (self.show or self.unique),
                "`show` and `unique` go with `list`",
            ),
            (
                self.days and (self.column or self.figures or self.every or layouts),
                "`days` takes no figure and no comparison",
            ),
            (
                self.per and self.operation in ("sum", "count", "distinct", "list"),
                "`per` goes with average, median, min or max",
            ),
            (self.having and not (grouped or self.days), "`having` needs a grouping"),
            (
                any(test.figure >= max(len(self.figures), 1) for test in tests),
                "a threshold names a figure that is not there",
            ),
            (
                self.operation != "list" and set(self.within) - {*self.group_by, self.every},
                "`within` names what the query is not grouped by",
            ),
            (
                self.order_by in ("difference", "change")
                and not (self.compares or self.series == "change"),
                f"ordering by {self.order_by} needs a comparison",
            ),
        ):
            if wrong:
                raise ValueError(why)
        return self

    @property
    def compares(self) -> bool:
        return bool(self.against or self.versus)

    @property
    def wanted(self) -> tuple[Figure, ...]:
        """The figures, in whichever of the two forms they were given."""
        if self.figures or self.days or self.operation == "list":
            return self.figures
        return (Total(operation=self.operation, column=self.column, per=self.per),)

    @property
    def columns(self) -> set[str]:
        """The names of all the columns that it uses."""
        sides = self.versus if isinstance(self.versus, tuple) else ()
        figures = (
            self.column,
            *self.figures,
            *self.show,
            *self.group_by,
            self.per,
            self.date_column,
        )
        named = {name for each in figures for name in columns_in(each)}
        named |= {self.versus.column} if isinstance(self.versus, Versus) else set()
        return named | columns_of(*self.filters, *self.part, *sides)

    def to_json(self) -> dict[str, object]:
        """The arguments that matter. `Query.model_validate` reads them back."""
        given = self.model_dump(mode="json", exclude_defaults=True)
        operation = {} if self.figures or self.days else {"operation": self.operation}
        return {"table": self.table, **operation, **given}
