"""The health of a library: every finding, from the registries, the files, git and the calendar."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, lru_cache

from truthdeck.core.errors import Problem
from truthdeck.core.scope import Scope
from truthdeck.core.settings import Settings
from truthdeck.core.text import counted
from truthdeck.core.truths.evidence.contents import hashes_agree
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.resolve import Evidence, follow
from truthdeck.core.truths.health.checks import Proof, prove
from truthdeck.core.truths.health.findings import SEVERITIES, Finding, about, in_registries, of_age
from truthdeck.core.truths.health.git import History
from truthdeck.core.truths.registry.library import NO_REGISTRY, Library, Truth

_PRESSING = {kind: rank for rank, kind in enumerate(SEVERITIES)}


@dataclass(frozen=True)
class Health:
    """Equal to an earlier one if nothing that it tells has changed."""

    findings: tuple[Finding, ...]
    """By file and line."""
    scope: Scope
    problems: tuple[Problem, ...] = ()
    evidence: Mapping[str, list[Evidence]] = field(default_factory=dict)
    """By truths' keys, like the proofs."""
    proofs: Mapping[str, list[Proof]] = field(default_factory=dict)

    @cached_property
    def by_truth(self) -> Mapping[str, list[Finding]]:
        """Truths' keys to their findings, the most pressing first on both levels."""
        found: dict[str, list[Finding]] = {}
        for finding in sorted(self.findings, key=lambda finding: _PRESSING[finding.kind]):
            if finding.truth:
                found.setdefault(finding.truth.key, []).append(finding)
        return found

    @cached_property
    def needs_look(self) -> frozenset[str]:
        return frozenset(self.by_truth)

    @property
    def errors(self) -> int:
        return sum(finding.severity == "error" for finding in self.findings)

    @property
    def warnings(self) -> int:
        return len(self.findings) - self.errors

    def passes(self, *, strict: bool = False) -> bool:
        return not (self.findings if strict else self.errors)

    def to_json(self) -> dict[str, object]:
        findings = [finding.to_json() for finding in self.findings]
        return {"findings": findings, "errors": self.errors, "warnings": self.warnings}


def check(
    library: Library, settings: Settings, today: date, *, unfound: Iterable[Problem] = ()
) -> Health:
    """`unfound` tells of registries that the settings name and that are not there."""
    if not library.registries:
        return Health((Finding("no_registry", NO_REGISTRY, "."),), _scope(library, 1, Counter()))
    # A deprecated truth claims nothing, so neither its age nor its evidence matters.
    live = [truth for truth in library.truths if truth.status != "deprecated"]
    places = Places(library)
    earliest = min((truth.last_verified for truth in live if truth.last_verified), default=today)
    history = History(places.top, earliest)
    evidence = {
        truth.key: [_watched(each, truth, history) for each in follow(truth, places)]
        for truth in live
    }
    proofs = prove(
        [truth for truth in live if truth.checks], places, settings.search.timeout_seconds
    )
    findings = list(_in_registries(library))
    findings += (Finding("no_registry", each.message, each.path, each.line) for each in unfound)
    tally: Counter[str] = Counter()
    for truth in live:
        findings += filter(None, [of_age(truth, today, settings.truths.stale_after_days)])
        findings += unsound(truth, evidence[truth.key], proofs.get(truth.key, []))
        findings += _changes(truth, evidence[truth.key])
        tally["unwatched"] += _unwatched(truth, evidence[truth.key], history)
    findings.sort(key=lambda finding: (finding.path, finding.line or 0))
    tally.update(each.state for found in evidence.values() for each in found)
    tally["checks"] = sum(map(len, proofs.values()))
    scope = _scope(library, len(findings), tally)
    return Health(tuple(findings), scope, library.problems, evidence, proofs)


def unsound(truth: Truth, evidence: list[Evidence], proofs: list[Proof]) -> Iterator[Finding]:
    """The findings that keep a truth from being promoted."""
    for each in evidence:
        if each.state == "broken":
            message = f"evidence {each.written} is broken: {each.cause}"
            yield about(truth, "evidence", "broken_evidence", message)
    for proof in proofs:
        if not proof.holds:
            message = f"check for {proof.check} failed: {proof.detail}"
            yield about(truth, "checks", "failed_check", message)


@lru_cache(1)
def _in_registries(library: Library) -> tuple[Finding, ...]:
    return tuple(in_registries(library))


def _watched(evidence: Evidence, truth: Truth, history: History) -> Evidence:
    """Evidence with its change since verification: by its recorded hash, else by git."""
    if evidence.state != "found":
        return evidence
    if recorded := truth.verified_hashes.get(evidence.name):
        unchanged = any(hashes_agree(recorded, found) for found in evidence.hashes())
        return evidence if unchanged else replace(evidence, change="its hash differs")
    if truth.last_verified and history.known:
        day = history.last_change(evidence.places[0].files, truth.last_verified)
        return replace(evidence, change=f"git dates that {day}") if day else evidence
    return evidence


def _changes(truth: Truth, evidence: list[Evidence]) -> Iterator[Finding]:
    for name, change in {each.name: each.change for each in evidence if each.change}.items():
        message = f"evidence {name} has changed since it was verified: {change}"
        yield about(truth, "evidence", "evidence_changed", message)


def _unwatched(truth: Truth, evidence: list[Evidence], history: History) -> int:
    if history.known or not truth.last_verified:
        return 0
    return sum(e.state == "found" and e.name not in truth.verified_hashes for e in evidence)


def _scope(library: Library, findings: int, tally: Counter[str]) -> Scope:
    counts = [
        (tally["found"] + tally["broken"], "evidence path", "checked"),
        (tally["checks"], "check", "run"),
        (tally["url"], "URL", "not checked"),
        (tally["reference"], "reference", "not checked"),
        (tally["unwatched"], "path", "not checked for changes (no hash, no git)"),
    ]
    notes = tuple(f"{counted(count, noun)} {what}" for count, noun, what in counts if count)
    return replace(library.scope_of(findings, notes=notes), verb="checked", hit="finding")
