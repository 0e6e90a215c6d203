"""The conversation on screen, and the field under it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.style import Style

from truthdeck.core import limits
from truthdeck.tui.chat.turn import Turn
from truthdeck.tui.chat.turn_view import Layout, draw_turn
from truthdeck.tui.saved_state import Memory
from truthdeck.tui.text import KEY, MUTED, hanging, line, lines, text
from truthdeck.tui.widgets.detail import Drawn, Scroller
from truthdeck.tui.widgets.field import Field

_PLACEHOLDER = "Ask a question, or type a SELECT"
_KEPT_TURNS = 100
_LINES_BESIDE_ROWS = 10
_SPACIOUS_HEIGHT = 22
_FEWEST_ROWS = 5
_MOST_ROWS = 24
_WIDEST = 140
_OFFER = "offer"
"""The key, in a style's metadata, of the offer that is drawn there."""
_KEYS_SHARED_WITH_PANE = ("end", "delete_right_all", "delete_right_word")


@dataclass(frozen=True)
class Offer:
    """A numbered next step, picked by its number, the arrow keys or a click."""

    label: str
    take: Callable[[], object]


class Card(Drawn):
    """One turn."""

    def __init__(self, turn: Turn) -> None:
        super().__init__()
        self.turn = turn
        self._drawn: tuple[object, Content] | None = None

    def draw(self, layout: Layout) -> None:
        def at(width: int) -> Content:
            # Every change lays the whole thread out again, so earlier turns must cost nothing.
            basis = (self.turn, layout, width)
            if self._drawn is None or self._drawn[0] != basis:
                self._drawn = basis, draw_turn(self.turn, layout, min(width, _WIDEST))
            return self._drawn[1]

        self.show(at)


class Thread(Scroller):
    """The welcome text or the turns, one of them selected, followed by the offers."""

    DEFAULT_CSS = """
    Thread {
        height: 1fr;
        scrollbar-gutter: stable;
        & > #welcome { margin: 0 1; }
        & > #offers { margin: 0 1 0 2; }
        & > Card { margin-bottom: 1; border-left: blank; }
        &:focus > Card.-selected { border-left: outer $primary; }
    }
    """

    class Changed(Message):
        """A turn has changed, or another is selected."""

    def __init__(self, key: Callable[[str], str]) -> None:
        super().__init__()
        self._key = key
        self.welcome, self._offered = Drawn(id="welcome"), Drawn(id="offers")
        self.cards: list[Card] = []
        self.selected: Card | None = None
        self.offers: Sequence[Offer] = ()
        self.marked: int | None = None

    @property
    def under_way(self) -> Turn | None:
        """The turn that is being answered. Only the latest can be."""
        return self.cards[-1].turn if self.cards and self.cards[-1].turn.doing else None

    def compose(self) -> ComposeResult:
        yield from (self.welcome, self._offered)

    def add(self, turn: Turn) -> Card:
        card = Card(turn)
        self.cards.append(card)
        if len(self.cards) > _KEPT_TURNS:
            self.cards.pop(0).remove()
        self.welcome.display = False
        self.mount(card, before=self._offered)
        self.offer(())
        self.select(card)
        return card

    def change(self, card: Card, turn: Turn) -> None:
        card.turn = turn
        self._draw(card)
        if card is self.selected is self.cards[-1]:
            self._reveal_latest()
        self.post_message(self.Changed())

    def clear(self) -> None:
        self.remove_children(Card)
        self.cards, self.selected = [], None
        self.welcome.display = True
        self.post_message(self.Changed())

    def offer(self, offers: Sequence[Offer]) -> None:
        same = [offer.label for offer in offers] == [offer.label for offer in self.offers]
        self.offers = offers
        self.mark(self.marked if same else None)

    def mark(self, index: int | None) -> None:
        self.marked = index
        self._offered.show(self._draw_offers)
        if index is not None:
            self.scroll_end(animate=False)

    def select(self, card: Card) -> None:
        self.selected = card
        for each in self.cards:
            each.set_class(each is card, "-selected")
        self.redraw()
        if card is self.cards[-1]:
            self._reveal_latest()
        else:
            self.call_after_refresh(self.scroll_to_widget, card, animate=False)
        self.post_message(self.Changed())

    def redraw(self) -> None:
        for card in self.cards:
            self._draw(card)

    def action_down(self) -> None:
        self._step(1)

    def action_up(self) -> None:
        self._step(-1)

    def action_first(self) -> None:
        if self.cards:
            self.select(self.cards[0])

    def action_last(self) -> None:
        if self.cards:
            self.select(self.cards[-1])

    def on_click(self, event: events.Click) -> None:
        if (index := event.style.meta.get(_OFFER)) is not None and index < len(self.offers):
            self.offers[index].take()
        elif isinstance(event.widget, Card):
            self.select(event.widget)

    def on_resize(self) -> None:
        self.redraw()

    def _step(self, step: int) -> None:
        """Scroll while part of the selected turn is out of view, then select the next."""
        if card := self.selected:
            at, view = self.cards.index(card) + step, self.region
            hidden = card.region.bottom > view.bottom if step > 0 else card.region.y < view.y
            if not hidden and 0 <= at < len(self.cards):
                self.select(self.cards[at])
                return
        self.scroll_relative(y=step, animate=False, immediate=True)

    def _draw(self, card: Card) -> None:
        rows = min(max(self.size.height - _LINES_BESIDE_ROWS, _FEWEST_ROWS), _MOST_ROWS)
        spacious, selected = self.size.height >= _SPACIOUS_HEIGHT, card is self.selected
        above_scope_line = selected and card is self.cards[-1]
        card.draw(Layout(self._key, rows, spacious, selected, not above_scope_line))

    def _draw_offers(self, width: int) -> Content:
        rows = [
            hanging(
                text((f"{'▸' if n == self.marked else ' '}{n + 1} ", KEY)),
                line(offer.label, KEY if n == self.marked else ""),
                width,
            ).stylize(Style.from_meta({_OFFER: n}))
            for n, offer in enumerate(self.offers)
        ]
        how = text((" ↓", KEY), (" or a number, then ", MUTED), ("enter", KEY))
        return lines(*rows, how if rows else None)

    def _reveal_latest(self) -> None:
        """Scroll to the start of the latest turn, or to its end if the user has a choice."""

        def reveal() -> None:
            if self.cards:
                card = self.cards[-1]
                has_choice = self.offers or card.turn.draft
                top = self.max_scroll_y if has_choice else card.virtual_region.y
                self.scroll_to(y=min(top, self.max_scroll_y), animate=False, immediate=True)

        self.call_after_refresh(reveal)


class Prompt(Field):
    """The down arrow moves through the offers. The up arrow moves back, then into history."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
    ]

    def __init__(self, thread: Thread, memory: Memory) -> None:
        super().__init__(_PLACEHOLDER, leave_to=thread, history=(memory, "chat"))
        self.max_length = limits.QUESTION_CHARACTERS
        self._thread = thread

    def suggest(self, follow_up: str | None) -> None:
        self.placeholder = (
            line(f"Ask, or follow up: {follow_up}").plain if follow_up else _PLACEHOLDER
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "leave" and self._thread.under_way:
            return False
        # At the end of the text these do nothing, so ctrl+e, ctrl+k and ctrl+f go to the pane.
        at_end = action in _KEYS_SHARED_WITH_PANE and not any(parameters) and self.cursor_at_end
        return not at_end and super().check_action(action, parameters)

    async def action_submit(self) -> None:
        if (marked := self._thread.marked) is None:
            await super().action_submit()
        else:
            self.clear()
            self._thread.offers[marked].take()

    def action_arrow(self, step: int) -> None:
        thread = self._thread
        if self.value or not thread.offers or (thread.marked is None and step < 0):
            super().action_arrow(step)
        else:
            at = min(
                (-1 if thread.marked is None else thread.marked) + step, len(thread.offers) - 1
            )
            thread.mark(at if at >= 0 else None)

    def action_page(self, step: int) -> None:
        self._thread.scroll_relative(y=step * (self._thread.size.height - 1), animate=False)

    def watch_value(self, value: str) -> None:
        numbers = [str(n + 1) for n in range(len(self._thread.offers))]
        self._thread.mark(numbers.index(value.strip()) if value.strip() in numbers else None)
