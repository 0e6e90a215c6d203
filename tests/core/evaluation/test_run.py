"""A run through the real chat. The model is scripted, since the smallest one drafts no SQL."""

from unittest.mock import Mock

import pytest

from truthdeck.core.evaluation import run
from truthdeck.core.evaluation.suite import Inputs, own_suite
from truthdeck.core.models.model import Traits
from truthdeck.core.settings import Settings


@pytest.mark.parametrize(
    ("expect", "verdicts"),
    [
        ("values: 3.5", ("declined", "right", "right")),
        ("values: 4", ("declined", "wrong", "wrong")),
        ("status: clarify", ("right", "wrong", "wrong")),
    ],
)
def test_offered_sql_is_run_and_judged(root, write, monkeypatch, expect, verdicts):
    model = Mock(traits=Traits(capable=True))
    model.generate.return_value = "SELECT sum(Hours) FROM hours WHERE Project = 'Atlas'"
    monkeypatch.setattr(run, "open_model", lambda spec: model)
    write("hours.csv", "Project,Hours\nAtlas,2.5\nEmber,4\nAtlas,1\n")
    question = f"{{question: total hours on Atlas, expect: {{{expect}}}}}"
    golden = write("golden.yaml", f"today: 2025-03-15\ndata: hours.csv\nquestions: [{question}]\n")
    suite = own_suite([golden], Inputs(root, Settings()))
    [outcome] = run.evaluate(run.Trial("other", narrowing=False), suite).outcomes
    assert outcome.route == "sql"
    assert (outcome.verdict, outcome.sql_verdict, outcome.without_model) == verdicts
