"""Draw a turn: the question, how it was read, its figures and its sentence."""

import textwrap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from textual.content import Content

from truthdeck.core.chat.answer import Answer, Call, Result
from truthdeck.tui.chat.result_view import figures
from truthdeck.tui.chat.turn import Turn
from truthdeck.tui.code import syntax
from truthdeck.tui.models.display import progress_line
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    INFO,
    KEY,
    MUTED,
    WARN,
    flowed,
    hanging,
    joined,
    line,
    lines,
    offer,
    sentence,
    text,
)

_CALL_LINES = 2


@dataclass(frozen=True)
class Layout:
    key: Callable[[str], str]
    most_rows: int
    spacious: bool
    selected: bool
    """Keys act on the selected turn, so only it shows them."""
    with_scope: bool
    """False when the pane's scope line already shows it."""


def draw_turn(turn: Turn, layout: Layout, width: int) -> Content:
    question = line(turn.question, "bold")
    if turn.result and _is_typed(turn.result, turn):
        question = lines(*_highlighted(turn.question, width - 2))
    parts = (question, line(turn.via, f"italic {MUTED}"))
    heading = hanging(text(("› ", KEY)), joined("  ", filter(None, parts)), width)
    width = max(width - 2, 8)
    body = lines(*_body(turn, layout, width))
    return lines(heading, *(row.pad_left(2) for row in body.wrap(width)))


def as_text(turn: Turn) -> str:
    """The answer with everything needed to judge it, for pasting elsewhere."""
    parts = [turn.question, turn.answer.answer if turn.answer else ""]
    for result in turn.results:
        parts += (result.understood, *result.notes, _call_text(result.call), str(result.scope))
    return "\n".join(filter(None, (*parts, *(turn.answer.labels if turn.answer else ()))))


def _body(turn: Turn, layout: Layout, width: int) -> Iterator[Content | None]:
    if turn.error:
        yield _marked("✗", turn.error, BAD, width)
    for result in turn.results:
        yield from _result(result, turn, layout, width)
    yield from _links(turn, layout, width)
    if turn.answer:
        yield from _sentence(turn.answer, width)
    if (draft := turn.draft) and draft.call:
        yield _sql(draft.call, width)
        yield line(sentence(draft.label.removeprefix("Run the draft: ")), ACCENT)
        keys = offer(layout.key("open"), "runs it"), offer(layout.key("edit"), "edits it")
        yield flowed(keys, width) if layout.selected else None
    if turn.doing:
        yield progress_line(turn.doing, offer(layout.key("stop"), "stops"), width)
    elif turn.stopped and not turn.answer:
        yield text(("Stopped.", MUTED))
    if turn.outdated:
        again = f"The data has changed since. {layout.key('again')} runs the call again."
        yield _marked("↻", again, WARN, width)


def _result(result: Result, turn: Turn, layout: Layout, width: int) -> Iterator[Content]:
    if result.call.tool != "sql":
        yield line(result.understood, ACCENT)
        call = textwrap.wrap(_call_text(result.call), width, max_lines=_CALL_LINES, placeholder="…")
        yield lines(*(line(row, MUTED) for row in call))
    elif not _is_typed(result, turn):
        yield _sql(result.call, width)
    if table := figures(result, width, layout.most_rows, layout.key("open")):
        yield lines("", table, "") if layout.spacious else table
    # The sentence states the caveats, and links have their own line.
    elsewhere = {*result.caveats, *map(str, turn.links)}
    yield from (_marked("!", note, WARN, width) for note in result.notes if note not in elsewhere)
    if layout.with_scope or result is not turn.result:
        yield line(" · ".join(result.scope.parts()), MUTED)


def _is_typed(result: Result, turn: Turn) -> bool:
    """Whether the question is itself the SQL that ran."""
    return result.call.tool == "sql" and result.call.arguments["select"] == turn.question


def _links(turn: Turn, layout: Layout, width: int) -> Iterator[Content]:
    if turn.links:
        keys = [offer(layout.key("correct"), "corrects")]
        if turn.synonyms:
            keys.append(offer(layout.key("keep"), "keeps"))
        taken = _marked("≈", "; ".join(map(str, turn.links)), INFO, width)
        yield flowed((taken, joined("  ", keys)), width) if layout.selected else taken


def _sentence(answer: Answer, width: int) -> Iterator[Content]:
    said = text(answer.answer)
    if answer.status == "answered":
        mark = ("● ", ACCENT)
        said = said.highlight_regex(r"^(Yes|No)(?=:)", style="bold $accent")
    else:
        mark = ("? " if answer.status == "clarify" else "⊘ ", f"bold {WARN}")
    yield hanging(text(mark), said, width)
    notes = []
    if answer.worded_by == "model":
        notes.append(text(("✓ ", GOOD), (f"worded by {answer.model}, checked", MUTED)))
    elif answer.withheld and answer.draft is None:
        yield _marked("!", f"no sentence from the model: {answer.withheld}", WARN, width)
    elif answer.withheld:
        # The draft itself is never drawn: a false figure misleads even when it is marked as false.
        notes.append(line(f"{answer.model}'s sentence was withheld: {answer.withheld}", MUTED))
    notes += (line(label, MUTED if answer.route == "code" else WARN) for label in answer.labels)
    if notes:
        yield hanging(text("  "), joined((" · ", MUTED), notes), width)


def _sql(call: Call, width: int) -> Content:
    rows = _highlighted(str(call.arguments["select"]), width - 2)
    return lines(*(text(("│ ", MUTED), row) for row in rows))


def _highlighted(sql: str, width: int) -> list[Content]:
    rows = (row for each in sql.splitlines() for row in textwrap.wrap(each, max(width, 8)))
    return syntax(tuple(rows), "query.sql")


def _call_text(call: Call) -> str:
    return " ".join((call.tool, *(f"{key}={_brief(v)}" for key, v in call.arguments.items())))


def _brief(value: object) -> str:
    if isinstance(value, Mapping):
        if value.keys() <= {"start", "end"}:
            return f"{value.get('start') or ''}..{value.get('end') or ''}"
        return f"({' '.join(map(_brief, value.values()))})"
    if isinstance(value, list | tuple):
        return ",".join(map(_brief, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _marked(mark: str, message: str, style: str, width: int) -> Content:
    return hanging(text((f"{mark} ", style)), line(message, style), width)
