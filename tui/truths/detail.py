"""One truth in full, and its evidence as it stands in the files."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from textual.content import Content

from truthdeck.core.text import counted, one_line, relative
from truthdeck.core.truths.evidence.resolve import Evidence, Excerpt
from truthdeck.core.truths.registry.library import Truth
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    HEADING,
    KEY,
    MUTED,
    WARN,
    Part,
    fitted,
    hanging,
    joined,
    line,
    lines,
    text,
)
from truthdeck.tui.truths.row_status import Standing
from truthdeck.tui.truths.rows import highlighted, mark_of, status_of

_LABEL_WIDTH = 9
_LONGEST_TEXT = 5_000
_LONGEST_CITED = 400
_MOST_ITEMS = 50

# A kind of finding, to the action that mends it and how that is put.
_REMEDIES = {
    "stale": ("verify", "verify"),
    "never_verified": ("verify", "verify"),
    "evidence_changed": ("verify", "verify"),
    "duplicate_id": ("renumber", "renumber"),
    "pin_conflict": ("deprecate", "deprecate"),
    "schema": ("open", "open"),
    "misspelt_key": ("open", "open"),
}


@dataclass(frozen=True)
class Portrait:
    """All that it takes to draw a truth at any width."""

    truth: Truth
    standing: Standing
    key: Callable[[str], str]
    terms: Sequence[str] = ()
    excerpts: Mapping[str, Excerpt] = field(default_factory=dict)
    """By the evidence as it is written."""

    def whole(self, width: int) -> Content:
        return _paragraphs(
            self._head(width), self._body(width), self._proof(width), self._foot(width)
        )

    def claim(self, width: int) -> Content:
        return _paragraphs(self._head(width), self._body(width), self._foot(width))

    def proof(self, width: int) -> Content:
        return _paragraphs(self._proof(width))

    def _head(self, width: int) -> Iterator[Content]:
        truth = self.truth
        title: list[Part] = [line(truth.name, f"bold {ACCENT}"), status_of(truth)]
        title += [(truth.scope or "", MUTED)] * bool(truth.scope)
        statement = self._text(truth.statement, "bold") if truth.statement else None
        yield lines(joined((" · ", MUTED), title), statement)
        yield lines(*self._troubles(width))

    def _troubles(self, width: int) -> Iterator[Content]:
        for meeting in self.standing.contradictions(self.truth)[:_MOST_ITEMS]:
            told = f"{meeting.commitment.id} pins {meeting.key} to {meeting.committed}"
            said = text(line(f"Contradicted: {told}.", BAD), " ", line(meeting.commitment.claim))
            yield _trouble(("≠ ", BAD), said, self._offer("across", "board"), width)
        for finding in self.standing.findings(self.truth)[:_MOST_ITEMS]:
            mark, style = mark_of(finding)
            # The message ends in advice for the command line, where here a key does the same.
            message = finding.message.partition("; `truthdeck")[0]
            said = line(message[:1].upper() + message[1:], style)
            remedy = self._offer(*_REMEDIES.get(finding.kind, ("edit", "edit")))
            yield _trouble((f"{mark} ", style), said, remedy, width)

    def _offer(self, action: str, word: str) -> Content:
        return text((self.key(action), KEY), (f" {word}", MUTED))

    def _body(self, width: int) -> Iterator[Content]:
        truth, standing = self.truth, self.standing
        successors = [
            self._cited(successor, standing.library.with_id(successor))
            for successor in truth.successors
        ]
        agreeing = [each.commitment for each in standing.meetings(truth) if each.agrees]
        rows = {
            "Instead": successors,
            "Why": self._texts([truth.rationale]),
            "Do": self._texts(truth.agent_guidance.do),
            "Avoid": self._texts(truth.agent_guidance.avoid),
            "Pins": self._texts([f"{key} = {value}" for key, value in truth.pins.items()]),
            "Board": [text(("✓ ", GOOD), line(f"{each.id} agrees")) for each in agreeing],
            "Replaces": [self._cited(each.name, [each]) for each in standing.predecessors(truth)],
            "Notes": self._texts([truth.notes]),
        }
        yield _labelled(rows, width)

    def _foot(self, width: int) -> Iterator[Content]:
        truth = self.truth
        verified = truth.verification
        if truth.last_verified and (age := (date.today() - truth.last_verified).days) >= 0:
            verified += f" ({counted(age, 'day')} ago)" if age else " (today)"
        rows = {
            "Verified": [line(verified)] * (truth.status != "deprecated" or verified != "never"),
            "Tags": self._texts([", ".join(truth.tags)]),
            "Source": self._texts([truth.source]),
            "Also": self._texts([f"{key}: {value}" for key, value in truth.unknown_texts.items()]),
            "At": [line(truth.place, MUTED)],
        }
        yield _labelled(rows, width)

    def _proof(self, width: int) -> Iterator[Content]:
        followed = {each.written: each for each in self.standing.evidence(self.truth)}
        rows = []
        for written in self.truth.evidence[:_MOST_ITEMS]:
            rows.append(self._evidence(written, followed.get(written), width))
            if excerpt := self.excerpts.get(written):
                rows += _excerpt_lines(excerpt, width)
        if rows or self.truth.status != "deprecated":
            none = text(("None yet.  ", MUTED), self._offer("edit", "add some"))
            yield lines(("Evidence", HEADING), *(rows or [none]))
        if proofs := self.standing.proofs(self.truth):
            checks = (
                hanging(
                    text(("✓ ", GOOD) if proof.holds else ("✗ ", BAD)),
                    text(line(str(proof.check)), "  ", line(proof.detail, MUTED)),
                    width,
                )
                for proof in proofs[:_MOST_ITEMS]
            )
            yield lines(("Checks", HEADING), *checks)

    def _evidence(self, written: str, evidence: Evidence | None, width: int) -> Content:
        mark, note = ("· ", MUTED), ("", "")
        if evidence and evidence.state == "broken":
            mark, note = ("✗ ", BAD), (evidence.cause, BAD)
        elif evidence and evidence.change:
            mark, note = ("! ", WARN), ("changed", WARN)
        elif evidence and evidence.state == "found":
            mark, note = ("✓ ", GOOD), (_whereabouts(evidence, self.standing.library.root), MUTED)
        elif evidence:
            note = ("not checked", MUTED)
        return hanging(text(mark), text(self._text(one_line(written)), "  ", line(*note)), width)

    def _cited(self, name: str, holders: Sequence[Truth]) -> Content:
        return text(line(name, ACCENT), " ", line(holders[0].summary[:200] if holders else ""))

    def _texts(self, values: Sequence[str]) -> list[Content]:
        return [self._text(value) for value in values if value]

    def _text(self, value: str, style: str = "") -> Content:
        cut = value if len(value) <= _LONGEST_TEXT else f"{value[:_LONGEST_TEXT]}…"
        return highlighted(cut, self.terms, style)


def _trouble(mark: Part, said: Content, remedy: Content, width: int) -> Content:
    """The remedy follows on the last line, or whole on one of its own."""
    drawn = hanging(text(mark), said, width).rstrip()
    fits = drawn.split("\n")[-1].cell_length + remedy.cell_length + 2 <= width
    return text(drawn, "  " if fits else "\n  ", remedy)


def _whereabouts(evidence: Evidence, root: Path) -> str:
    """What the evidence as written does not say: where it was found, or how many files it is."""
    place = evidence.places[0]
    if place.files != (place.path,):
        return counted(len(place.files), "file")
    found = relative(place.path, root)
    return "" if found == evidence.name.removeprefix("./") else found


def _excerpt_lines(excerpt: Excerpt, width: int) -> Iterator[Content]:
    digits = max((len(str(number or "")) for number, _ in excerpt.lines), default=0)
    for number, written in excerpt.lines:
        cited = number in excerpt.cited
        gutter = f"{'▶' if cited else ' '} {number or '':>{digits}} │ "
        code = written[:_LONGEST_CITED].expandtabs(4)
        if excerpt.cited and not cited:
            yield fitted(text((gutter + code, MUTED)), width).rstrip()
            continue
        # What is cited must be read whole, so only the lines around it are cut.
        for at, part in enumerate(text(code).wrap(max(width - len(gutter), 8))):
            lead = f"{'│ ':>{len(gutter)}}" if at else gutter
            yield text((lead, ACCENT if cited else MUTED), part).rstrip()
    if excerpt.more:
        yield text((f"  {'':>{digits}} ╵ {excerpt.more:,} more", MUTED))


def _labelled(rows: Mapping[str, Sequence[Content]], width: int) -> Content:
    """Labels beside their values. Several values get bullets."""
    drawn = []
    for label, values in rows.items():
        shown = [*values[:_MOST_ITEMS]]
        if more := len(values) - len(shown):
            shown.append(text((f"and {more:,} more", MUTED)))
        for at, value in enumerate(shown):
            prefix = text((("" if at else label).ljust(_LABEL_WIDTH), HEADING))
            drawn.append(hanging(prefix + text(("• " * (len(values) > 1), MUTED)), value, width))
    return lines(*drawn)


def _paragraphs(*sections: Iterator[Content]) -> Content:
    return joined("\n\n", (block for section in sections for block in section if block))
