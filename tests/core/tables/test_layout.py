"""Finding the table among titles, totals, notes and broken lines."""

import pytest

from truthdeck.core.tables.formats import delimited
from truthdeck.core.tables.formats.csv_lines import CsvLines

HEADER = "date,project,amount\n"
ROWS = "2025-01-02,Atlas,2.5\n2025-01-03,Cedar,3\n2025-01-14,Atlas,4\n"


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        (f"Report\nMade on,2025-02-01\n\n{HEADER}{ROWS}", {}),
        (f"sep=;\n{HEADER}{ROWS}".replace(",", ";"), {}),
        (f"{HEADER}{ROWS}".replace("\n", "\r"), {}),
        (f"{HEADER}{ROWS}".replace(",", "~"), {}),
        (f"{HEADER}{ROWS}".replace("Atlas", "9~10").replace("Cedar", "10~12"), {}),
        (f"{HEADER}{ROWS}".replace("\n", ",,\n"), {}),
        (f"{HEADER}---,---,---\n{ROWS}".replace(",", " | "), {}),
        (f"{HEADER},,EUR\n{ROWS}", {}),
        (f"{HEADER}{ROWS}Total,,9.5\n", {"totals": 1}),
        (f"{HEADER}{ROWS},,9.5\n", {"totals": 1}),
        (f"{HEADER}{ROWS}January,,9.5\nGrand total,,9.5\n", {"totals": 2}),
        (f"{HEADER}2025-01-01,Opening balance,70\n{ROWS}", {"totals": 1}),
        (f"{HEADER}{ROWS}\nPrices exclude tax.\n", {"notes": 1}),
        (HEADER + ROWS.replace("3\n", f"3\n{HEADER}"), {"repeated headers": 1}),
    ],
)
def test_what_surrounds_the_rows_is_not_counted_as_data(load, text, skipped):
    log = load(text)
    assert (log.table.rows, log.sums, log.problems) == (3, {"amount": 9.5}, [])
    assert log.ask(column="amount").scope.reasons == skipped


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("name,rating,sales\nA,Good,10\nB,Poor,20\nC,Average,7\n", 37),
        ("name,rating,sales\nA,Average,10\nB,Poor,20\nC,Good,7\n", 37),
        ("company,sales\nShell,10\nBP,20\nTotal Energies,7\n", 37),
        ("date,shop,sales\n2025-01-02,Shell,10\n2025-01-03,Total,20\n", 30),
        ("name,sales\na,10\nb,20\nc,30\nd,40\ne,100\n", 200),
    ],
)
def test_a_row_that_only_resembles_a_total_is_kept(load, text, total):
    assert load(text).sums == {"sales": total}


def test_a_total_in_an_unknown_language_is_found_by_arithmetic(load):
    assert load("name,sales\na,11.5\nb,20\nc,33\nd,47\nJumla,111.5\n").sums == {"sales": 111.5}


def test_a_second_table_is_left_out_and_reported(load):
    log = load("product,units\na,2\nb,3\nc,3\n\nregion,units\nNorth,5\nSouth,3\n")
    assert (log.sums, log.table.skipped) == ({"units": 8}, {"part of another table": 3})
    assert log.problems[0].startswith("log.csv:6: starts another table")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("2025-01-05,Atlas, Cedar,7,x", "has 5 fields, not 4"),
        ("2025-01-05,Atlas,1,234.50,", "has 5 fields, not 4"),
        ('2025-01-05,"Atlas,7,', "has a quote that is never closed"),
        ("2025-01-05,Atl", "has only 2 of 4 fields"),
    ],
)
def test_a_broken_line_costs_only_itself(load, line, cause):
    log = load(
        f"date,project,amount,note\n2025-01-02,Atlas,2,\n{line}\n"
        '2025-01-06,Cedar,3,\n2025-01-07,Pipe 5",4,\n2025-01-08,Cedar,5,ok\n'
    )
    result = log.ask(column="amount")
    assert (result.rows, result.scope.reasons) == (((14,),), {"unreadable": 1})
    assert "1 row of the file could not be read" in result.warnings
    assert log.problems[0].startswith(f"log.csv:3: {cause}")


def test_unquoted_decimal_commas_do_not_lose_their_cents(load):
    log = load("date,item,amount\n2025-01-02,a,12,50\n2025-01-03,b,1,25\n")
    assert (log.table.rows, log.table.skipped) == (0, {"unreadable": 2})


def test_a_spilled_number_is_caught_deep_in_a_large_file(load, monkeypatch):
    monkeypatch.setattr(delimited, "SCANNED_FROM", 100_000)
    rows = "2025-01-02,Atlas,2,\n" * 3000
    log = load(f"date,project,amount,note\n{rows}2025-01-05,Atlas,1,234.50,\n{rows}")
    assert (log.sums, log.table.skipped) == ({"amount": 12_000}, {"unreadable": 1})


def test_a_file_that_leaves_off_empty_cells(load):
    log = load("date,amount,paid,note\n" + "2025-01-02,1,2025-01-09\n" * 8 + "2025-01-03,2\n")
    assert (log.sums, log.problems) == ({"amount": 10}, [])


def test_blank_and_repeated_names(load):
    log = load("date,,Hours,hours\n2025-01-02,a,1,2\n2025-01-03,b,3,5\n")
    assert [column.name for column in log.table.columns] == ["date", "column 2", "Hours", "hours 2"]


@pytest.mark.parametrize(
    "middle",
    [
        "",
        "2025-01-09, Atlas , 7\n",
        '2025-01-09, "Atlas", "7"\n',
        "2025-01-09,Atlas,n/a\n",
        '9 Jan 2025,"Two\nlines","1,200.50"\n',
        "2025-01-09,Atlas,1,5\n",
        '2025-01-09,"Atlas,1\n',
        '2025-01-09,"Atlas,1\n2025-01-09,Cedar,1\n2025-01-09,Pipe 5",1\n',
        "2025-01-09,Atlas\n",
        "2025-01-09,Closing balance,70\n",
        "Subtotal,,14250\n",
        "2025-01-09,Caf\udce9,1\n",
        "\n,,\n",
        '2025-01-09,"Two\nlines",1\n\n2025-01-09,Acme, Inc,1\n2025-01-09,Atlas,1,\n',
        "n/a,Atlas,1\n",
        HEADER,
    ],
)
@pytest.mark.parametrize("rows", [ROWS, ROWS.replace("Cedar", '"Cedar"')], ids=["bare", "quoted"])
def test_a_large_file_reads_the_same_whoever_parses_it(load, monkeypatch, middle, rows):
    text = (HEADER + rows * 700 + middle + rows * 700).encode(errors="surrogateescape")
    monkeypatch.setattr(delimited, "SCANNED_FROM", 10**9)
    ours = load(text)
    monkeypatch.setattr(delimited, "SCANNED_FROM", 50_000)
    theirs = load(text)
    assert (theirs.table.rows, theirs.table.skipped) == (ours.table.rows, ours.table.skipped)
    assert theirs.by("project", "amount") == ours.by("project", "amount")
    assert [p.message for p in theirs.tables.problems] == [p.message for p in ours.tables.problems]


@pytest.mark.parametrize(
    ("above", "middle", "below", "skipped"),
    [
        ("Report\n\n", "", "\nEnd of report\n", {"notes": 1}),
        ("", "", "Total,,28500\n", {"totals": 1}),
        ("", "", ",,28500\n", {"totals": 1}),
        ("", "2025-01-09,Acme, Inc,1\n", "", {"unreadable": 1}),
        ("", '2025-01-09,"Acme,1\n', "", {"unreadable": 1}),
        ("", f"{HEADER}2025-01-09,Acme\n", "", {"repeated headers": 1, "unreadable": 1}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_duckdb_reads_the_body_of_a_large_untidy_file(
    load, monkeypatch, above, middle, below, skipped, encoding
):
    split_in_python = []
    add = CsvLines.add
    monkeypatch.setattr(CsvLines, "add", lambda *a: split_in_python.append(len(a[1])) or add(*a))
    monkeypatch.setattr(delimited, "SCANNED_FROM", 100_000)
    text = above + HEADER + ROWS * 1500 + middle + ROWS * 1500 + below
    log = load(text.replace("\n", "\r\n").encode(encoding))
    assert (log.table.rows, log.sums, log.table.skipped) == (9000, {"amount": 28_500}, skipped)
    assert [problem.line for problem in log.tables.problems] == (
        [4501 + middle.count("\n")] if middle else []
    )
    assert max(split_in_python) < len(text) / 5


def test_a_separator_from_the_settings(load):
    assert load("name amount\na 1\nb 2\n", settings="separator = ' '").sums == {"amount": 3}
