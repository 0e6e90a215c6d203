"""A query in the making, with the words that it has yet to account for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from truthdeck.core.chat.linking.glossary import Glossary
from truthdeck.core.chat.linking.periods import Calendar
from truthdeck.core.chat.linking.terms import Term
from truthdeck.core.chat.linking.vocabulary import senses_called
from truthdeck.core.tables.query.plan import Filter
from truthdeck.core.tables.schema import Column

EXTREMES = ("largest", "longest", "dearest")
RANKS = ("most", *EXTREMES, "commonest", "sorted")
COMPARING = ("versus", "compare", "change", "more", "than")
SECOND, UNLIKELY = 0.4, 0.1
"""The weights of a reading that is plausible but not the usual one, and of a far one."""

_NOUNS = ("rows", "measure", "dimension")


def is_plural(term: Term) -> bool:
    word = term.text.lower()
    return word.endswith(("s", "people")) and not word.endswith(("ss", "us"))


@dataclass(frozen=True, kw_only=True)
class Draft:
    """Each step of planning takes terms out of `left` and puts arguments in."""

    glossary: Glossary
    calendar: Calendar
    terms: tuple[Term, ...]
    left: tuple[Term, ...]
    arguments: Mapping[str, Any]
    earlier: Mapping[str, Any] = field(default_factory=dict)
    """The arguments of the query that this one follows on from."""
    variants: tuple[Mapping[str, Any], ...] = ({},)
    """One call for each, where a single query cannot hold all that was asked."""
    side: Column | None = None
    """Of a statement's columns for money in and money out, the one that is meant."""
    weight: float = 1
    """How well the words fit, against the other drafts of the question."""
    doubt: str = ""
    """What only the user can settle."""
    notes: tuple[str, ...] = ()

    def find(self, *kinds: str) -> list[Term]:
        return [term for term in self.left if term.has(*kinds)]

    def first(self, kind: str) -> Any:
        return next((term.senses[kind] for term in self.find(kind)), None)

    def says(self, *kinds: str) -> bool:
        """Whether the question has such a term, taken or not."""
        return any(term.has(*kinds) for term in self.terms)

    def before(self, term: Term, skip: tuple[str, ...] = ("glue",)) -> Term:
        earlier = [t for t in self.terms if t.end <= term.start and not t.has(*skip)]
        return earlier[-1] if earlier else Term(0, 0, "", {})

    def after(self, term: Term, skip: tuple[str, ...] = ("glue",)) -> Term:
        later = [t for t in self.terms if t.start >= term.end and not t.has(*skip)]
        return later[0] if later else Term(0, 0, "", {})

    def between(self, first: Term, last: Term) -> list[Term]:
        return [term for term in self.terms if first.end <= term.start < last.start]

    def taking(self, *taken: Term | str, weight: float = 1, **arguments: Any) -> Self:
        """With these terms, or all of these kinds, accounted for by these arguments."""
        kinds = [each for each in taken if isinstance(each, str)]
        return replace(
            self,
            left=tuple(term for term in self.left if term not in taken and not term.has(*kinds)),
            arguments={**self.arguments, **arguments},
            weight=self.weight * weight,
        )

    def doubting(self, doubt: str) -> Self:
        return replace(self, doubt=self.doubt or doubt)

    def noting(self, *notes: str) -> Self:
        return replace(self, notes=(*self.notes, *notes))

    def varying(self, variants: list[dict[str, Any]]) -> Self:
        return replace(self, variants=tuple({**a, **b} for a in self.variants for b in variants))

    def get(self, argument: str) -> Any:
        return self.arguments.get(argument)

    def inherits(self, argument: str) -> bool:
        return bool(self.earlier) and self.get(argument) == self.earlier.get(argument)

    def filters_but(
        self, columns: Collection[str], *, inherited: bool = False
    ) -> tuple[Filter, ...]:
        """Without those on these columns, or only without the ones from the question before."""
        dropped = self.earlier.get("filters", ()) if inherited else self.get("filters")
        return tuple(f for f in self.get("filters") if f.column not in columns or f not in dropped)

    def filtered(self, *more: Filter) -> Self:
        return self.taking(filters=(*self.get("filters"), *more))

    def is_pinned(self, columns: Collection[str]) -> bool:
        """Whether the query already names a value of one of the columns, or groups by it."""
        named = [each.column for each in self.get("filters") if each.op == "is"]
        named += [self.get("versus").column] if self.get("versus") else []
        return any(name in columns for name in (*named, *self.get("group_by")))

    @property
    def measured(self) -> Column | None:
        return self.glossary.table.column(self.get("column")) if self.get("column") else None

    @property
    def is_one_row(self) -> bool:
        """Whether a row is named by its id."""
        return self.is_pinned([c.name for c in self.glossary.columns if c.role == "id"])

    @property
    def grouped(self) -> bool:
        return bool(self.get("group_by") or self.get("every"))

    @property
    def compared(self) -> bool:
        return bool(self.get("against") or self.get("versus"))

    @property
    def unread(self) -> tuple[Term, ...]:
        """The terms that would be dropped if the query ran now."""
        return tuple(term for term in self.left if not self._harmless(term))

    def _harmless(self, term: Term) -> bool:
        before = self.before(term)
        if term.has("rows"):
            return True
        if term.has("purpose"):  # `For my manager` says why; `by account manager` does not.
            owned = self.before(term, ()).has("glue", "purpose")
            return owned and not before.has("on", "by", "per")
        if term.has("thing", "hint") and before.has("on"):  # `Hours on the report`.
            return False
        if term.has("filler") and self.before(term, ()).has("on"):  # `On hold`.
            return term.has("any", "all", "it", "glue", "subject", "polite")
        if term.has("occasion") and self.before(term, ()).has("names"):  # `A Tesco trip`.
            return True
        following = self.after(term, ())
        narrows = following.has(*_NOUNS, "only") and following.start <= term.end + 1
        astray = self.measured and self.measured not in term.senses.get("hint", [self.measured])
        if astray and before.has("copula") and not term.has("filler"):  # `Hours that were paid`.
            return False
        if term.has("greeting"):  # `Morning!` greets, and `yesterday morning` does not.
            return term == self.terms[0] and not narrows
        if term.has("aside"):  # `Flagged payments` and `are flagged` are conditions.
            predicate = before.has("copula") and not self.measured
            return not (predicate or narrows or before.has("in", "count", "only"))
        return term.has(*senses_called("harmless")) and not term.has("state")
