"""Triage of the rules that an import found: take, edit or skip each with one key."""

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.truths.editing.operations import Edited
from truthdeck.core.truths.evidence.parts import read_source
from truthdeck.core.truths.health.findings import hedging
from truthdeck.core.truths.importing.candidates import Candidate, Candidates
from truthdeck.core.truths.importing.triage import Triage
from truthdeck.core.truths.registry.library import Library
from truthdeck.tui.code import listing, with_inline_code
from truthdeck.tui.jobs import Jobs
from truthdeck.tui.text import BAD, GOOD, HEADING, MUTED, WARN, joined, line, lines, offer, text
from truthdeck.tui.truths.check_view import check_lines
from truthdeck.tui.truths.detail import labelled
from truthdeck.tui.truths.forms import draft_form
from truthdeck.tui.widgets.detail import Detail, Split
from truthdeck.tui.widgets.dialogs import Confirm, Dialog
from truthdeck.tui.widgets.rows import RowList
from truthdeck.tui.widgets.scope_line import ScopeLine

_HITS_SHOWN = 3
_FEWEST_SOURCE_LINES = 3


class ImportDialog(Dialog[Edited]):
    """Closing it saves what was taken, as one undo step."""

    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t,y", "take", "take"),
        Binding("e", "edit", "edit"),
        Binding("s,n", "skip", "skip"),
        Binding("c", "toggle_check", "check on/off"),
        Binding("u", "undo", "undo"),
        Binding("escape,q,ctrl+s", "cancel", "save and close"),
    ]
    DEFAULT_CSS = "ImportDialog.-large > #box { max-width: 100%; max-height: 100%; border: none; }"

    def __init__(self, library: Library, found: Candidates) -> None:
        super().__init__("Import", classes="-large")
        self._library, self._found = library, found
        self._triage = Triage(found.listed)
        self._toggled: set[int] = set()
        """Candidates whose check is taken although it fails, or left out although it holds."""
        self._rows: RowList[int] = RowList(self._row, int, row_height=2)
        self._detail, self._scope = Detail(), ScopeLine()
        self._jobs = Jobs(self)

    def body(self) -> Iterable[Widget]:
        yield from (Split(self._rows, self._detail, stack_always=True), self._scope)

    def on_mount(self) -> None:
        self._rows.show(range(len(self._found.listed)))
        self._scope.update(self._found.scope, self._found.problems)

    @property
    def _at(self) -> int:
        return self._rows.selected or 0

    def _with_check(self, at: int) -> bool:
        return self._found.listed[at].check_holds != (at in self._toggled)

    def _fields(self) -> dict[str, Any]:
        proposed = self._found.listed[self._at].fields(with_check=self._with_check(self._at))
        return self._triage.decided.get(self._at) or proposed

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        event.stop()
        self._show()

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        event.stop()
        self.action_take()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "toggle_check":
            return bool(self._found.listed[self._at].proof) and self._at not in self._triage.decided
        return not self._jobs.busy("save") and (action != "undo" or bool(self._triage.decided))

    def action_take(self) -> None:
        self._decide(self._fields())

    def action_skip(self) -> None:
        self._decide(None)

    def action_edit(self) -> None:
        registry = self._found.listed[self._at].registry
        draft_form(self._library, registry, self._fields(), dict).open(self._decide)

    def action_toggle_check(self) -> None:
        self._toggled ^= {self._at}
        self._show()

    def action_undo(self) -> None:
        self._rows.select(self._triage.decided.popitem()[0])
        self._show()

    def action_cancel(self) -> None:
        def failed(error: str) -> None:
            question = Confirm("Close without saving?", text((f"✗ Not saved: {error}", BAD)))
            question.open(lambda _: self.dismiss(None))

        save, library = self._triage.save, self._library
        self._jobs.start(lambda job: save(library), self._close, failed, group="save")

    def _close(self, edited: Edited) -> None:
        self.dismiss(edited if edited.changed else None)

    def _decide(self, fields: dict[str, Any] | None) -> None:
        decided, count = self._triage.decided, len(self._found.listed)
        decided[self._at] = fields
        following = ((self._at + step) % count for step in range(count))
        if (undecided := next((at for at in following if at not in decided), None)) is None:
            self.action_cancel()
        else:
            self._rows.select(undecided)
        self._show()

    def _show(self) -> None:
        at, taken, decided = self._at, len(self._triage.taken), len(self._triage.decided)
        candidate, count = self._found.listed[at], len(self._found.listed)
        self._rows.border_title = text(f"Import {at + 1:,} of {count:,}")
        self._rows.border_subtitle = text(f"{taken:,} taken · {decided - taken:,} skipped")
        self._rows.refresh()
        self._detail.border_title = line(candidate.place)
        self._detail.show(lambda width: self._draw(at, width, self._detail.size.height), at)
        self.refresh_bindings()

    def _row(self, at: int, width: int) -> Content:
        candidate, decided = self._found.listed[at], self._triage.decided
        fields = decided.get(at)
        mark, style, notes = (" ", ""), "", [line(candidate.place, MUTED)]
        if at in decided:
            mark, style = (("✓", GOOD), "") if fields else (("–", MUTED), MUTED)
            notes.insert(0, text(("taken", GOOD) if fields else ("skipped", MUTED)))
        if candidate.proof:
            notes.append(
                text(("check holds", GOOD) if candidate.check_holds else ("check fails", BAD))
            )
        if candidate.dead_paths:
            notes.append(text(("dead path", WARN)))
        statement = line(fields["statement"] if fields else candidate.rule.statement, style)
        first = text(mark, " ", statement if style else with_inline_code(statement))
        return lines(first, text("  ", joined((" · ", MUTED), notes)))

    def _draw(self, at: int, width: int, height: int) -> Content:
        candidate = self._found.listed[at]
        blocks = [with_inline_code(text((candidate.rule.statement, "bold")))]
        if candidate.warning:
            blocks.append(line(f"! {candidate.warning}", WARN))
        if hedge := hedging(candidate.rule.statement):
            blocks.append(text(line(f"! It {hedge}.", WARN), "  ", offer("e", "edit")))
        if proof := candidate.proof:
            state = ("■ taken with it", GOOD) if self._with_check(at) else ("□ left out", MUTED)
            title = text(("Proposed check  ", HEADING), state, "  ", offer("c", "change"))
            blocks.append(lines(title, *check_lines(proof, width, _HITS_SHOWN)))
        rows = {
            "Why": [line(candidate.rule.rationale)] if candidate.rule.rationale else [],
            "Evidence": list(map(line, candidate.evidence)),
            "Goes to": [line(candidate.registry)],
        }
        above = joined("\n\n", [*blocks, labelled(rows, width)])
        room = max(height - above.get_height({}, width) - 1, _FEWEST_SOURCE_LINES)
        return lines(above, "", *self._source(candidate, width, room))

    def _source(self, candidate: Candidate, width: int, height: int) -> Sequence[Content]:
        try:
            numbered = list(enumerate(read_source(self._library.root / candidate.path).lines, 1))
        except TruthdeckError as error:
            return [line(str(error), WARN)]
        cited = range(candidate.rule.line, candidate.rule.last_line + 1)
        return list(listing(numbered, "rules.md", width, cited, height=height))
