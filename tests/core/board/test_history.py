from functools import partial

import pytest
from board_stores import DB, Judge

from truthdeck.core.board import plan
from truthdeck.core.board.commitment_details import facts
from truthdeck.core.board.store_writer import write
from truthdeck.core.board.time_travel import count_until, rebuild
from truthdeck.core.board.timeline_layout import axis, lanes, lineage
from truthdeck.core.errors import TruthdeckError


def standing(board):
    records = [(c.id, c.status, c.superseded_by) for c in board.commitments]
    return records, [c.ids for c in board.conflicts], [c.id for c in board.stale]


def test_the_past_is_rebuilt_as_it_was_seen(agent):
    def user(action, **arguments):
        write(agent.board().stores[0], partial(action, **arguments), via="pane")

    def id_(number):
        return agent.board().find(str(number)).id

    steps = [
        agent.drifts,
        lambda: agent.says("Reports use MySQL", f"{DB}=mysql", source="none"),
        lambda: user(plan.retract, id_=id_(3)),
        lambda: agent.says("The API is FastAPI", "topic:api"),
        lambda: agent.says("It is FastAPI 0.115", "topic:api", backend=Judge("refines", id_(4))),
        lambda: user(plan.keep, id_=id_(1)),
        lambda: agent.says("Back to SQLite for now", f"{DB}=sqlite", source="none"),
        lambda: agent.says("SQLite, says the user", f"{DB}=sqlite"),
        lambda: user(plan.repair),
    ]
    seen = []
    for step in steps:
        step()
        seen.append(agent.board())
    for then in seen:
        past = rebuild(seen[-1], len(then.events))
        assert standing(past) == standing(then)
        assert past.as_of == then.events[-1]
        assert count_until(seen[-1], past.as_of.ts) == len(then.events)
    with pytest.raises(TruthdeckError, match="there is no event 99"):
        rebuild(seen[-1], 99)


def test_records_with_no_log_line_take_their_place_by_their_own_time(agent):
    old = agent.says("The cache is Redis")
    new = agent.merges("c-2030-01-01-0002", "The cache is Valkey", supersedes=old)
    agent.edit(old, status="superseded", superseded_by=new)
    agent.says("The queue is SQS")
    board = agent.board()
    assert [c.status for c in rebuild(board, 1).commitments] == ["active"]
    assert [c.status for c in rebuild(board, 2).commitments] == ["superseded", "active", "active"]


def test_a_lineage_holds_all_that_one_record_replaced_and_names_the_pins_lost(agent):
    one = agent.says("The cache is Redis", "attr:cache=redis", "attr:ttl=60", "path:app/**")
    two = agent.says("The queue is SQS", "attr:queue=sqs")
    agent.says("Something else entirely")
    new = agent.says("Valkey for both", "attr:cache=valkey", "attr:queue=valkey", source="document")
    board = agent.board()
    assert board.find(new).supersedes == two
    family = lineage(board.stores[0], board.find(one))
    assert [member.id for member in family.members] == [one, two, new]
    told = {fact.name: fact.text for fact in facts(board.find(new), board.stores[0])}
    assert told["unpinned"] == "ttl=60, path:app/**"
    assert "replaced c-0001, c-0002 with no conflict" in told["mark"]


def test_lanes_go_by_topic_or_key_with_conflicts_first_and_rivals_together(agent):
    agent.says("The primary database is PostgreSQL", "topic:persistence", f"{DB}=postgresql")
    agent.says("Orders go to MongoDB", "topic:orders", f"{DB}=mongodb", source="none")
    agent.says("The cache is Redis", "attr:cache=redis")
    agent.says("Nothing in particular")
    board = agent.board()
    found = lanes(board, board.commitments)
    assert [(lane.name, len(lane.families[0].members)) for lane in found] == [
        ("persistence", 2),
        ("no topic", 1),
        ("cache", 1),
    ]
    scale = axis(board, board.commitments)
    assert [round(scale.position(c.ts) * 3, 6) for c in board.commitments] == [0, 1, 2, 3]


def test_records_that_replace_each_other_do_not_loop(agent):
    one, two = agent.says("The first claim"), agent.says("The second claim")
    agent.edit(one, status="superseded", superseded_by=two, supersedes=one)
    agent.edit(two, status="superseded", superseded_by=one, incompatible_with=[two, "gone"])
    board = agent.board()
    assert len(lineage(board.stores[0], board.find(one)).members) == 2
