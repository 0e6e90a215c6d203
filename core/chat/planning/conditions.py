"""What the names in a question do: keep rows, leave them out, or stand against each other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product

from truthdeck.core.chat.linking.names import Named
from truthdeck.core.chat.linking.terms import Term, senses_of
from truthdeck.core.chat.planning.draft import COMPARING, RANKS, SECOND, Draft
from truthdeck.core.tables.query.plan import Filter, Versus

_OFFERED = 6
_NEGATED = {"is": "is_not", "contains": "lacks", "empty": "not_empty"}

_OWN_LAYOUT = ("groups", "per_unit", "habit", "every", "dimension", "unit", "list", *RANKS)

_Placed = list[tuple[Term, Filter]]


def settle_names(draft: Draft) -> Iterator[Draft]:
    terms = draft.find("names")
    named = [(term, each) for term in terms for each in term.senses["names"].each]
    options = [_options(each, [other for _, other in named], draft) for _, each in named]
    for (term, _), offered in zip(named, options, strict=True):
        if len(offered) > 1:
            draft = draft.doubting(f"“{term.text}” fits more than one thing in the data")
    for chosen in islice(product(*options), _OFFERED):
        placed = [(term, wanted) for (term, _), wanted in zip(named, chosen, strict=True)]
        taken = (
            f"took “{t.text}” as {f}" for (t, n), f in zip(named, chosen, strict=True) if n.loose
        )
        yield from _applied(draft.taking(*terms).noting(*taken), placed)


def note_first_person(draft: Draft) -> Iterator[Draft]:
    """`My hours` in a team's table are everyone's, since nothing says who is asking."""
    people = [column for column in draft.glossary.about("person") if len(column.values) > 1]
    used = {*draft.get("group_by"), *(each.column for each in draft.get("filters"))}
    if draft.says("first_person") and people and used.isdisjoint(c.name for c in people):
        draft = draft.noting(f"this covers every {people[0].name}; name one to narrow it")
    yield draft


def _options(named: Named, all_named: Sequence[Named], draft: Draft) -> list[Filter]:
    """A name that several columns hold goes with its companions, or with the question before."""
    company = {
        c
        for other in all_named
        if other != named and len(other.columns) == 1
        for c in other.columns
    }
    listed = any(len(term.senses["names"].each) > 1 for term in draft.find("names"))
    if listed or draft.says(*COMPARING):
        named = named.within(company) or named
    named = named.within(each.column for each in draft.earlier.get("filters", ())) or named
    options = draft.glossary.different(named.options)
    return [_negated(option) for option in options] if named.negated else list(options)


def _negated(wanted: Filter) -> Filter:
    return wanted.model_copy(update={"op": _NEGATED[wanted.op]})


def _applied(draft: Draft, placed: _Placed) -> Iterator[Draft]:
    columns: dict[str, _Placed] = defaultdict(list)
    for term, wanted in placed:
        columns[wanted.column].append((term, wanted))
    for term, _ in placed:
        if term.senses["names"].either and len({f.column for t, f in placed if t == term}) > 1:
            draft = draft.doubting("a query cannot join conditions on different columns by “or”")
    if draft.earlier and len(placed) == 1 and draft.says(*COMPARING) and not draft.compared:
        ((term, wanted),) = placed  # `How does that compare with Cinder?`
        columns[wanted.column][:0] = [
            (term, each) for each in draft.earlier["filters"] if each.column == wanted.column
        ]
    draft = _without(draft, columns)
    sides = next((each for each in columns.values() if _are_sides(each)), None)
    rest = [pair for each in columns.values() if each is not sides for pair in each]
    if sides:
        yield from _sided(_filtered(draft, rest), [wanted for _, wanted in sides])
    elif len(rest) == 2 and any(
        t.has("versus", "than") for t in draft.between(rest[0][0], rest[1][0])
    ):
        apart = [{"filters": (*draft.get("filters"), wanted)} for _, wanted in rest]
        yield draft.taking(*COMPARING).varying(apart)
    elif rest and _asks_share(draft):
        yield from _parted(draft, rest)
    else:
        yield _filtered(draft, rest)


def _without(draft: Draft, columns: dict[str, _Placed]) -> Draft:
    """A follow-up's names replace what the question before said of the same columns."""
    replaced = {c for c, placed in columns.items() if any(f.op != "is_not" for _, f in placed)}
    versus, part = draft.get("versus"), draft.get("part") or ()
    return draft.taking(
        filters=draft.filters_but(replaced),
        group_by=tuple(name for name in draft.get("group_by") if name not in replaced),
        versus=None if versus and versus.column in columns else versus,
        part=tuple(each for each in part if each.column not in columns),
    )


def _are_sides(placed: _Placed) -> bool:
    kept = [wanted for _, wanted in placed if wanted.op in ("is", "contains")]
    complement = len(placed) == 2 and placed[0][1].values == placed[1][1].values
    return len(set(kept)) > 1 or (len(kept) == 1 and complement)


def _asks_share(draft: Draft) -> bool:
    was_part = draft.earlier.get("part") and not draft.get("part")
    portion = draft.says("portion") and not draft.says("operation") and not draft.get("per")
    return bool(draft.says("share") or portion or was_part) and not draft.compared


def _filtered(draft: Draft, placed: _Placed) -> Draft:
    return draft.filtered(*_merged([each for _, each in placed]))


def _merged(filters: Sequence[Filter]) -> list[Filter]:
    values: dict[tuple[str, str], dict[str | float, None]] = defaultdict(dict)
    for each in filters:
        values[each.column, each.op] |= dict.fromkeys(each.values)
    return [
        Filter.model_validate({"column": column, "op": op, "values": tuple(held)})
        for (column, op), held in values.items()
    ]


def _sided(draft: Draft, sides: list[Filter]) -> Iterator[Draft]:
    """Several values of one column: set against each other, each by itself, or all as one."""
    column = draft.glossary.table.column(sides[0].column)
    held = [draft.glossary.values_kept(side) for side in sides]
    every = Filter(column=column.name, values=tuple(dict.fromkeys(v for h in held for v in h)))
    union = draft.filtered(every)
    each = union.taking(group_by=(*draft.get("group_by"), column.name))
    either = any(names.either for names in senses_of(draft.terms, "names"))
    contest = draft.says(*COMPARING, "between") and not draft.get("against")
    if contest and [len(values) for values in held] == [1, 1]:
        versus = Versus(column=column.name, first=held[0][0], second=held[1][0])
        yield draft.taking(versus=versus, part=(), share=False)
    elif contest and any(len(values) > 1 for values in held):
        apart = [{"filters": (*draft.get("filters"), side)} for side in sides]
        yield draft.taking(*COMPARING).varying(apart)
    elif contest or (draft.says("versus") and len(senses_of(draft.terms, "names")) > 1):
        yield each if draft.get("against") else each.taking(*COMPARING)
    elif _asks_share(draft):
        yield draft.taking("share", part=(every,))
    elif (
        draft.says("split")
        or any(side.op == "is_not" for side in sides)
        or (draft.says(*RANKS) and not draft.says("dimension", "unit", "rows", "who"))
    ):
        yield each
    elif either or draft.says("together", "operation", *_OWN_LAYOUT):
        yield union
    elif draft.get("against") or draft.grouped:
        yield union
        yield each.taking(weight=SECOND)
    else:  # Each by itself and then their total, since the words do not say which.
        yield union.varying([{"group_by": (column.name,)}, {}])


def _parted(draft: Draft, placed: _Placed) -> Iterator[Draft]:
    """In `what share of Atlas hours were billable`, one name is the part and one the whole."""
    terms = [term for term in draft.terms if any(term == own for own, _ in placed)]
    cue = next(iter(draft.find("share", "portion")), terms[-1])
    leading = [term for term in terms if term.start < cue.start]
    stated = [t for t in terms if any(v.has("verb") for v in draft.between(cue, t))]
    whole_only = not leading and not stated and draft.says("groups", "per_unit", "every")
    if whole_only:  # `Share of Atlas hours by task`.
        yield _filtered(draft, placed)
    if leading and not stated:
        part = leading[-1:] if draft.before(cue).has("names") else leading
    else:
        part = stated or terms[:1]
    wanted = _merged([each for term, each in placed if term in part])
    whole = _filtered(draft, [(term, each) for term, each in placed if term not in part])
    yield whole.taking("share", part=tuple(wanted), share=False, weight=SECOND if whole_only else 1)
