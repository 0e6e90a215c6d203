"""The fields that `verify` and `check --fix` write."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from truthdeck.core.truths.evidence.citation import intended
from truthdeck.core.truths.evidence.hashes import content_hash, listing_of
from truthdeck.core.truths.evidence.moves import new_path
from truthdeck.core.truths.evidence.parts import read_source
from truthdeck.core.truths.evidence.paths import Places
from truthdeck.core.truths.evidence.resolve import REMOVED, Evidence, follow
from truthdeck.core.truths.evidence.versions import keep_copies
from truthdeck.core.truths.registry.library import Truth


def with_moves_followed(truth: Truth, places: Places) -> Truth:
    """A truth whose paths and line numbers follow what has moved. What changed stays flagged."""
    for evidence in follow(truth, places):
        if evidence.state == "broken" and (moved := intended(evidence.moved_to)):
            old, new = evidence.name, moved.path
            hashes = {new if k == old else k: v for k, v in truth.verified_hashes.items()}
            truth = replace(_recited(truth, [evidence]), verified_hashes=hashes)
    truth = _recited(truth, [each for each in follow(truth, places) if each.is_shifted])
    checks = tuple(
        replace(check, path=new_path(check.path, truth, places) or check.path)
        if not places.coverage.target(truth.registry, check.path or ".")
        else check
        for check in truth.checks
    )
    moved_checks = replace(truth, checks=checks)
    if "checks" not in truth.verified_text or "checks" in truth.changed_fields:
        return moved_checks
    text = truth.verified_text | {"checks": moved_checks.claim_hashes["checks"]}
    return replace(moved_checks, verified_text=text)


def _recited(truth: Truth, moved: list[Evidence]) -> Truth:
    new = {each.written: each.moved_to for each in moved}
    evidence = tuple(new.get(written, written) for written in truth.evidence)
    parts = {new.get(written, written): record for written, record in truth.verified_parts.items()}
    return replace(truth, evidence=evidence, verified_parts=parts)


def is_lost(evidence: Evidence) -> bool:
    """Whether verifying would put other lines in the place of those that were cited."""
    if not (evidence.change and evidence.lines):
        return False
    text = read_source(evidence.places[0].path).text_of(evidence.lines)
    return evidence.change == REMOVED or not text.strip()


def verified_fields(truth: Truth, evidence: list[Evidence], places: Places) -> dict[str, Any]:
    """The hashes of a truth and its evidence as they are now, with line numbers brought along."""
    watched = {each.name: each.places[0] for each in evidence if each.is_watched}
    watched = {name: place for name, place in watched.items() if place.files}
    own = (place.path for place in watched.values() if place.path.is_relative_to(places.top))
    listings = (listing_of(p.path, p.files) for p in watched.values() if p.path.is_dir())
    keep_copies(own, [*truth.claims.values(), *listings])
    return {
        "evidence": [each.moved_to or each.written for each in evidence],
        "verified_hashes": {name: content_hash(p.path, p.files) for name, p in watched.items()},
        "verified_parts": part_hashes(evidence),
        "verified_text": truth.claim_hashes,
    }


def part_hashes(evidence: Iterable[Evidence]) -> dict[str, str]:
    """Blank lines are left out, since they would be found again anywhere."""
    parts = {}
    for each in evidence:
        if each.is_watched and each.lines and each.places[0].files:
            source = read_source(each.places[0].path)
            if source.text_of(each.lines).strip():
                parts[each.moved_to or each.written] = source.record(each.citation, each.lines)
    return parts
