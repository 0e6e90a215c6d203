"""`truthdeck scorekeeper hook EVENT`: run a hook of the scorekeeper that is installed with us."""

import io
import json
import os
import sys
from contextlib import suppress

from truthdeck.core.boundary.root import find_root

_NESTED = "TRUTHDECK_IN_SCOREKEEPER"


def run(arguments: list[str]) -> int:
    # scorekeeper's `claude -p` backend starts an agent, whose own hooks would start another.
    if os.environ.get(_NESTED):
        return 0
    os.environ[_NESTED] = "1"
    if arguments[:1] == ["hook"]:
        sys.stdin = io.StringIO(_from_store_folder(sys.stdin.buffer.read()))

    from scorekeeper.cli import main

    return main(arguments)


def _from_store_folder(raw: bytes) -> str:
    """The event with its `cwd` moved up to the nearest store, or else to the project folder.

    scorekeeper never looks upward. After an agent's `cd` it would guard nothing, start a second
    store, and send the turn to another backend than the one that the user chose.
    """
    with suppress(ValueError, TypeError, AttributeError, OSError):
        event = json.loads(raw)
        folder = os.path.realpath(event.get("cwd") or ".")
        # Claude Code names the folder where it started, which an agent can leave.
        root = find_root(os.environ.get("CLAUDE_PROJECT_DIR") or folder)
        while not os.path.isdir(os.path.join(folder, ".scorekeeper")) and _is_below(folder, root):
            folder = os.path.dirname(folder)
        return json.dumps({**event, "cwd": folder if _is_below(folder, root) else root})
    return "{}"


def _is_below(folder: str, root: str) -> bool:
    return folder != root and os.path.commonpath([folder, root]) == root
