"""What release 83fcd11 stored still opens, and what it promised to programs still holds.

The release itself wrote the two JSON files here; see `record_release.py`. Do not edit them.
"""

import hashlib
import json

import pytest
import release_interface as interface
import scorekeeper
from pydantic import TypeAdapter

from truthdeck.cli.commands import truthdeck
from truthdeck.core.settings import Settings, load_settings
from truthdeck.tui.pane_loader import actions_of
from truthdeck.tui.themes import load_themes

PROMISED = json.loads((interface.RECORDED / "promised.json").read_text("utf-8"))


@pytest.fixture(autouse=True)
def stored(root, user_home):
    interface.unpack(root, user_home)


def broken_promises(name, facts):
    return sorted(set(PROMISED[name]) - set(facts))


def test_commands_and_flags():
    assert broken_promises("options", interface.option_facts(truthdeck)) == []


def test_settings():
    facts = interface.schema_facts(TypeAdapter(Settings).json_schema(), "")
    assert broken_promises("settings", facts) == []


def test_action_names():
    groups = {name.partition(".")[0] for name in PROMISED["actions"]}
    names = [f"{group}.{action.name}" for group in groups for action in actions_of(group)]
    assert broken_promises("actions", names) == []


@pytest.mark.parametrize("line", interface.COMMANDS)
def test_exit_codes_and_json_keys(root, line):
    assert broken_promises(line, interface.command_facts(line, root)) == []


async def test_mcp_arguments_and_replies(root):
    assert broken_promises("mcp", await interface.mcp_facts(root)) == []


def findings(run):
    checked = run("truths", "check", "--json").json
    assert checked["problems"] == []
    return {(found["id"], found["kind"]) for found in checked["findings"]}


def test_a_verified_truth_stays_verified_until_its_evidence_changes(run, write):
    assert {kind for id_, kind in findings(run) if id_ == "GT-SHOP-001"} == set()
    write("app/db.py", 'ENGINE = "SQLite"\nPOOL = 5\n')
    assert ("GT-SHOP-001", "evidence_changed") in findings(run)


def test_each_edit_in_the_undo_journal_is_undone_to_the_byte(run, root, user_home):
    steps = json.loads(interface.undo_journal(user_home, root).read_text())["steps"]
    assert len(steps) == 4
    for step in reversed(steps):
        content = (root / "ground_truths.yaml").read_bytes()
        assert hashlib.sha256(content).hexdigest() == step["files"][0]["digest"]
        assert step["label"] in run("truths", "undo").out
    assert run("truths", "list", "--json").json["truths"] == []


def test_an_unfinished_board_write_is_finished(run, root):
    assert run("board", "finish", "--yes").code == 0
    store = scorekeeper.Store(root)
    assert "Ids are UUIDs" in [store.load(id_).claim for id_ in store.ids()]
    assert "unfinished" not in run("board").out


def test_a_golden_set_is_still_answered(run):
    done = run("model", "eval", "none", "--golden", "golden.yaml", "--json")
    assert (done.code, done.json["scope"]["searched"], done.json["scope"]["hits"]) == (0, 3, 3)


def test_a_promotion_and_its_evaluation_are_kept(run):
    listed = run("model", "list", "--json").json
    [tiny] = [model for model in listed["models"] if model["name"] == "tiny"]
    assert (listed["active"], listed["problems"]) == ("tiny", [])
    assert "3 of 3 right" in tiny["last_run"]
    assert "promotion of tiny" in run("model", "rollback").out


def test_settings_and_themes_are_read(root):
    settings, problems = load_settings(root)
    themes, theme_problems = load_themes(root, settings)
    assert [*problems, *theme_problems] == []
    assert (settings.board.bell, settings.data[0].synonyms) == (False, {"project": ("client",)})
    assert themes[settings.screen.theme].primary == "#ff8800"
