"""The keys for links and SQL drafts. The model is scripted, to force each case."""

from functools import partial

import pytest

from truthdeck.core.models.model import ModelError, Traits
from truthdeck.tui.chat import model as chat_model
from truthdeck.tui.chat import runner

SALES = """\
Date,Shop,Fare,Tip
2025-02-03,Bergen,10,1
2025-03-03,Bergen,20,2
2025-03-04,Oslo,40,4
2025-03-31,Narvik,0,0
"""
DRAFT = "SELECT Shop FROM sales WHERE Fare > (SELECT avg(Fare) FROM sales)"


class Script:
    """Takes every unknown phrase as Fare, and gives `reply` whenever it is asked to write."""

    name, traits, reply = "scripted", Traits(capable=True), ""

    def weigh(self, messages, choices):
        chosen = "Fare" if "Fare" in choices else choices[-1]
        return [float(choice == chosen) for choice in choices]

    def generate(self, messages, **options):
        return self.reply

    def cancel(self):
        pass

    close = cancel


@pytest.fixture
def script(monkeypatch):
    script = Script()
    monkeypatch.setattr(chat_model, "open_model", lambda *_, **__: script)
    monkeypatch.setattr(chat_model, "missing", lambda spec: None)
    return script


@pytest.fixture
def sales(chat, write, script):
    write("sales.csv", SALES)
    return lambda: chat(data=["sales.csv"], model="scripted", size=(100, 50))


@pytest.fixture
def drafting(script, monkeypatch):
    """Every question goes to the model as SQL, whatever code could make of it."""
    script.reply = DRAFT
    monkeypatch.setattr(runner, "Conversation", partial(runner.Conversation, narrow=False))


async def test_a_link_is_shown_once_and_corrected_for_a_follow_up(sales):
    async with sales() as user:
        await user.ask("fare for Bergen in March 2025")
        await user.see("20 Fare")
        await user.ask("and the moolah?")
        await user.see("took “moolah” as Fare", "ctrl+f corrects")
        assert user.text.count("took “moolah”") == 1
        await user.press("ctrl+f", *"tip", "enter")
        await user.see("corrected", "took “moolah” as Tip", "2 Tip")


async def test_a_kept_link_needs_no_model_next_time(sales, chat, root):
    async with sales() as user:
        await user.ask("moolah")
        await user.see("70 Fare", "ctrl+k keeps")
        await user.press("ctrl+k")
        await user.see("Kept “moolah” as a synonym in truthdeck.toml")
        await user.until(lambda: user.app.snapshot.settings.data)
        await user.idle()
        assert not user.sees("The data has changed")
    async with chat(data=["sales.csv"]) as user:
        await user.ask("moolah for Oslo")
        await user.see("40 Fare", "made without a model")


async def test_a_draft_is_shown_and_runs_only_on_enter(sales, drafting):
    async with sales() as user:
        await user.ask("which shop has a fare above the average fare?")
        await user.see(DRAFT[:20], "enter runs it", "ctrl+e edits it")
        assert not user.sees("Oslo")
        await user.press("enter")
        await user.see("→ the model's draft", "Oslo")


async def test_a_draft_is_edited_before_it_runs(sales, drafting):
    async with sales() as user:
        await user.ask("which shop has a fare above the average fare?")
        await user.see("ctrl+e edits it")
        await user.press("ctrl+e")
        await user.type(" OR Tip = 1")
        await user.press("ctrl+s")
        await user.see("edited", "Bergen", "Oslo")


async def test_the_models_sentence_follows_and_a_false_one_is_never_drawn(sales, script):
    async with sales() as user:
        script.reply = "The total fare is {figure}."
        await user.ask("what is the total fare?")
        await user.see("The total fare is 70.", "✓ worded by scripted")
        script.reply = "The total tip is {figure} or 77."
        await user.ask("what is the total tip?")
        await user.see("7 Tip", "sentence was withheld")
        assert not user.sees("or 77")


async def test_a_model_that_fails_is_named_and_code_answers(sales, script):
    def fail(*_, **__):
        raise ModelError("the model stopped")

    script.weigh = script.generate = fail
    async with sales() as user:
        await user.ask("moolah")
        await user.see("✗ the model stopped", "No word of that", "made without a model")
