"""XLSX and other workbooks, through calamine: DuckDB's own reader would download itself."""

from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from truthdeck.core import limits
from truthdeck.core.errors import FileError
from truthdeck.core.tables.formats.formulas import Failures, failed_formulas
from truthdeck.core.tables.shape.body import body_of
from truthdeck.core.tables.shape.header import find_table
from truthdeck.core.tables.sheet import Row, Sheet, cell_text
from truthdeck.core.text import counted


def read_workbook(path: Path, only: str | None) -> list[Sheet]:
    grids = {}
    failures = {}
    passed = []
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            for each in book.sheets_metadata:
                if only is None and each.visible != SheetVisibleEnum.Visible:
                    passed.append(f"{each.name} (hidden)")
                    continue
                sheet = book.get_sheet_by_name(each.name)
                failures[each.name] = failed_formulas(path, each.name)
                if rows := _grid(path, sheet, failures[each.name]):
                    grids[each.name] = rows
    except CalamineError as error:
        raise FileError(path, f"cannot be read as a workbook: {error}") from error
    if not grids:
        raise FileError(path, "is empty")
    tabular = [name for name, rows in grids.items() if only or _is_tabular(rows)] or list(grids)
    passed += (f"{name} (no table)" for name in grids if name not in tabular)
    notes = (f"passed by sheet {', '.join(passed)}",) if passed else ()
    sheets = [find_table(path, grids[name], name) for name in tabular]
    return [_with_unsaved(replace(s, notes=(*s.notes, *notes)), failures[s.name]) for s in sheets]


def _with_unsaved(sheet: Sheet, failures: Failures) -> Sheet:
    if not failures.unsaved:
        return sheet
    message = (
        f"sheet {sheet.name}: no value is saved for {counted(len(failures.unsaved), 'formula')}, "
        f"from {failures.unsaved[0]} on; open the workbook in a spreadsheet and save it"
    )
    return replace(sheet, errors=(*sheet.errors, FileError(sheet.path, message)))


def _is_tabular(rows: list[Row]) -> bool:
    wide = sum(sum(map(bool, row.cells)) > 1 for row in rows[:50])
    return wide > 1 or (len(rows) > 2 and bool(body_of(rows).typed))


def _grid(path: Path, sheet: CalamineSheet, failures: Failures) -> list[Row]:
    if sheet.start is None:
        return []
    if sheet.height * sheet.width > limits.TABLE_CELLS:
        raise FileError(path, f"sheet {sheet.name} spans over {limits.TABLE_CELLS:,} cells")
    top, left = sheet.start
    grid = sheet.to_python()
    for (row, column), error in failures.errors.items():
        if 0 <= row - top < len(grid) and 0 <= column - left < sheet.width:
            grid[row - top][column - left] = error
    # A label or a date that is merged down over several rows belongs to each. A figure does not.
    for (first, column), (last, _) in sheet.merged_cell_ranges or ():
        if 0 <= first - top < len(grid) and 0 <= column - left < sheet.width:
            value = grid[first - top][column - left]
            if isinstance(value, str | date):
                for cells in grid[first - top : last - top + 1]:
                    cells[column - left] = value
    rows = (Row(top + n, [_text(value) for value in cells]) for n, cells in enumerate(grid, 1))
    return [row for row in rows if any(row.cells)]


def _text(value: Any) -> str:
    # A length of over a day in a cell with a clock's format comes back as a date in 1900.
    if isinstance(value, datetime) and value < datetime(1900, 2, 28):
        value -= datetime(1899, 12, 31)
    return cell_text(value)
