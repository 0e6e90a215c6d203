"""Finding what a sentence says that the tools' output does not.

This shares no code with the check that guards answers at run time, so that each can catch the
other's mistakes.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from truthdeck.core.chat.answer import Result
from truthdeck.core.evaluation.attribution import Axis, misplaced, period_of
from truthdeck.core.evaluation.mentions import Mention, Number, blanked, dates_and_numbers
from truthdeck.core.evaluation.roles import Role, miscast
from truthdeck.core.text import fold

_NAME = re.compile(r"[^\W\d_]\w*(?:-\w+)*")
_COUNTS_ROWS = re.compile(r" (?:more|other) (?:in the table|groups?\b)| others\b")
_DERIVED = ("difference", "change")
# Words that are capitalised for opening a sentence, and so name nothing.
_OPENING_WORDS = """
    a about according across after again all also altogether among an and another answer any are
    around as at average based before below between both but by change count currently data
    decrease difference down during each every first for from here highest how however i if in
    increase is it its just largest last least less lowest maximum meanwhile minimum more most
    my next no none not note nothing of on one only or other our out over overall per result
    results second share since so some sum sure that the their then there these they third this
    those throughout to today together top total under up was we were what when where which
    while who with within yes yesterday you your
"""
_OPENERS = frozenset(_OPENING_WORDS.split())


def fabrications(
    text: str, results: Sequence[Result], question: str = "", known: Iterable[str] = ()
) -> list[str]:
    """Each entity or number that the results lack, and each figure on the wrong label.

    `known` are the data's other labels, which give away a name that has no capital letter.
    """
    output = "\n".join(part for result in results for part in _output(result))
    mentions, rest = _labels_in(text, {cell for result in results for cell in _texts(result)})
    found = list(_foreign_labels(rest, fold(f"{output}\n{question}"), known))
    words = set(re.findall(r"\w+", fold(output)))
    for match in _NAME.finditer(rest):
        with_year = rest[max(match.start() - len("2025-"), 0) : match.end()]
        is_period = period_of(match[0]) or period_of(with_year)
        if re.search(r"\d", match[0]) and not is_period:  # An id, or a name like S3.
            rest = blanked(rest, *match.span())
            if not _has_word(fold(output), fold(match[0])):
                found.append(f"{match[0]} is not in the result")
    spoken = dates_and_numbers(rest)
    figures = [mention for mention in spoken if not _COUNTS_ROWS.match(text, mention.end)]
    found += miscast(rest, figures, _roles(results))
    for mention in spoken:
        rest = blanked(rest, mention.start, mention.end)
    found += _unsupported(spoken, results, output)
    found += (f"{name} is not in the result" for name in _strange_names(rest, words, question))
    for axis in _axes(results):
        found += misplaced(text, [*mentions, *figures], axis)
    return list(dict.fromkeys(found))


def _output(result: Result) -> Iterator[str]:
    """All that the user is shown of a call, besides its figures."""
    yield from (result.understood, result.sentence, *result.notes, str(result.scope))
    yield from (*result.columns, *filter(None, result.units), *_texts(result))
    yield json.dumps(dict(result.call.arguments), ensure_ascii=False, default=str)


def _texts(result: Result) -> Iterator[str]:
    yield from (cell for row in result.rows for cell in row if isinstance(cell, str))
    yield from _sides(result)
    if any(None in row for row in result.rows):
        yield "(none)"


def _sides(result: Result) -> list[str]:
    """The two periods or labels of a comparison, which head its columns."""
    if _DERIVED[0] not in result.columns:
        return []
    return list(result.columns[: result.columns.index(_DERIVED[0])][-2:])


def _figure_columns(result: Result) -> list[list[float]]:
    columns = zip(*result.rows, strict=True)
    return [[cell for cell in column if isinstance(cell, int | float)] for column in columns]


def _word_pattern(word: str) -> str:
    # Scripts without spaces have no word boundaries.
    return rf"(?<![A-Za-zÀ-ž0-9]){re.escape(word)}(?![A-Za-zÀ-ž0-9])"


def _has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(_word_pattern(word), text))


def _labels_in(text: str, labels: Iterable[str]) -> tuple[list[Mention], str]:
    """The result's own labels in a text, and the text without them. Periods are left in."""
    found = []
    for label in sorted(labels, key=lambda label: (-len(label), label)):
        if label.lower() not in text.lower() or not _NAME.search(label) or period_of(label):
            continue
        # A short label such as IT or A would otherwise be found in plain English.
        case = re.IGNORECASE if len(label) > 3 else re.NOFLAG
        for match in re.finditer(_word_pattern(label), text, case):
            found.append(Mention(*match.span(), match[0], fold(label)))
            text = blanked(text, *match.span())
    return found, text


def _foreign_labels(text: str, permitted: str, known: Iterable[str]) -> Iterator[str]:
    said = fold(text)
    for label in known:
        name = fold(label)
        distinctive = (len(name) > 3 or not name.isascii()) and name not in _OPENERS
        if distinctive and _has_word(said, name) and name not in permitted:
            yield f"{label} is not in the result"


def _strange_names(text: str, words: set[str], question: str) -> Iterator[str]:
    asked = set(re.findall(r"\w+", question)) & set(re.findall(r"\w+", question.lower()))
    for match in _NAME.finditer(text):
        name = fold(match[0])
        if not match[0][0].isupper() or name in _OPENERS:
            continue
        if all({part, part + "s", part.removesuffix("s")} & words for part in name.split("-")):
            continue
        opens = re.search(r"(?:^|[.!?:\n])[\s\"'*•(-]*$", text[: match.start()])
        if not (opens and (name in asked or name.endswith(("ed", "ing", "ly")))):
            yield match[0]


def _unsupported(spoken: list[Mention], results: Sequence[Result], output: str) -> Iterator[str]:
    given = [mention.what for mention in dates_and_numbers(output)]
    days = [day for day in given if isinstance(day, frozenset)]
    figures = [number.value for number in given if isinstance(number, Number)]
    figures += (value for day in days for part, value in day if part == "y")
    for result in results:
        figures += (len(result.rows), *(v for column in _figure_columns(result) for v in column))
    for mention in spoken:
        what = mention.what
        if isinstance(what, Number) and not any(map(what.stands_for, figures)):
            yield f"the number {mention.text} is not in the result"
        elif isinstance(what, frozenset) and not any(what <= day for day in days):
            yield f"the date {mention.text} is not in the result"


def _roles(results: Sequence[Result]) -> dict[Role, list[float]]:
    roles: dict[Role, list[float]] = defaultdict(list)
    for result in results:
        roles["other"] += _unowned(result)
        columns = zip(result.columns, result.units, _figure_columns(result), strict=False)
        for name, unit, column in columns:
            plain: Role = "difference" if name == _DERIVED[0] else "amount"
            roles["percentage" if unit == "%" else plain] += column
    return roles


def _axes(results: Sequence[Result]) -> Iterator[Axis]:
    for result in results:
        others = [other for other in results if other is not result]
        shared = [v for other in others for column in _figure_columns(other) for v in column]
        shared += _unowned(result)
        labelled = [n for n, unit in enumerate(result.units) if unit is None]
        for at in labelled if len(result.rows) > 1 else ():
            figures: dict[str, list[float]] = defaultdict(list)
            for row in result.rows:
                own = [cell for cell in row if isinstance(cell, int | float)]
                figures["(none)" if row[at] is None else str(row[at])] += own
            yield Axis(dict(figures), shared)
        if (sides := _sides(result)) and result.rows:
            columns = dict(zip(result.columns, _figure_columns(result), strict=True))
            derived = [value for name in _DERIVED for value in columns.get(name, ())]
            yield Axis({side: columns[side] for side in sides}, [*shared, *derived])


def _unowned(result: Result) -> list[float]:
    """Numbers that describe the call or the whole result, and may equal a figure by chance."""
    described = dates_and_numbers("\n".join([result.understood, *result.notes]))
    numbers = [mention.what.value for mention in described if isinstance(mention.what, Number)]
    totals = [sum(column) for column in _figure_columns(result) if sum(map(bool, column)) > 1]
    return [*numbers, *totals, len(result.rows)]
