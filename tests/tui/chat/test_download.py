"""Downloading the missing default model, from a stand-in for the hub."""

from dataclasses import replace

import pytest
from model_servers import hub_stand_in

from truthdeck.cli.demo import TOUR
from truthdeck.core.models import catalogue


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with hub_stand_in(monkeypatch, tmp_path / "hub") as hub:
        monkeypatch.setattr("truthdeck.core.models.load.find_spec", lambda name: True)
        hub.files["/".join(catalogue.CATALOGUE["small"].gguf)] = b"GGUF" + bytes(2_000_000)
        yield hub


async def test_one_key_downloads_cancels_and_resumes_while_code_answers(chat, log, hub):
    hub.stall_at = 1_200_000
    async with chat(model=None, size=(60, 30)) as user:
        await user.see("No model yet", "F6 downloads small (1.9 GB)")
        assert hub.starts == []
        await user.press("f6")
        await user.see("Downloading small: 1 MB of 2 MB", "F6 cancels")
        await user.ask("hours for Cinder")
        await user.see("3 h Hours", "made without a model")
        await user.press("f6")
        await user.see("F6 downloads small")
        hub.stall_at = None
        hub.go_on.set()
        await user.idle()
        assert catalogue.downloaded() == []
        await user.press("f6")
        await user.see("The model small is ready", "small · ")
    assert hub.starts[-1] >= 1_000_000


async def test_the_demo_downloads_without_asking(chat, log, hub):
    async with chat(model=None, tour=TOUR) as user:
        await user.see("small · ")
    assert catalogue.downloaded() == ["small"]


async def test_the_demo_with_no_model_downloads_nothing(chat, log, hub):
    async with chat(model="none", tour=TOUR) as user:
        await user.see("no model")
        await user.idle()
    assert hub.starts == []


async def test_a_download_that_is_larger_than_offered_is_confirmed(chat, log, hub, monkeypatch):
    smaller = replace(catalogue.CATALOGUE["small"], download_bytes=1_000_000)
    monkeypatch.setitem(catalogue.CATALOGUE, "small", smaller)
    async with chat(model=None) as user:
        await user.see("F6 downloads small (1 MB)")
        await user.press("f6")
        await user.see("2 MB to download")
        assert hub.starts == []
        await user.press("enter")
        await user.see("small · ")


async def test_a_refusal_is_shown_with_the_key_to_try_again(chat, log, hub):
    hub.refusal = 403
    async with chat(model=None, tour=TOUR) as user:
        await user.see("✗ The hub refused", "F6 downloads small")


async def test_a_user_of_tiny_is_told_what_small_adds(chat, log, hub):
    catalogue.folder().mkdir()
    catalogue.file_of("tiny").write_bytes(b"GGUF")
    async with chat(model=None) as user:
        await user.see("small also understands synonyms", "F6 downloads small")
        await user.press("f6")
        await user.see("small · ")
        assert not user.sees("also understands")
