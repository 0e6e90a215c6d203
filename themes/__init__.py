"""The shipped themes."""
