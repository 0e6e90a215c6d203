"""What kind of value a column holds, judged from a sample of it and from its header."""

import re
import statistics
from collections.abc import Callable, Sequence
from typing import Literal

from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.dates import from_number, may_count_from_2001, parse_moment
from truthdeck.core.tables.cells.durations import parse_duration, parse_time
from truthdeck.core.tables.cells.numbers import (
    SIZE_UNITS,
    Number,
    is_placeholder,
    parse_amount,
    parse_number,
)
from truthdeck.core.tables.sheet import ITEM

Kind = Literal["empty", "list", "moment", "time", "duration", "number", "id", "label", "text"]
"""`id` and `label` are for numbers that are not quantities."""

_WHOLE = re.compile(r"\d[\d ]*(?:[.,]0+)?|\d[.,]\d+[eE]\+\d\d")
_NUMBER_AND_LETTERS = re.compile(r"[\d.,]+[A-Za-z]{1,7}")
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?")
_WORDS_IN_ID = words.Words("*aid *bid *oid *valid solid liquid fluid hybrid grid acid covid mid")
"""Ordinary words that end as `stuid` does."""
_ROW_NUMBERS = ("column 1", "Unnamed: 0")
"""Headers of the row index that pandas and R save."""
_LONGEST_EXACT = 15
_MOST_SIZES = 12
_EARLIEST_USUAL_HOUR = 5


def names_a_duration(name: str) -> bool:
    lengths = (words.DURATION, words.HOURS, words.MINUTES, words.SECONDS, words.BREAK)
    return any(each.within(name) for each in lengths)


def names_an_amount(name: str) -> bool:
    amounts = (words.MONEY, words.QUANTITY, words.PRICE, words.RATE)
    return names_a_duration(name) or any(each.within(name) for each in amounts)


def names_an_id(name: str) -> bool:
    joined = name.lower().endswith("id") and not _WORDS_IN_ID.ends(name)
    if words.ID.ends(name) or name.endswith(("ID", "Id")) or joined:
        return True
    return (words.ID.within(name) or words.NUMBERED.ends(name)) and not names_an_amount(name)


def names_an_end(name: str) -> bool:
    return words.START.within(name) or words.END.within(name)


def _names_a_time(name: str) -> bool:
    """Whether a header names a time of day: `Clock in` does, `Time to resolve` does not."""
    outer = any(each.starts(name) or each.ends(name) for each in (words.START, words.END))
    return words.CLOCKED.within(name) or (outer and not names_a_duration(name))


def number_parser(name: str) -> Callable[[str], Number | None]:
    is_money = words.MONEY.within(name) and not (words.TOTAL.within(name) or names_a_duration(name))
    return parse_amount if is_money else parse_number


def kind_of(name: str, sample: Sequence[str], configured: str, sparse: bool, declared: str) -> Kind:
    """`name` is empty where the file has no header.

    `configured` is the role in the settings, and `declared` what a database's schema says.
    """
    if any(text.startswith(ITEM) for text in sample) or (sample and words.TAGS.whole(name)):
        return "list"
    values = [text for text in sample if not is_placeholder(text)]
    if not values:
        return "text" if sample and not names_an_amount(name) else "empty"
    if configured == "label" or (not configured and _are_sizes(name, values)):
        return "text"
    # If the header suggests numbers or dates, the column keeps that type despite more bad cells.
    enough = 0.4 if configured or names_an_amount(name) or words.DATE.within(name) else 0.75

    def share(parse: Callable[[str], object]) -> float:
        known = {text for text in set(values) if parse(text) is not None}
        return sum(text in known for text in values) / len(values)

    numbers, lengths = share(number_parser(name)), share(parse_duration)
    # As a version or an account, 1.2.10 is no date.
    coded = (words.NUMBERED.whole(name) or words.ID.whole(name)) and max(map(len, values)) <= 8
    if numbers < 1 and not coded and share(parse_moment) >= enough:
        return "moment"
    if not configured and _names_a_time(name) and share(parse_time) >= enough:
        # 8.30 under `In` is a time in a timesheet. In a cash book, where it is often empty, money.
        bare = words.START.whole(name) or words.END.whole(name) or words.TIME.within(name)
        return "time" if numbers < 1 or (bare and not sparse) else "number"
    if lengths and (lengths > numbers or names_a_duration(name)) and lengths + numbers >= enough:
        return _duration_or_time(name, values, configured)
    if numbers >= enough:
        if declared == "key" and not configured and not words.LABEL.ends(name):
            return "id"
        return _kind_of_numbers(name, values, configured or declared)
    return "time" if share(parse_time) >= enough else "list" if _are_lists(values) else "text"


def list_items(text: str) -> list[str]:
    """The items of `a, b` or `['a', 'b']`."""
    if text.startswith(ITEM):
        return text.split(ITEM)
    around = "[]'\" " if text.startswith("[") and text.endswith("]") else " "
    return [item.strip(around) for item in re.split("[,;|]", text)]


def _are_lists(values: list[str]) -> bool:
    """Whether cells such as `Action,Drama` combine a few items. `Paris, France` does not."""
    lists = list(map(list_items, set(values)))
    items = {item for each in lists for item in each}
    return len(set(map(len, lists))) > 2 and len(items) <= 0.7 * len(lists)


def _are_sizes(name: str, values: list[str]) -> bool:
    """Whether cells such as `2m` or `64 GB` name a few variants of a product, not quantities."""
    distinct = set(values)
    if len(distinct) > _MOST_SIZES or names_an_amount(name) or words.TIME.within(name):
        return False
    numbers = list(map(parse_number, distinct))
    sized = all(number and number.unit in SIZE_UNITS for number in numbers)
    if words.VARIANT.ends(name):
        return all(_NUMBER_AND_LETTERS.fullmatch(text.replace(" ", "")) for text in distinct)
    if all(map(_NUMBER_AND_LETTERS.fullmatch, distinct)) and not sized:
        # One `1y` shows that the `1m` beside it is neither a metre nor a minute.
        return any(not parse_number(text) and parse_duration(text) is None for text in distinct)
    written_as_one_word = not any(" " in text for text in distinct)
    repeated = len(distinct) < len(values) or all(text[:-1].isdigit() for text in distinct)
    return sized and written_as_one_word and repeated and not words.SIZE.within(name)


def _duration_or_time(name: str, values: list[str], configured: str) -> Kind:
    if configured == "measure" or names_a_duration(name):
        return "duration"
    hours = [parse_time(text) for text in values if _CLOCK.fullmatch(text)]
    if not hours:
        # `5m` is also five metres, or five million.
        worded = any(not text.lower().endswith("m") or "h" in text for text in values)
        return "duration" if worded or words.TIME.within(name) else "text"
    times = [each for each in hours if each is not None]
    # A stopwatch shows 18:31, then 1:10:02.
    longer = [parse_time(text) or 0 for text in values if text.count(":") == 2]
    stopwatch = (
        0 < len(longer) < len(hours) and 1 <= min(longer) <= max(longer) < _EARLIEST_USUAL_HOUR
    )
    named = any(each.within(name) for each in (words.TOTAL, words.TIMED, words.TIMED_IF_CLOCK))
    if len(times) < len(hours) or stopwatch or named:
        return "duration"
    return "duration" if statistics.median(times) < _EARLIEST_USUAL_HOUR else "time"


def _kind_of_numbers(name: str, values: list[str], configured: str) -> Kind:
    if configured == "measure":
        return "number"
    numbers = [number for number in map(number_parser(name), values) if number]
    figures = [number.value(".") or 0 for number in numbers]
    if _are_moments(name, figures, configured):
        return "moment"
    if any(number.unit for number in numbers):
        return "number"
    # In a few rows, an amount can be 0 and 1 by chance.
    if set(figures) == {0, 1} and (len(figures) > 5 or not names_an_amount(name)):
        return "label"
    digits = [text for text in values if _WHOLE.fullmatch(text)]
    if len(digits) < len(numbers):
        return "id" if words.ID.ends(name) and not words.RATE.ends(name) else "number"
    if names_an_id(name) or name in _ROW_NUMBERS:
        return "id"
    return "number" if names_an_amount(name) else _kind_of_digits(name, digits, figures)


def _are_moments(name: str, figures: list[float], configured: str) -> bool:
    dated = [figure for figure in figures if from_number(figure)]
    if configured == "date" or (words.DATE.within(name) and not names_an_amount(name)):
        return len(dated) >= 0.8 * len(figures) or may_count_from_2001(figures)
    if len(dated) < 0.8 * len(figures) or names_an_id(name) or names_an_amount(name):
        return False
    if names_an_end(name) or words.TIME.within(name):
        return (
            min(dated) > 1e6 or words.TIME.within(name) or 36_526 < min(dated) < max(dated) < 55_000
        )
    # With no hint in the header, accept only recent Unix times and dates such as 20250304.
    recent = (1.2e9 < figure < 2.1e9 or 1.2e12 < figure < 2.1e12 for figure in figures)
    return all(recent) or all(19_900_101 < figure < 21_000_000 for figure in figures)


def _kind_of_digits(name: str, digits: list[str], figures: list[float]) -> Kind:
    """Whole numbers under a header that names no amount."""
    if words.LABEL.ends(name) or name.endswith("?"):
        return "label"
    lengths = {len(text) for text in digits}
    padded = any(text[0] == "0" and text[1:2].isdigit() for text in digits)
    counting = len(figures) >= 5 and figures == [figures[0] + n for n in range(len(figures))]
    one_long_length = len(lengths) == 1 and min(lengths) >= 8
    if padded or counting or one_long_length or max(lengths) > _LONGEST_EXACT:
        return "id"
    return "number"
