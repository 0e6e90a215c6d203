"""Find the header row among title lines, and make a sheet of the rows beneath it."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.tables.cells.durations import HOURS_IN
from truthdeck.core.tables.cells.numbers import UNITS, is_blank
from truthdeck.core.tables.header_words import TAGS, is_header_word
from truthdeck.core.tables.shape.row_filter import filter_rows, follows_gap
from truthdeck.core.tables.shape.typical_row import Body, body_of, cell_at, filled, shape
from truthdeck.core.tables.sheet import Row, Sheet, cell_text, distinct_headers
from truthdeck.core.text import counted

_TITLE_ROWS = 100
_RULE = re.compile(r"|:?[-=_]{3}[-=_:+]*")
"""An empty row, or a line drawn across the table."""
_YEAR = re.compile(r"(?:19|20)\d\d")


def find_table(path: Path, rows: Sequence[Row], name: str = "", separator: str = "") -> Sheet:
    """The table in a grid of cells. With a separator, a row can have too few or too many."""
    rows = [row for row in rows if not _RULE.fullmatch("".join(row.cells))]
    if not rows:
        raise FileError(path, "is empty")
    body = body_of(rows)
    at = _header_row(rows, body)
    units: Sequence[str] = ()
    if at is None:
        first = next((n for n, row in enumerate(rows) if _is_data(row, body)), 0)
        names, above, notes = [], first, ["no header, so the columns are numbered"]
    else:
        names, above, first, notes = list(rows[at].cells), at, at + 1, []
        if at and not follows_gap(rows, at) and filled(rows[at - 1].cells) > 1:
            names = _under_groups(rows[at - 1].cells, names)
        below = rows[first].cells if first < len(rows) else ()
        if below and body.typed and not body.fits(below):
            if all(map(_is_unit, below)):
                units, first = below, first + 1
            elif any(text and not cell_at(names, n) for n, text in enumerate(below)):
                names, first = _under_groups(names, below, always=True), first + 1
    if above:
        notes.append(f"skipped {counted(above, 'line')} above the table")

    rows = rows[first:]
    width = _width(names, rows, separator)
    if width > limits.TABLE_COLUMNS:
        raise FileError(path, f"has {width:,} columns, over the limit of {limits.TABLE_COLUMNS:,}")
    names = [cell_at(names, n) for n in range(width)]
    filtered = filter_rows(path, rows, names, body)
    used = [n for n in range(width) if names[n] or any(row.cells[n] for row in filtered.rows)]
    kept = filtered.rows
    if len(used) < width:
        kept = [Row(row.line, [row.cells[n] for n in used]) for row in kept]
    tags = [at for at, n in enumerate(used) if TAGS.whole(names[n])]
    one_list = len(tags) > 1 and len({names[used[at]] for at in tags}) == 1
    if one_list:
        kept = [_with_one_list(row, tags) for row in kept]
        used = [n for at, n in enumerate(used) if at not in tags[1:]]
        notes.append(f"{len(tags)} columns named {names[used[tags[0]]]} are one list")
    headers = distinct_headers([names[n] or f"column {n + 1}" for n in used])
    given = (cell_at(units, n).strip("()[] ") for n in used)
    return Sheet(
        path=path,
        name=name,
        headers=headers,
        rows=kept,
        places=() if one_list else tuple(used),
        headless=at is None,
        separator=separator,
        units={h: unit for h, unit in zip(headers, given, strict=True) if not is_blank(unit)},
        skipped=filtered.skipped,
        notes=(*notes, *filtered.notes),
        errors=filtered.errors,
    )


def is_tabular(rows: Sequence[Row]) -> bool:
    """Whether a grid holds a table, and not only a title or a few lines of text."""
    wide = sum(filled(row.cells) > 1 for row in rows[:50])
    return wide > 1 or (len(rows) > 2 and bool(body_of(rows).typed))


def _with_one_list(row: Row, columns: Sequence[int]) -> Row:
    """Issue trackers repeat the column `Labels` once for each label of their fullest row."""
    cells = list(row.cells)
    cells[columns[0]] = cell_text([cells[at] for at in columns])
    return Row(row.line, [text for at, text in enumerate(cells) if at not in columns[1:]])


def _is_data(row: Row, body: Body) -> bool:
    return (
        body.fits(row.cells) > body.misfits(row.cells)
        and filled(row.cells) * 2 > body.cells
        and not row.cells[0].endswith(":")
        and not row.cells[0].startswith("# ")
    )


def _header_row(rows: Sequence[Row], body: Body) -> int | None:
    top = rows[:_TITLE_ROWS]
    if not body.typed:
        return next((n for n, row in enumerate(top) if filled(row.cells) > 0.6 * body.cells), 0)
    data = [_is_data(row, body) for row in top]
    ranked: list[tuple[int, bool, int, int]] = []
    for n, row in enumerate(top):
        among_data = n and data[n - 1] and filled(top[n - 1].cells) >= filled(row.cells)
        if (among_data and not follows_gap(rows, n)) or (ranked and sum(data[:n]) > 5):
            continue
        if _could_name_columns(row.cells, body) and any(data[n + 1 :]):
            known = sum(map(is_header_word, row.cells))
            names = len({text for text in row.cells if shape(text) != "blank"})
            ranked.append((names, not follows_gap(rows, n + 1), known, -n))
    if ranked:
        return -max(ranked)[-1]
    # A lone row is a header with nothing beneath it, unless it holds dates or figures.
    return None if any(data) else 0


def _could_name_columns(cells: Sequence[str], body: Body) -> bool:
    if filled(cells) < 0.6 * body.cells:
        return False
    figures = [text for text in cells if shape(text) == "figure"]
    if len(figures) > 1 and all(map(_YEAR.fullmatch, figures)):
        return len(set(figures)) == len(figures)
    return body.misfits(cells) > 2 * body.fits(cells)


def _is_unit(text: str) -> bool:
    bracketed = text.startswith(("(", "[")) and text.endswith((")", "]"))
    return bracketed or is_blank(text) or text in UNITS or text.lower() in HOURS_IN


def _under_groups(groups: Sequence[str], names: Sequence[str], always: bool = False) -> list[str]:
    """The names of a two-row header. A group's name is added where one is needed."""
    counts = Counter(names)
    merged, group = [], ""
    for n in range(max(len(groups), len(names))):
        name, group = cell_at(names, n), cell_at(groups, n) or group
        if not name:
            merged.append(cell_at(groups, n))
        else:
            merged.append(f"{group} {name}" if always or counts[name] > 1 else name)
    return merged


def _width(names: Sequence[str], rows: Sequence[Row], separator: str) -> int:
    lengths = Counter(len(row.cells) for row in rows)
    if not separator or not rows:
        return max([len(names), *lengths])
    usual, count = lengths.most_common(1)[0]
    # More fields than names means a stray separator, unless nearly all rows agree on it.
    # With commas even that proves nothing: every row may have an unquoted 12,50.
    agreed = count > 0.9 * len(rows) > 1 and separator != ","
    return max(len(names), usual) if agreed or not names else len(names)
