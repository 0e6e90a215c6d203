"""Each kind of write, cut off at each of its steps."""

import os
import resource
import shutil
import signal
from functools import partial
from itertools import count

import pytest
import scorekeeper
from board_stores import Agent
from disasters import REFUSED, fill_the_disk, in_a_child, kill

from truthdeck.core.board import plan
from truthdeck.core.board.change import JOURNAL
from truthdeck.core.board.new_claim import draft
from truthdeck.core.board.store_writer import finish, write
from truthdeck.core.errors import TruthdeckError

KEPT, DRIFT = "c-2026-07-21-0001", "c-2026-07-21-0002"
NEW = draft("SQLite is enough", pins=["db=sqlite"])
WRITES = {
    "keep backed": partial(plan.keep, id_=KEPT),
    "keep unbacked": partial(plan.keep, id_=DRIFT),
    "replace": partial(plan.replace_all, id_=KEPT, new=NEW),
    "both": partial(plan.let_all_hold, id_=KEPT, claims={}),
    "assert": partial(plan.assert_claim, new=draft("The cache is Redis")),
    "supersede": partial(plan.supersede, id_=DRIFT, new=draft("Orders are archived")),
    "retract": partial(plan.retract, id_=DRIFT),
    "challenge": partial(plan.challenge, id_=KEPT),
    "repair": plan.repair,
}
each_write = pytest.mark.parametrize("planned", WRITES.values(), ids=WRITES)


@pytest.fixture
def fresh(tmp_path):
    """Makes copies of a store with a conflict and a stale record."""
    model, names = Agent(tmp_path / "model"), count()
    torn = {"status": "conflicted"}
    model.merges(
        KEPT, "The database is PostgreSQL", "attr:db=pg", incompatible_with=[DRIFT], **torn
    )
    model.merges(
        DRIFT,
        "Orders go to MongoDB",
        "attr:db=mongo",
        source="none",
        incompatible_with=[KEPT],
        **torn,
    )
    model.merges("c-2026-07-21-0003", "Left conflicted", incompatible_with=["c-gone"], **torn)
    model.store.write_scoreboard()
    model.store.log("ERROR", detail="padding " * 600)
    model.store.log("ASSERT", KEPT)
    return lambda: Agent(shutil.copytree(model.root, tmp_path / str(next(names))))


def outcome(agent):
    """All that a write leaves behind. Reading it with scorekeeper shows that no file is damaged."""
    records = [(r.claim, r.status, r.superseded_by, r.incompatible_with) for r in agent.store.all()]
    log = [(e["op"], e["commitment_id"], e.get("against")) for e in agent.store.log_entries()]
    findings = agent.folder / "pending-findings.md"
    told = findings.read_text() if findings.exists() else ""
    return records, log, agent.store.scoreboard_path.read_text(), told


def write_in_a_child(agent, planned, sabotage):
    return in_a_child(
        sabotage, lambda: write(agent.board().stores[0], planned, via="pane", tell=True)
    )


def at_step(step, disaster):
    """Have disaster strike just before the nth rename, log line or removal."""
    steps = count()

    def guarded(function):
        def call(*arguments, **options):
            if next(steps) == step:
                disaster()
            return function(*arguments, **options)

        return call

    os.replace, os.unlink = guarded(os.replace), guarded(os.unlink)
    scorekeeper.Store.log = guarded(scorekeeper.Store.log)


def expected(fresh, planned):
    agent = fresh()
    before = outcome(agent)
    write(agent.board().stores[0], planned, via="pane", tell=True)
    return before, outcome(agent)


def assert_untouched_or_finishable(agent, before, after):
    left, board = outcome(agent), agent.board()
    assert board.problems == ()
    if not board.guards[0].unfinished:
        assert left == before
        return False
    assert board.alarms[0].title == "Unfinished write"
    finish(board.stores[0], via="pane")
    assert (outcome(agent), agent.board().alarms) == (after, ())
    return True


@each_write
@pytest.mark.parametrize(("disaster", "code"), [(kill, -signal.SIGKILL), (fill_the_disk, REFUSED)])
def test_a_write_cut_off_at_any_step_is_visible_and_can_be_finished(fresh, planned, disaster, code):
    before, after = expected(fresh, planned)
    finished = 0
    for step in count():
        agent = fresh()
        if (ended := write_in_a_child(agent, planned, partial(at_step, step, disaster))) == 0:
            break
        assert ended == code
        finished += assert_untouched_or_finishable(agent, before, after)
    assert finished >= 3 and outcome(agent) == after


@each_write
@pytest.mark.parametrize("room", [-10_000, 30])
def test_a_file_that_cannot_grow_is_left_whole(fresh, planned, room):
    """The system itself cuts a write short here: the journal's, or a log line's."""
    before, after = expected(fresh, planned)
    agent = fresh()
    size = max(agent.store.log_path.stat().st_size + room, 20)
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))
    assert write_in_a_child(agent, planned, limit) == REFUSED
    assert assert_untouched_or_finishable(agent, before, after) == (room > 0)


@each_write
@pytest.mark.parametrize("name", [".", "log.jsonl", "commitments", "scoreboard.md"])
def test_read_only_files_are_refused_before_anything_is_written(fresh, planned, name):
    agent = fresh()
    before, path = agent.files(), agent.folder / name
    path.chmod(0o555)
    if planned is WRITES["challenge"] and name in ("commitments", "scoreboard.md"):
        assert write(agent.board().stores[0], planned, via="pane").change.challenged
        return
    with pytest.raises(TruthdeckError, match=r"read-only|cannot be locked"):
        write(agent.board().stores[0], planned, via="pane")
    assert agent.files() == before


def test_a_read_only_record_is_not_replaced(fresh):
    agent = fresh()
    agent.path(KEPT).chmod(0o444)
    with pytest.raises(TruthdeckError, match=f"{KEPT}.yaml: is read-only"):
        write(agent.board().stores[0], WRITES["keep backed"], via="pane")
    assert agent.status(DRIFT) == "conflicted"


def test_finishing_takes_another_id_if_scorekeeper_has_taken_ours(fresh):
    agent = fresh()
    write_in_a_child(agent, WRITES["replace"], partial(at_step, 2, kill))
    theirs = agent.says("The agent went on meanwhile")
    store = agent.board().stores[0]
    assert store.journal.change.added[0].id == theirs
    with pytest.raises(TruthdeckError, match="board finish"):
        write(store, WRITES["challenge"], via="pane")
    finish(store, via="no terminal")
    successor = agent.store.load(agent.store.load(KEPT).superseded_by)
    assert (successor.claim, agent.status(theirs)) == ("SQLite is enough", "active")
    assert agent.store.log_entries()[-1]["via"] == "no terminal"


@pytest.mark.parametrize(
    ("journal", "cause"),
    [
        ("{", "is damaged"),
        ("[]", "is damaged"),
        ('{"format": 1}', "is damaged"),
        ('{"format": 2}', "newer"),
    ],
)
def test_a_journal_that_cannot_be_read_is_named_and_stops_writes(fresh, journal, cause):
    agent = fresh()
    (agent.folder / JOURNAL).write_text(journal)
    assert cause in agent.board().problems[0].message
    with pytest.raises(TruthdeckError, match=JOURNAL):
        write(agent.board().stores[0], WRITES["retract"], via="pane")


def test_a_journal_cannot_name_a_file_outside_the_store(fresh):
    agent = fresh()
    write_in_a_child(agent, WRITES["assert"], partial(at_step, 2, kill))
    journal = agent.folder / JOURNAL
    planned = agent.board().stores[0].journal.change.added[0].id
    journal.write_text(journal.read_text().replace(planned, "../../outside"))
    finish(agent.board().stores[0], via="pane")
    assert [path.name for path in agent.root.iterdir()] == [".scorekeeper"]
    assert agent.store.load(planned).claim == "The cache is Redis"
