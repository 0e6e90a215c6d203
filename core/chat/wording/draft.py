"""Asking the model for its sentence, and deciding whether that may be shown."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.wording import prompt
from truthdeck.core.chat.wording.check import fault
from truthdeck.core.chat.wording.facts import Facts, Row, facts_of
from truthdeck.core.models.model import Model, UnusableReply
from truthdeck.core.text import one_line

_SAMPLE = Facts(measure="Fee", names=("A",), period="2020", rows=(Row(("B",), (1,)),))
_SHAPES = (
    replace(_SAMPLE, unit="h", excluded=("C",), partial=("2020",)),
    replace(_SAMPLE, operation="count", end="highest"),
    replace(_SAMPLE, operation="average", sides=("C", "D"), rows=(Row((), (3, 2), 50, 1),)),
)
PROMPT_TEXT = "\n".join(turn.content for facts in _SHAPES for turn in prompt.messages(facts))
"""The prompt for each shape of result, for the prompts' fingerprint."""

_SPARE_TOKENS = 24


@dataclass(frozen=True)
class Wording:
    draft: str | None = None
    """None when no sentence was asked for."""
    withheld: str | None = None
    """Why the draft may not be shown."""


def word(model: Model, results: Sequence[Result], known_labels: Collection[str] = ()) -> Wording:
    """A sentence for each result. Raises what the model raises, but for an unusable reply."""
    every = [facts for result in results if (facts := facts_of(result))]
    if not every or len(every) < len(results):
        return Wording()
    sentences, withheld = [], None
    for facts in every:
        messages = prompt.messages(facts)
        # At worst, as with digits, each character that is copied takes a token.
        most = len(messages[-1].content) + _SPARE_TOKENS
        try:
            sentences.append(one_line(model.generate(messages, max_tokens=most, temperature=0)))
        except UnusableReply:
            return Wording()
        if withheld := fault(sentences[-1], facts, known_labels):
            break
    return Wording(" ".join(sentences), withheld)
