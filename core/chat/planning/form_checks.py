"""Catch a query that uses every word and yet is not of the form that the question asks for."""

from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import LISTING, Cue
from truthdeck.core.chat.linking.senses import Operation, Rank
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.counts import COUNT
from truthdeck.core.chat.planning.query_draft import Draft
from truthdeck.core.tables.query.parts import columns_in, filters_in


def check_form(draft: Draft) -> None:
    """The word that the query does not answer to is left unread, and so is asked back."""
    query = draft.query
    if query.operation == "list":
        shown = {name for each in query.show for name in columns_in(each)}
        if not any(
            column.numeric for column in draft.glossary.table.stored if column.name in shown
        ):
            draft.reject(Cue.COUNT)
            draft.rejected.update(t for t in draft.terms[:1] if t.text.lower() == "amount")
    counts = [each for each in query.having if query.wanted[each.figure] == COUNT]
    if any(
        isinstance(c.value, float) and c.value > 10 * draft.glossary.table.rows + 1000
        for c in counts
    ):
        draft.reject(Test)  # `Over 200 million people` are not rows of this table.
    is_unanswered = not (query.whether or query.compares or query.having)
    has_claim = draft.says(Rank) or any(t.notes and t.only(Cue.FILLER) for t in draft.terms)
    if draft.is_question_of_fact and is_unanswered and has_claim:
        draft.rejected.add(draft.terms[0])
    if len(draft.figures) > 1 and not draft.says(LISTING) and draft.figures[0] == COUNT:
        draft.reject(Operation)  # `How many beat the average` asks for one figure.
    if not (query.group_by or query.every):
        draft.rejected.update(t for t in draft.terms if _opens_a_grouping(draft, t))
    if query.series == "running" and draft.says(Test):
        draft.reject(Test)
    subjects = (*query.group_by, *query.show) or query.operation == "distinct"
    if subjects and _tests_all_rows_of_a_group(draft):
        draft.rejected.update(t for t in draft.terms if t.text.lower() in ("both", "never", "but"))


def _opens_a_grouping(draft: Draft, term: Term) -> bool:
    """`By where they live`, `by whether they smoke`."""
    following = draft.next_to(term)
    is_clause = following.has(Cue.WHERE | Cue.WHO) or following.text in ("how", "whether")
    return term.has(Cue.BY) and is_clause and term is not draft.terms[0]


def _tests_all_rows_of_a_group(draft: Draft) -> bool:
    """`Clients with both A and B` or `who never paid late` cannot be told from one row."""
    query, table = draft.query, draft.glossary.table
    names = [*query.group_by, *query.show, query.column if query.operation == "distinct" else None]
    tested = {each.column for each in filters_in(query.filters)}
    labels = [c for c in table.columns if c.name in names and c.name not in tested]
    if not any(c.type == "text" and not draft.glossary.names_rows(c) for c in labels):
        return False
    words = {term.text.lower() for term in draft.terms}
    several = any(len(each.values) > 1 for each in filters_in(query.filters))
    dated = table.date and query.period and table.date.name in tested
    return "never" in words or ("both" in words and several) or bool("but" in words and dated)
