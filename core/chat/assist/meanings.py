"""Choose what to ask the model about a phrase, by where the phrase stands in the question."""

from dataclasses import replace

from rapidfuzz.distance import Prefix

from truthdeck.core.chat import prompts
from truthdeck.core.chat.assist.model_questions import ModelQuestions
from truthdeck.core.chat.assist.places import Place, Surroundings
from truthdeck.core.chat.linking.columns import yes_of
from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.links import Link
from truthdeck.core.chat.linking.senses import Field, Hint, Label, Measure, More, Operation, Rank
from truthdeck.core.chat.linking.terms import Term, has, is_exact, senses_of
from truthdeck.core.chat.linking.value_names import Named
from truthdeck.core.chat.linking.words import split, unspaced
from truthdeck.core.chat.planning.read_question import Reading, is_unknown
from truthdeck.core.models.model import Model

_NEUTRAL, _NOUN = 0.2, 0.8
"""The probabilities at which a verb counts as neutral, or as a noun."""
_FEW_VALUES, _STEM = 12, 6


class Meanings:
    """The questions about one reading's leftover words."""

    def __init__(self, model: Model, question: str, reading: Reading) -> None:
        self._model, self._question, self._reading = model, question, reading
        self._table = reading.table
        self._ask = ModelQuestions(model, reading)

    @property
    def guesses(self) -> list[Link]:
        return self._ask.guesses

    def of(self, term: Term) -> Link | None:
        """The link that accounts for the term, or for its first or last word."""
        words = [] if unspaced(term.text) else split(term.text)
        parts = [Term(term.start + w.start, term.start + w.end, w.text) for w in words]
        if len(parts) < 2 or term.senses:
            return self._one_word(self._around(term))
        if self._around(parts[0]).adjective:
            return self._adjective(self._around(parts[0]))
        around = self._around(term)
        if whole := self._ask.among_named(term.text) or self._ask.item(term.text, around.place):
            return whole
        return None if around.is_name and parts[-1].text[0].isupper() else self._split(parts)

    def in_place_of(self, guess: Term) -> Link | None:
        """A better meaning than the one that code guessed from the spelling, if there is one."""
        if guess.has(Rank):
            return self._ask.direction(
                guess.text, [self._table.column(str(self._reading.queries[0].column))]
            )
        around = self._around(guess.meaning())
        is_head = around.place in (Place.NOUN, Place.OBJECT, Place.COLUMN) or guess.plural
        is_head = is_head and not (guess.has(Named) and guess.has(Field))  # A yes-or-no column.
        is_head = is_head and (guess.plural or not guess.has(Measure))  # `Population`, for pop.
        if is_head and not around.is_name and (rows := self._ask.rows(guess.text)):
            return rows
        if guess.has(Named) and around.place is Place.VERB:
            return None
        found = self._ask.item(guess.text, Place.VALUE if around.is_name else around.place)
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
            found = self._ask.item(phrase, Place.COLUMN if place is Place.VERB else place)
            return found if found and self._ask.confirms(found) else None
        if around.is_whole:
            return self._subject(around)
        if around.before.text.lower() == "how":  # `How long`.
            return self._ask.item(
                self._question[around.before.start : around.term.end], Place.FIGURE
            )
        if (
            linked := self._adjective(around)
            or self._ask.among_named(phrase)
            or self._compound(around)
        ):
            return linked
        if place is Place.VERB:
            return self._verb(around)
        may_be_rows = not (around.is_name or around.before.has(Cue.DISTINCT)) and (
            place is not Place.VALUE or around.after.has(Cue.ROWS)
        )
        may_be_rows = may_be_rows and (around.term.plural or not around.before.has(Operation))
        rows_first = (
            may_be_rows
            and place in (Place.NOUN, Place.OBJECT)
            and not around.before.has(Cue.ON)
            and (around.is_described or not self._reading.says(Cue.ROWS))
        )
        item = self._ask.item(phrase, place)
        if not item and place is Place.VALUE and around.after.has(Measure) and not around.is_name:
            item = self._ask.operation(phrase)
        # `Birds` fits the label Species, and yet `how many birds` counts rows.
        is_label = item and item.column and not self._table.column(item.column).numeric
        if is_label and item and item.kind == "column" and not around.lead.has(Cue.COUNT):
            holds_names = self._reading.glossary.holds_names(self._table.column(item.column))
            is_label = holds_names or around.is_described or around.is_ranked
        rows = (
            self._ask.rows(phrase, place)
            if may_be_rows and (not item or (is_label and rows_first))
            else None
        )
        return rows or item

    def _subject(self, around: Surroundings) -> Link:
        """`Did the high go above 30`, `did the film with most votes`, `did the firm spend`."""
        phrase = around.term.text
        later = [term for term in around.terms if term.start >= around.term.end]
        found = self._ask.item(phrase, Place.FIGURE) if has(later[:2], Test) else None
        found = found or (self._ask.rows(phrase) if around.after.has(Cue.WITH) else None)
        return found or self._ask.link(phrase, "nothing")

    def _compound(self, around: Surroundings) -> Link | None:
        """`Job title` is one column, though code knows only `job`. `Remote hours` is not Hours."""
        term = around.term
        for near in (around.before, around.after):
            is_head = near is around.before
            if not near.has(Field) or near.has(Cue.ROWS, Named, Operation) or around.is_name:
                continue
            columns = [c for s in near.senses if isinstance(s, Field) for c in s.columns]
            few = [column for column in columns if 0 < len(column.values) <= _FEW_VALUES]
            few = [] if around.place is Place.COLUMN else few  # `By property type`.
            if not is_head and few and (value := self._ask.value(term.text, few)):
                return value  # `Large companies`.
            if is_head and (
                near.plural or around.is_described or term.text.endswith(("ed", "ing"))
            ):
                continue
            phrase = self._question[min(near.start, term.start) : max(near.end, term.end)]
            found = self._ask.item(phrase, Place.COLUMN)
            named = [column.name for column in columns]
            is_other = found and found.column not in named
            is_new = [found and found.column] != named or near.has(Label)
            if found and (not (is_other and is_exact(near)) if is_head else is_new):
                return found
        return None

    def _adjective(self, around: Surroundings) -> Link | None:
        return self._ask.adjective(around.adjective) if around.adjective else None

    def _verb(self, around: Surroundings) -> Link | None:
        """It may point to a column or a value. If not, it must hold for every row."""
        phrase, reading = around.term.text, self._reading
        who = self._ask.item(f"who {phrase}", Place.COLUMN) if around.lead.has(Cue.WHO) else None
        if who and self._table.column(who.column).type == "text":
            return replace(who, phrase=phrase, kind="hint")
        if any(Prefix.similarity(phrase, word) >= _STEM for word in reading.glossary.title):
            return self._ask.link(phrase, "nothing")  # `Suspended`, in a table of suspensions.
        found = self._ask.item(phrase, Place.VERB)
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
            return self._ask.link(phrase, "nothing")
        kinds = ["neutral", "outcome", "noun"]
        neutral, _, noun = self._model.weigh(prompts.verb(phrase.lower()), kinds)
        if noun >= _NOUN:
            return found if found and around.before.has(Cue.WHICH) else self._ask.rows(phrase)
        # `Still work here` is a status, though `work` alone is neutral.
        lasting = around.before.text.lower() in ("still", "currently", "already")
        lasting = lasting or (around.is_only_condition and any(map(yes_of, self._ask.columns)))
        return self._ask.link(phrase, "nothing") if neutral >= _NEUTRAL and not lasting else None

    def _is_useful(self, link: Link) -> bool:
        """A verb for a label says something only beside one of its values, or after `who`."""
        column = self._table.column(link.column)
        if link.kind == "value" or column.type not in ("text", "list") or yes_of(column):
            return True
        named = senses_of(self._reading.terms, Named)
        partial = column.filled < 0.8 * self._table.rows
        asks = self._reading.says(Cue.WHO | Cue.WHERE)
        return partial or asks or any(column.name in each.columns for each in named)
