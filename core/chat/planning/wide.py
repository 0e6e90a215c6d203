"""The wide route: where linking finds little, the model plans whole queries, one after another.

Its plan is then held against the question, so that it too can drop no word unnoticed.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from truthdeck.core.chat import prompts
from truthdeck.core.chat.answer import Result
from truthdeck.core.chat.linking.dates import read_periods
from truthdeck.core.chat.linking.link import link
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.planning.offer import Offer, exactly, one_of
from truthdeck.core.chat.planning.readings import Readings
from truthdeck.core.chat.planning.timing import as_argument
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.models.model import Message, Model, UnusableReply
from truthdeck.core.tables.query.plan import Filter, Query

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


def is_faithful(made: Plan, readings: Readings) -> bool:
    """Whether the plan accounts for the question's words, and adds no condition of its own."""
    grounds = {*(made.words or {}).values(), *(each.column for each in readings.filters)}
    for query in made.queries:
        compares = readings.says("test", "flow")
        if any(
            f.column not in grounds for f in query.filters if f.op.startswith("is") or not compares
        ):
            return False
        grounds.update(query.group_by, filter(None, [query.column]))  # For the next to filter by.
    return all(_is_kept(term, made, readings) for term in readings.terms)


def _is_kept(term: Term, made: Plan, readings: Readings) -> bool:
    filters = [each for query in made.queries for each in query.filters]
    grouped = {name for query in made.queries for name in query.group_by}
    if term.has("names"):
        return all(_is_applied(named, filters) for named in term.senses["names"].each)
    if term.has("period"):
        periods = [each for query in made.queries for each in (query.period, query.against)]
        return as_argument(term.senses["period"]) in periods
    if term.has("test"):
        applied = {(each.op, value) for each in filters for value in each.values}
        return applied.issuperset(term.senses["test"].bounds)
    if term.has("groups"):
        return all(any(c.name in grouped for c in each) for each in term.senses["groups"])
    if term.senses:
        return not term.has("weekdays", "dates", "clock_time")
    meant = (made.words or {}).get(term.text)
    if meant in {*grouped, *(each.column for each in filters)}:
        return True
    # Saying that `from home` stands for the measure would drop it as surely as calling it filler.
    lacks_measure = not readings.says("measure", "hint")
    if meant is not None and meant in {query.column for query in made.queries}:
        return lacks_measure or readings.foreign or not readings.is_condition(term)
    return meant == _FILLER and not readings.is_condition(term)


def _is_applied(named: Named, filters: Sequence[Filter]) -> bool:
    return any(
        (each.column, each.op == "is_not") == (option.column, named.negated)
        and set(option.values) <= set(each.values)
        for option in named.options
        for each in filters
    )
