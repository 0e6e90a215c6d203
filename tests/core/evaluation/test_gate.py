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
    models.add("tiny", declines=(1, *HARD))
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


def test_a_run_is_reported_by_route_and_beside_no_model(models, model):
    models["none"].declines = range(4, 13)
    models.add("other", offers_sql=(11, 12), wrong=(12,))
    routes = json.loads(model("eval", "other", "--json").stdout)["routes"]
    keys = ("questions", "right", "right_without_model", "wrong", "sql_drafts", "sql_right")
    counts = {name: [route[key] for key in keys] for name, route in routes.items()}
    assert counts == {"code": [10, 10, 3, 0, 0, 0], "sql": [2, 0, 0, 0, 2, 1]}
    assert "offered SQL (wrong): SELECT 162" in model("eval", "other").stdout


@pytest.mark.parametrize(
    ("questions", "offers_sql", "wrong", "runs", "trusted"),
    [
        (50, range(11, 51), (11, 12), 1, True),
        (50, range(11, 51), (11, 12, 13), 1, False),
        (50, (11, 12), (), 2, True),
        (50, (11, 12), (13, 14, 15), 2, False),
        (50, (11, 12), (11,), 1, False),
        (39, (11, 12), (), 2, False),
    ],
)
def test_a_model_answers_with_sql_only_if_enough_drafts_were_right(
    models, model, write, questions, offers_sql, wrong, runs, trusted
):
    write("golden.yaml", golden_set(count=questions))
    models.add("tiny", declines=range(1, 51))
    other = models.add("other", offers_sql=offers_sql, wrong=wrong)
    decision = json.loads(model("promote", "other", "--golden", "golden.yaml", "--json").stdout)
    assert (choose().spec, choose().trust_sql, decision["trust_sql"]) == ("other", trusted, trusted)
    assert len(other.asked) == runs * questions
    assert (decision["report"]["routes"]["sql"]["right"] > 0) == trusted
    models.planner = "second"
    assert not choose().trust_sql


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
    ("failures", "promoted", "reason"),
    [
        ({"declines": (1, 11)}, True, "10 of 12 right, against 9 for tiny"),
        ({"declines": (2, *HARD)}, False, "a tie keeps the active model"),
        (
            {"declines": (1, 2)},
            False,
            "✗ accuracy: 8 of 10 right outside the hard tier (80.0%); 85%",
        ),
        ({"wrong": (1,)}, False, "✗ wrong: 1 of 10 wrong but confident outside the hard tier"),
    ],
)
def test_a_model_must_be_accurate_and_better(models, model, failures, promoted, reason):
    models.add("other", **failures)
    done = model("promote", "other")
    assert reason in done.stdout
    assert (done.exit_code, choose().spec) == ((0, "other") if promoted else (1, "tiny"))
    assert choose("other").gated == choose("other").wording_gated == promoted


def test_the_limits_can_be_set(models, model, write):
    models.add("other", wrong=(1, 2))
    write("truthdeck.toml", "[model]\nmin_accuracy = 0.8\nmax_wrong = 0.2\n")
    assert model("promote", "other", "--max-wrong", "0.1").exit_code == 1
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


@pytest.mark.parametrize("change", [None, "planner", "set", "data", "weights"])
def test_the_active_model_is_measured_again_only_after_a_change(models, model, write, change):
    write("golden.yaml", "data: hours.csv\n" + golden_set())
    write("hours.csv", "Date,Hours\n2025-01-01,1\n")
    models.add("other", declines=(2, *HARD))
    model("promote", "other", "--golden", "golden.yaml")
    models["tiny"].asked.clear()
    if change == "planner":
        models.planner = "second"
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
    assert "against 0 for no model, as small cannot run" in model("promote", "other").stdout


def test_a_promotion_lapses_with_the_planner_or_its_file(models, model):
    models.add("other")
    model("promote", "other")
    models.planner = "second"
    assert (choose().gated, choose().spec) == (False, "other")
    assert "the planner has changed" in choose().standing
    models.planner = "first"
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
    models.add("small")
    assert (choose().spec, choose().standing) == ("small", "ungated")
    assert "12 of 12 right, against 9 for tiny and 0 for none" in model("gate-default").stdout
    assert choose().standing == "gated for planning and wording"
    models.planner = "second"
    assert choose().standing == "ungated: the planner has changed since it was measured"
    model("gate-default")
    assert choose().gated
    (shipped.GOLDEN / "test" / "set.yaml").write_text(golden_set("test") + "# Changed.\n")
    assert choose().standing == "ungated: the test split has changed since it was measured"


@pytest.mark.parametrize("miss", ["accuracy", "tiny", "none"])
def test_a_default_that_misses_or_beats_nobody_ships_ungated(models, model, miss):
    models.add("small", declines=(1, 2) if miss == "accuracy" else ())
    models.add("tiny", declines=() if miss == "tiny" else range(1, 13))
    if miss == "none":
        models["none"].declines = ()
    assert model("gate-default").stdout.endswith(": ungated\n")
    assert choose().standing == "ungated: it missed the gate on the test split"


def test_gating_the_default_again_asks_no_model_unless_told_to(models, model):
    small = models.add("small")
    assert "the model's 3 sentences" in model("gate-default").stdout
    model("gate-default")
    assert len(small.asked) == 12
    model("gate-default", "--fresh")
    assert len(small.asked) == 24


def test_a_question_of_the_test_split_is_never_printed(models, model):
    (shipped.GOLDEN / "test" / "set.yaml").write_text(golden_set("test").replace("'1'", "'4321'"))
    printed = model("eval", "--split", "test").stdout
    assert "wrong set-001: (general)" in printed
    assert "4321" not in printed


def test_a_user_with_only_tiny_keeps_it_and_is_told_about_the_default(models, model):
    assert choose().spec == "tiny"
    assert "run `truthdeck model pull small`\n" in model("list").stdout
    models.add("small")
    assert (choose().spec, choose().advice, choose("tiny").advice) == ("small", "", "")


def test_a_promotion_of_tiny_outlasts_the_download_of_the_default(models, model):
    assert model("promote", "tiny").exit_code == 0
    models.add("small")
    assert choose().spec == "tiny"
    assert choose().advice.endswith("run `truthdeck model promote small`")


@pytest.mark.parametrize("name", ["chat/plan.py", "chat/words/en.yaml", "query/run.py"])
def test_the_planners_hash_covers_its_code_and_word_lists(monkeypatch, root, write, name):
    assert all(shipped.files_under(folder) for folder in shipped.PLANNER)
    monkeypatch.setattr(shipped, "PLANNER", (root / "chat", root / "query"))
    digest = shipped.planner_digest.__wrapped__
    write(name, "first")
    before = digest()
    write("chat/__pycache__/plan.pyc", "compiled")
    assert digest() == before
    write(name, "second")
    assert digest() != before
