"""Have the model draft a SELECT for a question that no typed plan holds, and check the draft."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from sqlglot import exp

from truthdeck.core.chat import prompts
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import Field, Number, Quoted
from truthdeck.core.chat.linking.terms import senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.vocabulary import language
from truthdeck.core.chat.linking.words import split
from truthdeck.core.chat.planning.read_question import Reading
from truthdeck.core.errors import TruthdeckError
from truthdeck.core.models.model import Model
from truthdeck.core.tables.catalog import Tables
from truthdeck.core.tables.database import literal
from truthdeck.core.tables.query.parts import Filter, describe, filters_in
from truthdeck.core.tables.schema import Table
from truthdeck.core.tables.sql.parse import DIALECT, Select, parse_select, quoted
from truthdeck.core.tables.sql.run import run_select
from truthdeck.core.text import fold, one_line

_MOST_TABLES = 4
_REPLY_TOKENS = 160
_USUAL_NUMBERS = {"0", "1", "2", "100"}
"""`LIMIT 1`, `> 0`, rounding and percentages need no number in the question."""
_DATE_WORDS = {"day", "week", "month", "quarter", "year", "y-%m", "y"}


def draft_sql(
    model: Model, question: str, found: Sequence[Reading], tables: Tables
) -> Select | None:
    """A draft that runs, and has every name, period and number of the question and no other."""
    readings = _relevant(found)
    schema = [_schema(reading.table, [r.table for r in readings]) for reading in readings]
    hints = list(dict.fromkeys(hint for reading in readings for hint in _hints(reading)))
    reply = model.generate(prompts.drafting(schema, hints, question), max_tokens=_REPLY_TOKENS)
    try:
        select = parse_select(reply.strip("` \n").removeprefix("sql").partition("```")[0], tables)
        if not is_faithful(select, question, [r for r in readings if r.table in select.tables]):
            return None
        run_select(select.tree.sql(DIALECT), tables)
    except TruthdeckError:
        return None
    return select


def _relevant(found: Sequence[Reading]) -> list[Reading]:
    """The tables that the question names, and those that join them."""
    named = sorted((each for each in found if each.ties), key=lambda each: -each.ties)
    names = {each.table.name for each in named[:2]}
    joining = [r for r in found if len(names & {link.table for link in r.table.links}) > 1]
    chosen = {r.table.name: r for r in (*named[:2], *joining, *named[2:], found[0])}
    return sorted(list(chosen.values())[:_MOST_TABLES], key=lambda each: each.table.name)


def _schema(table: Table, offered: Sequence[Table]) -> str:
    names = {each.name for each in offered}
    keys = {link.column: link for link in table.links if link.table in names}
    columns = []
    for column in table.columns:
        if column.role in ("duplicate", "empty") or (
            column.origin and column.origin.table in names
        ):
            continue
        kind = " DATE" if column.dated else " DOUBLE" if column.numeric else ""
        link = keys.get(column.name)
        refers = f" REFERENCES {quoted(link.table)}({quoted(link.key)})" if link else ""
        columns.append(quoted(column.name) + kind + refers)
    return one_line(f"{quoted(table.name)}({', '.join(columns)})")


def _hints(reading: Reading) -> Iterator[str]:
    """What code has worked out, so that the model need not guess values or dates."""
    for term in reading.terms:
        for each in filters_in(term[Named].options[:1]) if term.has(Named) else ():
            if each.op == "is" and not reading.table.column(str(each.column)).origin:
                value = literal(describe(each.values[0]))
                yield one_line(f"{term.text}: {quoted(str(each.column))} = {value}")
        if (span := term.get(Span)) and (dates := reading.table.date):
            ends = ((">=", span.period.start), ("<", span.period.end and span.end + timedelta(1)))
            tests = (f"{quoted(dates.name)} {op} '{day}'" for op, day in ends if day)
            yield f"{term.text}: {' AND '.join(tests)}"
    yield from (
        f"{link.phrase}: {quoted(link.column)}" for link in reading.links if link.kind == "column"
    )


def is_faithful(select: Select, question: str, readings: Sequence[Reading]) -> bool:
    written = {_constant(each.name) for each in select.tree.find_all(exp.Literal)}
    terms = [term for reading in readings for term in reading.terms]
    # Each set holds the ways to write one thing that the question names.
    needed = [{_constant(text)} for text in senses_of(terms, Quoted)]
    needed += (_spellings(span) for span in senses_of(terms, Span))
    for named in senses_of(terms, Named):
        filters: list[Filter] = list(filters_in(named.options))
        needed += [values] if (values := {_constant(v) for f in filters for v in f.values}) else []
    dated = [term for term in terms if term.has(Span, Named)]
    for word in split(question):
        numbers = [s for s in language("en").senses((word.key,)) if isinstance(s, Number)]
        inside = any(term.start <= word.start < term.end for term in dated)
        if (word.key[0].isdigit() or numbers) and not inside and word.key != "one":
            needed.append({_constant(numbers[0] if numbers else word.key.replace(",", ""))})
    used = {fold(each.name) for each in select.tree.find_all(exp.Column)}
    phrases = {term.start for term in terms if term.has(Field) and term[Field].exact}
    kept = {
        term.start
        for term in terms
        if not term.has(Field) or term.has(Named) or _names_any(term.senses, used)
    }
    others = written.difference(*needed) - _USUAL_NUMBERS - _DATE_WORDS
    return (
        bool(readings) and all(written & each for each in needed) and not others and phrases <= kept
    )


def _names_any(senses: Sequence[object], used: set[str]) -> bool:
    columns = (column for sense in senses if isinstance(sense, Field) for column in sense.columns)
    names = {fold(name) for c in columns for name in (c.name, c.origin.column if c.origin else "")}
    return Cue.ROWS in senses or bool(names & used)


def _constant(value: str | float) -> str:
    try:
        return describe(float(value))
    except ValueError:
        return fold(str(value)).strip("%")


def _spellings(span: Span) -> set[str]:
    start, end = span.period.start, span.period.end
    days = [day for day in (start, end, end and end + timedelta(1)) if day]
    years = {str(day.year) for day in (*days, start and start - timedelta(1)) if day}
    return {str(day) for day in days} | (years if not span.closed or span.months == 12 else set())
