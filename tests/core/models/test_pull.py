"""Downloads, against a stand-in for the hub. Only a whole, checked file becomes a model."""

import json
import random
import subprocess
import time

import gguf
import numpy as np
import pytest
from measuring import TRUTHDECK
from model_servers import PATIENCE_SECONDS, hub_stand_in
from safetensors.numpy import save

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.models import catalogue, memory
from truthdeck.core.models.load import missing
from truthdeck.core.models.model import Cancelled, ModelError
from truthdeck.core.models.pull import carry_out, plan

NAME = "acme/toy-GGUF/toy-Q4_K_M.gguf"
WEIGHTS = b"GGUF" + random.Random(0).randbytes(2_000_000)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with hub_stand_in(monkeypatch, tmp_path / "hub") as hub:
        hub.files[NAME] = WEIGHTS
        yield hub


def test_size_and_fit_come_before_the_download_and_progress_during_it(hub, run):
    done = run("model", "pull", NAME)
    assert done.code == 0
    assert done.out.startswith("toy-Q4_K_M: 2 MB to download, 2 MB on disk; needs about")
    assert "Downloading toy-Q4_K_M: 2 MB of 2 MB" in done.err
    assert catalogue.file_of("toy-Q4_K_M").read_bytes() == WEIGHTS
    assert "already here" in run("model", "pull", NAME).out
    assert hub.starts == [0]


def test_a_model_too_large_for_memory_is_not_fetched(hub, run):
    hub.claimed_size = memory.total_bytes()
    done = run("model", "pull", NAME)
    assert (done.code, hub.starts) == (2, [])
    assert "does not fit" in done.out


def test_a_model_too_large_for_the_disk_is_not_fetched(hub):
    hub.claimed_size = 10**17
    with pytest.raises(ModelError, match="is free; make room"):
        carry_out(plan(NAME))
    assert hub.starts == []


@pytest.mark.parametrize("takes_ranges", [True, False])
def test_a_cut_off_download_is_no_model_and_resumes(hub, takes_ranges):
    hub.cut_at, hub.takes_ranges = 1_200_000, takes_ranges
    with pytest.raises(ModelError, match="the next pull resumes"):
        carry_out(plan(NAME))
    assert catalogue.downloaded() == []
    assert "no model is named" in missing("toy-Q4_K_M")
    hub.cut_at = None
    assert carry_out(plan(NAME)).read_bytes() == WEIGHTS
    assert 1_000_000 < hub.starts[-1] <= 1_200_000


def test_a_killed_pull_resumes_and_a_second_pull_meanwhile_is_told_to_wait(hub, root, user_home):
    hub.stall_at = 1_200_000
    with subprocess.Popen([*TRUTHDECK, "model", "pull", NAME], cwd=root) as first:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while sum(part.stat().st_size for part in user_home.rglob("*.part")) < 1_000_000:
                assert time.monotonic() < deadline
                time.sleep(0.02)
            with pytest.raises(ModelError, match="another truthdeck is downloading"):
                carry_out(plan(NAME))
        finally:
            first.kill()
    assert catalogue.downloaded() == []
    hub.stall_at = None
    assert carry_out(plan(NAME)).read_bytes() == WEIGHTS
    assert hub.starts[-1] >= 1_000_000
    assert not list(user_home.rglob("*.part"))


def test_two_versions_of_a_file_are_never_joined(hub):
    def cancel(progress):
        raise Cancelled

    with pytest.raises(Cancelled):
        carry_out(plan(NAME), cancel)
    hub.files[NAME] = newer = b"GGUF" + WEIGHTS[::-1]
    assert carry_out(plan(NAME)).read_bytes() == newer
    assert hub.starts == [0, 0]


def test_a_damaged_download_leaves_the_old_model_in_place(hub):
    file = carry_out(plan(NAME))
    hub.corrupts = True
    with pytest.raises(ModelError, match="does not match its checksum"):
        carry_out(plan(NAME, again=True))
    assert file.read_bytes() == WEIGHTS


def test_a_file_that_is_not_gguf_is_not_kept(hub):
    hub.files[NAME] = b"<html>Sign in</html>"
    with pytest.raises(ModelError, match="not a GGUF"):
        carry_out(plan(NAME))
    assert catalogue.downloaded() == []


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("acme/toy-GGUF", "toy-Q4_K_M"),
        ("acme/toy-GGUF:q8_0", "toy-Q8_0"),
        ("hf.co/acme/toy-GGUF:Q8_0", "toy-Q8_0"),
        ("https://huggingface.co/acme/toy-GGUF/blob/main/toy-Q8_0.gguf?download=true", "toy-Q8_0"),
        ("acme/plain-GGUF", "plain-model"),
        ("acme/other/tiny.gguf", "tiny-own"),
        ("standard", "standard"),
    ],
)
def test_the_ways_to_name_a_model(hub, spec, name):
    standard = catalogue.CATALOGUE["standard"]
    others = ["acme/toy-GGUF/toy-Q8_0.gguf", "acme/plain-GGUF/model.gguf", "acme/other/tiny.gguf"]
    hub.files |= dict.fromkeys([*others, "/".join(standard.gguf)], b"GGUF")
    assert plan(spec).name == name


@pytest.mark.parametrize(
    ("spec", "refusal", "cause"),
    [
        ("tinny", None, "Name one of small, tiny, standard, large"),
        ("acme/toy-GGUF/other.gguf", None, "the hub has no acme/toy-GGUF/other.gguf"),
        ("acme/toy-GGUF:Q2_K", None, "name one file, as acme/toy-GGUF/FILE: toy-Q4_K_M.gguf"),
        ("acme/empty", None, "holds no GGUF file"),
        ("acme/big/big-00001-of-00003.gguf", None, "one part of a split model"),
        (NAME, 403, "set HF_TOKEN"),
    ],
)
def test_a_wrong_name_says_what_to_do(hub, spec, refusal, cause):
    hub.refusal = refusal
    with pytest.raises(TruthdeckError, match=cause):
        plan(spec)


def test_a_local_file_is_linked_and_never_replaces_another_unasked(hub, write):
    first, second = write("a/mine.gguf", b"GGUF1"), write("b/mine.gguf", b"GGUF2")
    assert carry_out(plan(str(first))).samefile(first)
    assert not plan(str(first)).needed
    with pytest.raises(ModelError, match="--force replaces it"):
        plan(str(second))
    assert carry_out(plan(str(second), again=True)).samefile(second)
    assert [file.name for file in first.parent.iterdir()] == ["mine.gguf"]
    assert first.read_bytes() == b"GGUF1"


def test_weights_with_no_published_gguf_are_converted(hub, user_home):
    query = np.repeat(np.arange(32, dtype=np.float32), 32).reshape(32, 32)
    config = dict.fromkeys(["hidden_size", "intermediate_size", "max_position_embeddings"], 32)
    config |= {"num_hidden_layers": 1, "num_attention_heads": 8, "num_key_value_heads": 8}
    config |= {"rope_theta": 1e4, "rms_norm_eps": 1e-5, "vocab_size": 2, "model_type": "llama"}
    tokens = {"vocab": {"a": 1, "<s>": 0}, "merges": [["a", "a"]]}
    files = {
        "config.json": {**config, "bos_token_id": 0, "eos_token_id": 0},
        "tokenizer.json": {
            "model": tokens,
            "added_tokens": [{"id": 0, "content": "<s>", "special": True}],
        },
        "tokenizer_config.json": {"chat_template": "{{ messages }}"},
    }
    repository = catalogue.CATALOGUE["tiny"].weights.repository
    hub.files |= {f"{repository}/{name}": json.dumps(f).encode() for name, f in files.items()}
    weights = {"model.layers.0.self_attn.q_proj.weight": query}
    hub.files[f"{repository}/model.safetensors"] = save(weights)

    [tensor] = gguf.GGUFReader(carry_out(plan("tiny"))).tensors
    assert (tensor.name, tensor.tensor_type.name) == ("blk.0.attn_q.weight", "Q8_0")
    rows = gguf.dequantize(tensor.data, tensor.tensor_type)[:8, 0]
    assert rows.round().tolist() == [0, 2, 1, 3, 4, 6, 5, 7]
    assert not list(user_home.rglob("*.part"))
