"""The model's choice among the calls that a question can mean."""

from collections.abc import Sequence

from truthdeck.core.chat import prompts
from truthdeck.core.chat.tools import phrasing
from truthdeck.core.chat.tools.arguments import Arguments, call_of
from truthdeck.core.models.model import Model
from truthdeck.core.tables.query.plan import Query

_FLOOR = 0.08
"""Added to a small model's weights, so that it must be sure to overrule what linking prefers."""


def choose(
    model: Model | None, question: str, options: Sequence[Arguments], weights: Sequence[float]
) -> int:
    """Which option to run. `weights` say how well linking finds that each fits the words."""
    if model and len(options) > 1:
        spellings = list(map(_spelled, options))
        if len(set(spellings)) < len(spellings):
            spellings = [
                f"{short} {_in_full(each)}" for short, each in zip(spellings, options, strict=True)
            ]
        own = model.weigh(prompts.choosing(question), spellings)
        floor = 0 if model.traits.capable else _FLOOR
        weights = [prior * (weight + floor) for prior, weight in zip(weights, own, strict=True)]
    return max(range(len(options)), key=lambda at: weights[at])


def _spelled(arguments: Arguments) -> str:
    """Only what options differ in, since each token costs time."""
    if not isinstance(arguments, Query):
        return call_of(arguments).tool
    layout = "compared" if arguments.against or arguments.versus else ""
    layout = "keeping groups" if arguments.having else layout
    return " ".join(filter(None, (_subject(arguments), phrasing.grouping(arguments), layout)))


def _subject(query: Query) -> str:
    if query.per:  # Not with `per`, which a small model would choose for echoing the question.
        return f"{query.operation} {query.column or 'rows'} over {query.per} totals"
    return f"total {query.column}" if query.operation == "sum" else phrasing.subject(query)


def _in_full(arguments: Arguments) -> str:
    return f"({phrasing.understood(arguments)})" if isinstance(arguments, Query) else ""
