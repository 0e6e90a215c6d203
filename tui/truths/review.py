"""The review queue: each truth that needs a look in turn, with its evidence beside it."""

from collections.abc import Callable, Iterable

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.text import counted
from truthdeck.core.truths.registry.library import Truth
from truthdeck.tui.text import ACCENT, GOOD, MUTED, WARN, joined, lines, offer, spread, text
from truthdeck.tui.truths.detail import TruthView
from truthdeck.tui.truths.health_lookup import TruthStatus
from truthdeck.tui.widgets.detail import Detail, Drawn

_BESIDE_WIDTH = 100
_ROOM_FOR_WORDS = 42


class Review(Widget):
    """The queue keeps its order while truths are fixed. One step past its end is the summary."""

    DEFAULT_CSS = """
    Review {
        display: none;
        height: 1fr;
        & > Drawn { padding: 0 1; }
        & > Container { layout: horizontal; }
        & #proof { display: none; width: 3fr; }
        & #claim { width: 2fr; }
        &.-beside #proof { display: block; }
    }
    """

    def __init__(self, key: Callable[[str], str]) -> None:
        super().__init__()
        self._key = key
        self._queue: list[str] = []
        self._at = 0
        self._progress = Drawn()
        self._claim = Detail(id="claim").add_class("panel")
        self._proof = Detail(id="proof").add_class("panel")
        self._proof.border_title = text("Evidence and checks")
        self._shown: tuple[TruthStatus, TruthView | None] | None = None

    def compose(self) -> ComposeResult:
        yield self._progress
        yield Container(self._claim, self._proof)

    def begin(self, keys: Iterable[str]) -> None:
        self._queue, self._at = list(keys), 0
        self.display = True
        self.enter()

    def enter(self) -> None:
        self.screen.set_focus(self._claim)

    def current(self, status: TruthStatus) -> Truth | None:
        """The truth under review. Those that have left the registries leave the queue."""
        truths = status.library.by_key
        self._at -= sum(key not in truths for key in self._queue[: self._at])
        self._queue = [key for key in self._queue if key in truths]
        return truths[self._queue[self._at]] if self._at < len(self._queue) else None

    def step(self, by: int) -> None:
        self._at = max(min(self._at + by, len(self._queue)), 0)

    def show(self, status: TruthStatus, view: TruthView | None) -> None:
        self._shown = status, view
        beside = view is not None and self.size.width >= _BESIDE_WIDTH
        if self._proof.has_focus and not beside:
            self.enter()
        self.set_class(beside, "-beside")
        self._progress.show(lambda width: self._header(status, width))
        claim, proof = self._claim, self._proof
        claim.border_title = view.title if view else None
        if view is None:
            claim.show(self._summary(status))
        elif beside:
            claim.show(view.claim, view.truth.key)
            proof.show(lambda width: view.support(width, proof.size.height), view.truth.key)
        else:
            claim.show(lambda width: view.whole(width, claim.size.height), view.truth.key)

    def on_resize(self, event: events.Resize) -> None:
        if self._shown:
            self.show(*self._shown)

    def _left(self, status: TruthStatus) -> int:
        return sum(key in status.needing_look for key in self._queue)

    def _header(self, status: TruthStatus, width: int) -> Content:
        total = len(self._queue)
        place = f"{self._at + 1:,} of {total:,}" if self._at < total else "end"
        room = max(width - _ROOM_FOR_WORDS, 1)
        first = max(min(self._at - room // 2, total - room), 0)
        dots = []
        for at, key in enumerate(self._queue[first : first + room], first):
            state = ("○", WARN) if key in status.needing_look else ("✓", GOOD)
            dots.append(("●", ACCENT) if at == self._at else state)
        left = text(("Review ", "bold"), place, "  ", joined("", dots))
        to_do = f"{self._left(status):,} left  "
        return spread(left, text((to_do, MUTED), offer(self._key("clear"), "back")), width)

    def _summary(self, status: TruthStatus) -> Content:
        left = self._left(status)
        settled = f"{counted(len(self._queue) - left, 'truth')} settled"
        verdict = (
            (f"{settled}; {left:,} still to look at.", WARN) if left else (f"✓ {settled}.", GOOD)
        )
        offers = {
            "previous": "goes back",
            "sync": "renders the truths for agents",
            "clear": "leaves",
        }
        keys = (offer(self._key(action), what) for action, what in offers.items())
        return lines("", ("That was the last one.", "bold"), verdict, "", *keys)
