import json
import shutil
from functools import partial

import pytest
from board_stores import Agent
from scorekeeper import cli as hooks

from truthdeck.core.board import plan
from truthdeck.core.board.board_reader import BoardReader
from truthdeck.core.board.new_claim import draft
from truthdeck.core.board.scorekeeper_api import denies_every_side, digest, pins_of
from truthdeck.core.board.store_writer import write


def titles(agent):
    return [alarm.title for alarm in agent.board().alarms]


@pytest.mark.parametrize(
    ("config", "faulty"),
    [
        ("tier0_gate: block\n", False),
        ("\ufefftier0_gate: 'bump'\r\n", False),
        ("tier0_gate: block\nscope_gate: off\n", False),
        ("scope_gate: block\n", False),
        ("tier0_gate: warn\ntier0_gate: block\n", False),
        ("tier0_gate: off\n", False),
        ("# nothing yet\n", False),
        ("tier0_gate: Block\n", True),
        ("tier0_gate: on\n", True),
        ("tier0_gate: [block]\n", True),
        ("tier0_gate:block\n", True),
        ("tier0_gate: block\nbackend:\n\tkind: claude_cli\n", True),
    ],
)
def test_the_mode_shown_is_the_one_that_the_hook_applies(agent, config, faulty):
    agent.says("The cache is Redis", "attr:cache=redis", "path:app/**")
    agent.configure(config)
    [guard] = agent.board().guards
    assert (guard.gate != "off") == agent.denied("import pymemcache")
    assert guard.wall == agent.denied("x = 1", "elsewhere.py")
    assert titles(agent) == ["Gate is off"] * faulty


@pytest.mark.parametrize(
    "line",
    ["api_key: *sk-SECRET", "api_key: !sk-SECRET x", "tier0_gate: sk-SECRET", "a: !!int sk-SECRET"],
)
def test_no_word_of_a_config_is_ever_shown(agent, line):
    agent.configure(f"extract: sync\n{line}\n")
    board = agent.board()
    assert board.problems[0].path == ".scorekeeper/config.yaml"
    assert "SECRET" not in json.dumps(board.guards[0].to_json()) + str(board.problems)


def test_one_malformed_record_switches_the_gate_and_digest_off(agent):
    agent.configure()
    agent.says("The cache is Redis", "attr:cache=redis")
    other = agent.says("The queue is SQS")
    agent.edit(other, kind="idea")
    with pytest.raises(ValueError, match="kind"):
        agent.denied("import pymemcache")
    board = agent.board()
    assert str(board.alarms[0]).startswith(
        f"Gate and digest are off: .scorekeeper/commitments/{other}.yaml:5:"
    )
    assert (board.guards[0].gate, digest(board.stores[0]).text) == ("off", "")


@pytest.mark.parametrize(
    ("pin", "rival", "enforced"),
    [
        ("db=postgres", "import pymongo", True),
        ("db=PostgreSQL", "import pymongo", False),
        ("queue=sqs", "import kafka", False),
    ],
)
def test_a_pin_is_called_enforced_only_if_the_hook_enforces_it(agent, pin, rival, enforced):
    agent.says("This is decided", f"attr:{pin}")
    board = agent.board()
    assert not pins_of(board.commitments[0], board.stores[0])[0].enforced
    agent.configure()
    board = agent.board()
    assert (
        pins_of(board.commitments[0], board.stores[0])[0].enforced
        == agent.denied(rival)
        == enforced
    )


@pytest.mark.parametrize("source", ["user_utterance", "prior_inference"])
def test_only_a_backed_path_pin_is_a_wall(agent, source):
    agent.configure()
    agent.says("Stay in the app", "path:app/**", source=source)
    board = agent.board()
    assert pins_of(board.commitments[0], board.stores[0])[0].enforced == agent.denied("x", "b.py")


def test_an_open_conflict_has_the_gate_deny_the_users_choice_too(agent):
    agent.drifts()
    assert not denies_every_side(agent.board().conflicts[0], agent.board().stores[0])
    agent.configure()
    assert denies_every_side(agent.board().conflicts[0], agent.board().stores[0])
    assert agent.denied("import psycopg") and agent.denied("import pymongo")


def test_the_digest_is_the_agents_own_and_what_fell_off_is_named(agent):
    ids = [agent.merges(f"c-2026-07-21-{n:04d}", f"Claim number {n}") for n in range(1, 52)]
    agent.merges("c-2026-07-21-0060", "A wild guess\nof two lines", source="none")
    shutil.copy(agent.path(ids[-1]), agent.path(f"{ids[-1]} copy"))
    found = digest(agent.board().stores[0])
    assert found.text == agent.digest()
    assert [commitment.id for commitment in found.dropped] == ids[:5]


def test_a_recorder_with_no_backend_is_an_alarm_until_it_records_again(agent, monkeypatch):
    for name in (
        "SCOREKEEPER_MODEL_URL",
        "ANTHROPIC_API_KEY",
        "SCOREKEEPER_EXTRACT",
        "SCOREKEEPER_EXTRACT_DEFAULT",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", "")
    transcript = agent.root / "transcript.jsonl"
    turn = [
        {
            "type": role,
            "message": {"role": role, "content": [{"type": "text", "text": "Use Redis"}]},
        }
        for role in ("user", "assistant")
    ]
    transcript.write_text("\n".join(map(json.dumps, turn)))
    hooks.hook_stop({"cwd": str(agent.root), "transcript_path": str(transcript)})
    heard = agent.board().guards[0].last_event
    assert "no model backend" in agent.board().alarms[0].detail

    write(
        agent.board().stores[0],
        partial(plan.assert_claim, new=draft("Said by the user")),
        via="pane",
    )
    assert (titles(agent), agent.board().guards[0].last_event) == (["Recorder is failing"], heard)
    agent.says("The cache is Redis")
    assert titles(agent) == []


def test_an_enclosing_store_does_not_guard_an_agent_in_a_subfolder(agent):
    [alarm] = BoardReader(agent.root / "api").read([agent.folder]).alarms
    assert "not one started here" in alarm.detail


def test_a_store_with_only_a_scoreboard_says_so_but_a_new_one_does_not(root):
    hooks.cmd_init(root)
    agent = Agent(root)
    assert titles(agent) == []
    agent.store.scoreboard_path.write_text("# Scoreboard\n\n- We use PostgreSQL\n")
    assert titles(agent) == ["Only a scoreboard"]
