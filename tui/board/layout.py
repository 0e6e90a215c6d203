"""The pane's layout: the banner, a dispute, the timeline over the feed, and a detail if it fits."""

from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.activity.activity_reader import Event as HookEvent
from truthdeck.core.workspace.snapshot import Snapshot
from truthdeck.tui.board import descriptions
from truthdeck.tui.board.banner import KeyOf, banner, past_banner
from truthdeck.tui.board.dispute_card import DisputeCard, side_by_side
from truthdeck.tui.board.empty import empty_message
from truthdeck.tui.board.feed import Feed
from truthdeck.tui.board.glyphs import RULE
from truthdeck.tui.board.sessions import AgentSession, tally_line
from truthdeck.tui.board.timeline import LIST_MARGIN, Timeline
from truthdeck.tui.board.track import ruler
from truthdeck.tui.board.view_model import Dispute, View, sides
from truthdeck.tui.text import HEADING, MUTED, WARN, fitted, line, offer, text
from truthdeck.tui.widgets.detail import Detail, Drawn

_DETAIL_WIDTH = 140
_DETAIL_PERCENT = 32
# The height below the banner from which a dispute's claims may take four lines, two, or one.
_DEPTHS = ((33, 4), (16, 2), (0, 1))
_AGEING_SECONDS = 20
_BORDER = 2
_EVENT_HEIGHT = 14
"""The height of the lists from which the selected event is shown in full below them."""


class Display(Widget):
    DEFAULT_CSS = f"""
    Display {{
        height: 1fr;
        layout: horizontal;
        & > Vertical {{ width: 1fr; }}
        & #banner {{ padding: 0 1; }}
        & #lists {{ border-subtitle-align: left; }}
        & #scale {{ height: 1; }}
        & #event {{ height: 3; padding: 0 1; background: $surface; }}
        & > Detail {{ width: {_DETAIL_PERCENT}%; }}
    }}
    """

    def __init__(self, key_of: KeyOf) -> None:
        super().__init__()
        self._key_of = key_of
        self.timeline, self.feed = Timeline(), Feed()
        self.detail = Detail().add_class("panel")
        self._banner, self._card, self._scale = Drawn(id="banner"), DisputeCard(), Drawn(id="scale")
        self._event = Drawn(id="event")
        self._event.display = False
        lists = self.timeline, self._scale, self.feed, self._event
        self._lists = Vertical(*lists, id="lists", classes="panel")
        self._lists.border_title = "Timeline"
        self._shown: tuple[View, Snapshot] | None = None
        self._dispute_key = ("", "")
        self._depth = 1
        self._tally = ""

    @property
    def dispute(self) -> Dispute | None:
        """That of the selected commitment, else the one last shown, else the first."""
        if self._shown is None:
            return None
        view, chosen = self._shown[0], self.timeline.commitment
        if chosen and (own := view.dispute_of(chosen)):
            return own
        last = (each for each in view.disputes if sides(each)[0].key == self._dispute_key)
        return next(last, next(iter(view.disputes), None))

    def compose(self) -> ComposeResult:
        yield Vertical(self._banner, self._card, self._lists)
        yield self.detail

    def on_mount(self) -> None:
        self.set_interval(_AGEING_SECONDS, self._banner.refresh)

    def on_resize(self) -> None:
        if self._shown:
            self.present(*self._shown)

    def on_row_list_highlighted(self, event: Timeline.Highlighted) -> None:
        if event.rows is self.timeline or self.feed.has_focus:
            self._show_selected()

    def on_descendant_focus(self) -> None:
        if not self.detail.has_focus:
            self._show_selected()

    def on_feed_paused(self) -> None:
        self._scale.refresh()

    def present(self, view: View, snapshot: Snapshot) -> None:
        self._shown = view, snapshot
        width, height = self.size
        self.detail.display = width >= _DETAIL_WIDTH and bool(view.lanes or view.sessions)
        if self.detail.display:
            width -= width * _DETAIL_PERCENT // 100
        top = partial(banner, snapshot, self._key_of)
        if view.board.as_of:
            top = partial(past_banner, view.board, snapshot.board, self._key_of)
        self._banner.show(top)
        width -= _BORDER
        height = max(height - len(top(width).split("\n")), 0)
        self._depth = next(depth for least, depth in _DEPTHS if height >= least)
        if view.disputes:
            card = side_by_side(view, view.disputes[0], self._depth, None, width - 2)
            height -= len(card.split("\n")) + _BORDER
        spare = (height - _BORDER - 1) * 7 // 10
        self.timeline.present(view, empty_message(view, snapshot, self._key_of), width, spare)
        has_rows = view.board.events or view.board.commitments or view.activity.events
        self.feed.display = self._scale.display = bool(has_rows)
        self.feed.present(view)
        self._scale.show(partial(self._draw_scale, view))
        tally = "" if view.board.as_of else tally_line(view.activity, width)
        # Setting a title repaints the whole panel.
        if tally != self._tally:
            self._tally, self._lists.border_subtitle = tally, line(tally) if tally else None
        self._show_selected()

    def _show_selected(self) -> None:
        if self._shown is None:
            return
        view, chosen, dispute = self._shown[0], self.timeline.commitment, self.dispute
        self._card.display = dispute is not None
        if dispute:
            self._dispute_key = sides(dispute)[0].key
            keys = [] if view.board.as_of else [offer(self._key_of("resolve"), "resolve")]
            if len(view.disputes) > 1:
                keys.append(offer(self._key_of("next_conflict"), "next"))
            self._card.present(view, dispute, self._depth, chosen, keys)
        if self.detail.display:
            self._show_detail(view)
        # A row of the feed is cut to one line, and there is no detail beside it to show the rest.
        has_room = self._lists.size.height >= _EVENT_HEIGHT and not self.detail.display
        self._event.display = has_room and self.feed.has_focus
        if self._event.display:
            self._event.show(self.feed.selected_text())

    def _show_detail(self, view: View) -> None:
        event, row = self.feed.selected, self.timeline.selected
        if isinstance(event, HookEvent) and self.feed.has_focus:
            self.detail.border_title = "Hook event"
            self.detail.show(partial(descriptions.of_hook_event, event), id(event))
        elif isinstance(row, AgentSession):
            self.detail.border_title = "Session"
            self.detail.show(partial(descriptions.of_session, row), row.key)
        elif chosen := self.timeline.commitment:
            self.detail.border_title = line(chosen.id)
            self.detail.show(partial(descriptions.of_commitment, view, chosen), chosen.key)

    def _draw_scale(self, view: View, width: int) -> Content:
        """One rule is both the time axis of the tracks above and the title of the feed below."""
        past, unseen = view.board.as_of, self.feed.unseen
        if unseen is None:
            state = text(("until then" if past else "following", MUTED))
        else:
            state = text((f"paused, {unseen:,} new" if unseen else "paused", f"bold {WARN}"))
        title = text(
            ("─ ", RULE), ("Events", HEADING), (f" ({view.event_count}) · ", MUTED), state, " "
        )
        drawn = self.timeline.track_width
        left = width - drawn - LIST_MARGIN + 1
        rule = text(("─" * (left - title.cell_length), RULE))
        return fitted(title + rule, left) + ruler(view.axis, drawn, "then" if past else "now")
