"""What a result says besides its figures, and what a query refuses."""

from datetime import date

import pytest
from pydantic import ValidationError

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.query.plan import Period, Query
from truthdeck.core.tables.query.result import figure

JANUARY = {"start": "2025-01-01", "end": "2025-01-31"}
FEBRUARY = {"start": "2025-02-01", "end": "2025-02-28"}


@pytest.fixture
def log(load):
    return load(
        "Date,Project,Notes,Hours\n"
        "2025-01-01,Atlas,Café visit,2\n"
        "2025-01-20,Cedar,,3\n"
        "2025-02-03,Atlas,Review,3\n"
        "2025-02-10,Birch,,5\n"
        ",,Found later,1\n"
    )


def test_a_comparison(log):
    result = log.ask(column="Hours", group_by="Project", period=FEBRUARY, against=JANUARY)
    assert result.columns == ("Project", "2025-02", "2025-01", "difference", "change")
    assert result.rows == (
        ("Birch", 5, 0, 5, None),
        ("Atlas", 3, 2, 1, 50),
        ("Cedar", 0, 3, -3, -100),
    )
    assert result.warnings == (
        "left out 1 row with no Date",
        "2025-02 is partial: the data ends on 2025-02-10",
    )
    assert (result.scope.hits, result.scope.searched, result.scope.present) == (4, 4, 5)


def test_an_empty_period_has_no_rows_and_says_what_the_data_covers(log):
    result = log.ask(column="Hours", period={"start": "2024-01-01", "end": "2024-12-31"})
    assert result.rows == ()
    assert "the data covers 2025-01-01 to 2025-02-10" in result.warnings


@pytest.mark.parametrize("arguments", [{"period": FEBRUARY}, {"every": "month"}])
def test_a_month_that_has_not_ended_is_marked(log, arguments):
    result = log.ask(date(2025, 2, 11), column="Hours", **arguments)
    assert "2025-02 is partial: it has not ended" in result.warnings


def test_a_period_that_the_data_stops_in_is_marked(log):
    assert "the data ends on 2025-02-10" in log.ask(column="Hours", period=FEBRUARY).warnings[-1]
    assert len(log.ask(column="Hours", period=JANUARY).warnings) == 1


def test_a_tie_for_the_top_is_kept(log):
    result = log.ask(column="Hours", group_by="Project", limit=1)
    assert result.rows == (("Atlas", 5), ("Birch", 5))
    assert result.scope.notes == ("2 of 4 groups shown",)


def test_a_value_that_no_row_has_is_pointed_out(log):
    wanted = [{"column": "Project", "op": "is_not", "values": "Atlsa"}]
    assert log.ask(column="Hours", filters=wanted).warnings == ("no row has Project `Atlsa`",)


def test_listing(log):
    result = log.ask(operation="list", column="Hours", limit=1)
    assert result.rows == (("2025-02-10", "Birch", None, 5),)
    assert (result.scope.hits, result.scope.shown) == (5, 1)
    wanted = [{"column": "Notes", "op": "contains", "values": "CAFE"}]
    assert [row[2] for row in log.ask(operation="list", filters=wanted).rows] == ["Café visit"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"column": "Cost"}, "has no column `Cost`; it has Date, Project"),
        ({"column": "Project"}, "holds no numbers"),
        ({"column": "Hours", "every": "day", "date_column": "Notes"}, "holds no dates"),
        ({"column": "Hours", "filters": [{"column": "Hours", "values": "many"}]}, "like 2.5"),
        ({"column": "Hours", "filters": [{"column": "Notes", "op": ">", "values": 1}]}, "is text"),
    ],
)
def test_a_query_that_does_not_fit_the_table(log, arguments, cause):
    with pytest.raises(TruthdeckError, match=cause):
        log.ask(**arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"column": "a", "sql": "SELECT 1"},
        {"column": "a", "against": JANUARY},
        {"column": "a", "share": True},
        {"column": "a", "operation": "list", "group_by": "b"},
        {"column": "a", "period": {"start": "2025-02-01", "end": "2025-01-01"}},
    ],
)
def test_a_query_that_makes_no_sense(arguments):
    with pytest.raises(ValidationError):
        Query(table="log", **arguments)


@pytest.mark.parametrize(
    ("start", "end", "label"),
    [
        ("2024-01-01", "2024-12-31", "2024"),
        ("2024-04-01", "2024-06-30", "2024-Q2"),
        ("2024-02-01", "2024-02-29", "2024-02"),
        ("2024-12-30", "2025-01-05", "2025-W01"),
        ("2024-02-01", "2024-02-28", "2024-02-01 to 2024-02-28"),
    ],
)
def test_period_labels(start, end, label):
    assert Period(start=start, end=end).label == label


def test_figures_are_rounded_as_people_round():
    assert list(map(figure, (2.675, -1200.5, 100, 0.00123))) == [
        "2.68",
        "-1,200.5",
        "100",
        "0.0012",
    ]
