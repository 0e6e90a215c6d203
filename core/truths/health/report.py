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
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.resolve import Evidence, follow
from truthdeck.core.truths.git import History
from truthdeck.core.truths.health.findings import (
    SEVERITIES,
    Finding,
    about,
    age_finding,
    in_registries,
)
from truthdeck.core.truths.health.run_checks import Proof, prove
from truthdeck.core.truths.registry.library import NO_REGISTRY, Library, Truth
from truthdeck.core.truths.rendering.sync import outdated_renderings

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
    folders: frozenset[str] = field(default=frozenset(), compare=False)
    """Where the evidence and the checked files are, so a change there may change the result."""

    @cached_property
    def by_truth(self) -> Mapping[str, list[Finding]]:
        """Truths' keys to their findings, the most pressing first on both levels."""
        found: dict[str, list[Finding]] = {}
        for finding in sorted(self.findings, key=lambda finding: _PRESSING[finding.kind]):
            if finding.truth:
                found.setdefault(finding.truth.key, []).append(finding)
        return found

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
    library: Library,
    settings: Settings,
    today: date,
    *,
    unfound: Iterable[Problem] = (),
    only: Iterable[Truth] | None = None,
) -> Health:
    """`unfound` has the registries that the settings name and that do not exist.

    With `only`, the age, evidence and checks of other truths are not looked at.
    """
    if not library.registries:
        return Health((Finding("no_registry", NO_REGISTRY, "."),), _scope(library, 1, Counter()))
    # A deprecated truth claims nothing, so neither its age nor its evidence matters.
    live = [t for t in (library.truths if only is None else only) if t.status != "deprecated"]
    places = Places(library)
    evidence = {truth.key: follow(truth, places) for truth in live}
    tally = Counter(unwatched=_date_changes(live, evidence, places.history))
    with_checks = [truth for truth in live if truth.checks]
    proofs = prove(with_checks, places, settings.search.timeout_seconds)
    findings = list(_in_registries(library))
    findings += (Finding("no_registry", each.message, each.path, each.line) for each in unfound)
    for each in outdated_renderings(library):
        message = f"no longer matches {each.registry}, and agents read it; run `truthdeck sync`"
        findings.append(Finding("outdated_rendering", message, each.path))
    for truth in live:
        findings += filter(None, [age_finding(truth, today, settings.truths.stale_after_days)])
        findings += evidence_and_check_findings(
            truth, evidence[truth.key], proofs.get(truth.key, [])
        )
        findings += _changes(truth, evidence[truth.key])
        tally.update(each.state for each in evidence[truth.key])
        tally["shifted"] += sum(each.is_shifted for each in evidence[truth.key])
    findings.sort(key=lambda finding: (finding.path, finding.line or 0))
    tally["checks"] = sum(map(len, proofs.values()))
    scope = _scope(library, len(findings), tally)
    folders = frozenset(places.coverage.files.listed_folders())
    return Health(tuple(findings), scope, library.problems, evidence, proofs, folders)


def evidence_and_check_findings(
    truth: Truth, evidence: list[Evidence], proofs: list[Proof]
) -> Iterator[Finding]:
    """The findings that keep a truth from being promoted."""
    for each in evidence:
        if each.state == "broken" and each.moved_to:
            message = f"evidence {each.written} has moved to {each.moved_to}"
            yield about(truth, "evidence", "evidence_moved", message)
        elif each.state == "broken":
            message = f"evidence {each.written} is broken: {each.cause}"
            yield about(truth, "evidence", "broken_evidence", message)
    for proof in proofs:
        if proof.fails:
            message = f"check for {proof.check} failed: {proof.detail}"
            yield replace(about(truth, "checks", "failed_check", message), hits=proof.hits)


@lru_cache(1)
def _in_registries(library: Library) -> tuple[Finding, ...]:
    return tuple(in_registries(library))


def _date_changes(
    truths: list[Truth], evidence: dict[str, list[Evidence]], history: History
) -> int:
    """Mark changes to evidence without a hash by git's dates. Returns how many git cannot judge."""
    unhashed = [
        (truth.key, at, truth.last_verified, each.places[0].files)
        for truth in truths
        if truth.last_verified
        for at, each in enumerate(evidence[truth.key])
        if each.is_watched and each.name not in truth.verified_hashes
    ]
    if not (unhashed and history.exists):
        return len(unhashed)
    days = history.last_changes({file for *_, files in unhashed for file in files})
    for key, at, verified, files in unhashed:
        if (day := max((days.get(file, verified) for file in files), default=verified)) > verified:
            evidence[key][at] = replace(evidence[key][at], change=f"git has a change on {day}")
    return 0


def _changes(truth: Truth, evidence: list[Evidence]) -> Iterator[Finding]:
    changes = {
        each.written if each.written in truth.verified_parts else each.name: each.change
        for each in evidence
        if each.change
    }
    for name, change in changes.items():
        message = f"evidence {name} has changed since it was verified: {change}"
        yield about(truth, "evidence", "evidence_changed", message)


def _scope(library: Library, findings: int, tally: Counter[str]) -> Scope:
    counts = [
        (tally["found"] + tally["broken"], "evidence path", "checked"),
        (tally["checks"], "check", "run"),
        (tally["shifted"], "citation", "followed to new lines"),
        (tally["withheld"], "path", "withheld"),
        (tally["url"], "URL", "not checked"),
        (tally["reference"], "reference", "not checked"),
        (tally["unwatched"], "path", "not checked for changes (no hash, no git)"),
    ]
    notes = tuple(f"{counted(count, noun)} {what}" for count, noun, what in counts if count)
    return replace(library.scope_of(findings, notes=notes), verb="checked", hit="finding")
