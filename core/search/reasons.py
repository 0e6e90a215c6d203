"""Why a file is not searched. These words are the keys of a scope's `skipped`."""

WITHHELD = "withheld"
HIDDEN = "hidden"
IGNORED = "ignored"
GLOB = "filtered by glob"
LINK = "link"
SPECIAL = "special"
TOO_LARGE = "too large"
BINARY = "binary"
UNREADABLE = "unreadable"
TOO_SLOW = "too slow"
"""The built-in matcher gave up on the pattern in this file."""
NOT_REACHED = "not reached"
"""The search stopped first."""

IN_ORDER = (
    WITHHELD,
    HIDDEN,
    IGNORED,
    GLOB,
    LINK,
    SPECIAL,
    TOO_LARGE,
    BINARY,
    UNREADABLE,
    TOO_SLOW,
    NOT_REACHED,
)
"""A file is counted under the first that applies."""

LIFTED_BY = {
    HIDDEN: "hidden",
    IGNORED: "ignored",
    LINK: "follow",
    TOO_LARGE: "large",
    BINARY: "binary",
}
"""A reason, to the field of a request that lets such files in."""
