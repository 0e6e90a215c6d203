"""A query and its result in plain words. Code writes these sentences, so they are exact."""

import calendar
from collections.abc import Sequence

from truthdeck.core.tables.query.parts import Filter, describe, describe_all
from truthdeck.core.tables.query.plan import Query, Threshold, Versus
from truthdeck.core.tables.query.result import Heading, Result, figure, shown
from truthdeck.core.tables.schema import Value
from truthdeck.core.text import counted, one_line

_Row = Sequence[Value]

_NAMED, _COMPARED, _CELLS = 6, 2, 4
"""How many groups, compared groups and cells of a row a sentence names. The table has the rest."""
_CELL_CHARACTERS = 60
_DAYS = {"streaks": "run of days with rows", "gaps": "run of days with no rows"}
_SERIES = {"running": "with a running total", "change": "with the change from the one before"}


def understood(query: Query) -> str:
    """`total Duration by Project in 2025-03 where Billable is Yes`."""
    parts = [subject(query), grouping(query), conditions(query)]
    if isinstance(query.versus, Versus):
        parts.append(
            f"for {query.versus.column} {query.versus.first} against {query.versus.second}"
        )
    elif query.versus:
        parts.append("for {} against {}".format(*query.versus))
    if query.part:
        parts.append(f"with the share where {describe_all(query.part)}")
    elif query.share:
        parts.append("with shares")
    parts += (_SERIES.get(query.series or "", ""), _kept(query), ranking(query))
    parts.append(f"then their {query.summary}" if query.summary else "")
    parts.append(f"and whether it is {_test(query.whether)}" if query.whether else "")
    return _spaced(*parts)


def subject(query: Query) -> str:
    if query.days:
        return _DAYS.get(query.days, "days with no rows")
    if query.operation == "list":
        names = ", ".join(map(str, query.show)) or "rows"
        return f"list of different {names}" if query.unique else f"list of {names}"
    return ", ".join(map(str, query.wanted))


def grouping(query: Query) -> str:
    keys = [*filter(None, [query.every]), *query.group_by]
    return f"by {' and '.join(keys)}" if keys else ""


def ranking(query: Query) -> str:
    if not query.order and not query.limit:
        return ""
    by: object = "" if query.order_by == "value" else query.order_by
    if query.operation == "list":
        by = query.column or ("date" if query.order else "")
    end = _spaced(query.order or "first", str(by))
    within = f" in each {' and '.join(query.within)}" if query.within else ""
    return f"({end} first)" if query.limit is None else f"({end}: {query.limit}{within})"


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
        parts.append(f"where {describe_all(query.filters)}")
    return _spaced(*parts)


def _test(test: Threshold | Filter) -> str:
    if isinstance(test, Filter):
        return " or ".join(map(describe, test.values))
    return f"{test.op} {'the average' if test.value == 'average' else figure(test.value)}"


def _kept(query: Query) -> str:
    several = len(query.figures) > 1
    tests = (
        _spaced(str(query.figures[t.figure]) if several else "", _test(t)) for t in query.having
    )
    return f"keeping those {' and '.join(tests)}" if query.having else ""


def sentence(query: Query, result: Result) -> str:
    if not result.rows:
        said = _nothing(query, result)
    elif query.operation == "list":
        said = _listed(query, result)
    else:
        said = _totalled(query, result)
    if result.verdict is not None:
        said = f"{'yes' if result.verdict else 'no'}: {said}"
    return finished(said, result.caveats)


def rows_sentence(result: Result) -> str:
    """For rows of which nothing more is known than their headings."""
    if len(result.rows) == 1:
        return finished(_cells(result.rows[0], result.headings), result.caveats)
    return finished(counted(result.scope.hits, "row"), result.caveats)


def finished(text: str, caveats: Sequence[str]) -> str:
    """A whole sentence, which states the assumptions behind its figures."""
    assumed = f" ({'; '.join(caveats)})" if caveats else ""
    return f"{text[0].upper()}{text[1:]}{assumed}."


def _totalled(query: Query, result: Result) -> str:
    keys = sum(not heading.numeric for heading in result.headings)
    where = conditions(query, compared=False)
    if query.summary:
        groups = "days" if query.days == "empty" else grouping(query).removeprefix("by ")
        what = _spaced(subject(query), grouping(query), where, _kept(query))
        lead = f"number of {groups} for" if query.summary == "count" else f"{query.summary} of"
        lead = "number of" if query.days == "empty" else lead
        return f"{lead} {what}: {cell(result.rows[0][0], result.headings[0])}"
    if not keys:
        about = _spaced(subject(query), where) if len(query.figures) < 2 else where
        said = _figures(query, result.headings, result.rows[0])
        return f"{about}: {said}" if about else said
    named = result.rows[: _COMPARED if query.compares or len(query.figures) > 1 else _NAMED]
    if query.series == "running":
        named = result.rows[-1:]
    joint = " to " if query.days in _DAYS and not query.group_by else " / "
    lines = [
        joint.join(map(cell, row[:keys], result.headings))
        + f": {_figures(query, result.headings[keys:], row[keys:])}"
        for row in named
    ]
    if more := len(result.rows) - len(named):
        lines.append(f"{more:,} more in the table")
    about = _spaced(subject(query), grouping(query), where)
    if query.having:
        about += f", {len(result.rows):,} with {_kept(query).removeprefix('keeping those ')}"
    elif query.limit:
        about += f", the {query.order or 'highest'}"
        about += "" if query.order_by == "value" else f" {query.order_by}"
        about += " (a tie)" if len(result.rows) > query.limit and not query.within else ""
    return f"{about} — {'; '.join(lines)}"


def _figures(query: Query, headings: Sequence[Heading], cells: _Row) -> str:
    said = list(map(cell, cells, headings))
    if len(query.figures) > 1 or query.series:
        return _cells(cells, headings, len(cells))
    if query.part:
        return f"{said[2]} where {headings[0].name} ({said[0]} of {said[1]})"
    if query.share:
        return f"{said[0]} ({said[1]})"
    if query.days:
        return f"{said[0]} {'day' if cells[0] == 1 else 'days'}"
    if len(said) == 1:
        return said[0]
    word = "in" if query.against else "for"
    both = f"{said[0]} {word} {headings[0].name} against {said[1]} {word} {headings[1].name}"
    if cells[2] is None or (grouping(query) and query.order_by == "value"):
        return both
    return f"{both}, a difference of {said[2]}" + ("" if cells[3] is None else f" ({said[3]})")


def cell(value: Value, heading: Heading) -> str:
    text = one_line(shown(value, heading))
    if len(text) > _CELL_CHARACTERS:
        return text[: _CELL_CHARACTERS - 1] + "…"
    return _spaced(text, heading.unit if value is not None and heading.unit != "%" else "")


def _cells(row: _Row, headings: Sequence[Heading], most: int = 2 * _CELLS) -> str:
    filled = [(value, h) for value, h in zip(row, headings, strict=True) if value is not None]
    return ", ".join(f"{h.name} {cell(value, h)}" for value, h in filled[:most]) or "no value"


def _listed(query: Query, result: Result) -> str:
    """The asked cell comes first. Of a whole row, the sentence names only a few."""
    rows, headings = result.rows, result.headings
    found = _spaced(counted(result.scope.hits, "row"), conditions(query))
    if len(rows) > 1:
        if query.show:
            names = ", ".join(cell(row[0], headings[0]) for row in rows[:_NAMED])
            more = f" and {len(rows) - _NAMED:,} more" if len(rows) > _NAMED else ""
            return f"{headings[0].name}: {names}{more}; from {_spaced(found, ranking(query))}"
        cut = len(rows) < result.scope.hits
        return _spaced(f"{found}; {len(rows):,} shown", ranking(query)) if cut else found
    if result.scope.hits > 1 and not query.unique:
        found = f"the {query.order or 'first'} by {query.column or 'date'} of {found}"
    places = list(range(len(headings)))
    if not query.show:
        keys = [n for n in places if headings[n].name == query.column]
        places = list(dict.fromkeys((*places[: _CELLS - 1], *keys, *places)))[:_CELLS]
    return f"{_cells([rows[0][n] for n in places], [headings[n] for n in places])} — {found}"


def _nothing(query: Query, result: Result) -> str:
    if result.scope.hits:
        return f"no group qualifies for the {understood(query)}"
    covers = [warning for warning in result.warnings if warning.startswith("the data covers")]
    return "; ".join([_spaced("there are no rows", conditions(query)), *covers])


def _spaced(*parts: str) -> str:
    return " ".join(filter(None, parts))
