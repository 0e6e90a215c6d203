"""The pane with the real model, and with every way in which a model can be absent."""

import os
import signal
import subprocess

import pytest

from truthdeck.core.models import load
from truthdeck.core.models.child_process import ChildModel

QUESTION = "hours by project in March 2025"
FIGURES = "Atlas 12.0 h"


@pytest.fixture
def ungated(tiny, user_home, tmp_path):
    """The real model under another name, which has no standing at the gate."""
    (tmp_path / "other.gguf").symlink_to(user_home / "models/tiny.gguf")
    return str(tmp_path / "other.gguf")


def workers():
    listed = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
    processes = (line.split(None, 2) for line in listed.splitlines() if "models.worker" in line)
    return [int(pid) for pid, parent, _ in processes if int(parent) == os.getpid()]


@pytest.mark.model
async def test_the_model_loads_on_first_use_words_the_answer_and_ends_with_the_app(
    chat, log, ungated
):
    async with chat(model=ungated) as user:
        await user.see("ungated")
        assert workers() == []
        await user.ask(QUESTION)
        await user.see(FIGURES, "✓ worded by other", "ungated model", "12 hours for Atlas")
        assert len(workers()) == 1
    assert workers() == []


@pytest.mark.model
async def test_escape_stops_a_stalled_model_and_a_crash_leaves_an_answer(chat, log, ungated):
    async with chat(model=ungated, size=(120, 60)) as user:
        await user.ask(QUESTION)
        await user.until(workers)
        (worker,) = workers()
        os.kill(worker, signal.SIGSTOP)
        await user.see("esc stops")
        await user.press("escape")
        await user.see("Stopped")
        await user.ask("hours for Cinder")
        await user.see("esc stops")
        await user.until(lambda: waiting(user))
        os.kill(worker, signal.SIGKILL)
        await user.see("killed", "3 h Hours")
        await user.ask("hours for Borealis")
        await user.see("15.5 h Hours", "✓ worded by other")


def waiting(user):
    """Whether a request is with the model, so that its death falls in mid-answer."""
    return user.app.deck.panes["chat"]._respondent._model._turn.locked()


@pytest.mark.model
async def test_a_false_draft_is_noted_and_never_drawn(chat, log, ungated, monkeypatch):
    generate = ChildModel.generate

    def inventing(model, messages, **options):
        free = not (options.get("choices") or options.get("schema"))
        return "Globex had 77 hours." if free else generate(model, messages, **options)

    monkeypatch.setattr(ChildModel, "generate", inventing)
    async with chat(model=ungated) as user:
        await user.ask(QUESTION)
        await user.see(FIGURES, "draft was withheld: it gives a name that is not in the result")
        assert "Globex" not in user.text and "77" not in user.text


async def test_a_missing_model_is_named_with_its_remedy_and_answers_still_come(chat, log):
    async with chat(model=None) as user:
        await user.see("tiny is missing", "truthdeck model pull tiny", "ctrl+t")
        await user.ask(QUESTION)
        await user.see(FIGURES, "not downloaded", "made without a model")


async def test_a_missing_runtime_is_named(chat, log, write, monkeypatch):
    monkeypatch.setattr(load, "has_runtime", lambda: False)
    async with chat(model=str(write("m.gguf", b"GGUF"))) as user:
        await user.see("llama-cpp-python is not installed", "make install")
        await user.ask(QUESTION)
        await user.see(FIGURES, "made without a model")


@pytest.mark.model
@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"<html>", "not a GGUF model"), (b"GGUF" + bytes(99), "cannot be loaded")],
)
async def test_a_bad_model_file_is_named(chat, log, write, tiny, content, cause):
    async with chat(model=str(write("bad.gguf", content))) as user:
        await user.ask(QUESTION)
        await user.see(FIGURES, cause)
        assert workers() == []


async def test_the_models_dialog_switches_to_no_model(chat, log):
    async with chat(model=None) as user:
        await user.see("tiny is missing")
        await user.press("ctrl+t")
        await user.see("Models", "not downloaded")
        await user.press("G")
        await user.press("enter")
        await user.see_no("tiny is missing")
        await user.ask(QUESTION)
        await user.see(FIGURES, "made without a model")
        assert not user.sees("✗")
