"""A large CSV against DuckDB alone, and untidy files against their clean copies."""

import json
import math
import random
import subprocess
import sys
from datetime import date, timedelta

import openpyxl
from measuring import TRUTHDECK, Figure, command_seconds, peak_megabytes

ROWS = 1_000_000
QUESTION = "hours by project in March 2024"
BARE = """
import duckdb, json, sys
database = duckdb.connect()
database.execute(f"CREATE TABLE log AS FROM read_csv('{sys.argv[1]}')")
print(json.dumps(database.execute(
    "SELECT project, sum(hours) FROM log "
    "WHERE date BETWEEN '2024-03-01' AND '2024-03-31' GROUP BY 1"
).fetchall()))
"""


def log_lines(rows):
    rng = random.Random(0)
    days = [date(2023, 1, 1) + timedelta(n) for n in range(1000)]
    tasks = ["Design", "Build", "Review", "Support"]
    yield "date,client,project,task,hours,amount\n"
    for _ in range(rows):
        yield (
            f"{rng.choice(days)},C{rng.randrange(20)},P{rng.randrange(40)},{rng.choice(tasks)},"
            f"{rng.randrange(1, 33) / 4},{rng.randrange(100_000) / 100}\n"
        )


def printed(command, folder):
    return json.loads(subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout)


def untidy_copies(clean):
    """The same rows as people and programs save them: what differs, and the file's bytes."""
    middle = clean.index("\n", len(clean) // 2) + 1
    continental = clean.translate(str.maketrans(",.", ";,")).replace("Build", "Büro")
    stray = "2023-01-01,Acme, Inc,P1,Build,1,1\n"
    yield "one extra comma", (clean[:middle] + stray + clean[middle:]).encode()
    yield "one stray quote", (clean[:middle] + stray.replace("A", '"A') + clean[middle:]).encode()
    yield "a title and a footer", f"Time report\n\n{clean}\nEnd of report\n".encode()
    yield "decimal commas, CRLF, cp1252", continental.replace("\n", "\r\n").encode("cp1252")


def ask(name):
    return [*TRUTHDECK, "ask", QUESTION, "--data", name, "--model", "none", "--json"]


def check(name, expected, folder):
    found = dict(printed(ask(name), folder)["calls"][0]["rows"])
    assert found and all(math.isclose(found[key], expected[key]) for key in found)


def csv_figures(folder, scale):
    rows = int(ROWS * scale)
    clean = "".join(log_lines(rows))
    (folder / "clean.csv").write_text(clean)
    bare = [sys.executable, "-c", BARE, "clean.csv"]
    expected = dict(printed(bare, folder))
    check("clean.csv", expected, folder)
    taken = command_seconds(ask("clean.csv"), folder)
    yield Figure(
        f"Load and answer, {rows:,} rows, clean CSV",
        taken,
        peer=command_seconds(bare, folder),
        peer_name="bare DuckDB",
        ratio_at_most=3 if scale == 1 else None,
    )
    ours, theirs = (peak_megabytes(command, folder) for command in (ask("clean.csv"), bare))
    yield Figure(f"Peak memory, {rows:,} rows, clean CSV", ours, "MB", theirs, "bare DuckDB")
    for difference, content in untidy_copies(clean):
        (folder / "untidy.csv").write_bytes(content)
        check("untidy.csv", expected, folder)
        title = f"Load and answer, {rows:,} rows, with {difference}"
        untidy = command_seconds(ask("untidy.csv"), folder, 3)
        yield Figure(title, untidy, peer=taken, peer_name="the clean file", ratio_at_most=2)


def workbook_figures(folder):
    book = openpyxl.Workbook()
    for line in log_lines(10):
        book.active.append(line.strip().split(","))
    book.save(folder / "plain.xlsx")
    book.active["S1000000"] = 1
    book.save(folder / "stray.xlsx")
    stray, plain = ([*TRUTHDECK, "data", "describe", f"{n}.xlsx"] for n in ("stray", "plain"))
    for what, measure, unit in (
        ("Read", command_seconds, "s"),
        ("Memory for", peak_megabytes, "MB"),
    ):
        ours, theirs = measure(stray, folder), measure(plain, folder)
        title = f"{what} a workbook of 10 rows with a cell in S1000000"
        yield Figure(title, ours, unit, theirs, "without that cell", ratio_at_most=2)


def figures(folder, scale):
    yield from csv_figures(folder, scale)
    if scale == 1:
        yield from workbook_figures(folder)
