"""The gate, through the commands, with models whose mistakes are scripted."""

import json

import pytest
from click.testing import CliRunner
from model_answers import ScriptedModels, golden_set

from truthdeck.cli.commands import truthdeck
from truthdeck.core.evaluation import shipped
from truthdeck.core.evaluation.active import choose, promotions_file
from truthdeck.core.models import catalogue

HARD = (11, 12)


@pytest.fixture
def models(monkeypatch, tmp_path):
    models = ScriptedModels(monkeypatch, tmp_path / "shipped")
    models.add("tiny", wrong=(1, *HARD))
    return models


@pytest.fixture
def model(root):
    def invoke(*arguments):
        return CliRunner().invoke(
            truthdeck, ["-C", str(root), "model", *arguments], catch_exceptions=False
        )

    return invoke


def test_a_run_counts_each_kind_of_outcome_and_shows_each_failure(models, model):
    models.add("other", wrong=(1,), declines=(2, 11), drafts_badly=(3,))
    done = model("eval", "other", "--json")
    report = json.loads(done.stdout)
    counts = {"right": 9, "wrong": 1, "declined": 2, "fabricated": 0, "drafts_fabricated": 1}
    assert done.exit_code == 0
    assert report["overall"].items() >= counts.items()
    assert [tier["right"] for tier in report["tiers"].values()] == [8, 1]
    assert all(report["conditions"][f"{part}_sha256"] for part in ("model", "golden", "prompts"))

    printed = model("eval", "other").stdout
    assert "wrong set-001: 1\n    expected 101, got 151\n    call: query {}" in printed
    assert "Globex is not in the result" in printed
    assert "9 of 12 right, 1 wrong, 0 fabricated on the dev split" in model("list").stdout


def test_the_splits_are_reported_apart(models, model):
    tiers = json.loads(model("eval", "--split", "all", "--json").stdout)["tiers"]
    assert list(tiers) == ["dev, ordinary", "dev, hard", "test, ordinary", "test, hard"]


@pytest.mark.parametrize("failure", ["fabricates", "breaks"])
def test_one_fabricated_answer_or_one_crash_fails_the_run_and_the_gate(models, model, failure):
    models.add("other", **{failure: (12,)})
    assert model("eval", "other").exit_code == 1
    assert model("promote", "other").exit_code == 1
    assert choose().spec == "tiny"


@pytest.mark.parametrize(
    ("wrong", "promoted", "reason"),
    [
        ((1, 11), True, "10 of 12 right over both tiers, against 9 for tiny"),
        ((2, *HARD), False, "a tie keeps the active model"),
        ((1, 2), False, "✗ accuracy: 8 of 10 right outside the hard tier (80.0%); 90% is required"),
    ],
)
def test_a_model_must_be_accurate_and_better(models, model, wrong, promoted, reason):
    models.add("other", wrong=wrong)
    done = model("promote", "other")
    assert reason in done.stdout
    assert (done.exit_code, choose().spec) == ((0, "other") if promoted else (1, "tiny"))
    assert choose("other").gated == choose("other").wording_gated == promoted


def test_the_minimum_is_settable(models, model, write):
    models.add("other", wrong=(1, 2))
    write("truthdeck.toml", "[model]\nmin_accuracy = 0.8\n")
    assert model("promote", "other", "--min-accuracy", "0.85").exit_code == 1
    assert model("promote", "other").exit_code == 0


def test_one_fabricated_draft_leaves_the_wording_to_the_tool(models, model):
    models.add("other", drafts_badly=(4,))
    assert "the tool words its answers" in model("promote", "other").stdout
    active = choose()
    assert (active.spec, active.gated, active.model_words) == ("other", True, False)


def test_wording_that_was_not_measured_is_not_gated_until_it_is(models, model):
    models.add("other")
    assert model("promote", "other", "--planning-only").exit_code == 0
    assert choose().standing == "gated for planning only"
    assert model("promote", "other").exit_code == 0
    assert choose().standing == "gated for planning and wording"
    assert "is the active model already" in model("promote", "other").stdout


@pytest.mark.parametrize("change", [None, "prompts", "set", "data", "weights"])
def test_the_active_model_is_measured_again_only_after_a_change(models, model, write, change):
    write("golden.yaml", "data: hours.csv\n" + golden_set())
    write("hours.csv", "Date,Hours\n2025-01-01,1\n")
    models.add("other", wrong=(2, *HARD))
    model("promote", "other", "--golden", "golden.yaml")
    models["tiny"].asked.clear()
    if change == "prompts":
        models.prompts = "second"
    elif change == "set":
        write("golden.yaml", "data: hours.csv\n" + golden_set().replace("112", "113"))
    elif change == "data":
        write("hours.csv", "Date,Hours\n2025-01-01,2\n")
    elif change == "weights":
        models.add("tiny", wrong=(3, *HARD))
    model("promote", "other", "--golden", "golden.yaml")
    assert len(models["tiny"].asked) == (12 if change else 0)


def test_a_slice_or_a_run_without_narrowing_never_stands_in_for_the_gate(models, model):
    other = models.add("other", wrong=(9, 10))
    model("eval", "other", "--split", "test", "--limit", "3")
    model("eval", "other", "--split", "test", "--no-narrowing")
    other.asked.clear()
    assert model("promote", "other").exit_code == 1
    assert len(other.asked) == 12


def test_an_active_model_that_cannot_run_counts_as_no_model(models, model):
    catalogue.file_of("tiny").unlink()
    models.add("other", wrong=HARD)
    assert "against 0 for no model, as tiny cannot run" in model("promote", "other").stdout


def test_a_promotion_lapses_with_its_prompts_or_its_file(models, model):
    models.add("other")
    model("promote", "other")
    models.prompts = "second"
    assert (choose().gated, choose().spec) == (False, "other")
    assert "the prompts have changed" in choose().standing
    models.prompts = "first"
    models.add("other", wrong=(1,))
    assert choose().standing == "ungated: its file is not the one that was measured"


def test_rollback_undoes_promotions_one_at_a_time(models, model):
    for name, wrong in (("second", HARD), ("third", ())):
        models.add(name, wrong=wrong)
        assert model("promote", name).exit_code == 0
    assert "the active model is second (gated" in model("rollback").stdout
    assert "the active model is tiny" in model("rollback").stdout
    assert model("rollback").exit_code == 2


@pytest.mark.parametrize(
    ("content", "cause"), [('{"format": 1, "prom', "is damaged"), ('{"format": 2}', "is newer")]
)
def test_unreadable_promotions_are_reported_and_left_alone(models, model, content, cause):
    promotions_file().write_text(content)
    models.add("other")
    assert cause in choose().problems[0].message
    assert cause in model("list").stderr
    assert model("promote", "other").exit_code == 2
    assert promotions_file().read_text() == content


def test_the_default_is_held_to_the_same_gate(models, model):
    assert (choose().gated, choose().standing) == (False, "ungated")
    model("gate-default")
    assert choose().standing == "gated for planning and wording"
    (shipped.GOLDEN / "test" / "set.yaml").write_text(golden_set("test") + "# Changed.\n")
    assert choose().standing == "ungated: the test split has changed since it was measured"
    models.add("tiny", wrong=(1, 2))
    model("gate-default")
    assert choose().standing == "ungated: it missed the gate on the test split"
