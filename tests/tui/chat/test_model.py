"""The pane with the real model, and with every way in which a model can be absent."""

import os
import signal
import subprocess

import pytest

from truthdeck.core.models import load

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
async def test_the_model_starts_while_the_user_types_and_ends_with_the_app(chat, log, ungated):
    async with chat(model=ungated) as user:
        await user.see("other · ungated")
        assert workers() == []
        await user.type("h")
        await user.until(workers)
    assert workers() == []


@pytest.mark.model
async def test_figures_never_wait_for_a_stalled_model_and_escape_stops_it(chat, log, ungated):
    async with chat(model=ungated, size=(120, 60)) as user:
        await user.see("other · ungated")
        await user.type(" ")
        await user.until(workers)
        os.kill(workers()[0], signal.SIGSTOP)
        await user.ask("hours for Cinder")
        await user.see("3 h Hours", "esc stops")
        await user.ask("hours for Borealis")
        await user.see("15.5 h Hours", "esc stops")
        await user.press("escape")
        await user.see_no("esc stops")
        await user.ask("moolah for Cinder")
        await user.see("Working on it")
        await user.press("escape")
        await user.see("Stopped.")


@pytest.mark.model
async def test_a_crash_leaves_the_figures_and_the_next_question_restarts_the_model(
    chat, log, ungated
):
    async with chat(model=ungated, size=(120, 60)) as user:
        await user.see("other · ungated")
        await user.type(" ")
        await user.until(workers)
        await user.idle()
        (worker,) = workers()
        os.kill(worker, signal.SIGSTOP)
        await user.ask("hours for Cinder")
        await user.see("The model is wording it")
        await user.until(user.app.deck.panes["chat"]._runner.model._model.uncached._turn.locked)
        os.kill(worker, signal.SIGKILL)
        await user.see("killed", "3 h Hours")
        await user.ask("hours for Borealis")
        await user.until(lambda: set(workers()) - {worker})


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
        await user.ask("hours for Cinder")
        await user.see("3 h Hours", cause)
        assert workers() == []


async def test_the_models_dialog_switches_to_no_model(chat, log):
    async with chat(model=None) as user:
        await user.see("No model yet")
        await user.press("ctrl+t")
        await user.see("Models", "not downloaded")
        await user.press("G")
        await user.press("enter")
        await user.see_no("No model yet")
        await user.ask(QUESTION)
        await user.see(FIGURES, "made without a model")
        assert not user.sees("✗")
