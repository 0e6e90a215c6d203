"""Repeat an agent's empty search, to report how many files it covered and what it missed."""
