"""Route one hook event to the code that answers it, within a time budget.

Most events need no answer, so each handler is imported only once the event is known to need it.
"""

from __future__ import annotations

import json
import os
import re
import sys
from _signal import SIGALRM, alarm, signal  # type: ignore[import-not-found]

from truthdeck.core.hooks.events import FILE_READERS, Event
from truthdeck.core.hooks.hook_settings import TEST_REPLY, TEST_SESSION, TIMEOUT_SECONDS
from truthdeck.core.hooks.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

_BUDGET_SECONDS = TIMEOUT_SECONDS - 2


class OutOfTime(BaseException):
    """It is not an Exception, so that no error handler on the way can swallow it."""


def respond(agent: str, source: BinaryIO) -> dict[str, object]:
    """The reply to the event in `source`. A failure is recorded, and never blocks the agent."""
    signal(SIGALRM, _interrupt)
    alarm(_BUDGET_SECONDS)
    session = None
    try:
        payload = json.loads(source.read().decode("utf-8-sig", "replace"))
        if not isinstance(payload, dict):
            raise ValueError("the event is not a JSON object")
        session = Session(Event(agent, payload))
        if session.event.agent == agent or not _has_cursor_hooks(session.root):
            _answer(session)
    except (Exception, OutOfTime) as error:
        alarm(2)
        session = session or Session(Event(agent, {"cwd": os.getcwd()}))
        cause = _cause(error, is_unreadable=not session.event.name)
        what = f"{session.event.name} {session.event.tool}".strip() or "an unreadable event"
        print(f"truthdeck hook failed on {what}: {cause}", file=sys.stderr)
        if session.event.session != TEST_SESSION:
            session.log("error", f"The hook failed on {what}: {cause}")
    alarm(0)
    return session.reply.to_json(session.event)


def _cause(error: BaseException, is_unreadable: bool) -> str:
    if is_unreadable or isinstance(error, OutOfTime | OSError):
        return str(error)
    from truthdeck.core.files.error_log import explain

    return explain(error)


def _interrupt(*_: object) -> None:
    raise OutOfTime(f"it did not finish in {_BUDGET_SECONDS} s")


def _has_cursor_hooks(root: str) -> bool:
    """Cursor sends each event to Claude Code's hooks and to its own, and one answer is enough."""
    from pathlib import Path

    file = Path(root, ".cursor", "hooks.json")
    return file.is_file() and b"truthdeck hook" in file.read_bytes()


def _answer(session: Session) -> None:
    event = session.event
    if event.session == TEST_SESSION:
        from truthdeck.core.hooks.index import rebuild_index

        session.tell(f"{TEST_REPLY} (current truths: {rebuild_index(session.record).truth_count})")
        return
    session.record.mark_alive(event.agent, event.session)
    if event.moment == "before" and event.action in ("edit", "delete", "patch"):
        from truthdeck.core.hooks.before_edit import check_edit

        check_edit(session)
    elif event.moment == "after":
        _after_tool(session)
    elif event.moment == "stop":
        from truthdeck.core.hooks.stop import check_stop

        check_stop(session)
    elif event.moment in ("start", "compacting"):
        from truthdeck.core.hooks.start import start_session

        start_session(session)
    if event.takes_context and not session.reply.decision:
        _deliver_notes(session)


def _after_tool(session: Session) -> None:
    event = session.event
    files = [event.file] if event.file else []
    searched = event.action in ("grep", "glob") and event.found_nothing()
    if event.action == "shell":
        command = event.argument("command")
        searched = _may_be_an_empty_search(event, command)
        if _may_read_a_covered_file(session, command):
            from truthdeck.core.hooks.shell import files_read

            files = files_read(command, event.shell_folder)
    if any(session.index.candidates(file) for file in files):
        from truthdeck.core.hooks.relevant_truths import give_relevant_truths

        give_relevant_truths(session, files)
    if searched:
        from truthdeck.core.hooks.searches.message import report_empty_search

        report_empty_search(session)


def _may_read_a_covered_file(session: Session, command: str) -> bool:
    """A cheap test that spares most commands the shell parser, like the next one."""
    words = [word.strip("'\";()") for word in command.split()[:200]]
    if set(words).isdisjoint(FILE_READERS):
        return False
    folder = session.event.shell_folder
    paths = (os.path.normpath(os.path.join(folder, word)) for word in words)
    return "cd" in words or any(os.path.isfile(p) and session.index.candidates(p) for p in paths)


def _may_be_an_empty_search(event: Event, command: str) -> bool:
    if not any(name in command for name in ("grep", "rg", "find")):
        return False
    return bool(re.search(r"\b([ef]?grep|rg|find)\s", command)) and (
        event.printed_nothing() or event.last_search_failed()
    )


def _deliver_notes(session: Session) -> None:
    notes = session.record.notes(session.event.session)
    for name, note in notes.items():
        if session.reply.has_room(note) and session.first_time("notes", [name]):
            session.tell(note)
            if name.isdigit():  # A note for one session was logged when it was written.
                session.log("note", note)
