"""Real results of queries of every shape, to draw."""

import random
from datetime import date, timedelta

from truthdeck.core.chat.answer import Call
from truthdeck.core.chat.conversation import Conversation
from truthdeck.core.chat.sources import Sources
from truthdeck.core.settings import Settings
from truthdeck.core.tables.catalog import Catalog

TODAY = date(2025, 4, 10)
JANUARY = {"start": "2025-01-01", "end": "2025-01-31"}
FEBRUARY = {"start": "2025-02-01", "end": "2025-02-28"}
MARCH = {"start": "2025-03-01", "end": "2025-03-31"}
APRIL = {"start": "2025-04-01", "end": "2025-04-30"}
LABELS = {
    "Project": ("Atlas", "Ember Portal", "Ember Mobile", "Kôň & Co"),
    "Client": ("Norvale", "O'Neil"),
}


def runner(root, content):
    """`run(**arguments)` gives the result of a query on a table with this content."""
    (root / "log.csv").write_text(content, encoding="utf-8")
    tables = Catalog(root, Settings(), ["log.csv"]).load
    sources = Sources(root=root, settings=Settings(), library=None, board=None, tables=tables)
    conversation = Conversation(sources, None, TODAY)

    def run(**arguments):
        needs_none = arguments.get("operation") == "count" or arguments.keys() & {"figures", "days"}
        measured = {} if needs_none else {"column": "Hours"}
        return conversation.run(Call("query", {"table": "log", **measured, **arguments})).calls[0]

    return run


def long_log():
    dice, rows = random.Random(0), ["Date,Project,Client,Hours,Amount (EUR)"]
    for day in range(100):
        for _ in range(4):
            labels = ",".join(map(dice.choice, LABELS.values()))
            hours, amount = dice.randint(1, 30) / 4, dice.randint(100, 90_000) / 100
            rows.append(f"{date(2025, 1, 1) + timedelta(day)},{labels},{hours},{amount}")
    return "\n".join(rows)


def random_arguments(dice):
    """A query of any of the common shapes."""
    operation = dice.choice(("sum", "sum", "sum", "count", "average", "max"))
    arguments = {"operation": operation, "period": dice.choice((FEBRUARY, MARCH, APRIL))}
    if operation != "count":
        arguments["column"] = dice.choice(("Hours", "Amount (EUR)"))
    grouped, filtered = dice.sample(list(LABELS), 2)
    if dice.random() < 0.5:
        how, value = dice.choice(("is", "is", "is_not")), dice.choice(LABELS[filtered])
        arguments["filters"] = [{"column": filtered, "op": how, "values": [value]}]
    first, second = dice.sample(LABELS[grouped], 2)
    end = dice.choice(("highest", "lowest"))
    return arguments | dice.choice(
        (
            {},
            {"group_by": [grouped]},
            {"group_by": [grouped], "share": operation in ("sum", "count")},
            {"group_by": [grouped], "limit": dice.choice((1, 3)), "order": end},
            {"every": "month", "period": None},
            {"every": "month", "period": None, "series": "running"},
            {"every": "month", "period": None, "series": "change"},
            {"against": JANUARY},
            {"against": JANUARY, "group_by": [grouped]},
            {"versus": {"column": grouped, "first": first, "second": second}},
        )
    )
