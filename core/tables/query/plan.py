"""The one typed question that a table answers. It holds names and values, never SQL."""

from datetime import date, timedelta
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

Operation = Literal["sum", "count", "distinct", "average", "median", "min", "max", "list"]
Grain = Literal["day", "week", "month", "quarter", "year", "weekday"]
Relation = Literal[">", ">=", "<", "<=", "=", "!="]
Match = Literal["is", "is_not", "contains", "lacks", "empty", "not_empty"]

_Listed = BeforeValidator(lambda value: [value] if isinstance(value, str | int | float) else value)


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Period(_Part):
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


class Filter(_Part):
    """A condition on rows. With several values, any of them matches (or none, when negated)."""

    column: str
    op: Match | Relation = "is"
    values: Annotated[tuple[str | float, ...], _Listed] = ()

    @model_validator(mode="after")
    def _has_its_values(self) -> Self:
        if self.op in ("empty", "not_empty"):
            if self.values:
                raise ValueError(f"`{self.op}` takes no values")
        elif not self.values:
            raise ValueError(f"`{self.op}` needs a value")
        elif self.op in (">", ">=", "<", "<=") and len(self.values) > 1:
            raise ValueError(f"`{self.op}` takes one value")
        return self

    def __str__(self) -> str:
        values = " or ".join(v if isinstance(v, str) else f"{v:.15g}" for v in self.values)
        verb = f"is {self.op}" if self.op.endswith("empty") else self.op
        return f"{self.column} {verb.replace('_', ' ')} {values}".rstrip()


class Threshold(_Part):
    """A condition on each group's figure: projects with more than 10 hours."""

    op: Relation
    value: float


class Versus(_Part):
    """One value of a label against another. The difference is `first` minus `second`."""

    column: str
    first: str
    second: str


class Query(_Part):
    """What to work out, over which rows, and how to lay it out."""

    table: str
    operation: Operation = "sum"
    column: str | None = None
    """What is summed, averaged or counted distinctly. For `list`, what the rows are sorted by."""
    filters: tuple[Filter, ...] = ()
    period: Period | None = None
    weekdays: Annotated[tuple[Annotated[int, Field(ge=1, le=7)], ...], _Listed] = ()
    """Only these days of the week, with Monday as 1."""
    date_column: str | None = None
    """The column that periods apply to, when it is not the table's own date."""
    group_by: Annotated[tuple[str, ...], _Listed] = ()
    every: Grain | None = None
    """Group by time as well."""
    per: str | None = None
    """A grain or a label to total by first: `average` per `day` is the mean of daily totals.
    With no `column`, the totals are counts of rows."""
    having: tuple[Threshold, ...] = ()
    order: Literal["highest", "lowest"] | None = None
    """By default labels come highest first, and periods and listed rows oldest first."""
    order_by: Literal["value", "difference", "change"] = "value"
    limit: int | None = Field(None, ge=1)
    """The top or bottom N. Groups that tie with the last one are kept."""
    share: bool = False
    """Add each group's percentage of the total."""
    part: tuple[Filter, ...] = ()
    """Give the percentage that these rows make up of those that `filters` keep.
    Groups are then ordered, and `having` is tested, by that percentage."""
    against: Period | None = None
    """Compare `period` with this one. The difference is `period` minus `against`."""
    versus: Versus | None = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        layouts = sum(map(bool, (self.share or self.part, self.against, self.versus)))
        grouped = self.group_by or self.every
        for wrong, why in (
            (
                not (self.column or self.per) and self.operation not in ("count", "list"),
                f"`{self.operation}` needs a column",
            ),
            (layouts > 1, "ask for one of a share, `against` and `versus` at a time"),
            (self.against and not self.period, "`against` needs a `period` to compare"),
            (
                self.against and self.every not in (None, "weekday"),
                "two periods have no dates in common to group by; leave out `every`",
            ),
            (
                (self.share or self.part) and self.operation not in ("sum", "count"),
                "a share is of a sum or a count",
            ),
            (self.share and not (grouped or self.part), "a share needs a grouping or a `part`"),
            (
                self.operation == "list" and (grouped or layouts or self.having),
                "`list` shows rows as they are, with no grouping or comparison",
            ),
            (
                self.per and self.operation not in ("average", "median", "min", "max"),
                "`per` goes with average, median, min or max",
            ),
            (self.having and not grouped, "`having` needs a grouping"),
            (
                self.order_by != "value" and not (self.against or self.versus),
                f"ordering by {self.order_by} needs a comparison",
            ),
        ):
            if wrong:
                raise ValueError(why)
        return self

    def to_json(self) -> dict[str, object]:
        """The arguments that matter. `Query.model_validate` reads them back."""
        given = self.model_dump(mode="json", exclude_defaults=True)
        return {"table": self.table, "operation": self.operation, **given}
