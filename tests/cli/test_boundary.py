"""A cloned repository cannot make truthdeck write or print outside the project."""

import os
import pty
import subprocess

import pytest
from board_stores import Agent
from measuring import TRUTHDECK

REGISTRY = "statements:\n  - {id: GT-A-001, status: tentative, statement: Water is wet.}\n"


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "notes.md").write_text("hunter2\n")
    (folder / "facts.yaml").write_text(REGISTRY)
    return folder


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("link", "target", "command"),
    [
        ("GROUND_TRUTHS.md", "new/deep/file.md", "sync"),
        ("GROUND_TRUTHS.md", "notes.md", "sync --force"),
        ("GROUND_TRUTHS.md", "new/deep/file.md", "setup --yes"),
        ("AGENTS.md", "notes.md", "setup --yes"),
        (".mcp.json", "new/servers.json", "setup --yes"),
        (".claude", "new", "setup --yes --hooks --permissions"),
        (".scorekeeper", ".", "setup --yes --gate block"),
        ("ground_truths.yaml", "facts.yaml", "sync"),
        ("ground_truths.yaml", "facts.yaml", "truths add Fire"),
        ("ground_truths.yaml", "facts.yaml", "truths verify GT-A-001 --by me"),
        ("ground_truths.yaml", "new/facts.yaml", "truths init"),
    ],
)
def test_no_writer_follows_a_link_out(root, write, run, outside, link, target, command):
    if link != "ground_truths.yaml":
        write("ground_truths.yaml", REGISTRY)
    (root / link).symlink_to(outside / target)
    before = contents(outside)
    done = run(*command.split())
    assert (done.code, contents(outside)) == (2, before)
    assert f"outside the project, to {outside / target}" in done.err
    assert "hunter2" not in done.out


def test_a_board_write_follows_no_link_out(root, run, outside):
    Agent(root).drifts()
    log = root / ".scorekeeper/log.jsonl"
    log.symlink_to(log.rename(outside / "log.jsonl"))
    before = contents(outside)
    done = run("board", "assert", "Indent with tabs", "--yes")
    assert (done.code, contents(outside)) == (2, before)
    assert str(outside / "log.jsonl") in done.err


def test_gits_own_folder_counts_as_outside(root, write, run):
    hook = write(".git/hooks/pre-commit", "#!/bin/sh\n")
    (root / "AGENTS.md").symlink_to(hook)
    assert (run("setup", "--yes").code, hook.read_text()) == (2, "#!/bin/sh\n")


def test_a_link_within_the_project_keeps_working(root, write, run):
    write("ground_truths.yaml", REGISTRY)
    shared = write("docs/agents.md", "Ours.\n")
    for name in ("AGENTS.md", "CLAUDE.md"):
        (root / name).symlink_to("docs/agents.md")
    assert run("setup", "--yes").code == 0
    assert shared.read_text().count("@GROUND_TRUTHS.md") == 1
    assert (root / "AGENTS.md").is_symlink()


def test_only_the_users_own_settings_give_consent(write, run, outside, user_home):
    consent = f'[files]\nallow_outside = ["{outside}"]\n'
    write("truthdeck.toml", f'[truths]\nregistries = ["../outside/facts.yaml"]\n{consent}')
    assert "a project cannot set this" in run("sync").err
    assert not (outside / "facts.md").exists()
    (user_home / "settings.toml").write_text(consent)
    run("sync")
    assert "Water is wet" in (outside / "facts.md").read_text()


@pytest.mark.parametrize(("answer", "written"), [(b"y\n", True), (b"\n", False)])
def test_a_terminal_asks_with_the_real_path(root, write, outside, answer, written):
    write("ground_truths.yaml", REGISTRY)
    (root / "GROUND_TRUTHS.md").symlink_to(outside / "truths.md")
    ours, theirs = pty.openpty()
    os.write(ours, answer)
    subprocess.run([*TRUTHDECK, "sync"], cwd=root, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    with open(ours, "rb", buffering=0) as screen:
        assert f"{outside}/truths.md is outside".encode() in screen.read(4096)
    assert (outside / "truths.md").exists() == written


def test_context_prints_no_outside_or_secret_file(root, write, run, outside):
    write("docs/ours.md", "Welcome\n")
    write(".env", "KEY=hunter2\n")
    (root / "docs/theirs.md").symlink_to(outside / "notes.md")
    (root / "docs/env.md").symlink_to("../.env")
    write("agent.yaml", "context_composition:\n  domain_knowledge: [docs, ../outside]\n")
    done = run("context", "agent.yaml")
    assert (done.code, "Welcome" in done.out, "hunter2" in done.out) == (1, True, False)
    assert "skipped 2 outside the project, 1 withheld from agents" in done.out
    assert "facts.yaml" not in done.out


def test_a_subfolder_gets_the_projects_truths_and_settings(root, write, run):
    write("ground_truths.yaml", REGISTRY.replace("}", ", evidence: [gone.py]}"))
    write("truthdeck.toml", "")
    write("src/agent.yaml", "context_composition:\n  domain_knowledge: [ground_truths.yaml]\n")
    done = run("truths", "check", cwd=root / "src")
    assert (done.code, "gone.py is broken" in done.out) == (1, True)
    assert run("context", "agent.yaml", cwd=root / "src").code == 0


def test_a_private_table_that_is_listed_as_a_registry_is_not_rendered(root, write, run):
    write("bank.json", '{"statements": [{"id": "1", "status": "current", "statement": "Paid 5"}]}')
    write("truthdeck.toml", '[truths]\nregistries = ["bank.json"]\n[[data]]\npath = "bank.json"\n')
    assert "bank.json: is a private table" in run("sync").err
    run("setup", "--yes")
    assert not (root / "bank.md").exists()
