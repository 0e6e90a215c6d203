"""A large CSV, from the command's start to its answer, against DuckDB with nothing around it."""

import json
import math
import random
import subprocess
import sys
from datetime import date, timedelta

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


def figures(folder, scale):
    rows = int(ROWS * scale)
    clean = "".join(log_lines(rows))
    (folder / "clean.csv").write_text(clean)
    continental = clean.translate(str.maketrans(",.", ";,"))
    (folder / "untidy.csv").write_text(f"Time report\n\n{continental}\nEnd of report\n")

    bare = [sys.executable, "-c", BARE, "clean.csv"]
    expected = dict(printed(bare, folder))
    peer = command_seconds(bare, folder)
    for name, described, target, runs in (
        ("clean.csv", "clean CSV", 3 if scale == 1 else None, 5),
        ("untidy.csv", "with a title, a footer and decimal commas", None, 1),
    ):
        ours = [*TRUTHDECK, "ask", QUESTION, "--data", name, "--model", "none", "--json"]
        found = dict(printed(ours, folder)["calls"][0]["rows"])
        assert found and all(math.isclose(found[key], expected[key]) for key in found)
        taken = command_seconds(ours, folder, runs)
        title = f"Load and answer, {rows:,} rows, {described}"
        yield Figure(title, taken, peer=peer, peer_name="bare DuckDB", ratio_at_most=target)
        yield Figure(
            f"Peak memory, {rows:,} rows, {described}",
            peak_megabytes(ours, folder),
            "MB",
            peak_megabytes(bare, folder),
            "bare DuckDB",
        )
