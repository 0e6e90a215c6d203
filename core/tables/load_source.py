"""Read the files of one data source, and group their sheets into tables."""

import glob
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path

from truthdeck.core.errors import FileError, Problem
from truthdeck.core.settings import PROJECT_FILE, CalendarSettings, DataSource
from truthdeck.core.tables.build_table import build_table
from truthdeck.core.tables.database import Database, DatabaseError
from truthdeck.core.tables.formats.choose_reader import read_sheets
from truthdeck.core.tables.header_words import STATED_BALANCE, TOTAL, plain_words
from truthdeck.core.tables.meaning.column_draft import same_name
from truthdeck.core.tables.schema import Table
from truthdeck.core.tables.shape.join_lookups import join_lookups, may_be_linked
from truthdeck.core.tables.sheet import Row, Sheet, distinct_headers, names_a_period
from truthdeck.core.tables.staging import header_keys

_PROBLEMS_SHOWN = 50
_LABELS_CHECKED = 2_000
_LAST_WORD = re.compile(r"(?<=[-_. ])[^-_. ]+$")


def load_source(
    root: Path, source: DataSource, files: list[Path], calendar: CalendarSettings
) -> tuple[tuple[Table, ...], tuple[Problem, ...]]:
    """Never raises on bad input: a file that cannot be read is a problem beside the rest."""
    if not files:
        is_pattern = glob.has_magic(source.path) or (root / source.path).is_dir()
        why = "matches no table file" if is_pattern else "no such file"
        return (), (Problem(source.path, None, why),)
    tables, errors = _Load(root, source, calendar).tables(files)
    problems = list(dict.fromkeys(error.problem(root) for error in errors))
    if len(problems) > _PROBLEMS_SHOWN:
        more = f"and {len(problems) - _PROBLEMS_SHOWN:,} more lines could not be read"
        problems[_PROBLEMS_SHOWN:] = [Problem(source.path, None, more)]
    return tuple(tables), (*problems, *_unused_corrections(source, tables))


class _Load:
    def __init__(self, root: Path, source: DataSource, calendar: CalendarSettings) -> None:
        self.root = root
        self.source = source
        self.calendar = calendar
        self.database = Database()
        self.errors: list[FileError] = []

    def tables(self, files: list[Path]) -> tuple[list[Table], list[FileError]]:
        sheets = [sheet for file in files for sheet in self._sheets(file, scan=True)]
        groups = _groups(sheets)
        if len(groups) > 1:
            groups = _groups(self._with_lookups(sheets, files))
        unreadable = [error.path.name for error in self.errors]
        caveats = tuple(f"without {name}, which could not be read" for name in unreadable)
        warnings = [f"{name} could not be read" for name in unreadable]
        groups = self._chosen(groups, files)
        self._check_ignored([header for group in groups for s in group for header in s.headers])
        warnings += _left_apart(groups) if len(files) > 1 < len(groups) else ()
        built = []
        for group in groups:
            if table := self._table(group, alone=len(groups) == 1):
                table = replace(table, warnings=(*warnings, *table.warnings))
                built.append((group[0].title, replace(table, caveats=caveats + table.caveats)))
        self.database.seal()
        return _main_table_first(built, self.source.name), self.errors

    def _with_lookups(self, sheets: list[Sheet], files: list[Path]) -> list[Sheet]:
        # Lookups are joined in Python, which needs all the rows of both sides.
        linked = may_be_linked(sheets)
        read = (self._read_in_python(s) if s.title in linked else [s] for s in sheets)
        sheets = list(chain.from_iterable(read))
        by_file = [[sheet for sheet in sheets if sheet.path == file] for file in files]
        apart = all(len(own) > 1 for own in by_file)
        return [sheet for own in (by_file if apart else [sheets]) for sheet in join_lookups(own)]

    def _sheets(self, file: Path, scan: bool) -> list[Sheet]:
        try:
            return read_sheets(file, self.source, self.database, scan)
        except FileError as error:
            self.errors.append(error)
        except DatabaseError as error:
            self.errors.append(FileError(file, f"cannot be read: {error}"))
        return []

    def _read_in_python(self, sheet: Sheet) -> list[Sheet]:
        return self._sheets(sheet.path, scan=False) if sheet.finish else [sheet]

    def _chosen(self, groups: list[list[Sheet]], files: list[Path]) -> list[list[Sheet]]:
        wanted = self.source.table
        if wanted is None or not groups:
            return groups
        chosen = [[s for s in group if same_name(s.name, wanted)] for group in groups]
        if not any(chosen):
            known = ", ".join(s.name for group in groups for s in group if s.name) or "only one"
            self.errors.append(FileError(files[0], f"has no table `{wanted}`; it has {known}"))
        return [group for group in chosen if group]

    def _check_ignored(self, headers: list[str]) -> None:
        for name in self.source.ignore if headers else ():
            if not any(same_name(name, header) for header in headers):
                message = f"data.ignore: {self.source.path} has no column `{name}`"
                self.errors.append(FileError(self.root / PROJECT_FILE, message))

    def _table(self, group: list[Sheet], alone: bool) -> Table | None:
        scanned = any(sheet.finish for sheet in group)
        try:
            table, errors = build_table(
                self.root,
                _name(group, alone, growing=glob.has_magic(self.source.path)),
                _labelled(group),
                self.source,
                self.calendar,
                Database(beside=self.database),
            )
            if not (scanned and _may_hold_totals(table)):
                self.errors += errors
                return table
        except DatabaseError as error:
            if not scanned:
                self.errors.append(FileError(group[0].path, f"cannot be read: {error}"))
                return None
        # Some row in the middle needs the rows around it to be judged, so Python reads them all.
        group = [each for sheet in group for each in self._read_in_python(sheet)]
        return self._table(group, alone) if group else None


def _main_table_first(built: list[tuple[str, Table]], name: str | None) -> list[Table]:
    """Order the tables, each given with its sheet's title, and give the first one `name`.

    Links name sheets by their titles up to here, and tables by their names from here on.
    """
    built.sort(key=lambda each: (each[1].lookup, not (each[1].date and each[1].measures)))
    names = [name if name and n == 0 else table.name for n, (_, table) in enumerate(built)]
    by_title = {title: names[n] for n, (title, _) in enumerate(built)}
    return [table.renamed(names[n], by_title) for n, (_, table) in enumerate(built)]


def _may_hold_totals(table: Table) -> bool:
    rare = (value for column in table.columns for value in column.values[-_LABELS_CHECKED:])
    return any(TOTAL.whole(value) or STATED_BALANCE.whole(value) for value in rare)


def _groups(sheets: list[Sheet]) -> list[list[Sheet]]:
    """Sheets that are parts of one table: monthly exports, or a sheet for each month."""
    groups: list[list[Sheet]] = []
    for sheet in sheets:
        group = next((group for group in groups if _belongs(sheet, group)), None)
        if group is None:
            groups.append([sheet])
        else:
            group.append(sheet)
    return groups


def _belongs(sheet: Sheet, group: list[Sheet]) -> bool:
    first = group[0]
    own, theirs = set(header_keys(sheet)), set(header_keys(first))
    if len(own & theirs) <= 0.6 * max(len(own), len(theirs)):
        return False
    if names_a_period(sheet.name) and names_a_period(first.name):
        return True
    return all(sheet.path != other.path for other in group) and (
        own == theirs or same_name(sheet.name, first.name)
    )


def _left_apart(groups: list[list[Sheet]]) -> Iterator[str]:
    """Warn of a file that is named like the others, but has different columns."""
    series: dict[tuple[str, str], list[list[Sheet]]] = {}
    for group in groups:
        words = plain_words(group[0].path.stem).split()
        title = " ".join(word for word in words if not names_a_period(word))
        series.setdefault((re.sub(r"\d", "", title), group[0].name), []).append(group)
    for alike in series.values():
        for group in sorted(alike, key=len, reverse=True)[1:]:
            names = ", ".join(sheet.path.name for sheet in group)
            yield f"{names}: other columns than the other files, so it is a separate table"


def _labelled(group: list[Sheet]) -> list[Sheet]:
    """Add a `sheet` column to sheets of one workbook, since their names may be the only dates."""
    if len(group) < 2 or len({sheet.path for sheet in group}) == len(group):
        return group
    return [
        replace(
            sheet,
            headers=distinct_headers([*sheet.headers, "sheet"]),
            rows=[Row(row.line, [*row.cells, sheet.name]) for row in sheet.rows],
        )
        for sheet in group
    ]


def _name(group: list[Sheet], alone: bool, growing: bool) -> str:
    """The table's name. For a glob, it stays the same when more files come to match."""
    first = group[0]
    if first.name and not alone and all(sheet.name == first.name for sheet in group):
        return first.name
    stems = [sheet.path.stem for sheet in group]
    if len(set(stems)) == 1 and not (alone and growing):
        return first.path.stem
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*stems, strict=False))
    prefix = "".join(letters[0] for letters in shared)
    # `hours-jan` and `hours-jun` are `hours`.
    whole_words = prefix if prefix in stems else _LAST_WORD.sub("", prefix)
    return whole_words.rstrip("0123456789-_. ") or first.path.parent.name or "data"


def _unused_corrections(source: DataSource, tables: list[Table]) -> Iterator[Problem]:
    """Report each setting that names no column, or a column of the wrong type."""
    columns = [column for table in tables for column in table.columns]
    for key, names in (
        ("date", [source.date] if source.date else []),
        ("amount", [source.amount] if source.amount else []),
        ("divide_by", source.divide_by),
        ("measures", source.measures),
        ("labels", source.labels),
        ("units", source.units),
        ("synonyms", source.synonyms),
    ):
        for name in names if tables else ():
            found = [column for column in columns if same_name(column.name, name)]
            valued = any(same_name(name, v) for c in columns for v in c.value_synonyms)
            if not found and not (key == "synonyms" and valued):
                what = "column or value" if key == "synonyms" else "column"
                why = f"{source.path} has no {what} `{name}`"
            elif key == "date" and not any(column.dated for column in found):
                why = f"{name} holds no dates"
            elif key in ("measures", "amount", "divide_by") and not any(c.numeric for c in found):
                why = f"{name} holds no numbers"
            else:
                continue
            yield Problem(PROJECT_FILE, None, f"data.{key}: {why}")
