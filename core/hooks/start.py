"""At a session's start and after compaction: tell the agent what needs attention."""

from collections.abc import Iterator
from pathlib import Path

from truthdeck.core.crosscheck import crosscheck
from truthdeck.core.hooks.session import Session
from truthdeck.core.hooks.stop import save_baseline
from truthdeck.core.text import counted, one_line, printable
from truthdeck.core.workspace.agent_project import AgentProject

_CHARACTERS = 3_500
_ITEM_CHARACTERS = 400


def start_session(session: Session) -> None:
    event, record = session.event, session.record
    compacted = event.moment == "compacting" or event.payload.get("source") == "compact"
    if event.payload.get("source") != "resume":  # The agent has lost what it was told.
        record.release(event.reader, "truths")
    if not compacted:
        record.remove_expired()
        save_baseline(session)
    items = list(_needing_attention(session))
    said = _briefing(items) if items else ""
    if said:
        session.tell(said)
    what = "Went on after compaction" if compacted else "Session started"
    told = f"; told of {counted(len(items), 'open issue')}" if items else ""
    truths = counted(session.index.truth_count, "current truth")
    session.log("start", f"{what} with {truths}{told}", said=said)


def _needing_attention(session: Session) -> Iterator[str]:
    """The most pressing first."""
    project = AgentProject(Path(session.root))
    library, board = project.library(), project.board()
    for each in crosscheck(board, library):
        yield (
            f"Commitment {each.commitment.id} ({each.key}={each.committed}) contradicts the truth"
            f" {each.truth.name}, and a truth outranks a commitment: {each.truth.statement}"
        )
    for conflict in board.conflicts:
        ids = ", ".join(conflict.ids[:5])
        yield f"Commitments {ids} conflict, until the user settles it: {conflict.summary}"
    yield from session.index.faults
    if project.settings_problems:
        yield "truthdeck's settings have an error, so empty searches are not checked."


def _briefing(items: list[str]) -> str:
    lines = ["truthdeck: this needs attention in the project."]
    for number, item in enumerate(items):
        if sum(map(len, lines)) > _CHARACTERS:
            lines.append(f"And {len(items) - number:,} more. `truthdeck status` lists them.")
            break
        lines.append(f"- {printable(one_line(item))[:_ITEM_CHARACTERS]}")
    return "\n".join(lines)
