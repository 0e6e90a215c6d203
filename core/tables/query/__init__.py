"""Typed queries over a table, and their results."""
