"""Numbers, dates, lengths and labels as people write them."""

import pytest
from pytest import approx

from truthdeck.core.errors import TruthdeckError


def column(header, cells):
    return f"what\t{header}\n" + "".join(f"item\t{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cells", "total", "unit"),
    [
        (["1,234.50", "2"], 1236.5, ""),
        (["1.234,50", "1.000"], 2234.5, ""),
        (["1\u00a0234,5 Kč", "120,- Kč"], 1354.5, "CZK"),
        (["1'234.50", "−4.5"], 1230, ""),
        (["$(1,200.50)", "$ -", "-$3"], -1203.5, "$"),
        (["12.50-", "+20"], 7.5, ""),
        (["1,23,456.00", "1"], 123457, ""),
        (["１２００円", "▲200円"], 1000, "JPY"),
        (["1.5E+3", "2"], 1502, ""),
        (["0.1", "0.2"], 0.3, ""),
        (["10,000", "2,500"], 12500, ""),
        (["1.234", "0.5"], 1.734, ""),
    ],
)
def test_numbers(load, cells, total, unit):
    log = load(column("amount", cells))
    assert (log["amount"].sum, log["amount"].unit, log.problems) == (total, unit, [])
    assert not log["amount"].caveat


@pytest.mark.parametrize(
    "text",
    [
        *("2025-03-14", "2025/3/14", "14.3.2025", "14. 3. 2025", "14.03.25", "14/03/2025"),
        *("3/14/25", "14-Mar-25", "March 14th, 2025", "Fri, 14 Mar 2025", "14. März 2025"),
        *("14. marca 2025", "2025年3月14日(金)", "20250314", "45730", "3/14/2025 11:05 PM"),
        "2025-03-14T23:30:00-08:00",
        *("R7.03.14", "令和7年3月14日", "民國114年3月14日", "114/03/14", "14/03/2568", "2460748.5"),
    ],
)
def test_dates(load, text):
    assert load(column("date", [text, text])).days == ("2025-03-14", "2025-03-14")


@pytest.mark.parametrize(
    ("header", "cells", "hours"),
    [
        ("Duration", ["26:15:00", "0:45"], 27),
        ("Duration", ["1h 30m", "45m", "PT15M", "2"], 4.5),
        ("Duration", ["1 day, 2:00:00", "-0:30"], 25.5),
        ("Minutes", ["90", "45"], 2.25),
        ("Time (min)", ["45:30", "14:30"], 1),
        ("duration_ms", ["1800000", "5400000"], 2),
        ("Stunden", ["7,5", "0,25"], 7.75),
    ],
)
def test_lengths(load, header, cells, hours):
    assert load(column(header, cells)).sums == {header: approx(hours)}


@pytest.mark.parametrize(
    ("header", "cells", "total"),
    [
        ("amount", ["5", "about 7", "8"], 13),
        ("amount", ["5", "#DIV/0!", "8"], 13),
        ("amount", ["5", "5m", "8"], 13),
        ("amount", ["5", "inf", "8"], 13),
        ("Duration", ["1h 30m", "45", "30m"], 2),
    ],
)
def test_a_cell_that_cannot_be_read_is_counted_and_named(load, header, cells, total):
    log = load(column(header, cells))
    result = log.ask(column=header)
    assert result.rows == ((total,),)
    assert (result.scope.searched, result.scope.present) == (2, 3)
    assert result.warnings == (f"left out 1 row with no readable {header}",)
    assert log.problems[0].startswith(f"log.csv:3: {header}: `{cells[1]}` is not a")


@pytest.mark.parametrize(
    ("cells", "order", "days"),
    [
        (["03/04/2025", "05/04/2025"], "dmy", ("2025-04-03", "2025-04-05")),
        (["03/04/2025", "05/04/2025"], "mdy", ("2025-03-04", "2025-05-04")),
        (["13/04/2025", "04/14/2025", "05/04/2025"], "dmy", ("2025-04-05", "2025-04-13")),
        (["25/03/04", "25/03/17", "25/04/28"], "ymd", ("2025-03-04", "2025-04-28")),
    ],
)
def test_an_unclear_date_is_refused_until_the_setting_settles_it(load, cells, order, days):
    text = "date,amount\n" + "".join(f"{cell},1\n" for cell in cells)
    log = load(text)
    assert "date_order" in log.problems[0]
    assert log.ask(column="amount").rows == ((len(cells),),)
    with pytest.raises(TruthdeckError, match="date_order"):
        log.ask(column="amount", every="month")
    assert load(text, settings=f"date_order = '{order}'").days == days


def test_one_column_of_dates_settles_another(load):
    log = load("Start date,End date,amount\n03/04/2025,13/04/2025,1\n")
    assert log.days == ("2025-04-03", "2025-04-03")


@pytest.mark.parametrize(
    "text",
    [
        "a;amount\nx;1.234\ny;2.500\n",
        "a,amount\nx,3.700\ny,34\n",
        "rate;amount\n1.08;3.700\n1.09;34\n",
    ],
)
def test_an_unclear_number_is_refused_until_the_setting_settles_it(load, text):
    log = load(text)
    assert log["amount"].sum is None
    with pytest.raises(TruthdeckError, match="set decimal"):
        log.ask(column="amount")
    assert load(text, settings="decimal = ','").sums == {"amount": 3734}


def test_a_likely_reading_is_stated_as_an_assumption(load):
    amount = load('a,amount\nx,"1,234"\ny,6\n')["amount"]
    assert (amount.sum, amount.caveat) == (1240, "reading 1,234 as 1234")


def test_currencies_are_never_added_together(load):
    for text in (
        "what,amount\na,$10\nb,€3\nc,$5\n",
        "what,amount,currency\na,10,$\nb,3,EUR\nc,5,$\n",
    ):
        result = load(text).ask(column="amount")
        assert result.rows == (("$", 15), ("EUR", 3))


@pytest.mark.parametrize(
    ("header", "cells", "role"),
    [
        ("Zip", ["01234", "90210"], "id"),
        ("Invoice", ["1001", "1007"], "id"),
        ("version", ["1.1", "2.0"], "id"),
        ("version", ["1.2.10", "1.3.11"], "id"),
        ("release", ["2025-01-02", "2025-03-04"], "date"),
        ("price", ["1.1", "2.0"], "measure"),
        ("Year", ["2024", "2025"], "label"),
        ("Margin", ["12%", "8%"], "rate"),
        ("EUR/h", ["80", "95"], "rate"),
        ("Amount w/ tax", ["80", "95"], "measure"),
        ("Time to resolve", ["4.25", "1.50"], "measure"),
        ("Balance", ["80", "95"], "rate"),
        ("Balance due", ["80", "95"], "measure"),
        ("date", ["3.1.", "4.1."], "label"),
        ("Cable", ["1m", "2m", "1m"], "label"),
        ("Size", ["64 GB", "128 GB"], "label"),
        ("Contract", ["1m", "12m", "1y"], "label"),
        ("Interval", ["1m", "1h"], "label"),
        ("Distance", ["100m", "100m", "400m"], "measure"),
        ("unitCst", ["1.5", "2"], "rate"),
        ("UNITPRICE", ["1.5", "2"], "rate"),
        ("gdpPercap", ["779.4", "820.8"], "rate"),
        ("maxTemp", ["21.5", "18"], "rate"),
        ("Edad", ["31", "47"], "rate"),
        ("Stars", ["4", "5"], "rate"),
        ("Stars", ["400", "52"], "measure"),
        ("Mileage", ["400", "52"], "measure"),
        ("order_qty", ["4", "9"], "measure"),
        ("custid", ["104", "52"], "id"),
        ("prepaid", ["104", "52"], "measure"),
    ],
)
def test_roles(load, header, cells, role):
    assert load(column(header, cells))[header].role == role


@pytest.mark.parametrize("beside", ["quantity", "symbol"])
def test_a_price_for_one_unit_is_not_summed(load, beside):
    assert load(f"{beside},price\n3,39.81\n7,36.35\n")["price"].role == "rate"


@pytest.mark.parametrize(
    ("header", "cells", "part"),
    [
        ("Year", ["2024", "2025"], "year"),
        ("Founded", ["1831", "1905"], "year"),
        ("Sales", ["1999", "2004", "2010"], None),
        ("Period", ["Jan", "Sept"], "month"),
        ("Monat", ["März", "Mai"], "month"),
        ("mth", ["1", "12"], "month"),
        ("day", ["Sat", "Thur"], "weekday"),
    ],
)
def test_years_months_and_weekdays_are_marked_and_never_summed(load, header, cells, part):
    found = load(column(header, cells))[header]
    assert (found.date_part, found.role == "measure") == (part, part is None)


@pytest.mark.parametrize(
    ("header", "unit"), [("distanceKm", "km"), ("amount_usd", "USD"), ("price_per_kg", "")]
)
def test_a_unit_at_the_end_of_a_header(load, header, unit):
    assert load(column(header, ["1.5", "2"]))[header].unit == unit


def test_a_column_of_units_keeps_its_numbers_apart(load):
    log = load("Type,Distance,Distance unit\nRun,10,km\nSwim,1500,m\nRun,5,km\n")
    assert set(log.ask(column="Distance").rows) == {("km", 15), ("m", 1500)}


def test_a_weight_adds_up_for_parcels_but_not_for_people(load):
    assert load("parcel,weight\na,3.5\nb,2\n")["weight"].role == "measure"
    assert load("name,height,weight\na,180,75\nb,165,60\n")["weight"].role == "rate"


def test_one_label_in_several_spellings(load):
    log = load("client,amount\nACME.,1\nAcme,2\n acme ,4\nAcme,8\nCafe\u0301,16\nCafé,32\n")
    assert log.by("client", "amount") == {"Café": 48, "Acme": 15}


def test_a_date_from_its_parts(load):
    assert load("Year,Month,Sales\n2024,December,1\n2025,Feb,2\n").days == (
        "2024-12-01",
        "2025-02-28",
    )


def test_yen_saved_as_a_backslash(load):
    log = load('顧客,金額\n山田商事,"\\12,000"\n鈴木,-\\500\n'.encode("cp932"))
    assert (log.sums, log.problems) == ({"金額": 11_500}, [])
    assert any("code page is a guess" in note for note in log.table.notes)


@pytest.mark.parametrize(
    "stamp",
    [
        "02.01.2025 10:11:12:123",
        "Thu Jan 2 10:11:12 2025 +0100",
        "Thu Jan  2 10:11:12 CET 2025",
        "02/Jan/2025:10:11:12 +0100",
        "Thu Jan 02 2025 10:11:12 GMT+0100 (Central European Standard Time)",
    ],
)
def test_stamps_that_programs_write(load, stamp):
    assert load(f"at;amount\n{stamp};1\n")["at"].min.startswith("2025-01-02T10:11:12")


def test_cells_wrapped_for_a_spreadsheet(load):
    log = load('invoice,amount\n="0012",="5.50"\n"=""0013""",="6.25"\n')
    assert log.by("invoice", "amount") == {"0012": 5.5, "0013": 6.25}


@pytest.mark.parametrize(
    ("text", "sums"),
    [
        (",who,amount\n0,a,1\n7,b,2\n9,b,4\n", {"amount": 7}),
        ("Date,Open,High,Low,Close,Volume\n2025-01-02,2,4,1,3,50\n", {"Volume": 50}),
        ("product,price,stock\nPen,1.5,20\nInk,7,3\n", {"stock": 23}),
        ("team,Open,Closed\na,2,4\nb,3,1\n", {"Open": 5, "Closed": 5}),
    ],
)
def test_row_numbers_quotes_and_list_prices_are_not_summed(load, text, sums):
    assert load(text).sums == sums
