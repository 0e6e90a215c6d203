"""Files in the shapes that well-known programs export, read with no settings."""

import json
import sqlite3
from contextlib import closing

import pytest
from pytest import approx

from truthdeck.core.errors import TruthdeckError


def test_toggl(load):
    log = load(
        "\ufeffUser,Client,Project,Description,Start date,Start time,End date,End time,"
        "Duration,Tags,Amount ()\n"
        'Ada,Acme,Atlas,"Plan, draft",2025-03-03,09:00:00,2025-03-03,10:30:00,01:30:00,"a, b",\n'
        "Ada,,,Left running,2025-03-14,22:00:00,2025-03-16,00:15:00,26:15:00,,\n"
        "Ada,,,Mail,2025-03-17,13:00:00,2025-03-17,13:15:00,00:15:00,b,\n"
    )
    assert log.sums == {"Duration": 28}
    assert log.table.date.name == "Start date"
    assert log.by("Project", "Duration") == {None: 26.5, "Atlas": 1.5}
    assert log.by("Tags", "Duration") == {None: 26.25, "b": 1.75, "a": 1.5}
    assert (log["User"].role, log["Amount"].role) == ("label", "empty")


def test_a_running_entry_has_no_length_yet(load):
    entries = [
        {"start": "2025-03-03T09:00:00Z", "stop": "2025-03-03T10:00:00Z", "duration": 3600},
        {"start": "2025-03-04T09:00:00Z", "stop": "2025-03-04T09:30:00Z", "duration": 1800},
        {"start": "2025-03-05T09:00:00Z", "stop": None, "duration": -1741165200},
    ]
    result = load(json.dumps(entries), "log.json").ask(column="duration")
    assert result.rows == ((1.5,),)
    assert result.scope.reasons == {"with no duration": 1}


@pytest.mark.parametrize(
    "header",
    [
        "Project,Start Date,Start Time,End Date,End Time,Duration (h),Duration (decimal)",
        "Projekt,Startdatum,Startzeit,Enddatum,Endzeit,Dauer (h),Dauer (dezimal)",
        "Projeto,Data de início,Hora de início,Data final,Hora de término,Duração (h),Duração",
        "プロジェクト,開始日,開始時間,終了日,終了時間,期間(h),期間(10進数)",
        "프로젝트,시작 날짜,시작 시간,종료 날짜,종료 시간,기간(h),기간(십진수)",
    ],
)
@pytest.mark.parametrize("days", [("13/03/2025", "02/04/2025"), ("03/13/2025", "04/02/2025")])
def test_clockify(load, header, days):
    log = load(
        f"{header}\n"
        f"Atlas,{days[0]},09:00 AM,{days[0]},05:20 PM,8:20,8.33\n"
        f"Cedar,{days[1]},10:00 AM,{days[1]},04:10 PM,6:10,6.17\n"
    )
    assert log.sums == {header.split(",")[5]: approx(14.5)}
    assert log.table.date.name == header.split(",")[1]
    assert log.days == ("2025-03-13", "2025-04-02")


def test_harvest(load):
    log = load(
        "Date,Client,Project,Task,Notes,Hours,Billable?,Billable Rate,Billable Amount,Currency\n"
        '2025-01-06,Acme,Retainer,Design,"Call,\nthen sketches",1.5,Yes,80,120,Euro - EUR\n'
        "2025-01-07,Acme,Retainer,Build,,2.25,Yes,80,180,Euro - EUR\n"
        "2025-01-08,Acme,Retainer,Design,,4,No,0,0,Euro - EUR\n"
    )
    assert log.sums == {"Hours": 7.75, "Billable Amount": 300}
    assert log["Billable Amount"].unit == "EUR"
    assert log.by("Task", "Hours") == {"Design": 5.5, "Build": 2.25}
    with pytest.raises(TruthdeckError, match="does not add up"):
        log.ask(column="Billable Rate")


def test_hamster(load, root):
    with closing(sqlite3.connect(root / "hamster.db")) as database:
        database.executescript(
            """
            CREATE TABLE version (version); INSERT INTO version VALUES (9);
            CREATE TABLE categories (id, name, search_name);
            INSERT INTO categories VALUES (1, 'Work', 'work'), (2, 'Home', 'home');
            CREATE TABLE activities (id, name, activity_order, category_id, search_name);
            INSERT INTO activities VALUES (1, 'Coding', 4, 1, 'coding'), (2, 'Nap', 7, -1, 'nap');
            CREATE TABLE facts (id, activity_id, start_time, end_time, description);
            INSERT INTO facts VALUES
                (1, 1, '2025-03-03 09:00:00', '2025-03-03 11:30:00', NULL),
                (2, 2, '2025-03-03 23:30:00', '2025-03-04 00:30:00', 'late'),
                (3, 1, '2025-03-05 09:00:00', NULL, NULL);
            CREATE TABLE tags (id, name); INSERT INTO tags VALUES (1, 'deep'), (2, 'paid');
            CREATE TABLE fact_tags (fact_id, tag_id); INSERT INTO fact_tags VALUES (1, 1), (1, 2);
            CREATE VIRTUAL TABLE fact_index USING fts5 (name, category);
            INSERT INTO fact_index VALUES ('Coding', 'Work');
            """
        )
    log = load(name="hamster.db")
    assert [table.name for table in log.tables.tables if not table.lookup] == ["facts"]
    assert (log.table.rows, log.sums) == (3, {"duration": 3.5})
    assert log.by("category", "duration") == {"Work": 2.5, None: 1}
    assert log.by("activity", "duration") == {"Coding": 2.5, "Nap": 1}
    tagged = log.ask(column="duration", filters=[{"column": "tags", "values": ["deep", "paid"]}])
    assert tagged.rows == ((2.5,),)
    assert log.ask(column="duration").scope.reasons == {"with no duration": 1}


def test_timewarrior(load):
    intervals = [
        {"id": 3, "start": "20240715T075500Z", "end": "20240715T095500Z", "tags": ["a", "b"]},
        {"id": 2, "start": "20240716T075500Z", "end": "20240716T082500Z"},
        {"id": 1, "start": "20240717T075500Z", "tags": ["a"]},
    ]
    log = load(json.dumps(intervals), "timew.json")
    assert log.sums == {"duration": 2.5}
    assert log.by("tags", "duration") == {"a": 2, "b": 2, None: 0.5}
    assert log.ask(column="duration").rows == ((2.5,),)


def test_watson(load):
    frames = [
        [1721037300, 1721044500, "atlas", "a8f5" * 8, ["deep"], 1721044500],
        [1721123700, 1721125500, "cedar", "b8f5" * 8, [], 1721125509],
    ]
    log = load(json.dumps(frames), "frames", "[calendar]\ntimezone = 'UTC'")
    assert log.by("project", "duration") == {"atlas": 2, "cedar": 0.5}
    assert log.days == ("2024-07-15", "2024-07-16")


def test_kimai(load):
    log = load(
        "Date;From;To;Duration;Rate;Customer;Tags;HourlyRate\n"
        "2025-07-28;07:00;09:00;7200;230.0;Acme;a,b;115.0\n"
        "2025-07-29;10:00;10:30;1800;45.0;Birch;;90.0\n"
    )
    assert log.sums == {"Duration": 2.5, "Rate": 275}


@pytest.mark.parametrize("amount", ["Betrag", "Umsatz", "Betrag/EUR"])
def test_a_german_bank(load, amount):
    lines = [
        "\ufeffUmsätze",
        "Konto;Nummer;IBAN;Währung",
        "Giro;100 200;DE00123;EUR",
        "",
        "1.1.2025 - 31.1.2025",
        "Letzter Kontostand;;;;1.000,00;EUR",
        "Vorgemerkte Buchungen fehlen hier.",
        f"Buchungstag;Wert;Art;Empfänger;Zweck;IBAN;{amount};Währung",
        "3.1.2025;4.1.2025;Lastschrift;Stadtwerke;Strom;DE00456;-74,8;EUR",
        "9.1.2025;9.1.2025;Gutschrift;Bäckerei Süß;Lohn;DE00789;2.100;EUR",
        "Kontostand;31.1.2025;;;3.025,20;EUR",
    ]
    log = load("\r\n".join(lines))
    assert log.sums == {amount: 2025.2}
    assert log.days == ("2025-01-03", "2025-01-09")
    assert (log.table.skipped, log.problems) == ({"totals": 1}, [])


def test_an_austrian_bank(load):
    log = load(
        "AT001234;Steuer BG/01;01.01.2025;01.01.2025;-0,42;EUR;;;\n"
        "AT001234;Zinsen, Haben BG/02;02.01.2025;01.01.2025;+1,23;EUR;;;\n"
        "AT001234;7\n"
        "AT001234;Miete MC/03;04.01.2025;04.01.2025;-1.100,00;EUR;;;\n"
    )
    assert (log.table.rows, log["amount"].sum, log["amount"].unit) == (3, -1099.19, "EUR")
    assert log.table.skipped == {"unreadable": 1}
    assert log.problems == ["log.csv:3: is not a row of the table"]


def test_a_sales_workbook(load, workbook):
    rows = [
        ["Country", "Discount Band", "Units Sold", "Sale Price", " Sales", "Date", "Year"],
        ["Canada", "None", 1618.5, 20, 32370, 41640, 2014],
        ["France", "Low", 1.234, 1000, 1234, 41791, 2014],
        ["France", "None", 10, 15, 150, 41974, 2014],
    ]
    log = load(name=workbook({"Sheet1": rows}))
    assert log.sums == {"Units Sold": 1629.734, "Sales": 33754}
    assert log.by("Discount Band", "Sales") == {"None": 32520, "Low": 1234}
    assert log.days == ("2014-01-01", "2014-12-01")


def test_a_timesheet_with_breaks_and_a_night_shift(load):
    log = load("Date,Start,End,Break\n2025-01-02,8:00,16:30,0:30\n2025-01-03,22:00,6:00,\n")
    assert log["duration"].sum == 16


def test_a_cash_book_holds_money_and_not_times(load):
    log = load("Date,What,In,Out\n2025-01-02,a,12.50,\n2025-01-03,b,,8.20\n2025-01-04,b,3.15,\n")
    assert log.sums == {"In": 15.65, "Out": 8.2}


def test_unsigned_debits_and_credits_are_pointed_out(load):
    log = load("Date,Amount,Type\n2025-01-02,10.00,debit\n2025-01-03,25.00,credit\n")
    assert "which Type tells apart" in log["Amount"].caveat
    marked = load("Date,Amount\n2025-01-02,10.00\n2025-01-03,25.00 CR\n2025-01-04,1.00\n")
    assert set(marked.ask(column="Amount").rows) == {(None, 11), ("CR", 25)}


@pytest.mark.parametrize("name", ["Jäljellä", "Total"])
def test_a_running_balance_is_not_summed_whatever_its_name(load, name):
    log = load(f"Pvm,Määrä,{name}\n2025-01-02,5,105\n2025-01-03,-9,96\n2025-01-04,30,126\n")
    assert log.sums == {"Määrä": 26}


def test_an_issue_tracker_s_export(load):
    log = load(
        "Issue key,Created,Resolved,Labels,Labels,Story Points\n"
        "AB-1,15/Jan/25 9:05 AM,16/Feb/25 1:00 PM,api,bug,3\n"
        "AB-2,17/Jan/25 9:05 AM,18/Feb/25 1:00 PM,bug,,5\n"
    )
    assert log.table.date.name == "Created"
    assert log.by("Labels", "Story Points") == {"bug": 8, "api": 3}
