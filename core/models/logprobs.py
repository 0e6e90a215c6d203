"""Estimate the probability of each fixed choice from the token probabilities of one reply."""

import json
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple


class Token(NamedTuple):
    text: bytes
    alternatives: dict[bytes, float]
    """The likeliest tokens at this position, and this one, with their probabilities."""


def read_tokens(entries: Any) -> list[Token]:
    """Parse `logprobs`, which both APIs send in the same shape. Empty without alternatives."""
    tokens = []
    for entry in entries or ():
        options = [*(entry.get("top_logprobs") or ()), entry]
        known = [option for option in options if option.get("logprob") is not None]
        tokens.append(Token(_bytes(entry), {_bytes(o): math.exp(o["logprob"]) for o in known}))
    return tokens if any(len(token.alternatives) > 1 for token in tokens) else []


def _bytes(entry: Any) -> bytes:
    """A token may end inside a character, so its bytes are better than its text."""
    return bytes(entry.get("bytes") or entry["token"].encode(errors="replace"))


def choice_probabilities(
    tokens: Sequence[Token], choices: Sequence[str], chosen: int, *, in_json: bool
) -> list[float] | None:
    """Follow the reply, and at each token give the choices that part from it their share.

    The reply says nothing about what follows another token, so the choices behind one share its
    probability evenly. Returns None if the tokens do not spell the chosen reply.
    """
    reply = b"".join(token.text for token in tokens)
    spellings = [choice.encode() for choice in choices]
    if in_json:
        spellings = [json.dumps(choice, ensure_ascii=False).encode() for choice in choices]
    before, found, after = reply.rpartition(spellings[chosen])
    if not found:
        return None
    replies = {index: before + spelling + after for index, spelling in enumerate(spellings)}
    weights = [0.0] * len(choices)
    weight, position = 1.0, 0
    for token in tokens:
        staying = {i: r for i, r in replies.items() if r.startswith(token.text, position)}
        leaving = {i: r[position:] for i, r in replies.items() if i not in staying}
        if leaving:
            own, shares = _shares(token, {i: r[position:] for i, r in replies.items()}, leaving)
            for index, share in shares.items():
                weights[index] = weight * share
            weight *= own
        replies, position = staying, position + len(token.text)
    for index in replies:
        weights[index] = weight / len(replies)
    return weights


def _shares(
    token: Token, rests: dict[int, bytes], leaving: dict[int, bytes]
) -> tuple[float, dict[int, float]]:
    """The share of the choices that go on with this token, and of each one that does not."""
    own = 0.0
    shares: dict[int, float] = defaultdict(float)
    for text, probability in token.alternatives.items():
        fitting = [index for index, rest in rests.items() if text and rest.startswith(text)]
        for index in fitting:
            if index in leaving:
                shares[index] += probability / len(fitting)
            else:
                own += probability / len(fitting)
    # A choice whose token is not listed is no likelier than the last one that is.
    unlisted = [index for index in leaving if index not in shares]
    for index in unlisted:
        shares[index] = min(token.alternatives.values(), default=1.0) / len(unlisted)
    total = own + sum(shares.values())
    if not total:
        return 1.0, {}
    return own / total, {index: share / total for index, share in shares.items()}
