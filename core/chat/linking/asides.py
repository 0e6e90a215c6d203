"""Remarks around a question, such as `my boss is asking`, which set no condition."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from truthdeck.core.chat.linking.terms import Term, has, joined

_BREAK = re.compile(r"[,;:!?]|\.\s|\s[-–—]\s")
_OPENS_A_QUESTION = ("count", "how_much", "which", "who", "when", "show", "list", "polite", "often")
_BEARS = ("names", "period", "shift", "test", "groups", "per_unit", "every", "weekdays", "dates")
_NARROWS = ("only", "except", "number", "count", "how_much", "which", "who", "operation", "measure")


def read_asides(question: str, terms: Sequence[Term]) -> list[Term]:
    """A clause is a remark if it is a sentence about someone and names nothing in the table."""
    breaks = [found.end() for found in _BREAK.finditer(question)]
    grouped = groupby(terms, key=lambda term: sum(end <= term.start for end in breaks))
    clauses = [list(clause) for _, clause in grouped]
    asks = [has(clause, *_OPENS_A_QUESTION, *_BEARS, "measure") for clause in clauses]
    read: list[Term] = []
    for at, clause in enumerate(clauses):
        if any(asks[:at] + asks[at + 1 :]) and _is_remark(clause):
            remark = joined(question, clause, {"filler": True})
            read.append(replace(remark, notes=(f"passed by “{remark.text.strip(', ')}”",)))
        else:
            read += clause
    return read


def _is_remark(clause: Sequence[Term]) -> bool:
    words = [
        term for term in clause if not term.has("filler", "aside", "polite") or term.has("subject")
    ]
    unknown = [term for term in words if not term.senses]
    named = any(word[0].isupper() for term in unknown for word in term.text.split())
    about_someone = has(words[:1], "subject", "mine") or has(clause, "asking")
    return bool(unknown) and about_someone and not named and not has(clause, *_BEARS, *_NARROWS)
