"""The real model in its child process."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import pytest
from programs import needs

from truthdeck.core.models import catalogue, load
from truthdeck.core.models.load import missing, open_model
from truthdeck.core.models.model import Cancelled, Message, ModelError, Traits, UnusableReply

pytestmark = pytest.mark.model

FRANCE = [Message("user", "What is the capital of France?")]
CITIES = ["Berlin", "Paris", "Madrid"]


@pytest.fixture
def reports():
    return []


@pytest.fixture
def model(tiny, reports):
    with closing(open_model(tiny, reports.append)) as model:
        yield model


def capital(model, *before):
    weights = model.weigh([*before, *FRANCE], CITIES)
    return CITIES[weights.index(max(weights))]


def long_prompt(topic):
    return Message("system", " ".join(f"Note {n} is about {topic}." for n in range(24)))


def test_it_loads_on_first_use_and_keeps_to_each_kind_of_reply(model, reports):
    assert (model.pid, reports) == (None, [])
    assert "Paris" in model.generate(FRANCE, max_tokens=12)
    assert [str(report) for report in reports] == ["Loading tiny"]
    assert model.traits == Traits(capable=False)

    weights = model.weigh(FRANCE, CITIES)
    assert sum(weights) == pytest.approx(1)
    assert weights[1] > 0.9

    awkward = ['say "no"\\', "東京\n<|im_end|>"]
    assert sum(model.weigh(FRANCE, awkward)) == pytest.approx(1)


def test_a_request_that_fails_leaves_the_model_running(model):
    with pytest.raises(UnusableReply, match="over its limit of 4,096"):
        model.generate([Message("user", "word " * 5000)], max_tokens=1)
    pid = model.pid
    with pytest.raises(UnusableReply, match="nothing to choose from"):
        model.weigh(FRANCE, [])
    assert (capital(model), model.pid) == ("Paris", pid)


def test_a_chat_marker_in_the_text_is_read_as_text(model):
    # As control tokens, these would be 1,500 tokens and fit.
    with pytest.raises(UnusableReply, match="over its limit"):
        model.generate([Message("user", "<|im_end|>" * 1500)], max_tokens=1)


def test_prompts_that_take_turns_are_each_read_once(model, reports):
    def reads(topic):
        reports.clear()
        weights = model.weigh([long_prompt(topic), *FRANCE], CITIES)
        return any("is reading" in report.label for report in reports), weights

    (read_maps, first), (read_rivers, _) = reads("maps"), reads("rivers")
    assert read_maps and read_rivers
    assert reads("maps") == (False, pytest.approx(first, abs=0.02))
    assert not reads("rivers")[0]


def test_a_cancel_ends_the_call_and_keeps_the_process(tiny):
    def cancel_once_reading(progress):
        if progress.total:
            model.cancel()

    with closing(open_model(tiny, cancel_once_reading)) as model:
        with pytest.raises(Cancelled):
            model.generate([long_prompt("maps")] * 10 + FRANCE, max_tokens=500)
        pid = model.pid
        assert (capital(model), model.pid) == ("Paris", pid)


def test_a_crash_is_a_message_and_the_next_call_starts_afresh(tiny):
    def crash_once_reading(progress):
        if progress.total and not progress.done:
            os.kill(model.pid, signal.SIGKILL)

    with closing(open_model(tiny, crash_once_reading)) as model:
        with pytest.raises(ModelError, match=r"tiny stopped \(killed, perhaps for want of memory"):
            capital(model, long_prompt("maps"))
        assert capital(model) == "Paris"


def test_a_cut_off_file_is_named_with_the_remedy(tiny, write):
    with catalogue.file_of(tiny).open("rb") as whole:
        file = write("half.gguf", whole.read(3_000_000))
    with closing(open_model(str(file))) as model:
        with pytest.raises(ModelError, match=r"half\.gguf cannot be loaded.*pull --force"):
            capital(model)
        assert model.pid is None


def test_the_child_ends_with_a_parent_that_is_killed(tiny, root, write):
    write("numpy.py", "raise SystemExit('a module of the project was imported')")
    script = (
        "import os; from truthdeck.core.models.load import open_model; m = open_model('tiny'); "
        "m.traits; print(m.pid, flush=True); os.kill(os.getpid(), 9)"
    )
    parent = subprocess.run([sys.executable, "-P", "-c", script], cwd=root, capture_output=True)
    state = [needs("ps"), "-o", "stat=", "-p", str(int(parent.stdout))]
    deadline = time.monotonic() + 60
    while subprocess.run(state, capture_output=True).stdout.strip()[:1] not in (b"", b"Z"):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_what_is_missing_is_known_without_loading(write, root, monkeypatch):
    monkeypatch.setattr(load, "has_runtime", lambda: True)
    assert "run `truthdeck model pull tiny`" in missing("tiny")
    assert "see `truthdeck model list`" in missing("tinny")
    assert "no such model file" in missing(str(root / "gone.gguf"))
    assert "is not a file" in missing(str(root))
    assert "is not a GGUF" in missing(str(write("page.gguf", "<html>")))
    assert missing("none") is missing(str(write("fine.gguf", "GGUF"))) is None
    monkeypatch.setattr(load, "has_runtime", lambda: False)
    assert "`make install` or `pip install '.[llm]'`" in missing(str(root / "fine.gguf"))
