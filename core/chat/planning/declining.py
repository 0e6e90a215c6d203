"""Asking back and refusing, each with the reason and with ways to go on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from truthdeck.core.chat.answer import Choice
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.readings import Readings
from truthdeck.core.chat.tools import phrasing
from truthdeck.core.chat.tools.arguments import Arguments, Describe, call_of
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.schema import Table

_CHOICES = 6
_REFUSALS = {
    "future": "The tools report what is in the data; they do not forecast.",
    "reason": "The tools report figures; the data does not say why they are so.",
    "advice": "The tools report figures; they do not give advice.",
    "change": "The chat only reads: no tool changes, sends or runs anything.",
    "other": "No tool can answer that: it is not about your tables, truths, commitments or files.",
}


@dataclass(frozen=True)
class Declined:
    status: Literal["clarify", "refused"]
    message: str
    choices: tuple[Choice, ...] = ()
    pending: Query | None = None
    """What is understood so far, where one name is all that is missing."""

    def offering(self, lookups: Iterable[Arguments]) -> "Declined":
        more = (Choice(f"Look in the {call.tool}", call) for call in map(call_of, lookups))
        return replace(self, choices=(*self.choices, *more))


def refused(why: str, tables: Sequence[Table], guess: Query | None = None) -> Declined:
    no_table = " No table is loaded; name a file with --data." * (why == "other" and not tables)
    return Declined("refused", _REFUSALS[why] + no_table, (*_guessed(guess), *examples(tables)))


def examples(tables: Sequence[Table]) -> tuple[Choice, ...]:
    return (Choice("Describe the data", call_of(Describe())),) if tables else ()


def _guessed(guess: Query | None) -> list[Choice]:
    return [offer(guess, lead="The model's guess: ")] if guess else []


def offer(query: Query, *, with_table: bool = False, lead: str = "") -> Choice:
    label = f"{query.table}: " * with_table + phrasing.understood(query)
    return Choice(lead + label, call_of(query))


def unsure(doubt: str, queries: Iterable[Query]) -> Declined:
    offered = list(dict.fromkeys(queries))[:_CHOICES]
    several = len({query.table for query in offered}) > 1
    choices = tuple(offer(query, with_table=several) for query in offered)
    return Declined(
        "clarify", f"Which do you mean? {doubt[0].upper()}{doubt[1:]}.", choices, offered[0]
    )


def unread(question: str, readings: Readings, guess: Query | None = None) -> Declined:
    """Names the words that no argument accounts for. Nothing runs without them unless picked."""
    table, terms = readings.glossary.table, readings.unread
    words = ", ".join(f"“{term.text}”" for term in terms)
    choices = [Choice(each) for term in terms[:1] for each in _respelled(question, term, readings)]
    choices += _guessed(guess)
    if terms and readings.best:
        choices.append(offer(readings.best[0].queries[0], lead=f"Without {words}: "))
    if any(not term.senses for term in terms):
        message = f"Nothing in {table.name} matches {words}, so no figure is given."
        message += _known(terms[0], readings)
    elif any(term.has("period", "shift", "every", "per_unit") for term in terms) and not table.date:
        message = f"{table.name} has no dates, so {words} cannot be applied."
    else:
        message = f"No query accounts for {words or 'all of this'}; try asking it in parts."
    pending = readings.best[0].queries[0] if readings.best and len(terms) == 1 else None
    return Declined("clarify", message, (*choices[-_CHOICES:], *examples([table])), pending)


def _respelled(question: str, term: Term, readings: Readings) -> list[str]:
    alike = [] if term.senses else readings.glossary.labels.alike(term.text)
    return [f'{question[: term.start]}"{value}"{question[term.end :]}' for _, value in alike[:3]]


def _known(term: Term, readings: Readings) -> str:
    """The values of a column that is named beside the unknown word, or else the columns."""
    at = readings.terms.index(term) if term in readings.terms else 0
    for near in readings.terms[max(at - 1, 0) : at + 2]:
        for column in near.senses.get("dimension", ()):
            more = ", …" * (len(column.values) > 2 * _CHOICES)
            return f" {column.name} has: {', '.join(column.values[: 2 * _CHOICES])}{more}."
    return f" Its columns are {', '.join(column.name for column in readings.glossary.columns)}."
