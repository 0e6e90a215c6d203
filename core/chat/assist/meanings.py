"""Ask the model what one phrase means. It picks from a list; it never writes a plan.

A 3B model judges words well and whole questions badly, so it is shown the phrase alone.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from truthdeck.core.chat import prompts
from truthdeck.core.chat.assist.places import Place, Surroundings
from truthdeck.core.chat.linking.clauses import Test
from truthdeck.core.chat.linking.columns import yes_of
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.links import Link, LinkKind
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.senses import Field, Hint, Label, Measure, More, Operation, Rank
from truthdeck.core.chat.linking.terms import Term, is_exact, senses_of
from truthdeck.core.chat.linking.words import split, unspaced
from truthdeck.core.chat.planning.reading import Reading, is_unknown
from truthdeck.core.models.model import Message, Model
from truthdeck.core.tables.schema import Column
from truthdeck.core.text import fold, one_line

# Probabilities, chosen on phrases from ten public tables.
_SURE, _SURE_OF_ADJECTIVE = 0.65, 0.4
_WORTH_CHECKING = 0.35
_WORTH_OFFERING = 0.15
_CONFIRMS, _CONFIRMS_VALUE, _CONFIRMS_ADJECTIVE = 0.7, 0.9, 0.3
_NAMES_ROWS, _NEUTRAL, _NOUN = 0.75, 0.2, 0.8

_FEW_VALUES = 12
_OPERATIONS = ("sum", "average", "median")

# Limits that keep a prompt short: the model reads some 15 tokens a second.
_COLUMNS, _VALUES, _VALUES_OF_ONE, _CHARACTERS = 60, 45, 60, 40


class Meanings:
    """The questions about one reading's leftover words."""

    def __init__(self, model: Model, question: str, reading: Reading) -> None:
        self._model, self._question, self._reading = model, question, reading
        self._table = reading.table
        usable = (column for column in reading.glossary.columns if not column.doubt)
        self._columns = sorted(usable, key=lambda column: bool(column.origin))[:_COLUMNS]
        self.guesses: list[Link] = []
        """Links that are possible but not sure, for the user to pick."""

    def of(self, term: Term) -> Link | None:
        """The link that accounts for the term, or for its first or last word."""
        words = [] if unspaced(term.text) else split(term.text)
        parts = [Term(term.start + w.start, term.start + w.end, w.text) for w in words]
        if len(parts) < 2 or term.senses:
            return self._one_word(self._around(term))
        if self._around(parts[0]).adjective:
            return self._adjective(self._around(parts[0]))
        around = self._around(term)
        if whole := self._among_named(term.text) or self._item(term.text, around.place):
            return whole
        return None if around.is_name and parts[-1].text[0].isupper() else self._split(parts)

    def in_place_of(self, guess: Term) -> Link | None:
        """A better meaning than the one that code guessed from the spelling, if there is one."""
        if guess.has(Rank):
            return self._direction(
                guess.text, [self._table.column(str(self._reading.queries[0].column))]
            )
        around = self._around(guess.meaning())
        is_head = around.place in (Place.NOUN, Place.OBJECT, Place.COLUMN) or guess.plural
        if is_head and not around.is_name and (rows := self._rows(guess.text)):
            return rows
        if guess.has(Named) and around.place is Place.VERB:
            return None
        found = self._item(guess.text, Place.VALUE if around.is_name else around.place)
        own = (
            {column.name for column in guess[Field].columns}
            if guess.has(Field)
            else guess[Named].columns
        )
        is_same = found and found.column in own and (found.kind == "value" or guess.has(Field))
        return None if is_same else found

    def _split(self, parts: list[Term]) -> Link | None:
        return self._one_word(replace(self._around(parts[0]), after=parts[1]))

    def _around(self, term: Term) -> Surroundings:
        return Surroundings.of(term, self._reading, self._question)

    def _one_word(self, around: Surroundings) -> Link | None:
        phrase, place = around.term.text, around.place
        if around.adjective and not (phrase.endswith("er") and not around.after.has(Cue.THAN)):
            return self._adjective(around)
        if not is_unknown(around.term):  # A word of the lexicon is never dropped.
            found = self._item(phrase, Place.COLUMN if place is Place.VERB else place)
            return found if found and self._confirms(found, _CONFIRMS_VALUE) else None
        if around.is_whole:
            return self._link(phrase, "nothing")
        if around.before.text.lower() == "how":  # `How long`.
            return self._item(self._question[around.before.start : around.term.end], Place.FIGURE)
        if linked := self._adjective(around) or self._among_named(phrase) or self._compound(around):
            return linked
        if place is Place.VERB:
            return self._verb(around)
        may_be_rows = not (around.is_name or around.before.has(Cue.DISTINCT)) and (
            place is not Place.VALUE or around.after.has(Cue.ROWS)
        )
        rows_first = (
            may_be_rows
            and place in (Place.NOUN, Place.OBJECT)
            and not around.before.has(Cue.ON)
            and not self._reading.says(Cue.ROWS)
        )
        item = self._item(phrase, place)
        if not item and place is Place.VALUE and around.after.has(Measure) and not around.is_name:
            item = self._operation(phrase)
        # `Birds` fits the label Species, and yet `how many birds` counts rows.
        is_label = item and item.column and not self._table.column(item.column).numeric
        if is_label and item and item.kind == "column" and not around.lead.has(Cue.COUNT):
            is_label = self._reading.glossary.holds_names(self._table.column(item.column))
        rows = (
            self._rows(phrase, place)
            if may_be_rows and (not item or (is_label and rows_first))
            else None
        )
        return rows or item

    def _link(self, phrase: str, kind: LinkKind, column: str = "", value: str = "") -> Link:
        return Link(self._table.name, phrase, kind, column, value)

    def _item(self, phrase: str, place: Place) -> Link | None:
        """A column or a value. For a column that stands where a value would, then which value."""
        items = {_short(c.name): self._link(phrase, "column", c.name) for c in self._columns}
        listed = list(self._listed_values())
        for label, value in listed:
            spelled = _short(value if len(value) > 2 else f"{label.name} {value}")
            items.setdefault(spelled, self._link(phrase, "value", label.name, value))
        asked = prompts.meaning(list(items), phrase)
        fitting = {text: link for text, link in items.items() if self._fits(link, place)}
        found = self._best(asked, fitting)
        column = self._table.column(found.column) if found and found.kind == "column" else None
        if (
            column
            and place in (Place.VALUE, Place.OBJECT)
            and column.values
            and not column.numeric
            and self._is_no_column(phrase, place)
            and not yes_of(column)
        ):
            return self._value(phrase, [column])  # `Chicago` is a city, but not the column City.
        unlisted = [c for c in self._table.labels if all(c is not own for own, _ in listed)]
        few = [c for c in unlisted if 1 < len(c.values) <= _VALUES_OF_ONE and not c.in_digits]
        if not found and few and place in (Place.VALUE, Place.OBJECT):
            return self._value(phrase, few)
        return found

    def _is_no_column(self, phrase: str, place: Place) -> bool:
        """`On clothing` names a value of a column, and `of shops` the column."""
        return place is Place.VALUE or not phrase.endswith("s")

    def _fits(self, link: Link, place: Place) -> bool:
        column = self._table.column(link.column)
        if place in (Place.FIGURE, Place.COLUMN):
            is_figure = column.type not in ("text", "list")
            return link.kind == "column" and (is_figure or place is Place.COLUMN)
        return place is not Place.VALUE or not column.numeric or yes_of(column) is not None

    def _best(
        self, asked: list[Message], options: Mapping[str, Link], sure: float = _SURE
    ) -> Link | None:
        """The model's choice if it is sure, or if it confirms its second thought."""
        if not options:
            return None
        *weights, none = self._model.weigh(asked, [*options, prompts.NONE])
        weight, link = max(zip(weights, options.values(), strict=True), key=lambda each: each[0])
        if weight >= sure:
            return link if link.kind != "value" or self._confirms(link, _CONFIRMS) else None
        values = {text: each for text, each in options.items() if each.kind == "value"}
        if none > 1 - _WORTH_OFFERING and values:  # It says `none` too readily of values.
            weights = self._model.weigh(asked, list(options))
            share, link = max(zip(weights, options.values(), strict=True), key=lambda e: e[0])
        else:
            share = weight / max(1 - none, 1e-9)
        checked = link.kind == "value" or (link.kind == "column" and none <= _WORTH_CHECKING)
        if (
            checked
            and share >= 0.5
            and self._confirms(link, _CONFIRMS_VALUE if link.value else _CONFIRMS)
        ):
            return link
        self.guesses += [link] if weight >= _WORTH_OFFERING else []
        return None

    def _confirms(self, link: Link, needed: float) -> bool:
        item = _short(link.column) + (f": {_short(link.value)}" if link.value else "")
        yes, _ = self._model.weigh(prompts.pair(link.phrase, item), ["yes", "no"])
        return yes >= needed

    def _value(self, phrase: str, columns: Sequence[Column]) -> Link | None:
        """Of too many values, those that start with the same letter are tried first."""
        values = [(column, value) for column in columns for value in column.values]
        if len(values) > _VALUES_OF_ONE:
            values.sort(key=lambda each: fold(each[1])[:1] != fold(phrase)[:1])
        options = {
            _short(value): self._link(phrase, "value", column.name, value)
            for column, value in values[:_VALUES_OF_ONE]
        }
        return self._best(prompts.meaning(list(options), phrase), options)

    def _listed_values(self) -> Iterator[tuple[Column, str]]:
        room = _VALUES
        for column in sorted(self._table.labels, key=lambda column: len(column.values)):
            is_plain = column.in_digits or yes_of(column) or column.date_part
            if len(column.values) <= room and not is_plain:
                room -= len(column.values)
                yield from ((column, value) for value in column.values)

    def _compound(self, around: Surroundings) -> Link | None:
        """`Job title` is one column, though code knows only `job`. `Remote hours` is not Hours."""
        term = around.term
        for near in (around.before, around.after):
            is_head = near is around.before
            if not near.has(Field) or near.has(Cue.ROWS, Named, Operation) or around.is_name:
                continue
            columns = [c for s in near.senses if isinstance(s, Field) for c in s.columns]
            few = [column for column in columns if 0 < len(column.values) <= _FEW_VALUES]
            if not is_head and few and (value := self._value(term.text, few)):
                return value  # `Large companies`.
            if is_head and (near.plural or term.text.endswith(("ed", "ing"))):
                continue
            phrase = self._question[min(near.start, term.start) : max(near.end, term.end)]
            found = self._item(phrase, Place.COLUMN)
            named = [column.name for column in columns]
            is_other = found and found.column not in named
            is_new = [found and found.column] != named or near.has(Label)
            if found and (not (is_other and is_exact(near)) if is_head else is_new):
                return found
        return None

    def _adjective(self, around: Surroundings) -> Link | None:
        if not (phrase := around.adjective):
            return None
        columns = [
            c for c in self._columns if c.role in ("measure", "rate") or c.dated or c.date_part
        ]
        options = self._orders(phrase, columns)
        asked = prompts.adjective([_short(column.name) for column in columns], phrase)
        found = self._best(asked, options, _SURE_OF_ADJECTIVE)
        if found and self._confirms(found, _CONFIRMS_ADJECTIVE):
            return found
        # The question about any item may still know the column. Then only the direction is open.
        item = self._item(phrase, Place.FIGURE)
        own = {text: link for text, link in options.items() if item and link.column == item.column}
        weights = self._model.weigh(asked, list(own)) if own else []
        return _surest(own.values(), weights, _SURE)

    def _direction(self, phrase: str, columns: Sequence[Column]) -> Link | None:
        options = self._orders(phrase, columns)
        asked = prompts.adjective([_short(column.name) for column in columns], phrase)
        return _surest(options.values(), self._model.weigh(asked, list(options)), _SURE)

    def _orders(self, phrase: str, columns: Sequence[Column]) -> dict[str, Link]:
        orders: tuple[LinkKind, ...] = ("highest", "lowest")
        return {
            f"{order} {_short(column.name)}": self._link(phrase, order, column.name)
            for column in columns
            for order in orders
        }

    def _operation(self, phrase: str) -> Link | None:
        """`Aggregate revenue`, `the midpoint salary`."""
        options = {name: self._link(phrase, "operation", value=name) for name in _OPERATIONS}
        *weights, _ = self._model.weigh(
            prompts.meaning(_OPERATIONS, phrase), [*options, prompts.NONE]
        )
        return _surest(options.values(), weights, _CONFIRMS_VALUE)

    def _rows(self, phrase: str, place: Place = Place.NOUN) -> Link | None:
        """Where each row has a count, a noun for what is counted means that column."""
        names = [_short(column.name) for column in self._columns[:12]]
        plural = phrase.lower() if phrase.endswith(("s", "people", "men")) else f"{phrase.lower()}s"
        asked = prompts.rows(_short(self._table.name), names, plural.replace("persons", "people"))
        if self._model.weigh(asked, ["yes", "no"])[0] < (
            _CONFIRMS_VALUE if place is Place.COLUMN else _NAMES_ROWS
        ):
            return None
        tally = self._reading.glossary.tally
        return self._link(phrase, "column", tally.name) if tally else self._link(phrase, "rows")

    def _among_named(self, phrase: str) -> Link | None:
        """`Sales in Europe`, where several columns hold sales."""
        fields = (s for t in self._reading.terms for s in t.senses if isinstance(s, Field | Hint))
        columns = next((each.columns for each in fields if len(each.columns) > 1), ())
        options = {_short(c.name): self._link(phrase, "hint", c.name) for c in columns if c.numeric}
        if len(options) < 2:
            return None
        *weights, _ = self._model.weigh(
            prompts.meaning(list(options), phrase), [*options, prompts.NONE]
        )
        return _surest(options.values(), weights, _CONFIRMS_VALUE)

    def _verb(self, around: Surroundings) -> Link | None:
        """It may point to a column or a value. If not, it must hold for every row."""
        phrase, reading = around.term.text, self._reading
        who = self._item(f"who {phrase}", Place.COLUMN) if around.lead.has(Cue.WHO) else None
        if who and self._table.column(who.column).type == "text":
            return replace(who, phrase=phrase, kind="hint")
        found = self._item(phrase, Place.VERB)
        if found and self._is_useful(found):
            column = self._table.column(found.column)
            is_hint = column.dated or (
                column.numeric and not yes_of(column) and phrase.endswith(("ed", "ing", "s"))
            )
            is_hint = is_hint or (
                column.numeric and not yes_of(column) and not around.before.has(Cue.COPULA, Hint)
            )
            return (
                replace(found, kind="hint")
                if (is_hint and column.filled == self._table.rows) or (is_hint and column.numeric)
                else found
            )
        following = (t for t in reading.terms if t.start >= around.term.end)
        target = next(
            (t for t in following if not t.has(Cue.GLUE | Cue.TO | Cue.VERB, Rank)), around.term
        )
        # `Achieved the highest score` and `scored over 60` say the outcome in full.
        if (target.has(Measure) and target[Measure].exact) or target.has(Test, More):
            return self._link(phrase, "nothing")
        kinds = ["neutral", "outcome", "noun"]
        neutral, _, noun = self._model.weigh(prompts.verb(phrase.lower()), kinds)
        if noun >= _NOUN:
            return found if found and around.before.has(Cue.WHICH) else self._rows(phrase)
        # `Still work here` is a status, though `work` alone is neutral.
        lasting = around.before.text.lower() in ("still", "currently", "already")
        lasting = lasting or (around.is_only_condition and any(map(yes_of, self._columns)))
        return self._link(phrase, "nothing") if neutral >= _NEUTRAL and not lasting else None

    def _is_useful(self, link: Link) -> bool:
        """A verb for a label says something only beside one of its values, or after `who`."""
        column = self._table.column(link.column)
        if link.kind == "value" or column.type not in ("text", "list") or yes_of(column):
            return True
        named = senses_of(self._reading.terms, Named)
        partial = column.filled < 0.8 * self._table.rows
        asks = self._reading.says(Cue.WHO | Cue.WHERE)
        return partial or asks or any(column.name in each.columns for each in named)


def _surest(links: Iterable[Link], weights: Iterable[float], needed: float) -> Link | None:
    return next(
        (link for link, weight in zip(links, weights, strict=False) if weight >= needed), None
    )


def _short(text: str) -> str:
    return one_line(text)[:_CHARACTERS]
