"""The pane's picture: health, the conflict, the timeline over the feed, and a detail if it fits."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.board.conflicts import Conflict
from truthdeck.core.board.state import Board
from truthdeck.tui.board.conflict_card import card
from truthdeck.tui.board.detail import about
from truthdeck.tui.board.feed import Feed
from truthdeck.tui.board.filters import emptiness
from truthdeck.tui.board.glyphs import RULE
from truthdeck.tui.board.health import KeyOf, banner, hint, past_banner
from truthdeck.tui.board.timeline import Timeline, track_width
from truthdeck.tui.board.track import ruler
from truthdeck.tui.board.view import View
from truthdeck.tui.text import HEADING, MUTED, WARN, fitted, joined, text
from truthdeck.tui.widgets.detail import Detail, Drawn

_DETAIL_WIDTH = 140
# The height below the banner from which a conflict's claims may take four lines, two, or one.
_DEPTHS = ((33, 4), (16, 2), (0, 1))
_AGEING_SECONDS = 20
# A list keeps a column for its selection bar, one for padding and one for its scroll bar.
_LIST_MARGIN = 3


class Display(Widget):
    DEFAULT_CSS = """
    Display {
        height: 1fr;
        layout: horizontal;
        & > Vertical { width: 1fr; }
        & #health { padding: 0 1; }
        & #scale { height: 1; }
        & > Detail { width: 34%; border-left: solid $border-blurred; }
        & > Detail:focus { border-left: solid $border; }
    }
    """

    def __init__(self, key_of: KeyOf) -> None:
        super().__init__()
        self._key_of = key_of
        self.timeline, self.feed, self.detail = Timeline(), Feed(), Detail()
        self._health, self._card, self._scale = Drawn(id="health"), Drawn(), Drawn(id="scale")
        self._view: View | None = None
        self._now = Board()
        self._conflict_key = ""
        self._depth = 1

    @property
    def conflict(self) -> Conflict | None:
        """That of the selected commitment, else the one last shown, else the first."""
        if self._view is None:
            return None
        conflicts, chosen = self._view.conflicts, self.timeline.commitment
        if chosen and (own := self._view.board.store_of(chosen).conflict_of.get(chosen.id)):
            return own
        return next(
            (c for c in conflicts if c.key == self._conflict_key), next(iter(conflicts), None)
        )

    def compose(self) -> ComposeResult:
        yield Vertical(self._health, self._card, self.timeline, self._scale, self.feed)
        yield self.detail

    def on_mount(self) -> None:
        self.set_interval(_AGEING_SECONDS, self._health.refresh)

    def on_resize(self) -> None:
        if self._view:
            self.present(self._view, self._now)

    def on_row_list_highlighted(self, event: Timeline.Highlighted) -> None:
        if event.rows is self.timeline:
            self._show_selected()

    def on_feed_paused(self) -> None:
        self._scale.refresh()

    def present(self, view: View, now: Board) -> None:
        self._view, self._now = view, now
        width, height = self.size
        self.detail.display = width >= _DETAIL_WIDTH and bool(view.board.commitments)
        if self.detail.display:
            width -= width * 34 // 100
        health = partial(banner, view.board, self._key_of)
        if view.board.as_of:
            health = partial(past_banner, view.board, now, self._key_of)
        self._health.show(health)
        height = max(height - len(health(width - 2).split("\n")), 0)
        self._depth = next(depth for least, depth in _DEPTHS if height >= least)
        spare = (height - 9 * bool(view.conflicts) - 1) * 7 // 10
        self.timeline.present(view, emptiness(view, self._key_of), width, spare)
        self.feed.display = self._scale.display = bool(view.board.events or view.board.commitments)
        self.feed.present(view)
        self._scale.show(self._draw_scale)
        self._show_selected()

    def _show_selected(self) -> None:
        view, chosen, conflict = self._view, self.timeline.commitment, self.conflict
        assert view is not None
        self._card.display = conflict is not None
        if conflict:
            self._conflict_key = conflict.key
            self._card.show(partial(self._draw_card, view, conflict))
        if self.detail.display:
            self.detail.show(
                partial(about, view, chosen) if chosen else text(), chosen and chosen.key
            )

    def _draw_card(self, view: View, conflict: Conflict, width: int) -> Content:
        keys = [each.key for each in view.conflicts]
        hints = [] if view.board.as_of else [hint(self._key_of, "resolve", "resolve")]
        corner = ""
        if len(keys) > 1:
            corner = f"{keys.index(conflict.key) + 1:,} of {len(keys):,}"
            hints.append(hint(self._key_of, "next_conflict", "next"))
        chosen, keys_line = self.timeline.commitment, joined("  ", hints)
        return card(
            view, conflict, width, depth=self._depth, chosen=chosen, corner=corner, hint=keys_line
        )

    def _draw_scale(self, width: int) -> Content:
        """One rule is both the time axis of the tracks above and the title of the feed below."""
        assert self._view is not None
        past, unseen = self._view.board.as_of, self.feed.unseen
        if unseen is None:
            state = text(("until then" if past else "following", MUTED))
        else:
            state = text((f"paused, {unseen:,} new" if unseen else "paused", f"bold {WARN}"))
        title = text(("─ ", RULE), ("Events", HEADING), (" · ", MUTED), state, " ")
        drawn = track_width(width - _LIST_MARGIN)
        left = width - drawn - _LIST_MARGIN + 1
        rule = text(("─" * (left - title.cell_length), RULE))
        return fitted(title + rule, left) + ruler(self._view.axis, drawn, "then" if past else "now")
