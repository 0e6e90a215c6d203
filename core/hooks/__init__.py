"""Answering agents' hook events."""
