"""Create a truth from a search, or add a hit to an existing truth's evidence."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from truthdeck.core.search.hits import Hit
from truthdeck.core.truths.editing.operations import Edited, add_evidence
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.importing.from_search import Draft, from_hit
from truthdeck.core.truths.importing.placement import cite
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.truths.search.run import Filters, search
from truthdeck.tui.text import sentence
from truthdeck.tui.truths.forms import add_form
from truthdeck.tui.widgets.dialogs import Choose, Option

if TYPE_CHECKING:
    from truthdeck.tui.pane import Pane


def offer_new_truth(pane: Pane, draft: Callable[[Library], Draft]) -> None:
    library = pane.snapshot.library

    def ask(drafted: Draft) -> None:
        add_form(library, *drafted).open(partial(_report, pane))

    pane.jobs.start(lambda job: draft(library), ask, group="evidence")


def offer_as_evidence(pane: Pane, hit: Hit) -> None:
    library = pane.snapshot.library
    coverage = Places(library).coverage

    def ask(truths: list[Truth]) -> None:
        if not truths:
            offer_new_truth(pane, lambda library: from_hit(library, hit))
            return
        options = [Option(truth, f"{truth.name}  {truth.summary[:200]}") for truth in truths]
        Choose(f"{hit.path}:{hit.line} is evidence for", options).open(add)

    def add(truth: Truth) -> None:
        path = cite(os.path.normpath(library.root / hit.path), truth.registry, coverage)
        evidence = f"{path}:{hit.line}"
        pane.jobs.start(lambda job: add_evidence(library, truth, evidence), partial(_report, pane))

    pane.jobs.start(lambda job: _likeliest_first(library, hit), ask, group="evidence")


def _report(pane: Pane, edited: Edited) -> None:
    message = "\n".join([sentence(edited.message), *edited.warnings[:3]])
    pane.tell(message, "warning" if edited.warnings else "information")
    pane.session.rescan()


def _likeliest_first(library: Library, hit: Hit) -> list[Truth]:
    words = "".join(c if c.isalnum() else " " for c in f"{hit.heading or ''} {hit.text}")
    alike = search(library, words, Filters(), mode="any").truths
    ranked = {truth.key: truth for truth in (*alike, *library.truths)}
    return [truth for truth in ranked.values() if truth.status != "deprecated"]
