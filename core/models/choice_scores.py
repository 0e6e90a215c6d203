"""Score fixed choices by token probability.

Choices are scored only at the tokens where they differ, and a common prefix is read in one
batch. That is several times quicker than writing the reply token by token under a grammar.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

END = -1
"""Closes every spelling, so that none is the beginning of another."""
_NEGLIGIBLE = 0.03

Score = Callable[[Sequence[int], Sequence[int]], list[float]]
"""The logit of each option, given the tokens of the reply so far."""


def weigh_spellings(spellings: Sequence[tuple[int, ...]], score: Score) -> list[float]:
    """Each spelling's probability. Those on a negligible branch share its weight evenly."""
    weights = [0.0] * len(spellings)
    # A branch is its choices, how many tokens they are known to share, and their weight.
    branches = [(list(range(len(spellings))), 0, 1.0)]
    best = 0.0
    while branches:
        members, shared, weight = branches.pop()
        if len({spellings[m] for m in members}) == 1 or weight < min(_NEGLIGIBLE, best):
            for member in members:
                weights[member] = weight / len(members)
            best = max(best, weight / len(members))
            continue
        while len({spellings[member][shared] for member in members}) == 1:
            shared += 1
        parts = defaultdict(list)
        for member in members:
            parts[spellings[member][shared]].append(member)
        shares = _softmax(score(spellings[members[0]][:shared], list(parts)))
        for share, part in sorted(zip(shares, parts.values(), strict=True)):
            branches.append((part, shared + 1, weight * share))
    return weights


def _softmax(logits: list[float]) -> list[float]:
    top = max(logits)
    powers = [math.exp(logit - top) for logit in logits]
    total = sum(powers)
    return [power / total for power in powers]
