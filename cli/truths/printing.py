"""Truths and findings as text."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from truthdeck.cli.output import say, styled
from truthdeck.core.text import one_line

if TYPE_CHECKING:
    from truthdeck.core.truths.evidence.resolve import Evidence
    from truthdeck.core.truths.health.diffs import Diff
    from truthdeck.core.truths.health.findings import Finding
    from truthdeck.core.truths.registry.library import Truth
    from truthdeck.core.truths.search.run import Found

COLOURS = {
    "current": "green",
    "tentative": "yellow",
    "deprecated": "bright_black",
    "error": "red",
    "warning": "yellow",
    "removed": "red",
    "weakened": "red",
    "changed": "yellow",
    "added": "green",
    "+": "green",
    "-": "red",
    "@": "cyan",
}
_WIDEST_ID = 24
_SHOWN_HITS = 3


def say_list(found: Found) -> None:
    from truthdeck.core.truths.search.score import match_elsewhere

    width = min(max((len(truth.name) for truth in found.truths), default=0), _WIDEST_ID)
    terms = found.terms if sys.stdout.isatty() else ()  # Piped output has no colours.
    for truth in found.truths:
        status = truth.status or "no status"
        say(
            *_highlighted(one_line(truth.name).ljust(width), terms),
            styled(f"  {status:<10}  ", COLOURS.get(status)),
            styled("(similar) ", "magenta") if truth.key in found.similar else "",
            *_highlighted(truth.summary, terms),
        )
        if elsewhere := match_elsewhere(truth, found.terms):
            field, text = elsewhere
            say(" " * (width + 14), styled(f"{field}: ", dim=True), *_highlighted(text, terms))


def _highlighted(text: str, terms: Iterable[str]) -> Iterator[str]:
    from truthdeck.core.word_match import spans

    at = 0
    for start, end in spans(text, terms):
        yield text[at:start]
        yield styled(text[start:end], "cyan", bold=True)
        at = end
    yield text[at:]


def say_truth(truth: Truth, evidence: Iterable[Evidence]) -> None:
    status = truth.status or "no status"
    say(styled(truth.name, bold=True), styled(f"  {status}", COLOURS.get(status)))
    say(f"{truth.statement}\n" if truth.statement else "")
    moved = {each.written: f"  (now {each.moved_to})" for each in evidence if each.moved_to}
    rows: dict[str, Sequence[str]] = {
        "scope": [truth.scope or ""],
        "rationale": [truth.rationale],
        "do": truth.agent_guidance.do,
        "avoid": truth.agent_guidance.avoid,
        "evidence": [item + moved.get(item, "") for item in truth.evidence],
        "checks": list(map(str, truth.checks)),
        "pins": [f"{key} = {value}" for key, value in truth.pins.items()],
        "tags": [", ".join(truth.tags)],
        "source": [truth.source],
        "verified": [truth.verification],
        "superseded by": [truth.superseded_by or ""],
        "notes": [truth.notes],
        "at": [truth.place],
    }
    for label, values in (*rows.items(), *((k, [v]) for k, v in truth.unknown_texts.items())):
        for at, line in enumerate(line for value in values for line in value.splitlines()):
            say(styled(f"  {'' if at else one_line(label):<13}  ", dim=True), line)
    say()


def say_finding(finding: Finding) -> None:
    place = finding.path if finding.line is None else f"{finding.path}:{finding.line}"
    subject = f"{finding.truth.id}: " if finding.truth and finding.truth.id else ""
    say(
        "" if place == "." else f"{place}: ",
        styled(f"{finding.severity}: ", COLOURS[finding.severity], bold=True),
        one_line(subject + finding.message),
        styled(f" [{finding.kind}]", dim=True),
    )
    for hit in finding.hits[:_SHOWN_HITS]:
        say(styled(f"    {hit.path}:{hit.line}: ", dim=True), one_line(hit.text))


def say_diff(diff: Diff) -> None:
    say()
    say(styled(f"{one_line(diff.title)}, since it was verified:", bold=True))
    for line in diff.lines:
        say(styled(line, COLOURS.get(line[:1])))
