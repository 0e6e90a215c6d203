"""The input limits, all in one place. `make docs` copies them into docs/keys.md."""

_MB = 1_000_000

SETTINGS_BYTES = 1 * _MB
"""A settings file, an ignore file, or an agent's file that `setup` edits."""
YAML_BYTES = 32 * _MB
"""A registry, a golden set or a theme."""
RULE_FILE_BYTES = 1 * _MB
"""A rule file or decision record to import."""
YAML_DEPTH = 64
"""Levels of nesting in YAML."""
YAML_ALIAS_VALUES = 1_000_000
"""Values that the aliases of one YAML file stand for."""

RECORD_BYTES = 1 * _MB
"""One commitment's file."""
RECORD_ALIASES = 30
"""Aliases in one commitment's file."""
LOG_LINE_BYTES = 1 * _MB
"""One line of a store's log."""

SEARCH_FILE_BYTES = 256 * _MB
"""A file to search. A larger one is counted as too large."""
PATTERN_CHARACTERS = 4_000
"""A search pattern."""
HIT_CHARACTERS = 500
"""How much of a matching line is kept."""

TABLE_BYTES = 2_000 * _MB
"""A table's file."""
TABLE_TEXT_BYTES = 256 * _MB
"""A table that has to be parsed in memory: JSON, a workbook, or a CSV that is not clean."""
TABLE_COLUMNS = 1_000
"""Columns in a table."""
TABLE_CELLS = 20_000_000
"""Cells in one sheet of a workbook."""
TABLE_LABELS = 200_000
"""Distinct values of a column. With more, they are not linked to a question's words."""
QUESTION_CHARACTERS = 1_000
"""A question."""
SQL_SECONDS = 10
"""How long a typed or drafted SELECT may run."""
SQL_MEMORY_BYTES = 2_000 * _MB
"""The memory that it may use."""
SQL_ROWS = 1_000
"""The rows that it may return."""

MCP_REPLY_BYTES = 20_000
"""One reply of the MCP server. Agents cut off or refuse far longer ones."""

LOCK_SECONDS = 10
"""How long a write waits for another writer."""
BOARD_LOCK_SECONDS = 150
"""How long a board write waits for scorekeeper, which holds its lock across a model call."""
