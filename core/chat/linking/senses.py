"""What a word can mean: a `Cue`, which has no value, or one of the classes below.

The lexicon's keys are the names of the cues in lower case, and the keys of `VALUED`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, Flag, auto
from typing import Any, Literal

from truthdeck.core.tables.query.parts import Aggregate, Arithmetic, Formula, Relation
from truthdeck.core.tables.query.plan import Order
from truthdeck.core.tables.schema import Column

Columns = tuple[Column, ...]


class Cue(Flag):
    # Grammar. `GLUE` may stand inside a date or a condition.
    GLUE = auto()
    OF = auto()
    ONE = auto()
    IN = auto()
    ON = auto()
    WITH = auto()
    DURING = auto()
    SUBJECT = auto()
    MINE = auto()
    IT = auto()
    VERB = auto()
    COPULA = auto()
    ALL = auto()
    ANY = auto()
    AND = auto()
    OR = auto()
    BUT = auto()
    THAN = auto()
    COMMA = auto()
    DASH = auto()
    STOP = auto()
    PARTICLE = auto()
    COUNTER = auto()
    POLITE = auto()
    FILLER = auto()
    THING = auto()
    KIND = auto()
    ONLY = auto()
    # Dates.
    THIS = auto()
    LAST = auto()
    LAST_AFTER = auto()
    PAST = auto()
    RECENT = auto()
    PREVIOUS = auto()
    NEXT = auto()
    SAME = auto()
    AGO = auto()
    AGO_FIRST = auto()
    EARLIER = auto()
    LATER = auto()
    BEFORE = auto()
    AFTER = auto()
    SINCE = auto()
    FROM = auto()
    TO = auto()
    UNTIL = auto()
    UP_TO = auto()
    ONWARDS = auto()
    BETWEEN = auto()
    SO_FAR = auto()
    ALL_TIME = auto()
    START = auto()
    END = auto()
    WHOLE = auto()
    SPAN = auto()
    WEEK_FROM = auto()
    WEEK_TO = auto()
    FORTNIGHT = auto()
    THIS_YEAR = auto()
    LAST_YEAR = auto()
    YEAR_ON_YEAR = auto()
    TH = auto()
    # What is asked for.
    WHICH = auto()
    WHO = auto()
    WHEN = auto()
    WHERE = auto()
    WHAT_ON = auto()
    SHOW = auto()
    LIST = auto()
    COUNT = auto()
    OFTEN = auto()
    TIMES = auto()
    HOW_MUCH = auto()
    PORTION = auto()
    SHARE = auto()
    RATE = auto()
    RATIO = auto()
    MARGIN = auto()
    RANGE = auto()
    TOGETHER = auto()
    DISTINCT = auto()
    ROWS = auto()
    TITLE = auto()
    SINGLE = auto()
    BY = auto()
    BY_LAST = auto()
    EACH = auto()
    PER = auto()
    SPLIT = auto()
    SORT_BY = auto()
    ALPHABETICAL = auto()
    RUNNING = auto()
    STEPWISE = auto()
    STREAK = auto()
    GAP = auto()
    # Comparisons and conditions.
    VERSUS = auto()
    BASELINE = auto()
    COMPARE = auto()
    CHANGE = auto()
    NOT = auto()
    NON = auto()
    EXCEPT = auto()
    NOT_LAST = auto()
    LACKING = auto()
    EMPTY = auto()
    MENTIONS = auto()
    CALLED = auto()
    # Follow-ups.
    FOLLOWS = auto()
    ALSO = auto()
    THAT = auto()
    # The other tools.
    DESCRIBE = auto()
    TRUTHS = auto()
    COMMITMENTS = auto()
    CONFLICTS = auto()
    DECIDED = auto()
    FILES = auto()
    GREP = auto()
    SEARCH = auto()
    TAGGED = auto()
    TOPIC = auto()


NO_CUE = Cue(0)
SOFT = Cue.GLUE | Cue.IN | Cue.VERB | Cue.SUBJECT | Cue.FILLER | Cue.THING | Cue.POLITE | Cue.CALLED
"""Words that may stand between the parts of one phrase."""
COMPARING = Cue.VERSUS | Cue.COMPARE | Cue.CHANGE | Cue.THAN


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


_WRAPPED = {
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
}
VALUED: dict[str, Callable[..., Any]] = {
    **_WRAPPED,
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
