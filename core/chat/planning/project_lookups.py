"""The calls that a question can mean besides a query: on truths, commitments and files."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from truthdeck.core.chat.answer import Choice
from truthdeck.core.chat.linking.cues import SOFT, Cue
from truthdeck.core.chat.linking.date_phrases import Shift
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import (
    CommitmentKind,
    Every,
    Hint,
    Measure,
    Month,
    Number,
    Operation,
    Rank,
    Ranks,
    Relative,
    Source,
    Standing,
    Unit,
)
from truthdeck.core.chat.linking.terms import Term, has, senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.words import unquoted
from truthdeck.core.chat.planning.declining import Declined
from truthdeck.core.chat.planning.read_question import Reading
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, Commitments, Search, Truths, call_of
from truthdeck.core.text import fold

_ID = re.compile(r"(?<![\w-])[a-z][a-z0-9]*(?:-[a-z0-9]+)*-\d+(?![\w-])", re.IGNORECASE)
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]+"|'[^']+'|`[^`]+`|“[^”]+”)(?!\w)""")
_CODE = re.compile(r"[_.(]\w|[a-z][A-Z]")
_RECORDS = Cue.TRUTHS | Cue.COMMITMENTS | Cue.CONFLICTS | Cue.DECIDED | Cue.TOPIC
_CUES = (_RECORDS, Standing, CommitmentKind, Source)
_GRAMMAR = (
    (SOFT & ~Cue.THING) | Cue.ALL | Cue.AND | Cue.OR | Cue.ALSO | Cue.FOLLOWS | Cue.THAT | Cue.STOP,
    Cue.WHICH | Cue.WHO | Cue.WHEN | Cue.WHERE | Cue.SHOW | Cue.LIST | Cue.COUNT | Cue.HOW_MUCH,
    Cue.ANY | Cue.MENTIONS | Cue.TOGETHER | Cue.BY | Cue.EACH | Cue.SPLIT,
)
_DATING = (
    Cue.THIS | Cue.LAST | Cue.NEXT | Cue.PAST | Cue.AGO | Cue.SINCE,
    Unit,
    Month,
    Relative,
    Number,
    Operation,
)
_LAYOUT = (Span, Every, Cue.BY | Cue.PER | Cue.EACH)
_NO_FILTER = {
    Truths: ("unbacked", "challenged", "denied", "refined"),
    Commitments: ("tentative", "stale", "needs_look"),
}
_OTHER_KIND = 0.4
"""The weight of a commitment where a fact was asked for, and of a truth where a decision was."""


@dataclass(frozen=True)
class Lookup:
    arguments: Arguments
    weight: float = 1
    sure: bool = True
    """False where a record has only a passing word in common with the question."""


def named_lookups(
    question: str, terms: Sequence[Term], sources: Sources, table: Reading | None
) -> list[Lookup]:
    """The calls that the question asks for in so many words, or by an id."""
    ids = _ID.findall(question)
    if board_ids := [id_ for id_ in ids if re.fullmatch(r"c(-\d+)+", id_, re.IGNORECASE)]:
        return [Lookup(Commitments(ids=tuple(board_ids)))]
    if truth_ids := [id_ for id_ in ids if _is_truth_id(id_, sources)]:
        return [Lookup(Truths(ids=tuple(truth_ids)))]
    if table and table.ties > 2 and table.says(*_LAYOUT):
        return []
    if table and table.ties and table.says(Operation, Cue.SHARE | Cue.GAP | Cue.STREAK):
        return []
    in_files = has(terms, Cue.FILES) and has(terms, Cue.SEARCH, Cue.MENTIONS, Cue.WHERE, Cue.WHICH)
    in_files = in_files and not (table and table.ties > 3)
    of_board = not (table and table.ties > 1) or sources.board().stores
    if not in_files and has(terms, Cue.CONFLICTS, Cue.COMMITMENTS) and of_board:
        return [Lookup(_commitments(terms))]
    if not in_files and has(terms, Cue.TRUTHS):
        return [Lookup(_truths(terms, sources))]
    if (in_files or has(terms, Cue.GREP)) and (text := _sought(question, terms)):
        return [Lookup(Search(text=text))]
    return []


def unmet(terms: Sequence[Term], lookup: Lookup, sources: Sources) -> Declined | None:
    """Asks back where words that set a condition would be looked for as a subject."""
    from truthdeck.core.chat.tools.record_matching import best_commitment, best_truth

    asked = lookup.arguments
    if not isinstance(asked, Truths | Commitments) or asked.ids:
        return None
    lacking = _NO_FILTER[type(asked)]
    unread = " ".join(term.text for term in terms if term.get(Standing) in lacking)
    if asked.text and not has(terms, Cue.MENTIONS):
        own = [term for term in terms if not term.has(*_CUES, *_GRAMMAR)]
        around = [t for t in terms if t.end == own[0].start - 1 and t.has(Cue.IN)]
        around += (t for t in terms if t.start == own[-1].end + 1 and t.has(*_CUES))
        negated = has(own[:1], Cue.NOT, Cue.EXCEPT) and has(terms, Standing, CommitmentKind, Source)
        held = best_truth(asked.text, sources.library()).words
        held += best_commitment(asked.text, sources.board()).words
        is_subject = (
            held or around or has(terms, Cue.TOPIC, Cue.DECIDED) or not asked.text.islower()
        )
        if negated or not is_subject or all(term.has(*_DATING) for term in own):
            unread = asked.text
    if not unread:
        return None
    every = call_of(type(asked)())
    choices = (
        Choice(f"List all the {every.tool}", every),
        Choice(f"Look for “{unread}” in their text", call_of(type(asked)(text=unread))),
    )
    return Declined("clarify", f"No filter of the {every.tool} stands for “{unread}”.", choices)


def _is_truth_id(id_: str, sources: Sources) -> bool:
    """Whether it starts as the truths' ids do, though no truth may have it."""
    start = fold(id_).partition("-")[0] + "-"
    return start == "gt-" or any(known.startswith(start) for known in sources.library().by_id)


def likely_lookups(
    question: str, terms: Sequence[Term], sources: Sources, table: Reading | None
) -> list[Lookup]:
    """The calls that would find a record that holds words of the question."""
    if table and table.ties and table.says(Shift, *_LAYOUT):
        return []
    found = _matching_records(_respelled(terms, sources), sources, table)
    if table and table.ties > 1:
        return found
    sought = _sought(question, terms)
    named = _QUOTED.search(question) or _CODE.search(sought) or has(terms, Cue.SEARCH, Cue.MENTIONS)
    if (
        sought
        and named
        and not has(terms, Cue.COUNT, Operation, Rank)
        and has(terms, Cue.SEARCH, Cue.WHERE)
    ):
        found.append(Lookup(Search(text=sought), 1.5))
    about_board = has(terms, Cue.DECIDED, CommitmentKind) or (
        has(terms, Standing) and not _subject(terms)
    )
    if about_board and not any(each.sure for each in found) and sources.board().stores:
        return [Lookup(_commitments(terms))]
    return found


def _respelled(terms: Sequence[Term], sources: Sources) -> list[Term]:
    from truthdeck.core.chat.tools.record_matching import respelled

    records = [truth.summary for truth in sources.library().truths]
    records += (commitment.claim for commitment in sources.board().commitments)
    return [t if t.senses else replace(t, text=respelled(t.text, records)) for t in terms]


def _matching_records(
    terms: Sequence[Term], sources: Sources, table: Reading | None
) -> list[Lookup]:
    from truthdeck.core.chat.tools.record_matching import best_commitment, best_truth

    text, decided = _subject(terms), has(terms, Cue.DECIDED, CommitmentKind)
    # `Revenue from refunds` asks a table, though a truth about refunds holds half its words.
    nouns = [t for t in table.terms if t.has(Measure, Cue.ROWS, Named, Hint)] if table else []
    of_table = any(not term.text.lower().startswith("how") for term in nouns)
    return [
        Lookup(
            arguments,
            match.share * (1 if favoured else _OTHER_KIND),
            sure=match.share > 0.5
            or (match.words > 1 and match.share == 0.5)
            or (match.is_topic and not of_table),
        )
        for arguments, match, favoured in (
            (_truths(terms, sources), best_truth(text, sources.library()), not decided),
            (_commitments(terms), best_commitment(text, sources.board()), decided),
        )
        if match.words
    ]


def _subject(terms: Sequence[Term], *also: object) -> str:
    """The question without the words that only say what kind of question it is."""
    return " ".join(term.text for term in terms if not term.has(*_CUES, *_GRAMMAR, *also))


def _standing(terms: Sequence[Term], among: dict[str, str]) -> str | None:
    return next((among[each] for each in senses_of(terms, Standing) if each in among), None)


def _truths(terms: Sequence[Term], sources: Sources) -> Truths:
    text = _subject(terms)
    tags = {fold(tag) for truth in sources.library().truths for tag in truth.tags}
    listed = fold(text) in tags and has(terms, Cue.TRUTHS) and not has(terms, Cue.MENTIONS)
    statuses = {"current": "current", "tentative": "tentative"}
    statuses |= dict.fromkeys(("deprecated", "superseded", "retracted"), "deprecated")
    return Truths.model_validate(
        {
            "tag" if text and (listed or has(terms, Cue.TAGGED)) else "text": text,
            "status": _standing(terms, statuses),
            "needs_look": _standing(terms, {"stale": "stale", "needs_look": "any"}),
        }
    )


def _commitments(terms: Sequence[Term]) -> Commitments:
    only = _standing(terms, {mark: mark for mark in ("unbacked", "challenged", "denied")})
    if has(terms, Cue.CONFLICTS):
        only = "contradictions" if has(terms, Cue.TRUTHS) else "conflicts"
    newest = Rank("highest", Ranks.DATES)
    latest = has(terms, newest)
    text = _subject(terms, newest, Number) if latest else _subject(terms)
    statuses = {status: status for status in ("refined", "superseded", "retracted")}
    statuses |= {"current": "live", "deprecated": "superseded"}
    return Commitments.model_validate(
        {
            "text": text,
            "status": _standing(terms, statuses),
            "kind": None if text else next(iter(senses_of(terms, CommitmentKind)), None),
            "source": next(iter(senses_of(terms, Source)), None),
            "only": only,
            "latest": int(max([1, *senses_of(terms, Number)])) if latest else None,
        }
    )


def _sought(question: str, terms: Sequence[Term]) -> str:
    if quoted := _QUOTED.search(question):
        return unquoted(quoted[0])
    own = [
        term
        for term in terms
        if not term.has(Cue.FILES, Cue.SEARCH, Cue.GREP, Cue.TOPIC, *_GRAMMAR)
    ]
    if not own:
        return ""
    # A name in code, such as `get_user`, was split into words of which some may be grammar.
    head = re.search(r"[\w./-]*$", question[: own[0].start], re.ASCII)
    tail = re.match(r"[\w./-]*\w|", question[own[-1].end :], re.ASCII)
    assert head and tail
    return head[0] + question[own[0].start : own[-1].end] + tail[0]
