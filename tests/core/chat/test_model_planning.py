"""The model's part. Scripted replies force what no model that runs here would do."""

from contextlib import closing

import pytest
from chat_tables import Scripted, conversation, rows

from truthdeck.core.chat import prompts
from truthdeck.core.chat.answer import UNGATED
from truthdeck.core.models.load import open_model
from truthdeck.core.models.model import ModelError

DONE = {"step": "done"}
MARCH = {"start": "2025-03-01", "end": "2025-03-31"}


def step(words=None, **query):
    query = {"table": "log", "operation": "sum", "column": "Hours", **query}
    return {"step": "query", "words": words or {}, "query": query}


def where(column, value):
    return [{"column": column, "op": "is", "values": [value]}]


@pytest.mark.parametrize(("prefers", "figure"), [("total Quantity", 6), ("number of rows", 2)])
def test_the_model_settles_what_the_words_leave_open(root, prefers, figure):
    model = Scripted(prefers=prefers)
    answer = conversation(root, "shop.csv", model=model).ask("how many chairs")
    assert rows(answer) == [(figure,)]
    assert answer.labels == (UNGATED,)


def test_the_prompt_differs_only_in_its_last_message():
    assert prompts.choosing("one")[:-1] == prompts.choosing("another")[:-1]


def test_the_fingerprint_covers_the_prompts(monkeypatch):
    before = prompts.fingerprint()
    monkeypatch.setattr(prompts, "_PLANNING", "Guess.")
    assert prompts.fingerprint() != before


def test_a_capable_model_reads_a_paraphrase_and_code_works_out_the_dates(root):
    plan = step({"chatting": "Task"}, filters=where("Task", "Meetings"), period="last month")
    model = Scripted(plan, DONE, capable=True, reasons=True)
    answer = conversation(root, "log.csv", model=model).ask("time spent chatting last month")
    assert rows(answer) == [(5,)]
    assert answer.calls[0].call.arguments["period"] == MARCH
    assert "the model took “chatting” as Task" in answer.calls[0].notes
    assert model.requests[0]["think"]
    assert "2025-04-16" in model.requests[0]["messages"][-1].content


def test_a_capable_model_chains_calls_and_may_name_what_the_first_found(root):
    busiest = step(period="2025", every="month", order="highest", limit=1)
    within = step(period="2025-03", group_by=["Client"], order="highest", limit=1)
    model = Scripted(busiest, within, DONE, capable=True)
    question = "In my busiest month of 2025, which client got the most time?"
    answer = conversation(root, "log.csv", model=model).ask(question)
    assert [result.rows for result in answer.calls] == [
        (("2025-03", 12.5),),
        (("Nordic Foods", 9),),
    ]
    assert ["'2025-03'" in str(request["schema"]) for request in model.requests[:2]] == [
        False,
        True,
    ]


KESTREL, DESIGN = where("Project", "Kestrel"), where("Task", "Design")
PLANS = {
    "is faithful": step({"home": "Task"}, filters=KESTREL + DESIGN, period="March"),
    "calls a condition filler": step({"home": "filler"}, filters=KESTREL, period="March"),
    "calls it the measure": step({"home": "Hours"}, filters=KESTREL, period="March"),
    "claims an unused column": step({"home": "Task"}, filters=KESTREL, period="March"),
    "drops a name": step({"home": "Task"}, filters=DESIGN, period="March"),
    "adds a condition": step({"home": "Project"}, filters=KESTREL + DESIGN, period="March"),
    "moves the period": step({"home": "Task"}, filters=KESTREL + DESIGN, period="February"),
    "does not fit the table": step({"home": "Project"}, column="Client"),
    "is junk": "not JSON",
}


@pytest.mark.parametrize("plan", PLANS)
def test_only_a_plan_that_accounts_for_the_question_is_run(root, plan):
    chat = conversation(root, "log.csv", model=Scripted(PLANS[plan], DONE, capable=True))
    answer = chat.ask("Kestrel hours from home in March")
    assert answer.status == ("answered" if plan == "is faithful" else "clarify")


def test_a_name_that_the_data_lacks_never_reaches_the_model(root):
    model = Scripted(capable=True)
    assert conversation(root, "log.csv", model=model).ask("hours on Zephyr").status == "clarify"
    assert model.requests == []


def test_a_small_models_wide_plan_is_offered_and_not_run(root):
    question = "ile godzin przepracowano zeszłego miesiąca"
    words = {"ile": "Hours", "przepracowano zeszłego miesiąca": "Hours", question: "Hours"}
    chat = conversation(root, "log.csv", model=Scripted(step(words, period="last month")))
    answer = chat.ask(question)
    assert answer.calls == ()
    (guess,) = (choice for choice in answer.choices if "guess" in choice.label)
    assert rows(chat.run(guess.call)) == [(12.5,)]


def test_a_model_that_dies_while_wording_leaves_the_figures(root):
    model = Scripted(ModelError("it crashed"))
    answer = conversation(root, "log.csv", model=model, model_words=True).ask(
        "total hours in March"
    )
    assert (answer.answer, answer.withheld) == ("Total Hours in 2025-03: 12.5 h.", "it crashed")


def test_a_draft_that_fails_the_check_is_withheld(root):
    model = Scripted("You logged 13 hours in 2025-03.")
    answer = conversation(root, "log.csv", model=model, model_words=True).ask(
        "total hours in March"
    )
    assert answer.worded_by == "tool" and answer.withheld and "13" not in answer.answer


@pytest.mark.model
def test_the_real_model_chooses_and_plans_under_the_grammar(root, tiny):
    with closing(open_model(tiny)) as model:
        assert rows(
            conversation(root, "shop.csv", model=model).ask("how many chairs did we sell")
        ) == [(6,)]
        wide = conversation(root, "log.csv", model=model, narrow=False)
        answer = wide.ask("total hours for Kestrel")
    assert answer.status == "answered"
    assert answer.calls[0].call.arguments["table"] == "log"
