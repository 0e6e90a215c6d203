"""Folder listings kept between searches, for a caller that searches as the user types."""

import time

from truthdeck.core.files.safe_read import Stamp, stamp
from truthdeck.core.search.files.folder_listing import Listing, list_folder

# A folder that changed this recently may change again without getting a new time stamp.
_SETTLED_NANOSECONDS = 2_000_000_000


class Cache:
    def __init__(self) -> None:
        self._listings: dict[str, tuple[Stamp, Listing]] = {}

    def listing(self, path: str) -> Listing:
        """The folder's listing, read again only if the folder has changed."""
        now = stamp(path)
        known = self._listings.get(path)
        if known and known[0] == now:
            return known[1]
        settled = now and time.time_ns() - max(now[:2]) > _SETTLED_NANOSECONDS
        listing = list_folder(path)
        if now and settled:
            self._listings[path] = now, listing
        return listing
