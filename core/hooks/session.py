"""The context for handling one hook event: the project, the activity log and the reply."""

from __future__ import annotations

import os
from functools import cached_property

from truthdeck.core.activity.activity_writer import Record
from truthdeck.core.boundary.root import find_root
from truthdeck.core.hooks.events import Event, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from truthdeck.core.boundary.agent_view import AgentView
    from truthdeck.core.hooks.index import Index


class Session:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.reply = Reply()
        self.record = Record(find_root(event.cwd))
        if event.file:
            # Agents often stay in the main worktree while they edit files in another.
            other = Record(find_root(os.path.dirname(event.file)))
            if other.folder == self.record.folder and other.worktree != self.record.worktree:
                self.record = other
        self.root = self.record.root

    @cached_property
    def index(self) -> Index:
        from truthdeck.core.hooks.index import load_index

        return load_index(self.record)

    @cached_property
    def view(self) -> AgentView:
        from pathlib import Path

        from truthdeck.core.boundary.agent_view import AgentView
        from truthdeck.core.settings import load_settings

        return AgentView(Path(self.root), *load_settings(Path(self.root)))

    def name(self, file: str) -> str:
        return os.path.relpath(file, self.root)

    def log(self, kind: str, text: str, **fields: object) -> None:
        event = self.event
        try:
            self.record.append(kind, text, session=event.session, agent=event.agent, **fields)
        except OSError:  # A full disk must not let a denied edit through.
            return

    def first_time(self, topic: str, keys: list[str], most: int | None = None) -> list[str]:
        """Those keys that this reader has not yet been told about, which now count as told."""
        try:
            return self.record.claim(self.event.reader, topic, keys, most)
        except OSError:
            return []

    def log_faults(self, faults: list[str]) -> None:
        """Record, once a session, what keeps the hook from checking an edit."""
        for fault in self.first_time("faults", faults, most=5):
            self.log("error", fault)

    def tell(self, text: str) -> None:
        """Add to the reply, or to the next one if the agent takes no context at this event."""
        if self.event.takes_context:
            self.reply.context.append(text)
        else:
            self.record.queue_note(text, self.event.session)
