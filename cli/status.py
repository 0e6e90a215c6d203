"""`truthdeck status`: what needs attention, and whether an agent is guarded."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING

import click

from truthdeck.cli import status_cache
from truthdeck.cli.output import current_project, json_option, say, say_json, say_scope, styled
from truthdeck.core.text import counted, one_line

if TYPE_CHECKING:
    from truthdeck.core.workspace.attention import Concern
    from truthdeck.core.workspace.snapshot import Snapshot

_ITEMS_SHOWN = 3
_LINE_WIDTH = 60
_NOTHING_FOUND = "no registry or store"


@click.command()
@click.option("--line", is_flag=True, help="One short line, for a tmux status bar.")
@json_option
def status(line: bool, as_json: bool) -> None:
    """Show what needs attention. To fail a build, use `truths check` and `board --check`."""
    from truthdeck.core.workspace.attention import attention_scope, concerns
    from truthdeck.core.workspace.snapshot import take_snapshot
    from truthdeck.core.workspace.status_inputs import input_paths

    started, project = time.time_ns(), current_project()
    snapshot = take_snapshot(project)
    snapshot = replace(snapshot, health=project.health(snapshot.library))
    found = concerns(snapshot, snapshot.all_problems)
    scope = attention_scope(snapshot, found)
    if as_json:
        body = {"attention": [c.to_json() for c in found], "guard": snapshot.protection.to_json()}
        say_json(body, scope, snapshot.all_problems)
    elif line:
        say(text := _one_line(snapshot, found))
        paths = map(str, input_paths(project, snapshot))
        status_cache.save(str(project.start), text, paths, started)
    else:
        _say_summary(snapshot, found)
        say_scope(replace(scope, shown=sum(min(len(c.items), _ITEMS_SHOWN) for c in found)))


def _one_line(snapshot: Snapshot, found: list[Concern]) -> str:
    """Counts only: tmux would expand a `#` in anyone's text."""
    if not (found or _has_any(snapshot)):
        return f"○ {_NOTHING_FOUND}"
    guard = snapshot.protection.brief
    if not found:
        return f"✓ {_holdings(snapshot)}  {guard}"
    for worded in range(len(found), -1, -1):
        line = "  ".join([*(str(c) if i < worded else c.brief for i, c in enumerate(found)), guard])
        if len(line) <= _LINE_WIDTH:
            break
    return line


def _say_summary(snapshot: Snapshot, found: list[Concern]) -> None:
    say(styled(snapshot.root.name, bold=True), f": {_holdings(snapshot)}")
    for concern in found:
        heading = styled(str(concern), "red" if concern.urgent else "yellow", bold=True)
        say(heading, styled(f"  (truthdeck {concern.command})", dim=True))
        for item in concern.items[:_ITEMS_SHOWN]:
            say("    ", one_line(item))
        if len(concern.items) > _ITEMS_SHOWN:
            say(f"    and {len(concern.items) - _ITEMS_SHOWN:,} more")
    if not _has_any(snapshot):
        say(f"○ Found {_NOTHING_FOUND} here. `truthdeck truths import` makes truths of your rules,")
        say("  `truthdeck truths init` starts a registry, and `truthdeck demo` shows a sample.")
    elif not found:
        say(styled("✓ Nothing needs attention.", "green"))
    _say_protection(snapshot)


def _say_protection(snapshot: Snapshot) -> None:
    state = snapshot.protection
    heading = f"{state.sign.glyph} {state.sign.word.capitalize()}"
    if state.gaps:
        say(styled(heading, "yellow", bold=True))
        for gap in state.gaps:
            say("    ", one_line(f"{gap.text}. {gap.remedy}"))
    else:
        say(styled(heading, "green", bold=True), f": {state.summary}")
    if tally := snapshot.activity.tally():
        say(f"Latest session: {tally}", styled("  (truthdeck activity)", dim=True))


def _has_any(snapshot: Snapshot) -> bool:
    return bool(snapshot.library.registries or snapshot.board.stores)


def _holdings(snapshot: Snapshot) -> str:
    truths = counted(len(snapshot.library.truths), "truth")
    return f"{truths}, {counted(len(snapshot.board.commitments), 'commitment')}"
