"""The entry point. It imports almost nothing, because agents run `hook` around every tool call."""

import io
import os
import sys


def main() -> None:
    # pydantic would otherwise look through every installed package for plugins at start-up.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    if sys.argv[1:2] == ["hook"]:
        from truthdeck.cli import hook

        hook.run(sys.argv[2:])
        return
    if sys.argv[1:2] == ["scorekeeper"]:
        from truthdeck.cli import scorekeeper_hook

        sys.exit(scorekeeper_hook.run(sys.argv[2:]))

    try:
        _run_command()
    except Exception as error:
        _fail(error)


def _run_command() -> None:
    sys.stdout = sys.stdout or io.StringIO()  # It is None after `>&-`.
    if sys.argv[-1:] == ["--line"]:
        from truthdeck.cli.status_cache import print_cached

        if print_cached(sys.argv[1:]):
            sys.stdout.flush()
            return

    import atexit
    import gc

    # Imports and redraws make many objects, and by default every 700 would start a collection.
    gc.set_threshold(50_000)
    from truthdeck.cli.commands import truthdeck

    atexit.register(gc.freeze)  # Collecting garbage at exit is a tenth of a quick command.
    if isinstance(sys.stdout, io.TextIOWrapper):  # A legacy locale cannot encode our symbols.
        sys.stdout.reconfigure(errors="replace")
    truthdeck(prog_name="truthdeck", color=False if os.environ.get("NO_COLOR") else None)


def _fail(error: Exception) -> None:
    """Report a failure outside any command, such as `--help` on a full disk."""
    try:
        from truthdeck.core.files.error_log import explain

        print(f"error: {explain(error)}", file=sys.stderr, flush=True)
    finally:
        os._exit(2)  # A normal exit would try the failed output again, and print a traceback.
