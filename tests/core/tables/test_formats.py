import json
import sqlite3
from contextlib import closing
from datetime import date, time, timedelta

import duckdb
import pytest

from truthdeck.core import limits
from truthdeck.core.settings import Settings
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.tables.schema import Link, Origin

RECORDS = [
    {"date": "2025-01-02", "project": "Atlas", "amount": 1.234},
    {"date": "2025-01-03", "project": "Cedar", "amount": 3},
]
COLUMNS = list(RECORDS[0])
ROWS = [list(record.values()) for record in RECORDS]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps({"page": 1, "result": {"entries": RECORDS}}),
        json.dumps(dict(zip("ab", RECORDS, strict=True))),
        json.dumps({key: [record[key] for record in RECORDS] for key in COLUMNS}),
        json.dumps({"columns": COLUMNS, "data": ROWS}),
        json.dumps([COLUMNS, *ROWS]),
        json.dumps([record | {"project": {"name": record["project"]}} for record in RECORDS]),
        "\n".join(map(json.dumps, RECORDS)),
        "\r".join(map(json.dumps, RECORDS)),
    ],
)
def test_json_layouts(load, text):
    log = load(text, "log.json")
    assert log.by("project", "amount") == {"Atlas": 1.234, "Cedar": 3}
    assert (log.days, log["amount"].caveat) == (("2025-01-02", "2025-01-03"), "")


def test_a_broken_json_line_is_counted(load):
    log = load('{"amount": 1}\n{"amount": \n7\n{"amount": 2}\n', "log.jsonl")
    assert (log.sums, log.table.skipped) == ({"amount": 3}, {"unreadable": 2})
    assert [problem.line for problem in log.tables.problems] == [2, 3]


def test_a_parent_s_figure_is_not_summed_once_for_each_child(load):
    orders = [
        {"shop": "North", "shipping": 5, "items": [{"sku": "a", "qty": 2}, {"sku": "b", "qty": 3}]},
        {"shop": "South", "shipping": 7, "items": [{"sku": "a", "qty": 4}]},
    ]
    log = load(json.dumps(orders), "orders.json")
    assert log.sums == {"qty": 9}
    assert log.tables.table("orders").column("shipping").sum == 12


def test_parquet(load, root):
    duckdb.connect().execute(
        f"""COPY (FROM (VALUES
            (TIMESTAMPTZ '2025-01-31 23:30:00+00', 1.234::DECIMAL(9, 3), INTERVAL 90 MINUTE,
             ['a', 'b'], {{'city': 'Brno'}}),
            (TIMESTAMPTZ '2025-02-03 10:00:00+00', 2, INTERVAL 1 DAY, [], NULL)
        ) t(moment, amount, spent, tags, place)) TO '{root}/log[1].parquet'"""
    )
    log = load(name="log[1].parquet", settings="[calendar]\ntimezone = 'Europe/Prague'")
    assert log.sums == {"spent": 25.5, "amount": 3.234}
    assert log.days == ("2025-02-01", "2025-02-03")
    assert (log["tags"].values, log["place city"].values) == (("a", "b"), ("Brno",))


def test_a_workbook_s_own_dates_times_and_merged_cells(load, workbook):
    rows = [
        ["Hours, spring"],
        [],
        ["Date", "Project", "Start", "Duration"],
        [date(2025, 3, 4), "Atlas", time(9), timedelta(hours=26, minutes=15)],
        [None, "Cedar", time(14), timedelta(minutes=45)],
    ]
    name = workbook({"Log": rows}, lambda book: book["Log"].merge_cells("A4:A5"))
    assert load(name=name).ask(column="Duration", every="day").rows == (("2025-03-04", 27),)


def test_a_sheet_for_each_month_is_one_table(load, workbook):
    sheets = {
        "Read me": [["Fill in daily."]],
        "January": [COLUMNS, *ROWS],
        "February": [COLUMNS, ["2025-02-03", "Atlas", 5]],
    }
    log = load(name=workbook(sheets))
    assert len(log.tables.tables) == 1
    assert log.by("sheet", "amount") == {"January": 4.234, "February": 5}


def test_a_lookup_with_a_repeated_key_is_not_joined(load, workbook):
    sales = [["date", "product", "units"], ["2025-01-02", "Tent", 2], ["2025-01-03", "Rope", 3]]
    products = [["product", "family"], ["Tent", "Shelter"], ["Lamp", "Light"]]
    log = load(name=workbook({"Sales": sales, "Products": products}))
    assert log.by("family", "units") == {None: 3, "Shelter": 2}
    log = load(name=workbook({"Sales": sales, "Products": [*products, ["Tent", "Other"]]}))
    assert (log.table.rows, len(log.table.columns)) == (2, 3)


def test_declared_keys_and_a_chosen_view(load, root):
    with closing(sqlite3.connect(root / "shop.db")) as database:
        database.executescript(
            """
            CREATE TABLE people (id INTEGER PRIMARY KEY, name, credit);
            INSERT INTO people VALUES (1, 'Ada', 500), (2, 'Bo', 70);
            CREATE TABLE "my ""sales" (day, buyer REFERENCES people, amount);
            INSERT INTO "my ""sales" VALUES ('2025-01-02', 1, 5), ('2025-01-03', 1, 7);
            CREATE VIEW large AS SELECT day, amount FROM "my ""sales" WHERE amount > 6;
            """
        )
    log = load(name="shop.db")
    assert log.sums == {"amount": 12}
    assert log.by("buyer", "amount") == {"Ada": 12}
    assert load(name="shop.db", settings="table = 'large'").sums == {"amount": 7}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"\x1f\x8b\x08", "is compressed"),
        ("a.csv", bytes(range(8)) * 100 + bytes(900), "is not"),
        ("a.xls", b"<html><table>", "is HTML or XML"),
        ("a.xls", b"<html><table><![x y", "HTML"),
        ("a.xlsx", b"date,amount", "is not a workbook file"),
        ("a.xlsx", b"PK\3\4 cut short", "cannot be read as a workbook"),
        ("a.parquet", b"PAR1 cut short", "cannot be read"),
        ("a.db", b"SQLite format 3\0" + b"x" * 200, "cannot be read as SQLite"),
        ("a.json", b'[{"a": 1},\n{"a": }]', "invalid JSON"),
        ("a.json", b'{"a": 1}', "contains no list of records"),
        ("a.json", b"[" * 100_000, "is nested too deeply"),
        ("a.csv", b"a," * 2000 + b"\n" + b"1," * 2000, "over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(load, name, content, cause):
    log = load(content, name)
    (problem,) = log.tables.problems
    assert (log.tables.tables, problem.path) == ((), name)
    assert cause in problem.message


def test_a_file_over_the_limit_is_refused_unread(load, root):
    with (root / "log.csv").open("wb") as file:
        file.truncate(limits.TABLE_BYTES + 1)
    assert "over the limit" in load().problems[0]


def test_a_workbook_s_failed_formulas_are_named(load, workbook):
    amounts = [5, "#DIV/0!", "=B2*2", 7]
    rows = [["Date", "Amount"], *([date(2025, 1, n), each] for n, each in enumerate(amounts, 1))]
    log = load(name=workbook({"R&D": rows}))
    assert (log.sums, log["Amount"].unreadable) == ({"Amount": 12}, 1)
    unsaved, error = sorted(log.problems, key=lambda problem: "#" in problem)
    assert error == "book.xlsx:3: Amount: `#DIV/0!` is not a number"
    assert "sheet R&D: no value is saved for 1 formula, from B4 on" in unsaved


@pytest.mark.parametrize("place", ["S1000000", "XFD1048576"])
def test_a_far_off_cell_is_a_note(load, workbook, place):
    def finish(book):
        book["Log"].merge_cells("A4:A5")
        book["Log"][place] = 1

    rows = [[], [], COLUMNS, ROWS[0], [None, "Cedar", 3], ["2025-01-04", "Cedar", "#REF!"]]
    log = load(name=workbook({"Log": rows}, finish))
    assert (log.sums, log.table.skipped, log["date"].filled) == ({"amount": 4.234}, {"notes": 1}, 3)
    assert log.problems == ["book.xlsx:6: amount: `#REF!` is not a number"]


@pytest.mark.parametrize(
    "text",
    [
        "<html><style>td {color: red}</style><table><tr><td><table><tr><th colspan=3>Report"
        "<tr><th>Team<th>Item<th>Cost<tr><td rowspan=2>R&amp;D<td>Ink<td><b>1,200.50</b>"
        "<tr><td>Pen<td>2<tr><td colspan=2>Total<td>1,202.50</table></table>",
        '<?xml version="1.0"?><Workbook><Worksheet><Table>'
        "<Row><Cell>Team</Cell><Cell>Item</Cell><Cell>Cost</Cell></Row>"
        '<Row><Cell>R&amp;D</Cell><Cell ss:Index="3"><Data>1200.5</Data></Cell></Row>'
        "<Row><Cell>R&amp;D</Cell><Cell/><Cell><Data>2</Data></Cell></Row></Table></Worksheet>",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_markup_saved_as_a_workbook(load, text, encoding):
    assert load(text.encode(encoding), "export.xls").by("Team", "Cost") == {"R&D": 1202.5}


def test_every_table_and_key_of_a_database_can_be_queried(load, root):
    with closing(sqlite3.connect(root / "school.db")) as database:
        database.executescript(
            """
            CREATE TABLE pupil (ssn INTEGER PRIMARY KEY, name, mentor REFERENCES pupil);
            INSERT INTO pupil VALUES (11, 'Ada', NULL), (25, 'Bo', 11);
            CREATE TABLE club (nr INTEGER PRIMARY KEY, name);
            INSERT INTO club VALUES (3, 'Chess');
            CREATE TABLE member (who REFERENCES Pupil, what REFERENCES club (nr));
            INSERT INTO member VALUES (11, 3), (25, 3);
            CREATE TABLE trip (day, cost);
            """
        )
    tables = load(name="school.db", settings="name = 'people'").tables
    rows = {table.name: table.rows for table in tables.tables}
    assert rows == {"people": 2, "club": 1, "member": 2, "trip": 0}
    assert not any(table.measures for table in tables.tables)
    member = tables.table("member")
    assert set(member.links) == {Link("who id", "people", "ssn"), Link("what id", "club", "nr")}
    assert member.column("who").origin == Origin("people", "name")
    assert tables.table("people").links == (Link("mentor", "people", "ssn"),)

    (root / "copy.db").write_bytes((root / "school.db").read_bytes())
    both = Catalog(root, Settings(), ["school.db", "copy.db"]).load()
    assert {link.table for link in both.table("member 2").links} == {"pupil 2", "club 2"}
