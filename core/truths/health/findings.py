"""The kinds of finding, and those that can be found from the registries alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import date, timedelta
from functools import lru_cache
from typing import Literal

from truthdeck.core.search.hits import Hit
from truthdeck.core.text import counted, fold
from truthdeck.core.truths.registry import normalize
from truthdeck.core.truths.registry.library import Fault, Library, Truth
from truthdeck.core.truths.registry.schema import FIELDS, SCOPES, STATUSES, Check, Guidance

Severity = Literal["error", "warning"]

SEVERITIES: dict[str, Severity] = {
    "no_registry": "error",
    "schema": "error",
    "duplicate_id": "error",
    "dangling_successor": "error",
    "circular_successor": "error",
    "pin_conflict": "error",
    "broken_evidence": "error",
    "evidence_moved": "error",
    "failed_check": "error",
    "removed": "warning",
    "weakened": "warning",
    "statement_changed": "warning",
    "evidence_changed": "warning",
    "outdated_rendering": "warning",
    "stale": "warning",
    "never_verified": "warning",
    "incomplete": "warning",
    "inconsistent": "warning",
    "misspelt_key": "warning",
    "hedge": "warning",
}
"""Each kind of finding, the most pressing first."""

_HEDGE = re.compile(
    r"\b(?:usually|typically|generally|normally|often|sometimes|mostly|probably|possibly|perhaps"
    r"|maybe|might|likely|occasionally|rarely|seldom|presumably|apparently|hopefully|ideally"
    r"|tends? to|seems? to|appears? to be|in general|in most cases|most of the time"
    r"|for the most part|almost (?:always|never)|more or less|(?:i|we) (?:think|believe))\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”')
_FORBIDDING = re.compile(r"do[_ -]?n[o']?ts?|never", re.IGNORECASE)
_GUIDANCE, _CHECK = (tuple(each.name for each in fields(part)) for part in (Guidance, Check))
_NAMED = 3


@dataclass(frozen=True)
class Finding:
    kind: str
    message: str
    path: str
    line: int | None = None
    truth: Truth | None = None
    hits: tuple[Hit, ...] = ()
    """The first lines that break a check."""

    @property
    def severity(self) -> Severity:
        return SEVERITIES[self.kind]

    def to_json(self) -> dict[str, object]:
        return {
            "id": (self.truth and self.truth.id) or None,
            "kind": self.kind,
            "severity": self.severity,
            "message": self.message,
            "path": self.path,
            "line": self.line,
        }


def about(truth: Truth, field: str, kind: str, message: str) -> Finding:
    """A finding at the line of one of a truth's fields."""
    return Finding(kind, message, truth.registry, truth.line_of(field), truth)


def in_registries(library: Library) -> Iterator[Finding]:
    """The findings that depend on neither the day nor any other file."""
    for problem in library.problems:
        truth = library.by_key.get(problem.key) if isinstance(problem, Fault) else None
        message = problem.message.removeprefix(f"{truth.id}: " if truth else "")
        yield Finding("schema", message, problem.path, problem.line, truth)
    for truth in library.truths:
        yield from in_entry(truth)
    yield from _duplicates(library)
    yield from _successions(library)
    yield from _pin_conflicts(library)


def in_entry(truth: Truth) -> Iterator[Finding]:
    def lacks(field: str) -> bool:
        # A value that was refused has a finding already.
        return not getattr(truth, field) and field not in truth.refused

    if lacks("id"):
        yield about(truth, "id", "schema", "has no `id`; `truthdeck truths renumber` gives it one")
    yield from _misspelt_keys(truth)
    if truth.status == "deprecated":
        return
    if lacks("statement"):
        yield about(truth, "id", "schema", "has no `statement`")
    for field, values in (("status", STATUSES), ("scope", SCOPES)):
        if lacks(field):
            yield about(truth, "id", "incomplete", f"has no `{field}` ({', '.join(values)})")
    if changed := truth.changed_fields:
        names = " and ".join(f"`{field}`" for field in changed)
        message = f"{names} changed after it was verified; review it and verify it again"
        yield about(truth, changed[0], "statement_changed", message)
    if truth.superseded_by:
        message = f"is superseded by {truth.superseded_by}, but is not deprecated"
        yield about(truth, "superseded_by", "inconsistent", message)
    if hedge := hedging(truth.statement):
        yield about(truth, "statement", "hedge", hedge)


def _misspelt_keys(truth: Truth) -> Iterator[Finding]:
    """Unknown keys are allowed, unless one looks like a misspelling of a missing key."""
    written = truth.written
    parts = [("", written, FIELDS), ("agent_guidance", written.get("agent_guidance"), _GUIDANCE)]
    parts += (("checks", check, _CHECK) for check in normalize.listed(written.get("checks")))
    for field, part, known in parts:
        for key in part if isinstance(part, dict) else ():
            if key not in known and (meant := _key_like(key, known)) and meant not in part:
                message = f"unknown key `{key}`; did you mean `{meant}`?"
                yield about(truth, field or key, "misspelt_key", message)


def hedging(statement: str) -> str | None:
    hedge = _HEDGE.search(_QUOTED.sub("", statement))
    return f'hedges with "{hedge[0]}"; state it as a plain fact' if hedge else None


def age_finding(truth: Truth, today: date, stale_after_days: int) -> Finding | None:
    verified = truth.last_verified
    if verified is None:
        return about(truth, "last_verified", "never_verified", "was never verified")
    if (age := (today - verified).days) > stale_after_days:
        message = f"was last verified {counted(age, 'day')} ago (the limit is {stale_after_days})"
        return about(truth, "last_verified", "stale", message)
    # It may be tomorrow already where it was verified.
    if verified > today + timedelta(days=1):
        return about(
            truth, "last_verified", "inconsistent", f"is verified on {verified}, in the future"
        )
    return None


@lru_cache(1_000)
def _key_like(key: str, known: tuple[str, ...]) -> str | None:
    if known is _GUIDANCE and _FORBIDDING.fullmatch(key):
        return "avoid"
    from rapidfuzz import fuzz, process

    best = process.extractOne(key.lower(), known, scorer=fuzz.ratio, score_cutoff=85)
    return best[0] if best else None


def _duplicates(library: Library) -> Iterator[Finding]:
    for holders in library.by_id.values():
        for truth in holders if len(holders) > 1 else ():
            others = [other for other in holders[: _NAMED + 1] if other is not truth][:_NAMED]
            places = ", ".join(other.place for other in others)
            advice = "run `truthdeck truths renumber` to give each its own id"
            message = f"has the same id as {places}; {advice}"
            yield about(truth, "id", "duplicate_id", message)


def _successions(library: Library) -> Iterator[Finding]:
    superseded = [truth for truth in library.truths if truth.superseded_by]
    on_cycles = _leading_to_cycles(superseded)
    for truth in superseded:
        for successor in truth.successors:
            if not library.with_id(successor):
                message = f"is superseded by {successor}, which is in no registry"
                yield about(truth, "superseded_by", "dangling_successor", message)
        if fold(truth.id) in on_cycles and leads_to(library, truth.successors, truth.id):
            message = f"is superseded by {truth.superseded_by}, which leads back to it"
            yield about(truth, "superseded_by", "circular_successor", message)


def _leading_to_cycles(superseded: list[Truth]) -> set[str]:
    """The ids whose successors lead to a cycle. Ids without successors are pruned repeatedly."""
    successors: dict[str, set[str]] = {}
    predecessors: dict[str, set[str]] = {}
    for truth in superseded:
        for successor in map(fold, truth.successors):
            successors.setdefault(fold(truth.id), set()).add(successor)
            predecessors.setdefault(successor, set()).add(fold(truth.id))
    ends = list(predecessors.keys() - successors.keys())
    for end in ends:
        for predecessor in predecessors.get(end, ()):
            successors[predecessor].discard(end)
            if not successors[predecessor]:
                ends.append(predecessor)
    return successors.keys() - ends


def leads_to(library: Library, ids: list[str], goal: str) -> bool:
    """Whether `goal` is one of these ids, or a direct or indirect successor of one."""
    waiting, seen = list(map(fold, ids)), set()
    while waiting:
        if (reached := waiting.pop()) not in seen:
            seen.add(reached)
            waiting += (fold(s) for truth in library.with_id(reached) for s in truth.successors)
    return fold(goal) in seen


def _pin_conflicts(library: Library) -> Iterator[Finding]:
    pinned: dict[str, dict[str, list[tuple[Truth, str]]]] = {}
    for truth in library.truths:
        for key, value in truth.pins.items() if truth.status == "current" else ():
            pinned.setdefault(fold(key), {}).setdefault(fold(value), []).append((truth, key))
    for values in pinned.values():
        firsts = [holders[0] for holders in values.values()][: _NAMED + 1]
        for value, holders in values.items() if len(values) > 1 else ():
            rivals = [(t, key) for t, key in firsts if fold(t.pins[key]) != value][:_NAMED]
            theirs = ", ".join(f"{rival.name} to {rival.pins[key]}" for rival, key in rivals)
            for truth, key in holders:
                message = f"pins {key} to {truth.pins[key]}, and {theirs}"
                yield about(truth, "pins", "pin_conflict", message)
