"""A truth as two lines of the list."""

from collections.abc import Iterable

from textual.content import Content

from truthdeck.core.text import one_line
from truthdeck.core.truths.health.findings import Finding
from truthdeck.core.truths.registry.library import Truth
from truthdeck.core.truths.search.run import Found
from truthdeck.core.truths.search.score import match_elsewhere
from truthdeck.core.word_match import spans
from truthdeck.tui.code import with_inline_code
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    INFO,
    MUTED,
    WARN,
    Part,
    joined,
    line,
    lines,
    marked,
    text,
)
from truthdeck.tui.truths.health_lookup import TruthStatus

_STATUS_STYLES = {"current": GOOD, "tentative": INFO, "deprecated": MUTED, None: WARN}
_LONGEST_LINE = 400
_KIND_WORDS = {"schema": "malformed", "hedge": "hedged"}


def highlighted(value: str, terms: Iterable[str], style: str = "") -> Content:
    return marked(text((value, style)), spans(value, terms))


def status_of(truth: Truth) -> Content:
    return text((truth.status or "no status", _STATUS_STYLES[truth.status]))


def mark_of(finding: Finding) -> tuple[str, str]:
    return ("✗", BAD) if finding.severity == "error" else ("!", WARN)


def kind_of(finding: Finding) -> str:
    return _KIND_WORDS.get(finding.kind, finding.kind.replace("_", " "))


def truth_row(truth: Truth, status: TruthStatus, found: Found) -> Content:
    findings, contradictions = status.findings(truth), status.contradictions(truth)
    mark = ("≠", BAD) if contradictions else mark_of(findings[0]) if findings else (" ", "")
    summary = truth.summary[:_LONGEST_LINE] or "(no statement)"
    first = highlighted(summary, found.terms, MUTED if truth.status == "deprecated" else "")
    first = first if truth.status == "deprecated" else with_inline_code(first)
    parts: list[Part] = [highlighted(one_line(truth.name), found.terms, ACCENT), status_of(truth)]
    if truth.key in found.similar:
        parts.append(("~ similar", WARN))
    if contradictions:
        parts.append(("contradicted", BAD))
    if elsewhere := match_elsewhere(truth, found.terms):
        field, holder = elsewhere
        parts.append(
            text((f"{field}: ", MUTED), highlighted(holder[:_LONGEST_LINE], found.terms, MUTED))
        )
    kinds = {kind_of(each): mark_of(each)[1] for each in findings}
    parts += kinds.items()
    if truth.superseded_by:
        parts.append(line(f"see {truth.superseded_by}", MUTED))
    elif truth.tags and not (kinds or elsewhere or contradictions):
        parts.append(line(", ".join(truth.tags), MUTED))
    return lines(text(mark, " ", first), text("  ", joined((" · ", MUTED), parts)))
