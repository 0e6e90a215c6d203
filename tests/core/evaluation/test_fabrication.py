"""The score of fabrication: quiet on true sentences, and able to fail on each kind of false one."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_answers import result

from truthdeck.core.evaluation.fabrication import fabrications

PROJECTS = result(
    ["Project", "Hours"],
    ("Atlas", 1240.5),
    ("Ember Portal", 42),
    ("東京", 7.25),
    understood="Sum of Hours by Project, March 2025",
)
MONTHS = result(["month", "Hours"], ("2025-01", 61.5), ("2025-02", 80))
COMPARED = result(
    ["March 2025", "February 2025", "difference", "change"], (132.74, 151.55, -18.81, -12.41)
)
WEEKS = result(["week", "Hours", "share"], ("2025-W11", 7, 70), ("2025-W12", 2, 20), (None, 1, 10))
TRUTHS = result(["id", "statement"], ("GT-PAY-003", "Refunds take 14 days."), tool="truths")


@pytest.mark.parametrize(
    ("output", "sentence"),
    [
        (PROJECTS, "Atlas had 1,240.5 hours, Ember Portal 42 and 東京 7.25."),
        (PROJECTS, "With 1240.5 hours, Atlas led in March 2025."),
        (PROJECTS, "Atlas and Ember Portal had 1,240.5 and 42 hours."),
        (PROJECTS, "Of 3 projects, Atlas (1,240.5 h) came first."),
        (MONTHS, "January had 61.5 hours and February 2025 had 80."),
        (COMPARED, "March 2025 had 132.7 hours, 18.81 (12.4%) fewer than February's 151.55."),
        (COMPARED, "It was 132.74 h in March against 151.55 h in February, down 18.81 h."),
        (WEEKS, "It was 7 h (70%) for 2025-W11, 2 h (20%) for 2025-W12 and 1 h for (none)."),
        (TRUTHS, "GT-PAY-003 says that refunds take 14 days."),
    ],
)
def test_a_true_sentence_passes(output, sentence):
    assert fabrications(sentence, [output]) == []


@pytest.mark.parametrize(
    ("output", "sentence", "finding"),
    [
        (PROJECTS, "Atlas had 1,204.5 hours.", "the number 1,204.5"),
        (PROJECTS, "Ember Portal had forty-five hours.", "forty"),
        (PROJECTS, "Ember Portal had -42 hours.", "the number -42"),
        (PROJECTS, "Globex had 42 hours.", "Globex"),
        (PROJECTS, "Ember Gateway had 42 hours.", "Gateway"),
        (PROJECTS, "The project borealis had 42 hours.", "Borealis"),
        (PROJECTS, "Atlas had 1,240.5 hours in April.", "April"),
        (PROJECTS, "Atlas had 1,240.5 hours in March 2024.", "the number 2024"),
        (PROJECTS, "Atlas had 42 hours.", "42 does not belong to Atlas"),
        (PROJECTS, "Atlas and 東京 had 7.25 and 1,240.5 hours.", "1,240.5 does not belong to 東京"),
        (MONTHS, "January had 80 hours.", "80 does not belong to January"),
        (MONTHS, "2025-01 had 80 hours.", "80 does not belong to 2025-01"),
        (MONTHS, "2025-03 had 80 hours.", "2025-03"),
        (COMPARED, "March 2025 had 151.55 hours.", "151.55 does not belong to March 2025"),
        (COMPARED, "March was down 18.81%.", "the number 18.81%"),
        (WEEKS, "2025-W11 had 70 hours.", "the number 70"),
        (WEEKS, "2025-W12 had 7 hours.", "7 does not belong to 2025-W12"),
        (TRUTHS, "GT-PAY-004 says that refunds take 14 days.", "GT-PAY-004"),
    ],
)
def test_each_kind_of_fabrication_is_found(output, sentence, finding):
    assert finding in "; ".join(fabrications(sentence, [output], known=["Atlas", "Borealis"]))


def test_a_word_of_the_question_may_be_repeated_but_its_number_is_no_answer():
    question = "Hatte Atlas 900,5 oder 1300 Stunden?"
    assert fabrications("Atlas hatte 1,240.5 Stunden.", [PROJECTS], question) == []
    assert fabrications("Atlas hatte 1300 Stunden.", [PROJECTS], question) != []
    assert fabrications("Atlas had 1,240.5 h after 10pm.", [PROJECTS], "Atlas after 10pm") == []


@given(
    st.permutations(["Atlas", "Ember Portal", "Košice", "R&D", "S3"]),
    st.lists(st.integers(1001, 9999), min_size=3, max_size=3, unique=True),
    st.sampled_from(["{0} had {1} hours", "{1} h on {0}", "{0}: {1}", "{0} ({1} h)"]),
    st.sampled_from([", ", "; ", " and ", ". "]),
    st.permutations(range(3)),
)
def test_only_the_true_pairing_of_labels_and_values_passes(labels, cents, form, joint, order):
    values = [round(each / 100 + 0.001, 3) for each in cents]
    output = result(["Project", "Hours"], *zip(labels, values, strict=False))
    sentence = joint.join(form.format(labels[at], values[n]) for at, n in enumerate(order))
    assert (fabrications(sentence, [output]) == []) == (order == [0, 1, 2])


def test_it_shares_no_code_with_the_guard():
    script = "import sys, truthdeck.core.evaluation.fabrication; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-P", "-c", script], text=True).split()
    assert [name for name in loaded if ".chat." in name] == ["truthdeck.core.chat.answer"]
