import pytest
from board_stores import Agent


@pytest.fixture
def agent(root, monkeypatch):
    for name in ("SCOREKEEPER_TIER0_GATE", "SCOREKEEPER_SCOPE_GATE"):
        monkeypatch.delenv(name, raising=False)
    return Agent(root)
