import pytest
from board_stores import Agent

from truthdeck.core.board.board_reader import BoardReader
from truthdeck.core.board.query import Filter, parse_filter, select, select_events
from truthdeck.core.errors import TruthdeckError


@pytest.fixture
def board(agent):
    nested = Agent(agent.root / "api")
    agent.drifts()
    agent.says("The café caches in Redis", "topic:Hot data", "attr:cache=redis", session="abc-1")
    agent.says("Valkey from now on", "attr:cache=valkey", source="document", kind="assertion")
    nested.says("I will version the API", kind="promise", source="prior_inference")
    agent.store.log("ERROR", detail="worker: timed out")
    return BoardReader(agent.root).read([agent.folder, nested.folder])


@pytest.mark.parametrize(
    ("typed", "firsts"),
    [
        ("", "The Orders The Valkey I"),
        ("CAFE redis", "The"),
        ("mongodbb", ""),
        ("c-0002", "Orders"),
        ("cache=valkey", "Valkey"),
        ("status:live cache", "Valkey"),
        ("status:conf,super", "The Orders The"),
        ("kind:promise kind:assertion", "Valkey I"),
        ("source:none", "Orders"),
        ('topic:"hot data"', "The"),
        ("topic:hot", ""),
        ("session:abc", "The"),
        ("store:api", "I"),
        ("mark:unbacked", "Orders"),
        ("valkey status:", "Valkey"),
    ],
)
def test_filters(board, typed, firsts):
    found = select(board, parse_filter(typed))
    assert [commitment.claim.split()[0] for commitment in found.commitments] == firsts.split()
    assert (found.scope.present, found.scope.hits) == (5, len(found.commitments))


def test_a_value_that_cannot_exist_is_an_error_and_not_a_zero(board):
    with pytest.raises(TruthdeckError, match="choose from active"):
        parse_filter("status:open")
    with pytest.raises(TruthdeckError, match="the stores are in"):
        select(board, Filter(store=("web",)))


def test_the_scope_counts_other_stores_and_a_limit_keeps_the_newest(board):
    found = select(board, Filter(store=(".",)), limit=1)
    assert [commitment.claim for commitment in found.commitments] == ["Valkey from now on"]
    assert str(found.scope) == (
        "[4 of 5 commitments searched · 4 hits · 1 shown · skipped 1 in other stores"
        " · in 1 store · filter: store:.]"
    )
    assert len(found.conflicts) == 1
    assert select(board, Filter(text="valkey")).conflicts == []


def test_events_follow_their_commitments_or_their_own_text(board):
    def ops(typed, **options):
        return [event.op for event in select_events(board, parse_filter(typed), **options).events]

    assert ops("session:abc") == ["ASSERT", "SUPERSEDE"]
    assert ops("mongodb") == ["BRANCH-CONFLICT", "ASSERT", "CHALLENGE"]
    assert ops("timed out") == ["ERROR"]
    assert ops("store:api") == ["ASSERT"]
    assert ops("", ops=["supersede", "ERROR"], limit=1) == ["ERROR"]
