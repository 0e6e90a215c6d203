"""How much of the files a search covered: a bar, which opens into the skipped files by reason."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from truthdeck.core.scope import Scope
from truthdeck.core.search.files import skip_reasons
from truthdeck.core.search.files.ignore_rules import Rule
from truthdeck.core.search.result import Result, percent, small_share
from truthdeck.tui.search.rows import path_label, tail
from truthdeck.tui.text import GOOD, KEY, MUTED, WARN, line, lines, spread, text
from truthdeck.tui.widgets.detail import Drawn
from truthdeck.tui.widgets.dialogs import Dialog
from truthdeck.tui.widgets.field import Field
from truthdeck.tui.widgets.rows import RowList

_Skipped = tuple[str, Rule | None]


def bar(part: int, whole: int, width: int, style: str) -> Content:
    """The bar is full only at 100%, and empty only at 0%."""
    least, most = (1 if part else 0), (width - 1 if part < whole else width)
    filled = max(min(part * width // (whole or 1), most), least)
    return text(("━" * filled, style), ("─" * (width - filled), MUTED))


class Coverage(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Coverage { height: 1; padding: 0 1; }"

    scope: Scope | None = None
    running = False
    stopped = ""
    key = ""

    def update(self, scope: Scope, running: bool, stopped: str, key: str) -> None:
        self.scope, self.running, self.stopped, self.key = scope, running, stopped, key
        self.refresh()

    async def on_click(self) -> None:
        await self.app.run_action("skipped", self.query_ancestor("Pane"))

    def render(self) -> Content:
        scope, width = self.scope, self.size.width
        if scope is None:
            return text()
        waiting = scope.skipped.get(skip_reasons.AWAITING, 0)
        covered = scope.searched + waiting
        share, style = percent(covered, scope.present), GOOD
        if self.running:
            verdict, style = text(("searching…", MUTED)), MUTED
        elif self.stopped:
            verdict, style = line(f"! {self.stopped}", f"bold {WARN}"), WARN
        elif not scope.present:
            verdict = text(("nothing searched", MUTED))
        elif waiting:
            verdict = text(f"{share} will be searched")
        elif small_share(scope):
            verdict, style = text((f"! only {share} searched", f"bold {WARN}")), WARN
        else:
            verdict = text(f"{share} searched")
        left_out = 0 if self.running else scope.present - covered
        count = f" {left_out:,}" if width >= 56 else ""
        key = text((self.key, KEY), (f"{count} skipped", MUTED)) if left_out else text()
        length = min(max(width - 48, 6), 40)
        return spread(text(bar(covered, scope.present, length, style), " ", verdict), key, width)


class SkippedFiles(Dialog[str]):
    """Dismisses with a reason whose files are to be searched too."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "lift", "search these too", priority=True),
        Binding("tab", "app.focus_next", "files"),
    ]
    DEFAULT_CSS = "SkippedFiles { & Drawn { padding: 0 1; } & Field { margin-top: 1; } }"

    def __init__(self, result: Result) -> None:
        self._scope = result.scope
        self._files: dict[str, list[_Skipped]] = {}
        for reason, path, rule in result.skipped_files():
            self._files.setdefault(reason, []).append((path, rule))
        skipped = sum(map(len, self._files.values()))
        title = f"Skipped: {skipped:,} of {self._scope.present:,} {self._scope.unit}"
        super().__init__(title, classes="-large")
        self._reasons: RowList[str] = RowList(self._draw_reason, str)
        self._paths: RowList[_Skipped] = RowList(_draw_file, lambda file: file[0])
        self._field = Field("Narrow by path or rule", rows=self._paths)
        self._meaning = Drawn()

    def body(self) -> Iterable[Widget]:
        yield from (self._reasons, self._meaning, self._field, self._paths)

    def on_mount(self) -> None:
        self._reasons.styles.height = len(self._files)
        self._reasons.show([reason for reason in self._scope.reasons if reason in self._files])

    def on_row_list_highlighted(self, event: RowList.Highlighted) -> None:
        event.stop()
        if event.rows is self._reasons:
            self._list()

    def on_row_list_chosen(self, event: RowList.Chosen) -> None:
        if event.rows is self._reasons:
            self.action_lift()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._list()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "lift" or self._reasons.selected in skip_reasons.LIFTABLE

    def action_lift(self) -> None:
        if self.check_action("lift", ()):
            self.dismiss(self._reasons.selected)

    def _list(self) -> None:
        reason, typed = self._reasons.selected or "", self._field.value.casefold()
        files = self._files.get(reason, [])
        found = [f for f in files if not typed or typed in f"{f[0]} {f[1] or ''}".casefold()]
        self._meaning.show(text((skip_reasons.MEANINGS.get(reason, ""), MUTED)))
        empty = text((f"None of the {len(files):,} paths holds that.", MUTED))
        self._paths.row_height = 2 if reason == skip_reasons.IGNORED else 1
        self._paths.show(found, empty, from_top=True)
        self.refresh_bindings()

    def _draw_reason(self, reason: str, width: int) -> Content:
        count = len(self._files[reason])
        label = text((f"{reason:<17}", "bold"), f"{count:>9,} ")
        return label + bar(count, self._scope.present, min(width - label.cell_length, 40), WARN)


def _draw_file(file: _Skipped, width: int) -> Content:
    path, rule = file
    why = text("  ", tail(line(str(rule or ""), MUTED), width - 2))
    return lines(path_label(path, width, style=""), why)
