"""Connecting agents to a project, and disconnecting them. `installer.py` is the entry point."""
