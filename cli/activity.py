"""`truthdeck activity`, and the help of `truthdeck hook`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from truthdeck.cli.output import (
    current_project,
    finish,
    json_option,
    say,
    say_json,
    say_scope,
    styled,
)
from truthdeck.core.activity.activity_writer import KINDS
from truthdeck.core.hooks.hook_settings import EVENTS
from truthdeck.core.text import one_line

if TYPE_CHECKING:
    from truthdeck.core.activity.activity_reader import Event

_COLOURS = {"denied": "red", "stop": "red", "error": "red", "warned": "yellow", "asked": "yellow"}


@click.command()
@click.option("--agent", type=click.Choice(list(EVENTS)), default="claude", show_default=True)
def hook(agent: str) -> None:
    """Answer an agent's hook event from standard input.

    `truthdeck setup --hooks` makes your agents run this. It finds the project from the event's
    `cwd`, and always exits 0.
    """
    from truthdeck.cli.hook import run

    run(["--agent", agent])


@click.command()
@click.option("--session", default="", help="Only the session whose id starts with this.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(list(KINDS)), help="Repeatable.")
@click.option("--limit", type=click.IntRange(1), help="Only the newest N.  [default: 50 as text]")
@click.option("-v", "--verbose", is_flag=True, help="Also print what the agent was told.")
@json_option
def activity(
    session: str, kinds: tuple[str, ...], limit: int | None, verbose: bool, as_json: bool
) -> None:
    """What the hooks saw and said, oldest first."""
    from truthdeck.core.activity.activity_reader import ActivityReader

    recorded = ActivityReader(current_project().root).read()
    found = [
        event
        for event in recorded.events
        if event.session.startswith(session) and (not kinds or event.kind in kinds)
    ]
    shown = found if as_json and not limit else found[-(limit or 50) :]
    scope = recorded.scope(len(found), len(shown))
    if as_json:
        say_json({"events": [event.to_json() for event in shown]}, scope, recorded.problems)
        finish(bool(found))
    for event in shown:
        _say_event(event, verbose)
    if latest := recorded.tally():
        say(f"Latest session: {latest}")
    if not (recorded.events or recorded.alive):
        say("No agent has run a hook here. To install the hooks: truthdeck setup --hooks")
    say_scope(scope, recorded.problems)
    finish(bool(found))


def _say_event(event: Event, verbose: bool) -> None:
    when = f"{event.ts.astimezone():%Y-%m-%d %H:%M}"
    kind = "false zero" if event.false_zero else event.kind
    say(
        styled(f"{when}  {event.agent:6}  {event.session[:8]:8}  ", dim=True),
        styled(f"{kind:10}  ", "yellow" if event.false_zero else _COLOURS.get(kind)),
        styled(f"[{event.worktree}] " if event.worktree else "", "cyan"),
        one_line(event.text),
    )
    for line in event.said.splitlines() if verbose else ():
        say(styled(f"    {line}", dim=True))
