"""Count the files that a search would read, before there is a pattern."""

import threading
from pathlib import Path

from truthdeck.core.search.cache import Cache
from truthdeck.core.search.deadline import Budget
from truthdeck.core.search.files.walk import FileWalk
from truthdeck.core.search.markdown.sections import UNIT, only_markdown
from truthdeck.core.search.request import Request
from truthdeck.core.search.result import Result
from truthdeck.core.search.scope_counter import ScopeCounter
from truthdeck.core.settings import SearchSettings


def survey(
    root: Path,
    request: Request,
    settings: SearchSettings,
    *,
    cancel: threading.Event,
    cache: Cache,
) -> Result:
    walk = FileWalk(root, request, cache)
    groups = walk.groups(Budget(settings.timeout_seconds, cancel))
    if request.sections:
        return ScopeCounter(walk, request, UNIT).survey(only_markdown(groups, walk))
    return ScopeCounter(walk, request).survey(groups)
