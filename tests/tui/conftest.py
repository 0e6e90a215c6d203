import pytest


@pytest.fixture(autouse=True)
def no_real_download(request, monkeypatch):
    """A test that downloads a model must use the `hub` stand-in."""

    def refuse(*_):
        raise AssertionError("this test would start a real download")

    if "hub" not in request.fixturenames:
        monkeypatch.setattr("truthdeck.core.models.hub.find", refuse)
