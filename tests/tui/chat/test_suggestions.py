"""The questions that the pane suggests."""

from datetime import date
from importlib.resources import files

import pytest
from chat_tables import conversation

from truthdeck.tui.chat.suggestions import first_questions, follow_up

TABLES = {
    "year and month": "Date,Year,Month,Shop,Sales\n"
    + "".join(
        f"{year}-{n:02}-05,{year},{month},{shop},{n + 3}\n"
        for year in (2023, 2024)
        for n, month in enumerate(("Jan", "Feb", "Mar"), 1)
        for shop in ("North", "South")
    ),
    "year only": "Country,Year,Exports\nChad,2001,5\nChad,2002,6\nPeru,2001,7\nPeru,2002,9\n",
    "no figures": "Name,Team\nAda,Red\nBo,Red\nCy,Blue\nDi,Blue\n",
    "headers that are question words": "Why,Not,Total\na,x,1\na,y,2\nb,x,3\nb,y,5\n",
}


def check(chat, today, at_least):
    questions = first_questions(chat.sources, today)
    assert len(questions) >= at_least, questions
    followed = 0
    for question in questions:
        asking = type(chat)(chat.sources, None, today)
        result = asking.answer(question).calls[-1]
        assert result.rows
        if next_question := follow_up(chat.sources, today, result.call):
            answer = asking.answer(next_question)
            assert answer.follows and answer.calls[-1].rows
            assert answer.calls[-1].call != result.call
            followed += 1
    assert followed


@pytest.mark.parametrize("name", ["hours.csv", "sales.tsv", "expenses.csv", "tickets.jsonl"])
@pytest.mark.parametrize("today", [date(2024, 6, 15), date(2031, 1, 1)])
def test_exports_get_four_questions_and_follow_ups_that_work(root, name, today):
    path = files("truthdeck.core.evaluation") / "golden/data" / name
    check(conversation(root, str(path)), today, at_least=4)


@pytest.mark.parametrize("name", TABLES)
def test_unusual_tables_get_questions_that_work(root, write, name):
    write("table.csv", TABLES[name])
    check(conversation(root, "table.csv"), date(2025, 4, 16), at_least=1)
