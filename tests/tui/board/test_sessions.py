"""The pane shows what the hooks do in a session, and whether they guard the agent."""

import os
import sys
import time
from pathlib import Path

import pytest
from board_stores import PINNING_TRUTH, Agent
from hook_events import Agent as Session
from hook_events import git
from screen import workbench

from truthdeck.core.activity.activity_writer import Record

CHECKED_TRUTH = PINNING_TRUTH + "    checks: [{path: app, pattern: pymongo, expect: absent}]\n"


@pytest.fixture(autouse=True)
def project(root, write, tmp_path, monkeypatch):
    """A repository with one truth and no store, and a user with no agent settings."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("CLAUDE_CONFIG_DIR", "ANTHROPIC_API_KEY", "SCOREKEEPER_MODEL_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.defpath}")
    write("ground_truths.yaml", CHECKED_TRUTH)
    write("app/db.py", "import psycopg\n")
    write(".gitignore", "build/\n")
    write("build/made.py", "zephyr = 1\n")
    git(root, "init", "-q")


def breaks_the_truth(folder, session="5b1e4c3a-0001"):
    assert Session(folder, session=session).write("app/new.py", "import pymongo\n")[0] == "deny"


def searches_in_vain(folder, pattern):
    nothing = {"mode": "files_with_matches", "filenames": [], "numFiles": 0}
    assert Session(folder, session="5b1e4c3a-0001").after("Grep", nothing, pattern=pattern)


@pytest.mark.parametrize("size", [(60, 30), (80, 24), (180, 45)])
async def test_a_session_shows_live_with_no_store(root, size):
    async with workbench(root, pane="board", size=size) as user:
        await user.see("No scorekeeper store was found")
        breaks_the_truth(root)
        searches_in_vain(root, "zephyr")
        await user.see("claude 5b1e4c3a", "1 edit denied · 1 empty search · 1 false zero")
        await user.see("FALSE ZERO", "Events (2)")
    assert not (root / ".scorekeeper").exists()


async def test_the_selected_event_is_shown_in_full_on_a_narrow_screen(root):
    breaks_the_truth(root)
    async with workbench(root, pane="board", size=(50, 30)) as user:
        await user.see("DENIED")
        assert not user.sees("Orders are kept in PostgreSQL")
        await user.press("tab")
        await user.see("app/new.py:1 would break", "Orders are kept in PostgreSQL")


async def test_enter_opens_the_truth_or_runs_the_search_again(root):
    breaks_the_truth(root)
    searches_in_vain(root, "zephyr")
    async with workbench(root, pane="board") as user:
        await user.press("tab", "enter")
        await user.see("3 Search]", "zephyr", "build/made.py")
        await user.press("f2", "tab", "home", "enter")
        await user.see("[1 Truths]", "Orders are kept in PostgreSQL")


async def test_an_agent_in_another_worktree_is_labelled_and_not_tallied(root):
    git(root, "add", ".")
    git(root, "commit", "-qm", "Start")
    git(root, "worktree", "add", "-q", "../feature-x")
    searches_in_vain(root, "nowhere")
    async with workbench(root, pane="board") as user:
        breaks_the_truth(root.parent / "feature-x", session="77aa01ff")
        await user.see("[feature-x] claude 77aa01ff 1 edit denied", "This session: 1 empty search ")
        await user.type("/feature-x")
        await user.see("Events (1 of 2)")


async def test_hook_events_and_the_log_share_one_feed_and_one_past(root):
    agent, record = Agent(root), Record(root)
    agent.says("The first claim")
    record.append("novel", "[b]In between\x1b", session="s", said="All of it")
    agent.says("The last claim")
    async with workbench(root, pane="board") as user:
        await user.see("Events (3)")
        feed = user.text.partition("Events")[2]
        assert feed.index("first claim") < feed.index("[b]In between␛") < feed.index("last claim")
        await user.press("tab", "k", "enter")
        await user.see("The agent was told", "All of it")
        await user.press("escape", "[")
        await user.see("REBUILT FROM THE LOG")
        assert not user.sees("In between")


async def test_one_key_installs_the_hooks_and_only_a_sign_of_life_makes_them_green(root):
    async with workbench(root, pane="board") as user:
        await user.see("Not guarded · no hooks are installed", "i previews and installs")
        await user.press("1")
        await user.see("○ no hooks · i on the Board")
        await user.press("2", "i")
        await user.see("no model backend", "Will be written", ".claude/settings.local.json")
        assert not (root / ".claude").exists()
        await user.press("enter", *"local", "enter", *"tiny", "enter")
        await user.see("tiny at http://localhost:11434/v1, on this machine")
        await user.press("enter")
        await user.see("Not guarded · truthdeck's hooks have not run yet")
        Session(root).send("SessionStart", source="startup")
        await user.see("Partly guarded · scorekeeper has logged nothing yet")
        Agent(root).says("The cache is Redis")
        await user.see("● Guarded · hooks ran just now · gate on (block)")
        Record(root).append("error", "the hook ran out of time")
        await user.see("hook failed: the hook ran out of time", "1 guard alarm")


async def test_hooks_that_deny_nothing_or_have_long_been_silent_are_not_green(root, write, run):
    assert run("setup", "--yes", "--hooks", "--backend", "none").code == 0
    Session(root).send("SessionStart", source="startup")
    assert run("status", "--json").json["guard"] == {"guarded": True, "missing": []}
    write("truthdeck.toml", '[hooks]\nedits = "off"\n')
    assert run("status", "--line").out.endswith("◐ not denying\n")
    [mark] = Record(root).entries("alive")
    os.utime(mark, (time.time() - 3.5 * 86400,) * 2)
    assert run("status", "--line").out.endswith("○ hooks silent\n")
    async with workbench(root, pane="board") as user:
        await user.see("Not guarded · truthdeck's hooks last ran 3 days ago")
        await user.press("h")
        await user.see("Start an agent session here")
