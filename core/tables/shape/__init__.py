"""Finding the table in a sheet: its header, its rows, and the lookups that it refers to."""
