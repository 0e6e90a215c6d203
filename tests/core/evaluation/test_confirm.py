from datetime import date

import pytest
from model_answers import answer, result

from truthdeck.core.errors import FileError
from truthdeck.core.evaluation.save_confirmed import confirm
from truthdeck.core.evaluation.scoring import judge
from truthdeck.core.evaluation.sets import read_cases
from truthdeck.core.evaluation.suite import Inputs, own_suite
from truthdeck.core.settings import ModelSettings, Settings
from truthdeck.core.tables.catalog import Catalog

TODAY = date(2025, 3, 15)


def total(figure, **more):
    return answer(result(["Hours"], (figure,)), **more)


def grouped(*rows):
    return answer(result(["Project", "Hours"], *rows))


def truths(*ids):
    return answer(result(["id", "statement"], *((one, "So.") for one in ids), tool="truths"))


@pytest.fixture
def catalog(root):
    return Catalog(root, Settings())


@pytest.mark.parametrize(
    ("confirmed", "other"),
    [
        (total(1200), total(12)),
        (grouped(("a: #b", 1 / 3), (None, 0)), grouped(("a: #b", 0), (None, 1 / 3))),
        (grouped(("null", 1), ("<<", -2)), grouped(("null", 1))),
        (grouped(("Atlas", 1), ("Atlas", 2)), grouped(("Atlas", 1), ("Atlas", 3))),
        (grouped(*((f"P{n}", n) for n in range(99))), grouped(*((f"P{n}", 1) for n in range(99)))),
        (answer(result(["Hours"])), total(1)),
        (truths("GT-A-001"), truths("GT-A-002")),
        (answer(status="refused"), total(1)),
    ],
)
def test_the_saved_question_accepts_that_answer_and_no_other(root, catalog, confirmed, other):
    confirm(catalog, confirmed)
    [case] = read_cases(root / "golden.yaml")
    verdicts = [judge(case.question.expect, each)[0] for each in (confirmed, other)]
    assert verdicts == ["right", "wrong"]


def test_it_is_asked_again_on_the_same_day_and_data_after_the_same_questions(root, write):
    write("logs/may.csv", "Date,Hours\n")
    settings = Settings(model=ModelSettings(golden="checks/mine.yaml"))
    question = '[TODO] "東京": \x1b and in May?'
    saved = confirm(
        Catalog(root, settings, ["logs/*.csv"]), total(1, question=question), ["hours"], TODAY
    )
    assert str(saved) == "Saved as confirmed-001 in checks/mine.yaml, which has 1 question"
    [(case, inputs)] = own_suite([root / saved.path], Inputs(root, settings)).cases
    assert (case.question.question, case.question.after) == (question, ("hours",))
    assert (case.today, inputs.files()) == (TODAY, [root / "logs/may.csv"])


def test_the_rest_of_the_file_stays_and_a_repeat_updates(catalog, write):
    mine = (
        "# Mine\r\ntoday: 2025-01-01\r\nquestions:\r\n- {question: a, expect: {values: 1}} # !\r\n"
    )
    file = write("golden.yaml", mine)
    confirm(catalog, total(1), today=TODAY)
    assert confirm(catalog, total(2), today=TODAY).replaced
    assert file.read_bytes().startswith(mine.encode())
    assert [case.question.expect.values for case in read_cases(file)] == [(1,), (2,)]


@pytest.mark.parametrize("content", ["", "# Mine", "questions:\n", "questions: []\n"])
def test_a_set_that_was_only_begun_is_filled(catalog, write, content):
    file = write("golden.yaml", content)
    confirm(catalog, total(1))
    assert len(read_cases(file)) == 1


@pytest.mark.parametrize("content", ["questions: [", "services: {web: 1}\n"])
def test_a_file_that_is_no_golden_set_is_left_alone(catalog, write, content):
    file = write("golden.yaml", content)
    with pytest.raises(FileError):
        confirm(catalog, total(1))
    assert file.read_text() == content
