"""Questions to suggest, made from a table's own columns. Each is tried before it is shown."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice

from truthdeck.core.chat.answer import Call
from truthdeck.core.chat.conversation import Conversation
from truthdeck.core.chat.sources import Sources
from truthdeck.core.tables.schema import HOURS, Column, Table

_EXAMPLES = 4
_FEWEST_VALUES = 3
_MOST_VALUES = 30


def first_questions(sources: Sources, today: date) -> list[str]:
    """Questions about the main table that code alone answers."""
    table = next((table for table in sources.tables().tables if not table.lookup), None)
    candidates = _questions(table, today) if table else ()
    answered = (q for q in candidates if _has_rows(Conversation(sources, None, today), q))
    return list(islice(answered, _EXAMPLES))


def follow_up(sources: Sources, today: date, call: Call) -> str | None:
    """A question that builds on a query, and that code alone answers."""
    if call.tool != "query":
        return None
    for question in _follow_ups(sources.tables().table(str(call.arguments["table"])), call):
        conversation = Conversation(sources, None, today)
        conversation.run(call)
        if _has_rows(conversation, question, follows=True):
            return question
    return None


def _has_rows(conversation: Conversation, question: str, follows: bool = False) -> bool:
    answer = conversation.answer(question)
    return bool(answer.calls and answer.calls[-1].rows) and answer.follows == follows


def _questions(table: Table, today: date) -> Iterator[str]:
    measure, labels = _measure(table), _labels(table)
    total = measure if measure.startswith(("average ", "total", "rows")) else f"total {measure}"
    grain, latest = _latest_period(table, today)
    if labels:
        yield f"{measure} by {labels[0]} {latest}".rstrip()
    if latest:
        yield f"{measure} {latest}, compared with the {grain} before"
    if latest or any(column.date_part == "year" for column in table.columns):
        yield f"{measure} by {grain or 'year'}"
    if labels:
        most = f"most {measure}" if measure in ("hours", "rows") else f"highest {total}"
        yield f"which {labels[:2][-1]} has the {most}?"
    yield from (f"how many rows by {label}?" for label in labels[:1] if measure != "rows")
    yield total if measure != "rows" else "how many rows are there?"


def _follow_ups(table: Table, call: Call) -> Iterator[str]:
    if call.arguments.get("operation") == "list" or call.arguments.keys() & {"whether", "days"}:
        return
    if table.date and "every" not in call.arguments:
        yield "and the month before?" if "period" in call.arguments else "and by month?"
    used = str(call.arguments).replace("_", " ").lower()
    yield from islice(
        (f"and by {label}?" for label in _labels(table) if label.lower() not in used), 2
    )


def _spoken(column: Column) -> str:
    words = column.name.replace("_", " ").split()
    return " ".join(word.lower() if word.istitle() else word for word in words)


def _measure(table: Table) -> str:
    usable = [column for column in table.measures if not column.doubt]
    if usable:
        only_hours = [column for column in usable if column.unit == HOURS] == usable[:1]
        return "hours" if only_hours else _spoken(usable[0])
    rates = (c for c in table.columns if c.role == "rate" and not (c.doubt or c.date_part))
    return next((f"average {_spoken(rate)}" for rate in rates), "rows")


def _labels(table: Table) -> list[str]:
    """The best to group by first: a handful of values in words, on every row."""

    def rank(column: Column) -> tuple[bool, ...]:
        handful = _FEWEST_VALUES <= len(column.values) <= _MOST_VALUES
        usual = _spoken(column) in ("project", "category")
        return column.in_digits, not handful, not usual, column.filled < table.rows

    most = max(table.rows // 2, _MOST_VALUES)
    labels = (c for c in table.labels if 1 < len(c.values) <= most and not c.date_part)
    return [_spoken(column) for column in sorted(labels, key=rank)]


def _latest_period(table: Table, today: date) -> tuple[str, str]:
    """`month` or `year`, and the latest one that the data reaches. Empty without usable dates."""
    if not (table.date and table.date_range) or table.date.doubt:
        return "", ""
    first, last = table.date_range
    years = last.year - first.year
    if years > 1 and (table.rows < 12 * years or f"{first:%m%d}{last:%m%d}" == "01010101"):
        return "year", f"in {last.year}"
    last_month = today.replace(day=1) - timedelta(1)
    if first <= last_month and last >= last_month.replace(day=1):
        return "month", "last month"
    return "month", f"in {last:%B %Y}"
