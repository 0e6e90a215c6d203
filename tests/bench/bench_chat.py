"""From a question to its result with the model warm, and linking among many labels."""

import os
import random
import statistics
import time
from contextlib import closing
from unittest.mock import patch

from bench_tables import log_lines
from chat_tables import TODAY, conversation
from measuring import Figure
from rapidfuzz import process

from truthdeck.core.chat.linking.table_glossary import glossary_of
from truthdeck.core.chat.planning.read_question import calendar_of, read
from truthdeck.core.models import catalogue
from truthdeck.core.models.load import missing, open_model

LABELS = 50_000
READ_BY_CODE = (
    "hours by project last month, compared with the month before",
    "how many hours on Design in March",
    "which client got the most time in 2024",
    "entries over 7 hours last week",
    "what share of 2024 was Support",
    "amount per task in Q1",
    "monthly hours for P7 this year",
    "Build vs Review last quarter",
)
NEED_THE_MODEL = (
    "hours by initiative last month",
    "hours by patron in March",
    "total remuneration in 2024",
    "how many hours on helpdesk in March",
    "average mileage per project",
)


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def median_to_result(chat, questions, route):
    """The first question is not timed, since it has the model read the table's columns."""
    times = []
    for question in questions:
        chat.forget()
        start = time.perf_counter()
        answer = chat.ask(question)
        times.append(time.perf_counter() - start)
        assert answer.route == route, question
    return statistics.median(times[1:])


def answering(folder, scale):
    rows = int(10_000 * scale)
    (folder / "work.csv").write_text("".join(log_lines(rows)))
    alone = median_to_result(conversation(folder, "work.csv"), READ_BY_CODE, "code")
    yield Figure(f"Question to result, read by code, {rows:,} rows", alone, at_most=0.3)
    if missing("small"):
        return
    weights = str(catalogue.file_of("small"))
    no_cached_replies = patch.dict(os.environ, TRUTHDECK_HOME=str(folder / "state"))
    with no_cached_replies, closing(open_model(weights)) as model:
        chat = conversation(folder, "work.csv", model=model)
        warm = median_to_result(chat, NEED_THE_MODEL, "model")
    title = f"Question to result, `small` links a word, {rows:,} rows"
    yield Figure(title, warm, peer=alone, peer_name="read by code", at_most=3)


def linking(folder, scale):
    rng, count = random.Random(0), int(LABELS * scale)
    syllables = ["ka", "lo", "mi", "ra", "ven", "tor", "sul", "bek", "an", "dor", "fi", "gu"]
    names = set()
    while len(names) < count:
        names.add(" ".join("".join(rng.choices(syllables, k=3)).title() for _ in range(2)))
    names = sorted(names)
    lines = (f"2025-03-{1 + n % 28:02},{names[n % count]},{n % 90}\n" for n in range(3 * count))
    (folder / "many.csv").write_text("date,customer,amount\n" + "".join(lines))
    (table,) = conversation(folder, "many.csv").sources.tables().tables
    calendar, name = calendar_of(table, TODAY, "monday"), names[count // 2]
    peer = timed(process.extractOne, name[:3] + name[4:], names)
    read("amount in March", table, calendar)
    for described, question in (
        ("an exact name", f"amount for {name} in March"),
        ("a mistyped name", f"amount for {name[:3] + name[4:]} in March"),
        ("an unknown name", "amount for Zebra Holdings in Berlin last month"),
    ):
        # Each is timed as the first question on the table, which also prepares its labels.
        times = [
            glossary_of.cache_clear() or timed(read, question, table, calendar) for _ in range(5)
        ]
        title = f"Link {described} among {count:,} labels"
        yield Figure(
            title, statistics.median(times), peer=peer, peer_name="one rapidfuzz scan", at_most=0.2
        )


def figures(folder, scale):
    yield from answering(folder, scale)
    yield from linking(folder, scale)
