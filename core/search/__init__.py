"""Searching files, with an account of every file that was not searched."""
