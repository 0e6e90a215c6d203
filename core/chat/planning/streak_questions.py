"""Questions about streaks, gaps and days with no rows."""

from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.senses import (
    DAY,
    Dated,
    Label,
    Measure,
    Number,
    Ordinal,
    Rank,
    Weekdays,
)
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.planning.query_draft import Draft, Placed
from truthdeck.core.chat.planning.row_conditions import present
from truthdeck.core.tables.query.plan import Days

_WITHOUT = Cue.NOT | Cue.LACKING | Cue.EXCEPT


def find_day_runs(draft: Draft) -> None:
    """Runs before the conditions, so that `no orders` is not read as one."""
    if not draft.glossary.table.date:
        return
    without = next((term for term in draft.find(_WITHOUT) if _negates_rows(draft, term)), None)
    cue = (draft.first(Cue.GAP) if draft.says(Rank, DAY) else None) or draft.first(Cue.STREAK)
    between = draft.first(Cue.BETWEEN)
    if between and not cue and draft.says(Cue.NEXT | Cue.STREAK) and draft.says(Rank):
        cue = between.meaning(Cue.GAP)  # `The longest between one order and the next`.
    days: Days
    if cue:
        days = "gaps" if without or cue.has(Cue.GAP) else "streaks"
    elif without and any(
        term.plural and term.end <= without.start for term in draft.find(DAY, Dated)
    ):
        days = "empty"
    else:
        return
    draft.take(without)
    draft.take_all(Cue.STREAK | Cue.GAP | Cue.ROWS | Cue.BETWEEN, DAY, Dated)
    ends = draft.find(Number, Label, Cue.NEXT | Cue.LAST | Cue.PREVIOUS, Ordinal)
    draft.take(
        *(
            t
            for t in ends
            if between
            and t.start > between.start
            and not (t.has(Label) and draft.after(t).has(Named))
            and not draft.before(t).has(Cue.BY | Cue.EACH | Cue.PER)
        )
    )
    following = draft.after(without, SOFT) if without else None
    if following and draft.is_free(following, Measure):
        draft.placed.append(Placed(following, present(draft.column_of(following, Measure))))
        draft.take(following)
    rank, count = draft.first(Rank), draft.first(Cue.COUNT)
    draft.take(rank, count)
    draft.set(days=days, operation="sum", column=None, figures=(), per=None)
    if days == "empty":
        draft.set(summary="count" if count else None)
        return
    limit = next(
        (t for t in draft.find(Number) if rank and rank in (draft.before(t), draft.after(t))), None
    )
    draft.take(limit)
    shortest = rank and rank.text.lower() == "shortest"
    draft.set(order="lowest" if shortest else "highest", limit=int(limit[Number]) if limit else 1)


def _negates_rows(draft: Draft, term: Term) -> bool:
    """`Days with no orders`, `days when I did not run`, but not `days except weekends`."""
    following = draft.after(term, SOFT, Cue.ANY)
    if term.has(Cue.EXCEPT) and not term.has(Cue.LACKING):
        return False
    return not following.has(Test, Weekdays, Label) or following.has(Cue.ROWS)
