"""A result in the form that suits it: one figure, two side by side, a table with bars, a chart."""

from textual.content import Content

from truthdeck.core.chat.answer import Result
from truthdeck.core.text import counted
from truthdeck.tui.chat import charts
from truthdeck.tui.chat.table import GAP, SIGNED, Table, amount, decimals_of, number, span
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
    if len(result.rows) == 1 and result.units and None not in result.units:
        if len(result.columns) == 1:
            return _one_figure(result)
        if result.columns[2:] == SIGNED:
            return _two_figures(result, width)
    chart = _chart(result, width) if len(result.rows) > most_rows else None
    # A chart stands for the whole series, so the table under it need only give the latest.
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
    left_out = [
        *[counted(hidden_rows, "earlier row" if chart else "more row")] * bool(hidden_rows),
        *[counted(hidden_columns, "more column")] * bool(hidden_columns),
    ]
    return lines(chart, table.heading(widths), *drawn, _more(" and ".join(left_out), open_key))


def _more(left_out: str, open_key: str) -> Content | None:
    return text((f"… {left_out}: ", MUTED), (open_key, KEY)) if left_out else None


def _records(result: Result, width: int, most: int, open_key: str) -> Content:
    """Each id with what is known of it, and then its own words across the whole width."""
    drawn = []
    for name, *cells in result.rows[:most]:
        fields = {c: str(cell) for c, cell in zip(result.columns[1:], cells, strict=True) if cell}
        prose = [line(fields.pop(c), style) for c, style in _PROSE.items() if c in fields]
        drawn.append(
            joined(GAP, (line(str(name), "bold"), line(" · ".join(fields.values()), MUTED)))
        )
        drawn += (hanging(text(GAP), each, width) for each in prose)
    hidden = len(result.rows[most:])
    return lines(*drawn, _more(f"{hidden:,} more" * bool(hidden), open_key))


def _cell(result: Result, at: int, decimals: int = 0) -> str:
    cell = result.rows[0][at]
    if (value := number(cell)) is None:
        return "–" if cell is None else str(cell)
    return amount(
        value, result.units[at] or "", signed=result.columns[at] in SIGNED, decimals=decimals
    )


def _one_figure(result: Result) -> Content:
    return joined(GAP, (line(_cell(result, 0), "bold $accent"), line(result.columns[0], MUTED)))


def _two_figures(result: Result, width: int) -> Content:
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
    arguments = result.call.arguments
    grouped = arguments.get("group_by") or ()
    asked = bool(arguments.get("every")) + (
        len(grouped) if isinstance(grouped, list | tuple) else 1
    )
    # A label that was not asked for keeps currencies apart, and those have no common scale.
    if not asked or len(result.rows) < 2 or result.units.count(None) != asked:
        return None
    return result.columns.index("difference") if result.columns[-2:] == SIGNED else asked


def _chart(result: Result, width: int) -> Content | None:
    arguments = result.call.arguments
    in_time = arguments.get("every") not in (None, "weekday")
    if (
        not in_time
        or arguments.keys() & {"order", "limit", "having"}
        or _barred_column(result) != 1
    ):
        return None
    values = [value for row in result.rows if (value := number(row[1])) is not None and value >= 0]
    if len(values) < len(result.rows):
        return None
    peak = amount(max(values), result.units[1] or "")
    try:
        return charts.columns([str(row[0]) for row in result.rows], values, peak, width)
    except ValueError:  # A year beyond the calendar's, from a damaged cell.
        return None
