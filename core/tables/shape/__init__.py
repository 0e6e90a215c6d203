"""Find the table in a sheet: its header, its rows, and the lookup tables that it refers to."""
