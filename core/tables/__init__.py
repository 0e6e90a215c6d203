"""Users' tables: read into DuckDB, understood, and queried without SQL."""
