"""Each choice is proved with scorekeeper's own digest and hook."""

import shutil
import subprocess
import sys
from functools import partial

import pytest
from board_stores import DB, Judge

from truthdeck.core import limits
from truthdeck.core.board import plan
from truthdeck.core.board.new_claim import draft
from truthdeck.core.board.store_writer import previewed, write
from truthdeck.core.errors import TruthdeckError

POSTGRES, MONGO, SQLITE = "import psycopg", "import pymongo", "import sqlite"


def do(agent, action, tell=False, via="pane", **arguments):
    before = set(agent.store.ids())
    done = write(agent.board().stores[0], partial(action, **arguments), via=via, tell=tell)
    assert before <= set(agent.store.ids())
    assert agent.store.log_entries()[-1]["via"] == via
    return done


@pytest.fixture
def sides(agent):
    """A conflict in which the gate denies both sides."""
    agent.configure()
    ids = agent.drifts()
    assert agent.denied(POSTGRES) and agent.denied(MONGO)
    assert agent.digest().count("! CONFLICT") == 2
    yield ids
    assert agent.store.scoreboard_path.read_text() == agent.store.render_scoreboard()


def assert_calm(agent):
    board = agent.board()
    assert (board.conflicts, board.stale, board.alarms, board.problems) == ((), (), (), ())
    assert "CONFLICT" not in agent.digest()
    assert not any(record.incompatible_with for record in agent.store.active())


def test_keeping_the_backed_side(agent, sides):
    kept, drift = sides
    ally = agent.says("PostgreSQL it is, I think", f"{DB}=postgresql", source="prior_inference")
    done = do(agent, plan.keep, id_=kept)
    assert done.pins == ("persistence.primary_db: postgresql and mongodb → postgresql",)
    assert [agent.status(id_) for id_ in (kept, drift, ally)] == ["active", "retracted", "active"]
    assert not agent.denied(POSTGRES) and agent.denied(MONGO)
    assert_calm(agent)


def test_keeping_the_unbacked_side_backs_it_with_the_users_word(agent, sides):
    [new] = do(agent, plan.keep, id_=sides[1], reason="Orders vary").change.added
    record = agent.store.load(new.id)
    assert (record.claim, record.scope) == (
        "Orders go to MongoDB",
        agent.store.load(sides[1]).scope,
    )
    assert (record.entitlement.source, record.entitlement.note) == ("user_utterance", "Orders vary")
    assert [agent.store.load(id_).superseded_by for id_ in sides] == [new.id, new.id]
    assert agent.denied(POSTGRES) and not agent.denied(MONGO)
    assert "UNBACKED" not in agent.digest()
    assert_calm(agent)


def test_replacing_both(agent, sides):
    do(
        agent,
        plan.replace_all,
        id_=sides[0],
        new=draft("SQLite is enough", pins=["persistence.primary_db=sqlite"]),
    )
    [record] = agent.store.active()
    assert record.scope == ["topic:persistence", f"{DB}=sqlite"]
    assert agent.denied(POSTGRES) and agent.denied(MONGO) and not agent.denied(SQLITE)
    assert_calm(agent)


def test_letting_both_hold(agent, sides):
    done = do(
        agent, plan.let_all_hold, id_=sides[0], claims={sides[0]: "Accounts stay in PostgreSQL"}
    )
    assert done.pins == ("persistence.primary_db: postgresql and mongodb → no pin",)
    assert (
        "Accounts stay in PostgreSQL" in agent.digest() and "Orders go to MongoDB" in agent.digest()
    )
    assert not agent.denied(POSTGRES) and not agent.denied(MONGO)
    assert_calm(agent)


def test_retracting_one_side_settles_the_other(agent, sides):
    do(agent, plan.retract, id_=sides[0])
    assert agent.denied(POSTGRES) and not agent.denied(MONGO)
    assert_calm(agent)


def test_asserting_replaces_what_its_pins_contradict(agent, sides):
    do(
        agent,
        plan.assert_claim,
        new=draft("We stay with PostgreSQL", pins=["persistence.primary_db=postgresql"]),
    )
    assert [agent.status(id_) for id_ in sides] == ["active", "superseded"]
    assert not agent.denied(POSTGRES) and agent.denied(MONGO)
    assert_calm(agent)


@pytest.mark.parametrize(("topics", "kept"), [([], "topic:stack"), (["build"], "topic:build")])
def test_superseding_keeps_the_tags_and_drops_the_pins(agent, topics, kept):
    old = agent.merges(
        "c-2026-07-21-0001",
        "The core is Python",
        "repo:core",
        "topic:stack",
        "attr:language=python",
    )
    done = do(agent, plan.supersede, id_=old, new=draft("The core is Rust", topics=topics))
    assert done.change.added[0].scope == ("repo:core", kept)


def test_a_challenge_changes_no_record(agent, sides):
    before = agent.store.all()
    do(agent, plan.challenge, id_=sides[0], reason="Says who?\u2028Really")
    assert agent.store.all() == before
    assert agent.store.log_entries()[-1]["detail"] == "challenged by the user: Says who? Really"


def test_repair_clears_what_scorekeeper_leaves_conflicted(agent, sides):
    agent.says("The user confirms PostgreSQL", f"{DB}=postgresql")
    assert "! CONFLICT" in agent.digest()
    do(agent, plan.repair)
    assert_calm(agent)


def test_a_conflict_that_a_write_leaves_open_is_announced(agent, sides):
    third = agent.says("Reports use MySQL", f"{DB}=mysql", source="none")
    done = do(agent, plan.retract, id_=third)
    assert done.warnings == (
        "A conflict stays open: persistence.primary_db: postgresql vs mongodb.",
    )
    assert agent.store.load(sides[0]).incompatible_with == [sides[1]]


def test_rival_pins_from_a_merge_can_be_settled(agent):
    ours = agent.says("The cache is Redis", "attr:cache=redis")
    theirs = agent.merges("c-2030-01-01-0007", "The cache is Valkey", "attr:cache=valkey")
    do(agent, plan.keep, id_=theirs)
    assert agent.status(ours) == "retracted"
    assert_calm(agent)


def test_a_waiver_passes_to_the_record_that_replaces_one_of_the_pair(agent):
    prod = agent.says("Production caches in Redis", "attr:cache=redis")
    tests = agent.says(
        "Tests cache in memory", "attr:cache=memory", backend=Judge("compatible", prod)
    )
    done = do(
        agent, plan.supersede, id_=prod, new=draft("Production uses Redis 8", pins=["cache=redis"])
    )
    assert (agent.status(tests), done.warnings) == ("active", ())
    assert_calm(agent)


def test_repeating_a_claim_supports_the_users_own_and_backs_the_agents(agent):
    mine = agent.says("The cache is Redis")
    guess = agent.says("Webhooks retry for 72 hours", "attr:retry=72h", source="none")
    assert do(agent, plan.assert_claim, new=draft("the cache is redis")).change.supported == (mine,)
    [new] = do(agent, plan.assert_claim, new=draft("Webhooks retry for 72 hours")).change.added
    assert (agent.status(guess), new.pins) == ("superseded", {"retry": "72h"})


def test_changes_to_the_write_scope_wall_are_previewed(agent):
    agent.configure()
    wish = agent.says("I may write the docs", "path:docs/**", source="prior_inference")
    assert not agent.denied("x", "app/a.py")
    done = do(agent, plan.assert_claim, new=draft("I may write the docs"))
    assert (done.pins, agent.status(wish)) == (("path:docs/** is now granted",), "superseded")
    assert "first path: pin" in done.warnings[0] and agent.denied("x", "app/a.py")
    done = do(agent, plan.retract, id_=done.change.added[0].id)
    assert "no longer stops any write" in done.warnings[0] and not agent.denied("x", "app/a.py")


def test_the_agent_is_told_once_and_only_on_request(agent, sides):
    do(agent, plan.challenge, id_=sides[1])
    assert agent.hears() == ""
    (agent.folder / "pending-findings.md").write_text("An earlier finding")
    do(agent, plan.keep, id_=sides[0], tell=True)
    earlier, ours = agent.hears().split("\n")
    assert earlier == "An earlier finding" and f"{sides[1]} was retracted" in ours
    assert agent.hears() == ""


def test_a_write_with_no_terminal_is_flagged_even_once_the_log_is_gone(agent):
    [new] = do(
        agent, plan.assert_claim, new=draft("Write anywhere", paths=["**"]), via="no terminal"
    ).change.added
    do(agent, plan.assert_claim, new=draft("Typed in the pane"))
    assert agent.board().stores[0].unattended_writes == 1
    agent.store.log_path.unlink()
    board = agent.board()
    assert next((c.id, *board.stores[0].marks(c)) for c in board.commitments) == (
        new.id,
        "no terminal",
    )
    assert board.stores[0].marks(board.commitments[1]) == []


def refused(agent, action, match, **arguments):
    before = agent.files()
    with pytest.raises(TruthdeckError, match=match):
        do(agent, action, **arguments)
    assert agent.files() == before


def test_refusals_name_the_cause_and_write_nothing(agent):
    kept, drift = agent.drifts()
    other = agent.says("The queue is SQS")
    refused(agent, plan.keep, "in no open conflict", id_=other)
    refused(agent, plan.repair, "nothing to repair")
    refused(agent, plan.let_all_hold, "not a side", id_=kept, claims={other: "Another claim"})
    shutil.copy(agent.path(drift), agent.path(f"{drift} copy"))
    refused(agent, plan.keep, f"{drift} copy.yaml: is a second record", id_=kept)
    agent.edit(other, status="retracted")
    refused(agent, plan.challenge, "already retracted", id_=other)
    agent.edit(other, kind="idea")
    refused(agent, plan.challenge, f"{other}.yaml:5: `kind`", id_=kept)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"claim": "Short"}, "at least 10 characters"),
        ({"claim": "x" * 501}, "at most 500"),
        ({"claim": "A fine claim", "pins": ["cache"]}, "key=value"),
        ({"claim": "A fine claim", "pins": ["a=1", "a=2"]}, "pinned to both"),
    ],
)
def test_a_bad_draft_says_what_is_wrong(fields, cause):
    with pytest.raises(TruthdeckError, match=cause):
        draft(**fields)


def test_a_scoreboard_kept_by_hand_is_never_replaced(agent):
    notes = "# Scoreboard\n\n- We use PostgreSQL\n"
    agent.store.scoreboard_path.write_text(notes)
    refused(agent, plan.assert_claim, "move it aside", new=draft("The cache is Redis"))
    do(agent, plan.retract, id_=agent.merges("c-2030-01-01-0001", "From another branch"))
    assert agent.store.scoreboard_path.read_text() == notes


def test_a_torn_log_line_is_ended_before_ours(agent):
    id_ = agent.says("The cache is Redis")
    with agent.store.log_path.open("a") as log:
        log.write('{"ts": "2026-')
    write(agent.board().stores[0], partial(plan.retract, id_=id_), via="pane")
    assert agent.store.log_path.read_text().split("\n")[1] == '{"ts": "2026-'
    assert agent.board().events[-1].op == "RETRACT"


def test_a_preview_that_no_longer_holds_is_not_written(agent, sides):
    store, keeping = agent.board().stores[0], partial(plan.keep, id_=sides[1])
    seen = previewed(store, keeping)
    third = agent.says("Reports use MySQL", f"{DB}=mysql", source="none")
    with pytest.raises(TruthdeckError, match="changed after the preview"):
        write(store, keeping, via="pane", seen=seen)
    agent.edit(third, status="retracted")
    assert write(store, keeping, via="pane", seen=seen).change.added[0].id.endswith("0004")


def test_the_wait_for_the_lock_is_bounded(agent, monkeypatch):
    monkeypatch.setattr(limits, "BOARD_LOCK_SECONDS", 0.05)
    id_ = agent.says("The cache is Redis")
    with agent.store.write_lock():
        refused(agent, plan.retract, "held by another writer", id_=id_)


RECORDER = """
import sys, scorekeeper
from scorekeeper import operators
print(flush=True)
for n in range(12):
    item = scorekeeper.ExtractedCommitment(
        claim=f"The agent's guess {n}", kind="decision", scope=[f"attr:db=guess{n}"]
    )
    operators.apply(scorekeeper.Store(sys.argv[1]), [item])
"""


def test_racing_scorekeepers_writer_in_another_process_loses_nothing(agent, monkeypatch):
    monkeypatch.setattr(limits, "BOARD_LOCK_SECONDS", 120)
    store, ours = agent.board().stores[0], 0
    with subprocess.Popen(
        [sys.executable, "-c", RECORDER, agent.root], stdout=subprocess.PIPE
    ) as rival:
        rival.stdout.readline()
        while ours < 12 or (rival.poll() is None and ours < 40):
            new = draft(f"The user's choice {ours}", pins=[f"db=choice{ours}"])
            write(store, partial(plan.assert_claim, new=new), via="pane")
            ours += 1
    assert rival.returncode == 0
    write(
        store, partial(plan.assert_claim, new=draft("The last word", pins=["db=last"])), via="pane"
    )
    records = agent.store.all()
    assert len({record.claim for record in records}) == len(records) == 12 + ours + 1
    assert [record.claim for record in agent.store.active()] == ["The last word"]
    ended = {entry["against"] for entry in agent.store.log_entries() if entry["op"] == "SUPERSEDE"}
    assert len(ended) == 12 + ours
    assert_calm(agent)
