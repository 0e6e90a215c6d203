"""What truthdeck.toml can say about a table."""

import os

import pytest

from truthdeck.core.errors import TruthdeckError

LOG = (
    "Date,Paid on,Client,Room,Duration,Hourly rate,Score\n"
    "2025-03-02,2025-04-10,Acme Ltd,101,90,80,3\n"
    "2025-03-03,2025-04-11,Birch,205,30,100,4\n"
)


def test_roles(load):
    log = load(
        LOG,
        settings="name = 'work'\ndate = 'paid on'\nmeasures = ['Score', 'Room']\n"
        "labels = 'Hourly rate'\nignore = 'Duration'",
    )
    assert (log.table.name, log.days) == ("work", ("2025-04-10", "2025-04-11"))
    assert log.sums == {"Room": 306, "Score": 7}
    assert log.by("Hourly rate", "Score") == {"100": 4, "80": 3}
    assert log.problems == []


def test_a_length_with_no_unit_is_asked_about(load):
    assert load(LOG)["Duration"].caveat == "with no unit known for Duration"
    result = load(LOG, settings="units = {Duration = 'minutes'}").ask(column="Duration")
    assert (result.rows, result.headings[0].unit, result.warnings) == (((2,),), "h", ())


def test_a_unit_turns_hours_and_minutes_into_minutes_and_seconds(load):
    text = "track,Duration\na,45:30\nb,14:30\n"
    assert load(text, settings="units = {Duration = 'min'}").sums == {"Duration": 1}


def test_a_time_that_is_really_a_length(load):
    text = "Task,Time\na,6:30\nb,8:00\n"
    assert "`measures`" in load(text)["Time"].note
    assert load(text, settings="measures = 'Time'").sums == {"Time": 14.5}


def test_synonyms_for_a_column_and_for_a_value(load):
    log = load(LOG, settings="synonyms = {Client = ['customer'], 'acme ltd' = 'the big one'}")
    wanted = [{"column": "customer", "values": "The big one"}]
    assert log.ask(column="Duration", filters=wanted).rows == ((90,),)


def test_computed_measures(load):
    log = load(
        LOG,
        settings="units = {Duration = 'minutes', fee = 'EUR'}\n"
        "[data.computed]\nfee = 'Duration × Hourly rate'\ngross = 'fee * (1 + 0.2)'\n"
        "yield = 'Score / (Duration - 0.5)'",
    )
    assert log.sums == {"Duration": 2, "fee": 170, "gross": 204}
    assert (log["fee"].unit, log["yield"].role, log["yield"].filled) == ("EUR", "rate", 1)


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("date = 'Client'", "data.date: Client holds no dates"),
        ("measures = 'Client'", "data.measures: Client holds no numbers"),
        ("labels = 'Clint'", "data.labels: log.csv has no column `Clint`"),
        ("ignore = 'Clint'", "data.ignore: log.csv has no column `Clint`"),
        ("synonyms = {Oak = 'tree'}", "has no column or value `Oak`"),
        ("computed = {x = 'Score * Pay'}", "data.computed.x: there is no column `Pay`"),
        ("computed = {x = 'Score * Client'}", "Client holds no numbers"),
        ("computed = {x = 'Score; DROP TABLE raw'}", "is not arithmetic"),
        ("computed = {x = 'print(1)'}", "is not arithmetic"),
        ("computed = {Score = '1'}", "a column already has that name"),
    ],
)
def test_a_correction_that_does_not_fit_is_reported_and_the_table_still_reads(load, line, problem):
    log = load(LOG, settings=line)
    (found,) = log.problems
    assert found.startswith("truthdeck.toml") and problem in found
    assert log.table.rows == 2


def test_encoding(load):
    text = "client,amount\nŽižka,1\n".encode("iso8859-2")
    assert load(text, settings="encoding = 'latin2'")["client"].values == ("Žižka",)
    assert "not an encoding" in load(text, settings="encoding = 'nope'").problems[0]


def test_table(load, workbook):
    name = workbook({"Plan": [["a", "amount"], ["x", 1]], "Actual": [["a", "amount"], ["x", 2]]})
    assert load(name=name, settings="table = 'actual'").sums == {"amount": 2}
    assert "it has Plan, Actual" in load(name=name, settings="table = 'Real'").problems[0]


def test_the_time_zone_moves_stamps_but_not_lengths_or_plain_dates(load):
    zone = "[calendar]\ntimezone = 'America/New_York'"
    log = load("start,end\n2025-03-09T04:00:00Z,2025-03-09T09:00:00Z\n", settings=zone)
    assert log.ask(column="duration", every="day").rows == (("2025-03-08", 5),)
    log = load("date,amount\n2025-03-01T00:00:00Z,1\n", settings=zone)
    assert log.days == ("2025-03-01", "2025-03-01")


@pytest.mark.parametrize("other", ["2025-03-30T22:30:00Z", "20250330T223000Z", "1743373800"])
def test_utc_is_moved_to_this_machine_s_zone_in_every_spelling(run, write, other):
    write("log.csv", f"date,amount\n2025-03-29T22:30:00Z,1\n2025-03-30T10:00Z,1\n{other},1\n")
    done = run("data", "describe", "log.csv", "--json", env=os.environ | {"TZ": "Europe/Prague"})
    dates = done.json["tables"][0]["columns"][0]
    assert (dates["min"], dates["max"]) == ("2025-03-29T23:30:00", "2025-03-31T00:30:00")
    assert dates["filled"] == 3


def test_a_length_holds_across_a_change_of_clocks(load):
    log = load("start,end\n2025-03-30T01:30:00+01:00,2025-03-30T03:30:00+02:00\n")
    assert (log["duration"].sum, log["end"].max) == (1, "2025-03-30T03:30:00")


def test_the_first_day_of_the_week(load):
    assert len(load(LOG).ask(operation="count", every="week").rows) == 2
    log = load(LOG, settings="[calendar]\nweek_start = 'sunday'")
    assert log.ask(operation="count", every="week").rows == (("2025-W10", 2),)
    assert log.ask(operation="count", every="weekday").rows == (("Sunday", 1), ("Monday", 1))


def test_an_ignored_column_cannot_be_asked_about(load):
    with pytest.raises(TruthdeckError, match="has no column `Client`"):
        load(LOG, settings="ignore = 'Client'").ask(operation="count", group_by="Client")
