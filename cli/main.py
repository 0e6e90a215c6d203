"""The entry point. It imports almost nothing, because agents run `hook` around every tool call."""

import os
import sys


def main() -> None:
    # pydantic would otherwise look through every installed package for plugins at start-up.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if sys.argv[1:2] == ["hook"]:
        from truthdeck.cli import hook

        hook.run(sys.argv[2:])
        return

    import atexit
    import gc
    import io

    from truthdeck.cli.commands import truthdeck

    atexit.register(gc.freeze)  # Collecting garbage at exit is a tenth of a quick command.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A legacy locale cannot encode our symbols.
        sys.stdout.reconfigure(errors="replace")
    truthdeck(prog_name="truthdeck", color=False if os.environ.get("NO_COLOR") else None)
