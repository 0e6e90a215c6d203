"""What the text of one cell can stand for: a number, a date, a duration."""
