"""The agents that `setup` knows, and the files that each one reads."""

import os
from pathlib import Path
from typing import NamedTuple


class Agent(NamedTuple):
    """Paths are from the project folder. Where several are listed, the first that exists counts."""

    name: str
    title: str
    signs: tuple[str, ...]
    """Files and folders that show that a project uses this agent."""
    instructions: tuple[str, ...]
    new_instructions: str
    """The file to create where there is none of those."""
    server_files: tuple[str, ...]
    server_key: str = "mcpServers"
    hook_file: str = ""
    """Empty for an agent that has no command hooks."""
    edit_event: str = ""
    """The hook event that can deny an edit."""
    next_step: str = ""
    """What the user must do in the agent before it runs a project's hooks and servers."""


CLAUDE_SHARED, CLAUDE_LOCAL = ".claude/settings.json", ".claude/settings.local.json"
CLAUDE = Agent(
    "claude",
    "Claude Code",
    signs=("CLAUDE.md", ".claude"),
    instructions=("CLAUDE.md", ".claude/CLAUDE.md"),
    new_instructions="CLAUDE.md",
    server_files=(".mcp.json",),
    hook_file=CLAUDE_LOCAL,
    edit_event="PreToolUse",
)
_OTHERS = (
    Agent(
        "codex",
        "Codex",
        signs=(".codex", "AGENTS.override.md"),
        instructions=("AGENTS.override.md", "AGENTS.md"),
        new_instructions="AGENTS.md",
        server_files=(".codex/config.toml",),
        server_key="mcp_servers",
        hook_file=".codex/hooks.json",
        edit_event="PreToolUse",
        next_step="trust this project in Codex, and approve the hooks under /hooks",
    ),
    Agent(
        "gemini",
        "Gemini CLI",
        signs=(".gemini", "GEMINI.md"),
        instructions=("GEMINI.md",),
        new_instructions="GEMINI.md",
        server_files=(".gemini/settings.json",),
        hook_file=".gemini/settings.json",
        edit_event="BeforeTool",
    ),
    Agent(
        "cursor",
        "Cursor",
        signs=(".cursor", ".cursorrules"),
        instructions=("AGENTS.md",),
        new_instructions="AGENTS.md",
        server_files=(".cursor/mcp.json",),
        hook_file=".cursor/hooks.json",
        edit_event="preToolUse",
    ),
    Agent(
        "opencode",
        "OpenCode",
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        instructions=("AGENTS.md", "CLAUDE.md"),
        new_instructions="AGENTS.md",
        server_files=("opencode.json", "opencode.jsonc"),
        server_key="mcp",
    ),
)
AGENTS = {agent.name: agent for agent in (CLAUDE, *_OTHERS)}


def found_agents(root: Path) -> list[Agent]:
    return [a for a in AGENTS.values() if any(os.path.lexists(root / sign) for sign in a.signs)]


def server_file(root: Path, agent: Agent) -> Path:
    paths = [root / name for name in agent.server_files]
    return next(filter(os.path.lexists, paths), paths[0])


def hook_files(root: Path, agent: Agent) -> list[Path]:
    """Every file from which the agent takes hooks. A later one overrides an earlier one."""
    home = Path(os.path.expanduser("~"))
    if agent is CLAUDE:
        user = Path(os.environ.get("CLAUDE_CONFIG_DIR") or home / ".claude") / "settings.json"
        return [user, root / CLAUDE_SHARED, root / CLAUDE_LOCAL]
    return [home / agent.hook_file, root / agent.hook_file] if agent.hook_file else []
