"""Columns as public data sets and business exports write them."""

import pytest

from truthdeck.core.tables.header_words import full_words


def table(**columns):
    rows = zip(*(cells.split() for cells in columns.values()), strict=True)
    return "".join(";".join(row) + "\n" for row in (columns, *rows))


@pytest.mark.parametrize("gap", ["NA", "N/A", "NaN", "NULL"])
def test_not_available_is_no_value(load, gap):
    log = load(
        table(
            Year=f"2009 {gap} 2011",
            date=f"2025-01-02 2025-01-03 {gap}",
            sales=f"1 2 {gap}",
            sex=f"{gap} male female",
        )
    )
    assert (log.problems, log["Year"].date_part) == ([], "year")
    assert [column.filled for column in log.table.columns] == [2, 2, 2, 2]


def test_na_and_none_can_be_labels(load):
    log = load(table(area="NA EMEA APAC", damage="None Minor None", cost="1 NA 3"))
    assert (log["area"].filled, log["damage"].filled) == (3, 3)
    assert load(table(area="NA Europe NULL", cost="1 2 3"))["area"].values == ("NA", "Europe")


@pytest.mark.parametrize(
    "spaced",
    [
        *("postal code", "price each", "quantity ordered", "contact last name", "deal size"),
        *("order line number", "address line 1", "wind speed", "isbn 13"),
        *("weekend", "capacity", "deadline", "account", "co2"),
    ],
)
def test_joined_headers_are_split(spaced):
    assert full_words(spaced.replace(" ", "").upper()) == spaced


@pytest.mark.parametrize(
    ("header", "cells", "role"),
    [
        ("POSTALCODE", "10022 51100 75508 97562 S-958", "id"),
        ("ISBN13", "9780525509288 97829176236", "id"),
        ("isbn13", "9.78043902348e+12 195170342.0", "id"),
        ("rownames", "4 9 2", "id"),
        ("shipVia", "3 1 3", "label"),
        ("Price index", "101.5 99.25", "rate"),
        ("ratings_count", "4780653 2716", "measure"),
        ("rating_count", "4 2", "measure"),
        ("ratings", "4 2", "rate"),
        ("MaritalDesc", "Single Married " * 10, "label"),
        ("Description", "Work Practice " * 10, "text"),
        ("PRICEEACH", "95.7 81.35", "rate"),
        ("HasCrCard", "1 0 1", "label"),
        ("Paid", "1 0 1 1 0 0", "label"),
        ("Power_Factor", "73.21 66.77", "rate"),
        ("atemp", "14.39 13.63", "rate"),
        ("Publication Year", "1999 2004 1851 " * 4 + "-750", "rate"),
        ("Time", "17:41:44,747 19:04:12,394", "time"),
        ("Time", "00:01:44.747 00:02:12.394", "measure"),
    ],
)
def test_roles(load, header, cells, role):
    assert load(table(**{header: cells}, kind="a " * len(cells.split())))[header].role == role


@pytest.mark.parametrize(("customers", "role"), [("7 3 9", "measure"), ("7 7 9", "rate")])
def test_balances_add_up_only_across_customers(load, customers, role):
    assert load(table(CustomerId=customers, Balance="80 95 12"))["Balance"].role == role


@pytest.mark.parametrize(
    ("prices", "role"), [("2.5 4 5 12 7.5", "measure"), ("2.5 4 2.5 4 2.5", "rate")]
)
def test_a_price_that_grows_with_the_quantity_adds_up(load, prices, role):
    log = load(table(item="tea pie tea pie tea", quantity="1 1 2 3 3", price=prices))
    assert log["price"].role == role


@pytest.mark.parametrize("subject", ["InvoiceAmount", "InvoiceNumber"])
def test_the_main_date_is_named_after_the_amount_or_the_id(load, subject):
    days = "2025-01-02 2025-01-03 2025-01-04"
    columns = {"PaperlessDate": days, subject: "70 12 45"}
    assert load(table(**columns, InvoiceDate=days)).table.date.name == "InvoiceDate"
    sparse = load(table(**columns, InvoiceDate="2025-01-02 NULL NULL"))
    assert sparse.table.date.name == "PaperlessDate"


@pytest.mark.parametrize(
    ("header", "other", "first"),
    [
        ("Opened", "4/13/71", "1962-07-01"),
        ("DOB", "4/13/88", "1962-07-01"),
        ("Due", "4/13/25", "2025-04-13"),
    ],
)
def test_the_century_of_a_two_digit_year(load, header, other, first):
    assert load(table(**{header: f"7/1/62 {other}"}, cost="1 2")).days[0] == first


def test_cells_that_combine_a_few_items_are_lists(load):
    genres = "War Drama Crime War,Drama War,Crime ['Drama','Crime'] [War,[Drama,Crime]]"
    places = "Paris,France Lyon,France Oslo Waco,Texas,USA Nice,France Texas,USA France"
    log = load(table(genre=genres, place=places, cost="1 " * 7))
    assert log.by("genre", "cost") == {"War": 4, "Drama": 4, "Crime": 4}
    assert log["place"].type == "text"


def test_units_of_energy_and_area(load):
    log = load(table(Usage_kWh="3.5 4", sq_ft="836 1167"))
    assert (log["Usage_kWh"].unit, log["sq_ft"].unit) == ("kWh", "")


@pytest.mark.parametrize(
    "headers",
    [
        ("Expected date", "Created time"),
        ("Response time", "Created time"),
        ("Date in title", "Hired"),
    ],
)
def test_the_main_date_is_when_a_row_began(load, headers):
    days = "2025-01-02 2025-01-03 2025-01-04"
    first, second = headers
    cells = {first: days.replace("2025-01-04", "NULL"), second: days}
    assert load(table(**cells, cost="1 5 2")).table.date.name == second


def test_a_count_that_is_rarely_above_one_adds_up(load):
    for rare in ("2 0 0", "0 0 2"):
        log = load(table(babies="0 1 " * 3000 + rare, kind="a " * 6003))
        assert log.sums == {"babies": 3002}


def test_firsts_of_months_settle_the_order(load):
    days = "01-09-2013 01-10-2013 01-06-2014 01-12-2014"
    assert load(table(day=days, cost="1 5 2 4")).days == ("2013-09-01", "2014-12-01")
    assert load(table(day=days.replace("2013", "2014"), cost="1 5 2 4"))["day"].doubt


def test_a_transfer_is_not_an_expense(load):
    log = load(table(kind="Expense Transfer-Out Income Expense", amount="1 20 300 4"))
    assert log.table.money_out.sum == 5


def test_rows_with_no_date_or_amount_yet_are_kept(load):
    won, pending = "Ada,Won,2025-01-02,5\n", "Bo,Prospecting,,\n"
    log = load("agent,stage,closed,value\n" + won * 3 + pending + won + pending * 2)
    assert (log.table.rows, log.problems) == (7, [])


def test_a_cell_of_two_lines_with_a_comma_is_not_a_stray_quote(load):
    log = load('id,name,day,price\n1,"Villa\nspa, beach",2025-01-02,5\n2,Hut,2025-01-03,7\n')
    assert (log.sums, log.problems) == ({"price": 12}, [])


def test_a_ratio_is_in_no_currency(load):
    log = load(table(salary="10 25", currency="USD EUR", remote_ratio="50 100"))
    assert (log["salary"].unit_column, log["remote_ratio"].unit_column) == ("currency", None)
