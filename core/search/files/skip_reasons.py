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
NOT_REACHED = "not reached"
AWAITING = "awaiting a query"

MEANINGS = {
    WITHHELD: "It is private, and is not read under any of its names.",
    HIDDEN: "Its name, or that of a folder above it, starts with a dot.",
    IGNORED: "One of git's ignore rules matches it, or a folder above it.",
    GLOB: "The globs of this search leave it out.",
    LINK: "A symbolic link that was not followed.",
    SPECIAL: "A pipe, socket or device, which is never read.",
    TOO_LARGE: "It is over the size limit.",
    BINARY: "It contains a NUL byte.",
    UNREADABLE: "The system refused to read it.",
    TOO_SLOW: "The built-in matcher gave up on the pattern here.",
    NOT_REACHED: "The search stopped first.",
}
IN_ORDER = tuple(MEANINGS)
"""A file is counted under the first that applies."""

LIFTED_BY = {
    HIDDEN: "hidden",
    IGNORED: "ignored",
    LINK: "follow",
    TOO_LARGE: "large",
    BINARY: "binary",
}
"""For each reason, the field of a request that includes such files."""
LIFTABLE = (*LIFTED_BY, GLOB)
NEVER_READ = (WITHHELD, SPECIAL, UNREADABLE)
"""No request includes such files."""
