"""This project's own truths, the starter registry and the demo's files."""
