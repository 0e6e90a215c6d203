from truthdeck.core.chat import prompts
from truthdeck.core.evaluation import json_files, shipped
from truthdeck.core.evaluation.active import GateResult

RENEW = "run `truthdeck model gate-default`, and commit core/evaluation/default_gate.json"


def test_the_default_model_was_measured_on_these_prompts_and_this_test_split():
    assert shipped.DEFAULT_GATE.exists(), RENEW
    result = json_files.read(GateResult, shipped.DEFAULT_GATE)
    assert result.prompts_sha256 == prompts.fingerprint(), RENEW
    assert result.golden_sha256 == shipped.split_digest("test"), RENEW
