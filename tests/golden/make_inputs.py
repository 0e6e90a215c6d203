"""Write the golden sets' made-up tables and store: `python tests/golden/make_inputs.py`."""

import csv
import json
import shutil
import tempfile
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import Random
from unittest.mock import patch

from scorekeeper import operators
from scorekeeper.model import ExtractedCommitment
from scorekeeper.store import Store

DATA = Path(__file__).parents[2] / "core/evaluation/golden/data"
FIRST_DAY = date(2023, 10, 2)
LAST_DAY = date(2025, 10, 14)

CLIENT_OF = {
    "Atlas": "Norvale Foods",
    "Borealis": "Quillon Bank",
    "Cinder": "Norvale Foods",
    "Ember Mobile": "Tessary Health",
    "Ember Portal": "Tessary Health",
    "Handbook": "Internal",
}
# Each merchant's category, and its lowest and highest charge in euros.
MERCHANTS = {
    "Skylark Air": ("Travel", 90, 1400),
    "Railnova": ("Travel", 15, 160),
    "Hotel Verdana": ("Lodging", 80, 620),
    "Café Lumo": ("Meals", 4, 38),
    "Bistro Okra": ("Meals", 18, 190),
    "Nimbrel Cloud": ("Software", 60, 900),
    "Codewick": ("Software", 12, 240),
    "Paperlane": ("Office supplies", 6, 130),
    "Adverly": ("Marketing", 150, 1900),
}
PRICES = {
    "Backpack": 79,
    "Camp Stove": 54.5,
    "Desk Lamp": 32,
    "Kettle": 27.9,
    "Tent": 219,
    "Trail Lamp": 24.5,
}
CUSTOMERS = ["Brightmoor", "Calder Labs", "Dunwick", "Fenlow", "Orrin Mills", "Pellam"]
# Claim, kind, source of entitlement, scope.
COMMITMENTS = [
    ("Orders are kept in PostgreSQL.", "decision", "document", "topic:database"),
    ("Background jobs run on Celery.", "decision", "user_utterance", "attr:jobs.runner=celery"),
    ("The v1 checkout endpoint keeps its response shape.", "promise", "document", "topic:api"),
    ("Invoices are rendered as PDF on the server.", "decision", "document", "topic:invoices"),
    ("Thumbnails are encoded as WebP.", "decision", "user_utterance", "attr:images.format=webp"),
    ("The code needs Python 3.12 or later.", "assertion", "tool_output", "topic:python"),
    ("Background jobs run on Dramatiq.", "decision", "user_utterance", "attr:jobs.runner=dramatiq"),
    ("The courier retries a failed webhook five times.", "assumption", "none", "topic:shipping"),
    ("The legacy folder will be left untouched.", "promise", "user_utterance", "topic:legacy"),
    ("Thumbnails are encoded as AVIF.", "decision", "prior_inference", "attr:images.format=avif"),
    ("Feature flags are read from flags.toml.", "assertion", "tool_output", "topic:configuration"),
    ("The stock feed never repeats an article number.", "assumption", "none", "topic:inventory"),
]


def days(random, per_day, gap):
    """A day for each row: busier as time goes on, quiet at weekends, none in the gap month."""
    span = (LAST_DAY - FIRST_DAY).days
    for offset in range(span + 1):
        day = FIRST_DAY + timedelta(offset)
        rate = per_day * (0.5 + offset / span) * (0.15 if day.weekday() > 4 else 1.3)
        count = sum(random.random() < rate / 3 for _ in range(3))
        if f"{day:%Y-%m}" != gap:
            yield from [day] * (2 if day == LAST_DAY else count)


def sometimes_empty(random, labels):
    return "" if random.random() < 0.05 else random.choice(labels)


def hours(random):
    for day in days(random, 0.72, gap="2024-08"):
        project = random.choices(list(CLIENT_OF), [6, 5, 3, 3, 3, 2])[0]
        task = sometimes_empty(random, ["Design", "Development", "Meetings", "Testing"])
        billable = project != "Handbook" and random.random() < 0.85
        yield {
            "Date": day,
            "Client": CLIENT_OF[project],
            "Project": project,
            "Task": task,
            "Billable": "Yes" if billable else "No",
            "Duration": timedelta(seconds=random.randrange(900, 27000)),
        }


def expenses(random):
    for day in days(random, 0.66, gap="2025-02"):
        merchant = random.choice(list(MERCHANTS))
        category, lowest, highest = MERCHANTS[merchant]
        amount = random.triangular(lowest, highest, lowest)
        yield {
            "Booking date": f"{day:%d.%m.%Y}",
            "Merchant": merchant,
            "Category": category,
            "Team": sometimes_empty(random, ["Engineering", "Finance", "Marketing", "Support"]),
            "Paid by": random.choice(["Card", "Card", "Transfer"]),
            "Amount (EUR)": f"{amount:,.2f}".translate(str.maketrans(",.", ".,")),
        }


def sales(random):
    for number, day in enumerate(days(random, 0.66, gap="2024-05"), 5001):
        product = random.choice(list(PRICES))
        units = random.randint(1, 24)
        list_price = units * PRICES[product]
        yield {
            "order_id": f"SO-{number}",
            "order_date": day,
            "region": random.choice(["North", "South", "East", "West"]),
            "channel": sometimes_empty(random, ["Online", "Retail", "Wholesale"]),
            "product": product,
            "units": units,
            "revenue": f"{list_price * random.uniform(0.85, 1):.2f}",
            "cost": f"{list_price * random.uniform(0.45, 0.65):.2f}",
        }


def tickets(random):
    for number, day in enumerate(days(random, 0.26, gap="2024-12"), 1001):
        is_open = random.random() < (0.5 if (LAST_DAY - day).days < 60 else 0.06)
        yield {
            "id": f"T-{number}",
            "created": f"{day}T{random.randint(8, 17):02}:{random.randrange(60):02}:00",
            "customer": random.choice(CUSTOMERS),
            "queue": sometimes_empty(random, ["Billing", "Delivery", "Login", "Returns"]) or None,
            "priority": random.choices(["low", "normal", "high", "urgent"], [3, 5, 3, 2])[0],
            "status": "open" if is_open else "closed",
            "replies": random.randint(1, 12),
            "resolution_hours": None if is_open else round(random.triangular(0.5, 120, 4), 1),
        }


def write_delimited(name, rows, delimiter):
    rows = list(rows)
    with (DATA / name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter, lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_store(folder):
    """Let scorekeeper record the commitments, with its clock set to days in the past."""
    store = Store(folder)
    for number, (claim, kind, source, scope) in enumerate(COMMITMENTS):
        item = ExtractedCommitment(
            claim=claim, kind=kind, scope=[scope], entitlement={"source": source}
        )
        with patch("scorekeeper.operators.datetime") as clock:
            clock.now.return_value = datetime(2025, 9, 8, 10, tzinfo=UTC) + timedelta(3 * number)
            with (
                patch("scorekeeper.model.datetime", clock),
                patch("scorekeeper.store.datetime", clock),
            ):
                operators.apply(store, [item], backend=None, session=f"run-{number // 4 + 1}")
    shutil.rmtree(DATA / "store", ignore_errors=True)
    shutil.copytree(
        store.commitments_dir, DATA / "store/commitments", copy_function=shutil.copyfile
    )
    shutil.copyfile(store.log_path, DATA / "store/log.jsonl")


def main():
    write_delimited("hours.csv", hours(Random(1)), ",")
    write_delimited("expenses.csv", expenses(Random(2)), ";")
    write_delimited("sales.tsv", sales(Random(3)), "\t")
    lines = [json.dumps(ticket, separators=(",", ":")) + "\n" for ticket in tickets(Random(4))]
    (DATA / "tickets.jsonl").write_text("".join(lines), encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        write_store(folder)


if __name__ == "__main__":
    main()
