"""One truth in full: its fields, what is wrong with it, its evidence and its checks."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from textual.content import Content

from truthdeck.core.text import counted, one_line, relative
from truthdeck.core.truths.evidence.resolve import Evidence, Excerpt, excerpts
from truthdeck.core.truths.health.diffs import Diff, changes_since_verified
from truthdeck.core.truths.registry.library import Truth
from truthdeck.tui.code import diff, language_of, listing, with_inline_code
from truthdeck.tui.text import (
    ACCENT,
    BAD,
    GOOD,
    HEADING,
    MUTED,
    WARN,
    Part,
    hanging,
    joined,
    line,
    lines,
    offer,
    sentence,
    text,
)
from truthdeck.tui.truths.check_view import check_lines
from truthdeck.tui.truths.health_lookup import TruthStatus
from truthdeck.tui.truths.rows import highlighted, mark_of, status_of

_LABEL_WIDTH = 9
_LONGEST_TEXT = 5_000
_MOST_ITEMS = 50
_EXCERPT_LINES = 120
_FEWEST_EXCERPT_LINES = 5
_FAILING_LINES = 5

# The action that fixes each kind of finding, and its label. For other kinds it is `edit`.
_FIXES = {
    "stale": ("verify", "verify"),
    "never_verified": ("verify", "verify"),
    "evidence_changed": ("verify", "verify"),
    "statement_changed": ("verify", "verify"),
    "evidence_moved": ("follow", "follow it"),
    "failed_check": ("open_evidence", "open the line"),
    "duplicate_id": ("renumber", "renumber"),
    "pin_conflict": ("deprecate", "deprecate"),
    "schema": ("open", "open"),
    "misspelt_key": ("open", "open"),
}


@dataclass(frozen=True)
class TruthView:
    """Draws a truth at any size. Excerpts of evidence grow to fill the height."""

    truth: Truth
    status: TruthStatus
    key: Callable[[str], str]
    terms: Sequence[str] = ()
    excerpts: Mapping[str, Excerpt] = field(default_factory=dict)
    """By the evidence as it is written."""
    diffs: Sequence[Diff] = ()

    def with_files_read(self) -> "TruthView":
        """The view with its excerpts and diffs. This reads files and may run git."""
        evidence = self.status.evidence(self.truth)
        quoted = [each for each in evidence if not each.written.endswith("(exists)")]
        for each in quoted:
            language_of(Path(each.name).name)
        diffs = changes_since_verified(self.status.library, self.truth, evidence)
        return replace(self, excerpts=excerpts(quoted, _EXCERPT_LINES), diffs=diffs)

    @property
    def title(self) -> Content:
        truth = self.truth
        parts = [
            line(truth.name, f"bold {ACCENT}"),
            status_of(truth),
            line(truth.scope or "", MUTED),
        ]
        return joined((" · ", MUTED), filter(None, parts))

    def whole(self, width: int, height: int) -> Content:
        above = _paragraphs([*self._head(width), *self._changes(width), self._body(width)])
        foot = self._foot(width)
        room = height - above.get_height({}, width) - foot.get_height({}, width) - 2
        return _paragraphs([above, self._support(width, room), foot])

    def claim(self, width: int) -> Content:
        return _paragraphs([*self._head(width), self._body(width), self._foot(width)])

    def support(self, width: int, height: int) -> Content:
        changes = _paragraphs(self._changes(width))
        room = height - changes.get_height({}, width) - 1 if changes else height
        return _paragraphs([changes, self._support(width, room)])

    def _head(self, width: int) -> Iterator[Content]:
        yield self._text(self.truth.statement, "bold")
        yield lines(*self._problems(width))

    def _problems(self, width: int) -> Iterator[Content]:
        for pin in self.status.contradictions(self.truth)[:_MOST_ITEMS]:
            pinned = f"{pin.commitment.id} pins {pin.key} to {pin.committed}"
            message = line(f"Contradicted: {pinned}.", BAD) + " " + line(pin.commitment.claim)
            yield _problem(("≠ ", BAD), message, self._offer("across", "board"), width)
        for finding in self.status.findings(self.truth)[:_MOST_ITEMS]:
            mark, style = mark_of(finding)
            # Here a key replaces the advice for the command line, and checks have their own block.
            words = finding.message.partition("; `truthdeck")[0].partition("; run `truthdeck")[0]
            words = "a check fails" if finding.kind == "failed_check" else words
            fix = self._offer(*_FIXES.get(finding.kind, ("edit", "edit")))
            if finding.kind == "never_verified" and self.truth.status == "tentative":
                fix += "  " + self._offer("confirm", "verify and promote")
            yield _problem((f"{mark} ", style), line(sentence(words), style), fix, width)

    def _offer(self, action: str, label: str) -> Content:
        return offer(self.key(action), label)

    def _changes(self, width: int) -> Iterator[Content]:
        paths = {each.written: each.name for each in self.status.evidence(self.truth)}
        for change in self.diffs:
            title = text(("Since verification  ", HEADING), line(change.title, WARN))
            yield lines(title, *diff(change.lines, paths.get(change.title, change.title), width))

    def _body(self, width: int) -> Content:
        truth, status = self.truth, self.status
        agreeing = [each.commitment for each in status.shared_pins(truth) if each.agrees]
        rows = {
            "Instead": [_cited(name, status.library.with_id(name)) for name in truth.successors],
            "Why": self._texts([truth.rationale]),
            "Do": self._texts(truth.agent_guidance.do),
            "Avoid": self._texts(truth.agent_guidance.avoid),
            "Pins": self._texts([f"{key} = {value}" for key, value in truth.pins.items()]),
            "Board": [text(("✓ ", GOOD), line(f"{each.id} agrees")) for each in agreeing],
            "Replaces": [_cited(each.name, [each]) for each in status.predecessors(truth)],
            "Notes": self._texts([truth.notes]),
        }
        return labelled(rows, width)

    def _foot(self, width: int) -> Content:
        truth = self.truth
        verified = truth.verification
        if truth.last_verified and (age := (date.today() - truth.last_verified).days) >= 0:
            verified += f" ({counted(age, 'day')} ago)" if age else " (today)"
        is_relevant = truth.status != "deprecated" or truth.last_verified
        rows = {
            "Verified": [line(verified)] if is_relevant else [],
            "Tags": self._texts([", ".join(truth.tags)]),
            "Source": self._texts([truth.source]),
            "Also": self._texts([f"{key}: {value}" for key, value in truth.unknown_texts.items()]),
            "At": [line(truth.place, MUTED)],
        }
        return labelled(rows, width)

    def _support(self, width: int, height: int) -> Content:
        """The evidence and the checks. A failed check comes first."""
        proofs = self.status.proofs(self.truth)[:_MOST_ITEMS]
        rows = [
            row
            for proof in proofs
            for row in check_lines(proof, width, _FAILING_LINES if proof.fails else 0)
        ]
        checks = lines(("Checks", HEADING), *rows) if rows else text()
        evidence = self._evidence(width, height - (checks.get_height({}, width) + 1 if rows else 0))
        has_failed = any(proof.fails for proof in proofs)
        return _paragraphs([checks, evidence] if has_failed else [evidence, checks])

    def _evidence(self, width: int, height: int) -> Content:
        followed = {each.written: each for each in self.status.evidence(self.truth)}
        items = self.truth.evidence[:_MOST_ITEMS]
        if not items:
            none = text(("None yet.  ", MUTED), self._offer("edit", "add some"))
            return (
                text() if self.truth.status == "deprecated" else lines(("Evidence", HEADING), none)
            )
        titles = [self._evidence_title(item, followed.get(item), width) for item in items]
        room = height - 1 - lines(*titles).get_height({}, width)
        size = max(room // max(len(self.excerpts), 1), _FEWEST_EXCERPT_LINES)
        rows: list[Content] = []
        for item, title in zip(items, titles, strict=True):
            rows.append(title)
            if (excerpt := self.excerpts.get(item)) and item in followed:
                rows += _excerpt_lines(excerpt, followed[item].name, width, size)
        return lines(("Evidence", HEADING), *rows)

    def _evidence_title(self, written: str, evidence: Evidence | None, width: int) -> Content:
        mark, note = ("· ", MUTED), text()
        if evidence and evidence.state == "broken":
            mark, note = ("✗ ", BAD), line(evidence.cause, BAD)
        elif evidence and evidence.change:
            mark, note = ("! ", WARN), line("changed", WARN)
        elif evidence and evidence.is_shifted:
            now = line(f"now at line {evidence.line}", MUTED)
            mark, note = ("✓ ", GOOD), now + "  " + self._offer("follow", "update")
        elif evidence and evidence.state == "found":
            mark, note = ("✓ ", GOOD), line(_location(evidence, self.status.library.root), MUTED)
        elif evidence:
            note = line("not checked", MUTED)
        title = highlighted(one_line(written)[:_LONGEST_TEXT], self.terms)
        return hanging(text(mark), text(title, "  ", note), width)

    def _texts(self, values: Sequence[str]) -> list[Content]:
        return [self._text(value) for value in values if value]

    def _text(self, value: str, style: str = "") -> Content:
        cut = value if len(value) <= _LONGEST_TEXT else f"{value[:_LONGEST_TEXT]}…"
        return with_inline_code(highlighted(cut, self.terms, style))


def _cited(name: str, holders: Sequence[Truth]) -> Content:
    return text(line(name, ACCENT), " ", line(holders[0].summary[:200] if holders else ""))


def _problem(mark: Part, message: Content, fix: Content, width: int) -> Content:
    """The fix follows on the last line if it fits, and else on a line of its own."""
    drawn = hanging(text(mark), message, width).rstrip()
    fits = drawn.split("\n")[-1].cell_length + fix.cell_length + 2 <= width
    return text(drawn, "  " if fits else "\n  ", fix)


def _location(evidence: Evidence, root: Path) -> str:
    """Where evidence was found, or how many files it is, if its text does not say so."""
    place = evidence.places[0]
    if place.files != (place.path,):
        return counted(len(place.files), "file")
    found = relative(place.path, root)
    return "" if found == evidence.name.removeprefix("./") else found


def _excerpt_lines(excerpt: Excerpt, path: str, width: int, size: int) -> Iterable[Content]:
    if numbered := [(number, code) for number, code in excerpt.lines if number]:
        return listing(numbered, path, width, excerpt.cited, height=size)
    names = [line(name, MUTED).pad_left(2) for _, name in excerpt.lines[: size - 1]]
    more = len(excerpt.lines) + excerpt.more - len(names)
    return [*names, text((f"  and {more:,} more", MUTED))] if more else names


def labelled(rows: Mapping[str, Sequence[Content]], width: int) -> Content:
    """Labels beside their values. Several values get bullets."""
    drawn = []
    for label, values in rows.items():
        shown = [*values[:_MOST_ITEMS]]
        if more := len(values) - len(shown):
            shown.append(text((f"and {more:,} more", MUTED)))
        bullet = ("• " if len(values) > 1 else "", MUTED)
        for at, value in enumerate(shown):
            prefix = text((("" if at else label).ljust(_LABEL_WIDTH), HEADING), bullet)
            drawn.append(hanging(prefix, value, width))
    return lines(*drawn)


def _paragraphs(blocks: Iterable[Content]) -> Content:
    return joined("\n\n", filter(None, blocks))
