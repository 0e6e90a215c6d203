"""The review queue: each truth that needs a look in turn, with its evidence beside it."""

from collections.abc import Callable, Iterable

from textual import events
from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content
from textual.widget import Widget

from truthdeck.core.text import counted
from truthdeck.core.truths.registry.library import Truth
from truthdeck.tui.text import ACCENT, GOOD, KEY, MUTED, WARN, joined, lines, spread, text
from truthdeck.tui.truths.detail import Portrait
from truthdeck.tui.truths.row_status import Standing
from truthdeck.tui.widgets.detail import Detail, Drawn

_BESIDE_WIDTH = 78
_ROOM_FOR_WORDS = 42


class Review(Widget):
    """The queue keeps its order while truths are mended. One step past its end is the summary."""

    DEFAULT_CSS = """
    Review {
        display: none;
        height: 1fr;
        & > Drawn { padding: 0 1; background: $surface; }
        & > Container { layout: horizontal; }
        & #proof { display: none; border-left: solid $border-blurred; }
        & #proof:focus { border-left: solid $border; }
        &.-beside #proof { display: block; }
    }
    """

    def __init__(self, key: Callable[[str], str]) -> None:
        super().__init__()
        self._key = key
        self._queue: list[str] = []
        self._at = 0
        self._progress, self._claim, self._proof = Drawn(), Detail(), Detail(id="proof")
        self._shown: tuple[Standing, Portrait | None] | None = None

    def compose(self) -> ComposeResult:
        yield self._progress
        yield Container(self._claim, self._proof)

    def begin(self, keys: Iterable[str]) -> None:
        self._queue, self._at = list(keys), 0
        self.display = True
        self.enter()

    def enter(self) -> None:
        self.screen.set_focus(self._claim)

    def current(self, standing: Standing) -> Truth | None:
        """The truth under review. Those that have left the registries leave the queue."""
        truths = standing.library.by_key
        self._at -= sum(key not in truths for key in self._queue[: self._at])
        self._queue = [key for key in self._queue if key in truths]
        return truths[self._queue[self._at]] if self._at < len(self._queue) else None

    def step(self, by: int) -> None:
        self._at = max(min(self._at + by, len(self._queue)), 0)

    def show(self, standing: Standing, portrait: Portrait | None) -> None:
        self._shown = standing, portrait
        beside = portrait is not None and self.size.width >= _BESIDE_WIDTH
        if self._proof.has_focus and not beside:
            self.enter()
        self.set_class(beside, "-beside")
        self._progress.show(lambda width: self._header(standing, width))
        if portrait is None:
            self._claim.show(self._summary(standing))
        else:
            self._claim.show(portrait.claim if beside else portrait.whole, portrait.truth.key)
            self._proof.show(portrait.proof, portrait.truth.key)

    def on_resize(self, event: events.Resize) -> None:
        if self._shown:
            self.show(*self._shown)

    def _left(self, standing: Standing) -> int:
        return sum(key in standing.needing_look for key in self._queue)

    def _header(self, standing: Standing, width: int) -> Content:
        total = len(self._queue)
        place = f"{self._at + 1:,} of {total:,}" if self._at < total else "end"
        room = max(width - _ROOM_FOR_WORDS, 1)
        first = max(min(self._at - room // 2, total - room), 0)
        beads = (
            ("●", ACCENT)
            if at == self._at
            else ("○", WARN)
            if key in standing.needing_look
            else ("✓", GOOD)
            for at, key in enumerate(self._queue[first : first + room], first)
        )
        left = text(("Review ", "bold"), place, "  ", joined("", beads))
        to_do = f"{self._left(standing):,} left  "
        return spread(
            left, text((to_do, MUTED), (self._key("clear"), KEY), (" back", MUTED)), width
        )

    def _summary(self, standing: Standing) -> Content:
        left = self._left(standing)
        settled = f"{counted(len(self._queue) - left, 'truth')} settled"
        verdict = (
            (f"{settled}; {left:,} still to look at.", WARN) if left else (f"✓ {settled}.", GOOD)
        )
        offers = {
            "previous": "goes back",
            "sync": "renders the truths for agents",
            "clear": "leaves",
        }
        keys = (text((self._key(action), KEY), " ", what) for action, what in offers.items())
        return lines("", ("That was the last one.", "bold"), verdict, "", *keys)
