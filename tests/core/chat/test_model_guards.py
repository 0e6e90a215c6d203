"""What code does with a model's bad replies. A scripted model forces them."""

from contextlib import closing

import pytest
from chat_tables import Scripted, conversation, rows

from truthdeck.core.models.cached import CachedModel
from truthdeck.core.models.load import open_model
from truthdeck.core.models.model import Message, ModelError

NESTED = "which projects have the same task as Heron App in March"
GOOD = (
    "SELECT DISTINCT Project FROM log WHERE Task IN (SELECT Task FROM log WHERE Project = "
    "'Heron App' AND Date >= '2025-03-01' AND Date < '2025-04-01')"
)


def drafting(root, reply, **options):
    return conversation(root, "log.csv", model=Scripted(reply, capable=True), **options)


def test_a_faithful_draft_is_offered_with_its_reading(root):
    answer = drafting(root, f"```sql\n{GOOD};\n```").ask(NESTED)
    assert (answer.status, answer.route) == ("clarify", "sql")
    assert "different Project, from log, where Task" in answer.choices[0].label
    assert answer.to_json()["offers"][0]["tool"] == "sql"


def test_a_trusted_model_answers_with_its_draft(root):
    answer = drafting(root, GOOD, trust_sql=True).ask(NESTED)
    assert sorted(rows(answer)) == [("Heron App",), ("Heron Site",)]


@pytest.mark.parametrize(
    "draft",
    [
        GOOD.replace("Heron App", "Kestrel"),
        GOOD.replace(" AND Date >= '2025-03-01' AND Date < '2025-04-01'", ""),
        GOOD + " AND Hours > 3",
        GOOD + " AND Billable = 'Yes'",
        GOOD.replace("Task", "Client"),
        GOOD.replace("Task IN", "Colour IN"),
        "DELETE FROM log",
        "I cannot answer that.",
    ],
)
def test_a_draft_that_changes_the_question_is_not_offered(root, draft):
    answer = drafting(root, draft, trust_sql=True).ask(NESTED)
    assert answer.status == "clarify"
    assert all(choice.call.tool != "sql" for choice in answer.choices if choice.call)


def test_code_alone_never_asks_the_model(root):
    model = Scripted(capable=True)
    assert rows(conversation(root, "log.csv", model=model).ask("hours in March")) == [(12.5,)]
    assert not model.requests


def test_a_translation_that_loses_a_number_is_not_answered(root):
    chat = drafting(root, "hours in total")
    assert chat.ask("Quante ore nel 2024, per favore?").status != "answered"


@pytest.mark.parametrize(
    ("reply", "withheld"),
    [
        ("You worked 99 hours in March.", "did not give each figure"),
        ("You worked {figure} hours in April.", "added “april”"),
        ("You did not work {figure} hours in March.", "added “not”"),
        ("You worked {figure} hours.", "left out “March”"),
        ("You worked {figure} hours in March, up from {figure}.", "did not give each figure"),
        (ModelError("it crashed"), "it crashed"),
    ],
)
def test_a_sentence_that_says_more_or_less_is_withheld(root, reply, withheld):
    chat = conversation(root, "log.csv", model=Scripted(reply), model_words=True)
    answer = chat.ask("how many hours did I work in March")
    assert (answer.worded_by, answer.answer) == ("tool", "Total Hours in 2025-03: 12.5 h.")
    assert withheld in answer.withheld


def test_code_fills_the_slot_with_the_figure_and_its_unit(root):
    model = Scripted("You worked {figure} hours in March.")
    chat = conversation(root, "log.csv", model=model, model_words=True)
    assert chat.ask("how many hours did I work in March").answer == "You worked 12.5 h in March."
    assert "12.5" not in str(model.requests)


def test_a_reply_is_cached_across_runs(tmp_path):
    asked = [Message("user", "hello")]
    assert CachedModel(Scripted("one"), tmp_path).generate(asked, max_tokens=5) == "one"
    assert CachedModel(Scripted("two"), tmp_path).generate(asked, max_tokens=5) == "one"


@pytest.mark.model
def test_the_real_tiny_model_links_nothing_and_adds_nothing(root, tiny):
    with closing(open_model(tiny)) as model:
        chat = conversation(root, "log.csv", model=model, model_words=True)
        assert "12.5 h" in chat.ask("how many hours did I work in March").answer
        assert chat.ask("total moolah in March").status == "clarify"
