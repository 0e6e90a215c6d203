"""An untyped table as read from a file: headers and rows of text."""

import json
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, time, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from truthdeck.core.errors import FileError
from truthdeck.core.files.decoding import Decoded
from truthdeck.core.tables.cells.dates import month_number
from truthdeck.core.tables.schema import UNREADABLE, Link, Origin
from truthdeck.core.text import fold, one_line

ITEM = "\x1f"
"""What each item of a list starts with, in the text of a cell."""

_PERIOD_MARKS = re.compile(r"\b(?:q|w|kw|fy|week)(?=[ \d])|[\d\W_年月]+", re.IGNORECASE)
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


class Row(NamedTuple):
    line: int | None
    cells: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Sheet:
    path: Path
    name: str = ""
    """Its name inside a file that can hold several."""
    headers: tuple[str, ...]
    rows: Sequence[Row] = ()
    scan: str = ""
    """An SQL query for more rows, which DuckDB reads from the file itself."""
    finish: "Callable[[list[str]], Sheet] | None" = None
    """Takes the lines that `scan` rejected, and gives the sheet with the rows that come after."""
    places: tuple[int, ...] = ()
    """Where each column is among the fields of a line. Empty if some were merged."""
    headless: bool = False
    separator: str = ""
    units: Mapping[str, str] = field(default_factory=dict)
    references: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """Declared foreign keys: a header, to a sheet's name and one of its headers."""
    declared: Mapping[str, Literal["key", "date"]] = field(default_factory=dict)
    """What a database's schema says about some of the headers."""
    links: tuple[Link, ...] = ()
    """Foreign keys, declared or implied by names. They name sheets by `title`."""
    origins: Mapping[str, Origin] = field(default_factory=dict)
    """Headers that come from a lookup or a parent record, so that their numbers repeat."""
    typed: bool = False
    """Whether a program stored the values with their types, as in JSON or SQLite."""
    lookup: bool = False
    """Whether it only supports other sheets, as a lookup or a table of settings does."""
    skipped: Mapping[str, int] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    errors: tuple[FileError, ...] = ()

    @property
    def title(self) -> str:
        return self.name or self.path.stem

    def with_notes(self, *notes: str) -> "Sheet":
        return replace(self, notes=(*self.notes, *notes))

    def with_unreadable_rows(self, errors: Sequence[FileError]) -> "Sheet":
        skipped = Counter(self.skipped) + Counter({UNREADABLE: len(errors)})
        return replace(self, skipped=skipped, errors=(*errors, *self.errors))

    def values(self, header: str) -> list[str]:
        at = self.headers.index(header)
        return [row.cells[at] for row in self.rows]


def distinct_headers(names: Sequence[str]) -> tuple[str, ...]:
    """Names without stray spaces or empty brackets, none of them blank or repeated."""
    headers: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        base = one_line(name.replace("\ufeff", "")).removesuffix("()").strip() or f"column {number}"
        header, count = base, 1
        while fold(header) in headers:
            count += 1
            header = f"{base} {count}"
        headers[fold(header)] = header
    return tuple(headers.values())


def encoding_notes(decoded: Decoded) -> tuple[str, ...]:
    note = f"the code page is a guess ({decoded.encoding}); if names look wrong, set `encoding`"
    return (f"{note} under [[data]] in truthdeck.toml",) if decoded.guessed else ()


def names_a_period(name: str) -> bool:
    """Whether a sheet is called `March`, `2025-03`, `Q1` or the like."""
    word = _PERIOD_MARKS.sub("", name)
    return bool(name) and (not word or month_number(word) is not None)


def cell_text(value: object) -> str:
    """A typed value from JSON, SQLite or a workbook, as text that parses back to the same value."""
    match value:
        case str():
            return value.strip()
        case None | bytes():
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer() and abs(value) < 1e18:
            return str(int(value))
        case float():
            # The extra zero keeps 1.234 from being read as 1,234.
            return f"{value!r}0" if _LIKE_THOUSANDS.fullmatch(repr(value)) else repr(value)
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' if value.days < 0 else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
        case date() | time():
            return value.isoformat()
        case list():
            return "".join(ITEM + text for item in value if (text := cell_text(item)))
        case dict():
            return json.dumps(value, ensure_ascii=False)
    return str(value)
