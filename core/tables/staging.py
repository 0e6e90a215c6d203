"""Copy sheets with the same columns into one DuckDB table of text."""

from dataclasses import dataclass

from truthdeck.core.tables.database import Database, unnested
from truthdeck.core.tables.header_words import plain_words
from truthdeck.core.tables.sheet import Sheet

_BATCH_ROWS = 50_000
_SAMPLE_ROWS = 1_000


@dataclass(frozen=True)
class Staged:
    """The table `raw`: `sheet`, `line`, and `r0`, `r1`, ... with NULL for an empty cell."""

    database: Database
    sheets: tuple[Sheet, ...]
    headers: tuple[str, ...]
    rows: int
    samples: tuple[tuple[str, ...], ...]
    """For each column, a sample of values from all over the table."""

    @property
    def headless(self) -> bool:
        return self.sheets[0].headless

    def repeats(self, at: int) -> bool:
        """Whether a column has few distinct values for its length, judged from its sample."""
        return len(set(self.samples[at])) < 0.9 * len(self.samples[at])

    def name(self, at: int) -> str:
        """A column's header, or nothing if the file has none."""
        return "" if self.headless else self.headers[at]


def header_keys(sheet: Sheet) -> list[str]:
    """Headers in a form in which `Start Date` and `start_date` are the same."""
    keys = [plain_words(header) for header in sheet.headers]
    return keys if len(set(keys)) == len(keys) else list(sheet.headers)


def stage(database: Database, sheets: list[Sheet]) -> Staged:
    headers: dict[str, str] = {}
    for sheet in sheets:
        for key, header in zip(header_keys(sheet), sheet.headers, strict=True):
            headers.setdefault(key, header)
    places = {key: f"r{n}" for n, key in enumerate(headers)}
    columns = "".join(f", {place} VARCHAR" for place in places.values())
    database.rows(f"CREATE TABLE raw (sheet INTEGER, line INTEGER{columns})")
    finished = []
    for number, sheet in enumerate(sheets):
        into = ", ".join(["sheet", "line", *(places[key] for key in header_keys(sheet))])
        finished.append(_insert(database, f"INSERT INTO raw ({into}) SELECT {number}", sheet))
    (rows,) = database.row("SELECT count(*) FROM raw")
    samples = _samples(database, list(places.values()), rows)
    return Staged(database, tuple(finished), tuple(headers.values()), rows, samples)


def _insert(database: Database, insert: str, sheet: Sheet) -> Sheet:
    """Add a sheet's rows. Returns the sheet with all that was learned from reading it."""
    for start in range(0, len(sheet.rows), _BATCH_ROWS):
        lines, cells = zip(*sheet.rows[start : start + _BATCH_ROWS], strict=True)
        texts = (f"nullif({unnested(column)}, '')" for column in zip(*cells, strict=True))
        database.rows(f"{insert}, {unnested(lines, 'INTEGER')}, {', '.join(texts)}")
    scan = f"{insert}, NULL, * FROM ({sheet.scan})"
    if sheet.finish:
        rejects = database.rows(
            f"{scan}; SELECT DISTINCT line, csv_line FROM reject_errors ORDER BY 1"
        )
        return _insert(database, insert, sheet.finish([text for _, text in rejects]))
    if sheet.scan:
        database.rows(scan)
    return sheet


def _samples(database: Database, places: list[str], rows: int) -> tuple[tuple[str, ...], ...]:
    step = rows // _SAMPLE_ROWS + 1
    # Sample by hash, since every Nth row could always be the same weekday or project.
    picked = database.rows(
        f"SELECT {', '.join(places) or 'NULL'} FROM raw WHERE hash(rowid) % {step} = 0"
    )
    samples = []
    for at, place in enumerate(places):
        values = [row[at] for row in picked if row[at] is not None]
        if step > 1 and len(values) < _SAMPLE_ROWS // 20:
            sparse = f"SELECT {place} FROM raw WHERE {place} IS NOT NULL LIMIT {_SAMPLE_ROWS}"
            values = [value for (value,) in database.rows(sparse)]
        if step > 1 and set(values) == {"0", "1"}:
            # A count that is rarely above 1 must not pass for a yes or no.
            rare = f"SELECT {place} FROM raw WHERE {place} NOT IN ('0', '1') LIMIT 10"
            values += [value for (value,) in database.rows(rare)]
        samples.append(tuple(values))
    return tuple(samples)
