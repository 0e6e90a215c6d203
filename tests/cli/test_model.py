"""`truthdeck model` with the real pipeline and the real model."""

import pytest

from truthdeck.core.models import catalogue

HOURS = "Date,Project,Hours\n2025-02-03,Atlas,2.5\n2025-02-04,Ember,4\n2025-03-01,Atlas,1\n"
GOLDEN = """\
today: 2025-03-15
data: hours.csv
questions:
  - {question: hours on Atlas last month, expect: {values: 2.5}}
  - {question: hours on Globex last month, expect: {status: clarify}}
"""


@pytest.fixture
def golden(write):
    write("hours.csv", HOURS)
    return write("golden.yaml", GOLDEN)


def test_the_list_gives_size_and_fit_before_any_download(run):
    listed = run("model", "list", "--json").json
    models = {model["name"]: model for model in listed["models"]}
    assert (listed["active"], list(models)) == ("small", list(catalogue.CATALOGUE))
    assert (models["large"]["downloaded"], models["large"]["bytes"]) == (False, 5_000_000_000)
    assert "not measured" in models["large"]["about"]
    assert "not downloaded (726 MB) · fits" in run("model", "list").out


@pytest.mark.model
def test_a_slice_of_the_dev_split_with_the_real_model(run, tiny):
    done = run("model", "eval", "--only", "ordinary", "--limit", "12", "--planning-only", "--json")
    overall = done.json["overall"]
    failures = [(o["id"], o["fault"]) for o in done.json["outcomes"] if o["fault"]]
    assert (done.code, overall["questions"], overall["fabricated"]) == (0, 12, 0), failures
    assert overall["right"] >= 10, failures
    assert "Evaluating tiny" in done.err


@pytest.mark.model
def test_the_real_models_wording_is_scored(run, tiny):
    done = run("model", "eval", "--only", "single month", "--limit", "2", "--json")
    overall = done.json["overall"]
    assert (done.code, overall["drafts"], overall["fabricated"]) == (0, 2, 0)
    assert overall["drafts_shown"] > 0


@pytest.mark.model
def test_the_real_gate_on_the_users_own_set(run, tiny, golden, root):
    (root / "twin.gguf").symlink_to(catalogue.file_of(tiny).resolve())
    own = ("--golden", golden, "--planning-only")
    tied = run("model", "promote", "twin.gguf", *own)
    assert (tied.code, "a tie keeps the active model" in tied.out) == (1, True)

    assert run("model", "promote", "tiny", *own).code == 0
    answer = run("ask", "hours on Atlas", "--data", "hours.csv", "--json").json
    assert (answer["model"], answer["labels"], answer["worded_by"]) == ("tiny", [], "tool")


def test_nothing_breaks_and_the_tool_fabricates_nothing_on_the_whole_dev_split(run):
    done = run("model", "eval", "none", "--json")
    grave = [o for o in done.json["outcomes"] if o["fabricated"] or o["verdict"] == "error"]
    assert (done.code, grave) == (0, [])


def test_a_wrong_expectation_is_reported_with_the_call(run, golden, write):
    write("golden.yaml", GOLDEN.replace("2.5", "3.5"))
    done = run("model", "eval", "none", "--golden", "golden.yaml")
    assert "wrong golden-001: hours on Atlas last month\n    expected 3.5, got 2.5" in done.out
    assert 'call: query {"table": "hours"' in done.out
    assert "✗ accuracy: 1 of 2 right" in done.out


def test_an_unreadable_file_behind_a_set_is_reported(run, golden, write):
    write("ground_truths.yaml", "statements: [")
    [problem] = run("model", "eval", "none", "--golden", golden, "--json").json["problems"]
    assert problem["path"] == "ground_truths.yaml"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["eval", "large"], "run `truthdeck model pull large`"),
        (["promote", "large", "--golden", "golden.yaml"], "run `truthdeck model pull large`"),
        (["eval", "none", "--golden", "gone.yaml"], "gone.yaml: cannot be read"),
        (["eval", "none", "--golden", "hours.csv"], "is not a golden set"),
        (["eval", "none", "--golden", "golden.yaml", "--split", "dev"], "leave it out"),
        (["rollback"], "no promotion to undo"),
    ],
)
def test_a_request_that_cannot_be_carried_out(run, golden, arguments, cause):
    done = run("model", *arguments)
    assert done.code == 2
    assert cause in done.err
