"""Read XLSX and other workbooks with calamine. DuckDB would have to download an extension."""

from collections import defaultdict
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.tables.formats.xlsx_parts import SheetPart, prepare_xlsx
from truthdeck.core.tables.shape.find_header import find_table, is_tabular
from truthdeck.core.tables.sheet import Row, Sheet, cell_text
from truthdeck.core.text import counted


def read_workbook(path: Path, only: str | None) -> list[Sheet]:
    grids = {}
    passed = []
    file, found = prepare_xlsx(path)
    parts = defaultdict(SheetPart, found)
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            for each in book.sheets_metadata:
                if only is None and each.visible != SheetVisibleEnum.Visible:
                    passed.append(f"{each.name} (hidden)")
                    continue
                sheet = book.get_sheet_by_name(each.name)
                if rows := _grid(path, sheet, parts[each.name]):
                    grids[each.name] = rows
    except CalamineError as error:
        raise FileError(path, f"cannot be read as a workbook: {error}") from error
    if not grids:
        raise FileError(path, "is empty")
    tabular = [name for name, rows in grids.items() if only or is_tabular(rows)] or list(grids)
    passed += (f"{name} (no table)" for name in grids if name not in tabular)
    notes = (f"skipped sheet {', '.join(passed)}",) if passed else ()
    sheets = [find_table(path, grids[name], name) for name in tabular]
    return [_with_unsaved(s.with_notes(*notes), parts[s.name]) for s in sheets]


def _with_unsaved(sheet: Sheet, part: SheetPart) -> Sheet:
    if not part.unsaved:
        return sheet
    message = (
        f"sheet {sheet.name}: no value is saved for {counted(len(part.unsaved), 'formula')}, "
        f"from {part.unsaved[0]} on; open the workbook in a spreadsheet and save it"
    )
    return replace(sheet, errors=(*sheet.errors, FileError(sheet.path, message)))


def _grid(path: Path, sheet: CalamineSheet, part: SheetPart) -> list[Row]:
    """The rows that hold anything, with their numbers in the workbook."""
    if sheet.start is None or sheet.end is None:
        return []
    if sheet.height * sheet.width > limits.TABLE_CELLS:
        raise FileError(path, f"sheet {sheet.name} spans over {limits.TABLE_CELLS:,} cells")
    (top, left), (bottom, right) = sheet.start, sheet.end
    numbers = (part.rows or range(bottom + 1))[top : bottom + 1]
    places = {n: at for at, n in enumerate((part.columns or range(right + 1))[left : right + 1])}
    grid = dict(zip(numbers, sheet.to_python(), strict=True))
    for (row, column), error in part.errors.items():
        if row in grid and column in places:
            grid[row][places[column]] = error
    # A label or a date that is merged down over several rows belongs to each. A figure does not.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if first in grid and column in places:
            value = grid[first][places[column]]
            for row in range(first, last + 1) if isinstance(value, str | date) else ():
                if row in grid:
                    grid[row][places[column]] = value
    used = {row: cells for row, cells in grid.items() if cells.count("") < len(cells)}
    rows = (Row(row + 1, [_text(value) for value in cells]) for row, cells in used.items())
    return [row for row in rows if any(row.cells)]


def _text(value: Any) -> str:
    # A duration of over a day in a cell formatted as a time comes back as a date in 1900.
    if isinstance(value, datetime) and value < datetime(1900, 2, 28):
        value -= datetime(1899, 12, 31)
    return cell_text(value)
