"""Find what a sentence says that the tools' results do not.

This shares no code with the chat's own check, so that each can catch the other's mistakes.
"""

import calendar
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from truthdeck.core.chat.answer import Cell, Result
from truthdeck.core.text import fold

_WORD = re.compile(r"[^\W\d_]+")
_ID_OR_DATE = re.compile(r"\b(?:[A-Za-z][A-Za-z-]*\d|\d{4}-[\dQW])[A-Za-z\d-]*(?<!-)")
_NUMBER = re.compile(
    r"((?<![\w)%])[-−])?(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.(\d+))?(\s?%|\sper ?cent)?"
)
_NUMBER_WORD = re.compile(
    r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w{3,5}teen|dozen|hundred"
    r"|(twen|thir|for|fif|six|seven|eigh|nine)ty|thousand|[mb]illion"
)
# Words of four letters or more that have a capital only because they begin a sentence.
_OPENING_WORDS = """
    about across after altogether among average before between both during each every from here
    most none only over overall since that their there these they this those together total under
    when which with your
"""


@dataclass(frozen=True)
class _Number:
    text: str
    value: float
    rounding: float
    is_percent: bool

    def matches(self, exact: Cell) -> bool:
        """A fall of 5 may be written without its sign, but a rise must not get one."""
        if not isinstance(exact, int | float):
            return False
        return abs(self.value - (abs(exact) if self.value >= 0 else exact)) <= self.rounding + 1e-9


def fabrications(
    text: str, results: Sequence[Result], question: str = "", known: Iterable[str] = ()
) -> list[str]:
    """Each name, date or number that the results lack, and each figure beside the wrong label.

    `known` holds the data's other labels, so that a name without a capital letter is found too.
    """
    output = _with_month_names("\n".join(part for result in results for part in _output(result)))
    allowed = fold(f"{output}\n{question}")
    # A number of the question ("after 10pm") may stand beside a figure, but not replace it.
    cells = [cell for result in results for row in result.rows for cell in row]
    if any(number.matches(cell) for number in _numbers(text) for cell in cells):
        output += f"\n{question}"
    invented = [
        *_invented_names(text, allowed, known),
        *(name for name in _ID_OR_DATE.findall(text) if fold(name) not in allowed),
        *(f"the number {number}" for number in _invented_numbers(text, results, output)),
    ]
    found = [f"{each} is not in the result" for each in invented]
    found += (fault for result in results for fault in _misplaced(text, result))
    return list(dict.fromkeys(found))


def _output(result: Result) -> Iterator[str]:
    """All that the user is shown of a call, except its figures."""
    yield from (result.understood, result.sentence, *result.notes, *result.caveats)
    yield from (str(result.scope), *result.columns, *filter(None, result.units))
    yield from (cell for row in result.rows for cell in row if isinstance(cell, str))


def _with_month_names(text: str) -> str:
    months = re.findall(r"\d{4}-(0[1-9]|1[0-2])", text)
    return " ".join([text, *(calendar.month_name[int(month)] for month in months)])


def _find(name: str, text: str) -> Iterator[re.Match[str]]:
    # Not \b, since scripts without spaces have no word boundaries.
    return re.finditer(rf"(?<![a-zà-ž0-9]){re.escape(fold(name))}(?![a-zà-ž0-9])", text)


def _invented_names(text: str, allowed: str, known: Iterable[str]) -> Iterator[str]:
    words = {word.removesuffix("s") for word in _WORD.findall(allowed)}
    for match in _WORD.finditer(text):
        word = fold(match[0])
        opens = re.search(r"(?:^|[.!?:]\s+)$", text[: match.start()])
        ordinary = word == "i" or (opens and (len(word) < 4 or word in _OPENING_WORDS.split()))
        is_name = match[0][0].isupper() and not ordinary
        if (is_name or _NUMBER_WORD.fullmatch(word)) and word.removesuffix("s") not in words:
            yield match[0]
    said = fold(text)
    for label in known:
        if len(label) > 3 and fold(label) not in allowed and any(_find(label, said)):
            yield label


def _numbers(text: str) -> Iterator[_Number]:
    for match in _NUMBER.finditer(text):
        minus, whole, decimals, percent = match.groups("")
        value = float(f"{whole.replace(',', '')}.{decimals}")
        rounding = 0.5 * 0.1 ** len(decimals)
        yield _Number(match[0], -value if minus else value, rounding, bool(percent))


def _invented_numbers(text: str, results: Sequence[Result], output: str) -> Iterator[str]:
    """A percentage and an amount cannot stand in for each other."""
    given: list[tuple[Cell, bool]] = [(each.value, each.is_percent) for each in _numbers(output)]
    for result in results:
        given.append((len(result.rows), False))
        percents = {index for index, unit in enumerate(result.units) if unit == "%"}
        given += ((cell, n in percents) for row in result.rows for n, cell in enumerate(row))
    for number in _numbers(_ID_OR_DATE.sub(" ", text)):
        if not any(number.matches(cell) for cell, percent in given if percent == number.is_percent):
            yield number.text


def _misplaced(text: str, result: Result) -> Iterator[str]:
    """A sentence must give its figures in the same order as their labels."""
    rows = result.rows
    if len(rows) == 1 and "difference" in result.columns:  # The columns name the two sides.
        sides = zip(result.columns[: result.columns.index("difference")], rows[0], strict=False)
        rows = tuple(sides)
    said, named = fold(text), []
    labels = {name for row in rows for name in _names(row)}
    for label in sorted(labels, key=len, reverse=True):
        for match in _find(label, said):
            named.append((match.start(), label))
            said = said[: match.start()] + " " * len(match[0]) + said[match.end() :]
    in_order = [label for _, label in sorted(named)]
    general = [each.value for each in _numbers(" ".join([result.understood, *result.notes]))]
    for number in _numbers(said) if in_order and text != result.sentence else ():
        owners = {name for row in rows if any(map(number.matches, row)) for name in _names(row)}
        if not owners or any(map(number.matches, [*general, len(rows)])):
            continue
        if (at := next((n for n, label in enumerate(in_order) if label in owners), None)) is None:
            yield f"{number.text} does not belong to {in_order[0]}"
        else:
            in_order = in_order[at:]


def _names(row: Sequence[Cell]) -> list[str]:
    """What a sentence may call a row: any of its labels, or the month that one of them is in."""
    labels = [cell for cell in row if isinstance(cell, str) and cell]
    words = _with_month_names(" ".join(labels)).split()
    return [*labels, *(word for word in words if word in calendar.month_name)]
