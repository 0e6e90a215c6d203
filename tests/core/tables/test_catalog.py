"""Sources: globs, reloading, and leaving the user's files alone."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from truthdeck.core.settings import DataSource, Settings
from truthdeck.core.tables.catalog import Catalog
from truthdeck.core.tables.database import DatabaseError
from truthdeck.core.tables.query.plan import Query

JANUARY = "Date,Project,Hours\n2025-01-02,Atlas,2\n2025-01-31,Cedar,3\n"


def hours(tables):
    return tables.run(Query(table="log", column="Hours")).rows[0][0]


def test_a_glob_joins_exports_that_differ_in_spelling(load, write):
    write("hours-jan.csv", JANUARY)
    write("hours-jun.csv", "hours;DATE;project\n1,5;3.6.2025;atlas\n".encode("utf-16"))
    log = load(name="hours-*.csv")
    assert (log.table.name, log.table.warnings) == ("hours", ())
    assert log.by("Project", "Hours") == {"Atlas": 3.5, "Cedar": 3}


def test_an_overlap_is_repeated_with_every_answer(load, write):
    write("exports/01.csv", JANUARY)
    write("exports/02.csv", "Date,Project,Hours\n2025-01-31,Cedar,3\n2025-02-03,Atlas,1\n")
    log = load(name="exports")
    assert log.table.caveats == ("counting 1 row twice where files overlap",)
    assert log.ask(column="Hours").warnings[:1] == (
        "01.csv and 02.csv overlap from 2025-01-31 to 2025-01-31: 1 row in both, counted twice",
    )


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (b"", "log-03.csv could not be read"),
        ("Datum,Projekt,Stunden\n2025-03-03,Atlas,1\n", "log-03.csv: other columns"),
        ("Date,Hours\n2025-03-03,1\n", "log-03.csv has no column project"),
    ],
)
def test_an_export_that_does_not_fit_is_never_a_silent_gap(load, write, content, warning):
    write("log-01.csv", JANUARY)
    write("log-02.csv", JANUARY.replace("2025", "2024"))
    write("log-03.csv", content)
    assert warning in load(name="log-*.csv").ask(column="Hours").warnings[0]


def test_a_source_with_no_file(load, root):
    assert load(name="gone.csv").problems == ["gone.csv: no such file"]
    assert load(name="gone-*.csv").problems == ["gone-*.csv: matches no table file"]
    os.mkfifo(root / "pipe.csv")
    assert load(name="pipe.csv").problems == ["pipe.csv: is not a regular file"]


def test_a_change_is_read_and_an_older_reading_stays_usable(root, write):
    write("log.csv", JANUARY)
    write("other.csv", JANUARY)
    catalog = Catalog(root, Settings(), ["log.csv", "other.csv"])
    before = catalog.load()
    assert catalog.load() is before
    write("log.csv", JANUARY.replace(",3", ",4"))
    after = catalog.load()
    assert (hours(before), hours(after)) == (5, 6)
    assert after.table("other") is before.table("other")
    (root / "log.csv").unlink()
    assert [problem.path for problem in catalog.load().problems] == ["log.csv"]


def test_a_new_export_joins_its_glob(root, write):
    write("log-1.csv", JANUARY)
    catalog = Catalog(root, Settings(), ["log-*.csv"])
    (before,) = catalog.load().tables
    write("log-2.csv", JANUARY.replace("2025", "2024"))
    (after,) = catalog.load().tables
    assert (before.rows, after.rows, after.name) == (2, 4, before.name)


def test_a_named_file_keeps_its_corrections(root, write):
    write("log.csv", JANUARY)
    settings = Settings(data=(DataSource("*.csv", computed={"fee": "Hours * 10"}),))
    (table,) = Catalog(root, settings, [root / "log.csv"]).load().tables
    assert table.column("fee").sum == 50


def test_two_files_of_one_name_stay_apart(root, write):
    paths = [write(f"{folder}/log.csv", JANUARY) for folder in "ab"]
    tables = Catalog(root, Settings(), paths).load().tables
    assert [table.name for table in tables] == ["log", "log 2"]


def test_threads_share_a_catalog(root, write):
    catalog = Catalog(root, Settings(), [write("log.csv", JANUARY)])
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: hours(catalog.load()), range(16))) == {5}


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_a_database_in_use_is_read_as_committed_and_left_as_it_was(root, journal):
    catalog = Catalog(root, Settings(), ["log.db"])
    with closing(sqlite3.connect(root / "log.db", isolation_level=None)) as writer:
        writer.executescript(
            f"PRAGMA journal_mode = {journal}; CREATE TABLE log (Project, Hours);"
            "INSERT INTO log VALUES ('Atlas', 2), ('Cedar', 3);"
            "BEGIN EXCLUSIVE; INSERT INTO log VALUES ('Atlas', 4);"
        )
        before = {file: (file.stat().st_mtime_ns, file.read_bytes()) for file in root.iterdir()}
        assert hours(catalog.load()) == 5
        assert before == {f: (f.stat().st_mtime_ns, f.read_bytes()) for f in root.iterdir()}
        writer.execute("COMMIT")
        assert hours(catalog.load()) == 9


def test_duckdb_can_reach_no_extension_and_no_file(load, root):
    database = load(JANUARY).table.database
    for name in ("autoinstall_known_extensions", "autoload_known_extensions"):
        assert database.row(f"SELECT current_setting('{name}')") == (False,)
    with pytest.raises(DatabaseError, match="disabled"):
        database.rows(f"FROM read_csv('{root}/log.csv')")
