"""One question with all that has come of it so far, and how that is drawn."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from textual.content import Content

from truthdeck.core.chat.answer import FOLLOWS, Answer, Call, Result
from truthdeck.core.models.model import Progress
from truthdeck.core.tables.catalog import Tables
from truthdeck.tui.chat.figures import figures
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    KEY,
    MUTED,
    WARN,
    hanging,
    joined,
    line,
    lines,
    text,
)

_CALL_LINES = 2
_PROGRESS_CELLS = 12


@dataclass(frozen=True, kw_only=True)
class Turn:
    question: str
    """Empty for a call that no question led to."""
    via: str = ""
    """How the call was come by, if not from the question alone: a choice, an edit."""
    earlier: tuple[str, ...] = ()
    """The questions before it, on which it may build."""
    results: tuple[Result, ...] = ()
    answer: Answer | None = None
    doing: Progress | None = None
    """None once the work has ended, one way or another."""
    trouble: str = ""
    stopped: bool = False
    tables: Tables | None = None
    """The data as it was when the call ran."""
    outdated: bool = False

    @property
    def result(self) -> Result | None:
        return self.results[-1] if self.results else None

    @property
    def line_of_questions(self) -> tuple[str, ...]:
        """What must be asked, in order, to come to this turn again."""
        follows = self.via or (self.answer and self.answer.follows)
        return (*(self.earlier if follows else ()), self.question)

    def followed_by(self, via: str) -> "Turn":
        """A new turn for the same question."""
        return Turn(question=self.question, via=via, earlier=self.line_of_questions[:-1])

    def is_behind(self, now: Tables) -> bool:
        """Whether a table that it used has since been read again or closed."""
        used = {result.call.arguments.get("table") for result in self.results}
        then = [table for table in (self.tables or now).tables if table.name in used]
        return any(all(table.database is not t.database for t in now.tables) for table in then)


@dataclass(frozen=True)
class Setting:
    """What a turn's drawing depends on besides the turn."""

    key: Callable[[str], str]
    most_rows: int
    airy: bool
    with_scope: bool
    """False when the pane's scope line, just below, already shows it."""


def drawn(turn: Turn, setting: Setting, width: int) -> Content:
    heading = joined(
        "  ", filter(None, (line(turn.question, "bold"), line(turn.via, f"italic {MUTED}")))
    )
    body = lines(*_body(turn, setting, width - 2))
    indented = (part.pad_left(2) for part in body.wrap(max(width - 2, 8)))
    return lines(hanging(text(("› ", KEY)), heading, width), *indented)


def as_text(turn: Turn) -> str:
    """The answer with everything needed to judge it, for pasting elsewhere."""
    parts = [turn.question, turn.answer.answer if turn.answer else ""]
    for result in turn.results:
        parts += (result.understood, *result.notes, call_text(result.call), str(result.scope))
    return "\n".join(filter(None, (*parts, *(turn.answer.labels if turn.answer else ()))))


def call_text(call: Call) -> str:
    return " ".join((call.tool, *(f"{key}={_brief(v)}" for key, v in call.arguments.items())))


def _brief(value: object) -> str:
    if isinstance(value, Mapping):
        if value.keys() <= {"start", "end"}:
            return f"{value.get('start') or ''}..{value.get('end') or ''}"
        return f"({' '.join(map(_brief, value.values()))})"
    if isinstance(value, list | tuple):
        return ",".join(map(_brief, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _body(turn: Turn, setting: Setting, width: int) -> Iterator[Content | None]:
    if turn.trouble:
        yield _marked("✗", turn.trouble, BAD, width)
    for result in turn.results:
        yield line(result.understood, ACCENT)
        call = line(call_text(result.call), MUTED).wrap(max(width, 8))
        yield lines(*call[:_CALL_LINES]) if len(call) <= _CALL_LINES else _cut(call, width)
        if table := figures(result, width, setting.most_rows, setting.key("open")):
            yield lines("", table, "") if setting.airy else table
        yield from (_marked("!", note, WARN, width) for note in result.notes)
        if setting.with_scope or result is not turn.result:
            yield line(str(result.scope), MUTED)
    if turn.doing:
        yield _progress(turn.doing, setting.key("stop"))
    elif turn.answer:
        yield from _verdict(turn.answer, width)
    elif turn.stopped:
        yield _sentence(turn.result.sentence, width) if turn.result else None
        yield text(("Stopped before the model had finished." if turn.result else "Stopped.", MUTED))
    if turn.outdated:
        again = f"The data has changed since. {setting.key('again')} runs the call again."
        yield _marked("↻", again, WARN, width)


def _cut(rows: list[Content], width: int) -> Content:
    last = rows[_CALL_LINES - 1].rstrip().truncate(width - 2)
    return lines(*rows[: _CALL_LINES - 1], last + text((" …", MUTED)))


def _sentence(sentence: str, width: int) -> Content:
    return hanging(text(("● ", ACCENT)), text(sentence), width)


def _verdict(answer: Answer, width: int) -> Iterator[Content | None]:
    if answer.status == "answered":
        yield _sentence(answer.answer, width)
    else:
        mark = "? " if answer.status == "clarify" else "⊘ "
        yield hanging(text((mark, f"bold {WARN}")), text(answer.answer), width)
    notes = []
    if answer.worded_by == "model":
        notes.append(text(("✓ ", GOOD), (f"worded by {answer.model}, checked", MUTED)))
    elif answer.withheld and answer.draft is None:
        yield _marked("✗", answer.withheld, BAD, width)
    elif answer.withheld:
        # The draft itself is never drawn: a false figure misleads even when it is marked as false.
        notes.append(line(f"{answer.model}'s draft was withheld: {answer.withheld}", MUTED))
    notes += (line(label, MUTED if label == FOLLOWS else WARN) for label in answer.labels)
    yield hanging(text("  "), joined((" · ", MUTED), notes), width) if notes else None


def _progress(progress: Progress, stop_key: str) -> Content:
    filled = _PROGRESS_CELLS * progress.done // progress.total if progress.total else 0
    bar = text(" ", ("━" * filled, ACCENT), ("─" * (_PROGRESS_CELLS - filled), MUTED))
    return text(
        line(f"◌ {progress.label}…", MUTED),
        bar if progress.total else "",
        "  ",
        (stop_key, KEY),
        (" stops", MUTED),
    )


def _marked(mark: str, message: str, style: str, width: int) -> Content:
    return hanging(text((f"{mark} ", style)), line(message, style), width)
