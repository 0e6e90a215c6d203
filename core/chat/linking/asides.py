"""Remarks around a question, such as `I am writing my invoices`, which set no condition."""

from collections.abc import Sequence
from dataclasses import replace

from truthdeck.core.chat.linking.clauses import Test
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.dates import Shift
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import Every, Field, Number, Operation, Weekdays
from truthdeck.core.chat.linking.terms import Term, has, joined

_ASKS = Cue.COUNT | Cue.HOW_MUCH | Cue.WHICH | Cue.WHO | Cue.WHEN | Cue.SHOW | Cue.LIST | Cue.OFTEN
_NARROWS = (Named, Span, Shift, Test, Every, Weekdays, Number, Operation, Cue.ONLY | Cue.EXCEPT)


def read_asides(question: str, terms: Sequence[Term]) -> list[Term]:
    """A clause is a remark if it is about the asker and names nothing in the table."""
    clauses: list[list[Term]] = [[]]
    for term in terms:
        clauses[-1].append(term)
        if term.has(Cue.COMMA | Cue.STOP | Cue.DASH):
            clauses.append([])
    asks = [has(clause, _ASKS, Field, *_NARROWS) for clause in clauses]
    read: list[Term] = []
    for clause, asking in zip(clauses, asks, strict=True):
        if any(asks) and not asking and _is_remark(clause):
            remark = joined(question, clause, Cue.FILLER, Cue.STOP)
            read.append(replace(remark, notes=(f"ignored “{remark.text.strip(',. ')}”",)))
        else:
            read += clause
    return read


def _is_remark(clause: Sequence[Term]) -> bool:
    unknown = [term for term in clause if not term.senses]
    named = any(word[0].isupper() for term in unknown for word in term.text.split())
    return bool(unknown) and has(clause[:2], Cue.SUBJECT | Cue.MINE) and not named
