"""Two columns of numbers under one header, which may be copies or be in different units."""

import math
import statistics

from truthdeck.core.settings import DataSource
from truthdeck.core.tables.meaning.column_draft import (
    Field,
    ask,
    configured_role,
    first_rows,
    same_name,
    setting,
    updated,
)
from truthdeck.core.tables.staging import Staged

_UNIT_FACTORS = (1, 60, 100, 1000, 1609.344, 3600)
_Options = dict[str, dict[str, object]]


def with_repeated_headers(staged: Staged, fields: list[Field], source: DataSource) -> list[Field]:
    numbers = [field for field in fields if field.column.numeric and not field.column.doubt]
    numbers = [field for field in numbers if not field.column.origin]
    for second in (field for field in numbers if field.name.endswith(" 2")):
        first = next((f for f in numbers if same_name(f.name, second.name[:-2])), None)
        if first and not any(configured_role(source, f.name) for f in (first, second)):
            fields = updated(fields, _compared(staged, first, second))
    return fields


def _compared(staged: Staged, first: Field, second: Field) -> Field:
    """Whichever of the two has to change."""
    (differing,) = staged.database.row(
        f"SELECT count(*) FROM typed WHERE {first.sql} IS DISTINCT FROM {second.sql}"
    )
    if not differing:
        return second.but(role="duplicate", note=f"the same as {first.name}, which is used instead")
    use_first: _Options = {"the first": {"ignore": [second.name]}}
    renamed = {second.name: [first.name]}
    use_second: _Options = {"the second": {"ignore": [first.name], "synonyms": renamed}}
    question = f"Two columns are named {first.name}. Which one do you mean?"
    rows = first_rows(staged, [first, second]).values()
    pairs = [(abs(one), abs(other)) for one, other in zip(*rows, strict=True) if one and other]
    factors = {_unit_factor(max(pair) / min(pair)) for pair in pairs}
    if len(factors) < 2 or None in factors:
        caveat = f"using the first of two columns named {first.name}"
        return first.assuming(caveat, ask(question, use_first | use_second))
    # The factor between them changes from row to row. The one that varies more mixes units.
    spreads = [statistics.pstdev(map(math.log, column)) for column in zip(*pairs, strict=True)]
    mixed, even = (first, second) if spreads[0] > spreads[1] else (second, first)
    options = use_second | use_first if mixed is first else use_first | use_second
    fix = setting(f'ignore = ["{mixed.name}"]')
    doubt = f"{mixed.name} mixes units, as {even.name} shows; ask about {even.name}, or {fix}"
    return mixed.but(doubt=doubt, ambiguity=ask(question, options))


def _unit_factor(ratio: float) -> float | None:
    return next((each for each in _UNIT_FACTORS if math.isclose(ratio, each, rel_tol=0.02)), None)
