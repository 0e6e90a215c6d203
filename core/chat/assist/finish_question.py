"""Finish a question that code could not read whole: link its words, or else draft SQL."""

from dataclasses import replace

from truthdeck.core.chat import prompts
from truthdeck.core.chat.answer import Choice
from truthdeck.core.chat.assist.drafting import draft_sql
from truthdeck.core.chat.assist.meanings import Meanings
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import Quoted, Unit
from truthdeck.core.chat.linking.terms import Term, senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.vocabulary import detect, is_english
from truthdeck.core.chat.linking.words import keys, normalised
from truthdeck.core.chat.planning import declining
from truthdeck.core.chat.planning.declining import Declined
from truthdeck.core.chat.planning.planner import Planned, Planner, decline
from truthdeck.core.chat.planning.read_question import Reading
from truthdeck.core.chat.planning.several_calls import several_calls
from truthdeck.core.chat.tools import phrasing
from truthdeck.core.chat.tools.arguments import Sql, call_of
from truthdeck.core.models.model import Model, UnusableReply
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.sql.in_words import in_words
from truthdeck.core.tables.sql.parse import DIALECT

_MOST_LINKS = 6
_NEVER_RELINKED = Cue.NOT | Cue.OR | Cue.EXCEPT | Cue.THAN | Cue.VERSUS | Cue.SHARE | Cue.COUNT
_NEVER_RELINKED |= Cue.PER | Cue.LAST | Cue.AFTER | Cue.BEFORE
_NO_PROBABILITIES = "this server gives no probabilities, so its doubt about a word is not seen"


def with_model(
    planner: Planner, model: Model, question: str, found: list[Reading], earlier: Query | None
) -> Planned | Declined:
    try:
        unknown = found[0].unknown
        if not unknown or is_english(keys(question)) or planner.translated:
            return _linked(planner, model, question, found, earlier)
        # Where code has a lexicon, a word or two are linked more safely than all is translated.
        if (
            detect(keys(question)).code != "en"
            and len(unknown) <= 2
            and all(" " not in t.text for t in unknown)
        ):
            plan = _linked(planner, model, question, found, earlier)
            if isinstance(plan, Planned):
                return plan
        return _translated(planner, model, question, found[0], earlier)
    except UnusableReply:
        return decline(question, found[0], planner.sources.tables().tables)


def _translated(
    planner: Planner, model: Model, question: str, reading: Reading, earlier: Query | None
) -> Planned | Declined:
    """The model sees no table here, so it cannot bend the question to fit one."""
    marked = question
    for term in reversed(reading.terms):
        is_name = term.has(Named) and (len(term.text) > 3 or not term.text.islower())
        if is_name and not term.has(Quoted) and not term[Named].loose:
            marked = f'{marked[: term.start]}"{term.text}"{marked[term.end :]}'
    reply = model.generate(prompts.translation(marked), max_tokens=20 + len(question))
    english = normalised(reply.partition("\n")[0])
    plan = replace(planner, translated=True).plan(english, earlier) if english else None
    periods = {span.period for span in senses_of(reading.terms, Span) if span.months == 1}
    kept = {
        span.period
        for span in senses_of(planner.read_on(reading.table, english, None, ()).terms, Span)
    }
    if detect(keys(question)).code != "en" and not periods <= kept:
        plan = None  # It has mistaken a month that code knows.
    if isinstance(plan, Planned) and _numbers(english) >= _numbers(question):
        return replace(plan, notes=(f"read as “{english}”", *plan.notes), route="model")
    if isinstance(plan, Declined):
        return replace(plan, message=f"Read as “{english}”. {plan.message}", route="model")
    return decline(question, reading, planner.sources.tables().tables)


def _numbers(text: str) -> set[str]:
    """Those that must survive a translation. Smaller ones may become a month or a word."""
    digits = ("".join(filter(str.isdigit, key)) for key in keys(text))
    return {number for number in digits if number and int(number[:18]) > 12}


def _linked(
    planner: Planner, model: Model, question: str, found: list[Reading], earlier: Query | None
) -> Planned | Declined:
    reading, links = found[0], list[Link]()
    guesses: list[Link] = []
    for guess in reading.guesses[:_MOST_LINKS]:
        if (linked := Meanings(model, question, reading).in_place_of(guess)) is not None:
            links.append(linked)
            reading = planner.read_on(reading.table, question, earlier, links)
    if not links and reading.complete and planner.narrow:
        return planner.settled(question, found, earlier)
    while len(links) < _MOST_LINKS and (term := _next_phrase(reading, found, links)):
        meanings = Meanings(model, question, reading)
        linked = meanings.of(term)
        if not linked:
            guesses = meanings.guesses
            break
        links.append(linked)
        reading = planner.read_on(reading.table, question, earlier, links)
    if reading.complete and planner.narrow:
        plan = planner.settled(question, [reading], earlier)
        if isinstance(plan, Planned) and not model.traits.gives_probabilities:
            plan = replace(plan, notes=(*plan.notes, _NO_PROBABILITIES))
        return replace(plan, route="model", links=reading.links)
    if planner.narrow and links and (calls := several_calls(planner, question, reading, earlier)):
        return replace(calls, route="model")
    found = [reading, *found[1:]]
    is_linked = not any(_unknown_everywhere(term, found) for term in reading.unknown)
    if is_linked and (drafted := _drafted(planner, model, question, found)):
        return replace(drafted, links=reading.links)
    tables = planner.sources.tables().tables
    each = (planner.read_on(reading.table, question, earlier, [*links, one]) for one in guesses)
    offers = [
        Choice(
            f"Take “{g.phrase}” as {g.meaning}: {phrasing.understood(r.queries[0])}",
            call_of(r.queries[0]),
        )
        for g, r in zip(guesses, each, strict=True)
        if r.complete and not r.doubt
    ]
    declined = (
        declining.unread(question, reading, offers)
        if offers
        else decline(question, reading, tables)
    )
    return replace(declined, route="model", links=reading.links)


def _next_phrase(reading: Reading, found: list[Reading], links: list[Link]) -> Term | None:
    """Unknown words first. A known word that no plan could use may have another meaning too."""
    asked = {link.phrase for link in links}
    unknown = [
        term
        for term in reading.unknown
        if _unknown_everywhere(term, found) or not term.text.istitle()
    ]
    misread = [
        t
        for t in reading.unread
        if t.text.isalpha() and not t.has(_NEVER_RELINKED | Cue.VERB | Cue.FILLER, Named, Unit)
    ]
    terms = unknown or ([] if reading.unknown else misread)
    return next((term for term in terms if term.text not in asked), None)


def _unknown_everywhere(term: Term, found: list[Reading]) -> bool:
    """A phrase that another table knows calls for a join, and not for a synonym."""
    return all(
        any(own.start < term.end and term.start < own.end for own in reading.unknown)
        for reading in found[1:]
    )


def _drafted(
    planner: Planner, model: Model, question: str, found: list[Reading]
) -> Planned | Declined | None:
    if not any(reading.ties for reading in found):
        return None
    select = draft_sql(model, question, found, planner.sources.tables())
    if select is None:
        return None
    call, reading = Sql(select=select.tree.sql(DIALECT)), in_words(select.tree)
    if planner.trust_sql:
        return Planned((call,), (f"the model drafted this SQL: {reading}",), "sql")
    message = "The model drafted SQL for this. A draft can be wrong, so check it before you run it."
    return Declined(
        "clarify", message, (Choice(f"Run the draft: {reading}", call_of(call)),), route="sql"
    )
