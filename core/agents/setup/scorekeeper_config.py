"""scorekeeper's backend and gate, in the store's `config.yaml`."""

import json
import os
import re
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import yaml
from scorekeeper.backends import BackendError, OpenAICompatBackend, detect_backend

from truthdeck.core.agents.setup.edits import COMMENT_MARKERS, Edit, with_block
from truthdeck.core.agents.setup.scorekeeper_options import Recording
from truthdeck.core.board.config import read_config
from truthdeck.core.board.yaml_loader import load_config
from truthdeck.core.errors import FileError

CONFIG_FILE = ".scorekeeper/config.yaml"
_REPLACED = "# replaced by truthdeck: "
"""Put before the user's own lines for a key that we set, so that removal can restore them."""


def destination(root: Path, recording: Recording) -> tuple[bool, str]:
    """Whether scorekeeper will have a backend, and a sentence that says where turns go."""
    with tempfile.TemporaryDirectory() as scratch:
        if "backend" in (keys := recording.config()):
            root = Path(scratch)
            (root / CONFIG_FILE).parent.mkdir()
            (root / CONFIG_FILE).write_text(json.dumps(keys))
        try:
            backend = detect_backend(root)
            place = _place(backend)
        except (BackendError, AttributeError, ValueError) as error:
            cause = "it has no model backend" if "no model backend" in str(error) else error
            return False, f"scorekeeper will record nothing: {cause}."
    origin = " (set by SCOREKEEPER_MODEL_URL)" if os.environ.get("SCOREKEEPER_MODEL_URL") else ""
    return True, f"scorekeeper sends each turn of the agent, with your prompt, to {place}{origin}."


def _place(backend: object) -> str:
    if not isinstance(backend, OpenAICompatBackend):
        is_cli = getattr(backend, "name", "") == "claude_cli"
        return "Anthropic, through the `claude` program" if is_cli else "Anthropic's API"
    url = urlsplit(backend.base_url)
    is_local = re.fullmatch(r"localhost|::1|127(\.\d+){3}", url.hostname or "")
    address = f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}"
    return f"{backend.model} at {address}, on {'this' if is_local else 'another'} machine"


def gate_is_off(root: Path) -> bool:
    return read_config(root / CONFIG_FILE, CONFIG_FILE).gate == "off"


def config_edit(root: Path, recording: Recording) -> Edit:
    path, keys = root / CONFIG_FILE, recording.config()

    def change(text: str) -> str:
        present = load_config(text, path)  # scorekeeper would ignore a broken file in silence.
        if not (new := {key: value for key, value in keys.items() if present.get(key) != value}):
            return text
        own = with_block(path, text, COMMENT_MARKERS, "")
        ours = {
            key: value for key, value in present.items() if key not in load_config(own, path)
        } | new
        for key in new:
            # The key's line, and the indented lines below it.
            lines = rf"""(?m)^["']?{key}["']?[ \t]*:.*(?:\n+[ \t#].*)*"""
            own = re.sub(lines, lambda found: re.sub("(?m)^", _REPLACED, found[0]), own)
        body = yaml.safe_dump(ours, sort_keys=False).rstrip()
        changed = with_block(path, own, COMMENT_MARKERS, body)
        try:
            if load_config(changed, path) == present | new:
                return changed
        except FileError:
            pass
        raise FileError(path, f"has an unusual layout; set {' and '.join(new)} in it by hand")

    # The file may hold an API key, so only the summary is shown.
    settings = [f"gate to {recording.gate}"] if recording.gate else []
    settings += [f"backend to {recording.backend}"] if "backend" in keys else []
    return Edit(path, f"set scorekeeper's {' and '.join(settings)}", change, show_diff=False)


def config_removal(root: Path) -> Edit:
    path = root / CONFIG_FILE

    def change(text: str) -> str:
        return re.sub(f"(?m)^{_REPLACED}", "", with_block(path, text, COMMENT_MARKERS, ""))

    return Edit(path, "take back scorekeeper's backend and gate", change, show_diff=False)
