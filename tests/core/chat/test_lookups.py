"""Questions about truths, commitments, files and the shape of the data."""

import shutil

import pytest
from chat_tables import TRUTHS, conversation, rows

from truthdeck.core.evaluation.shipped import GOLDEN


@pytest.fixture
def chat(root, write):
    write("ground_truths.yaml", TRUTHS)
    write("app/users.py", "def get_user():\n    pass\n")
    write(".old/notes.txt", "the zeppelin plan\n")
    shutil.copytree(GOLDEN / "data" / "store", root / ".scorekeeper")
    return conversation(root, "log.csv", "shop.csv")


@pytest.mark.parametrize(
    ("question", "ids"),
    [
        ("how are passwords hashed?", ["SH-SEC-1"]),
        ("how are paswords stored", ["SH-SEC-1"]),
        ("what is our refund policy", ["SH-PAY-2", "SH-PAY-1"]),
        ("what replaced SH-PAY-1", ["SH-PAY-1", "SH-PAY-2"]),
        ("what does SH-PAY-9 say", []),
        ("which truths are tentative", ["SH-API-1"]),
        ("truths tagged security", ["SH-SEC-1"]),
        ("any truth about Kubernetes?", []),
        ("are there any conflicts", ["c-2025-09-20-0005", "c-2025-10-05-0010"]),
        ("what did we decide about background jobs", ["c-2025-09-26-0007", "c-2025-09-11-0002"]),
        ("which commitments have no source", ["c-2025-09-29-0008", "c-2025-10-11-0012"]),
        ("the latest commitment", ["c-2025-10-11-0012"]),
        ("where is get_user defined", ["app/users.py"]),
        ("where is def mentioned", ["app/users.py"]),
    ],
)
def test_lookups(chat, question, ids):
    answer = chat.ask(question)
    assert [row[0] for row in rows(answer)] == ids
    assert all(each in answer.answer for each in ids)


@pytest.mark.parametrize("question", ["sales lost to refunds", "what is the exchange rate"])
def test_a_passing_word_in_common_with_a_truth_is_offered_and_not_answered(chat, question):
    answer = chat.ask(question)
    assert answer.status != "answered"
    assert answer.choices[-1].call.tool == "truths"


@pytest.mark.parametrize(
    "question",
    [
        "which truths are not deprecated",
        "which truths will be deprecated next year",
        "truths with no evidence",
        "which commitments are signed",
    ],
)
def test_a_condition_that_no_filter_stands_for_is_asked_about(chat, question):
    answer = chat.ask(question)
    assert answer.status == "clarify"
    assert rows(chat.run(answer.choices[0].call))


def test_a_search_with_no_hits_says_where_the_text_is(chat):
    answer = chat.ask("search for zeppelin")
    assert rows(answer) == []
    assert "1 hit in hidden files" in answer.answer


def test_the_data_is_described(chat):
    answer = chat.ask("what columns does the shop table have")
    assert ("shop", "Sales", "measure") in [row[:3] for row in rows(answer)]
    assert "4 rows from 2025-03-01 to 2025-04-02" in answer.answer


def test_with_no_table_a_question_about_data_says_how_to_load_one(root):
    answer = conversation(root).ask("hours by project last month")
    assert answer.status == "refused" and "--data" in answer.answer


def test_truths_that_need_a_look_come_with_the_reason(chat):
    answer = chat.ask("which truths need a look?")
    assert answer.calls[0].columns[-1] == "why"
    assert "verified" in {row[0]: row[-1] for row in rows(answer)}["SH-PAY-2"]
    assert "Refunds" not in answer.answer
