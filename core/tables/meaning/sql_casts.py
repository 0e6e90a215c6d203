"""SQL that lets DuckDB cast a column's usual format, so that Python parses only the rest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from truthdeck.core.tables.cells.numbers import parse_number
from truthdeck.core.tables.database import literal
from truthdeck.core.tables.meaning.ambiguous_cells import marks

_DAY = r"[12]\d\d\d-\d\d-\d\d"
_CLOCK = r"[ T]([01]\d|2[0-3]):\d\d(:\d\d(\.\d+)?)?"
_OFFSET = r"(Z|[-+](0\d|1[0-4]):[0-5]\d)"
_STAMPED = re.compile(_DAY + _CLOCK + _OFFSET)


@dataclass(frozen=True)
class FastCast:
    """SQL over one column of the table `raw`."""

    test: str
    """Whether a cell is in this format."""
    value: str
    """What to cast, if it is."""
    instant: str = ""
    """For a moment with an offset, its TIMESTAMPTZ."""


def plain_numbers(cell: str, sample: Sequence[str], configured_mark: str | None) -> FastCast:
    proven = marks(map(parse_number, sample)) | ({configured_mark} if configured_mark else set())
    if proven == {","}:
        return FastCast(_matches(cell, r"-?\d{1,15}(,\d+)?"), f"replace({cell}, ',', '.')")
    # Until the point is proven, 1.234 may mean 1,234.
    decimals = r"\d+" if proven == {"."} else r"\d\d?|\d{4,}"
    return FastCast(_matches(cell, rf"-?\d{{1,15}}(\.({decimals}))?"), cell)


def plain_moments(cell: str, sample: Sequence[str]) -> FastCast:
    if any(map(_STAMPED.fullmatch, sample)):
        instant = f"try_cast({cell} AS TIMESTAMPTZ)"
        test = f"{_matches(cell, _STAMPED.pattern)} AND {instant} IS NOT NULL"
        return FastCast(test, f"regexp_replace({cell}, '{_OFFSET}$', '')", instant)
    test = f"{_matches(cell, f'{_DAY}({_CLOCK})?')} AND try_cast({cell} AS TIMESTAMP) IS NOT NULL"
    return FastCast(test, cell)


def _matches(cell: str, pattern: str) -> str:
    return f"regexp_full_match({cell}, {literal(pattern)})"
