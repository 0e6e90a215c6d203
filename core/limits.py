"""The input limits, all in one place. Past one, input is refused or counted as skipped."""

_MB = 1_000_000

SETTINGS_BYTES = 1 * _MB
YAML_BYTES = 32 * _MB
YAML_DEPTH = 64
YAML_ALIAS_VALUES = 1_000_000
"""How many values the aliases of one YAML file may stand for."""

RECORD_BYTES = 1 * _MB
RECORD_ALIASES = 30
LOG_LINE_BYTES = 1 * _MB

SEARCH_FILE_BYTES = 256 * _MB
PATTERN_CHARACTERS = 4_000
HIT_CHARACTERS = 500
"""How much of a matching line is kept."""

TABLE_BYTES = 2_000 * _MB
TABLE_TEXT_BYTES = 256 * _MB
"""For a table that has to be parsed in memory: JSON, a workbook, or a CSV that is not clean."""
TABLE_COLUMNS = 1_000
TABLE_CELLS = 20_000_000
"""In one sheet of a workbook."""
TABLE_LABELS = 200_000
"""With more distinct values than this, a column's values are not linked to questions."""
QUESTION_CHARACTERS = 1_000

LOCK_SECONDS = 10
"""How long a write waits for another writer."""
