from datetime import date

import pytest

from truthdeck.core.chat.linking.date_phrases import read_periods
from truthdeck.core.chat.linking.periods import Calendar, Span
from truthdeck.core.chat.linking.word_senses import link

TODAY = date(2025, 4, 16)


def period(text, calendar=None):
    terms = read_periods(text, link(text), calendar or Calendar(TODAY))
    (found,) = (term[Span] for term in terms if term.has(Span))
    return found.period.label


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("last month", "2025-03"),
        ("the month before last", "2025-02"),
        ("2 months ago", "2025-02"),
        ("last week", "2025-W15"),
        ("yesterday", "2025-04-15"),
        ("last Friday", "2025-04-11"),
        ("in June", "2024-06"),
        ("March '24", "2024-03"),
        ("03/2025", "2025-03"),
        ("Q4 of last year", "2024-Q4"),
        ("2025 Q1", "2025-Q1"),
        ("the second half of 2024", "2024-07-01 to 2024-12-31"),
        ("week 12", "2025-W12"),
        ("the week of March 5th", "2025-W10"),
        ("Jan-Mar 2025", "2025-Q1"),
        ("November to February", "2024-11-01 to 2025-02-28"),
        ("between 10 March and 2 April", "2025-03-10 to 2025-04-02"),
        ("March 1-15", "2025-03-01 to 2025-03-15"),
        ("this year so far", "2025-01-01 to 2025-04-16"),
        ("from the beginning of the year until now", "2025-01-01 to 2025-04-16"),
        ("since the start of March", "2025-03-01 to 2025-04-16"),
        ("the last 7 days", "2025-04-10 to 2025-04-16"),
        ("the last two full months", "2025-02-01 to 2025-03-31"),
        ("before 2025", "until 2024-12-31"),
        ("v marci", "2025-03"),
        ("minulý týždeň", "2025-W15"),
        ("v září 2024", "2024-09"),
        ("loni", "2024"),
        ("im letzten Quartal", "2025-Q1"),
        ("el mes pasado", "2025-03"),
        ("en février 2024", "2024-02"),
        ("先月", "2025-03"),
        ("2024年6月", "2024-06"),
    ],
)
def test_periods(text, label):
    assert period(text) == label


def test_a_week_starts_on_the_day_that_is_set():
    assert period("last week", Calendar(TODAY, week_start=6)) == "2025-04-06 to 2025-04-12"


def test_a_month_without_a_year_is_looked_for_in_an_old_export():
    assert period("in March", Calendar(TODAY, data_end=date(2022, 12, 30))) == "2022-03"
