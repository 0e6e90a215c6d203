"""Ask the model what one phrase means. It picks from a list; it never writes a plan."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from truthdeck.core.chat import prompts
from truthdeck.core.chat.linking.glossary import yes_of
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.senses import Cue, Field, More, Number, Operation, Rank
from truthdeck.core.chat.linking.terms import NOTHING, Term
from truthdeck.core.chat.linking.words import split, unspaced
from truthdeck.core.chat.planning.reading import Reading
from truthdeck.core.models.model import Message, Model
from truthdeck.core.tables.schema import Column
from truthdeck.core.text import fold, one_line

SURE = 0.6
"""Below this probability a link is only offered."""
_WORTH_OFFERING = 0.15
_HARMLESS = 0.7
_COLUMNS, _VALUES, _VALUES_OF_ONE, _CHARACTERS = 60, 45, 60, 40
"""Limits that keep a prompt short: the model reads some 15 tokens a second."""
_BEFORE_NOUN = Cue.COUNT | Cue.GLUE | Cue.IN | Cue.PER | Cue.EACH | Cue.ALL | Cue.DISTINCT
_BEFORE_NOUN |= Cue.WHICH | Cue.SHOW | Cue.LIST | Cue.ANY

Weighed = list[tuple[float, Link]]


class Meanings:
    """The questions about one reading's leftover words."""

    def __init__(self, model: Model, question: str, reading: Reading) -> None:
        self._model, self._question, self._reading = model, question, reading
        self._table = reading.table
        usable = (c for c in reading.glossary.columns if not c.doubt)
        self._columns = sorted(usable, key=lambda column: bool(column.origin))[:_COLUMNS]
        self.guesses: list[Link] = []
        """Links that are possible but not sure, for the user to pick."""

    def of(self, term: Term) -> list[Link]:
        """The links that account for the term or for its first word. Empty if there are none."""
        words = split(term.text)
        first = Term(term.start, term.start + words[0].end, words[0].text)
        if adjective := self._adjective(term if term.senses else first):
            return [adjective]
        if linked := self._compound(term) or self._item(term.text):
            return [linked]
        if len(words) > 1 and not unspaced(term.text):
            return self.of(first)
        return [harmless] if (harmless := self._harmless(term)) else []

    def _link(self, phrase: str, **meaning: str) -> Link:
        return replace(Link(self._table.name, phrase, "nothing"), **meaning)  # type: ignore[arg-type]

    def _neighbours(self, term: Term) -> tuple[Term, Term]:
        terms = self._reading.terms
        before = next((t for t in reversed(terms) if t.end <= term.start), NOTHING)
        return before, next((t for t in terms if t.start >= term.end), NOTHING)

    def _best(self, messages: list[Message], options: Mapping[str, Link]) -> Link | None:
        *weights, _ = self._model.weigh(messages, [*options, prompts.NONE])
        ranked = sorted(zip(weights, options.values(), strict=True), key=lambda each: -each[0])
        if ranked and ranked[0][0] >= SURE:
            return ranked[0][1]
        self.guesses += (link for weight, link in ranked if weight >= _WORTH_OFFERING)
        return None

    def _item(self, phrase: str) -> Link | None:
        """A column or a value. For a column with many values, then which of those."""
        options = {
            _short(c.name): self._link(phrase, kind="column", column=c.name) for c in self._columns
        }
        listed = list(self._listed_values())
        for column, value in listed:
            spelled = _short(value if len(value) > 2 else f"{column.name} {value}")
            options.setdefault(
                spelled, self._link(phrase, kind="value", column=column.name, value=value)
            )
        found = self._best(prompts.meaning(list(options), phrase), options)
        column = self._table.column(found.column) if found and found.kind == "column" else None
        is_name = phrase[0].isupper() and not self._question.startswith(phrase)
        if is_name and column and column.values and not yes_of(column):
            return self._value(phrase, [column])  # `Chicago` is a city, but not the column City.
        if found:
            return found
        unlisted = [c for c in self._table.labels if c not in (each for each, _ in listed)]
        few = [c for c in unlisted if 1 < len(c.values) <= _VALUES_OF_ONE and not c.in_digits]
        return self._value(phrase, few) if few and self._stands_as_value(phrase) else None

    def _stands_as_value(self, phrase: str) -> bool:
        term = next((t for t in self._reading.terms if t.text == phrase), None)
        return phrase[0].isupper() or bool(term and self._reading.is_condition(term))

    def _value(self, phrase: str, columns: Sequence[Column]) -> Link | None:
        """Of too many values, those that start with the same letter are tried first."""
        values = [(column, value) for column in columns for value in column.values]
        if len(values) > _VALUES_OF_ONE:
            values.sort(key=lambda each: fold(each[1])[:1] != fold(phrase)[:1])
        options = {
            _short(value): self._link(phrase, kind="value", column=column.name, value=value)
            for column, value in values[:_VALUES_OF_ONE]
        }
        return self._best(prompts.meaning(list(options), phrase), options)

    def _listed_values(self) -> Iterator[tuple[Column, str]]:
        room = _VALUES
        for column in sorted(self._table.labels, key=lambda column: len(column.values)):
            if len(column.values) <= room and not (
                column.in_digits or yes_of(column) or column.date_part
            ):
                room -= len(column.values)
                yield from ((column, value) for value in column.values)

    def _compound(self, term: Term) -> Link | None:
        """`Job title` is one column, though code knows only `job`. `Remote hours` is not Hours."""
        before, after = self._neighbours(term)
        for near in (before, after):
            field = near.get(Field)
            if field and not near.has(Cue.ROWS, Named) and not _is_verb(term.text):
                phrase = self._question[min(near.start, term.start) : max(near.end, term.end)]
                found = self._item(phrase)
                same = found and (found.column,) == tuple(c.name for c in field.columns)
                if found and found.kind == "column" and (near is before or not same):
                    return (
                        found
                        if near is after or not (field.exact and same and near.plural)
                        else None
                    )
        return None

    def _adjective(self, term: Term) -> Link | None:
        before, after = self._neighbours(term)
        phrase = term.text
        if not term.senses and before.text.lower() in (
            "most",
            "least",
            "more",
            "less",
            "best",
            "highest",
            "lowest",
        ):
            if not (term.plural or _is_verb(phrase) and before.has(More)):
                phrase = self._question[before.start : term.end]
        compares = phrase.endswith("er") and (
            after.has(Cue.THAN) or before.has(Cue.COPULA | Cue.HOW_MUCH)
        )
        if not (term.has(Rank, More) or phrase.endswith("est") or compares or phrase != term.text):
            return None
        columns = [
            c for c in self._columns if c.role in ("measure", "rate") or c.dated or c.date_part
        ]
        options = {
            f"{order} {_short(c.name)}": self._link(phrase, kind=order, column=c.name)
            for c in columns
            for order in ("highest", "lowest")
        }
        return self._best(prompts.adjective([_short(c.name) for c in columns], phrase), options)

    def _harmless(self, term: Term) -> Link | None:
        """A noun for the rows, or a verb that holds for all of them."""
        before, after = self._neighbours(term)
        modifies = after.has(Cue.ROWS, Field) and not after.has(Cue.VERB | Cue.IN)
        as_noun = before is NOTHING or before.has(_BEFORE_NOUN, Rank, More, Number, Operation)
        as_noun = as_noun or (before.has(Named) and (term.plural or after.has(Cue.ROWS)))
        if term.text[0].isupper() and term.start and not self._question.istitle():
            return None
        if (as_noun or term.plural) and not _is_verb(term.text):
            names = [_short(column.name) for column in self._columns[:12]]
            asked = prompts.rows(_short(self._table.name), names, term.text)
            if self._model.weigh(asked, ["yes", "no"])[0] >= _HARMLESS:
                return self._link(term.text, kind="rows")
        if as_noun and (modifies or not before.has(Cue.WHICH | Cue.TO)):
            return None
        marked = f"{self._question[: term.start]}[{term.text}]{self._question[term.end :]}"
        general, _ = self._model.weigh(prompts.verb(marked), ["general", "special"])
        return self._link(term.text) if general >= _HARMLESS else None


def _is_verb(word: str) -> bool:
    return word.endswith(("ed", "ing")) and " " not in word


def _short(text: str) -> str:
    return one_line(text)[:_CHARACTERS]
