"""Numbered ways to go on, picked by number, by arrow or by a click."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.content import Content
from textual.style import Style

from truthdeck.tui.text import KEY, MUTED, hanging, line, lines, text

OFFER = "offer"
"""The key, in a style's metadata, of the offer that is drawn there."""


@dataclass(frozen=True)
class Offer:
    label: str
    take: Callable[[], object]


def offer_list(offers: Sequence[Offer], marked: int | None, width: int) -> Content | None:
    rows = [
        hanging(
            text(("▸" if n == marked else " ", KEY), (f"{n + 1} ", KEY)),
            line(offer.label, KEY if n == marked else ""),
            width,
        ).stylize(Style.from_meta({OFFER: n}))
        for n, offer in enumerate(offers)
    ]
    how = text(("↓", KEY), (" or a number, then ", MUTED), ("enter", KEY)).pad_left(1)
    return lines(*rows, how) if rows else None
