"""`truthdeck setup`: connect agents to this project, or disconnect them."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from truthdeck.cli.output import current_project, finish, say, say_error, styled
from truthdeck.cli.sync import ask_consent
from truthdeck.core.agent_config.agents import AGENTS
from truthdeck.core.agent_config.installed_hooks import installed_hooks
from truthdeck.core.agents.setup.scorekeeper_options import BACKENDS, GATES, LOCAL_URL, Recording
from truthdeck.core.text import counted

if TYPE_CHECKING:
    from truthdeck.core.agents.setup.installer import Plan

_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Write without asking.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option(
    "--hooks/--no-hooks",
    default=None,
    help="Also install truthdeck's and scorekeeper's hooks.  [default: ask]",
)
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(list(AGENTS), case_sensitive=False),
    help="Only this agent. Repeatable.  [default: Claude Code and those found in the project]",
)
@click.option(
    "--backend",
    type=click.Choice(list(BACKENDS)),
    help="Where scorekeeper sends the agent's turns; `none` leaves it out. Implies --hooks.",
)
@click.option("--backend-url", default="", metavar="URL", help=f"[default: {LOCAL_URL}]")
@click.option("--backend-model", default="", metavar="NAME", help="The backend's model.")
@click.option(
    "--gate",
    type=click.Choice(list(GATES)),
    help="Whether scorekeeper denies edits that go against a commitment. Implies --hooks.",
)
@click.option(
    "--permissions/--no-permissions",
    default=None,
    help="Also deny Claude Code the commands that record your decisions.  [default: ask]",
)
@click.option("--remove", is_flag=True, help="Take out what setup added; with --hooks, only those.")
def setup(
    yes: bool,
    dry_run: bool,
    hooks: bool | None,
    agents: tuple[str, ...],
    backend: str | None,
    backend_url: str,
    backend_model: str,
    gate: str | None,
    permissions: bool | None,
    remove: bool,
) -> None:
    """Connect agents: the truths, the MCP server and the hooks. Safe to repeat."""
    from truthdeck.core.agents.setup.installer import plan_removal, plan_setup

    project = current_project()
    asking = sys.stdin.isatty() and not (yes or dry_run)
    if project.start != project.root:
        say(f"The project is {project.root}.")
    consent = None if dry_run else ask_consent
    if remove:
        plan = plan_removal(project, agents=agents, only_hooks=bool(hooks), consent=consent)
        _carry_out(plan, yes, dry_run, asking, "Found nothing of truthdeck's to remove.")
        finish(True)
    backend = backend or ("local" if backend_url else None)
    if backend_url and backend != "local":
        raise click.UsageError("--backend-url goes with --backend local")
    if backend_model and backend in (None, "auto", "none"):
        raise click.UsageError("--backend-model needs --backend local, claude or anthropic")
    has_hooks = bool(installed_hooks(project.root).agents)
    if hooks is None:
        question = "Install hooks, so that edits are checked and the board records?"
        hooks = bool(backend or gate) or (asking and (has_hooks or click.confirm(question, True)))
    recording = Recording(backend or "auto", backend_url, backend_model, gate or "")
    with_claude = not agents or "claude" in agents
    if hooks and asking and with_claude:
        recording = _ask_recording(project.root, recording, has_backend=bool(backend))
    if permissions is None and with_claude:
        permissions = _ask_permissions(project.root) if asking else None
    plan = plan_setup(
        project,
        agents=agents,
        hooks=recording if hooks else None,
        permissions=bool(permissions),
        consent=consent,
    )
    if not (hooks or has_hooks):
        plan.notes.append("No hooks: `truthdeck setup --hooks` checks edits and fills the board.")
    if permissions is None and with_claude and not _has_deny_rules(project.root):
        plan.notes.append("`truthdeck setup --permissions` keeps agents from deciding for you.")
    _carry_out(plan, yes, dry_run, asking, "The agent's files are up to date.")


def _ask_recording(root: Path, given: Recording, *, has_backend: bool) -> Recording:
    """Ask about whatever neither the flags nor an earlier set-up have settled."""
    from scorekeeper.backends.openai_compat import DEFAULT_MODEL

    from truthdeck.core.agents.setup.scorekeeper_config import destination, gate_is_off

    backend, url, model = given.backend, given.url, given.model
    works, sentence = destination(root, given)
    if not (has_backend or (works and installed_hooks(root).scorekeeper)):
        say("\nscorekeeper records commitments by sending each of the agent's turns to a model.")
        say(styled(f"With `auto`, {sentence}", dim=True))
        backend = _choose("Backend", BACKENDS, "auto" if works else "local")
    if backend == "local":
        url = url or click.prompt("The server's address", LOCAL_URL)
        model = model or click.prompt("The model", DEFAULT_MODEL)
    if backend == "none" or given.gate or not gate_is_off(root):
        return Recording(backend, url, model, given.gate)
    say("\nWhat should scorekeeper's gate do?")
    return Recording(backend, url, model, _choose("Gate", GATES, "block"))


def _choose(title: str, choices: Mapping[str, str], default: str) -> str:
    for name, meaning in choices.items():
        say("  ", styled(name.ljust(10), "cyan"), meaning)
    return str(click.prompt(title, default, type=click.Choice(list(choices)), show_choices=False))


def _has_deny_rules(root: Path) -> bool:
    from truthdeck.core.agents.setup.agent_settings import permissions_edit
    from truthdeck.core.agents.setup.installer import Plan

    plan = Plan(root)
    plan.add([permissions_edit(root)], None)
    return not plan.changes


def _ask_permissions(root: Path) -> bool:
    if _has_deny_rules(root):
        return False
    say("\nAn agent with a shell can run commands that record your decisions: `board resolve`, ...")
    return click.confirm("Deny them to Claude Code?", default=True)


def _carry_out(plan: Plan, yes: bool, dry_run: bool, asking: bool, if_no_change: str) -> None:
    _preview(plan)
    known, declined = len(plan.problems), False
    if not (plan.changes or plan.problems):
        say(if_no_change)
    if dry_run or (plan.changes and not (yes or (asking and click.confirm("Write these?", True)))):
        declined = bool(plan.changes) and not dry_run
        if plan.changes:
            say("Nothing was written. Run it again with --yes to write it.")
    elif yes or asking:
        for change in plan.apply():
            say(f"{'Wrote' if (plan.root / change.path).exists() else 'Removed'} {change.path}")
    for problem in plan.problems[known:]:
        say_error(str(problem))
    if plan.problems:
        raise click.exceptions.Exit(2)
    if declined:
        finish(False)


def _preview(plan: Plan) -> None:
    for change in plan.changes:
        say(styled(f"+++ {change.path}", bold=True), styled(f"  ({change.summary})", dim=True))
        for line in change.diff:
            say(styled(line, _DIFF_COLOURS.get(line[0])))
    if plan.changes:
        paths = ", ".join(change.path for change in plan.changes)
        say("\n", styled(f"{counted(len(plan.changes), 'file')} to change: ", bold=True), paths)
    for note in plan.notes:
        say(note)
    for warning in plan.warnings:
        say(styled(f"▲ {warning}", "yellow"))
    for problem in plan.problems:
        say_error(f"{problem} (left as it is)")
