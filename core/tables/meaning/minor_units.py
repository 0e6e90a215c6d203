"""Amounts that are stored as whole cents or thousandths, as payment and budgeting APIs do."""

import statistics
from dataclasses import replace

from truthdeck.core.settings import DataSource
from truthdeck.core.tables import header_words as words
from truthdeck.core.tables.meaning import money_words as money
from truthdeck.core.tables.meaning.column_draft import Field, ask, first_rows, same_name, updated
from truthdeck.core.tables.meaning.rates_and_units import could_be_money, holds_currencies
from truthdeck.core.tables.staging import Staged

_NO_CENTS = ("BIF", "CLP", "DJF", "GNF", "ISK", "JPY", "KMF", "KRW", "PYG", "RWF", "UGX", "VND")
_UNITS = {1: "whole units", 100: "cents", 1000: "thousandths", 1_000_000: "millionths"}
_PRICE_ENDINGS = (49, 95, 99)


def in_whole_units(staged: Staged, fields: list[Field], source: DataSource) -> list[Field]:
    """The fields, divided as the settings or the headers say, or as the values suggest."""
    open_fields = []
    for field in (field for field in fields if field.column.type == "number"):
        given = (by for name, by in source.divide_by.items() if same_name(name, field.name))
        stated = (by for by, unit in money.MINOR_UNITS.items() if unit.ends(field.name))
        divisor = next(given, None) or (_names_money(field) and next(stated, None))
        if not divisor:
            open_fields += [field] if _names_money(field) else []
        elif divisor != 1:
            divided = _divided(field, divisor, fields).noting(f"divided by {divisor:.15g}")
            fields = updated(fields, divided)
    if not (divisors := _possible_divisors(staged, open_fields, fields)):
        return fields
    names = [field.name for field in open_fields]
    options = {_UNITS[by]: {"divide_by": dict.fromkeys(names, by)} for by in divisors}
    question = ask(f"What do the whole numbers in {', '.join(names)} count?", options)
    for field in open_fields:
        caveat = f"reading {field.name} as {_UNITS[divisors[0]]}"
        fields = updated(fields, _divided(field, divisors[0], fields).assuming(caveat, question))
    return fields


def _names_money(field: Field) -> bool:
    named = any(each.within(field.name) for each in (money.AMOUNT, words.MONEY, words.PRICE))
    return could_be_money(field) and (named or words.BALANCE.within(field.name))


def _possible_divisors(staged: Staged, amounts: list[Field], fields: list[Field]) -> list[int]:
    """What the amounts may have to be divided by, the likeliest first. Empty if nothing."""
    codes = [code for field in fields if holds_currencies(field) for code in field.column.values]
    # People write `USD`. Lower case comes from a program, as does a file with typed values.
    lower_case = bool(codes) and all(map(str.islower, codes))
    if not amounts or not (lower_case or staged.sheets[0].typed):
        return []
    values = [value for column in first_rows(staged, amounts).values() for value in column if value]
    sizes = list(map(abs, values))
    if not sizes or any(size % 1 for size in sizes) or statistics.median(sizes) < 100:
        return []
    if codes and all(code.upper() in _NO_CENTS for code in codes):
        return []
    like_prices = sum(size % 100 in _PRICE_ENDINGS for size in sizes) * 3 >= len(sizes)
    stamped = any(field.column.type == "datetime" for field in fields)
    uneven = sum(size % 5 > 0 for size in sizes) * 3 >= len(sizes)
    if lower_case or (codes and (like_prices or (stamped and uneven))):
        return [100, 1]
    signed = min(values) < 0 and any(money.AMOUNT.within(field.name) for field in amounts)
    in_tens = not any(size % 10 for size in sizes) and any(size % 100 for size in sizes)
    if signed and in_tens and not codes and statistics.median(sizes) >= 1000:
        return [1000, 100, 1]
    return [1, 100, 1000] if signed or codes else []


def _divided(field: Field, divisor: float, fields: list[Field]) -> Field:
    by = repr(divisor)
    currency = next((f for f in fields if f.name == field.column.unit_column), None)
    if currency and divisor == 100:
        by = f"CASE WHEN upper({currency.sql}) IN {_NO_CENTS} THEN 1 ELSE 100 END"
    return replace(field, sql=f"({field.sql} / {by})")
