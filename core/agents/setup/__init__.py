"""Connecting agents to a project, and disconnecting them. `plan.py` is the entry point."""
