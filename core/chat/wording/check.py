"""Whether a sentence says what a result says, all of it and nothing else."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile, pairwise

from truthdeck.core.chat.wording.facts import Facts, Row
from truthdeck.core.chat.wording.reading import Doubt, Kind, Term, conditions, read
from truthdeck.core.tables.query.result import figure

_SIDE = -1
"""Where a subject keeps its side, beside the places of its labels."""
_EDGE = Term(Kind.STOP, "")
_OPENERS = (Kind.PAUSE, Kind.STOP, Kind.BASELINE)
_MISPLACED = "a figure does not stand with its own label and period"
_UNCLEAR = "it can be read in more than one way"


@dataclass(frozen=True)
class _Clause:
    opener: Term
    terms: tuple[Term, ...]

    def of(self, *kinds: Kind) -> list[Term]:
        return [term for term in self.terms if term.kind in kinds]


@dataclass
class _Said:
    """What the clauses so far have stated."""

    subject: dict[int, Term] = field(default_factory=dict)
    """The labels and the side last named, which a later clause may leave unsaid."""
    waiting: set[int] = field(default_factory=set)
    """The parts of the subject that have had no figure yet."""
    figures: list[tuple[Row, str]] = field(default_factory=list)
    directed: set[Row] = field(default_factory=set)
    ranked: bool = False


def fault(sentence: str, facts: Facts, known_labels: Collection[str] = ()) -> str | None:
    """Why the sentence may not be shown, or None. `known_labels` are all the table's labels."""
    try:
        terms = read(sentence, facts)
        _check_form(terms, sentence, known_labels)
        for before, term, after in _with_neighbours(terms):
            if not _is_in_place(before, term, after, facts):
                raise Doubt(_UNCLEAR)
        said = _Said()
        for clause in _clauses(terms):
            _take_names(clause, said)
            _take_claims(clause, said, facts)
        _check_filters_lead(terms, facts)
        _check_order(terms, said, facts)
        _check_comparison(terms, facts)
        _check_complete(terms, said, facts)
    except Doubt as doubt:
        return str(doubt)
    return None


def _with_neighbours(terms: list[Term]) -> Iterator[tuple[Term, Term, Term]]:
    return zip((_EDGE, *terms), terms, (*terms[1:], _EDGE), strict=False)


def _clauses(terms: list[Term]) -> Iterator[_Clause]:
    padded = [_EDGE, *terms]
    # A percentage in brackets belongs to the clause around it.
    for at in reversed(range(1, len(padded) - 1)):
        if padded[at].unit == "%" and (padded[at - 1].text, padded[at + 1].text) == ("(", ")"):
            padded[at - 1 : at + 2] = [padded[at]]
    starts = [n for n, term in enumerate(padded) if term.kind in _OPENERS]
    for start, end in pairwise([*starts, len(padded)]):
        yield _Clause(padded[start], tuple(padded[start + 1 : end]))


def _check_form(terms: list[Term], sentence: str, known_labels: Collection[str]) -> None:
    has_verb = any(term.kind in (Kind.VERB, Kind.DIRECTION) for term in terms)
    if not has_verb or not sentence.endswith(".") or any(a == b for a, b in pairwise(terms)):
        raise Doubt("it is not a whole sentence")
    # A client called Total or a person called Rose passes for an ordinary word at the start.
    for before, term, _ in _with_neighbours(terms):
        ordinary = term.kind in (Kind.FILLER, Kind.VERB, Kind.DIRECTION)
        opens = before.text in ("", ".")
        if ordinary and opens and term.text.capitalize() in known_labels:
            raise Doubt("it gives a name that is not in the result")


def _is_in_place(before: Term, term: Term, after: Term, facts: Facts) -> bool:
    """Rules out harmless words in the places where they change a meaning: `up to 5`, `by May`."""
    if term.kind is Kind.GROUP:
        beside_label = any(t.kind is Kind.LABEL and t.index == term.index for t in (before, after))
        return before.kind is not Kind.FIGURE and (
            beside_label or before.text == "by" or after.text == "with"
        )
    if term.kind is Kind.DIRECTION:
        negated = any(t.kind is Kind.FIGURE and t.text[0] == "-" for t in (before, after))
        return not negated and (after.kind is not Kind.FILLER or after.text in ("by", "to", "of"))
    if term.kind is Kind.BASELINE and term.text in ("than", "from"):
        return bool(facts.sides) and not (term.text == "than" and after.kind is Kind.FIGURE)
    if term.kind is Kind.FILLER and term.text in ("a", "an", "of"):
        return before.kind is not Kind.FIGURE or (term.text == "of" and after.kind is Kind.MEASURE)
    if term.kind is Kind.FILLER and term.text == "to":
        return after.kind is Kind.FIGURE and before.text not in ("up", "down")
    if term.kind is Kind.FILLER and term.text == "by":
        return before.kind is Kind.DIRECTION or after.kind is Kind.GROUP or _is_name(after, facts)
    return True


def _is_name(term: Term, facts: Facts) -> bool:
    """Whether the term is a label and certainly no period."""
    named = term.kind is Kind.LABEL or term.text in facts.names
    return named and not any(character.isdigit() for character in term.text)


def _take_names(clause: _Clause, said: _Said) -> None:
    if clause.opener.kind is Kind.STOP:
        if said.waiting:
            raise Doubt("it names a label or a period without its figure")
        said.subject.clear()
    for name in clause.of(Kind.LABEL, Kind.SIDE):
        place = name.index if name.kind is Kind.LABEL else _SIDE
        if place in said.waiting and said.subject[place] != name:
            raise Doubt(_MISPLACED)
        said.subject[place] = name
        said.waiting.add(place)


def _take_claims(clause: _Clause, said: _Said, facts: Facts) -> None:
    if not clause.of(Kind.FIGURE, Kind.RANK, Kind.DIRECTION):
        return
    row = _row(said, facts)
    for rank in clause.of(Kind.RANK):
        if not clause.of(Kind.LABEL, Kind.FIGURE):
            raise Doubt(_UNCLEAR)
        _check_rank(rank, row, facts)
        said.ranked = True
    for direction in clause.of(Kind.DIRECTION):
        if row.difference is None or clause.opener.kind is Kind.BASELINE:
            raise Doubt("it draws a comparison that the result does not")
        if direction.index != _sign(row.difference) or min(row.values) < 0:
            raise Doubt("its more or less does not agree with the result")
        said.directed.add(row)
    for at, term in enumerate(clause.terms):
        if term.kind is Kind.FIGURE:
            _take_figure(clause, at, row, said, facts)


def _row(said: _Said, facts: Facts) -> Row:
    named = [said.subject.get(place, _EDGE).text for place in range(len(facts.groups))]
    for row in facts.rows:
        if list(row.labels) == named:
            return row
    raise Doubt(_MISPLACED)


def _check_rank(rank: Term, row: Row, facts: Facts) -> None:
    others = [other.values[0] for other in facts.rows if other is not row]
    if facts.end:
        knowable = rank.index == (1 if facts.end == "highest" else -1)
    else:
        knowable = bool(others) and facts.rankable and not facts.sides
    alone = all(_sign(row.values[0] - other) == rank.index for other in others)
    if not (knowable and alone and min([*others, *row.values]) >= 0):
        raise Doubt("its most or least does not agree with the result")


def _take_figure(clause: _Clause, at: int, row: Row, said: _Said, facts: Facts) -> None:
    """The words around a figure say which of its row's figures it claims to be."""
    term = clause.terms[at]
    directed = row in said.directed
    if term.unit == "%" != facts.unit:
        if facts.sides and not directed and term.text[0] not in "+-":
            raise Doubt(_UNCLEAR)
        role, expected, unit = "percent", row.percent, "%"
    elif _is_difference(clause.terms, at):
        role, expected, unit, directed = "difference", row.difference, facts.unit, True
    else:
        side = said.subject.get(_SIDE)
        if facts.sides and side is None:
            raise Doubt(_MISPLACED)
        index = side.index if side else 0
        role, expected, unit, directed = f"value {index}", row.values[index], facts.unit, False
    if expected is not None and directed and term.text[0] not in "+-":
        expected = abs(expected)
    if expected is None or not _equal(term, expected):
        known = any(_equal(term, n) or _equal(term, -n) for n in _figures(facts))
        raise Doubt(_MISPLACED if known else "it gives a number that is not in the result")
    if term.unit != unit:
        raise Doubt("it drops or changes the unit")
    if (row, role) in said.figures:
        raise Doubt("it repeats itself")
    said.figures.append((row, role))
    said.waiting.clear()


def _is_difference(terms: tuple[Term, ...], at: int) -> bool:
    before = [t for t in terms[:at] if t.text not in ("by", "of")][-1:]
    after = [t for t in terms[at + 1 :] if t.kind is not Kind.MEASURE][:1]
    marked = any(term.kind in (Kind.DIRECTION, Kind.DIFFERENCE) for term in (*before, *after))
    return marked or terms[at].text.startswith("+")


def _check_filters_lead(terms: list[Term], facts: Facts) -> None:
    """Named among the rows, a label that all of them share would read as one of them."""
    rivals = (Kind.LABEL,) if facts.over_time else (Kind.LABEL, Kind.SIDE)
    for before, term, after in _with_neighbours(terms):
        pair = [t for t in (before, after) if t.kind in rivals or t.text in facts.names]
        # `Atlas and Testing` reads as either, where the filter means both at once.
        if term.text == "and" and len(pair) == 2 and {before.text, after.text} & {*facts.names}:
            raise Doubt(_UNCLEAR)
    among_rows = dropwhile(lambda term: term.kind not in rivals, terms)
    if any(term.kind is Kind.CONDITION and term.text in facts.names for term in among_rows):
        raise Doubt(_MISPLACED)


def _check_order(terms: list[Term], said: _Said, facts: Facts) -> None:
    if any(term.text == "followed by" for term in terms):
        values = [row.values[0] for row, role in said.figures if role.startswith("value")]
        if facts.sides or values != sorted(values, reverse=facts.end != "lowest"):
            raise Doubt("its order does not agree with the result")


def _check_comparison(terms: list[Term], facts: Facts) -> None:
    """A change is of the first side from the second, so the second must read as the baseline."""
    changes = any(t.kind is Kind.DIRECTION or t.unit == "%" or t.text[0] in "+-" for t in terms)
    for clause in _clauses(terms):
        baseline = clause.opener.kind is Kind.BASELINE
        if baseline and not clause.of(Kind.SIDE if facts.sides else Kind.LABEL):
            raise Doubt(_UNCLEAR)
        if changes and any(baseline != bool(side.index) for side in clause.of(Kind.SIDE)):
            raise Doubt("it compares the wrong way round")


def _check_complete(terms: list[Term], said: _Said, facts: Facts) -> None:
    for row in facts.rows:
        roles = [f"value {n}" for n in range(len(row.values))]
        roles += ["percent"] * (row.percent is not None and not facts.sides)
        if any((row, role) not in said.figures for role in roles):
            raise Doubt("it leaves out a figure that was asked for")
    stated = {term.text for term in terms if term.kind is Kind.CONDITION}
    if facts.period and not facts.end and _rows_are_dated(facts):
        stated.add(facts.period)
    if left_out := [condition for condition in conditions(facts) if condition not in stated]:
        raise Doubt(f"it leaves out “{left_out[0]}”")
    if facts.end and not said.ranked:
        raise Doubt(f"it does not say which is the {facts.end}")
    named = any(term == Term(Kind.MEASURE, facts.measure) for term in terms)
    if not (named or facts.is_plain_time):
        raise Doubt("it does not say what was measured")


def _rows_are_dated(facts: Facts) -> bool:
    """Whether the rows name their own periods, and none of those is cut short by the call's."""
    whole = facts.period is not None and facts.period.isdigit()
    return facts.groups[:1] == ("day",) or (
        whole and facts.groups[:1] in (("month",), ("quarter",))
    )


def _figures(facts: Facts) -> list[float]:
    every = (n for row in facts.rows for n in (*row.values, row.percent, row.difference))
    return [number for number in every if number is not None]


def _equal(term: Term, number: float) -> bool:
    """A figure is copied as the table shows it. Rounding it further is the model's arithmetic."""
    return float(term.text) == float(figure(number).replace(",", ""))


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
