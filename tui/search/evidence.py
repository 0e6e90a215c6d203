"""Adding a hit to a truth's evidence."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from truthdeck.core.search.hits import Hit
from truthdeck.core.truths.editing.operations import Edited, add_evidence
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.truths.search.run import Filters, search
from truthdeck.tui.widgets.dialogs import Choose, Option

if TYPE_CHECKING:
    from truthdeck.tui.pane import Pane


def offer_as_evidence(pane: Pane, hit: Hit) -> None:
    library = pane.snapshot.library

    def ask(truths: list[Truth]) -> None:
        if not truths:
            pane.tell("There is no truth to add it to. Add one in the Truths pane.", "warning")
            return
        options = [Option(truth, f"{truth.name}  {truth.summary[:200]}") for truth in truths]
        pane.app.push_screen(Choose(f"{hit.path}:{hit.line} is evidence for", options), add)

    def add(truth: Truth | None) -> None:
        if truth:
            pane.jobs.start(
                lambda job: add_evidence(library, truth, _cited(library, truth, hit)), added
            )

    def added(edited: Edited) -> None:
        message = "\n".join([edited.message[:1].upper() + edited.message[1:], *edited.warnings[:3]])
        pane.tell(message, "warning" if edited.warnings else "information")
        pane.session.rescan()

    pane.jobs.start(lambda job: _likeliest_first(library, hit), ask, group="evidence")


def _likeliest_first(library: Library, hit: Hit) -> list[Truth]:
    words = "".join(c if c.isalnum() else " " for c in f"{hit.heading or ''} {hit.text}")
    alike = search(library, words, Filters(), mode="any").truths
    ranked = {truth.key: truth for truth in (*alike, *library.truths)}
    return [truth for truth in ranked.values() if truth.status != "deprecated"]


def _cited(library: Library, truth: Truth, hit: Hit) -> str:
    """A registry reads a path from its own package first, where a namesake may stand."""
    named = Places(library).named(hit.path, truth.registry)
    is_clear = not named or named[0].path == Path(os.path.normpath(library.root / hit.path))
    return f"{'' if is_clear else '/'}{hit.path}:{hit.line}"
