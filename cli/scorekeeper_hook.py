"""`truthdeck scorekeeper hook EVENT`: run a hook of the scorekeeper that is installed with us."""

import io
import json
import os
import sys
from pathlib import Path

from truthdeck.core.boundary.outside import check_store
from truthdeck.core.boundary.root import STORE, find_root
from truthdeck.core.errors import FileError
from truthdeck.core.text import printable

_NESTED = "TRUTHDECK_IN_SCOREKEEPER"


def run(arguments: list[str]) -> int:
    # scorekeeper's `claude -p` backend starts an agent, whose own hooks would start another.
    if os.environ.get(_NESTED):
        return 0
    os.environ[_NESTED] = "1"
    if arguments[:1] == ["hook"]:
        try:
            sys.stdin = io.StringIO(_from_store_folder(sys.stdin.buffer.read()))
        except (FileError, ValueError, TypeError, AttributeError, OSError) as error:
            print(f"scorekeeper was not run: {printable(str(error))}", file=sys.stderr)
            return 0

    from scorekeeper.cli import main

    return main(arguments)


def _from_store_folder(raw: bytes) -> str:
    """The event with its `cwd` moved up to the nearest store, or else to the project folder.

    scorekeeper never looks upward. After an agent's `cd` it would guard nothing, start a second
    store, and send the turn to another backend than the one that the user chose.
    """
    event = json.loads(raw)
    here = Path(os.path.realpath(event.get("cwd") or "."))
    # Claude Code names the folder where it started, which an agent can leave.
    root = Path(find_root(os.environ.get("CLAUDE_PROJECT_DIR") or str(here)))
    inside = (folder for folder in (here, *here.parents) if folder.is_relative_to(root))
    folder = next((folder for folder in inside if (folder / STORE).is_dir()), root)
    check_store(root, folder / STORE)
    return json.dumps({**event, "cwd": str(folder)})
