"""Apply an agent's edit in memory, to get each file's text before and after it."""

from __future__ import annotations

import os

from truthdeck.core.hooks.events import Event

Changes = dict[str, tuple[str | None, str | None]]
"""Real paths to their text before and after. None means that the file does not exist."""

_FILE_BYTES = 32_000_000


def planned_changes(event: Event) -> Changes:
    """Empty if the edit cannot be applied. The agent's own tool will then refuse it."""
    if event.action == "patch":
        from truthdeck.core.hooks.patch import apply_patch

        return apply_patch(event.argument("command", "input", "patch"), event)
    if not event.file:
        return {}
    before = current_text(event.file)
    if event.action == "delete":
        return {event.file: (before, None)}
    whole = event.input.get("content", event.input.get("contents"))
    if isinstance(whole, str):
        return {event.file: (before, _unix(whole))}
    after = before or ""
    for edit in event.input.get("edits") or [event.input]:
        old, new = _unix(edit.get("old_string") or ""), _unix(edit.get("new_string") or "")
        if old not in after or (not old and after.strip()):
            return {}
        every = edit.get("replace_all") or edit.get("allow_multiple")
        count = -1 if every else edit.get("expected_replacements") or 1
        after = after.replace(old, new, count) if old else new
    return {event.file: (before, after)}


def current_text(file: str) -> str | None:
    """None for a missing file, a pipe or device, and a file too large to edit."""
    if not os.path.isfile(file) or os.path.getsize(file) > _FILE_BYTES:
        return None
    try:
        with open(file, "rb") as opened:
            return text_of(opened.read())
    except OSError:
        return None


def text_of(content: bytes) -> str:
    """With Unix line ends, since agents write those and their tools convert them."""
    text = content.decode("utf-8", "replace").removeprefix("\ufeff")
    if "\0" in text or "\ufffd" in text:
        from truthdeck.core.truths.health.run_checks import searchable_text

        text = searchable_text(content)
    return _unix(text)


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
