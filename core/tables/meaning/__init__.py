"""Infer the type, role and unit of each column."""
