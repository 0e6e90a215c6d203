"""Parse a whole column of months or quarters, such as `Jan-24` or `Q1 2024`."""

import re
from collections.abc import Sequence
from datetime import date

from truthdeck.core.tables.cells.dates import full_year, month_number
from truthdeck.core.tables.cells.numbers import tidy

_YEAR = r"['’]?(?P<year>(?:19|20)?\d\d)"
_MONTH = re.compile(rf"(?P<month>[^\W\d]{{3,}})\.?[-/ ]?{_YEAR}")
_QUARTERS = (
    re.compile(rf"(?:q ?|qtr ?|quarter )(?P<quarter>[1-4])[-/,. ]*{_YEAR}"),
    re.compile(rf"(?P<quarter>[1-4])\.? ?(?:q|quartal)[-/ ]?{_YEAR}"),
    re.compile(r"(?P<year>(?:19|20)\d\d)[-/ ]?q(?P<quarter>[1-4])"),
)


def read_months(texts: Sequence[str], header_says_month: bool) -> dict[str, date]:
    """The first day of each month, or nothing unless all the texts are months."""
    starts = {}
    for text in texts:
        found = _MONTH.fullmatch(tidy(text))
        if not (found and (month := month_number(found["month"]))):
            return {}
        starts[text] = date(full_year(found["year"]), month, 1)
    # `Jan-24` is also a day with no year. Years are few and follow each other, unlike days.
    years = {start.year for start in starts.values()}
    months = {start.month for start in starts.values()}
    like_years = len(months) > len(years) and max(years) - min(years) < len(years)
    return starts if header_says_month or like_years else {}


def read_quarters(texts: Sequence[str]) -> dict[str, date]:
    """Each text's first day, or nothing unless all are quarters of the calendar year."""
    starts = {}
    for text in texts:
        found = next(filter(None, (each.fullmatch(tidy(text).lower()) for each in _QUARTERS)), None)
        if not found:
            return {}
        starts[text] = date(full_year(found["year"]), 3 * int(found["quarter"]) - 2, 1)
    return starts
