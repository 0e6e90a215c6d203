"""Truths as documents for agents."""
