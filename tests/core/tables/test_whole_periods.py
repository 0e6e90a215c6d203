"""Tables whose rows are months or quarters."""

from datetime import date

import pytest

from truthdeck.core.errors import TruthdeckError


def sales(header, *periods):
    return f"{header},Revenue\n" + "".join(f"{each},{n}0\n" for n, each in enumerate(periods, 1))


def period(start, end):
    return {"start": f"2024-{start}", "end": f"2024-{end}"}


@pytest.mark.parametrize(
    "text",
    [
        sales("Month", "Jan-24", "Feb-24"),
        sales("Period", "Jan '24", "Feb '24"),
        sales("Monat", "Jan. 24", "Februar 24"),
        sales("Period", "2024-01", "2024-02"),
        sales("Month", "2024-01-01", "2024-02-01"),
        sales("Year,Month", "2024,1", "2024,2"),
    ],
)
def test_a_month_is_covered_to_its_last_day(load, text):
    log = load(text)
    result = log.ask(
        column="Revenue", period=period("02-01", "02-29"), against=period("01-01", "01-31")
    )
    assert (result.rows[0][:2], result.warnings) == ((20, 10), ())
    assert log.days == ("2024-01-01", "2024-02-29")


@pytest.mark.parametrize("spelling", ["Q{} 2024", "2024-Q{}", "2024Q{}", "Q{}/24", "{}Q24"])
def test_quarters(load, spelling):
    log = load(sales("Quarter", spelling.format(1), spelling.format(4)))
    assert dict(log.ask(column="Revenue", every="quarter").rows) == {"2024-Q1": 10, "2024-Q4": 20}
    assert log.days == ("2024-01-01", "2024-12-31")


@pytest.mark.parametrize(
    "text",
    [
        sales("Date", "Jan-30", "Jan-31", "Feb-01"),
        sales("Quarter", "Q1 FY24", "Q2 FY24"),
        sales("Quarter", "Q1 2024", "later"),
    ],
)
def test_what_only_looks_like_a_period_stays_a_label(load, text):
    assert load(text).table.date is None


def test_a_date_is_preferred_to_a_period(load):
    log = load(sales("Target,Billed,Sent", "Q1 2024,2024-01,2024-01-15"))
    assert (log.table.date.name, log["Target"].role) == ("Sent", "label")


@pytest.mark.parametrize(
    "finer",
    [
        {"period": period("01-01", "01-31")},
        {"period": period("02-01", "06-30")},
        {"period": period("04-01", "06-30"), "against": period("01-01", "01-07")},
        {"every": "month"},
        {"operation": "average", "per": "day"},
        {"weekdays": [1]},
    ],
)
def test_a_quarter_is_not_split(load, finer):
    with pytest.raises(TruthdeckError, match="Quarter holds whole quarters"):
        load(sales("Quarter", "Q1 2024", "Q2 2024")).ask(column="Revenue", **finer)


def test_the_year_so_far_takes_in_the_running_month(load):
    log = load(sales("Month", "Jan-24", "Feb-24"))
    result = log.ask(date(2024, 2, 10), column="Revenue", period=period("01-01", "02-10"))
    assert result.rows[0][0] == 30
