"""What truthdeck's hooks did in agents' sessions, as rows of the timeline and of the feed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from textual.content import Content

from truthdeck.core.activity.activity_reader import Activity, tally
from truthdeck.core.activity.activity_reader import Event as HookEvent
from truthdeck.core.board.labels import Sign
from truthdeck.core.board.query import Filter
from truthdeck.core.text import counted, one_line
from truthdeck.tui.board.glyphs import FALSE_ZERO, HOOK_SIGNS, event_head
from truthdeck.tui.text import INFO, MUTED, fitted, joined, line, spread, text

_MOST_SESSIONS = 5
_STILL_ACTIVE = timedelta(minutes=30)
_ID_LENGTH = 8
_BRIEF_WORDS = {"truth": "given", "search": "empty", "stop": "broken", "error": "failed"}


@dataclass(frozen=True, eq=False)
class AgentSession:
    events: Sequence[HookEvent]
    """Oldest first, and at least one."""

    @property
    def key(self) -> tuple[str, str]:
        return session_key(self.events[0])

    @property
    def name(self) -> Content:
        first = self.events[0]
        return joined(" ", filter(None, (_worktree(first), line(first.agent or "agent"))))

    @property
    def short_id(self) -> str:
        return self.events[0].session[:_ID_LENGTH]

    @property
    def tally(self) -> str:
        return tally(self.events) or "nothing to report"


def session_key(event: HookEvent) -> tuple[str, str]:
    return event.worktree, event.session


def recent_sessions(events: Sequence[HookEvent]) -> list[AgentSession]:
    """Each worktree's latest session and any that ran beside it, this worktree's first."""
    grouped: dict[tuple[str, str], list[HookEvent]] = {}
    for event in events:
        if event.session:
            grouped.setdefault(session_key(event), []).append(event)
    latest = {event.worktree: event.ts for event in events if event.session}
    recent = [
        group
        for (worktree, _), group in grouped.items()
        if latest[worktree] - group[-1].ts < _STILL_ACTIVE
    ]
    recent.sort(key=lambda group: group[-1].ts)
    # Sorted by their start, the rows keep their places while the agents take turns.
    shown = sorted(recent[-_MOST_SESSIONS:], key=lambda group: (group[0].worktree, group[0].ts))
    return [AgentSession(group) for group in shown]


def tally_line(activity: Activity, width: int) -> str:
    """This worktree's latest session, in the longest wording that fits on a border."""
    if not (events := activity.session):
        return ""
    whole = AgentSession(events).tally
    counts = Counter(_BRIEF_WORDS.get(e.kind, e.kind) for e in events if e.kind != "start")
    # The border may cut the line, so what went wrong comes first.
    words = sorted(counts, key=lambda word: word not in ("denied", "broken", "failed"))
    brief = [f"{counts[word]:,} {word}" for word in words]
    if false_zeros := sum(event.false_zero for event in events):
        brief.insert(0, counted(false_zeros, "false zero"))
    wordings = (f"This session: {whole}", whole)
    return next((each for each in wordings if len(each) + 4 <= width), " · ".join(brief))


def matches(event: HookEvent, wanted: Filter) -> bool:
    """Only words and `session:` apply to a hook's event. Any other term leaves it out."""
    return (
        wanted == Filter(text=wanted.text, session=wanted.session)
        and event.session.startswith(wanted.session or "")
        and wanted.finds(sign_of(event).word, event.text, event.truth, event.agent, event.worktree)
    )


def sign_of(event: HookEvent) -> Sign:
    if event.false_zero:
        return FALSE_ZERO
    return HOOK_SIGNS.get(event.kind) or Sign("·", one_line(event.kind).upper(), "muted")


def hook_event_parts(event: HookEvent, width: int) -> tuple[Content, Content]:
    """When and what kind, in columns; and what happened."""
    sign = sign_of(event)
    told = line(event.text, MUTED if sign.tone == "muted" else "")
    return event_head(event.ts, sign, width), joined(" ", filter(None, (_worktree(event), told)))


def feed_row(event: HookEvent, width: int) -> Content:
    """An empty search keeps its denominator when the line is cut."""
    row = text(*hook_event_parts(event, width))
    if not (search := event.search) or not search.present or row.cell_length <= width:
        return row
    counts = f"{search.searched:,} of {search.present:,}"
    if counts in fitted(row, width).plain:
        return row
    return spread(row, text((f"{counts} files", MUTED)), width)


def _worktree(event: HookEvent) -> Content:
    return line(f"[{event.worktree}]", INFO) if event.worktree else text()
