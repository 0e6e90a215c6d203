"""The rules and decisions that are not truths yet, each with its evidence and a proposed check."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from truthdeck.core.errors import Problem
from truthdeck.core.scope import Scope
from truthdeck.core.text import fold
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.health.run_checks import Proof, run_checks
from truthdeck.core.truths.importing.document import Rule
from truthdeck.core.truths.importing.named_paths import named_paths
from truthdeck.core.truths.importing.placement import cite, cite_lines, registry_for
from truthdeck.core.truths.importing.proposed_checks import Proposer
from truthdeck.core.truths.importing.skip_list import skipped_keys
from truthdeck.core.truths.importing.sources import Source, read_sources
from truthdeck.core.truths.paths.coverage import Coverage, is_within
from truthdeck.core.truths.registry.library import Library
from truthdeck.core.truths.registry.schema import Check

LOOKED_FOR = (
    "AGENTS.md, CLAUDE.md and similar files, Cursor and Copilot rules, and decision records"
)

_KEY_IN_SOURCE = re.compile(r"\(rule ([0-9a-f]{8})\)")


@dataclass(frozen=True)
class Candidate:
    rule: Rule
    path: str
    is_decision: bool
    registry: str
    """Where it would go. The file may not exist yet."""
    evidence: tuple[str, ...]
    dead_paths: tuple[str, ...]
    proof: Proof | None = None
    """The proposed check, with its result."""

    @property
    def key(self) -> str:
        return _key(self.rule.statement)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.rule.line}"

    @property
    def check_holds(self) -> bool:
        return bool(self.proof and self.proof.holds)

    @property
    def warning(self) -> str:
        if not self.dead_paths:
            return ""
        verb = "does" if len(self.dead_paths) == 1 else "do"
        return f"Names {', '.join(self.dead_paths)}, which {verb} not exist."

    def fields(self, *, with_check: bool) -> dict[str, Any]:
        """The key in `source` lets a later import recognise the rule after it is reworded."""
        return {
            "statement": self.rule.statement,
            "rationale": self.rule.rationale,
            "source": f"{self.place} (rule {self.key})",
            "evidence": list(self.evidence),
            "checks": [vars(self.proof.check)] if self.proof and with_check else [],
            "notes": self.warning,
        }

    def to_json(self) -> dict[str, object]:
        proof = self.proof
        return {
            "statement": self.rule.statement,
            "path": self.path,
            "line": self.rule.line,
            "last_line": self.rule.last_line,
            "kind": "decision" if self.is_decision else "rule",
            "section": self.rule.section,
            "rationale": self.rule.rationale,
            "score": self.rule.score,
            "registry": self.registry,
            "evidence": list(self.evidence),
            "dead_paths": list(self.dead_paths),
            "check": proof
            and {
                **vars(proof.check),
                "holds": proof.holds,
                "detail": proof.detail,
                "scope": proof.scope and proof.scope.to_json(),
            },
        }


@dataclass(frozen=True)
class Candidates:
    listed: list[Candidate]
    """The most rule-like first."""
    scope: Scope
    problems: list[Problem]

    @property
    def why_none(self) -> str:
        if not self.scope.present:
            return f"Nothing to import. Looked for {LOOKED_FOR}."
        return "Nothing new to import."


def find_candidates(
    library: Library, paths: Sequence[Path] = (), *, skipped_too: bool = False
) -> Candidates:
    coverage = Places(library).coverage
    sources = read_sources(coverage, paths or [library.root])
    skipped = set() if skipped_too else skipped_keys(library.root)
    known = _known_keys(library, coverage)
    found: list[tuple[Candidate, list[Check]]] = []
    left_out: Counter[str] = Counter()
    for source in sources:
        folder = os.path.normpath(library.root / source.folder)
        registry = registry_for(folder, library, coverage)
        for rule in source.rules():
            key = _key(rule.statement)
            earlier = (why for where, why in known.get(key, {}).items() if is_within(folder, where))
            if reason := next(earlier, "skipped before" if key in skipped else ""):
                left_out[reason] += 1
                continue
            known.setdefault(key, {})[folder] = "repeated"
            named = named_paths(rule.statement, folder, coverage)
            evidence = tuple(_evidence(rule, source, named.found, registry, coverage))
            candidate = Candidate(
                rule, source.name, source.is_record, registry, evidence, tuple(named.dead)
            )
            proposer = Proposer(rule.statement, folder, named.found, registry, coverage)
            found.append((candidate, proposer.checks()))
    listed = sorted(_with_proofs(found, coverage), key=_rank, reverse=True)
    reasons = Counter(source.left_out for source in sources if source.left_out)
    scope = Scope(
        unit="files",
        searched=len(sources) - reasons.total(),
        hits=len(listed),
        shown=len(listed),
        skipped=reasons,
        notes=tuple(f"{count:,} {reason}" for reason, count in left_out.items()),
        details={"files": [source.name for source in sources if not source.left_out]},
        verb="read",
        hit="candidate",
    )
    problems = [*(source.problem for source in sources if source.problem), *library.problems]
    return Candidates(listed, scope, problems)


def _key(statement: str) -> str:
    """The same for a rule that was only wrapped, punctuated or emphasised differently."""
    words = " ".join(re.findall(r"\w+", fold(statement)))
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:8]


def _known_keys(library: Library, coverage: Coverage) -> dict[str, dict[str, str]]:
    """Rules' keys to the folders where they already apply, each with the reason."""
    known: dict[str, dict[str, str]] = {}
    for truth in library.truths:
        package = coverage.start_folders(truth.registry)[0]
        for key in (_key(truth.statement), *_KEY_IN_SOURCE.findall(truth.source)):
            known.setdefault(key, {})[package] = "already imported"
    return known


def _evidence(
    rule: Rule, source: Source, named: Sequence[str], registry: str, coverage: Coverage
) -> Iterator[str]:
    yield cite_lines(source.path, rule.line, rule.last_line, registry, coverage)
    # A rule depends on a path being there, not on everything in it staying the same.
    yield from (f"{cite(path, registry, coverage)} (exists)" for path in named)


def _with_proofs(
    found: Sequence[tuple[Candidate, list[Check]]], coverage: Coverage
) -> Iterator[Candidate]:
    """A failing ban is worth showing. Required text that is not found was probably a bad guess."""
    wanted = [(check, candidate.registry) for candidate, checks in found for check in checks]
    proofs = dict(zip(wanted, run_checks(wanted, coverage), strict=True))
    for candidate, checks in found:
        results = (proofs[check, candidate.registry] for check in checks)
        useful = [proof for proof in results if proof.holds or proof.hits]
        yield replace(candidate, proof=max(useful, key=lambda proof: proof.holds, default=None))


def _rank(candidate: Candidate) -> int:
    return candidate.rule.score + (2 if candidate.check_holds else 0)
