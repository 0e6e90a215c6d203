"""Repeating an agent's empty search, to give it the denominator and any leads."""
