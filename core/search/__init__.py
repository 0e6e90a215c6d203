"""Searching files, and counting every file that was not searched."""
