"""Superlatives and sorting: in which order, by what, and how many."""

from dataclasses import replace

from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.senses import (
    YEAR,
    Clock,
    Computed,
    Dated,
    Field,
    Label,
    Measure,
    More,
    Number,
    Operation,
    Ordinal,
    Rank,
    Ranks,
    Sorted,
    Unit,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term, has
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.words import unspaced
from truthdeck.core.chat.planning.counts import COUNT, counted
from truthdeck.core.chat.planning.figures import is_extreme
from truthdeck.core.chat.planning.measures import figure_of
from truthdeck.core.chat.planning.query_draft import Draft, Ranking
from truthdeck.core.tables.query.parts import Expression
from truthdeck.core.tables.schema import Column

_SORTING = (Cue.SORT_BY | Cue.ALPHABETICAL, Sorted)
_NOUNS = (Label, Unit, Cue.ROWS)
_MOST_LISTED = 10_000


def settle_ranking(draft: Draft) -> None:
    draft.extremes = [term for term in draft.find(Rank) if is_extreme(draft, term)]
    ranks = [t for t in draft.find(Rank) if not _is_column(draft, t) and t not in draft.extremes]
    if ranks and not any(_is_unlinked(draft, term) for term in ranks):
        # In `the top 3 highest prices`, the second superlative says most.
        doubled = len(ranks) > 1 and (
            draft.after(ranks[0], Number) is ranks[1] or unspaced(ranks[1].text)
        )
        term = ranks[1] if doubled else ranks[0]
        draft.take(term, ranks[0])
        draft.ranking = Ranking(term, term[Rank], limit=_limit(draft, term, ranks[0]))
        draft.ranking.key = _rank_key(draft, term)
        draft.take(*(t for t in ranks if draft.after(t).text == "first"))  # `..., worst first`.
        draft.take(*(t for t in ranks if t.text == "first" and draft.before(t).has(Rank)))
        if draft.first(*_SORTING):
            _sorted_too(draft)
    elif draft.first(*_SORTING):
        _sorting(draft)
    elif (
        (more := draft.first(More)) and draft.says(Cue.WHICH | Cue.WHO) and not draft.says(Cue.THAN)
    ):
        # `Which city is windier` asks for the top one.
        rank = Rank("highest" if more[More].op == ">" else "lowest", Ranks.TOTALS)
        draft.ranking = Ranking(more, replace(rank, columns=more[More].columns))
        draft.ranking.key = _rank_key(draft, more.meaning(draft.ranking.rank))
        draft.take(more)


def _is_column(draft: Draft, term: Term) -> bool:
    """`First` in `first and last names` or `first class` ranks nothing."""
    return term.has(Field) and not draft.after(term).has(Measure)


def _is_unlinked(draft: Draft, term: Term) -> bool:
    """`The oldest` means nothing in a table with no ages, unless a column follows it."""
    rank = term[Rank]
    named = draft.after(term, Number, Operation).has(Measure, Dated, Computed)
    return bool(rank.concepts) and not rank.columns and rank.of is Ranks.VALUES and not named


def _limit(draft: Draft, rank: Term, opening: Term) -> int | None:
    for term in draft.find(Number):
        beside = draft.before(term), draft.after(term, Named, Cue.DISTINCT)
        by_rank = any(each in (rank, opening) or each.has(Cue.COUNTER) for each in beside)
        by_noun = beside[1].has(*_NOUNS) and beside[1].plural
        if (by_rank or by_noun) and term[Number].is_integer() and 0 < term[Number] < _MOST_LISTED:
            draft.take(term)
            return int(term[Number])
    place = draft.before(rank)
    if draft.is_free(place, Ordinal):
        draft.take(place)
        draft.notes.append(f"the {place.text} {rank.text} is number {place[Ordinal]} of these")
        return int(place[Ordinal])
    return None


def _rank_key(draft: Draft, term: Term) -> Expression | None:
    rank = term[Rank]
    following = draft.after(term, Number, Named, Cue.SINGLE | Cue.DISTINCT | Cue.FILLER)
    following = _as_unit(draft, rank, following)
    of_events = following.has(Dated) and following.plural and rank.of is Ranks.TOTALS
    if rank.of is Ranks.COUNTS or of_events:
        draft.take(following if of_events else None)  # `The most pickups`, with a column of them.
        return _frequency(draft, term)
    if rank.of is Ranks.DATES:
        year = following.has(YEAR) and not (draft.glossary.table.date or draft.says(Measure))
        return _key_at(draft, following) if following.has(Dated) or year else None
    for by in draft.find(Cue.BY | Cue.SORT_BY):
        if draft.after(by).has(Measure, Computed, Operation, Cue.COUNT):
            draft.take(by)
            return _key_at(draft, draft.after(by))
    if rank.columns and not (following.has(Measure) and following[Measure].exact):
        if following.has(Computed):
            return _key_at(draft, following)
        if following.has(Measure) and not following.has(Cue.ROWS):
            draft.take(following)
        return _adjective_column(draft, rank).name
    if following.has(Cue.ROWS, Label, Unit) and not following.has(Measure):
        # `The most orders` counts them; `the top clients` are what is ranked.
        others = [
            t for t in draft.find(Label, Dated, Unit, Cue.WHO | Cue.WHEN) if t is not following
        ]
        is_limited = has([draft.before(term), draft.after(term)], Number)
        counts = rank.of is Ranks.TOTALS and following.plural and not is_limited
        counts = counts or not following.text.isascii()
        if counts and others and term.text.lower() not in ("top", "best", "worst", "bottom"):
            draft.take(following)
            distinct = draft.first(Cue.DISTINCT)
            draft.take(distinct)
            return counted(draft, following, distinct is not None)
    elif following.has(Measure, Computed, Operation, Cue.COUNT, Dated):
        is_noun = following.has(Cue.ROWS) and rank.of is Ranks.VALUES
        return _key_at(draft, following, keep=is_noun)
    before = draft.before(term, SOFT)
    is_predicate = before.has(Measure, Computed) and not following.has(Cue.ROWS, Label)
    return _key_at(draft, before) if is_predicate else None


def _as_unit(draft: Draft, rank: Rank, noun: Term) -> Term:
    """`The busiest hour` and `the best dates` are what is ranked, and not what it is ranked by."""
    if noun.has(Clock(1)) and not noun.plural and draft.glossary.times:
        return noun.meaning(Unit("hour"))
    is_date = noun.has(Dated) and noun.text.endswith(("date", "dates"))
    return noun.meaning(Unit("day")) if is_date and rank.of is Ranks.TOTALS else noun


def _frequency(draft: Draft, term: Term) -> Expression | None:
    """The number of rows, except for `wins most often` with a column of wins."""
    verb = draft.before(term)
    is_figure = verb.has(Measure) and not verb.has(Cue.ROWS) and term.text.endswith("often")
    has_subject = draft.before(verb).has(Cue.ROWS | Cue.WHO, Label)
    return _key_at(draft, verb) if is_figure and has_subject else COUNT


def _adjective_column(draft: Draft, rank: Rank) -> Column:
    """In `how far was the longest ride`, the question says which kind of length."""
    fitting = [column for concept in rank.concepts for column in draft.glossary.about(concept)]
    named = (term[Measure].column for term in draft.terms[:1] if term.has(Measure))
    return next((column for column in named if column in fitting), rank.columns[0])


def _key_at(draft: Draft, term: Term, keep: bool = False) -> Expression | None:
    """The column, count or total that starts at this term."""
    if term in draft.taken:
        return None
    following = draft.after(term, Cue.DISTINCT, Named)
    if term.has(Operation) and following.has(Measure, Computed, Cue.COUNT):
        draft.take(term)
        key = _key_at(draft, following)
        if term[Operation].name != "sum" and (isinstance(key, str) or following.has(Computed)):
            subject = following[Computed].formula if following.has(Computed) else None
            column = subject or draft.glossary.table.column(str(key))
            return figure_of(draft, column, term[Operation].name)
        return key
    if term.has(Cue.COUNT) and not term.has(Field):
        draft.take(term)
        if following.has(Measure) and not following.has(Cue.ROWS):
            return _key_at(draft, following)
        noun = following if draft.is_free(following, *_NOUNS) else NOTHING
        distinct = draft.before(noun).has(Cue.DISTINCT)
        draft.take(noun, draft.before(noun) if distinct else None)
        return counted(draft, noun, distinct)
    if term.has(Cue.ROWS) and following.has(Field) and not term.has(Measure):
        return _key_at(draft, following)
    if term.has(Computed):
        draft.take(term)
        return term[Computed].formula
    if not term.has(Field):
        years = draft.glossary.years if term.has(YEAR) else ()
        draft.take(term if years else None)
        return draft.narrowed(term, years)[0].name if years else None
    if term.has(Measure) and not term[Measure].exact and draft.is_free(following, Measure):
        draft.take(term)  # `The highest amount of tips`.
        term = following
    draft.take(None if keep else term)
    return draft.column_of(term, Measure if term.has(Measure) else Field).name


def _sorting(draft: Draft) -> None:
    cues = list(draft.find(*_SORTING))
    stated = next((term[Sorted].order for term in cues if term.has(Sorted)), None)
    alphabetical = any(term.has(Cue.ALPHABETICAL) for term in cues)
    order = stated or "lowest"
    draft.ranking = Ranking(cues[0], Rank(order), sorts=True, directed=bool(stated or alphabetical))
    draft.take(*cues)
    leads = [t for t in draft.terms if t in cues or (t.has(Cue.BY) and t not in draft.taken)]
    later = [t for t in leads if t.has(Cue.BY | Cue.SORT_BY)] + [t for t in leads if t in cues]
    for lead in later:
        start = draft.after(lead, *_SORTING, Cue.BY | Cue.THING | Cue.FILLER)
        opens = lead is draft.terms[0] and not lead.has(Cue.BY)
        if not opens and (key := _key_at(draft, start)):
            draft.ranking.key = key
            draft.take(lead)
            # A second key only breaks ties.
            joint = draft.after(start)
            if joint.has(Cue.AND) and draft.after(draft.after(joint)) is NOTHING:
                draft.take(draft.after(joint))
            return


def _sorted_too(draft: Draft) -> None:
    """`The top 5, sorted by revenue`."""
    assert draft.ranking
    ranking = draft.ranking
    _sorting(draft)
    ranking.key = ranking.key or draft.ranking.key
    draft.ranking = ranking
