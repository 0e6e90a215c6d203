"""The form in which a truth is added or edited."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from rapidfuzz import fuzz, process
from textual.content import Content

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.truths.editing.defaults import usual_scope
from truthdeck.core.truths.editing.operations import Conflict, Edited, add_truth, edit_truth
from truthdeck.core.truths.editing.registry_writer import validated
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.health.findings import hedging
from truthdeck.core.truths.health.run_checks import run_checks
from truthdeck.core.truths.importing.placement import cite, with_registries
from truthdeck.core.truths.registry.library import Library, Truth
from truthdeck.core.truths.registry.lookup import near_duplicates
from truthdeck.core.truths.registry.schema import SCOPES, STATUSES
from truthdeck.tui.text import lines
from truthdeck.tui.truths.check_view import EXAMPLE, hit_lines, parse_check, result_of, typed_check
from truthdeck.tui.widgets.detail import Drawing
from truthdeck.tui.widgets.form import Entry, Form, Values

T = TypeVar("T")

# Each field's label and placeholder.
_ENTRIES = {
    "statement": ("Statement", "A fact that holds, without hedges"),
    "status": ("Status", ""),
    "scope": ("Scope", ""),
    "evidence": ("Evidence", "One a line: path, path:line, path#text, glob, URL"),
    "checks": ("Checks", f"One a line, e.g. {EXAMPLE}"),
    "rationale": ("Rationale", "Why it is so"),
    "do": ("Do", "What an agent should do, one a line"),
    "avoid": ("Avoid", "What an agent should avoid, one a line"),
    "tags": ("Tags", "e.g. storage, payments"),
    "pins": ("Pins", "One a line, e.g. persistence.primary_db: postgresql"),
    "source": ("Source", "e.g. the design review in May"),
    "notes": ("Notes", ""),
    "superseded_by": ("Successor", "e.g. GT-PAY-015"),
}
_ONE_LINE = ("tags", "source", "superseded_by")
_CHOICES = {"status": STATUSES, "scope": SCOPES}
_CHECK_STARTS = ("absent in ", "present in ")
_SHORTEST_COMPARED = 12
_PREVIEWED_HITS = 3
_PREVIEW_SECONDS = 10


def add_form(library: Library, registry: str, draft: Mapping[str, Any]) -> Form[Edited]:
    """Saving starts the registry if it does not exist."""

    def add(fields: dict[str, Any]) -> Edited:
        return add_truth(with_registries(library, [registry]), fields, registry=registry)

    return draft_form(library, registry, draft, add)


def draft_form(
    library: Library, registry: str, draft: Mapping[str, Any], save: Callable[[dict[str, Any]], T]
) -> Form[T]:
    """A form for a truth that is not in a registry yet."""
    existing = next((each for each in library.registries if each.name == registry), None)
    usual = {"status": "tentative", "scope": usual_scope(existing) if existing else "package"}
    start = _typed({**usual, **draft})
    del start["superseded_by"]

    def submit(values: Values) -> T:
        if not validated(fields := _fields(values, {})).get("statement"):
            raise TruthdeckError("a truth needs a statement")
        return save(fields)

    return Form(
        f"New truth in {existing.title if existing else registry}",
        _Assistant(library, registry).entries(start),
        submit,
        _adviser(library, None),
    )


def edit_form(library: Library, truth: Truth) -> Form[Edited]:
    start = _typed(truth.to_json())
    if not (truth.superseded_by or truth.status == "deprecated"):
        del start["superseded_by"]
    seen = truth

    def submit(values: Values) -> Edited:
        nonlocal seen
        fields = _fields(values, start)
        if "agent_guidance" in fields:
            fields["agent_guidance"] = vars(seen.agent_guidance) | fields["agent_guidance"]
        try:
            return edit_truth(library, seen, fields)
        except Conflict as conflict:
            seen = conflict.now
            theirs = (
                f"{_ENTRIES[name][0]} is now: {value or 'empty'}"
                for name, value in _typed(seen.to_json()).items()
                if name in start and start[name] not in (value, values[name])
            )
            advice = "Merge it into yours, then save again."
            raise TruthdeckError("\n".join([f"{conflict}.", *theirs, advice])) from conflict

    entries = _Assistant(library, truth.registry).entries(start)
    return Form(f"Edit {truth.name}", entries, submit, _adviser(library, truth))


class _Assistant:
    """Completes paths and runs checks, as one registry would read them."""

    def __init__(self, library: Library, registry: str) -> None:
        self._coverage = Places(library).coverage
        self._registry = registry

    def entries(self, start: Values) -> list[Entry]:
        completers = {"evidence": self._complete_path, "checks": self._complete_check}
        return [
            Entry(
                name,
                label,
                start[name],
                placeholder,
                multiline=name not in _ONE_LINE,
                choices=_CHOICES.get(name, ()),
                complete=completers.get(name),
                preview=self._run_checks if name == "checks" else None,
            )
            for name, (label, placeholder) in _ENTRIES.items()
            if name in start
        ]

    @cached_property
    def _paths(self) -> list[str]:
        coverage = self._coverage
        files = coverage.files.listing((coverage.root, "")).files
        names = [cite(file, self._registry, coverage) for file in files]
        folders = {name[: slash.end()] for name in names for slash in re.finditer("(?<=.)/", name)}
        return sorted([*folders, *names], key=len)

    def _complete_path(self, typed: str) -> Sequence[str]:
        """Paths that start with the text, then names that do, then near misses of a name."""
        sought = typed.strip().lower()
        if not sought or re.search(r"[#:*]| \(", sought):
            return []
        found = [path for path in self._paths if sought in path.lower()]
        if typed in found and not typed.endswith("/"):
            return []
        found.sort(key=lambda path: (not path.lower().startswith(sought), f"/{sought}" not in path))
        if not found and " " not in sought:
            names = {path: os.path.basename(path).lower() for path in self._paths}
            close = process.extract(sought, names, scorer=fuzz.ratio, score_cutoff=75)
            found = [path for _, _, path in close]
        return [path for path in found if path != typed]

    def _complete_check(self, typed: str) -> Sequence[str]:
        for start in _CHECK_STARTS:
            if typed and start != typed and start.startswith(typed):
                return [start]
            if typed.startswith(start):
                paths = self._complete_path(typed.removeprefix(start))
                return [f"{start}{path.removesuffix('/')}: " for path in paths]
        return []

    def _run_checks(self, typed: str) -> Drawing:
        # A line that has no pattern yet is still being typed.
        written = [parse_check(item) for item in _items(typed) if ": " in item]
        checks = [(check, self._registry) for check in written]
        proofs = run_checks(checks, self._coverage, seconds=_PREVIEW_SECONDS)

        def draw(width: int) -> Content:
            results = ((result_of(p), *hit_lines(p, width, _PREVIEWED_HITS)) for p in proofs)
            return lines(*(row for result in results for row in result))

        return draw


def _typed(fields: Mapping[str, Any]) -> dict[str, str]:
    """A truth's fields as the form shows them."""
    lists = {
        "evidence": fields.get("evidence", ()),
        "do": fields.get("agent_guidance", {}).get("do", ()),
        "avoid": fields.get("agent_guidance", {}).get("avoid", ()),
        "pins": [f"{key} = {value}" for key, value in fields.get("pins", {}).items()],
        "checks": map(typed_check, fields.get("checks", ())),
    }
    typed = {name: fields.get(name) or "" for name in _ENTRIES}
    for name, items in lists.items():
        typed[name] = "\n".join(item.replace("\n", " ") for item in items)
    return typed | {"tags": ", ".join(fields.get("tags", ()))}


def _fields(values: Values, start: Values) -> dict[str, Any]:
    """The fields of the entries that were changed."""
    fields: dict[str, Any] = {}
    for name, value in values.items():
        if value == start.get(name):
            continue
        if name in ("do", "avoid"):
            fields.setdefault("agent_guidance", {})[name] = _items(value)
        elif name == "checks":
            fields[name] = [vars(parse_check(item)) for item in _items(value)]
        else:
            fields[name] = _items(value) if name in ("evidence", "pins") else value
    return fields


def _items(typed: str) -> list[str]:
    return [item.strip() for item in typed.splitlines() if item.strip()]


def _adviser(library: Library, own: Truth | None) -> Callable[[Values], str]:
    @lru_cache(1)
    def advice(statement: str) -> str:
        warnings = [f"! It {hedge}."] if (hedge := hedging(statement)) else []
        if len(statement) >= _SHORTEST_COMPARED and not (own and own.statement == statement):
            twins = [twin for twin in near_duplicates(library, statement) if twin is not own]
            warnings += (f"! Similar to {twin.name}: {twin.summary[:200]}" for twin in twins[:1])
        return "\n".join(warnings)

    return lambda values: advice(values["statement"])
