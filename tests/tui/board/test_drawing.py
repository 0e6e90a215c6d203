"""Merges and hand edits can link records in any way. Whatever they do can be drawn and settled."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from truthdeck.core.activity.activity_reader import Activity
from truthdeck.core.board import plan
from truthdeck.core.board.commitment import SOURCES, STATUSES, Commitment, oldest_first, pins_in
from truthdeck.core.board.commitment_files import Records
from truthdeck.core.board.conflicts import find_conflicts, waivers_in
from truthdeck.core.board.events import BIRTHS, DENIALS, Event, Log
from truthdeck.core.board.query import Filter
from truthdeck.core.board.state import Board
from truthdeck.core.board.store import Store
from truthdeck.core.board.time_travel import rebuild
from truthdeck.core.truths.registry.cached_reader import RegistryReader
from truthdeck.tui.board.descriptions import whole_lineage
from truthdeck.tui.board.dispute_card import side_by_side
from truthdeck.tui.board.timeline import label
from truthdeck.tui.board.track import track, track_below
from truthdeck.tui.board.view_model import view_of

NAME = ".scorekeeper"
LIBRARY = RegistryReader(Path()).read((), ())
IDS = [f"c-2026-07-21-000{number}" for number in range(7)]

ids = st.sampled_from(IDS)
times = st.integers(0, 5).map(lambda n: datetime(2026, 7, 21, tzinfo=UTC) + timedelta(hours=n**3))
claims = st.sampled_from(["", "Short", "日本語 " * 40, "x" * 300])
scopes = st.lists(st.sampled_from(["topic:t", "attr:a=1", "attr:a=2", "attr:b=1", "attr:b="]))
ops = st.sampled_from([*sorted(BIRTHS | DENIALS), "RETRACT", "SUPPORT", "SETTLE"])


@st.composite
def stores(draw):
    records = []
    for id_ in IDS[:-1]:
        scope = tuple(draw(scopes))
        began = NAME, id_, draw(times), "", draw(claims), "decision", scope, pins_in(scope)
        record = Commitment(
            *began,
            source=draw(st.sampled_from(SOURCES)),
            incompatible_with=tuple(draw(st.lists(ids, max_size=2))),
            status=draw(st.sampled_from(STATUSES)),
            supersedes=draw(st.none() | ids),
            superseded_by=draw(st.none() | ids),
        )
        records.append(record)
    events = [
        Event(NAME, number, draw(times), draw(ops), draw(ids), "", {"against": draw(ids)})
        for number in range(1, 7)
    ]
    by_id = {record.id: record for record in sorted(records, key=oldest_first)}
    return Store(folder=Path(NAME), name=NAME, records=Records(by_id), log=Log().extended(events))


@given(stores(), st.integers(30, 200), st.integers(0, 6))
def test_any_records_are_drawn_once_each_and_within_the_width(store, width, at):
    board = rebuild(Board((store,)), at) if at else Board((store,))
    view = view_of(board, LIBRARY, Activity(), Filter())
    families = [family for lane in view.lanes for family in lane.families]
    assert sorted(m.id for f in families for m in f.members) == sorted(
        board.stores[0].records.by_id
    )
    for family in families:
        assert whole_lineage(view, family.members[0], family, width)
        for place in range(len(family.members)):
            assert label(view, family.members[place], width)
            for draw in (track, track_below):
                assert draw(family, place, view.axis, width // 4).cell_length == width // 4
    for conflict in view.disputes:
        rows = side_by_side(view, conflict, width % 4 + 1, None, width).split("\n")
        assert max(row.cell_length for row in rows) == width


@given(stores())
def test_keeping_a_side_of_any_conflict_leaves_it_without_a_rival(store):
    for id_ in store.conflict_of:
        change = plan.keep(store, id_)
        after, [kept] = (
            change.applied_to(store.records.by_id),
            [c.id for c in change.added] or [id_],
        )
        waivers = waivers_in(store.log) | {*change.waived, *(pair[::-1] for pair in change.waived)}
        assert after[kept].status == "active"
        assert not any(kept in c.ids for c in find_conflicts(after, store.log, waivers))
