"""What an unknown word can be, judged by where it stands. This narrows the model's choices."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from truthdeck.core.chat.linking.comparisons import Test
from truthdeck.core.chat.linking.cues import Cue
from truthdeck.core.chat.linking.periods import Span
from truthdeck.core.chat.linking.senses import (
    Bound,
    Field,
    Hint,
    Label,
    Measure,
    More,
    Number,
    Operation,
    Rank,
    Ranks,
)
from truthdeck.core.chat.linking.terms import NOTHING, Term, has
from truthdeck.core.chat.linking.value_names import Code, Named
from truthdeck.core.chat.planning.read_question import Reading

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
    terms: tuple[Term, ...]
    lead: Term = NOTHING
    """The word before any `the`."""

    @classmethod
    def of(cls, term: Term, reading: Reading, question: str) -> "Surroundings":
        before = next((t for t in reversed(reading.terms) if t.end <= term.start), NOTHING)
        after = next((t for t in reading.terms if t.start >= term.end), NOTHING)
        earlier = (t for t in reversed(reading.terms) if t.end <= term.start)
        lead = next((t for t in earlier if not t.has(Cue.GLUE) or t.has(Cue.OF)), NOTHING)
        return cls(term, before, after, question, reading.terms, lead)

    @property
    def is_name(self) -> bool:
        opens = self.before is NOTHING or self.before.has(Cue.STOP)
        return self.term.text[0].isupper() and not opens and not self.question.istitle()

    @property
    def is_whole(self) -> bool:
        """Whether it names what the table as a whole is about: `the company average`."""
        if (
            self.is_name
            or self.term.plural
            or not self.before.has(Cue.GLUE)
            or self.before.has(Cue.OF | Cue.ONE | Cue.COMMA)
        ):
            return False
        is_subject = self.lead.text.lower() in ("do", "does", "did") or (
            self.lead.text == "has" and self.after.has(Hint, Cue.FILLER)
        )
        is_own = self.before.has(Cue.MINE) and self.lead.text == "in" and self.after is NOTHING
        return (
            is_subject or is_own or (self.after.has(Operation) and self.lead.has(Bound, Cue.THAN))
        )

    @property
    def is_described(self) -> bool:
        """Whether it is a plural that a value describes: `Japanese cars`, `first class guests`."""
        earlier = [term for term in self.terms if term.end <= self.term.start]
        is_valued = self.before.has(Named) or (self.before.has(Label) and has(earlier[-2:-1], Code))
        return self.term.plural and is_valued and not self.is_name

    @property
    def is_ranked(self) -> bool:
        """Whether it is the one thing that an adjective picks: `the oldest applicant`."""
        rank = self.before.get(Rank)
        return bool(rank and rank.columns) and not self.term.plural

    @property
    def is_only_condition(self) -> bool:
        """Whether the verb is all that picks the rows: `those who left`, `how many have left`."""
        picks = self.before.text.lower() in ("who", "that", "have", "has") or self.before.has(
            Cue.ROWS
        )
        later = [term for term in self.terms if term.start >= self.term.end]
        return picks and not has(
            takewhile(lambda t: not t.has(Cue.ROWS | Cue.AND), later),
            Named,
            Span,
            Test,
            Field,
            Rank,
            Cue.EACH | Cue.BY | Cue.PER,
        )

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
        is_agent = term.text.endswith(("er", "or", "ers", "ors"))  # `The biggest emitter`.
        if before.has(Operation, Cue.HOW_MUCH) or (
            rank and rank.of is Ranks.VALUES and not rank.columns and not is_agent
        ):
            return Place.FIGURE
        if is_verb and not before.has(Cue.GLUE | Cue.BY | Cue.EACH | Cue.PER | Cue.ON):
            return Place.VERB
        if rank and rank.of is Ranks.COUNTS and not before.text.endswith(("often", "ly")):
            return Place.COLUMN  # `The most frequent destinations`.
        if before.has(_BEFORE_COLUMN) and not (before.has(Cue.WHICH) and after.has(Cue.GLUE, Test)):
            return Place.COLUMN
        if (before.text == "s" and not self.lead.has(Cue.WHO | Cue.WHICH)) or (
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
        verbs = [
            t for t in self.terms if t.end <= term.start and (t.has(Cue.VERB) or t.text == "s")
        ]
        # `What is my card limit` has its verb already.
        is_owned = (
            bool(verbs)
            and (verbs[-1].has(Cue.COPULA) or verbs[-1].text == "s")
            and self.terms[0].text.lower() == "what"
            and after is NOTHING
        )
        return Place.NOUN if is_noun or is_owned else Place.VERB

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
