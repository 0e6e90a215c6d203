"""Which column is measured. `column` becomes its name, or None where the rows are counted."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from truthdeck.core.chat.linking.glossary import Columns, unique
from truthdeck.core.chat.linking.terms import Term, has, senses_of
from truthdeck.core.chat.planning.draft import EXTREMES, SECOND, Draft
from truthdeck.core.tables.schema import Column

_RANKED_BY = {"longest": ("duration",), "dearest": ("cost", "price", "money")}
_MODIFIERS = ("glue", "names", "distinct", "operation", "single", "fresh", "more")


def settle_column(draft: Draft) -> Iterator[Draft]:
    if draft.get("operation") == "distinct" and not draft.inherits("operation"):
        yield draft.taking(*(t for t in draft.find("measure") if draft.before(t).has("hint")))
        return
    draft = _units_read(draft)
    counted = [term for term in draft.find("rows") if _is_counted(draft, term)]
    named = [term for term in draft.find("measure") if term not in counted]
    if not counted and not named and _asks_amount(draft):
        yield from _implied(draft.taking("count"))
    elif counted or draft.find("often") or (not named and draft.find("count", "commonest")):
        apart = (t for t in draft.find("distinct") if draft.after(t) in counted)
        yield from _counting(draft.taking(*counted, *apart), named)
    elif named:
        yield from _named(draft.taking("count"), named)
    elif draft.get("operation") and not draft.says("rows", "hint", "how_much"):
        yield draft
    else:
        yield from _implied(draft)


def _asks_amount(draft: Draft) -> bool:
    """Slovak `koľko` is both `how many` and `how much`. With nothing to count, it is the latter."""
    either = [term for term in draft.find("count") if term.has("how_much")]
    hinted = [column for columns in senses_of(draft.left, "hint") for column in columns]
    of_pieces = any(column in hinted for column in draft.glossary.about("quantity"))
    counts = draft.says("rows", "often") or any(draft.after(t).has("names") for t in either)
    return bool(either) and not (counts or of_pieces or (draft.earlier and not hinted))


def _units_read(draft: Draft) -> Draft:
    """`In euros` and `how many minutes` name a measure by its unit."""
    left = []
    for term in draft.left:
        columns: Columns = ()
        if term.has("currency"):
            columns = draft.glossary.priced_in(term.senses["currency"])
        elif term.has("clock") and not term.has("measure", "largest"):
            columns = tuple(c for c in draft.glossary.table.measures if c.type == "duration")
            draft = draft.noting(*["durations are given in hours"] * (term.senses["clock"] > 1))
        left.append(replace(term, senses={"measure": columns}) if columns else term)
    return replace(draft, left=tuple(left))


def _is_counted(draft: Draft, term: Term) -> bool:
    """`How many expenses` counts rows, though `expenses` is an amount too. `Items` are summed."""
    if any(column in draft.glossary.about("quantity") for column in term.sense("measure") or ()):
        return False
    totalled = draft.before(term, ()).sense("operation") == "sum"
    of_events = draft.glossary.first("quantity", "duration")
    if totalled and of_events and not term.has("measure", "flow"):
        return True  # `Total orders`, though a statement's `total payments` is an amount.
    return draft.before(term, _MODIFIERS).has("count") or draft.after(term).has("count")


def _counting(draft: Draft, named: Sequence[Term]) -> Iterator[Draft]:
    rows = draft.taking("count", "often", column=None, operation=None)
    quantity = draft.glossary.about("quantity")
    if records := senses_of(draft.terms, "record"):
        yield rows.taking(column=records[0].name, operation="distinct")
    elif named and draft.says("and"):  # `The number of entries and the total hours`.
        stated = draft.first("operation") or "sum"
        each = [{"operation": stated, "column": term.senses["measure"][0].name} for term in named]
        yield rows.taking(*named, "operation").varying([{}, *each])
    elif quantity and not draft.says("rows", "often", "test"):  # `How many tents`.
        yield rows.taking(column=quantity[0].name)
        yield rows.taking(weight=SECOND)
    else:
        yield rows.taking(*(term for term in named if term.has("rows")))


def _named(draft: Draft, terms: Sequence[Term]) -> Iterator[Draft]:
    specific = [term for term in terms if not term.has("rows")] or terms
    options = [term.senses["measure"] for term in specific]
    shared = [column for column in options[0] if all(column in other for other in options)]
    listed = has(draft.between(terms[0], terms[-1]), "and", "comma", "versus", "than")
    if listed and (not shared or len({term.sense("flow") for term in terms}) > 1):
        yield _several(draft, terms)
        return
    if (
        not shared
        and len(specific) == 2
        and not draft.between(*specific)
        and not has(specific[:1], "named")
    ):
        shared = options[-1]  # In `sales volume`, the last word says what is measured.
    elif not shared:
        shared, terms = options[0], [term for term in terms if term not in specific[1:]]
    hinted = [column for columns in senses_of(draft.left, "hint") for column in columns]
    shared = [column for column in shared if column in hinted] or shared
    word = specific[0].text.lower().removesuffix("s")
    if sum(word in column.name.lower() for column in shared) > 1 and not specific[0].has("named"):
        names = " or ".join(column.name for column in shared)
        draft = draft.doubting(f"“{specific[0].text}” could be {names}")
    yield from _measuring(draft.taking(*terms), shared)


def _several(draft: Draft, terms: Sequence[Term]) -> Draft:
    """`Revenue and cost`, `income against spending`: a call for each."""
    columns = [term.senses["measure"][0] for term in terms]
    each = [
        {"column": c.name, "flow": t.sense("flow")} for c, t in zip(columns, terms, strict=True)
    ]
    first = next(_measuring(draft.taking(*terms), columns)).varying(each)
    return first if draft.compared else first.taking("versus", "compare", "than", "more")


def _implied(draft: Draft) -> Iterator[Draft]:
    """No measure is named, so a verb, a threshold or the kind of table has to tell."""
    glossary, rows = draft.glossary, draft.taking(column=None, operation=None)
    wants_figure = _wants_figure(draft)
    if draft.says("rows") and not wants_figure:
        yield rows
        if glossary.main and draft.grouped:
            yield next(_measuring(draft, [glossary.main])).taking(weight=SECOND)
        return
    ranked = [c for kind, of in _RANKED_BY.items() if draft.find(kind) for c in glossary.first(*of)]
    hinted = [column for columns in senses_of(draft.left, "hint") for column in columns]
    tested = [column for test in senses_of(draft.left, "test") for column in test.columns or ()]
    numbers = [column for column in glossary.columns if column.role in ("measure", "rate")]
    if columns := unique([*ranked, *hinted] or tested or filter(None, [glossary.main])):
        yield from _measuring(draft, columns[:2])
    elif wants_figure and numbers:
        unsure = draft.doubting("the question does not say what to measure" * (len(numbers) > 1))
        yield from _measuring(unsure, numbers)
    else:
        yield rows


def _wants_figure(draft: Draft) -> bool:
    """`The average order` is an amount, and `average orders per month` a count."""
    if draft.says("how_much", *EXTREMES) or (draft.says("number") and draft.says("most")):
        return True
    operation = draft.first("operation")
    if not operation or (draft.get("every") and draft.says("rows")):
        return False
    return operation != "sum" or draft.glossary.main is not None


def _measuring(draft: Draft, columns: Sequence[Column]) -> Iterator[Draft]:
    """A draft for each column, the first being the likeliest."""
    inherited = draft.get("operation")
    operation = None if inherited in ("count", "distinct") else inherited
    for at, column in enumerate(columns):
        hints = [term for term in draft.find("hint") if column in term.senses["hint"]]
        hints = [term for term in hints if not term.has("latest")]  # `Last paid` also ranks.
        weight = SECOND if at else 1
        yield draft.taking(*hints, column=column.name, operation=operation, weight=weight)
