"""Reading golden sets, and choosing the questions and files of a run."""

from collections import Counter
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core.errors import FileError, TruthdeckError
from truthdeck.core.evaluation.sets import read_cases
from truthdeck.core.evaluation.suite import Inputs, own_suite, shipped_suite, sliced
from truthdeck.core.settings import DataSource, Settings

SET = """\
today: 2025-03-15
questions:
  - question: hours in Košice
    expect: {values: 12.5}
  - id: second
    question: and in March?
    after: hours in May
    today: 2025-06-01
    expect: {status: [Clarify, refused]}
"""


@pytest.mark.parametrize(
    "content",
    [
        SET.encode(),
        SET.replace("\n", "\r\n").encode("utf-8-sig"),
        SET.encode("utf-16"),
        SET.replace("12.5", "['12.50 h']").replace("questions:", "title:\nquestions:").encode(),
    ],
)
def test_a_set_as_people_save_it(write, content):
    first, second = read_cases(write("mine.yaml", content))
    assert (first.id, first.today, first.line > 2) == ("mine-001", date(2025, 3, 15), True)
    assert (first.question.question, first.question.expect.values) == ("hours in Košice", (12.5,))
    assert (second.today, second.question.after) == (date(2025, 6, 1), ("hours in May",))
    assert second.question.expect.status == ("clarify", "refused")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("values", "valeus", 4, "did you mean `values`"),
        ("12.5", "'12,5'", 4, "write 12,5 as a plain number"),
        ("{values: 12.5}", "\n      values: 1,250", 5, "write 1,250 as a plain number"),
        ("12.5", "[1,250.5]", 4, "1,250.5 may be one number or two"),
        ("12.5", "[12,5]", 4, "12,5 may be one number or two"),
        ("12.5", "nan", 4, "finite"),
        ("{values: 12.5}", "{}", 4, "say what the answer must hold"),
        ("{values: 12.5}", "12.5", 4, "must be a mapping"),
        ("2025-03-15", "03/04/2025", 1, "write 03/04/2025 as YYYY-MM-DD"),
        ("today: 2025-03-15", "title: Mine", 3, "needs `today"),
        ("id: second", "id: mine-001", 5, "already used on line 3"),
        ("today: 2025-03-15", "format: 2", 1, "newer than this truthdeck"),
        (SET, "- one", None, "is not a golden set"),
        (SET, "today: 2025-03-15", None, "holds no questions"),
    ],
)
def test_a_fault_is_named_with_its_line(write, old, new, line, cause):
    with pytest.raises(FileError, match=cause) as raised:
        read_cases(write("mine.yaml", SET.replace(old, new)))
    assert raised.value.line == line


@given(st.integers(0, len(SET)), st.integers(0, 30), st.text(":-[]{}&*,\n 1a", max_size=6))
def test_a_damaged_set_is_read_or_refused_and_never_crashes(write, at, cut, inserted):
    with suppress(FileError):
        assert read_cases(write("mine.yaml", SET[:at] + inserted + SET[at + cut :]))


def test_a_set_finds_its_data_from_its_own_folder_and_keeps_the_projects_corrections(root, write):
    for month in ("may", "june"):
        write(f"logs/{month}.csv", "Date,Hours\n")
    project = Inputs(root, Settings(data=(DataSource("logs/*.csv", date_order="dmy"),)))

    def sources(data):
        suite = own_suite([write("checks/mine.yaml", data + SET).parent], project)
        return [(source.path, source.date_order) for source in suite.cases[0][1].settings.data]

    assert sources("") == sources("data: ../logs/*.csv\n") == [("logs/*.csv", "dmy")]
    assert sources("data: ../logs/may.csv\n") == [("logs/may.csv", "dmy")]
    with pytest.raises(FileError, match="paths start at this file's folder"):
        sources("data: logs/may.csv\n")


def test_a_slice_spreads_over_the_categories_and_counts_the_rest():
    whole = shipped_suite("dev")
    some = sliced(whole, limit=10)
    assert set(Counter(case.question.category for case, _ in some.cases).values()) == {1}
    assert some.left_out == len(whole.cases) - 10
    assert {case.question.tier for case, _ in sliced(whole, ["HARD"]).cases} == {"hard"}
    with pytest.raises(TruthdeckError, match=r"there are: .*ranking"):
        sliced(whole, ["rank"])
