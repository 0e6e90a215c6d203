"""The narrow questions that the model is asked about a phrase. Each has a list of replies.

A 3B model judges words well and whole questions badly, so it is shown the phrase alone.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from truthdeck.core.chat import prompts
from truthdeck.core.chat.assist.places import Place
from truthdeck.core.chat.linking.columns import yes_of
from truthdeck.core.chat.linking.links import Link, LinkKind
from truthdeck.core.chat.linking.senses import Field, Hint
from truthdeck.core.chat.planning.read_question import Reading
from truthdeck.core.models.model import Message, Model
from truthdeck.core.tables.schema import Column
from truthdeck.core.text import fold, one_line

# Probabilities, chosen on phrases from ten public tables.
_SURE, _SURE_OF_ADJECTIVE = 0.65, 0.4
_WORTH_CHECKING = 0.35
_WORTH_OFFERING = 0.15
_CONFIRMS, _CONFIRMS_VALUE, _CONFIRMS_ADJECTIVE = 0.7, 0.9, 0.3
_NAMES_ROWS = 0.75

_OPERATIONS = ("sum", "average", "median")

# Limits that keep a prompt short: the model reads some 15 tokens a second.
_COLUMNS, _VALUES, _VALUES_OF_ONE, _CHARACTERS = 60, 45, 60, 40


class ModelQuestions:
    """Each gives the link that the model is sure of, or None."""

    def __init__(self, model: Model, reading: Reading) -> None:
        self._model, self._reading = model, reading
        self._table = reading.table
        usable = (column for column in reading.glossary.columns if not column.doubt)
        self.columns = sorted(usable, key=lambda column: bool(column.origin))[:_COLUMNS]
        self.guesses: list[Link] = []
        """Links that are possible but not sure, for the user to pick."""

    def link(self, phrase: str, kind: LinkKind, column: str = "", value: str = "") -> Link:
        return Link(self._table.name, phrase, kind, column, value)

    def _header(self, column: Column) -> str:
        """The model reads `customer name` far better than CUSTOMERNAME."""
        name, words = column.name, self._reading.glossary.words_of(column)
        is_joined = name.isalpha() and (name.isupper() or name.islower()) and len(words) > 1
        return _short(" ".join(words) if is_joined else name)

    def item(self, phrase: str, place: Place) -> Link | None:
        """A column or a value. For a column that stands where a value would, then which value."""
        items = {self._header(c): self.link(phrase, "column", c.name) for c in self.columns}
        listed = list(self._listed_values())
        for label, value in listed:
            spelled = _short(value if len(value) > 2 else f"{label.name} {value}")
            items.setdefault(spelled, self.link(phrase, "value", label.name, value))
        asked = prompts.meaning(list(items), phrase)
        fitting = {text: link for text, link in items.items() if self._fits(link, place)}
        found = self._best(asked, fitting)
        column = self._table.column(found.column) if found and found.kind == "column" else None
        if found and column and (no := self._denied(phrase, column)):
            return no
        if (
            column
            and place in (Place.VALUE, Place.OBJECT)
            and column.values
            and not column.numeric
            and self._is_no_column(phrase, place)
            and not yes_of(column)
        ):
            return self.value(phrase, [column])  # `Chicago` is a city, but not the column City.
        unlisted = [c for c in self._table.labels if all(c is not own for own, _ in listed)]
        few = [c for c in unlisted if 1 < len(c.values) <= _VALUES_OF_ONE and not c.in_digits]
        if not found and few and place in (Place.VALUE, Place.OBJECT):
            return self.value(phrase, few)
        return found

    def _denied(self, phrase: str, column: Column) -> Link | None:
        """`Died` fits the column Alive, and yet means its no."""
        yes = yes_of(column)
        no = [value for value in column.values if yes and value not in yes.values]
        options = [self._header(column), f"not {self._header(column)}"]
        if no and self._model.weigh(prompts.meaning(options, phrase), options)[1] > 0.5:
            return self.link(phrase, "value", column.name, no[0])
        return None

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
            return link if link.kind != "value" or self.confirms(link, _CONFIRMS) else None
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
            and self.confirms(link, _CONFIRMS_VALUE if link.value else _CONFIRMS)
        ):
            return link
        self.guesses += [link] if weight >= _WORTH_OFFERING else []
        return None

    def confirms(self, link: Link, needed: float = _CONFIRMS_VALUE) -> bool:
        item = self._header(self._table.column(link.column)) + (
            f": {_short(link.value)}" if link.value else ""
        )
        yes, _ = self._model.weigh(prompts.pair(link.phrase, item), ["yes", "no"])
        return yes >= needed

    def value(self, phrase: str, columns: Sequence[Column]) -> Link | None:
        """Of too many values, those that start with the same letter are tried first."""
        values = [(column, value) for column in columns for value in column.values]
        if len(values) > _VALUES_OF_ONE:
            values.sort(key=lambda each: fold(each[1])[:1] != fold(phrase)[:1])
        options = {
            _short(value): self.link(phrase, "value", column.name, value)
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

    def adjective(self, phrase: str) -> Link | None:
        columns = [
            c for c in self.columns if c.role in ("measure", "rate") or c.dated or c.date_part
        ]
        options = self._orders(phrase, columns)
        asked = prompts.adjective([self._header(column) for column in columns], phrase)
        found = self._best(asked, options, _SURE_OF_ADJECTIVE)
        if found and self.confirms(found, _CONFIRMS_ADJECTIVE):
            return found
        # The question about any item may still know the column. Then only the direction is open.
        item = self.item(phrase, Place.FIGURE)
        own = {text: link for text, link in options.items() if item and link.column == item.column}
        weights = self._model.weigh(asked, list(own)) if own else []
        return _surest(own.values(), weights, _SURE)

    def direction(self, phrase: str, columns: Sequence[Column]) -> Link | None:
        options = self._orders(phrase, columns)
        asked = prompts.adjective([self._header(column) for column in columns], phrase)
        return _surest(options.values(), self._model.weigh(asked, list(options)), _SURE)

    def _orders(self, phrase: str, columns: Sequence[Column]) -> dict[str, Link]:
        orders: tuple[LinkKind, ...] = ("highest", "lowest")
        return {
            f"{order} {self._header(column)}": self.link(phrase, order, column.name)
            for column in columns
            for order in orders
        }

    def operation(self, phrase: str) -> Link | None:
        """`Aggregate revenue`, `the midpoint salary`."""
        options = {name: self.link(phrase, "operation", value=name) for name in _OPERATIONS}
        *weights, _ = self._model.weigh(
            prompts.meaning(_OPERATIONS, phrase), [*options, prompts.NONE]
        )
        return _surest(options.values(), weights, _CONFIRMS_VALUE)

    def rows(self, phrase: str, place: Place = Place.NOUN) -> Link | None:
        """Where each row has a count, a noun for what is counted means that column."""
        names = [self._header(column) for column in self.columns[:12]]
        plural = phrase.lower() if phrase.endswith(("s", "people", "men")) else f"{phrase.lower()}s"
        asked = prompts.rows(_short(self._table.name), names, plural.replace("persons", "people"))
        tally = self._reading.glossary.tally
        link = self.link(phrase, "column", tally.name) if tally else self.link(phrase, "rows")
        yes, _ = self._model.weigh(asked, ["yes", "no"])
        if yes >= (_CONFIRMS_VALUE if place is Place.COLUMN else _NAMES_ROWS):
            return link
        self.guesses += [link] if plural == phrase.lower() else []
        return None

    def among_named(self, phrase: str) -> Link | None:
        """`Sales in Europe`, where several columns hold sales."""
        fields = (s for t in self._reading.terms for s in t.senses if isinstance(s, Field | Hint))
        columns = next((each.columns for each in fields if len(each.columns) > 1), ())
        options = {self._header(c): self.link(phrase, "hint", c.name) for c in columns if c.numeric}
        if len(options) < 2:
            return None
        *weights, _ = self._model.weigh(
            prompts.meaning(list(options), phrase), [*options, prompts.NONE]
        )
        return _surest(options.values(), weights, _CONFIRMS_VALUE)


def _surest(links: Iterable[Link], weights: Iterable[float], needed: float) -> Link | None:
    return next(
        (link for link, weight in zip(links, weights, strict=False) if weight >= needed), None
    )


def _short(text: str) -> str:
    return one_line(text)[:_CHARACTERS]
