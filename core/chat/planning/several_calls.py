"""Questions that take two calls, each of which is read as a question of its own."""

import re
from dataclasses import replace
from itertools import pairwise

from truthdeck.core.chat.answer import FOLLOWS
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import Label, Measure
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.word_senses import link
from truthdeck.core.chat.planning.planner import Planned, Planner
from truthdeck.core.chat.planning.read_question import Reading
from truthdeck.core.tables.query.parts import Filter
from truthdeck.core.tables.query.plan import Query

_ASKING = Cue.COUNT | Cue.HOW_MUCH | Cue.OFTEN | Cue.WHICH | Cue.WHO
_ALSO = re.compile(r"(?:is|was|does|did) the ((\w+) .+?),? also (?:the one |the \2 )?(.+)", re.I)


def several_calls(
    planner: Planner, question: str, reading: Reading, earlier: Query | None
) -> Planned | None:
    return (
        _in_parts(planner, question, link(question), earlier)
        or _chained(planner, question, reading)
        or _same_one(planner, question, reading)
    )


def _same_one(planner: Planner, question: str, reading: Reading) -> Planned | None:
    """`Is the tallest player also the heaviest?` tests the first answer against the second."""
    if not (found := _ALSO.fullmatch(question)):
        return None
    first = planner.read_on(reading.table, f"which is the {found[1]}", None, reading.links)
    noun = next((t.text for t in first.terms if t.has(Cue.ROWS, Label)), found[2])
    last = planner.read_on(reading.table, f"which {noun} is {found[3]}", None, reading.links)
    if not all(r.complete and not r.doubt and r.queries[0].limit == 1 for r in (first, last)):
        return None
    queries = [first.queries[0], last.queries[0]]
    names = reading.glossary.name_column or next(
        (c for c in reading.table.columns if c.role == "id"), None
    )
    key = next((q.group_by[0] for q in queries if q.group_by), names and names.name)
    if key is None or any(q.operation != "list" and q.group_by != (key,) for q in queries):
        return None
    own, other = (
        q.model_copy(update={"show": (key, q.column)}) if q.operation == "list" and q.column else q
        for q in queries
    )
    rows = planner.sources.tables().run(own, planner.today).rows
    if len(rows) != 1 or rows[0][0] is None:
        return None
    test = Filter(column=key, values=(rows[0][0],))
    return Planned(
        (own, other.model_copy(update={"whether": test})), reading.notes, links=reading.links
    )


def _chained(planner: Planner, question: str, reading: Reading) -> Planned | None:
    """`In the best region, which product sold most`: the first part names a filter."""
    joint = next((t for t in reading.terms if t.has(Cue.COMMA | Cue.STOP)), None)
    if joint is None:
        return None
    first = planner.read_on(reading.table, question[: joint.start], None, ())
    if not first.complete or first.doubt or first.queries[0].limit != 1:
        return None
    own = first.queries[0]
    rows = planner.sources.tables().run(own, planner.today).rows
    if len(rows) != 1 or len(own.group_by) != 1 or own.every or rows[0][0] is None:
        return None
    kept = Filter(column=own.group_by[0], values=(rows[0][0],))
    earlier = Query(table=own.table, operation="count", filters=(kept,), period=own.period)
    last = planner.read_on(reading.table, f"and {question[joint.end :]}", earlier, ())
    if not last.complete or last.doubt or not last.says(Measure, Cue.COUNT):
        return None
    notes = (note for note in (*first.notes, *last.notes) if note != FOLLOWS)
    return Planned((own, *last.queries), tuple(notes))


def _in_parts(
    planner: Planner, question: str, words: list[Term], earlier: Query | None
) -> Planned | None:
    """Two questions joined by `and`, if each is understood by itplanner."""
    joints = ((a, b) for a, b in pairwise(words) if a.has(Cue.AND) and b.has(_ASKING))
    joint, opening = next(joints, (None, None))
    if not joint or not joint.start or not opening:
        return None
    alone = replace(planner, model=None)
    rest = question[opening.start :]
    first, second = alone.plan(question[: joint.start], earlier), planner.read(rest, None)[0]
    if not isinstance(first, Planned) or not isinstance(own := first.calls[-1], Query):
        return None
    if second.says(Cue.IT) or (own.period and second.says(Named) and not second.says(Span)):
        return None  # It leans on the first part in a way that only the user can settle.
    if second.says(Span, Named):
        last = alone.plan(rest, None)
    else:  # `... and how many orders` keeps the first part's period and names.
        kept = Query(table=own.table, operation="count", period=own.period, filters=own.filters)
        last = alone.plan(f"and {rest}", kept)
        if isinstance(last, Planned) and FOLLOWS not in last.notes:
            return None
    if not isinstance(last, Planned):
        return None
    notes = (note for note in (*first.notes, *last.notes) if note != FOLLOWS or earlier)
    return Planned((*first.calls, *last.calls), tuple(notes))
