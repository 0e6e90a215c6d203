"""Draw a result in the form that suits it: a figure, a list of fields, a table or a chart."""

from textual.content import Content

from truthdeck.core.chat.answer import Result
from truthdeck.core.tables.query.plan import Query
from truthdeck.core.text import counted
from truthdeck.tui.chat import charts
from truthdeck.tui.chat.table import (
    GAP,
    SIGNED,
    Table,
    amount,
    decimals_of,
    is_listing,
    number,
    span,
)
from truthdeck.tui.text import KEY, MUTED, fitted, hanging, joined, line, lines, text

_SHORTEST_BAR = 6
_LONGEST_BAR = 40
_CHART_LINES = 6
_ROWS_UNDER_CHART = 6
_PROSE_LINES = 3
_PROSE = {"statement": "", "claim": "", "rationale": MUTED}


def figures(result: Result, width: int, most_rows: int, open_key: str) -> Content | None:
    """`open_key` is the key that shows what had to be left out."""
    if not result.rows:
        return None
    if result.call.tool in ("truths", "commitments"):
        return _records(result, width, max(most_rows // 3, 2), open_key)
    if len(result.rows) == 1:
        only_figures = result.units and None not in result.units
        if only_figures and result.columns[2:] == SIGNED:
            return _comparison(result, width)
        if only_figures:
            return _totals(result)
        if len(Table(result, result.rows).widths(width)) < len(result.columns):
            return _fields(result, width, most_rows, open_key)
    chart = _chart(result, width) if len(result.rows) > most_rows else None
    # A chart shows the whole series, so the table under it gives only the latest rows.
    latest = min(max(most_rows - _CHART_LINES, 3), _ROWS_UNDER_CHART)
    rows = result.rows[-latest:] if chart else result.rows[:most_rows]
    table = Table(result, rows)
    widths = table.widths(width)
    height = _PROSE_LINES if len(rows) * 2 <= most_rows else 1
    drawn = [table.row(n, widths, height) for n in range(len(rows))]
    room = min(width - span(widths.values()) - len(GAP), _LONGEST_BAR)
    at = _barred_column(result)
    if at is not None and room >= _SHORTEST_BAR and not chart:
        every = charts.bars([number(row[at]) for row in rows], room)
        drawn = [row + GAP + bar for row, bar in zip(drawn, every, strict=True)]
    hidden_rows, hidden_columns = len(result.rows) - len(rows), len(result.columns) - len(widths)
    left_out = (
        counted(hidden_rows, "earlier row" if chart else "more row") if hidden_rows else "",
        counted(hidden_columns, "more column") if hidden_columns else "",
    )
    more = _more(" and ".join(filter(None, left_out)), open_key)
    return lines(chart, table.heading(widths), *drawn, more)


def _more(left_out: str, open_key: str) -> Content | None:
    return text((f"… {left_out}: ", MUTED), (open_key, KEY)) if left_out else None


def _records(result: Result, width: int, most: int, open_key: str) -> Content:
    """Each id with its short fields, and its text below at the full width."""
    drawn = []
    for name, *cells in result.rows[:most]:
        fields = {c: str(cell) for c, cell in zip(result.columns[1:], cells, strict=True) if cell}
        prose = [line(fields.pop(c), style) for c, style in _PROSE.items() if c in fields]
        drawn.append(
            joined(GAP, (line(str(name), "bold"), line(" · ".join(fields.values()), MUTED)))
        )
        drawn += (hanging(text(GAP), each, width) for each in prose)
    hidden = len(result.rows[most:])
    return lines(*drawn, _more(f"{hidden:,} more" if hidden else "", open_key))


def _cell(result: Result, at: int, decimals: int = 0) -> str:
    cell = result.rows[0][at]
    if (value := number(cell)) is None or result.units[at] is None:
        return "–" if cell is None else str(cell)
    return amount(
        value, result.units[at] or "", signed=result.columns[at] in SIGNED, decimals=decimals
    )


def _totals(result: Result) -> Content:
    """One figure a line, each followed by its name."""
    cells = [line(_cell(result, at), "bold $accent") for at in range(len(result.columns))]
    widest = max(cell.cell_length for cell in cells)
    return lines(
        *(
            text(cell.pad_left(widest - cell.cell_length), GAP, line(name, MUTED))
            for cell, name in zip(cells, result.columns, strict=True)
        )
    )


def _fields(result: Result, width: int, most: int, open_key: str) -> Content:
    """One row that is too wide for a table, as a field a line."""
    names = [line(name, MUTED) for name in result.columns[:most]]
    name_width = min(max(name.cell_length for name in names), width // 2)
    drawn = (
        fitted(text(fitted(name, name_width), GAP, line(_cell(result, at))), width).rstrip()
        for at, name in enumerate(names)
    )
    hidden = len(result.columns[most:])
    return lines(*drawn, _more(counted(hidden, "more column") if hidden else "", open_key))


def _comparison(result: Result, width: int) -> Content:
    names = [line(name) for name in (*result.columns[:2], "difference")]
    first, second, difference, change = map(number, result.rows[0])
    decimals = max(map(decimals_of, (first, second, difference)))
    cells = [_cell(result, at, decimals) for at in range(3)]
    cell_width = max(map(len, cells))
    name_width = min(max(name.cell_length for name in names), width - cell_width - 14)
    room = min(width - span([name_width, cell_width, 0]), _LONGEST_BAR)
    arrow = "↑" if (difference or 0) > 0 else "↓" if difference else "="
    trend = text((f"{arrow} {_cell(result, 3)}", "bold $accent") if change is not None else "")
    return lines(
        *(
            joined(GAP, (fitted(name, name_width), cell.rjust(cell_width), end))
            for name, cell, end in zip(
                names, cells, (*charts.bars([first, second], room), trend), strict=True
            )
        )
    )


def _barred_column(result: Result) -> int | None:
    """The column whose figures can be compared from row to row."""
    query = _query(result)
    if query is None or len(result.rows) < 2 or len(query.figures) > 1:
        return None
    keys = len(query.group_by) + (2 if query.days else bool(query.every))
    # A label that was not asked for keeps currencies apart, and those have no common scale.
    if result.units.count(None) != keys or query.days == "empty":
        return None
    if query.compares:
        return result.columns.index("difference")
    return len(result.columns) - 1 if query.part or query.series == "running" else keys


def _query(result: Result) -> Query | None:
    return None if is_listing(result) else Query.model_validate(result.call.arguments)


def _chart(result: Result, width: int) -> Content | None:
    """One series in the order of time."""
    query, at = _query(result), _barred_column(result)
    if query is None or at is None or query.every in (None, "weekday"):
        return None
    if query.group_by or query.order or query.limit or query.having or query.compares:
        return None
    values = [value for row in result.rows if (value := number(row[at])) is not None and value >= 0]
    if len(values) < len(result.rows):
        return None
    peak = amount(max(values), result.units[at] or "")
    try:
        return charts.columns([str(row[0]) for row in result.rows], values, peak, width)
    except ValueError:  # A period with no date, or with a year beyond the calendar's.
        return None
