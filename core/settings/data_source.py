"""A `[[data]]` entry of the settings, and the files that it names."""

import glob
import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from truthdeck.core.settings.fields import AnyCase, Before, Names, Section

SUFFIXES = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), "workbook"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".sqlite", ".sqlite3", ".db"), "sqlite"),
}


def _positive(value: object) -> object:
    if not (isinstance(value, int | float) and 0 < value < math.inf):
        raise ValueError("must be a number above 0")
    return value


@dataclass(frozen=True)
class DataSource(Section):
    """A file or glob of the user's tables, with corrections to what is inferred about it."""

    path: str = field(metadata={"min_length": 1})
    name: str | None = None
    table: str | None = None
    """The one sheet or SQLite table to read."""
    share_with_agents: bool = False
    encoding: str | None = None
    date_order: Annotated[Literal["dmy", "mdy", "ymd"] | None, AnyCase] = None
    epoch: Literal[1970, 2001] | None = None
    """The year from which numeric timestamps count."""
    decimal: Literal[".", ","] | None = None
    separator: str | None = field(default=None, metadata={"min_length": 1, "max_length": 1})
    amount: str | None = None
    """The column that holds a statement's amounts."""
    spending: Annotated[Literal["negative", "positive"] | None, AnyCase] = None
    """The sign of money going out."""
    divide_by: dict[str, Annotated[float, Before(_positive)]] = field(default_factory=dict)
    """What each column's numbers are divided by: 100 for amounts in cents."""
    date: str | None = None
    measures: Names = ()
    labels: Names = ()
    ignore: Names = ()
    synonyms: dict[str, Names] = field(default_factory=dict)
    """Other words for a column or for a label's value."""
    units: dict[str, str] = field(default_factory=dict)
    computed: dict[str, str] = field(default_factory=dict)
    """New measures by name, each as arithmetic over columns."""


def source_files(root: Path, source: DataSource) -> list[Path]:
    """The files that exist now for a path, a glob or a folder, in order of name."""
    pattern = os.path.expanduser(source.path)
    named = root / pattern
    if os.path.isdir(named):
        found = [path for path in named.glob("*") if path.suffix.lower() in SUFFIXES]
    elif os.path.lexists(named):
        return [Path(os.path.normpath(named))]
    else:
        found = [root / match for match in glob.glob(pattern, root_dir=root, recursive=True)]
    # Office programs leave lock files such as `~$hours.xlsx` beside an open workbook.
    files = (path for path in found if path.is_file() and not path.name.startswith(("~$", ".")))
    return sorted(Path(os.path.normpath(path)) for path in files)


def side_files(path: Path) -> list[Path]:
    """SQLite's write-ahead log and journal, which hold changes that are not yet in the file."""
    return [Path(f"{os.path.realpath(path)}-{kind}") for kind in ("wal", "journal")]
