"""A query and its result in plain words. These sentences are exact by construction."""

import calendar
from collections.abc import Sequence

from truthdeck.core.tables.query.plan import Query
from truthdeck.core.tables.query.result import Heading, Result, figure, shown
from truthdeck.core.tables.schema import Value
from truthdeck.core.text import counted, one_line

_Row = Sequence[Value]

_NAMED, _COMPARED = 6, 2
"""How many groups a sentence names. The table shows the rest."""
_CELL_CHARACTERS = 60
_OPERATIONS = {"sum": "total", "min": "lowest", "max": "highest", "distinct": "number of different"}


def understood(query: Query) -> str:
    """`total Duration by Project in 2025-03 where Billable is Yes`."""
    parts = [subject(query), grouping(query), conditions(query)]
    if query.versus:
        parts.append(
            f"for {query.versus.column} {query.versus.first} against {query.versus.second}"
        )
    if query.part:
        parts.append(f"with the share where {' and '.join(map(str, query.part))}")
    elif query.share:
        parts.append("with shares")
    parts += (f"keeping those {test.op} {figure(test.value)}" for test in query.having)
    return _spaced(*parts, ranking(query))


def subject(query: Query) -> str:
    per = f" per {query.per}" if query.per else ""
    if query.operation == "list":
        return "list of rows"
    if query.operation == "count":
        return "number of rows" + (f" with {query.column}" if query.column else "")
    if query.operation == "sum" and (query.column or "").lower().startswith("total"):
        return str(query.column)
    return f"{_OPERATIONS.get(query.operation, query.operation)} {query.column or 'rows'}{per}"


def grouping(query: Query) -> str:
    keys = [*filter(None, [query.every]), *query.group_by]
    return f"by {' and '.join(keys)}" if keys else ""


def ranking(query: Query) -> str:
    if not query.order and not query.limit:
        return ""
    by: str = "" if query.order_by == "value" else query.order_by
    if query.operation == "list":
        by = query.column or "date"
    end = _spaced(query.order or "first", by)
    return f"({end} first)" if query.limit is None else f"({end}: {query.limit})"


def conditions(query: Query, *, compared: bool = True) -> str:
    """Which rows count. Without `compared`, two periods are left for the figures to name."""
    parts = []
    if query.period and (compared or not query.against):
        label = query.period.label
        parts.append(label if label.startswith(("from", "until")) else f"in {label}")
        parts += [f"against {query.against.label}"] if query.against else []
    if query.weekdays:
        parts.append("on " + ", ".join(calendar.day_name[day - 1] for day in query.weekdays))
    if query.date_column:
        parts.append(f"(dated by {query.date_column})")
    if query.filters:
        parts.append(f"where {' and '.join(map(str, query.filters))}")
    return _spaced(*parts)


def sentence(query: Query, result: Result) -> str:
    if not result.rows:
        return _nothing(query, result)
    if query.operation == "list":
        return _listed(query, result)
    keys = sum(not heading.numeric for heading in result.headings)
    about = _spaced(subject(query), conditions(query, compared=False))
    if not keys:
        return _sentence(f"{about}: {_figures(query, result.headings, result.rows[0])}")
    named, more = _named(query, result.rows)
    lines = [
        " / ".join(map(_cell, row[:keys], result.headings))
        + f": {_figures(query, result.headings[keys:], row[keys:])}"
        for row in named
    ] + [f"{more:,} more in the table"] * bool(more)
    about = _spaced(subject(query), grouping(query), conditions(query, compared=False))
    if query.having:
        tests = " and ".join(f"{test.op} {figure(test.value)}" for test in query.having)
        about += f", {len(result.rows):,} with {tests}"
    elif query.limit:
        about += f", the {query.order or 'highest'}"
        about += "" if query.order_by == "value" else f" {query.order_by}"
        about += " (a tie)" * (len(result.rows) > query.limit)
    return _sentence(f"{about} — {'; '.join(lines)}")


def _named(query: Query, rows: Sequence[_Row]) -> tuple[Sequence[_Row], int]:
    """The groups that a sentence names, and how many that leaves."""
    named = rows[: _COMPARED if query.against or query.versus else _NAMED]
    return named, len(rows) - len(named)


def _figures(query: Query, headings: Sequence[Heading], cells: Sequence[Value]) -> str:
    said = list(map(_cell, cells, headings))
    if query.part:
        return f"{said[2]} where {headings[0].name} ({said[0]} of {said[1]})"
    if query.share:
        return f"{said[0]} ({said[1]})"
    if len(said) == 1:
        return said[0]
    word = "in" if query.against else "for"
    both = f"{said[0]} {word} {headings[0].name} against {said[1]} {word} {headings[1].name}"
    if cells[2] is None or (grouping(query) and query.order_by == "value"):
        return both
    return f"{both}, a difference of {said[2]}" + f" ({said[3]})" * (cells[3] is not None)


def _cell(value: Value, heading: Heading) -> str:
    text = one_line(shown(value, heading))
    if len(text) > _CELL_CHARACTERS:
        return text[: _CELL_CHARACTERS - 1] + "…"
    return _spaced(text, heading.unit if value is not None and heading.unit != "%" else "")


def _listed(query: Query, result: Result) -> str:
    found = _spaced(counted(result.scope.hits, "row"), conditions(query))
    if len(result.rows) > 1:
        cut = len(result.rows) < result.scope.hits
        return _sentence(found + _spaced(";", f"{len(result.rows):,} shown", ranking(query)) * cut)
    cells = zip(result.rows[0], result.headings, strict=True)
    row = ", ".join(f"{h.name} {_cell(value, h)}" for value, h in cells if value is not None)
    if result.scope.hits > 1:
        found = f"of {found}, the {query.order or 'first'} by {query.column or 'date'}"
    return _sentence(f"{found}: {row}")


def _nothing(query: Query, result: Result) -> str:
    if result.scope.hits:
        return _sentence(f"no group qualifies for the {understood(query)}")
    covers = [warning for warning in result.warnings if warning.startswith("the data covers")]
    return _sentence("; ".join([_spaced("there are no rows", conditions(query)), *covers]))


def _spaced(*parts: str) -> str:
    return " ".join(filter(None, parts))


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
