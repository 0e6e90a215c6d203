"""Parse the text of one cell as a number, a date or a duration."""
