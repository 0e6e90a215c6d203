"""Ranked search over the sections of Markdown files."""
