"""Build the hook's cached index from the project's registries."""

import math
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.hooks.index import file_stamp, folder_outline
from truthdeck.core.search.request import Request
from truthdeck.core.settings import PROJECT_FILE, user_file
from truthdeck.core.text import one_line, printable
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.health.line_match import clues
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.workspace.agent_project import AgentProject

_WATCHED_FOLDERS = 1_000
_UNWATCHED_SECONDS = 300
"""A new registry in a deeper folder is found after this long."""
_TEXT_CHARACTERS = 600

_Place = tuple[str, str, list[int], list[tuple[int, str, bool, list[str]]]]
"""The arguments of `index.Place`, as values that marshal can store."""


def build_index(root: str) -> dict[str, Any]:
    # Stamps are taken before reading, so that a change in between makes the index stale.
    own = [os.path.join(root, PROJECT_FILE), str(user_file()), __file__]
    files = {path: file_stamp(path) for path in own}
    project = AgentProject(Path(root))
    layout = project.layout
    files |= {str(path): file_stamp(str(path)) for path in layout.registries}
    watched = map(str, layout.folders[:_WATCHED_FOLDERS])
    folders = {folder: (file_stamp(folder), folder_outline(folder)) for folder in watched}
    library = replace(project.library(), hides=None)  # An edit to a private file is checked too.
    withheld = () if project.settings_problems else project.confine(Request("")).withheld
    current = [truth for truth in library.truths if truth.status == "current"]
    places, faults = _places(library, current)
    unreadable = (registry.name for registry in library.registries if not registry.readable)
    faults += (f"{name} cannot be read, so its truths are not checked." for name in unreadable)
    all_watched = len(layout.folders) <= _WATCHED_FOLDERS
    return {
        "expires": math.inf if all_watched else time.time() + _UNWATCHED_SECONDS,
        "files": files,
        "folders": folders,
        "edits": project.settings.hooks.edits,
        "registries": [os.path.realpath(each.path) for each in library.registries],
        "renderings": [os.path.realpath(each.rendering) for each in library.registries],
        "withheld": [str(path) for path in withheld],
        "truths": [(t.name, t.registry, _short(t.statement), _guidance(t)) for t in current],
        "places": places,
        "faults": faults,
    }


def _places(library: Library, truths: list[Truth]) -> tuple[dict[str, list[_Place]], list[str]]:
    finder, faults = Places(library), []
    places: dict[tuple[str, str], _Place] = {}
    for number, truth in enumerate(truths):
        for path in finder.paths_of(truth):
            place = places.setdefault((truth.registry, path), (truth.registry, path, [], []))
            place[2].append(number)
        for check in truth.checks:
            try:
                entry = (number, check.pattern, check.expect == "present", clues(check.pattern))
            except TruthdeckError:
                faults.append(f"A check of {truth.name} has an invalid pattern, so it is not run.")
                continue
            places[truth.registry, check.path or "."][3].append(entry)
    by_base: dict[str, list[_Place]] = {}
    for (registry, path), place in places.items():
        for base in {base for base, _ in finder.coverage.targets(registry, path)}:
            by_base.setdefault(base, []).append(place)
    return by_base, faults


def _guidance(truth: Truth) -> str:
    parts = {"Do": truth.agent_guidance.do, "Avoid": truth.agent_guidance.avoid}
    lines = (f"{label}: {_short(' '.join(texts))}" for label, texts in parts.items() if texts)
    return "\n".join(lines)


def _short(text: str) -> str:
    text = printable(one_line(text))
    return text if len(text) <= _TEXT_CHARACTERS else text[:_TEXT_CHARACTERS] + "…"
