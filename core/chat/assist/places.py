"""What an unknown word can be, judged by where it stands. This narrows the model's choices."""

from dataclasses import dataclass
from enum import Enum, auto

from truthdeck.core.chat.linking.clauses import Test
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.senses import Field, Measure, More, Number, Operation, Rank, Ranks
from truthdeck.core.chat.linking.terms import NOTHING, Term
from truthdeck.core.chat.planning.reading import Reading

_DEGREES = ("most", "least", "more", "less", "best", "worst", "highest", "lowest")
_BEFORE_COLUMN = Cue.BY | Cue.EACH | Cue.PER | Cue.WHICH | Cue.DISTINCT | Cue.SORT_BY | Cue.KIND
_BEFORE_NOUN = Cue.COUNT | Cue.GLUE | Cue.IN | Cue.ALL | Cue.SHOW | Cue.LIST | Cue.ANY | Cue.AND
_BEFORE_NOUN |= Cue.OR | Cue.VERSUS | Cue.THAN | Cue.EXCEPT | Cue.LACKING | Cue.STOP


class Place(Enum):
    FIGURE = auto()
    """`average ...`: a column of figures."""
    COLUMN = auto()
    """`by ...`, `which ...`."""
    VALUE = auto()
    """A name, or a word before a noun: `... orders`."""
    OBJECT = auto()
    """`on ...`, `at the ...`: mostly a value."""
    NOUN = auto()
    """Any item, or the rows."""
    VERB = auto()


@dataclass(frozen=True)
class Surroundings:
    term: Term
    before: Term
    after: Term
    question: str
    lead: Term = NOTHING
    """The word before any `the`."""

    @classmethod
    def of(cls, term: Term, reading: Reading, question: str) -> "Surroundings":
        before = next((t for t in reversed(reading.terms) if t.end <= term.start), NOTHING)
        after = next((t for t in reading.terms if t.start >= term.end), NOTHING)
        earlier = (t for t in reversed(reading.terms) if t.end <= term.start)
        lead = next((t for t in earlier if not t.has(Cue.GLUE) or t.has(Cue.OF)), NOTHING)
        return cls(term, before, after, question, lead)

    @property
    def is_name(self) -> bool:
        opens = self.before is NOTHING or self.before.has(Cue.STOP)
        return self.term.text[0].isupper() and not opens and not self.question.istitle()

    @property
    def place(self) -> Place:
        term, before, after = self.term, self.before, self.after
        rank = before.get(Rank)
        is_verb = term.text.endswith(("ed", "ing")) and " " not in term.text
        leads = before is NOTHING or before.has(
            _BEFORE_NOUN | _BEFORE_COLUMN, Operation, Rank, Named
        )
        modifies = after.has(Cue.ROWS, Measure) and not after.has(Cue.VERB | Cue.IN | Cue.FILLER)
        if self.is_name or (
            modifies and leads and not (term.plural or before.has(Named, Cue.WHICH))
        ):
            return Place.VALUE
        if before.has(Operation, Cue.HOW_MUCH) or (
            rank and rank.of is Ranks.VALUES and not rank.columns
        ):
            return Place.FIGURE
        if is_verb and not before.has(Cue.GLUE | Cue.BY | Cue.EACH | Cue.PER | Cue.ON):
            return Place.VERB
        if before.has(_BEFORE_COLUMN) and not (before.has(Cue.WHICH) and after.has(Cue.GLUE, Test)):
            return Place.COLUMN
        if before.text == "s" or (
            before.has(Field)
            and not (before.plural or before.has(Cue.ROWS, Named))
            and not term.text.endswith("s")
        ):
            return Place.COLUMN  # `Ann's boss`, `hiring channel`.
        if self.lead.has(Cue.IN | Cue.EXCEPT) and not self.lead.has(Cue.WITH | Cue.BY):
            return Place.OBJECT
        if (
            before.has(Named, Cue.ROWS)
            and after.has(Cue.IN)
            and self.question.rstrip("?.! ").endswith(after.text)
        ):
            return Place.VERB
        counted = before.has(_BEFORE_NOUN, Rank, More, Number, Test) or before is NOTHING
        is_noun = counted or (term.plural and before.has(Named, Cue.VERB)) or before.has(Cue.COPULA)
        return Place.NOUN if is_noun else Place.VERB

    @property
    def adjective(self) -> str | None:
        """`Heaviest`, `heavier`, `most crowded`, `best paid`."""
        term, before = self.term, self.before
        if term.has(Rank, More) or (term.text.endswith("est") and len(term.text) > 5):
            return term.text
        compares = self.after.has(Cue.THAN) or before.has(Cue.COPULA | Cue.HOW_MUCH | Cue.VERB)
        if term.text.endswith("er") and compares and not self.is_name:
            return term.text
        describes = self.after.has(Cue.ROWS, Field) or not self.after.senses
        is_plain = term.text.endswith(("ed", "paid", "ive", "ful", "ous", "ble", "ent", "al", "y"))
        if before.text.lower() in _DEGREES and is_plain and describes:
            return self.question[before.start : term.end]
        return None
