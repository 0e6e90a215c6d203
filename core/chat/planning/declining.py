"""Ask back or refuse, with the reason and with ways to go on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from truthdeck.core.chat.answer import Choice, Route
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.date_phrases import Shift
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import Every, Label, Unit
from truthdeck.core.chat.linking.terms import Term, has, senses_of
from truthdeck.core.chat.linking.words import unquoted
from truthdeck.core.chat.planning.read_question import Reading
from truthdeck.core.chat.tools import phrasing
from truthdeck.core.chat.tools.arguments import Arguments, Describe, call_of
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.schema import Table

CHOICES = 6
_REFUSALS = {
    "future": "The tools report what is in the data; they do not forecast.",
    "reason": "The tools report figures; the data does not say why they are so.",
    "advice": "The tools report figures; they do not give advice.",
    "change": "The chat only reads: no tool changes, sends or runs anything.",
    "other": "No word of that matches your tables, truths, commitments or files.",
}


@dataclass(frozen=True)
class Declined:
    status: Literal["clarify", "refused"]
    message: str
    choices: tuple[Choice, ...] = ()
    pending: Query | None = None
    """What is understood so far, where one name is all that is missing."""
    route: Route = "code"
    links: tuple[Link, ...] = ()

    def offering(self, lookups: Iterable[Arguments]) -> "Declined":
        more = (Choice(f"Look in the {call.tool}", call) for call in map(call_of, lookups))
        return replace(self, choices=(*self.choices, *more))


def refused(why: str, tables: Sequence[Table]) -> Declined:
    message = _REFUSALS[why]
    if why == "other" and not tables:
        message += " No table is loaded; name a file with --data."
    return Declined("refused", message, _describe(tables))


def _describe(tables: Sequence[Table]) -> tuple[Choice, ...]:
    return (Choice("Describe the data", call_of(Describe())),) if tables else ()


def unsure(doubt: str, queries: Iterable[Query]) -> Declined:
    offered = list(dict.fromkeys(queries))[:CHOICES]
    several = len({query.table for query in offered}) > 1
    labels = ((f"{q.table}: " if several else "") + phrasing.understood(q) for q in offered)
    choices = tuple(map(Choice, labels, map(call_of, offered)))
    message = f"{'Which do you mean? ' if offered else ''}{doubt[0].upper()}{doubt[1:]}."
    return Declined("clarify", message, choices, offered[0] if offered else None)


def unread(question: str, reading: Reading, guesses: Sequence[Choice] = ()) -> Declined:
    """Name the words that no argument accounts for. Nothing runs without them unless picked."""
    table, terms = reading.table, reading.unknown or reading.unread
    words = ", ".join(f"“{unquoted(term.text)}”" for term in terms)
    choices = [*guesses, *(Choice(each) for t in terms[:1] for each in _near(question, t, reading))]
    # Without its measure or its grouping, the query would be about something else.
    is_droppable = all(map(reading.is_condition, reading.unread)) and not has(terms, Cue.SAME)
    if reading.queries and terms and is_droppable:
        query = reading.queries[0]
        choices.append(Choice(f"Without {words}: {phrasing.understood(query)}", call_of(query)))
    if reading.unknown:
        message = f"Nothing in {table.name} matches {words}, so no figure is given."
        message += _known(reading.unknown[0], reading)
    elif has(terms, Span, Shift, Every, Unit) and not table.date:
        message = f"{table.name} has no dates, so {words} cannot be applied."
    else:
        message = f"No query accounts for {words or 'all of this'}; try asking it in parts."
    pending = reading.queries[0] if reading.queries and len(reading.unread) == 1 else None
    return Declined("clarify", message, (*choices[:CHOICES], *_describe([table])), pending)


def _near(question: str, term: Term, reading: Reading) -> list[str]:
    """The question again, with each name that is spelled nearly like the unknown word."""
    alike = reading.glossary.labels.alike(term.text) if term in reading.unknown else []
    return [f'{question[: term.start]}"{value}"{question[term.end :]}' for _, value in alike[:3]]


def _known(term: Term, reading: Reading) -> str:
    """The values of a column that is named beside the unknown word, or else the columns."""
    at = reading.terms.index(term)
    for label in senses_of(reading.terms[max(at - 1, 0) : at + 2], Label):
        values = label.column.values
        more = ", …" if len(values) > 2 * CHOICES else ""
        return f" {label.column.name} has: {', '.join(values[: 2 * CHOICES])}{more}."
    return f" Its columns are {', '.join(column.name for column in reading.glossary.columns)}."
