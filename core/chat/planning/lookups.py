"""The calls that a question can mean besides a query: truths, commitments, files, the data's shape."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from truthdeck.core.chat.linking.terms import Term, has
from truthdeck.core.chat.linking.words import unquoted
from truthdeck.core.chat.planning.readings import Readings
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, Commitments, Search, Truths
from truthdeck.core.text import fold

_ID = re.compile(r"(?<![\w-])[a-z][a-z0-9]*(?:-[a-z0-9]+)*-\d+(?![\w-])", re.IGNORECASE)
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]+"|'[^']+'|`[^`]+`|“[^”]+”)(?!\w)""")
_CUES = ("truths", "commitments", "conflicts", "decided", "standing", "sort", "source", "topic")
_GRAMMAR = "glue subject verb in all and or which show list count how_much any mentions who when where also that comma filler thing".split()
_CODE = re.compile(r"[_.(]\w|[a-z][A-Z]")
_OTHER_KIND = 0.4
"""The weight of a commitment where a fact was asked for, and of a truth where a decision was."""


@dataclass(frozen=True)
class Lookup:
    arguments: Arguments
    weight: float


def named_lookups(question: str, terms: Sequence[Term], sources: Sources) -> list[Lookup]:
    """The calls that the question asks for in so many words, or by an id."""
    ids = _ID.findall(question)
    if board_ids := [id_ for id_ in ids if re.fullmatch(r"c(-\d+)+", id_, re.IGNORECASE)]:
        return [Lookup(Commitments(ids=tuple(board_ids)), 1)]
    if truth_ids := [i for i in ids if fold(i).startswith("gt-") or sources.library().with_id(i)]:
        return [Lookup(Truths(ids=tuple(truth_ids)), 1)]
    if has(terms, "conflicts", "commitments"):
        return [Lookup(_commitments(terms), 1)]
    if has(terms, "truths"):
        return [Lookup(_truths(terms, sources), 1)]
    if (
        has(terms, "files")
        and has(terms, "search", "mentions", "where", "which")
        or has(terms, "grep")
    ):
        return [Lookup(Search(text=text), 1)] if (text := _sought(question, terms)) else []
    return []


def likely_lookups(
    question: str, terms: Sequence[Term], sources: Sources, table: Readings | None
) -> list[Lookup]:
    """The calls that would find a record holding enough of the question's words."""
    from truthdeck.core.chat.tools.project import subjects_held
    from truthdeck.core.truths.search import search
    from truthdeck.core.truths.words import subjects_of

    if table and table.ties and table.says("period", "shift", "groups", "per_unit"):
        return []
    text = _subject(terms)
    subjects = subjects_of(text)
    decided = has(terms, "decided", "sort")
    if not subjects:
        asked = decided or has(terms, "standing")
        return [Lookup(_commitments(terms), 1)] if asked and sources.board().stores else []
    library = sources.library()
    best = search(library, text, mode="any", limit=1).truths
    in_truth = sum(t in search(library, s, mode="any").truths for t in best for s in subjects)
    on_board = max((subjects_held(text, each) for each in sources.board().commitments), default=0)
    enough = _enough(len(subjects), terms, table)
    found = [
        Lookup(arguments, held * (1 if favoured else _OTHER_KIND))
        for arguments, held, favoured in (
            (_truths(terms, sources), in_truth, not decided),
            (_commitments(terms), on_board, decided),
        )
        if held >= enough
    ]
    sought = _sought(question, terms)
    named = _QUOTED.search(question) or _CODE.search(sought) or has(terms, "search")
    if sought and named and has(terms, "search", "where") and not (table and table.ties > 1):
        found.append(Lookup(Search(text=sought), 1.5))
    if not found and decided and sources.board().stores and not (table and table.ties):
        found.append(Lookup(_commitments(terms), 1))
    return found


def _enough(subjects: int, terms: Sequence[Term], table: Readings | None) -> float:
    """`Revenue from refunds` asks a table, though a truth about refunds holds half its words."""
    nouns = [t for t in table.terms if t.has("measure", "rows", "names")] if table else []
    if any(not term.text.lower().startswith("how") for term in nouns):
        return max(subjects / 2, 2)
    return subjects / 4 if has(terms, "subject", "mine", "topic", "decided") else subjects / 3


def _subject(terms: Sequence[Term], *also: str) -> str:
    """The question without the words that only say what kind of question it is."""
    return " ".join(
        t.text
        for t in terms
        if not t.has(*_CUES, *_GRAMMAR, *also) or (t.has("thing") and not t.has(*_CUES))
    )


def _senses(terms: Sequence[Term], kind: str) -> Iterator[Any]:
    return (term.senses[kind] for term in terms if term.has(kind))


def _truths(terms: Sequence[Term], sources: Sources) -> Truths:
    standings = set(_senses(terms, "standing"))
    text = _subject(terms)
    tags = {fold(tag) for truth in sources.library().truths for tag in truth.tags}
    tagged = has(terms, "tagged") or (
        fold(text) in tags and has(terms, "truths") and not has(terms, "mentions")
    )
    ended = standings & {"superseded", "retracted"} and "deprecated"
    return Truths.model_validate(
        {
            "text": "" if tagged else text,
            "tag": text if tagged and text else None,
            "status": next(iter(standings & {"current", "tentative", "deprecated"}), ended or None),
            "needs_look": "stale"
            if "stale" in standings
            else "any"
            if "needs_look" in standings
            else None,
        }
    )


def _commitments(terms: Sequence[Term]) -> Commitments:
    standings = {{"current": "live"}.get(each, each) for each in _senses(terms, "standing")}
    only = next(iter(standings & {"unbacked", "challenged", "denied"}), None)
    if has(terms, "conflicts"):
        only = "contradictions" if has(terms, "truths") else "conflicts"
    latest = "highest" in _senses(terms, "latest")
    text = _subject(terms, *["latest", "number"] * latest)
    return Commitments.model_validate(
        {
            "text": text,
            "status": next(iter(standings & {"live", "refined", "superseded", "retracted"}), None),
            "kind": None if text else next(_senses(terms, "sort"), None),
            "source": next(_senses(terms, "source"), None),
            "only": only,
            "latest": int(next(_senses(terms, "number"), 1)) or None if latest else None,
        }
    )


def _sought(question: str, terms: Sequence[Term]) -> str:
    if quoted := _QUOTED.search(question):
        return unquoted(quoted[0])
    own = [t for t in terms if not t.has("files", "search", "grep", "topic", *_GRAMMAR)]
    if not own:
        return ""
    # A name in code, such as `get_user`, is split into words of which some may be grammar.
    start = question.rfind(" ", 0, own[0].start) + 1 if question.isascii() else own[0].start
    tail = re.match(r"[\w./-]*\w|", question[own[-1].end :], re.ASCII)
    return question[start : own[-1].end] + (tail[0] if tail else "")
