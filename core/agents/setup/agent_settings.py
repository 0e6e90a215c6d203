"""What `setup` puts in agents' settings: the MCP server, hooks and deny rules."""

import os
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from truthdeck.core.agent_config.agents import CLAUDE, CLAUDE_SHARED, Agent, server_file
from truthdeck.core.agent_config.installed_hooks import InstalledHooks, program_of
from truthdeck.core.agents.setup.edits import (
    COMMENT_MARKERS,
    Document,
    Edit,
    drop_if_empty,
    member,
    settings_edit,
    with_block,
)
from truthdeck.core.hooks.hook_settings import EVENTS, TIMEOUT_SECONDS
from truthdeck.core.truths.git import git

USERS_COMMANDS = {
    "board": (
        "resolve", "assert", "supersede", "retract", "challenge",
        "repair", "finish", "propose", "pin",
    ),
    "truths": ("add", "edit", "verify", "promote", "deprecate", "renumber", "undo"),
    "model": ("promote", "rollback"),
}  # fmt: skip
"""The commands that record the user's own decisions, which an agent must not run."""

# Claude Code's event, then scorekeeper's name for it, the tools to match and the time-out.
_SCOREKEEPER_EVENTS = {
    "SessionStart": ("session-start", "", 15),
    "UserPromptSubmit": ("user-prompt-submit", "", 15),
    "PreToolUse": ("pre-tool-use", "Edit|Write|NotebookEdit", 15),
    "PostToolUse": ("post-tool-use", "Edit|Write|NotebookEdit|Bash", 15),
    "Stop": ("stop", "", 180),
    "PreCompact": ("pre-compact", "", 15),
}


class _Handler(NamedTuple):
    event: str
    matcher: str
    command: str
    seconds: int


def own_command() -> list[str]:
    """The command that runs this copy of truthdeck, whatever the PATH."""
    script = Path(sys.executable).with_name("truthdeck")
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "truthdeck.cli"]


def path_remedy() -> str:
    script, *as_module = own_command()
    example = "" if as_module else f", for example with `ln -s {shlex.quote(script)} ~/.local/bin/`"
    return f"put truthdeck on your PATH{example}"


def is_tracked(root: Path, name: str) -> bool:
    return bool(git(root, "ls-files", "--", name))


def server_edit(root: Path, agent: Agent, *, remove: bool = False) -> Edit:
    """These files are shared, so they name the program without its path on this machine."""
    entry: Document = {"command": "truthdeck", "args": ["mcp"]}
    if agent.name == "opencode":
        entry = {"type": "local", "command": ["truthdeck", "mcp"]}

    def update(document: Document) -> None:
        if not remove:
            member(document, agent.server_key, {}).setdefault("truthdeck", entry)
        elif isinstance(servers := document.get(agent.server_key), dict) and "truthdeck" in servers:
            del servers["truthdeck"]
            drop_if_empty(document, agent.server_key)

    summary = f"{'remove' if remove else 'add'} the MCP server for {agent.title}"
    return settings_edit(server_file(root, agent), summary, update)


def permissions_edit(root: Path, *, remove: bool = False) -> Edit:
    # The stars also catch `.venv/bin/truthdeck`, `truthdeck -C DIR` and `board --store DIR`.
    commands = [f"{group} {name}" for group, names in USERS_COMMANDS.items() for name in names]
    commands += [f"board -* {name}" for name in USERS_COMMANDS["board"]]
    commands += ["truths import*--yes", "truths check*--fix", "setup*--remove", "setup*--gate"]
    rules = [f"Bash(*truthdeck* {command}*)" for command in commands]

    def update(document: Document) -> None:
        if remove and not any(rule in str(document.get("permissions")) for rule in rules):
            return
        permissions = member(document, "permissions", {})
        denied = member(permissions, "deny", [])
        if remove:
            denied[:] = [rule for rule in denied if rule not in rules]
            drop_if_empty(permissions, "deny")
            drop_if_empty(document, "permissions")
        else:
            denied += [rule for rule in rules if rule not in denied]

    summary = "remove the deny rules" if remove else "deny the commands that record your decisions"
    return settings_edit(root / CLAUDE_SHARED, summary, update)


def hook_edits(root: Path, agent: Agent, installed: InstalledHooks, record: bool) -> list[Edit]:
    """Install our hooks, and with `record` scorekeeper's. A hook set elsewhere is not doubled."""
    path = root / agent.hook_file
    is_private = agent is CLAUDE and not is_tracked(root, agent.hook_file)
    program = shlex.join(own_command()) if is_private else "truthdeck"
    ours = f"{program} hook" if agent is CLAUDE else f"{program} hook --agent {agent.name}"
    handlers = [
        _Handler(e, tools, ours, TIMEOUT_SECONDS) for e, tools in EVENTS[agent.name].items()
    ]
    if record := record and agent is CLAUDE and not installed.plugin:
        handlers += [
            _Handler(event, tools, f"{program} scorekeeper hook {name}", seconds)
            for event, (name, tools, seconds) in _SCOREKEEPER_EVENTS.items()
        ]
    elsewhere = {
        (hook.event, hook.program)
        for hook in installed.hooks
        if hook.agent == agent.name and hook.runnable
        if hook.file != path or not _is_ours(hook.command)
    }
    groups: dict[str, list[Document]] = {}
    for handler in handlers:
        if (handler.event, program_of(handler.command)) not in elsewhere:
            groups.setdefault(handler.event, []).append(_group(agent, handler))
    whose = "truthdeck's and scorekeeper's" if record else "truthdeck's"
    summary = f"install {whose} hooks for {agent.title}"
    edit = settings_edit(path, summary, lambda document: _set_hooks(document, agent, groups))
    return [_ignore_edit(root), edit] if is_private else [edit]


def hook_removals(root: Path, agent: Agent) -> list[Edit]:
    summary = f"remove the hooks for {agent.title}"
    edit = settings_edit(root / agent.hook_file, summary, lambda doc: _set_hooks(doc, agent, {}))
    return [edit, _ignore_edit(root, remove=True)] if agent is CLAUDE else [edit]


def _group(agent: Agent, handler: _Handler) -> Document:
    matcher = {"matcher": handler.matcher} if handler.matcher else {}
    timeout = handler.seconds * 1000 if agent.name == "gemini" else handler.seconds
    command = {"command": handler.command, "timeout": timeout}
    if agent.name == "cursor":
        return {**command, **matcher}
    return {**matcher, "hooks": [{"type": "command", **command}]}


def _is_ours(command: object) -> bool:
    """Whether `setup` wrote this command. The user's own scorekeeper hooks are left alone."""
    wrapped = ("truthdeck scorekeeper hook", "truthdeck.cli scorekeeper hook")
    unquoted = str(command).replace("'", "")
    return program_of(command) == "truthdeck" or any(each in unquoted for each in wrapped)


def _set_hooks(document: Document, agent: Agent, groups: Mapping[str, Sequence[Document]]) -> None:
    """Make `groups` the only hooks of ours in a settings document."""
    if not groups and not isinstance(document.get("hooks"), dict):
        return
    if groups and agent.name == "cursor":
        document.setdefault("version", 1)
    hooks = member(document, "hooks", {})
    had_hooks = bool(hooks)
    for event in dict.fromkeys([*hooks, *groups]):
        wanted = groups.get(event, ())
        if wanted or (hooks[event] and isinstance(hooks[event], list)):
            present = member(hooks, event, [])
            present[:] = [g for g in present if g in wanted or _keep_without_ours(g)]
            present += [group for group in wanted if group not in present]
            drop_if_empty(hooks, event)
    if had_hooks and not hooks:
        del document["hooks"]
        if list(document) == ["version"]:
            document.clear()


def _keep_without_ours(group: Any) -> bool:
    """Take our handlers out of a group, and say whether anything of it is left."""
    if not isinstance(group, dict):
        return True
    if not (isinstance(handlers := group.get("hooks"), list) and handlers):
        return not _is_ours(group.get("command"))
    handlers[:] = filter(_keep_without_ours, handlers)
    return bool(handlers)


def _ignore_edit(root: Path, *, remove: bool = False) -> Edit:
    """Claude Code has git ignore its local settings only if it creates the file itself."""
    folder, name = os.path.split(CLAUDE.hook_file)
    path = root / folder / ".gitignore"

    def change(text: str) -> str:
        if remove:
            return with_block(path, text, COMMENT_MARKERS, "")
        is_ignored = git(root, "--no-literal-pathspecs", "check-ignore", CLAUDE.hook_file)
        if is_ignored or COMMENT_MARKERS[0] in text:
            return text
        # A new file ignores itself too, so that the hooks leave nothing to commit.
        names = [name] if text else [name, path.name]
        return with_block(path, text, COMMENT_MARKERS, "\n".join(f"/{each}" for each in names))

    return Edit(path, f"{'stop keeping' if remove else 'keep'} {name} out of git", change)
