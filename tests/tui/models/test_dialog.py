"""The Models dialog, by keys and visible text."""

from contextlib import asynccontextmanager

import pytest
from model_answers import ScriptedModels, golden_set
from model_servers import ChatServer, hub_stand_in, serving
from screen import workbench

from truthdeck.core.evaluation.active import choose
from truthdeck.core.models import catalogue
from truthdeck.core.settings import Settings
from truthdeck.tui.models.dialog import ModelsDialog

WEIGHTS = b"GGUF" + bytes(2_000_000)


@pytest.fixture
def models(monkeypatch, tmp_path):
    models = ScriptedModels(monkeypatch, tmp_path / "shipped")
    models.add("tiny", wrong=(1, 11))
    return models


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with hub_stand_in(monkeypatch, tmp_path / "hub") as hub:
        standard = catalogue.CATALOGUE["standard"]
        hub.files["/".join(standard.gguf)] = WEIGHTS
        yield hub


@asynccontextmanager
async def dialog(root, size=(80, 24)):
    async with workbench(root, pane="truths", size=size) as user:
        user.closed_with = []
        user.app.push_screen(ModelsDialog(root, Settings(), "tiny"), user.closed_with.append)
        await user.see("● tiny ★ active", "SmolLM2 360M")
        yield user


async def test_a_download_is_confirmed_stopped_resumed_and_used(root, models, hub):
    async with dialog(root, (50, 30)) as user:
        await user.press("j", "enter")
        await user.see("2 MB to download", "needs about")
        assert hub.starts == []
        hub.stall_at = 1_200_000
        await user.press("enter")
        await user.see("Downloading standard", "1 MB of 2 MB")
        await user.press("escape")
        await user.see("Stopped.")
        hub.stall_at = None
        hub.go_on.set()
        await user.idle()
        assert catalogue.downloaded() == ["tiny"]

        await user.press("d")
        await user.see("2 MB to download")
        await user.press("enter")
        await user.see("✓ standard is ready")
        await user.idle()
        await user.press("enter")
        assert user.closed_with == ["standard"]
    assert hub.starts[-1] >= 1_000_000
    assert choose().spec == "tiny"


async def test_a_refusal_by_the_hub_is_shown_and_the_dialog_lives(root, models, hub):
    hub.refusal = 403
    async with dialog(root) as user:
        await user.press("j", "d")
        await user.see("✗ the hub refused")
        await user.press("escape")
        assert user.closed_with == [None]


async def test_an_evaluation_on_the_users_own_set_shows_each_failure(root, write, models):
    async with dialog(root, (100, 40)) as user:
        await user.press("s")
        await user.see("There is no golden.yaml yet")
        write("golden.yaml", golden_set().replace("'1',", "'1', category: '[/b]',"))
        await user.press("s", "e")
        await user.see(
            "tiny on golden.yaml",
            "[/b] 0/1 0",
            "code route 10/12 0",
            "all 10/12 0",
            "expected 101, got 151",
        )
        await user.press("escape")
        await user.see("10 of 12 right, 2 wrong", "0 right with no model", "code 10 of 12")


async def test_a_promotion_passes_the_gate_and_can_be_undone(root, models):
    models.add("worse", wrong=(1, 2))
    models.add("worthy")
    async with dialog(root) as user:
        await user.press("G", "k", "k", "p")
        await user.see("worse is not promoted", "✗ accuracy")
        await user.press("escape", "j", "p")
        await user.see("worthy is now the active model")
        await user.press("escape")
        await user.see("● worthy ★", "✓ gated")
        await user.press("u", "enter")
        await user.see("undid the promotion of worthy", "● tiny ★ active")
        await user.press("escape")
        assert user.closed_with == ["tiny"]


async def test_a_local_server_or_a_file_is_added(root, write, models):
    write("m.gguf", "GGUF")
    with serving(ChatServer()) as server:
        async with dialog(root) as user:
            await user.press("a", *"m.gguf", "enter")
            await user.see("✓ m is ready")
            await user.idle()
            await user.press("a", *server.url, "enter")
            await user.see("A local server")
            await user.press("enter")
            assert user.closed_with == [f"{server.url}/v1#toy:1b"]
