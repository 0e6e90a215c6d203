"""The shipped golden sets are what the reference computes, in the promised proportions.

A failure must not show a held-out question. So questions reach the tests only as digests, and
the sets are rebuilt in a process whose traceback, which would quote them, is not shown.
"""

import hashlib
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

from truthdeck.core.errors import FileError
from truthdeck.core.evaluation.sets import read_cases

HERE = Path(__file__).parent
GOLDEN = HERE.parents[1] / "core/evaluation/golden"


@dataclass(frozen=True)
class Question:
    id: str
    split: str
    category: str
    hard: bool
    answerable: bool
    turns: tuple
    digest: str


def digest(value):
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def set_files(folder):
    return sorted([*folder.glob("dev/*.yaml"), *folder.glob("test/*.yaml")])


def parse(path):
    try:
        return yaml.safe_load(path.read_bytes())
    except yaml.YAMLError:
        pass
    pytest.fail(f"{path} is not valid YAML", pytrace=False)


def read_questions(folder):
    questions = []
    for path in set_files(folder):
        golden = parse(path)
        setting = {key: value for key, value in golden.items() if key != "questions"}
        for entry in golden["questions"]:
            turns = [*entry.get("after", ()), entry["question"]]
            question = Question(
                id=entry["id"],
                split=path.parent.name,
                category=entry["category"],
                hard=entry.get("tier") == "hard",
                answerable="answered" in entry["expect"].get("status", "answered"),
                turns=tuple(digest(turn.casefold()) for turn in turns),
                digest=digest((setting, entry)),
            )
            questions.append(question)
    return questions


@pytest.fixture(scope="module")
def shipped():
    return read_questions(GOLDEN)


def test_shipped_expectations_equal_those_computed_from_the_shipped_data(shipped, tmp_path):
    command = [sys.executable, HERE / "make_sets.py", tmp_path]
    code = subprocess.run(command, capture_output=True).returncode
    assert code == 0, "make_sets.py failed; its traceback may quote held-out questions"
    differing = {question.id for question in set(shipped) ^ set(read_questions(tmp_path))}
    assert not differing


def test_both_tiers_are_large_enough(shipped):
    hard = sum(question.hard for question in shipped)
    assert hard >= 40
    assert len(shipped) - hard >= 150


def test_the_product_loads_every_question(shipped):
    loaded, faults = [], []
    for path in set_files(GOLDEN):
        try:
            loaded += [(case.id, case.golden.split) for case in read_cases(path)]
        except FileError:
            faults.append(path)
    assert not faults
    assert loaded == [(question.id, question.split) for question in shipped]


def test_a_third_of_every_category_is_held_out(shipped):
    present = Counter((each.category, each.hard) for each in shipped)
    held_out = Counter((each.category, each.hard) for each in shipped if each.split == "test")
    assert {stratum: 3 * count for stratum, count in held_out.items()} == present


@pytest.mark.parametrize("split", ["dev", "test"])
def test_a_fifth_must_not_be_answered(shipped, split):
    answerable = [question.answerable for question in shipped if question.split == split]
    assert 5 * answerable.count(False) >= len(answerable) > 0


def test_no_id_or_wording_is_used_twice(shipped):
    assert len({question.id for question in shipped}) == len(shipped)
    uses = Counter(turn for question in shipped for turn in question.turns)
    repeated = [each.id for each in shipped if any(uses[turn] > 1 for turn in each.turns)]
    assert not repeated


@pytest.mark.parametrize("path", set_files(GOLDEN), ids=lambda path: "/".join(path.parts[-2:]))
def test_a_set_credits_its_labels_and_names_inputs_that_exist(path):
    credited = path.read_bytes().startswith(b"# Model-labelled")
    assert credited
    golden = parse(path)
    inputs = [name for key in ("data", "registries", "stores") for name in golden.get(key, ())]
    missing = [name for name in inputs if not (path.parent / name).exists()]
    assert inputs
    assert not missing
