"""Searching truths."""
