"""What the chat may look at. Each part is read only when a question needs it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from truthdeck.core.board.state import Board
    from truthdeck.core.settings import Settings
    from truthdeck.core.tables.catalog import Tables
    from truthdeck.core.truths.registry.library import Library


@dataclass(frozen=True, kw_only=True)
class Sources:
    """The callables give what is current, and are called on the thread that asks."""

    root: Path
    settings: Settings
    library: Callable[[], Library]
    board: Callable[[], Board]
    tables: Callable[[], Tables]
