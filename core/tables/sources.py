"""Which files a data source names."""

import glob
import os
from pathlib import Path

from truthdeck.core.settings import DataSource

SUFFIXES = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), "workbook"),
    **dict.fromkeys((".parquet", ".pq"), "parquet"),
    **dict.fromkeys((".sqlite", ".sqlite3", ".db"), "sqlite"),
}


def side_files(path: Path) -> list[Path]:
    """Where SQLite keeps the changes that are on their way into the file, or out of it."""
    return [Path(f"{os.path.realpath(path)}-{kind}") for kind in ("wal", "journal")]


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
