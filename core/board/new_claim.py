"""A claim as the user types it, checked by scorekeeper's rules."""

from collections.abc import Iterable
from dataclasses import dataclass

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import one_line, printable


@dataclass(frozen=True)
class Draft:
    claim: str
    scope: tuple[str, ...] = ()
    kind: str | None = None
    """None takes that of the commitment replaced, or else `decision`."""
    note: str = ""


def draft(
    claim: str,
    *,
    topics: Iterable[str] = (),
    pins: Iterable[str] = (),
    paths: Iterable[str] = (),
    kind: str | None = None,
    note: str = "",
) -> Draft:
    import scorekeeper
    from pydantic import ValidationError

    scope = (
        *(f"topic:{topic}" for topic in _entries(topics, "topic:")),
        *(f"attr:{key}={value}" for key, value in _pins(pins).items()),
        *(f"path:{path}" for path in _entries(paths, "path:")),
    )
    claim = clean(claim)
    try:
        scorekeeper.ExtractedCommitment(claim=claim, kind=scorekeeper.Kind.DECISION)
    except ValidationError as errors:
        rule = errors.errors()[0]["msg"].removeprefix("String ")
        raise TruthdeckError(f"a claim {rule}, and this has {len(claim):,}") from errors
    return Draft(claim, scope, kind, clean(note))


def clean(typed: str) -> str:
    """One printable line. scorekeeper splits its log at U+2028, and fails on a lone surrogate."""
    return printable(one_line(typed))


def _entries(typed: Iterable[str], prefix: str) -> list[str]:
    entries = (clean(entry).removeprefix(prefix).strip() for entry in typed)
    return list(dict.fromkeys(entry for entry in entries if entry))


def _pins(typed: Iterable[str]) -> dict[str, str]:
    pins: dict[str, str] = {}
    for entry in _entries(typed, "attr:"):
        key, _, value = (part.strip() for part in entry.partition("="))
        if not (key and value):
            raise TruthdeckError(f"a pin is key=value, such as cache.backend=redis, not `{entry}`")
        if pins.setdefault(key, value) != value:
            raise TruthdeckError(f"`{key}` is pinned to both {pins[key]} and {value}; keep one")
    return pins
