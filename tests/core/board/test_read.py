import os
import shutil
from datetime import UTC, datetime
from functools import partial

import pytest
from board_stores import DB, Agent, Judge, large_store
from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core.board import commitment_files, log_reader, plan
from truthdeck.core.board.board_reader import BoardReader
from truthdeck.core.board.new_claim import draft
from truthdeck.core.board.state import new_conflicts
from truthdeck.core.board.store_writer import write
from truthdeck.core.errors import TruthdeckError


def marks(agent, id_):
    board = agent.board()
    return board.stores[0].marks(board.find(id_))


def test_reading_changes_nothing_and_ignores_the_lock(agent):
    agent.drifts()
    before = agent.files()
    with agent.store.write_lock():
        assert len(agent.board().commitments) == 2
    assert agent.files() == before


def test_a_change_re_reads_only_what_changed(root, monkeypatch):
    agent, reader, parsed = large_store(root, 60, 600), BoardReader(root), []
    before = reader.read([agent.folder])
    for module, name in ((commitment_files, "read_canonical"), (log_reader, "from_json")):
        parse = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, p=parse, **k: parsed.append(p) or p(*a, **k))
    assert reader.read([agent.folder]) is before
    assert parsed == []
    agent.says("The cache is Redis")
    after = reader.read([agent.folder])
    assert (len(parsed), len(after.commitments), len(after.events)) == (2, 61, 601)
    assert (len(before.commitments), len(before.events)) == (60, 600)


@given(
    st.lists(st.tuples(st.sampled_from(range(8)), st.sampled_from(range(7)), st.booleans())),
)
def test_following_the_paths_that_events_name_equals_a_fresh_read(tmp_path_factory, steps):
    agent = Agent(tmp_path_factory.mktemp("followed"))
    agent.merges("c-2026-07-21-0003", "There from the start")
    reader, touched = BoardReader(agent.root), set()
    reader.read([agent.folder])
    for place, (number, change, looks) in enumerate([*steps, (0, 0, True)]):
        id_, at = f"c-2026-07-21-000{number}", datetime(2026, 7, 21, number + change, tzinfo=UTC)
        path = agent.path(id_)
        if change < 3:
            agent.merges(id_, f"The claim of step {place}", ts=at)
        elif change == 3:
            path.unlink(missing_ok=True)
        elif change == 4:
            path.write_text("id: [")
        else:
            source, path = path, path.with_name(f"{id_} copy.{'yaml' if change == 5 else 'txt'}")
            path.write_bytes(source.read_bytes() if source.exists() else b"id: [")
        touched.add(path)
        if looks:
            [followed] = reader.read([agent.folder], touched=touched).stores
            [fresh] = agent.board().stores
            assert followed.records == fresh.records
            assert list(followed.records.by_id) == list(fresh.records.by_id)
            touched = set()


def test_only_the_named_files_are_looked_at_until_the_next_full_read(agent):
    agent.drifts()
    reader = BoardReader(agent.root)
    reader.read([agent.folder])
    named = agent.says("An event names this one")
    agent.says("The event for this one is lost")
    assert len(reader.read([agent.folder], touched={agent.path(named)}).commitments) == 3
    assert len(reader.read([agent.folder]).commitments) == 4


def test_half_of_a_resolution_that_ends_during_a_read_is_never_shown(agent, monkeypatch):
    kept, _ = agent.drifts()
    reader = BoardReader(agent.root)
    before, scan = reader.read([agent.folder]), commitment_files._scan

    def overtaken(folder):
        monkeypatch.undo()
        early = scan(folder)[0]
        new = draft("SQLite is enough", pins=["persistence.primary_db=sqlite"])
        write(before.stores[0], partial(plan.replace_all, id_=kept, new=new), via="pane")
        return scan(folder)[0] | early, 0

    monkeypatch.setattr(commitment_files, "_scan", overtaken)
    assert reader.read([agent.folder]).conflicts == ()


def test_a_store_may_be_deleted_and_made_again(agent):
    agent.drifts()
    reader = BoardReader(agent.root)
    assert reader.read([agent.folder]).conflicts
    shutil.rmtree(agent.folder)
    assert reader.read([agent.folder]).stores == ()
    Agent(agent.root).says("A fresh start here")
    board = reader.read([agent.folder])
    assert (
        [c.claim for c in board.commitments]
        == [e.detail for e in board.events]
        == ["A fresh start here"]
    )


def test_an_event_may_come_before_its_record(agent):
    kept, drift = agent.drifts()
    os.rename(agent.path(drift), agent.root / "not yet")
    board = agent.board()
    assert (board.conflicts, board.problems) == ((), ())
    assert board.events[1].commitment_id not in board.stores[0].records.by_id
    os.rename(agent.root / "not yet", agent.path(drift))
    assert agent.board().conflicts[0].ids == [kept, drift]


def test_a_conflict_is_a_group_in_which_some_agree(agent):
    kept, drift = agent.drifts()
    third = agent.says("Reports use MySQL", f"{DB}=mysql", source="prior_inference")
    ally = agent.says("PostgreSQL it is, I think", f"{DB}=postgresql", source="none")
    [conflict] = agent.board().conflicts
    assert conflict.ids == [kept, drift, third, ally]
    assert [rival.id for rival in conflict.rivals(conflict.members[0])] == [drift, third]
    assert conflict.summary == "persistence.primary_db: postgresql vs mongodb vs mysql"
    assert "existing 'postgresql' vs new 'mongodb'" in conflict.reasons[0]


def test_a_conflict_judged_by_a_model_has_no_key(agent):
    old = agent.says("The response shape is frozen", "topic:api")
    agent.says(
        "Rename the id field", "topic:api", source="none", backend=Judge("incompatible", old)
    )
    [conflict] = agent.board().conflicts
    assert (conflict.keys, conflict.reasons) == ((), ("tier1: so it seems",))
    assert conflict.summary == "“The response shape is frozen” vs “Rename the id field”"


def test_a_survivor_left_conflicted_is_not_an_open_conflict(agent):
    kept, drift = agent.drifts()
    agent.edit(drift, status="retracted")
    assert agent.board().conflicts == ()
    assert marks(agent, kept) == ["no live rival"]


def test_a_record_whose_rival_is_unreadable_is_not_called_stale(agent):
    _, drift = agent.drifts()
    agent.path(drift).write_text("claim: [")
    assert agent.board().stale == ()


def test_rival_pins_from_a_merge_are_a_conflict_that_no_status_records(agent):
    ours = agent.says("The cache is Redis", "attr:cache=redis")
    theirs = agent.merges("c-2030-01-01-0001", "The cache is Valkey", "attr:cache = valkey")
    board = agent.board()
    assert [(c.ids, c.recorded) for c in board.conflicts] == [([ours, theirs], False)]
    assert marks(agent, ours) == ["rival pin"]
    # Both have the counter 0001, so neither can be shortened.
    assert board.stores[0].short(ours) == ours
    with pytest.raises(TruthdeckError, match="give the whole id"):
        board.find("c-0001")


def test_rival_pins_waived_by_coexist_are_no_conflict(agent):
    prod = agent.says("Production caches in Redis", "attr:cache=redis")
    agent.says("Tests cache in memory", "attr:cache=memory", backend=Judge("compatible", prod))
    assert agent.board().conflicts == ()
    agent.merges("c-2030-01-01-0009", "The cache is Valkey", "attr:cache=valkey")
    [conflict] = agent.board().conflicts
    assert [rival.id for rival in conflict.rivals(conflict.members[0])] == ["c-2030-01-01-0009"]


def test_marks_tell_unbacked_challenged_denied_and_overridden_apart(agent):
    agent.configure()
    guess = agent.says("Webhooks retry for 72 hours", source="none")
    inferred = agent.says("So we need idempotency keys", source="prior_inference")
    agent.says("The cache is Redis", "attr:cache=redis")
    document = agent.says("The cache is Valkey", "attr:cache=valkey", source="document")
    assert agent.denied("import redis")
    assert [c.id for c in agent.board().unbacked] == [guess]
    assert marks(agent, guess) == ["unbacked", "challenged"]
    assert marks(agent, inferred) == []
    assert marks(agent, document) == ["overrode the user", "denied"]


def test_only_a_newcomer_makes_a_conflict_news(agent):
    calm = agent.board()
    kept, _ = agent.drifts()
    two = agent.board()
    agent.says("Reports use MySQL", f"{DB}=mysql", source="none")
    three = agent.board()
    agent.edit(kept, status="retracted")
    steps = [(calm, two), (two, two), (two, three), (three, agent.board())]
    assert [len(new_conflicts(*step)) for step in steps] == [1, 0, 1, 0]
    assert two.conflicts[0].key == three.conflicts[0].key


def test_several_stores_keep_their_ids_and_conflicts_apart(agent):
    nested = Agent(agent.root / "api")
    id_ = agent.says("The cache is Redis", "attr:cache=redis")
    nested.says("The cache is Valkey", "attr:cache=valkey")
    agent.says("The queue is SQS")
    board = BoardReader(agent.root).read([agent.folder, nested.folder])
    stores = [".scorekeeper", "api/.scorekeeper", ".scorekeeper"]
    assert [c.store for c in board.commitments] == [e.store for e in board.events] == stores
    assert board.conflicts == ()
    assert board.find("1", "api/").claim == "The cache is Valkey"
    with pytest.raises(TruthdeckError, match="--store"):
        board.find(id_)
