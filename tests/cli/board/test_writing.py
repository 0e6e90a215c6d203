import os
import pty
import signal
import subprocess

import pytest
from board_stores import DB, PINNING_TRUTH, Agent
from measuring import TRUTHDECK

from truthdeck.core.activity.activity_writer import Record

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


@pytest.mark.parametrize("named", ["GT-DB-001", "c-0001"])
def test_the_truth_holds_so_the_gate_defends_it_and_the_agent_is_told(run, root, write, named):
    write("ground_truths.yaml", PINNING_TRUTH.replace("postgresql}", "PostgreSQL}"))
    agent = Agent(root)
    agent.configure()
    agent.says("Orders go to MongoDB", "topic:orders", f"{DB}=mongodb", source="document")
    assert agent.denied(POSTGRES)
    assert run("board", "resolve", "--truth", named, "--dry-run").code == 0
    assert agent.denied(POSTGRES) and not Record(root).notes()
    assert run("board", "resolve", "--truth", named).code == 0
    assert (agent.denied(POSTGRES), agent.denied(MONGO)) == (False, True)
    assert "Orders are kept in PostgreSQL" in agent.digest() and "MongoDB" not in agent.digest()
    [note] = Record(root).notes().values()
    assert "GT-DB-001" in note and "GT-DB-001" in agent.hears()
    assert run("board", "--check").code == 0
    assert "contradicts nothing" in run("board", "resolve", "--truth", "GT-DB-001").err


def test_pin_follows_a_truth_from_current_to_deprecated(run, root, write):
    write("ground_truths.yaml", PINNING_TRUTH)
    agent = Agent(root)
    agent.configure()
    assert (run("board", "pin").code, agent.denied(MONGO)) == (0, True)
    assert "missing from the board" in run("board", "pin").err
    assert "already the truth GT-DB-001" in run("board", "propose", "1").err
    write("ground_truths.yaml", PINNING_TRUTH.replace("current", "deprecated"))
    assert (run("board", "pin").code, agent.denied(MONGO)) == (0, False)


def test_truths_that_disagree_are_not_pinned(run, root, write):
    rival = PINNING_TRUTH.removeprefix("statements:\n").replace("001", "002")
    write("ground_truths.yaml", PINNING_TRUTH + rival.replace("postgresql", "mysql"))
    agent = Agent(root)
    done = run("board", "pin")
    assert (done.code, "GT-DB-002 pins it to mysql" in done.err, agent.store.ids()) == (2, True, [])


def test_a_write_reports_its_wait_for_the_lock_and_can_be_cancelled(root, agent):
    before = agent.files()
    command = [*TRUTHDECK, "board", "retract", "2"]
    options = {"cwd": root, "stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with agent.store.write_lock(), subprocess.Popen(command, **options) as waiting:
        assert "Ctrl+C cancels" in waiting.stderr.readline()
        waiting.send_signal(signal.SIGINT)
        assert waiting.wait() != 0
    assert agent.files() == before


@pytest.mark.parametrize("name", [".", "commitments", "log.jsonl"])
def test_a_store_that_links_outside_the_project_is_not_written(run, root, agent, name):
    outside = (agent.folder / name).rename(root.parent / "outside")
    (agent.folder / name).symlink_to(outside)
    done = run("board", "retract", "2")
    assert (done.code, str(outside) in done.err, len(agent.store.active())) == (2, True, 2)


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
