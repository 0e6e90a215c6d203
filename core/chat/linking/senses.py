"""The senses that carry a value. A word may also have a `Cue`, which carries none."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal

from truthdeck.core.chat.linking.cues import OTHER_TOOLS, Cue
from truthdeck.core.tables.query.parts import Aggregate, Arithmetic, Formula, Relation
from truthdeck.core.tables.query.plan import Order
from truthdeck.core.tables.schema import Column

Columns = tuple[Column, ...]


class Number(float):
    """A number in digits or in words."""


class Ordinal(int):
    """`first` is 1."""


class Year(int):
    """A number that stands as a year."""


class Month(int):
    """January is 1."""


class Weekday(int):
    """Monday is 1."""


class Half(int):
    """The first or the second half of a year."""


class DayOffset(int):
    """Days from today: `the day before yesterday` is -2."""


class Scale(int):
    """A factor such as `thousand`."""


class Clock(int):
    """A unit of time, as how many of it make an hour."""


class Meridiem(int):
    """The hours that `am` or `pm` adds."""


class TimeOfDay(float):
    """Hours since midnight."""


class Unit(str):
    """A unit of the calendar: `day`, `month`."""


class Prefix(str):
    """The unit that a letter such as the Q of `Q1` stands for."""


class ToDate(str):
    """The unit of `ytd` or `mtd`."""


class Prior(str):
    """The unit of a word that means `the one before`."""


class Every(str):
    """The grain of `monthly` or `by month`."""


class Currency(str):
    """An ISO code."""


class Refusal(str):
    """Why no tool can do this: `future`, `reason`, `advice` or `change`."""


class Standing(str):
    """The status of a truth or a commitment."""


class CommitmentKind(str):
    """`decision`, `promise`, `assumption` or `assertion`."""


class Source(str):
    """Where a commitment came from."""


class Quoted(str):
    """Text in quotation marks."""


@dataclass(frozen=True)
class Weekdays:
    days: tuple[int, ...]


@dataclass(frozen=True)
class PartOfDay:
    start: float
    end: float


@dataclass(frozen=True)
class Relative:
    """`yesterday` is the day at offset -1."""

    unit: str
    offset: int


@dataclass(frozen=True)
class Physical:
    """A unit of weight or length, with its size in grams or metres."""

    kind: str
    size: float


@dataclass(frozen=True)
class Operation:
    name: Aggregate


@dataclass(frozen=True)
class Operator:
    op: Arithmetic


@dataclass(frozen=True)
class TextTest:
    op: Literal["starts", "ends"]


@dataclass(frozen=True)
class Bound:
    """A word before a number: `over`, `at least`."""

    op: Relation


@dataclass(frozen=True)
class OrMore:
    """A word after a number: `or more`."""

    op: Relation


@dataclass(frozen=True)
class Sign:
    """`negative` or `positive`."""

    op: Relation


@dataclass(frozen=True)
class More:
    """A comparative. `older` is about the concept age, which a table turns into columns."""

    op: Relation
    concepts: tuple[str, ...] = ()
    columns: Columns = ()


class Ranks(Enum):
    TOTALS = auto()
    """`most`, `top`, `busiest`."""
    VALUES = auto()
    """`largest`, `oldest`: maybe of one row."""
    COUNTS = auto()
    """`most common`."""
    DATES = auto()
    """`latest`, `first`."""


@dataclass(frozen=True)
class Rank:
    """A superlative."""

    order: Order
    of: Ranks = Ranks.VALUES
    concepts: tuple[str, ...] = ()
    columns: Columns = ()


@dataclass(frozen=True)
class Sorted:
    order: Order


@dataclass(frozen=True)
class Trend:
    """`grew` or `fell`."""

    order: Order


@dataclass(frozen=True)
class Field:
    """The columns that a phrase can name, the likeliest first."""

    columns: Columns
    exact: bool = False
    """Whether it is a header's own words, and not a general word for such columns."""
    guessed: bool = False
    """Whether only the spelling suggests it, so that the model should have a say."""

    @property
    def column(self) -> Column:
        return self.columns[0]


class Measure(Field):
    """Columns of figures."""


class Label(Field):
    """Columns of text or ids."""


class Dated(Field):
    """Columns of dates or times."""


@dataclass(frozen=True)
class Hint:
    """The columns that a word such as `spend` points to without naming one."""

    columns: Columns


@dataclass(frozen=True)
class Record:
    """A noun such as `orders`, where one order takes several rows with the same id."""

    column: Column


@dataclass(frozen=True)
class Computed:
    """Arithmetic on columns: `price times quantity`, `margin`."""

    formula: Formula


def _rank(of: Ranks) -> Callable[..., Rank]:
    return lambda order, *concepts: Rank(order, of, concepts)


VALUED: dict[str, Callable[..., Any]] = {
    "number": Number,
    "ordinal": Ordinal,
    "month": Month,
    "half": Half,
    "offset": DayOffset,
    "scale": Scale,
    "clock": Clock,
    "meridiem": Meridiem,
    "time": TimeOfDay,
    "unit": Unit,
    "prefix": Prefix,
    "to_date": ToDate,
    "prior": Prior,
    "every": Every,
    "currency": Currency,
    "refuse": Refusal,
    "standing": Standing,
    "sort": CommitmentKind,
    "source": Source,
    "operation": Operation,
    "operator": Operator,
    "text": TextTest,
    "relation": Bound,
    "or_more": OrMore,
    "sign": Sign,
    "sorted": Sorted,
    "trend": Trend,
    "weekdays": lambda *days: Weekdays(tuple(map(int, days))),
    "hours": lambda start, end: PartOfDay(float(start), float(end)),
    "physical": lambda kind, size: Physical(kind, float(size)),
    "more": lambda op, *concepts: More(op, concepts),
    "most": _rank(Ranks.TOTALS),
    "largest": _rank(Ranks.VALUES),
    "commonest": _rank(Ranks.COUNTS),
    "latest": _rank(Ranks.DATES),
}
"""Each makes a sense from the words that follow it in a key of the lexicon."""

NOT_ABOUT_TABLES = (OTHER_TOOLS, Refusal, Standing, CommitmentKind, Source)
"""To a question about a table, a word with only these senses is unknown."""
WEAK = (Cue.THING | Cue.KIND, *NOT_ABOUT_TABLES, Currency, Physical, Sign)
"""A word with only these senses gives way to a column or a value of that name."""

DAY = Unit("day")
WEEK = Unit("week")
MONTH = Unit("month")
QUARTER = Unit("quarter")
HALF = Unit("half")
YEAR = Unit("year")
