"""Searching files, with an counter of every file that was not searched."""
