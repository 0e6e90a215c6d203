"""The files and lines that truths cite."""
