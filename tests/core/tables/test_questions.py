"""What a file leaves open is asked once, and every answer settles it."""

import json
from dataclasses import asdict

import pytest
from pytest import approx

from truthdeck.core.settings import load_settings
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.tables.save_settings import save_answer

UNCLEAR = "Date,Amount\n03/04/2025,1\n"
MIXED_UNITS = "Type,Distance,Distance\nRun,5.2,5200\nRide,48.5,48500\nSwim,1500,1500\n"


def catalog_of(root, *paths, **options):
    return Catalog(root, load_settings(root)[0], paths, **options)


@pytest.mark.parametrize(
    "text",
    [
        UNCLEAR,
        "Date,Amount\n25/03/04,1\n25/03/17,1\n25/04/28,1\n",
        "a;amount\nx;1.234\ny;2.500\n",
        'a,amount\nx,"1,234"\ny,6\n',
        "Task,Duration\na,90\nb,30\n",
        "Task,Duration\na,3:47\nb,4:12\n",
        "Text,Amount\na,20\nb,20\nc,20\nd,-50\n",
        "Sent amount,Received amount\n-10,-12\n-5,-6\n",
        "amount,currency\n1999,usd\n500,usd\n",
        "Date,Amount\n762696000,1\n",
        MIXED_UNITS,
    ],
)
def test_each_option_settles_its_question_in_its_own_way(root, write, text):
    write("log.csv", text)
    (question,) = catalog_of(root, "log.csv").load().tables[0].ambiguities
    readings = set()
    for option in question.options:
        write("truthdeck.toml", "")
        catalog = catalog_of(root, "log.csv")
        save_answer(catalog, catalog.load().tables[0], option)
        for loaded in (catalog.load(), catalog_of(root).load()):
            (table,) = loaded.tables
            assert (table.ambiguities, loaded.problems) == ((), ())
            assert not any(column.caveat or column.doubt for column in table.stored)
        readings.add(repr([asdict(column) for column in table.stored]))
    assert len(readings) == len(question.options)


def test_an_answer_about_one_file_is_saved_for_its_glob(root, write):
    write("truthdeck.toml", "# Mine.\n[[data]]\npath = 'log-*.csv'\n")
    write("log-1.csv", UNCLEAR)
    write("log-2.csv", UNCLEAR.replace("03/", "05/"))
    catalog = catalog_of(root, "log-1.csv", with_configured=False)
    (table,) = catalog.load().tables
    saved = save_answer(catalog, table, table.ambiguities[0].options[0])
    assert saved.read_text() == "# Mine.\n[[data]]\npath = 'log-*.csv'\ndate_order = \"dmy\"\n"


def test_a_new_entry_names_its_file_from_the_project_folder(root, write):
    file = write("exports/log.csv", UNCLEAR)
    for catalog in (catalog_of(root, file), catalog_of(root, "log.csv", start=file.parent)):
        assert catalog.load().tables[0].entry.path == "exports/log.csv"


@pytest.mark.parametrize(
    ("header", "cells", "hours", "assumed"),
    [
        ("Moving Time", ["42:30", "01:15:00", "32:30"], 2.5, False),
        ("Time", ["18:30", "1:19:00", "22:30"], 2, False),
        ("Call length", ["12:31", "17:29"], 0.5, False),
        ("Duration", ["5:30", "1:00:30"], 1.1, False),
        ("Duration", ["22:30 min", "2:15:00", "45 sec", "36:45 min"], 3.25, False),
        ("Duration", ["29:59.5", "30:00.5"], 1, False),
        ("Duration (mm:ss)", ["3:45", "2:15"], 0.1, False),
        ("Hours", ["38:31", "41:29"], 80, False),
        ("Duration", ["1:30", "0:45"], 2.25, False),
        ("Duration", ["42:31", "17:29"], 1, True),
        ("Duration", ["1:31", "0:29"], 2, True),
    ],
)
def test_hours_or_minutes_before_the_colon(load, header, cells, hours, assumed):
    column = load(f"What,{header}\n" + "".join(f"a,{cell}\n" for cell in cells))[header]
    assert (column.sum, bool(column.caveat)) == (approx(hours), assumed)


def test_the_start_and_end_settle_minutes_and_seconds(load):
    log = load("Start,End,Duration\n09:00:00,09:03:47,3:47\n10:00:00,10:02:13,2:13\n")
    assert (log["Duration"].sum, log["Duration"].caveat) == (approx(0.1), "")


@pytest.mark.parametrize(("idle", "assumed"), [(0, False), (20, True)])
def test_seconds_beside_a_timestamp(load, idle, assumed):
    events, now = [], 0.0
    for seconds in (5.2, 2.1, 790.3, 8.1, 8.4, 85.9):
        stamp = f"2025-03-03T09:{now // 60:02.0f}:{now % 60:06.3f}+00:00"
        events.insert(0, {"timestamp": stamp, "duration": seconds, "data": {"app": "editor"}})
        now += seconds + idle
    export = {"buckets": [{"id": "window", "created": "2025-01-01T08:00:00Z", "events": events}]}
    duration = load(json.dumps(export), "log.json")["duration"]
    assert (duration.sum, bool(duration.caveat)) == (approx(0.25), assumed)


def test_hours_typed_in_one_sitting_stay_hours(load):
    rows = (f"2025-03-03 17:0{n}:00,{hours}\n" for n, hours in enumerate([1.5, 2, 0.25, 4]))
    assert load("Created,Duration\n" + "".join(rows)).sums == {"Duration": 7.75}


def test_of_two_columns_with_one_name_the_one_in_mixed_units_is_refused(load):
    log = load(MIXED_UNITS)
    assert log.sums == {"Distance": None, "Distance 2": 55_200}
    assert "Distance mixes units" in log["Distance"].doubt


def test_two_columns_with_one_name(load):
    assert load("Type,Cost,Cost\na,1,1\nb,2,2\n").sums == {"Cost": 3}
    log = load("Type,Cost,Cost\na,1,1.2\nb,2,2.4\n")
    assert log["Cost"].caveat == "using the first of two columns named Cost"


@pytest.mark.parametrize(
    ("header", "stamp", "day"),
    [
        ("ZDATE", "763646400.25", "2025-03-14"),
        ("date", "763646400000000000", "2025-03-14"),
        ("birth date", "763646400", "1994-03-14"),
        ("date", "1741953600", "2025-03-14"),
    ],
)
def test_stamps_that_may_count_from_2001(load, header, stamp, day):
    log = load(f"{header},amount\n{stamp},1\n", settings="[calendar]\ntimezone = 'UTC'")
    assert log.days == (day, day)
    assert bool(log[header].caveat) == (day != "1994-03-14" and stamp.startswith("76"))
