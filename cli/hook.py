"""`truthdeck hook`. Agents run it around every tool call, so it does not import click."""

import json
import os
import sys

from truthdeck.core.hooks.hook_settings import EVENTS
from truthdeck.core.hooks.respond import respond


def run(arguments: list[str]) -> None:
    """Answer the event on standard input, and exit 0: any other code could stop the agent."""
    if "-h" in arguments or "--help" in arguments:
        from truthdeck.cli.commands import truthdeck

        truthdeck(["hook", "--help"], prog_name="truthdeck")
    agent = "=".join(arguments).removeprefix("--agent=") or "claude"
    try:
        if agent not in EVENTS:
            print(f"usage: truthdeck hook [--agent {'|'.join(EVENTS)}]", file=sys.stderr)
        elif os.environ.get("TRUTHDECK_IN_SCOREKEEPER"):
            return  # This agent was started by scorekeeper, as its backend.
        elif reply := respond(agent, sys.stdin.buffer):
            print(json.dumps(reply), flush=True)
    finally:
        os._exit(0)  # It does not wait for the threads of a search that ran out of time.
