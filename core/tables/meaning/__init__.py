"""Working out what each column of a table means."""
