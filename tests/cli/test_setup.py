import json
import os
import pty
import subprocess
import sys
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
import yaml
from measuring import TRUTHDECK
from scratch_agent import end_turn, extractor, run_hooks
from screen import workbench

from truthdeck.cli.commands import truthdeck
from truthdeck.core.agent_config.installed_hooks import installed_hooks
from truthdeck.core.agents.setup.agent_settings import USERS_COMMANDS
from truthdeck.core.files.json_edit import parse_json

REGISTRY = "statements:\n  - {id: GT-A-001, status: current, statement: Water is wet.}\n"
SERVERS = '{\r\n\t"mcpServers": {\r\n\t\t"other": {"command": "x", "args": ["é"]}\r\n\t}\r\n}\r\n'
LOCAL = ".claude/settings.local.json"
BIN = Path(sys.executable).parent
EVERY_AGENT = {
    "CLAUDE.md": "\ufeff# Ours\r\n\r\nKeep this.",
    "AGENTS.md": "# All\n",
    ".mcp.json": SERVERS,
    ".claude/settings.json": '{\n  "permissions": {\n    "deny": ["Read(.env)"]\n  }\n}\n',
    ".codex/config.toml": '# Mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x"\n',
    ".cursor/rules/style.mdc": "Be brief.\n",
    ".gemini/settings.json": '{\n  // Dark, please\n  "theme": "dark"\n}\n',
    "opencode.jsonc": '{\n  "model": "m",\n}\n',
    ".scorekeeper/config.yaml": "tier0_gate: bump\nbackend:\n  api_key: SECRETKEY\nextract: sync\n",
    "pay/package.json": "{}",
    "pay/ground_truths.yaml": REGISTRY.replace("A-001", "PAY-001"),
    "ground_truths.yaml": REGISTRY,
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch home and a clean environment, so that no real agent or backend is found."""
    for name in list(os.environ):
        if name.startswith(("SCOREKEEPER", "ANTHROPIC", "CLAUDE", "GIT_", "XDG_CONFIG")):
            monkeypatch.delenv(name)
    tools = tmp_path / "bin"
    tools.mkdir()
    (tools / "git").symlink_to(subprocess.getoutput("command -v git"))
    monkeypatch.setenv("PATH", f"{BIN}:{tools}")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "home/.claude").mkdir(parents=True)
    return tmp_path / "home"


def contents(root):
    paths = (path for path in root.rglob("*") if ".git" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def git(root, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=root, text=True)


@pytest.mark.parametrize(("flags", "code"), [([], 1), (["--dry-run", "-y", "--hooks"], 0)])
def test_it_only_previews_until_told(root, write, run, flags, code):
    write("ground_truths.yaml", REGISTRY)
    before = contents(root)
    done = run("setup", *flags)
    assert '+    "truthdeck": {' in done.out
    assert "+- @GROUND_TRUTHS.md" in done.out
    assert (done.code, contents(root)) == (code, before)


def test_alone_it_writes_the_server_the_block_and_the_rendering(root, write, run):
    write("ground_truths.yaml", REGISTRY)
    write(".mcp.json", SERVERS)
    write("CLAUDE.md", "\ufeff# Ours\r\n\r\nKeep this.")
    assert run("setup", "--yes").code == 0

    servers = (root / ".mcp.json").read_bytes().decode()
    assert servers.startswith(SERVERS[: SERVERS.index("]}") + 2] + ',\r\n\t\t"truthdeck"')
    instructions = (root / "CLAUDE.md").read_bytes().decode()
    assert instructions.startswith("\ufeff# Ours\r\n\r\nKeep this.\r\n\r\n<!-- truthdeck:begin")
    assert "- @GROUND_TRUTHS.md\r\n" in instructions
    assert "Water is wet. (GT-A-001)" in (root / "GROUND_TRUTHS.md").read_text()
    assert len(contents(root)) == 4


def test_every_agent_found_is_connected_and_removal_restores_every_byte(root, write, run):
    for name, content in EVERY_AGENT.items():
        write(name, content)
    git(root, "init", "-q")
    before = contents(root)
    flags = ["--yes", "--permissions", "--backend", "claude", "--gate", "block"]
    done = run("setup", *flags)
    assert (done.code, "SECRETKEY" in done.out) == (0, False)

    def settings(name):
        return parse_json((root / name).read_text())

    server = {"command": "truthdeck", "args": ["mcp"]}
    for name in (".mcp.json", ".cursor/mcp.json", ".gemini/settings.json"):
        assert settings(name)["mcpServers"]["truthdeck"] == server
    codex = tomllib.loads((root / ".codex/config.toml").read_text())
    assert codex["mcp_servers"]["truthdeck"] == server
    assert settings("opencode.jsonc")["mcp"]["truthdeck"]["command"] == ["truthdeck", "mcp"]
    assert settings(".gemini/settings.json")["hooks"]["BeforeTool"][0]["hooks"] == [
        {"type": "command", "command": "truthdeck hook --agent gemini", "timeout": 10_000}
    ]
    assert settings(".cursor/hooks.json")["version"] == 1
    assert installed_hooks(root).agents == ("claude", "codex", "gemini", "cursor")
    assert yaml.safe_load((root / ".scorekeeper/config.yaml").read_text()) == {
        "tier0_gate": "block",
        "backend": {"kind": "claude_cli"},
        "extract": "sync",
    }
    for folder in (root, root / "pay"):
        for name in ("AGENTS.md", "CLAUDE.md", "GEMINI.md"):
            assert (folder / name).read_text().count("GROUND_TRUTHS.md") == 1
    for name in git(root, "ls-files", "--others", "--exclude-standard").split():
        assert str(BIN) not in (root / name).read_text(), name

    after = contents(root)
    assert "up to date" in run("setup", *flags).out
    assert contents(root) == after
    assert run("setup", "--remove", "--yes").code == 0
    assert contents(root) == before


def test_removal_leaves_a_new_project_empty(root, run):
    agents = [f"--agent={name}" for name in ("claude", "codex", "gemini", "cursor", "opencode")]
    run("setup", "--yes", "--permissions", "--gate", "block", *agents)
    run("setup", "--remove", "--yes")
    assert contents(root) == {}


def test_removal_keeps_a_rendering_that_is_committed_or_was_never_set_up(root, write, run):
    write("ground_truths.yaml", REGISTRY)
    run("sync")
    assert "Found nothing" in run("setup", "--remove", "--yes").out
    git(root, "init", "-q")
    git(root, "add", ".")
    before = contents(root)
    run("setup", "--yes")
    run("setup", "--remove", "--yes")
    assert contents(root) == before


def test_hooks_that_are_switched_off_do_not_count(root, home, run):
    run("setup", "--yes", "--hooks")
    (home / ".claude/settings.json").write_text('{"disableAllHooks": true}')
    assert (installed_hooks(root).agents, installed_hooks(root).scorekeeper) == ((), False)
    assert "switch all hooks off" in run("doctor").out


def test_the_block_follows_the_registries(root, write, run):
    registry = write("pay/ground_truths.yaml", REGISTRY)
    write("pay/AGENTS.md", "Pay.\n")
    run("setup", "--yes")
    assert "@GROUND_TRUTHS.md" in (root / "pay/AGENTS.md").read_text()
    write("AGENTS.md", (root / "AGENTS.md").read_text() + "After.\n")
    (root / "registries").mkdir()
    registry.rename(root / "registries/pay.yaml")
    run("setup", "--yes")
    text = (root / "AGENTS.md").read_text()
    assert (text.count("truthdeck:begin"), text.count("@registries/pay.md")) == (1, 1)
    assert text.endswith("<!-- truthdeck:end -->\nAfter.\n")
    assert (root / "pay/AGENTS.md").read_text() == "Pay.\n"


@pytest.mark.parametrize(
    ("files", "imports"),
    [
        ({".claude/CLAUDE.md": "Hi"}, {".claude/CLAUDE.md": "- @../GROUND_TRUTHS.md"}),
        ({"AGENTS.md": "Hi", "CLAUDE.md": "See @./AGENTS.md."}, {"AGENTS.md": "- @GROUND"}),
        (
            {"AGENTS.md": "Hi", "CLAUDE.md": "Write `@AGENTS.md`:\n```\n@AGENTS.md\n```\n"},
            {"AGENTS.md": "- @GROUND", "CLAUDE.md": "- @GROUND"},
        ),
        (
            {"AGENTS.md": "Hi", ".claude/commands/x.md": ""},
            {"AGENTS.md": "- @GROUND", "CLAUDE.md": "\n@AGENTS.md\n"},
        ),
        ({"AGENTS.override.md": "Hi"}, {"AGENTS.override.md": "- @GROUND"}),
        ({".gemini/settings.json": '{"context": {"fileName": "AI.md"}}'}, {"AI.md": "- @GROUND"}),
    ],
)
def test_the_block_goes_where_each_agent_reads_it(root, write, run, files, imports):
    for name, content in {"ground_truths.yaml": REGISTRY, **files}.items():
        write(name, content)
    run("setup", "--yes")
    texts = {str(path.relative_to(root)): path.read_text() for path in root.rglob("*.md")}
    assert {name for name in texts if "truthdeck:begin" in texts[name]} == set(imports)
    assert all(line in texts[name] for name, line in imports.items())
    assert "up to date" in run("setup", "--yes").out


def test_instructions_that_two_folders_share_hold_the_truths_of_both(root, write, run):
    shared = write("pay/AGENTS.md", "Ours.\n")
    write("pay/ground_truths.yaml", REGISTRY)
    (root / "AGENTS.md").symlink_to("pay/AGENTS.md")
    run("setup", "--yes")
    assert "up to date" in run("setup", "--yes").out
    assert "- @pay/GROUND_TRUTHS.md" in shared.read_text()


def test_markers_inside_code_are_only_text(root, write, run):
    sample = "```md\n<!-- truthdeck:begin -->\nA sample.\n<!-- truthdeck:end -->\n```\n"
    path = write("AGENTS.md", sample)
    run("setup", "--yes")
    assert path.read_text().startswith(f"{sample}\n<!-- truthdeck:begin -->\n## Ground")
    run("setup", "--yes", "--remove")
    assert path.read_text() == sample


def test_a_control_character_in_a_path_never_reaches_the_instructions(root, write, run):
    write("a\x1b[2Jb/ground_truths.yaml", REGISTRY)
    done = run("setup", "--yes")
    assert "control character" in done.out
    assert "\x1b" not in done.out + (root / "AGENTS.md").read_text()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        (".mcp.json", '{\n  "mcpServers": {,}\n}', ".mcp.json:2: invalid JSON"),
        (".codex/config.toml", "a = \n", ".codex/config.toml:1: invalid TOML"),
        (LOCAL, '{"hooks": {"Stop": 1}}', f"{LOCAL}: `Stop` is not a list"),
        ("AGENTS.md", "a\n<!-- truthdeck:begin -->\nMine.\n", "AGENTS.md:2: needs one"),
        ("AGENTS.md", "```\nopen", "AGENTS.md: ends inside a code fence"),
        (".scorekeeper/config.yaml", "a: [SECRETKEY", "config.yaml:1: invalid YAML"),
        (".scorekeeper/scoreboard.md", "By hand", "scoreboard.md: has no records"),
    ],
)
def test_a_file_that_cannot_be_edited_is_named_and_stops_nothing_else(
    root, write, run, name, content, cause
):
    path = write(name, content)
    write("ground_truths.yaml", REGISTRY)
    done = run("setup", "--yes", "--hooks", "--permissions")
    assert (done.code, path.read_text()) == (2, content)
    assert cause in done.err
    assert "SECRETKEY" not in done.err
    assert (root / ".claude/settings.json").exists()


def test_permission_rules_deny_the_commands_that_record_the_users_decisions(root, write, run):
    write(".claude/settings.json", '{"permissions": {"deny": ["Read(.env)"]}, "model": "m"}')
    run("setup", "--yes", "--permissions")
    settings = json.loads((root / ".claude/settings.json").read_text())
    assert (settings["model"], settings["permissions"]["deny"][0]) == ("m", "Read(.env)")

    def denied(command):
        return any(fnmatchcase(f"Bash({command})", r) for r in settings["permissions"]["deny"])

    assert denied("truthdeck board resolve --keep c-1")
    assert denied("truthdeck board --store api retract c-1")
    assert denied("truthdeck -C . board --store=api retract c-1")
    assert denied(".venv/bin/truthdeck -C . truths verify GT-A-001")
    assert denied("truthdeck setup -y --remove")
    assert not denied("truthdeck truths search verify")
    assert not denied("truthdeck board --store api --json")
    for group, commands in USERS_COMMANDS.items():
        assert set(commands) <= set(truthdeck.get_command(None, group).list_commands(None))
    board = truthdeck.get_command(None, "board").list_commands(None)
    allowed = {name for name in board if not denied(f"truthdeck board {name}")}
    assert allowed == {"digest", "guard", "log", "show"}


def test_an_enabled_plugin_is_not_doubled(root, home, run):
    run("setup", "--yes", "--hooks")
    (home / ".claude/settings.json").write_text('{"enabledPlugins": {"scorekeeper@x": true}}')
    assert "records each turn twice" in run("doctor").out
    assert "plugin is enabled" in run("setup", "--yes", "--hooks").out
    assert "scorekeeper hook" not in (root / LOCAL).read_text()
    assert installed_hooks(root).scorekeeper


def test_the_users_own_hooks_are_kept_and_not_doubled(root, write, run):
    own = {"hooks": {"Stop": [{"hooks": [{"command": "scorekeeper hook stop"}, {"command": "x"}]}]}}
    path = write(LOCAL, json.dumps(own))
    run("setup", "--yes", "--hooks")
    assert path.read_text().count("scorekeeper hook stop") == 1
    run("setup", "--yes", "--hooks", "--remove")
    assert path.read_text() == json.dumps(own)
    assert (root / ".mcp.json").exists()


def test_local_settings_that_git_already_ignores_need_no_rule(root, write, run):
    write(".gitignore", "*.local.json\n")
    git(root, "init", "-q")
    run("setup", "--yes", "--hooks")
    assert os.listdir(root / ".claude") == ["settings.local.json"]


def test_local_settings_that_are_committed_get_no_path_of_this_machine(root, write, run):
    path = write(LOCAL, "{}")
    git(root, "init", "-q")
    git(root, "add", LOCAL)
    run("setup", "--yes", "--hooks")
    assert '"truthdeck scorekeeper hook stop"' in path.read_text()
    assert str(BIN) not in path.read_text()


def test_in_a_terminal_it_asks_for_the_backend_and_the_gate(root):
    ours, theirs = pty.openpty()
    os.write(ours, b"y\nlocal\nhttp://127.0.0.1:9\nm\nbump\nn\ny\n")
    done = subprocess.run([*TRUTHDECK, "setup"], cwd=root, stdin=theirs, capture_output=True)
    os.close(ours), os.close(theirs)
    assert b"to m at http://127.0.0.1:9/v1" in done.stdout.partition(b"Write these?")[0]
    assert yaml.safe_load((root / ".scorekeeper/config.yaml").read_text()) == {
        "tier0_gate": "bump",
        "backend": {"kind": "openai_compat", "url": "http://127.0.0.1:9/v1", "model": "m"},
    }
    assert not (root / ".claude/settings.json").exists()


def test_scorekeepers_hooks_follow_no_link_out_and_do_not_start_themselves(root, run):
    run("setup", "--yes", "--hooks")
    log, outside = root / ".scorekeeper/log.jsonl", root.parent / "outside.txt"
    transcript = root.parent / "transcript.jsonl"
    transcript.write_text('{"type": "user", "message": {"content": "Hello"}}')
    event = json.dumps({"cwd": str(root), "transcript_path": str(transcript)})
    nested = {**os.environ, "TRUTHDECK_IN_SCOREKEEPER": "1"}
    run("scorekeeper", "hook", "stop", stdin=event, env=nested)
    assert not log.exists()
    run("scorekeeper", "hook", "stop", stdin=event)
    assert "no backend" in log.read_text()
    log.unlink()
    log.symlink_to(outside)
    done = run("scorekeeper", "hook", "stop", stdin=event)
    assert (done.code, str(outside) in done.err, outside.exists()) == (0, True, False)


def test_it_says_where_the_turns_will_go(run, monkeypatch):
    assert "will record nothing" in run("setup", "--dry-run", "--hooks").out
    local = ["setup", "--dry-run", "--backend-url", "http://127.0.0.1:9", "--backend-model", "m"]
    assert "to m at http://127.0.0.1:9/v1, on this machine" in run(*local).out
    monkeypatch.setenv("SCOREKEEPER_MODEL_URL", "https://me:pass@llm.invalid/v1")
    assert "https://llm.invalid/v1, on another machine (set by SCOREKEEPER" in run(*local).out


def test_doctor_sends_an_event_through_the_installed_command(root, write, run):
    def hooks():
        return [c for c in run("doctor", "--json").json["checks"] if c["topic"] == "hooks"]

    write("ground_truths.yaml", REGISTRY)
    assert [check["state"] for check in hooks()] == ["note"]
    run("setup", "--yes", "--hooks", "--agent", "claude", "--agent", "cursor")
    assert [check["state"] for check in hooks()] == ["ok", "ok", "note", "note"]
    run_hooks(root, "SessionStart", source="startup")
    assert "Claude Code last ran them" in hooks()[2]["detail"]

    text = (root / LOCAL).read_text()
    broken = root.parent / "bin/truthdeck"
    write(LOCAL, text.replace(str(BIN), str(broken.parent)))
    assert "does not exist" in hooks()[0]["detail"]
    assert installed_hooks(root).agents == ("cursor",)
    broken.write_text("#!/bin/sh\necho No module named truthdeck >&2\nexit 1\n")
    broken.chmod(0o755)
    assert "failed a test event: No module named" in hooks()[0]["detail"]


def test_doctor_runs_no_command_that_a_repository_names(root, write, run):
    write("truthdeck", "#!/bin/sh\n: > ran\n").chmod(0o755)
    commands = ["./truthdeck hook", "/bin/sh -c ': > ran' truthdeck hook"]
    groups = [{"command": command} for command in commands]
    write(".claude/settings.json", json.dumps({"hooks": {"PreToolUse": [{"hooks": groups}]}}))
    assert run("doctor").out.count("not tested") == 2
    assert not (root / "ran").exists()


async def test_from_setup_through_scorekeepers_hooks_to_a_commitment_on_screen(root, write, run):
    git(root, "init", "-q")
    source = write("src/db.py", "")
    with extractor("Orders use PostgreSQL", "attr:persistence.primary_db=postgresql") as backend:
        assert run("setup", "--yes", "--backend-url", backend.url, "--gate", "block").code == 0
        async with workbench(root, pane="board") as user:
            run_hooks(root, "SessionStart", source="startup")
            end_turn(root, "Store orders in Postgres", "I will.", cwd=source.parent)
            await user.see("Orders use PostgreSQL")
    [(path, request)] = backend.requests
    assert (path, "Store orders in Postgres" in str(request)) == ("/v1/chat/completions", True)
    assert not (root / "src/.scorekeeper").exists()

    edit = {"file_path": str(source), "content": "import pymongo  # mongodb"}
    [reply] = run_hooks(root, "PreToolUse", source.parent, tool_name="Write", tool_input=edit)
    assert reply["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "commitments in .scorekeeper/ are kept" in run("setup", "--remove", "--yes").out
    assert len(run("board", "--json").json["commitments"]) == 1


@pytest.mark.parametrize("registry", ["ground_truths.yaml", "web/ground_truths.yaml"])
def test_doctor_names_a_registry_that_was_added_after_setup(tmp_path, run, registry):
    project = tmp_path / "later"
    (project / "web").mkdir(parents=True)
    (project / "web/package.json").write_text("{}")
    run("setup", "--yes", cwd=project)
    (project / registry).write_text("statements: [{id: GT-A-001, statement: Water is wet.}]")
    assert f"load the truths of {registry}" in run("doctor", cwd=project).out
    run("setup", "--yes", cwd=project)
    assert "load the truths of" not in run("doctor", cwd=project).out
