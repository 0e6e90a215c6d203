"""Where user state is kept. Hooks import this on every call, so it imports almost nothing."""

import os
import sys


def home_folder() -> str:
    """The folder of all user state: settings, themes, models, history, agents' activity."""
    if moved := os.environ.get("TRUTHDECK_HOME"):
        return os.path.abspath(os.path.expanduser(moved))
    usual = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    data = os.environ.get("XDG_DATA_HOME", "").strip() or os.path.expanduser(usual)
    return os.path.join(data, "truthdeck")
