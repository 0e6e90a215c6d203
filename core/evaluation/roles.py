"""Whether each figure is said as what it is: an amount, a difference or a percentage."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from truthdeck.core.evaluation.mentions import Mention, Number

Role = Literal["amount", "difference", "percentage", "other"]

_PERCENT = re.compile(r"\s?(?:%|per ?cent)")
_AS_DIFFERENCE = re.compile(r"(?i)\b(?:up|down|(?:difference|increase|decrease) of) [^\w\s]?$")
_THEN_COMPARED = re.compile(r" (?:\w+ )?(?:more|less|fewer|higher|lower)\b")
_ANY_CHANGE = re.compile(
    r"(?i)[+−]|(?<!\w)-\d|\b(?:up|down|by|more|less|fewer|higher|lower|above|below|ahead|behind"
    r"|apart|gap|differ|chang|increas|decreas|ris|rose|fall|fell|drop|gr[eo]w|gain|declin)"
)
_PHRASE_END = re.compile(r"[,;.]\s|\b(?:against|versus|vs)\b")


def miscast(
    text: str, mentions: Sequence[Mention], figures: Mapping[Role, Sequence[float]]
) -> Iterator[str]:
    for mention in mentions:
        if isinstance(number := mention.what, Number):
            roles = {role for role, own in figures.items() if any(map(number.stands_for, own))}
            said = _said_as(text, mention, compares=bool(figures.get("difference")))
            if roles and not roles & {*said, "other"}:
                yield f"{mention.text} is not the {said[0]}"


def _said_as(text: str, mention: Mention, compares: bool) -> tuple[Role, ...]:
    before, after = text[: mention.start], text[mention.end :]
    if _PERCENT.match(after):
        return ("percentage",)
    if compares and (_AS_DIFFERENCE.search(before) or _THEN_COMPARED.match(after)):
        return ("difference",)
    phrase = _PHRASE_END.split(before)[-1] + mention.text + _PHRASE_END.split(after)[0]
    return ("amount", "difference") if _ANY_CHANGE.search(phrase) else ("amount",)
