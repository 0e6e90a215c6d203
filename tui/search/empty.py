"""The hit list's empty-state message."""

from collections.abc import Callable

from textual.content import Content

from truthdeck.core.search.files import skip_reasons
from truthdeck.tui.search.live_search import State
from truthdeck.tui.text import BAD, MUTED, lines, offer, sentence, text


def empty_list(state: State, key: Callable[[str], str]) -> Content:
    """`key` gives the key of an action that works while typing."""
    request, scope = state.result.request, state.result.scope
    if state.error:
        cause = text((f"✗ {sentence(state.error)}", BAD))
        return lines(
            cause, offer(key("regex"), "searches for it as text") if state.fine_as_text else None
        )
    if request.pattern:
        return text((f"No hits so far for “{request.pattern}”.", MUTED))
    waiting = scope.skipped.get(skip_reasons.AWAITING, 0)
    files = "the files" if state.running else f"{waiting:,} of the {scope.present:,} {scope.unit}"
    if not (state.running or scope.present):
        opening = f"There are no {scope.unit} in {scope.where}."
    else:
        opening = f"Type to {'rank the sections of' if request.sections else 'search'} {files}."
    return lines(
        text((opening, "bold")),
        text(("With no hits, a second look tries the skipped files and other spellings.", MUTED)),
        text(),
        offer(key("skipped"), "lists what is skipped, and why") if state.result.skipped else None,
        offer(key("everything"), "searches everything"),
        offer(key("sections"), "matches lines" if request.sections else "ranks Markdown sections"),
        offer(key("path"), "names another folder"),
    )
