"""Matching a pattern in files, with ripgrep or the built-in engine."""
