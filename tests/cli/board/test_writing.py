import os
import pty
import subprocess

import pytest
from board_stores import DB, PINNING_TRUTH, Agent
from measuring import TRUTHDECK

POSTGRES, MONGO = "import psycopg", "import pymongo"


@pytest.fixture
def agent(root):
    """Its records are c-0001 and c-0002, in a conflict that has the gate deny both."""
    agent = Agent(root)
    agent.configure()
    agent.drifts()
    assert agent.denied(POSTGRES) and agent.denied(MONGO)
    return agent


def in_a_terminal(root, answer, *arguments):
    ours, theirs = pty.openpty()
    with open(ours, "wb", buffering=0) as keyboard, open(theirs, "rb") as terminal:
        keyboard.write(answer + os.linesep.encode())
        command = [*TRUTHDECK, "board", *arguments]
        return subprocess.run(command, cwd=root, stdin=terminal, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("arguments", "live", "denied"),
    [
        (["resolve", "--keep", "1"], ["The primary database is PostgreSQL"], [MONGO]),
        (["resolve", "--keep", "c-0002"], ["Orders go to MongoDB"], [POSTGRES]),
        (
            ["resolve", "--replace", "1", "--with", "SQLite will do", "--pin", f"{DB}=sqlite"],
            ["SQLite will do"],
            [POSTGRES, MONGO],
        ),
        (
            ["resolve", "--both", "1", "--narrow", "2=Drafts go to MongoDB"],
            ["The primary database is PostgreSQL", "Drafts go to MongoDB"],
            [],
        ),
        (["assert", "MySQL it is", "--pin", f"{DB}=mysql"], ["MySQL it is"], [POSTGRES, MONGO]),
        (["retract", "2"], ["The primary database is PostgreSQL"], [MONGO]),
        (
            ["supersede", "2", "Orders are archived"],
            ["The primary database is PostgreSQL", "Orders are archived"],
            [MONGO],
        ),
    ],
)
def test_each_way_out_of_a_conflict_reaches_the_gate(run, agent, arguments, live, denied):
    done = run("board", *arguments, "--json")
    assert (done.code, done.json["written"]) == (0, True)
    assert [(c.claim, c.status) for c in agent.store.active()] == [(c, "active") for c in live]
    assert [code for code in (POSTGRES, MONGO) if agent.denied(code)] == denied
    assert "CONFLICT" not in agent.digest() and agent.hears() == ""


def test_a_write_with_no_terminal_asks_nothing_and_is_flagged(run, agent):
    assert run("board", "challenge", "1", "--reason", "Who said so?", "--tell").code == 0
    assert agent.store.log_entries()[-1]["via"] == "no terminal"
    assert "Who said so?" in agent.hears()
    flagged = run("board", "--mark", "no-terminal", "--json").json["commitments"]
    assert [c["marks"] for c in flagged] == [["conflict", "challenged", "denied", "no terminal"]]


def test_a_terminal_is_shown_the_preview_and_asked(root, agent):
    before = agent.files()
    declined = in_a_terminal(root, b"n", "resolve", "--keep", "1")
    assert "postgresql and mongodb → postgresql" in declined.stderr
    assert (declined.returncode, agent.files()) == (1, before)
    assert in_a_terminal(root, b"y", "resolve", "--keep", "1").returncode == 0
    assert agent.store.log_entries()[-1]["via"] == "terminal"


def test_a_dry_run_shows_the_change_and_writes_nothing(run, agent):
    before = agent.files()
    done = run("board", "resolve", "--keep", "1", "--dry-run")
    assert "■ retract" in done.out and "Nothing was written" in done.out
    assert agent.files() == before


def test_repair_clears_a_record_left_conflicted(run, agent):
    kept, drift = sorted(agent.store.ids())
    agent.edit(drift, status="retracted")
    assert "CONFLICT" in agent.digest()
    assert (run("board", "repair").code, agent.status(kept)) == (0, "active")


def test_finish_completes_an_interrupted_resolution(run, agent):
    agent.is_interrupted_keeping(min(agent.store.ids()))
    assert "truthdeck board finish" in run("board").out
    assert (run("board", "finish").code, agent.denied(POSTGRES)) == (0, False)


def test_several_stores_need_one_to_be_named(run, root, agent):
    other = Agent(root / "billing")
    other.drifts()
    before = agent.files()
    for arguments in (["retract", "2"], ["assert", "Invoices are final"]):
        refused = run("board", *arguments)
        assert (refused.code, "--store" in refused.err) == (2, True)
        assert run("board", *arguments, "--store", "billing").code == 0
    assert (len(other.store.active()), agent.files()) == (2, before)


def test_propose_adds_a_tentative_truth(run, write, agent):
    write("ground_truths.yaml", PINNING_TRUTH)
    assert run("board", "propose", "1", "--json").code == 0
    [truth] = run("truths", "list", "--status", "tentative", "--json").json["truths"]
    assert truth["statement"] == "The primary database is PostgreSQL"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["resolve"], "give one of"),
        (["resolve", "--replace", "1"], "needs --with"),
        (["resolve", "--keep", "1", "--pin", "a=b"], "go with --replace"),
        (["resolve", "--both", "1", "--narrow", "2"], "ID=CLAIM"),
        (["retract", "c-0099"], "not among the 2 commitments"),
        (["assert", "The cache is Redis", "--pin", "redis"], "key=value"),
        (["repair"], "nothing to repair"),
        (["finish"], "is unfinished"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, agent, arguments, cause):
    before = agent.files()
    done = run("board", *arguments)
    assert (done.code, cause in done.err, agent.files()) == (2, True, before)


def test_a_malformed_record_is_named_before_anything_is_written(run, write, agent):
    write(".scorekeeper/commitments/c-2026-01-01-0009.yaml", "id: c-9\nclaim: a: b\n")
    before = agent.files()
    done = run("board", "resolve", "--keep", "1")
    assert (done.code, "c-2026-01-01-0009.yaml:2" in done.err, agent.files()) == (2, True, before)
