import pytest
from programs import needs
from search_setting import isolate_git

from truthdeck.core.search.request import Request
from truthdeck.core.search.run import search
from truthdeck.core.settings import SearchSettings


@pytest.fixture(autouse=True)
def plain_git(monkeypatch, user_home):
    isolate_git(monkeypatch, user_home)


@pytest.fixture(params=["ripgrep", "builtin"])
def settings(request):
    if request.param == "ripgrep":
        needs("rg")
    return SearchSettings(engine=request.param, timeout_seconds=200, probe_seconds=200)


@pytest.fixture
def find(root, settings):
    """Search with each engine in turn. Every lead must get the very hits that it promises."""

    def find(pattern, *paths, **fields):
        result = search(root, Request(pattern, paths, **fields), settings)
        for lead in result.elsewhere:
            got = search(root, lead.request, settings)
            assert got.scope.hits >= lead.hits
            assert set(lead.paths) <= {hit.path for hit in got.hits}
        return result

    return find
