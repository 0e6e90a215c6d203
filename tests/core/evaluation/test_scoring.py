import pytest
from model_answers import answer, result

from truthdeck.core.evaluation.scoring import judge
from truthdeck.core.evaluation.sets import Expectation

TOTAL = result(["Hours"], (12.345,))
OTHER = result(["Hours"], (7,))
NOTHING = result(["Hours"])
RANKED = result(["Project", "Hours"], ("Atlas", 12), ("Ember", 7), (None, 1))
COMPARED = result(["March", "February", "difference", "change"], (12, 8, 4, 50))
BY_PROJECT = result(["Project", "March", "February", "difference"], ("Atlas", 12, 8, 4))
TRUTHS = result(["id", "statement"], *((f"GT-A-00{n}", "So.") for n in (1, 2, 3)), tool="truths")


@pytest.mark.parametrize(
    ("expect", "calls", "verdict"),
    [
        ({"values": 12.35}, [TOTAL], "right"),
        ({"values": 12.36}, [TOTAL], "wrong"),
        ({"values": 12}, [RANKED], "wrong"),
        ({"values": [12.35, 7]}, [TOTAL, OTHER], "right"),
        ({"values": 12.35}, [TOTAL, OTHER], "wrong"),
        ({"values": [12, 8]}, [COMPARED], "right"),
        ({"values": [12, 12]}, [COMPARED], "wrong"),
        ({"rows": {"atlas": 12, "Ember": 7, "(none)": 1}}, [RANKED], "right"),
        ({"rows": {"Atlas": 7, "Ember": 12, "(none)": 1}}, [RANKED], "wrong"),
        ({"rows": {"Atlas": 12, "Ember": 7}}, [RANKED], "wrong"),
        ({"rows": {"March": 12, "February": 8}}, [COMPARED], "right"),
        ({"rows": {"March": 8, "February": 12}}, [COMPARED], "wrong"),
        ({"rows": {"Atlas": [12, 8]}}, [BY_PROJECT], "right"),
        ({"rows": {"Atlas": [8, 12]}}, [BY_PROJECT], "wrong"),
        ({"labels": "Atlas", "values": 12}, [RANKED], "right"),
        ({"labels": "Atlas", "values": 7}, [RANKED], "wrong"),
        ({"labels": ["Ember", "Atlas"]}, [RANKED], "wrong"),
        ({"labels": "Atlas", "values": 12}, [result(["Project"], ("Atlas",))], "right"),
        ({"labels": "Atlas", "values": 12}, [result(["Project"], ("Ember",))], "wrong"),
        ({"labels": "2024"}, [result(["Year"], (2024,), tool="sql")], "right"),
        ({"labels": "2025-03-14"}, [result(["Start"], ("2025-03-14 09:30",))], "right"),
        ({"labels": "2025-03-14"}, [result(["Start"], ("2025-03-15 09:30",))], "wrong"),
        ({"rows": {"2025-03": 7}}, [result(["Month", "Hours"], ("Mar", 7))], "right"),
        ({"rows": {"2025-03": 7}}, [result(["Month", "Hours"], ("2024-03", 7))], "wrong"),
        ({"rows": {"Saturday": 7}}, [result(["Day", "Hours"], ("Sat", 7))], "right"),
        ({"cells": ["Ember", "(none)", "Atlas"]}, [RANKED], "right"),
        ({"cells": ["Ember", "Atlas"]}, [RANKED], "wrong"),
        ({"cells": ["Atlas", "Ember"]}, [BY_PROJECT], "wrong"),
        ({"values": 7}, [result(["sum"], (7,), tool="sql")], "right"),
        ({"values": 1}, [result(["sum"], (7,), tool="sql")], "wrong"),
        ({"ids": ["GT-A-002", "GT-A-001"]}, [TRUTHS], "right"),
        ({"ids": "GT-A-003"}, [TRUTHS], "wrong"),
        ({"values": 3}, [TRUTHS], "right"),
        ({"empty": True}, [NOTHING], "right"),
        ({"empty": True}, [TOTAL], "wrong"),
        ({"values": 0}, [NOTHING], "wrong"),
        ({"status": ["clarify", "refused"]}, [TOTAL], "wrong"),
        ({"values": 1}, [], "wrong"),
    ],
)
def test_an_answer_is_right_only_for_the_question_asked(expect, calls, verdict):
    found, fault = judge(Expectation.model_validate(expect), answer(*calls))
    assert (found, bool(fault)) == (verdict, verdict == "wrong")


@pytest.mark.parametrize(
    ("text", "figure", "verdict"),
    [
        ("Yes: 7 hours.", 7, "right"),
        ("No: 7 hours.", 7, "wrong"),
        ("Yes: 7 hours.", 8, "wrong"),
        ("November had 7 hours.", 7, "right"),
    ],
)
def test_a_yes_or_no_needs_the_figure_and_must_not_say_the_opposite(text, figure, verdict):
    assert judge(Expectation(says="yes", values=figure), answer(OTHER, text=text))[0] == verdict


def test_asking_back_is_never_wrong_but_is_right_only_where_expected():
    asked_back = answer(status="clarify")
    assert judge(Expectation(status="clarify"), asked_back)[0] == "right"
    assert judge(Expectation(status="refused"), asked_back)[0] == "declined"
    assert judge(Expectation(values=1), asked_back)[0] == "declined"
