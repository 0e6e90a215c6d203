"""Judge an answer against its expectation. A true figure for another question is wrong."""

import calendar
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from truthdeck.core.chat.answer import Answer, Cell, Result
from truthdeck.core.evaluation.sets import Expectation
from truthdeck.core.tables.query.result import NO_LABEL, figure
from truthdeck.core.text import counted, fold, one_line

Verdict = Literal["right", "declined", "wrong", "error"]
"""`declined` is a question asked back or refused when an answer was expected."""

_TOLERANCE = 0.005 + 1e-9
_DERIVED = ("difference", "change", "share")
_SHOWN = 5
_YEARS = range(1000, 3000)


@dataclass(frozen=True)
class Line:
    """One row of a result, as what it is about and the figures that it gives."""

    labels: tuple[str, ...]
    figures: tuple[float, ...]

    @property
    def name(self) -> str:
        return " / ".join(self.labels)

    def is_about(self, label: str) -> bool:
        years = (f"{value:g}" for value in self.figures if value in _YEARS)
        return any(_same_label(label, own) for own in (self.name, *self.labels, *years))

    def __str__(self) -> str:
        return " ".join([self.name, ", ".join(map(figure, self.figures))]).strip()


def judge(expected: Expectation, answer: Answer) -> tuple[Verdict, str]:
    """The verdict, and the fault if there is one."""
    if answer.status not in expected.status:
        verdict: Verdict = "wrong" if answer.status == "answered" else "declined"
        return verdict, f"expected {' or '.join(expected.status)}, got {answer.status}"
    if answer.status != "answered":
        return "right", ""
    if not answer.calls:
        return "wrong", "answered with no call"
    last = answer.calls[-1]
    if expected.empty:
        return (
            ("wrong", f"expected no rows, got {_listed(lines(last))}")
            if last.rows
            else ("right", "")
        )
    said = re.match(r"(yes|no)\b", answer.answer.lower())
    if expected.says and said and said[0] != expected.says:
        return "wrong", f"expected {expected.says}, got {said[0]}"
    if expected.ids and (fault := _ids_fault(expected.ids, answer)):
        return "wrong", fault
    faults = [_fault(expected, reading) for reading in _readings(expected, answer.calls)]
    return ("wrong", faults[0]) if all(faults) else ("right", "")


def lines(result: Result) -> list[Line]:
    found = []
    for row in result.rows:
        cells = zip_longest(row, result.units[: len(row)])
        labels = [_label(cell) for cell, unit in cells if unit is None or isinstance(cell, str)]
        found.append(Line(tuple(labels), tuple(c for c in row if isinstance(c, int | float))))
    return found


def _label(cell: Cell) -> str:
    return NO_LABEL if cell is None else str(cell)


def _readings(expected: Expectation, results: Sequence[Result]) -> Iterable[list[Line]]:
    """The ways in which results can lay out one answer, the plainest first."""
    last = results[-1]
    yield lines(last)
    if last.call.tool not in ("query", "sql"):
        if len(expected.values) == 1:  # "How many" is answered by the length of a list.
            yield [Line((), (last.scope.hits,))]
    elif len(last.rows) == 1 and "difference" in last.columns and expected.rows:
        sides = zip(last.columns, last.rows[0], strict=False)
        yield [
            Line((column,), (cell,))
            for column, cell in sides
            if isinstance(cell, int | float) and column not in _DERIVED
        ]
    for count in range(2, len(results) + 1):  # A question in several parts takes a call for each.
        yield [line for result in results[-count:] for line in lines(result)]


def _fault(expected: Expectation, found: list[Line]) -> str:
    if expected.rows and not _same_rows(expected.rows, found):
        wanted = [Line((label,), figures) for label, figures in expected.rows.items()]
        return f"expected {_listed(wanted)}, got {_listed(found)}"
    if expected.labels:
        leading = found[: len(expected.labels)]
        if len(leading) < len(expected.labels) or not all(
            map(Line.is_about, leading, expected.labels)
        ):
            return f"expected {', '.join(expected.labels)} first, got {_listed(found)}"
        if not any(line.figures for line in found):  # "Which one?" is answered by a name alone.
            return ""
        found = leading
    if expected.cells and not _same_cells(expected.cells, found):
        return f"expected {', '.join(expected.cells)}, got {_listed(found)}"
    if expected.values and not _gives(expected, found):
        return f"expected {Line((), expected.values)}, got {_listed(found)}"
    return ""


def _same_rows(wanted: dict[str, tuple[float, ...]], found: list[Line]) -> bool:
    return len(found) == len(wanted) and all(
        any(line.is_about(label) and _in_order(figures, line.figures) for line in found)
        for label, figures in wanted.items()
    )


def _same_cells(wanted: Sequence[str], found: list[Line]) -> bool:
    none_missing = all(any(line.is_about(cell) for line in found) for cell in wanted)
    return none_missing and all(any(map(line.is_about, wanted)) for line in found)


def _in_order(wanted: Sequence[float], found: Sequence[float]) -> bool:
    """In any other order, figures would stand under the wrong period or side."""
    rest = iter(found)
    return all(any(_close(value, other) for other in rest) for value in wanted)


def _gives(expected: Expectation, found: list[Line]) -> bool:
    unused = [value for line in found for value in line.figures]
    for value in expected.values:
        match = next((other for other in unused if _close(value, other)), None)
        if match is None:
            return False
        unused.remove(match)
    # A breakdown that holds the figure somewhere among others answers another question.
    return bool(expected.rows or expected.labels or expected.cells) or all(
        any(_close(value, other) for value in expected.values for other in line.figures)
        for line in found
    )


def _ids_fault(ids: Sequence[str], answer: Answer) -> str:
    """The ids must come first, or be what the sentence cites. Listing every id is not enough."""
    rows = [" ".join(map(str, row)) for row in answer.calls[-1].rows]
    leading = " ".join(rows[: len(ids)])
    if all(_cites(leading, one) for one in ids):
        return ""
    listed = [str(row[0]) for row in answer.calls[-1].rows]
    others = {one for one in listed if _cites(answer.answer, one)} - set(ids)
    if all(_cites(answer.answer, one) for one in ids) and len(others) <= 1:
        return ""
    got = ", ".join(listed[:_SHOWN]) or "nothing"
    return f"expected {', '.join(ids)} to be cited first, got {got}"


def _cites(text: str, one: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(one)}(?![\w-])", text, re.IGNORECASE))


def _close(wanted: float, found: float) -> bool:
    return abs(wanted - found) <= _TOLERANCE


def _same_label(wanted: str, found: str) -> bool:
    """A period may be shown more exactly than it was expected, or as the table spells it."""
    wanted, found = fold(one_line(wanted)), fold(one_line(found))
    if re.fullmatch(r"\d{4}-\d\d-\d\d", wanted):
        return found.startswith(wanted)
    if month := re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", wanted):
        name = calendar.month_name[int(month[1])].lower()
        return found in (wanted, name, name[:3]) or found.startswith(f"{wanted}-01")
    return found == wanted or (wanted.title() in calendar.day_name and found == wanted[:3])


def _listed(found: Sequence[Line]) -> str:
    more = [f"and {counted(len(found) - _SHOWN, 'more row')}"] if len(found) > _SHOWN else []
    return "; ".join([*map(str, found[:_SHOWN]), *more]) or "no rows"
