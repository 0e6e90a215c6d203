"""Questions that ask for rows, or for some columns of rows, and not for a figure."""

from truthdeck.core.chat.linking.columns import is_unique, unique
from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.senses import (
    Computed,
    Dated,
    Hint,
    Label,
    Measure,
    More,
    Number,
    Operation,
    Ranks,
    Record,
    Unit,
)
from truthdeck.core.chat.linking.terms import has
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.planning.grouping import label_for
from truthdeck.core.chat.planning.measures import (
    any_column,
    implied_column,
    in_own_unit,
    money_side,
)
from truthdeck.core.chat.planning.query_draft import Draft, Ranking
from truthdeck.core.chat.planning.row_conditions import present
from truthdeck.core.tables.query.parts import Formula, columns_in, filters_in, totals_in
from truthdeck.core.tables.schema import Column

_SEVERAL = 5
"""How many rows `the largest expenses` lists."""
_SHOWN_COLUMNS = 4


def wants_rows(draft: Draft) -> bool:
    query, ranking = draft.query, draft.ranking
    if draft.figures or query.compares or query.part or draft.quotient or draft.first(Operation):
        return False
    if draft.first(Cue.SHARE | Cue.RUNNING) or (ranking and any(totals_in(ranking.key))):
        return False
    if ranking and not ranking.sorts:
        return _ranks_rows(draft, ranking)
    if draft.groups or draft.subjects or (draft.first(Cue.SPLIT) and not draft.first(Cue.EACH)):
        return False
    if draft.is_question_of_fact and not (draft.asked and _is_one_row(draft)):
        return False
    if draft.says(Cue.WHEN) or (_is_one_row(draft) and not _only_totals(draft)):
        return True
    if draft.asked:
        return _lists_columns(draft)
    if draft.earlier and draft.earlier.operation == "list":
        return not draft.says(Cue.HOW_MUCH)
    if draft.says(Cue.HOW_MUCH | Cue.TOGETHER) or draft.first(Cue.PER):
        return False
    if draft.first(Cue.WHO):
        name = draft.glossary.name_column
        return bool(name and is_unique(name) and not draft.glossary.main)
    nouns = draft.first(Cue.ROWS | Cue.ANY)
    listed = draft.says(Cue.SHOW | Cue.WHICH, Test) and not draft.first(Computed)
    return draft.says(Cue.LIST) or bool(ranking) or bool(nouns and listed) or _asks_what(draft)


def _asks_what(draft: Draft) -> bool:
    """`What am I reading` asks for no count, and the table has no amount to total."""
    opening = draft.terms[0]
    asks = opening.text.lower() == "what" and draft.after(opening).has(Cue.VERB) and draft.placed
    return bool(asks) and not (draft.earlier or draft.first(Computed) or implied_column(draft))


def _is_one_row(draft: Draft) -> bool:
    """Whether a row is named by its id or its name."""
    named = (c for c in draft.glossary.columns if (c.values and is_unique(c)) or c.role == "id")
    return any(draft.is_pinned(column) and is_unique(column) for column in named)


def _only_totals(draft: Draft) -> bool:
    """`Hours on Atlas` stays a total, even where Atlas has one row."""
    additive = all(draft.glossary.adds_up(column) for _, column in draft.asked)
    pinned_id = any(c.role == "id" and draft.is_pinned(c) for c in draft.glossary.columns)
    wanted = draft.asked or draft.says(Cue.HOW_MUCH, Hint)
    return bool(draft.glossary.table.date and additive and wanted and not pinned_id)


def _lists_columns(draft: Draft) -> bool:
    glossary = draft.glossary
    labels = [column for term, column in draft.asked if not term.has(Measure)]
    numbers = [(term, column) for term, column in draft.asked if term.has(Measure)]
    of_rows = any(not term.has(Measure) for term in draft.find(Cue.ROWS))
    if labels and not numbers:
        if draft.says(Cue.HOW_MUCH):
            return False
        if len(labels) == 1 and glossary.main and draft.ranking and not of_rows:
            return not (isinstance(draft.ranking.key, str) and _adds_up(draft, draft.ranking.key))
        in_period = draft.query.period and draft.says(Hint) and glossary.main
        return not in_period or of_rows or any(map(is_unique, labels))
    additive = all(glossary.adds_up(column) for _, column in numbers)
    if labels:
        return of_rows or any(map(is_unique, labels)) or not (additive and glossary.table.date)
    if draft.ranking or draft.says(Cue.LIST | Cue.DISTINCT):
        return True
    if draft.says(Cue.HOW_MUCH | Cue.COUNT | Cue.TOGETHER) or draft.first(Cue.PER):
        return not additive and glossary.count(draft.query.filters) == 1
    is_owned = any(
        draft.follows(term, Cue.OF | Cue.EACH | Cue.ALL) or term.start < numbers[0][0].start
        for term in draft.find(Cue.ROWS)
    )
    if additive and (
        glossary.table.date
        or (not (of_rows and is_owned) and not (of_rows and draft.says(Cue.WHICH | Cue.SHOW)))
    ):
        return False
    several = of_rows or any(term.plural for term, _ in numbers)
    return (several and not draft.query.period) or glossary.count(draft.query.filters) == 1


def _adds_up(draft: Draft, name: str) -> bool:
    return draft.glossary.adds_up(draft.glossary.table.column(name))


def _ranks_rows(draft: Draft, ranking: Ranking) -> bool:
    """`The oldest student` is a row, and `the best region` is a group."""
    glossary, rank, key = draft.glossary, ranking.rank, ranking.key
    if rank.of is Ranks.DATES:
        return not draft.subjects or draft.subjects == ["day"]
    labels = [column for term, column in draft.asked if not term.has(Measure)]
    following = draft.after(ranking.term, Number, Named, Measure if rank.columns else Number)
    modifies = following.only(Hint) or (
        following.has(Measure) and draft.next_to(following).has(Label)
    )
    following = draft.after(following) if modifies and following.senses else following
    nouns = [t for t in draft.terms if t.end <= ranking.term.start and t.has(Label, Unit, Cue.ROWS)]
    noun = following if following.has(Cue.ROWS, Label, Unit) else nouns[-1] if nouns else following
    beside = (draft.before(ranking.term), draft.after(ranking.term))
    is_single = has(beside, Cue.SINGLE) and not draft.subjects
    if draft.says(Cue.SINGLE) and (draft.says(Cue.ROWS | Cue.ANY) or (is_single and key)):
        return True
    count = draft.before(ranking.term)
    if following.has(Measure) and draft.follows(
        count if count.has(Number) else ranking.term, Cue.OF
    ):
        return True  # `The city of the 3 largest totals`.
    if draft.is_free(noun, Cue.ROWS):
        return not noun.has(Record)
    if any(map(is_unique, labels)) and not draft.subjects:
        return not (glossary.table.date and rank.of is Ranks.TOTALS)
    if isinstance(key, Formula):
        return not (labels or draft.subjects or draft.says(Cue.WHO))
    column = glossary.table.column(key) if isinstance(key, str) else None
    if column and not column.numeric:
        return True
    one_value = bool(column and not glossary.adds_up(column))
    if labels or draft.subjects:
        return one_value and (
            draft.subjects == ["day"] or (rank.of is Ranks.VALUES and not rank.columns)
        )
    if draft.first(Cue.WHO | Cue.WHERE):
        asked = label_for(draft, Cue.WHO if draft.first(Cue.WHO) else Cue.WHERE)
        return not asked or glossary.names_rows(asked) or (one_value and rank.of is Ranks.VALUES)
    if draft.earlier and (draft.earlier.group_by or draft.earlier.every):
        return False
    return rank.of is Ranks.VALUES or one_value or bool(glossary.name_column and not glossary.main)


def list_rows(draft: Draft) -> None:
    glossary, ranking = draft.glossary, draft.ranking
    shown: list[str | Formula] = [column.name for _, column in draft.asked]
    shown += (term[Computed].formula for term in draft.find(Computed))
    draft.take_all(Computed, Cue.LIST)
    key = _key(draft, ranking) if ranking else None
    shown += _pronoun_columns(draft, bool(shown))
    distinct = draft.first(Cue.DISTINCT)
    draft.take(distinct)
    limit = None
    if ranking and not ranking.sorts:
        following = draft.after(ranking.term, Number, Named)
        plural = following.has(Cue.ROWS) and following.plural and not draft.groups
        plural = plural and all(term.plural for term, _ in draft.asked)
        plural = plural and not draft.says(Cue.SINGLE)
        limit = ranking.limit or (_SEVERAL if plural else 1)
    elif (count := draft.first(Number)) and draft.before(count).has(Cue.SHOW | Cue.LIST):
        draft.take(count)
        limit = int(count[Number]) or None
    if limit and limit > 1 and key and shown == [key] and _asks_for_several_rows(draft):
        shown = []  # `The top 5 films at the box office` are films, and not five bare figures.
    once = bool(shown) and (distinct is not None or (not limit and _repeats(draft)))
    if shown and key and not once:
        shown = [*draft.groups, *shown, key] if draft.groups else [*shown, key]
    shown += in_own_unit(draft, shown)
    columns = [each for each in shown if each not in ("day", "week", "month", "quarter", "year")]
    columns = columns if glossary.table.date else shown
    order = ranking.rank.order if ranking else None
    spent = glossary.table.money_out
    if ranking and spent and spent.negative and key == spent.name:
        order = "lowest" if order == "highest" else "highest"
    filters = (*draft.query.filters, *map(present, filter(None, [money_side(draft)])))
    draft.set(operation="list", figures=(), per=None, group_by=(), every=None, having=())
    draft.set(share=False, part=(), against=None, versus=None, series=None, order_by="value")
    draft.set(filters=tuple(dict.fromkeys(filters)), unique=once, within=tuple(draft.groups))
    inherited = draft.earlier and draft.earlier.operation == "list" and not (shown or ranking)
    if not inherited:
        draft.set(show=tuple(dict.fromkeys(columns)), column=key, order=order, limit=limit)


def _asks_for_several_rows(draft: Draft) -> bool:
    return any(draft.before(t).has(Number) and not t.has(Measure) for t in draft.find(Cue.ROWS))


def _key(draft: Draft, ranking: Ranking) -> str | Formula | None:
    glossary = draft.glossary
    if isinstance(ranking.key, str | Formula):
        return ranking.key
    if ranking.sorts:
        return (
            draft.asked[0][1].name if draft.asked else _name(glossary.main or glossary.name_column)
        )
    if ranking.rank.of is not Ranks.DATES:
        named = [c for t, c in draft.asked if t.has(Measure) and t.start > ranking.term.start]
        column = named[0] if named and not ranking.rank.columns else any_column(draft)
        if column is None:
            draft.taken.discard(ranking.term)
        return _name(column)
    dates = [column for term, column in draft.asked if term.has(Dated)] or _dates(draft)
    if not dates and not draft.says(Number):  # `The first 5 rows` needs no dates.
        draft.taken.discard(ranking.term)
    return _name(dates[0]) if dates else None


def _name(column: Column | None) -> str | None:
    return column.name if column else None


def _dates(draft: Draft) -> list[Column]:
    table = draft.glossary.table
    own = table.column(draft.query.date_column) if draft.query.date_column else table.date
    hinted = [c for c in draft.hinted() if c.dated or c in draft.glossary.years]
    return [*hinted, *filter(None, [own]), *draft.glossary.years]


def _pronoun_columns(draft: Draft, named: bool) -> list[str]:
    """What `when`, `who`, `where` and `how much` ask for, and then what tells the rows apart."""
    glossary = draft.glossary
    found: list[Column | None] = []
    if draft.says(Cue.WHEN) or draft.subjects:
        found += _dates(draft)[:1]
    if not named:
        found += (label_for(draft, cue) for cue in (Cue.WHO, Cue.WHERE) if draft.first(cue))
    if draft.says(Cue.HOW_MUCH) or draft.first(More) is not None:
        paid = (column for column in draft.hinted() if column.numeric)
        found += [] if named else [next(paid, None) or implied_column(draft)]
    hinted = [column for column in draft.hinted() if not draft.is_pinned(column)]
    if not named and not any(found) and draft.terms[0].text.lower() == "how":
        found += hinted[:1]
    if not any(found):
        return []
    if named:
        return [column.name for column in found if column]
    tested = (name for f in filters_in(draft.query.filters) for name in columns_in(f.column))
    about = [glossary.name_column, *map(glossary.table.column, tested), glossary.main]
    about += glossary.table.labels[:1]
    return [c.name for c in unique(filter(None, (*found, *about)))[:_SHOWN_COLUMNS]]


def _repeats(draft: Draft) -> bool:
    """`Which islands` wants each once. `The countries of the members` wants one for each member."""
    columns = [column for _, column in draft.asked]
    if len(columns) != 1 or columns[0].numeric or (draft.ranking and draft.ranking.key):
        return False
    term = draft.asked[0][0]
    owner = draft.after(term, SOFT & ~Cue.VERB, Cue.ALL | Cue.EACH, Named)
    owned = owner.has(Cue.ROWS) or draft.before(term).has(Cue.ROWS)
    return not owned or draft.glossary.table.rows > 4 * max(len(columns[0].values), _SEVERAL)
