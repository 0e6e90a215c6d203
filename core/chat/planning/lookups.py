"""The calls that a question can mean besides a query: truths, commitments, files, the data's shape."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.linking.words import unquoted
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Arguments, Commitments, Search, Truths
from truthdeck.core.text import fold

_ID = re.compile(r"(?<![\w-])[a-z][a-z0-9]*(?:-[a-z0-9]+)*-\d+(?![\w-])", re.IGNORECASE)
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]+"|'[^']+'|`[^`]+`|“[^”]+”)(?!\w)""")
_CUES = ("truths", "commitments", "conflicts", "decided", "standing", "sort", "source", "topic")
_GRAMMAR = "glue subject verb in all and or which show list count how_much any mentions who when where also that comma filler".split()
_HELD = 0.5
"""The share of a question's words that one record must hold to be its answer unasked."""


@dataclass(frozen=True)
class Lookup:
    arguments: Arguments
    weight: float


def named_lookups(question: str, terms: Sequence[Term], sources: Sources) -> list[Lookup]:
    """The calls that the question asks for in so many words, or by an id."""

    def says(*kinds: str) -> bool:
        return any(term.has(*kinds) for term in terms)

    ids = _ID.findall(question)
    if board_ids := [id_ for id_ in ids if re.fullmatch(r"c(-\d+)+", id_, re.IGNORECASE)]:
        return [Lookup(Commitments(ids=tuple(board_ids)), 1)]
    if truth_ids := [i for i in ids if fold(i).startswith("gt-") or sources.library().with_id(i)]:
        return [Lookup(Truths(ids=tuple(truth_ids)), 1)]
    if says("conflicts", "commitments"):
        return [Lookup(_commitments(terms), 1)]
    if says("truths"):
        return [Lookup(_truths(terms, sources), 1)]
    if says("files") and says("search", "mentions", "where", "which") or says("grep"):
        return [Lookup(Search(text=text), 1)] if (text := _sought(question, terms)) else []
    return []


def likely_lookups(question: str, terms: Sequence[Term], sources: Sources) -> list[Lookup]:
    """The calls that would find a record holding most of the question's words."""
    from truthdeck.core.chat.tools.project import subjects_held
    from truthdeck.core.truths.search import search
    from truthdeck.core.truths.words import subjects_of

    text = _subject(terms)
    subjects = subjects_of(text)
    decided = any(term.has("decided", "sort", "standing") for term in terms)
    if not subjects:
        return [Lookup(_commitments(terms), 1)] if decided and sources.board().stores else []
    found = []
    best = search(sources.library(), text, mode="any", limit=1).truths
    if best:
        held = sum(best[0] in search(sources.library(), s, mode="any").truths for s in subjects)
        found.append(Lookup(_truths(terms, sources), held / len(subjects)))
    held = max((subjects_held(text, each) for each in sources.board().commitments), default=0)
    found.append(Lookup(_commitments(terms), held / len(subjects)))
    favoured = Commitments if decided else Truths
    weighed = [
        Lookup(each.arguments, each.weight * (1 if isinstance(each.arguments, favoured) else 0.4))
        for each in found
        if each.weight >= _HELD
    ]
    if not weighed and any(term.has("search", "where") for term in terms):
        sought = _sought(question, terms)
        if sought and (
            _QUOTED.search(question)
            or re.search(r"[_.(]\w|[a-z][A-Z]", sought)
            or any(t.has("search") for t in terms)
        ):
            weighed.append(Lookup(Search(text=sought), 1))
    return sorted(weighed, key=lambda each: -each.weight)


def _subject(terms: Sequence[Term], *also: str) -> str:
    """The question without the words that only say what kind of question it is."""
    return " ".join(t.text for t in terms if not t.has(*_CUES, *_GRAMMAR, *also))


def _senses(terms: Sequence[Term], kind: str) -> Iterator[Any]:
    return (term.senses[kind] for term in terms if term.has(kind))


def _truths(terms: Sequence[Term], sources: Sources) -> Truths:
    standings = set(_senses(terms, "standing"))
    text = _subject(terms)
    tags = {fold(tag) for truth in sources.library().truths for tag in truth.tags}
    tagged = any(term.has("tagged") for term in terms) or (
        fold(text) in tags
        and any(t.has("truths") for t in terms)
        and not any(t.has("mentions") for t in terms)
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
    if any(term.has("conflicts") for term in terms):
        only = "contradictions" if any(term.has("truths") for term in terms) else "conflicts"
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
