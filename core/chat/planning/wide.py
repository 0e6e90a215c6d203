"""The wide route: where linking finds little, the model plans whole queries, one after another.

Its plan is then held against the question, so that it too can drop no word unnoticed.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from truthdeck.core.chat import prompts
from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.linking.dates import read_periods
from truthdeck.core.chat.linking.link import link
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.offer import Offer, exactly, one_of
from truthdeck.core.chat.planning.readings import Readings
from truthdeck.core.chat.planning.timing import as_argument
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.models.model import Message, Model, UnusableReply
from truthdeck.core.tables.query import Query

_STEPS = 4
_TABLES = 4
_REPLY_TOKENS = 256
_FILLER, _NOTHING = "filler", "none"


@dataclass(frozen=True)
class Plan:
    queries: tuple[Query, ...] = ()
    words: Mapping[str, str] | None = None
    """The column that the model takes each unlinked word for."""
    verdict: str = "done"
    """Or `clarify`, or `refuse`."""

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(
            f"the model took “{word}” as {'changing nothing' if meant == _FILLER else meant}"
            for word, meant in (self.words or {}).items()
        )


def plan(
    model: Model, question: str, found: Sequence[Readings], attempt: Callable[[Query], Result]
) -> Plan:
    """A capable model reasons, sees each result and may go on. Any other makes one query."""
    found = found[:_TABLES]
    unknown = [term.text for term in found[0].unread if not term.senses]
    tables = "\n".join(str(Offer(readings)) for readings in found)
    messages = prompts.planning(tables, found[0].calendar.today, question, unknown)
    made, results = Plan(), list[Result]()
    for _ in range(_STEPS if model.traits.capable else 1):
        schema = _schema([Offer(each, results) for each in found], [] if results else unknown)
        try:
            reply = model.generate(
                messages, schema=schema, max_tokens=_REPLY_TOKENS, think=model.traits.reasons
            )
            step = json.loads(reply, strict=False)
            if step["step"] != "query":
                return replace(made, verdict=step["step"])
            query = _query(step["query"], found)
        except (UnusableReply, ValidationError, LookupError, TypeError, ValueError):
            return Plan(verdict="clarify")
        if query in made.queries:
            return made
        try:
            results.append(attempt(query))
        except TruthdeckError:
            return Plan(verdict="clarify")
        made = Plan((*made.queries, query), made.words or step.get("words"))
        messages += Message("assistant", reply), prompts.outcome(results[-1].sentence)
    return replace(made, verdict="clarify") if model.traits.capable else made


def _schema(offers: Sequence[Offer], unknown: Sequence[str]) -> dict[str, Any]:
    meant = one_of([*(c.name for offer in offers for c in offer.columns), _FILLER, _NOTHING])
    words = {"words": exactly(**dict.fromkeys(unknown, meant))} if unknown else {}
    query = {"anyOf": [offer.schema() for offer in offers]}
    endings = ["clarify", "refuse", *["done"] * bool(offers[0].results)]
    return {
        "anyOf": [
            exactly(step=one_of(["query"]), **words, query=query),
            exactly(step=one_of(endings)),
        ]
    }


def _query(given: dict[str, Any], found: Sequence[Readings]) -> Query:
    """The model names a period, and code works out its days."""
    calendar = {each.glossary.table.name: each.calendar for each in found}[given["table"]]
    period = None
    for name in filter(given.get, ("period", "against")):
        (term,) = read_periods(given[name], link(given[name]), calendar)
        now = period or calendar.relative("month", 0)
        period = term.senses.get("period") or term.senses["shift"].of(now, calendar)
        given = {**given, name: as_argument(period)}
    return Query.model_validate(given)


def dropped(made: Plan, readings: Readings) -> list[Term]:
    """The question's names, periods, thresholds and unknown words that no query accounts for."""
    filters = [each for query in made.queries for each in query.filters]
    periods = [each for query in made.queries for each in (query.period, query.against)]
    used = {name for query in made.queries for name in _columns(query)}
    grouped = {name for query in made.queries for name in query.group_by}

    def kept(term: Term) -> bool:
        if term.has("names"):
            return all(
                any(
                    o.column == f.column
                    and set(o.values) & set(f.values)
                    and named.negated == (f.op == "is_not")
                    for o in named.options
                    for f in filters
                )
                or not grouped.isdisjoint(named.columns)
                and len(term.senses["names"].each) > 1
                for named in term.senses["names"].each
            )
        if term.has("period"):
            return as_argument(term.senses["period"]) in periods
        if term.has("test"):
            return all(
                any(f.op == op and value in f.values for f in filters)
                for op, value in term.senses["test"].bounds
            )
        if term.has("weekdays", "dates"):
            return False
        if term.has("groups"):
            return all(any(c.name in grouped for c in each) for each in term.senses["groups"])
        if term.senses or term not in readings.unread:
            return True
        meant = (made.words or {}).get(term.text)
        return meant in used or (meant == _FILLER and not readings.is_condition(term))

    return [term for term in readings.terms if not kept(term)]


def _columns(query: Query) -> Iterator[str | None]:
    yield from (query.column, *query.group_by, *(each.column for each in query.filters))
