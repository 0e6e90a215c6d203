import json
from fnmatch import fnmatchcase

import pytest

from truthdeck.cli.main import truthdeck
from truthdeck.core.agents.setup import USERS_COMMANDS

REGISTRY = "statements:\n  - {id: GT-A-001, status: current, statement: Water is wet.}\n"
SERVERS = '{\r\n\t"mcpServers": {\r\n\t\t"other": {"command": "x", "args": ["é"]}\r\n\t}\r\n}\r\n'


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("flags", "code"), [([], 1), (["--dry-run"], 0), (["--dry-run", "-y"], 0)])
def test_it_only_previews_until_told(root, write, run, flags, code):
    write("ground_truths.yaml", REGISTRY)
    before = contents(root)
    done = run("setup", *flags)
    assert '+    "truthdeck": {' in done.out
    assert "+- @GROUND_TRUTHS.md" in done.out
    assert (done.code, contents(root)) == (code, before)


def test_it_keeps_all_else_and_is_safe_to_repeat(root, write, run):
    write("ground_truths.yaml", REGISTRY)
    write(".mcp.json", SERVERS)
    write("CLAUDE.md", "\ufeff# Ours\r\n\r\nKeep this.")
    assert run("setup", "--yes").code == 0

    servers = (root / ".mcp.json").read_bytes().decode()
    assert servers.startswith(SERVERS[: SERVERS.index("]}") + 2] + ',\r\n\t\t"truthdeck"')
    assert json.loads(servers)["mcpServers"]["truthdeck"]["args"][-1] == "mcp"
    instructions = (root / "CLAUDE.md").read_bytes().decode()
    assert instructions.startswith("\ufeff# Ours\r\n\r\nKeep this.\r\n\r\n<!-- truthdeck:begin")
    assert "- @GROUND_TRUTHS.md\r\n" in instructions
    assert "Water is wet. (GT-A-001)" in (root / "GROUND_TRUTHS.md").read_text()
    assert not (root / "AGENTS.md").exists()
    assert not (root / ".claude").exists()

    before = contents(root)
    assert "up to date" in run("setup", "--yes").out
    assert contents(root) == before


def test_the_block_follows_the_registries(root, write, run):
    run("setup", "--yes")
    write("AGENTS.md", (root / "AGENTS.md").read_text() + "After.\n")
    write("registries/pay.yaml", REGISTRY)
    run("setup", "--yes")
    text = (root / "AGENTS.md").read_text()
    assert (text.count("truthdeck:begin"), text.count("@registries/pay.md")) == (1, 1)
    assert text.endswith("<!-- truthdeck:end -->\nAfter.\n")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".mcp.json", '{\n  "mcpServers": {,}\n}', ".mcp.json:2: invalid JSON"),
        ("AGENTS.md", "a\n<!-- truthdeck:begin -->\nMine.\n", "AGENTS.md:2: needs one"),
    ],
)
def test_a_file_that_it_cannot_edit_safely_stops_every_write(
    root, write, run, name, content, cause
):
    write(name, content)
    before = contents(root)
    done = run("setup", "--yes")
    assert (done.code, contents(root)) == (2, before)
    assert cause in done.err


def test_permission_rules_deny_what_speaks_as_the_user(root, write, run):
    write(".claude/settings.json", '{"permissions": {"deny": ["Read(.env)"]}, "model": "m"}')
    run("setup", "--yes", "--permissions")
    settings = json.loads((root / ".claude/settings.json").read_text())
    assert (settings["model"], settings["permissions"]["deny"][0]) == ("m", "Read(.env)")

    def denied(command):
        return any(fnmatchcase(f"Bash({command})", r) for r in settings["permissions"]["deny"])

    assert denied("truthdeck board resolve --keep c-1")
    assert denied(".venv/bin/truthdeck -C . truths verify GT-A-001")
    assert not denied("truthdeck truths search verify")
    assert not denied("truthdeck board --json")
    for group, commands in USERS_COMMANDS.items():
        assert set(commands) <= set(truthdeck.get_command(None, group).list_commands(None))
