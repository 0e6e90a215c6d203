"""The form in which a truth is added or edited."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.truths.editing.defaults import usual_scope
from truthdeck.core.truths.editing.operations import Conflict, Edited, add_truth, edit_truth
from truthdeck.core.truths.health.findings import hedging
from truthdeck.core.truths.registry.library import Library, Registry, Truth
from truthdeck.core.truths.registry.lookup import near_duplicates
from truthdeck.core.truths.registry.schema import SCOPES, STATUSES
from truthdeck.tui.widgets.form import Entry, Form, Values

_CHECK = re.compile(r"(\w+) in (.+?): (.+)")
_CHECK_EXAMPLE = "absent in src: import pymongo"
_SHORTEST_COMPARED = 12

# A field, to its label and what stands in it while it is empty.
_ENTRIES = {
    "statement": ("Statement", "A fact that holds, without hedges"),
    "status": ("Status", ""),
    "scope": ("Scope", ""),
    "rationale": ("Rationale", "Why it is so"),
    "evidence": ("Evidence", "One a line: path, path:line, path#text, glob, URL"),
    "tags": ("Tags", "e.g. storage, payments"),
    "do": ("Do", "What an agent should do, one a line"),
    "avoid": ("Avoid", "What an agent should avoid, one a line"),
    "pins": ("Pins", "One a line, e.g. persistence.primary_db: postgresql"),
    "checks": ("Checks", f"One a line, e.g. {_CHECK_EXAMPLE}"),
    "source": ("Source", "e.g. the design review in May"),
    "notes": ("Notes", ""),
    "superseded_by": ("Successor", "e.g. GT-PAY-015"),
}
_ONE_LINE = ("tags", "source", "superseded_by")
_CHOICES = {"status": STATUSES, "scope": SCOPES}


def add_form(library: Library, registry: Registry) -> Form[Edited]:
    start = {name: "" for name in _ENTRIES if name != "superseded_by"}
    start |= {"status": "tentative", "scope": usual_scope(registry)}

    def submit(values: Values) -> Edited:
        return add_truth(library, _fields(values, {}), registry=registry.name)

    return Form(f"New truth in {registry.title}", _entries(start), submit, _adviser(library, None))


def edit_form(library: Library, truth: Truth) -> Form[Edited]:
    start = _typed(truth)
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
                for name, value in _typed(seen).items()
                if name in start and start[name] not in (value, values[name])
            )
            advice = "Merge it into yours, then save again."
            raise TruthdeckError("\n".join([f"{conflict}.", *theirs, advice])) from conflict

    return Form(f"Edit {truth.name}", _entries(start), submit, _adviser(library, truth))


def _entries(start: Values) -> list[Entry]:
    return [
        Entry(name, label, start[name], hint, name not in _ONE_LINE, _CHOICES.get(name, ()))
        for name, (label, hint) in _ENTRIES.items()
        if name in start
    ]


def _typed(truth: Truth) -> dict[str, str]:
    """A truth's fields as they stand in the form."""
    texts = ("statement", "status", "scope", "rationale", "source", "notes", "superseded_by")
    lists = {
        "evidence": truth.evidence,
        "do": truth.agent_guidance.do,
        "avoid": truth.agent_guidance.avoid,
        "pins": [f"{key} = {value}" for key, value in truth.pins.items()],
        "checks": [f"{each.expect} in {each.path}: {each.pattern}" for each in truth.checks],
    }
    return {
        **{name: getattr(truth, name) or "" for name in texts},
        **{
            name: "\n".join(item.replace("\n", " ") for item in items)
            for name, items in lists.items()
        },
        "tags": ", ".join(truth.tags),
    }


def _fields(values: Values, start: Values) -> dict[str, Any]:
    """The fields of the entries that were changed."""
    fields: dict[str, Any] = {}
    for name, value in values.items():
        items = [item.strip() for item in value.splitlines() if item.strip()]
        if value == start.get(name):
            continue
        if name in ("do", "avoid"):
            fields.setdefault("agent_guidance", {})[name] = items
        elif name == "checks":
            fields[name] = list(map(_check, items))
        else:
            fields[name] = items if name in ("evidence", "pins") else value
    return fields


def _check(typed: str) -> dict[str, str]:
    if parts := _CHECK.fullmatch(typed):
        return {"pattern": parts[3], "path": parts[2], "expect": parts[1]}
    raise TruthdeckError(f"`{typed}` is not a check; write it like `{_CHECK_EXAMPLE}`")


def _adviser(library: Library, own: Truth | None) -> Callable[[Values], str]:
    @lru_cache(1)
    def advice(statement: str) -> str:
        warnings = [f"! It {hedge}."] if (hedge := hedging(statement)) else []
        if len(statement) >= _SHORTEST_COMPARED and not (own and own.statement == statement):
            twins = [twin for twin in near_duplicates(library, statement) if twin is not own]
            warnings += (f"! Much like {twin.name}: {twin.summary[:200]}" for twin in twins[:1])
        return "\n".join(warnings)

    return lambda values: advice(values["statement"])
