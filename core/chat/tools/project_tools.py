"""The chat's tools for truths, commitments and files: the MCP server's operations, as sentences."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from truthdeck.core.board import query as board_query
from truthdeck.core.board.commitment import Commitment, oldest_first
from truthdeck.core.board.state import NO_STORE, Board
from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.sources import Sources
from truthdeck.core.chat.tools.arguments import Commitments, Search, Truths, call_of
from truthdeck.core.chat.tools.record_matching import commitment_match
from truthdeck.core.crosscheck import crosscheck, needing_a_look
from truthdeck.core.scope import Scope
from truthdeck.core.text import counted, one_line
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.truths.search import run as truth_search
from truthdeck.core.word_match import subjects_of

_QUOTED, _NAMED = 3, 8
"""How many records a sentence quotes, or names. The table shows the rest."""
_SHOWN = 50
_RELEVANT = 0.6
"""A truth that scores less than this share of the best one only has a word in common."""
_MARKS = {"conflicts": board_query.IN_CONFLICT, "contradictions": (), None: ()}


def truths(asked: Truths, sources: Sources, today: date) -> Result:
    library = sources.library()
    reasons = _needing_a_look(asked, library, sources, today)
    filters = truth_search.Filters(
        statuses=[asked.status] if asked.status else [],
        tags=[asked.tag] if asked.tag else [],
        needs_look=reasons if asked.needs_look else None,
    )
    found = truth_search.search(library, asked.text, filters, mode="any")
    hits = _relevant(found.truths, found.scores)
    if asked.ids:
        hits = _with_ids(asked.ids, hits, library)
    about, shown = _about("truths", asked), hits[:_SHOWN]
    listed = not (asked.text or asked.ids) and (asked.needs_look or len(hits) > _QUOTED)
    said = [t.name if listed else f"{t.name} ({_standing(t)}): {t.summary}" for t in hits]
    unmatched = ", ".join(found.unmatched)
    return Result(
        call=call_of(asked),
        understood=about,
        columns=("id", "status", "statement", "why" if asked.needs_look else "rationale"),
        rows=tuple(
            (t.name, t.status, t.summary, reasons.get(t.key) or one_line(t.rationale))
            for t in shown
        ),
        scope=replace(found.scope, hits=len(hits), shown=len(shown)),
        sentence=_found(about, said, listed) or _none(about, found.scope, found.cause),
        units=(None,) * 4,
        notes=(f"no truth holds {unmatched}",) if hits and unmatched else (),
        problems=found.problems,
    )


def _needing_a_look(
    asked: Truths, library: Library, sources: Sources, today: date
) -> dict[str, str]:
    """The reasons why truths need a look, by key."""
    if not asked.needs_look:
        return {}
    from truthdeck.core.truths.health.report import check

    health = check(library, sources.settings, today)
    if asked.needs_look == "stale":
        return {f.truth.key: f.message for f in health.findings if f.truth and f.kind == "stale"}
    reasons = needing_a_look(health, crosscheck(sources.board(), library))
    return {key: "; ".join(each) for key, each in reasons.items()}


def _with_ids(ids: Sequence[str], among: Sequence[Truth], library: Library) -> list[Truth]:
    """A truth that was replaced comes with its successor."""
    named = [truth for id_ in ids for truth in library.with_id(id_)]
    named += [new for old in named for id_ in old.successors for new in library.with_id(id_)]
    kept = {truth.key for truth in among}
    return list({truth.key: truth for truth in named if truth.key in kept}.values())


def _relevant(ranked: Sequence[Truth], scores: Sequence[float]) -> list[Truth]:
    """The close matches, with deprecated truths last."""
    if not scores:
        return list(ranked)
    close = [t for t, own in zip(ranked, scores, strict=True) if own >= _RELEVANT * scores[0]]
    return sorted(close, key=lambda truth: truth.status == "deprecated")


def _standing(truth: Truth) -> str:
    replaced = f", superseded by {truth.superseded_by}" if truth.superseded_by else ""
    return f"{truth.status or 'no status'}{replaced}"


def commitments(asked: Commitments, sources: Sources) -> Result:
    board = sources.board()
    wanted = board_query.Filter(
        status=(asked.status,) if asked.status else (),
        kind=(asked.kind,) if asked.kind else (),
        source=(asked.source,) if asked.source else (),
        mark=_MARKS.get(asked.only, (str(asked.only),)),
    )
    selection = board_query.select(board, wanted)
    hits = list(selection.commitments)
    if asked.ids:
        named = {each.key for id_ in asked.ids for each in board.matching(id_)}
        hits = [each for each in hits if each.key in named]
    against = crosscheck(board, sources.library())
    if asked.only == "contradictions":
        hits = [each for each in hits if any(m.commitment == each for m in against)]
    hits = _on_subject(hits, asked.text)
    if asked.only == "conflicts":  # Both sides, though the words may be in only one.
        rivals = (c.members for c in board.conflicts if not set(hits).isdisjoint(c.members))
        hits = list(dict.fromkeys([*(each for side in rivals for each in side), *hits]))
    if asked.latest:
        hits.sort(key=oldest_first, reverse=True)
    shown = hits[: asked.latest or _SHOWN]
    about = _about("commitments", asked)
    listed = not (asked.text or asked.ids) and len(shown) > _QUOTED
    said = [
        c.id if listed else f"{c.id} ({c.status}): {one_line(c.claim)}"
        for c in hits[: asked.latest]
    ]
    cause = "" if board.stores else NO_STORE
    notes = [
        *(f"conflict: {c.summary}" for c in board.conflicts if set(c.members) & set(shown)),
        *(str(meeting) for meeting in against if meeting.commitment in shown),
    ]
    return Result(
        call=call_of(asked),
        understood=about,
        columns=("id", "status", "kind", "claim", "source", "marks"),
        rows=tuple(_row(board, each) for each in shown),
        scope=replace(selection.scope, hits=len(hits), shown=len(shown)),
        sentence=_found(about, said, listed) or _none(about, selection.scope, cause),
        units=(None,) * 6,
        notes=tuple(notes),
        problems=selection.problems,
    )


def _on_subject(records: Sequence[Commitment], text: str) -> list[Commitment]:
    """The commitments that contain the most words of the text, live ones first."""
    held = {record: commitment_match(text, record).words if text else 0 for record in records}
    most = max([*held.values(), 1 if subjects_of(text) else 0])
    return sorted((r for r in records if held[r] == most), key=lambda record: not record.live)


def _row(board: Board, each: Commitment) -> tuple[str, ...]:
    marks = ", ".join(board.store_of(each).marks(each))
    return each.id, each.status, each.kind, one_line(each.claim), each.source, marks


def search(asked: Search, sources: Sources) -> Result:
    from truthdeck.core.search.request import Request
    from truthdeck.core.search.run import search as search_lines

    everywhere = asked.hidden
    request = Request(
        asked.text,
        limit=_SHOWN,
        literal=True,
        ignore_case=True,
        hidden=everywhere,
        ignored=everywhere,
    )
    found = search_lines(sources.root, request, sources.settings.search)
    places = [f"{hit.path}:{hit.line}" for hit in found.hits[:_QUOTED]]
    lines = f"{counted(found.scope.hits, 'line')} with “{asked.text}”"
    said = f"Found {lines} in {counted(found.scope.searched, 'file')} searched"
    if places:
        said += f": {', '.join([*places, '…'] if found.scope.hits > _QUOTED else places)}"
    leads = (f" There is more: {lead.summary()}." for lead in found.elsewhere)
    return Result(
        call=call_of(asked),
        understood=f"search {'all files' if everywhere else 'files'} for “{asked.text}”",
        columns=("path", "line", "text"),
        rows=tuple((hit.path, hit.line, hit.text.strip()) for hit in found.hits),
        scope=found.scope,
        sentence=f"{said}.{''.join(leads)}",
        units=(None,) * 3,
        notes=tuple(found.advice()),
        problems=found.problems,
    )


def _about(records: str, asked: Truths | Commitments) -> str:
    given = asked.model_dump(exclude_defaults=True, exclude={"text", "ids"})
    if given.get("needs_look") == "any":
        records += " needing a look"
        del given["needs_look"]
    narrowed = ", ".join(f"{name} {value}".replace("_", " ") for name, value in given.items())
    parts = (", ".join(asked.ids), asked.text and f"about “{asked.text}”")
    return " ".join(filter(None, (records, *parts, narrowed and f"({narrowed})")))


def _found(about: str, said: Sequence[str], listed: object) -> str:
    """Quote a few records, or name a longer list by its ids. The table shows the rest."""
    kept = said[: _NAMED if listed else _QUOTED]
    more = f" {len(said) - len(kept):,} more are in the table." if len(said) > len(kept) else ""
    if listed and said:
        return f"Found {len(said):,} {about}: {', '.join(kept)}.{more}"
    return " ".join(kept) + more


def _none(about: str, scope: Scope, cause: str) -> str:
    said = f"Found no {about} among the {scope.searched:,} searched"
    return f"{said}: {cause}." if cause else f"{said}."
