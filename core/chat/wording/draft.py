"""Asking the model for its sentence, and deciding whether that may be shown."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.wording import prompt
from truthdeck.core.chat.wording.check import fault
from truthdeck.core.chat.wording.facts import facts_of
from truthdeck.core.models.model import Model, UnusableReply
from truthdeck.core.text import one_line

PROMPT_TEXT = "\n".join(
    message.content for shape in prompt.EXAMPLES for message in prompt.messages(shape[0][0])
)
"""Everything that the model is told besides the result, for the prompts' fingerprint."""

_SPARE_TOKENS = 24


@dataclass(frozen=True)
class Wording:
    draft: str | None = None
    """None when no sentence was asked for."""
    withheld: str | None = None
    """Why the draft may not be shown."""


def word(model: Model, results: Sequence[Result], known_labels: Collection[str] = ()) -> Wording:
    """A sentence for each result. Raises what the model raises, but for an unusable reply.

    The model is not shown the question, whose words would tempt it to answer what was not run.
    """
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
