"""Mark the numbers that must not be summed, and find each number's unit or currency."""

import math
from collections.abc import Sequence
from itertools import pairwise, permutations

from truthdeck.core.settings import DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.cells.durations import HOURS_IN
from truthdeck.core.tables.cells.numbers import CURRENCIES, UNITS, currency_in
from truthdeck.core.tables.meaning.column_draft import (
    Field,
    configured_role,
    configured_unit,
    first_rows,
    updated,
)
from truthdeck.core.tables.meaning.column_kinds import names_an_amount
from truthdeck.core.tables.staging import Staged

_Figures = Sequence[float | None]
_COLUMNS_COMPARED = 16
_UNIT_PRICE = "a price for one unit"
_UNITS_IN_NAMES = "kg g lb lbs km mi cm mm ft ml kWh MB GB USD EUR GBP CHF JPY CZK PLN CAD AUD"
_LAST_WORDS = {unit.lower(): unit for unit in _UNITS_IN_NAMES.split()}
"""Units as the last word of a header, such as `distanceKm` or `amount_usd`."""
_CHANGES_A_UNIT = words.Words("per / sq square cubic")


def with_rates(staged: Staged, fields: list[Field], source: DataSource) -> list[Field]:
    """The fields with those numbers that must not be summed marked as rates."""
    numbers = [field for field in fields if field.column.role == "measure"]
    compared = numbers[:_COLUMNS_COMPARED]
    if not compared:
        return fields
    figures = first_rows(staged, numbers)
    counts = [f.name for f in compared if f.column.type == "duration" or _is_quantity(f.name)]
    quoted = any(words.QUOTED.whole(field.name) for field in fields)
    own = [field.name for field in numbers if not field.column.origin]
    counted = [name for name in own if words.COUNT.within(name) or words.HOURS.within(name)]
    per_unit = quoted or any(not words.PRICE.within(name) for name in counted)
    of_bodies = any(words.BODY.within(field.name) for field in fields if not field.column.origin)
    reasons = {f.name: _by_name(f, figures.get(f.name, ()), per_unit, of_bodies) for f in numbers}
    reasons |= {f.name: "a year" for f in numbers if f.column.date_part}
    reasons |= {f.name: "a share price" for f in numbers if quoted and words.QUOTE.whole(f.name)}
    reasons |= {n: "" for n in own if words.BALANCE.ends(n) and _one_row_each(staged, fields)}
    for price in (name for name in own if reasons[name] == _UNIT_PRICE):
        if any(_grows_with(figures[price], figures[count]) for count in counted):
            reasons[price] = ""

    plain = [name for name in list(figures)[:_COLUMNS_COMPARED] if name not in counts]
    for one, other in permutations(plain, 2):
        for count in counts:
            if _is_product(figures[one], figures[other], figures[count]):
                reasons[one] = ""
                reasons[other] = f"{one} is {count} times this"
        may_run = words.TOTAL.within(one) or not names_an_amount(one)
        if may_run and is_running_sum(figures[one], figures[other]):
            reasons[one] = f"a running sum of {other}"
    reasons |= {
        f.name: "it repeats for each row that refers to it" for f in numbers if f.column.origin
    }
    return [
        field.but(role="rate", note=f"not summed: {reasons[field.name]}")
        if reasons.get(field.name) and configured_role(source, field.name) != "measure"
        else field
        for field in fields
    ]


def _is_quantity(name: str) -> bool:
    return words.QUANTITY.within(name) and not (words.RATE.within(name) or words.PRICE.within(name))


def _by_name(field: Field, figures: _Figures, per_unit: bool, of_bodies: bool) -> str:
    name = field.name
    fraction = words.FRACTION.within(name) and all(abs(each or 0) <= 1 for each in figures)
    if field.column.unit == "%" or fraction or words.PERCENT.within(name):
        return "a percentage"
    if words.SCALE.within(name) and all(0 <= (each or 0) <= 10 for each in figures):
        return "a rating"
    if words.SIZE.within(name) and of_bodies and field.column.type == "number":
        return "the size of one body or object"
    if words.full_words(name).startswith("min "):
        return "a minimum"
    if (words.RATE.within(name) and not words.ADDS_UP.within(name)) or field.column.unit.startswith(
        "°"
    ):
        return "its name suggests a rate or a level"
    # With nothing to multiply it by, a price is what was paid.
    if words.PRICE.within(name) and per_unit and not words.TOTAL_PRICE.within(name):
        return _UNIT_PRICE
    return ""


def _one_row_each(staged: Staged, fields: list[Field]) -> bool:
    """Whether each row is another customer. A short statement's payees can all differ."""
    owners = (f for f in fields if words.PERSON.within(f.name) and f.column.type == "text")
    tests = "".join(f" OR count(DISTINCT {f.sql}) = count(*)" for f in owners)
    (distinct,) = staged.database.row(f"SELECT count(*) = 0{tests} FROM typed")
    return distinct and (staged.rows > 100 or not any(f.column.dated for f in fields))


def _grows_with(prices: _Figures, counts: _Figures) -> bool:
    """Whether a price is for the whole row: two cost twice what one costs in another row."""
    rows = [(price, count) for price, count in zip(prices, counts, strict=True) if price and count]
    singles = {round(price, 2) for price, count in rows if count == 1}
    several = [(price, count) for price, count in rows if count > 1]
    grown = sum(round(p / c, 2) in singles and round(p, 2) not in singles for p, c in several)
    return grown > max(2, len(several) / 2)


def _is_product(product: _Figures, rate: _Figures, count: _Figures) -> bool:
    rows = zip(product, rate, count, strict=True)
    checked = [(p, r or 0, c) for p, r, c in rows if p and c and abs(c - 1) > 0.05]
    agreeing = sum(math.isclose(p, r * c, rel_tol=0.005, abs_tol=0.011) for p, r, c in checked)
    return agreeing > 0 and agreeing >= 0.8 * len(checked)


def is_running_sum(level: _Figures, step: _Figures, either_sign: bool = False) -> bool:
    """Whether `level` changes by `step` from row to row, with the oldest row first or last."""
    rows = [(a, b) for a, b in zip(level, step, strict=True) if a is not None and b]
    if all(abs(a) == abs(b) for a, b in rows):
        return False  # A column that doubles changes by its own values.
    for ordered in (rows, rows[::-1]):
        changes = [(now - before, by) for (before, _), (now, by) in pairwise(ordered)]
        changes = [(abs(change), abs(by)) for change, by in changes] if either_sign else changes
        agreeing = sum(abs(change - by) < 0.006 for change, by in changes)
        if agreeing >= max(2, 0.8 * (len(rows) - 1)):
            return True
    return False


def with_units(staged: Staged, fields: list[Field], source: DataSource) -> list[Field]:
    """The fields with the unit that a setting, a header or a column of currencies gives them."""
    currencies = [field for field in fields if holds_currencies(field)]
    fields = _with_unit_columns(fields)
    result = []
    for at, field in enumerate(fields):
        column = field.column
        if column.type == "number" and not column.unit_column:
            stated = staged.sheets[0].units.get(field.name, "")
            unit = configured_unit(source, field.name) or column.unit or UNITS.get(stated, stated)
            field = field.but(unit=unit or _unit_in(field.name))
            if currencies and not field.column.unit and could_be_money(field):
                field = _in_unit_of(field, _own_currency(at, fields, currencies))
        result.append(field)
    return result


def _with_unit_columns(fields: list[Field]) -> list[Field]:
    """A column of units, such as `km` and `m`, belongs to the number before it or else after it."""
    for at, label in enumerate(fields):
        values = label.column.values
        known = sum(value in UNITS or value.lower() in (*UNITS, *HOURS_IN) for value in values[:50])
        if not (words.UNIT.ends(label.name) and 2 * known > len(values[:50])):
            continue
        beside = (*fields[max(at - 1, 0) : at], *fields[at + 1 : at + 2])
        numbers = (f for f in beside if f.column.type == "number" and not f.column.unit)
        if number := next((f for f in numbers if not words.PRICE.within(f.name)), None):
            fields = updated(fields, _in_unit_of(number, label))
    return fields


def _unit_in(name: str) -> str:
    bracketed = name.rstrip(")]").replace("[", "(").rpartition("(")[2].strip()
    if unit := currency_in(name) or (UNITS.get(bracketed, "") if bracketed != name else ""):
        return unit
    before, _, last = words.full_words(name).rpartition(" ")
    return _LAST_WORDS.get(last, "") if before and not _CHANGES_A_UNIT.ends(before) else ""


def holds_currencies(field: Field) -> bool:
    values = field.column.values
    if field.column.type != "text" or not values:
        return False
    coded = all(len(value) <= 4 and currency_in(value.upper()) for value in values)
    return coded or words.CURRENCY.within(field.name)


def has_currency(field: Field) -> bool:
    return field.column.unit in CURRENCIES or bool(field.column.unit_column)


def could_be_money(field: Field) -> bool:
    column = field.column
    if column.type != "number" or (column.unit and not has_currency(field)):
        return False
    other = _is_quantity(field.name) or words.UNITLESS.within(field.name) or column.date_part
    return not other and "percentage" not in column.note


def _own_currency(at: int, fields: list[Field], currencies: list[Field]) -> Field:
    """`Original amount` goes with `Original currency`; otherwise the nearest currency column."""
    own = set(words.plain_words(fields[at].name).split())

    def rank(currency: Field) -> tuple[bool, float]:
        shares_a_word = bool(own & set(words.plain_words(currency.name).split()))
        return not shares_a_word, abs(fields.index(currency) - at - 0.25)

    return min(currencies, key=rank)


def _in_unit_of(field: Field, label: Field) -> Field:
    values = label.column.values
    if len(values) > 1:
        return field.but(unit_column=label.name)
    return field.but(unit=currency_in(values[0].upper()) or currency_in(values[0]) or values[0])
