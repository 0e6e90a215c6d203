"""Read users' tables into DuckDB, infer what their columns mean, and query them."""
