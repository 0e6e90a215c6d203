"""Defaults for a new truth: the next free id, and the usual scope."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.text import fold
from truthdeck.core.truths.registry.library import Registry, Truth

_NUMBERED = re.compile(r"(.*?)([0-9]{1,9})")
_DIGITS = 3


def prefix_of(truth_id: str) -> str | None:
    """`GT-PAY-` of `GT-PAY-015`."""
    parts = _NUMBERED.fullmatch(truth_id)
    return parts[1] if parts else None


def usual_prefix(registry: Registry, tags: Sequence[str] = ()) -> str:
    """The prefix of the registry's truths that share a tag, else its commonest, else a new one."""
    wanted = set(map(fold, tags))
    related = [truth for truth in registry.truths if wanted.intersection(map(fold, truth.tags))]
    for truths in (related, registry.truths):
        prefixes = Counter(p for truth in truths if (p := prefix_of(truth.id)) is not None)
        if prefixes:
            return prefixes.most_common(1)[0][0]
    name = registry.metadata.title or registry.path.stem
    words = [word for word in re.findall("[a-z]+", fold(name)) if word not in ("ground", "truths")]
    return f"GT-{words[0][:8].upper()}-" if words else "GT-"


def usual_scope(registry: Registry) -> str:
    scopes = Counter(truth.scope for truth in registry.truths if truth.scope)
    return max(scopes, key=scopes.__getitem__, default="package")


def next_id(prefix: str, truths: Iterable[Truth], also_taken: Iterable[str] = ()) -> str:
    """One past the highest number. A gap may be a deleted truth that is still cited somewhere."""
    truths = list(truths)
    ids = [*(truth.id for truth in truths), *also_taken]
    numbered = filter(None, map(_NUMBERED.fullmatch, ids))
    numbers = [parts[2] for parts in numbered if fold(parts[1]) == fold(prefix)]
    highest = max(numbers, key=int, default="0" * _DIGITS)
    cited = {fold(successor) for truth in truths for successor in truth.successors}
    number = int(highest) + 1
    while fold(free := f"{prefix}{number:0{len(highest)}}") in cited:
        number += 1
    return free


def require_free(truth_id: str | None, truths: Iterable[Truth]) -> None:
    for truth in truths if truth_id else ():
        if fold(truth.id) == fold(truth_id or "").strip():
            raise TruthdeckError(f"the id {truth.id} is already used at {truth.place}")
