"""Checking that truths still hold."""
