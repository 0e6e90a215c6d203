"""Measures that the user defines as arithmetic over columns: `cost = "Hours * Billable Rate"`."""

import ast
import math
import re

from truthdeck.core.errors import TruthdeckError
from truthdeck.core.tables.header_words import plain_words
from truthdeck.core.tables.meaning.column_draft import Field, same_name
from truthdeck.core.tables.schema import HOURS, Column

_SIGNS = str.maketrans("×÷−", "*/-")


def computed_field(name: str, formula: str, fields: list[Field], unit: str) -> Field:
    """Raises TruthdeckError unless the formula is made of numbers, columns and + - * / only."""
    if any(same_name(name, field.name) for field in fields):
        raise TruthdeckError("a column already has that name")
    used: dict[str, Field] = {}
    text = _with_placeholders(formula.translate(_SIGNS), fields, used)
    try:
        tree = ast.parse(text.strip(), mode="eval").body
        sql = _sql(tree, used)
    except (SyntaxError, ValueError, RecursionError, OverflowError):
        raise TruthdeckError(f"`{formula}` is not arithmetic over columns") from None

    columns = [field.column for field in used.values()]
    money = [column for column in columns if column.type == "number"]
    is_duration = bool(columns) and not money and not _has(tree, ast.Mult, ast.Div)
    units = {column.unit for column in money} - {"", "%"}
    ratio = (
        isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Div) and _has(tree.right, ast.Name)
    )
    column = Column(
        name=name,
        type="duration" if is_duration else "number",
        role="rate" if ratio else "measure",
        unit=HOURS if is_duration else unit or (min(units) if len(units) == 1 else ""),
        unit_column=next((each.unit_column for each in money if each.unit_column), None),
        doubt=next((each.doubt for each in columns if each.doubt), ""),
        caveat=", ".join(dict.fromkeys(each.caveat for each in columns if each.caveat)),
        ambiguity=next((each.ambiguity for each in columns if each.ambiguity), None),
        note=f"computed as {formula}",
    )
    return Field(column, f"({sql})::DOUBLE")


def _with_placeholders(formula: str, fields: list[Field], used: dict[str, Field]) -> str:
    """The formula with each column's name, bare or in any quotes, as an identifier."""
    named: dict[str, Field] = {}
    for field in reversed(fields):
        words = plain_words(field.name)
        spellings = (*field.column.synonyms, words, words.replace(" ", "_"), field.name)
        named |= {each.lower(): field for each in spellings if each.strip("0123456789.%/ ")}
    names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))

    def placeholder(match: re.Match[str]) -> str:
        field = named[match[1].lower()]
        if not field.column.numeric:
            raise TruthdeckError(f"{field.name} holds no numbers")
        key = f"_{len(used)}"
        used[key] = field
        return key

    quoted = rf"""[`"'\[{{]?(?<!\w)({names})(?!\w)[`"'\]}}]?"""
    return re.sub(quoted, placeholder, formula, flags=re.IGNORECASE) if named else formula


def _has(tree: ast.expr, *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in ast.walk(tree))


def _sql(node: ast.expr, used: dict[str, Field]) -> str:
    match node:
        case ast.Name(id=key) if key in used:
            return used[key].sql
        case ast.Name(id=key):
            raise TruthdeckError(f"there is no column `{key}`")
        case ast.Constant(value=int() | float() as number) if math.isfinite(number):
            return f"'{float(number)!r}'::DOUBLE"
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return f"(-{_sql(operand, used)})"
        case ast.BinOp(left=left, op=ast.Div(), right=right):
            return f"({_sql(left, used)} / nullif({_sql(right, used)}, 0))"
        case ast.BinOp(left=left, op=ast.Mult(), right=right):
            return f"({_sql(left, used)} * {_sql(right, used)})"
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() as op, right=right):
            # An empty cell adds nothing, as in a spreadsheet: `Credit - Debit` has one on each row.
            one, other = _sql(left, used), _sql(right, used)
            sign = "+" if isinstance(op, ast.Add) else "-"
            return f"coalesce({one} {sign} {other}, {one}, {sign}{other})"
    raise SyntaxError
