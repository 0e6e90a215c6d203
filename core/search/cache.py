"""What a caller that searches again and again need not find out each time. Never any content."""

import time
from collections.abc import Sequence

from truthdeck.core.files.safe_read import Stamp, stamp
from truthdeck.core.search.files.folder_listing import Listing, list_folder

# A folder that changed this recently may change again within one tick of its file system's clock.
_SETTLED_NANOSECONDS = 2_000_000_000
_SIZES_HOLD_SECONDS = 60


class Cache:
    def __init__(self) -> None:
        self._listings: dict[str, tuple[Stamp, Listing]] = {}
        self._sized_at: dict[int, float] = {}

    def listing(self, path: str) -> Listing:
        """As `list_folder`, which is called again once the folder changes."""
        now = stamp(path)
        known = self._listings.get(path)
        if known and known[0] == now:
            return known[1]
        settled = now and time.time_ns() - max(now[:2]) > _SETTLED_NANOSECONDS
        listing = list_folder(path)
        if now and settled:
            self._listings[path] = now, listing
        return listing

    def are_small(self, paths: Sequence[str]) -> bool:
        """Whether these very files were under the size limit a moment ago.

        Asking for sizes costs ripgrep a fifth of its time. A file that has just outgrown the limit
        is searched and counted as searched, so the account stays true.
        """
        sized_at = self._sized_at.get(hash(tuple(paths)))
        return sized_at is not None and time.monotonic() - sized_at < _SIZES_HOLD_SECONDS

    def note_small(self, paths: Sequence[str]) -> None:
        self._sized_at[hash(tuple(paths))] = time.monotonic()
